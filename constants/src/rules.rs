//! The tables for forward pruning, which drops a partial board that has used the wrong pieces for its depth.

use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require, require_count, require_rising_counts};

/// The least number of a group's worst pieces that must be down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quota {
    /// Pairs of depth and count, as stored and without any end mark.
    pub points: Vec<(usize, usize)>,
    /// Where the values came from.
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
    /// Where the values came from.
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

/// The sizes of the classes into which the rules put a group's pieces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceClasses {
    /// How many of the worst pieces count towards the quota.
    pub counted: usize,
    /// How many of the worst pieces are useless, and so must be placed early.
    pub useless: usize,
    /// How many of the best pieces are precious, and so must be saved for later.
    pub precious: usize,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

impl PieceClasses {
    pub(crate) fn check(&self) -> Checked {
        require_count("counted", self.counted)?;
        require_count("useless", self.useless)?;
        require_count("precious", self.precious)
    }
}

/// The least score that a flawless partial board must have: its colour value, less a weight for
/// each good piece that it has spent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoreThresholds {
    /// What each good piece that has been placed takes off the score, in hundredths.
    #[serde(default)]
    pub good_weight: u16,
    /// The depth of the first threshold.
    pub from: usize,
    /// The threshold at each depth from `from` on, in hundredths.
    pub least: Vec<i32>,
    /// The start of the order that they were made for. They hold as far as a search follows it,
    /// or for any order if it is not given.
    pub cells: Option<Vec<usize>>,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

impl ScoreThresholds {
    pub(crate) fn check(&self) -> Checked {
        require_count("from", self.from)?;
        require_count("least", self.from + self.least.len())?;
        let sane = self.least.iter().all(|least| least.unsigned_abs() <= 100_000_000);
        require(sane, "least", || "holds a value past the limit of 100000000".to_owned())
    }
}
