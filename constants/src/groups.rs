//! Verhaard's groups: splits of the pieces into good ones, which tile well together, and bad ones. A search uses up
//! the bad pieces early, so that the good ones are left for the end.

use eii_format::MAX_PIECES;
use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require};

/// One split of the pieces. No rule applies to a piece that is in neither list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// The pieces that tile well. Among the inner pieces, the best comes last.
    pub good: Vec<usize>,
    /// The pieces that tile badly, the worst first.
    pub bad: Vec<usize>,
}

/// The groups that restarts draw from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Groups {
    /// The id of the first piece: 0 or 1.
    pub id_base: usize,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
    /// The groups as the file has them. [`Groups::from_zero`] gives them in the project's numbering.
    pub list: Vec<Group>,
}

impl Groups {
    /// The groups with pieces counted from 0.
    pub fn from_zero(&self) -> Vec<Group> {
        let lowered = |ids: &[usize]| ids.iter().map(|id| id.saturating_sub(self.id_base)).collect();
        self.list.iter().map(|group| Group { good: lowered(&group.good), bad: lowered(&group.bad) }).collect()
    }

    pub(crate) fn check(&self) -> Checked {
        self.check_for(MAX_PIECES)
    }

    pub(crate) fn check_for(&self, pieces: usize) -> Checked {
        require(self.id_base <= 1, "id_base", || "must be 0 or 1".to_owned())?;
        require(!self.list.is_empty(), "list", || "holds no group".to_owned())?;
        for (index, group) in self.list.iter().enumerate() {
            let mut seen = vec![false; pieces];
            for (name, ids) in [("good", &group.good), ("bad", &group.bad)] {
                let key = format!("list[{index}].{name}");
                for &id in ids {
                    let known = (self.id_base..pieces + self.id_base).contains(&id);
                    require(known, &key, || format!("{id} is none of {pieces} pieces counted from {}", self.id_base))?;
                    let again = std::mem::replace(&mut seen[id - self.id_base], true);
                    require(!again, &key, || format!("{id} is in the group twice"))?;
                }
            }
        }
        Ok(())
    }
}
