//! Decides which list of a group is the good one, and whether ids count from 0 or from 1.

use std::collections::HashSet;

use eii_constants::Group;

use super::ids::STARTER;
use crate::candidate::Value;

pub struct Named {
    pub value: Value,
    /// Which of the two lists is the good one.
    pub good: usize,
    /// How many of the three known marks of a good list it has.
    pub signs: usize,
    pub leaves_out_starter: bool,
    pub doubt: Option<&'static str>,
}

/// `None` for lists that can be no groups: mostly the same, or with both id 0 and id 256.
pub fn name(groups: &[[Vec<usize>; 2]]) -> Option<Named> {
    let occurs = |id: usize| groups.iter().flatten().any(|list| list.contains(&id));
    if groups.iter().collect::<HashSet<_>>().len() * 2 <= groups.len() || (occurs(0) && occurs(256)) {
        return None;
    }
    let id_base = usize::from(occurs(256) || (occurs(STARTER[0]) && !occurs(STARTER[1])));
    let is_corner = |id: &usize| (id_base..id_base + 4).contains(id);
    let marks = |good: usize| {
        let has_corners =
            groups.iter().all(|two| two[good].iter().any(is_corner) && !two[1 - good].iter().any(is_corner));
        let is_longer = groups.iter().all(|two| two[good].len() > two[1 - good].len());
        [has_corners, is_longer, groups.iter().all(|two| two[good].first().is_some_and(is_corner))]
    };
    let good = usize::from(marks(1) > marks(0));
    let doubt = match marks(good) {
        [false, false, _] => Some("neither the corners nor the lengths tell the good lists from the bad"),
        _ if id_base == 1 && occurs(0) => Some("the ids seem to count from 1, yet 0 occurs"),
        _ => None,
    };
    let list = groups.iter().map(|two| Group { good: two[good].clone(), bad: two[1 - good].clone() }).collect();
    Some(Named {
        value: Value::Groups { id_base, list },
        good,
        signs: marks(good).into_iter().filter(|&mark| mark).count(),
        leaves_out_starter: !occurs(STARTER[id_base]),
        doubt,
    })
}
