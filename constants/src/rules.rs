//! The per-depth thresholds of forward pruning.

use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require_count, require_rising_counts};

/// The least number of useless pieces that must be down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    /// Pairs of depth and count, as stored and without any end mark.
    pub points: Vec<(usize, usize)>,
    #[serde(default)]
    pub origin: Origin,
}

impl Quota {
    pub(crate) fn check(&self) -> Checked {
        require_rising_counts("points", self.points.iter().map(|&(depth, _)| depth))?;
        require_rising_counts("points", self.points.iter().map(|&(_, count)| count))
    }
}

/// When the pieces of each class may or must be placed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceRules {
    /// Pairs of cells and count: the first so many cells hold at most so many good pieces.
    pub good_limits: Vec<(usize, usize)>,
    /// Every useless piece is down by this depth.
    pub useless_by: usize,
    /// No precious piece goes down before this depth.
    pub precious_from: usize,
    #[serde(default)]
    pub origin: Origin,
}

impl PieceRules {
    pub(crate) fn check(&self) -> Checked {
        require_rising_counts("good_limits", self.good_limits.iter().map(|&(cells, _)| cells))?;
        require_rising_counts("good_limits", self.good_limits.iter().map(|&(_, count)| count))?;
        require_count("useless_by", self.useless_by)?;
        require_count("precious_from", self.precious_from)
    }
}

/// How many of a group's worst pieces are useless, and how many of its best are precious.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceClasses {
    pub useless: usize,
    pub precious: usize,
    #[serde(default)]
    pub origin: Origin,
}

impl PieceClasses {
    pub(crate) fn check(&self) -> Checked {
        require_count("useless", self.useless)?;
        require_count("precious", self.precious)
    }
}
