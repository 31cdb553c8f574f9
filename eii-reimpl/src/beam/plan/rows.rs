//! The rows of a plan: runs of steps in which each cell touches only the one before it and one older piece.

use std::ops::Range;

use super::steps::Step;
use super::tallies::{SideChange, Tallies};
use crate::beam::state::{STAGE, TALLIES};

/// The most cells of a row.
pub const ROW: usize = 2 * STAGE;

/// Which of a step's two open sides becomes which key of the next step, if either does.
pub fn hand_over(step: &Step, next: &Step) -> Option<(usize, usize)> {
    let hands_on =
        |&(side, key): &(usize, usize)| step.open_slots[side] != 0 && step.open_slots[side] == next.sources[key].slot;
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find(hands_on)
}

/// How a cell lies in its row.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    /// The key that the cell before hands to it.
    pub handed: Option<usize>,
    /// The open side that it hands on, and what the next cell does to that.
    pub hands_on: Option<(usize, SideChange)>,
}

impl Place {
    pub fn of(row: &[Step], at: usize) -> Place {
        let handed = at.checked_sub(1).and_then(|before| hand_over(&row[before], &row[at])).map(|(_, key)| key);
        let onward =
            |next: &Step| hand_over(&row[at], next).map(|(side, key)| (side, next.moves.matching_changes[key]));
        Place { handed, hands_on: row.get(at + 1).and_then(onward) }
    }

    /// The key that the root shows.
    pub fn older(self) -> usize {
        self.handed.map_or(0, |handed| 1 - handed)
    }
}

/// Whether a step can be the next cell of a row.
fn goes_on(row: &[Step], step: &Step) -> bool {
    let handed = row.last().and_then(|last| hand_over(last, step)).map(|(_, key)| key);
    let others = (0..2).filter(|&key| Some(key) != handed).map(|key| step.sources[key]);
    others.clone().filter(|key| key.slot != 0).count() <= 1 && others.clone().all(|key| key.is_older_than(row))
}

/// The rows in order. Those that are no longer than a stage are left out, as they would gain nothing, and so are all
/// where a puzzle has more labels than tallies.
pub fn rows_of(steps: &[Step], tallies: &Tallies) -> Vec<Range<usize>> {
    if tallies.label_count() > TALLIES {
        return Vec::new();
    }
    let (mut rows, mut first) = (Vec::new(), 0);
    while first < steps.len() {
        let ahead = (first..steps.len()).take(ROW);
        let length = ahead.take_while(|&at| goes_on(&steps[first..at], &steps[at])).count();
        rows.extend((length > STAGE).then_some(first..first + length));
        first += length.max(1);
    }
    rows
}
