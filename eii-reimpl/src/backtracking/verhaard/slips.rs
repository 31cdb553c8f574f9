//! The rules that say how many mismatches each depth allows. They come from a slip array or a break
//! budget, or from a hole array, which allows empty cells instead.

use eii_constants::Ending;
use eii_format::Size;
use serde::{Deserialize, Serialize};

/// The most slips that placing one piece can make.
pub(crate) const MOST_PER_PIECE: u8 = 2;

/// How many mismatched edges, or breaks, each depth allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BreakBudget {
    /// The depth from which the first break is allowed, then the second, and so on.
    pub opens: Vec<usize>,
    /// The most breaks that placing one piece may make: 1 or 2.
    #[serde(default = "one")]
    pub per_piece: u8,
    /// Whether a join of two frame pieces may break.
    #[serde(default)]
    pub frame: bool,
    /// If given, only pieces in these rows may make a break. The top row is 1.
    pub rows: Option<Vec<usize>>,
}

fn one() -> u8 {
    1
}

/// A slip is one mismatched join or, where `holes` is set, one cell left empty.
#[derive(Clone, Debug)]
pub(crate) struct SlipRules {
    size: Size,
    /// The slips that a board may have at each depth.
    allowed: Vec<u8>,
    per_piece: u8,
    frame: bool,
    /// The depth from which a piece may have two slips, and the frame may slip.
    loose_from: usize,
    rows: Option<Vec<usize>>,
    pub holes: bool,
}

impl SlipRules {
    pub fn new(size: Size, budget: &BreakBudget, ending: Option<&Ending>, holes: bool) -> SlipRules {
        let opens = continued(&budget.opens, ending, size.cells());
        let allowed = |depth| u8::try_from(opens.iter().filter(|&&open| open <= depth).count()).unwrap_or(u8::MAX);
        SlipRules {
            size,
            allowed: (0..size.cells()).map(allowed).collect(),
            per_piece: budget.per_piece,
            frame: budget.frame,
            loose_from: ending.map_or(usize::MAX, |ending| ending.from),
            rows: budget.rows.clone(),
            holes,
        }
    }

    /// The slips that a board may have once the piece at this depth is down.
    pub fn allowed(&self, depth: usize) -> u8 {
        self.allowed[depth]
    }

    /// The depth from which each slip is allowed.
    pub fn opening_depths(&self) -> Vec<usize> {
        let mut opens = Vec::new();
        self.allowed.iter().enumerate().for_each(|(depth, &allowed)| opens.resize(allowed.into(), depth));
        opens
    }

    /// The depth at which the first slip opens, or the number of cells.
    pub fn strict_depths(&self) -> usize {
        self.allowed.iter().take_while(|&&allowed| allowed == 0).count()
    }

    /// The most slips that the piece at this depth may make.
    pub fn per_piece(&self, depth: usize) -> u8 {
        let most = if depth >= self.loose_from { MOST_PER_PIECE } else { self.per_piece };
        most.min(self.allowed[depth])
    }

    /// The same, on a board that has made `slips` already.
    pub fn allowance(&self, depth: usize, slips: u8) -> u8 {
        self.per_piece(depth).min(self.allowed[depth] - slips)
    }

    /// Whether the piece placed on `cell` at this depth may mismatch the one on `neighbour`.
    pub fn may_mismatch(&self, depth: usize, cell: usize, neighbour: usize) -> bool {
        let row = self.size.row_and_column(cell).0 + 1;
        let along_frame = self.size.is_on_frame(cell) && self.size.is_on_frame(neighbour);
        !self.holes
            && self.allowed[depth] > 0
            && self.rows.as_ref().is_none_or(|rows| rows.contains(&row))
            && (!along_frame || self.frame || depth >= self.loose_from)
    }
}

/// The opening depths, with those that the ending adds.
pub(crate) fn continued(opens: &[usize], ending: Option<&Ending>, cells: usize) -> Vec<usize> {
    let mut opens = opens.to_vec();
    if let Some(ending) = ending {
        let first = opens.last().map_or(0, |last| last.saturating_add(ending.every)).max(ending.from);
        opens.extend((first..cells).step_by(ending.every));
    }
    opens
}
