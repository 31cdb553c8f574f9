//! The tables that say how many slips (mismatched edges) or holes a search may have made by each depth.

use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require, require_count, require_rising_counts};

/// How many slips are allowed by each depth. Exactly one of `opens` and `allowed` is given. Both spellings exist so
/// that a recovered table can be kept as it was stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlipArray {
    /// The depth from which the first slip is allowed, then the second, and so on.
    pub opens: Option<Vec<usize>>,
    /// The slips allowed at each depth from 0.
    pub allowed: Option<Vec<usize>>,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

impl SlipArray {
    /// An array in which each slip is allowed from the depth that `opens` gives for it.
    pub fn new(opens: Vec<usize>, origin: Origin) -> SlipArray {
        SlipArray { opens: Some(opens), allowed: None, origin }
    }

    /// The depth at which each slip opens, whichever way the table is spelled.
    /// Of `allowed`, at most 512 slips are listed, as no board has that many joins.
    pub fn opening_depths(&self) -> Vec<usize> {
        let mut opens = self.opens.clone().unwrap_or_default();
        for (depth, &allowed) in self.allowed.iter().flatten().enumerate() {
            opens.resize(allowed.min(2 * eii_format::MAX_PIECES).max(opens.len()), depth);
        }
        opens
    }

    pub(crate) fn check(&self) -> Checked {
        let one_spelling = self.opens.is_some() != self.allowed.is_some();
        require(one_spelling, "opens", || "give either `opens` or `allowed`".to_owned())?;
        require_rising_counts("opens", self.opens.iter().flatten().copied())?;
        require_rising_counts("allowed", self.allowed.iter().flatten().copied())
    }
}

/// How a search goes on past the end of its slip array, so that it ends with full boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    /// From this depth a piece may have two slips, and one between two frame pieces.
    pub from: usize,
    /// Past that depth and the array's last entry, one more slip opens every so many depths.
    pub every: usize,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

impl Ending {
    pub(crate) fn check(&self) -> Checked {
        require_count("from", self.from)?;
        require_count("every", self.every)?;
        require(self.every > 0, "every", || "must be at least 1".to_owned())
    }
}

/// How many cells a search may have left empty by each depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoleArray {
    /// The depth from which the first cell may be left empty, then the second, and so on.
    pub opens: Vec<usize>,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

impl HoleArray {
    pub(crate) fn check(&self) -> Checked {
        require_rising_counts("opens", self.opens.iter().copied())
    }
}
