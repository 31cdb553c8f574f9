//! How many mismatched edges a search may have made by each depth.

use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require, require_rising_counts};

/// One of two spellings, so that a recovered table is kept as it was stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SlipArray {
    /// The depth from which the first slip is allowed, then the second, and so on.
    pub opens: Option<Vec<usize>>,
    /// The slips allowed at each depth from 0.
    pub allowed: Option<Vec<usize>>,
    #[serde(default)]
    pub origin: Origin,
}

impl SlipArray {
    pub fn new(opens: Vec<usize>, origin: Origin) -> SlipArray {
        SlipArray { opens: Some(opens), allowed: None, origin }
    }

    /// The depth at which each slip opens, whichever way the table is spelled.
    pub fn opening_depths(&self) -> Vec<usize> {
        let mut opens = self.opens.clone().unwrap_or_default();
        for (depth, &allowed) in self.allowed.iter().flatten().enumerate() {
            opens.resize(allowed.max(opens.len()), depth);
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
