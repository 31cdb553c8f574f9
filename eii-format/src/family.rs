//! Families: boards that are siblings of one lucky start count as one find.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Board, Quad};

/// Which piece lies on each cell, however it is turned: all that kinship depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout(Box<[u32]>);

const EMPTY: u32 = u32::MAX;

impl Layout {
    pub fn of(board: &Board) -> Layout {
        let shape = |quad: &Option<Quad>| quad.map_or(EMPTY, |quad| u32::from_be_bytes(quad.canonical().0));
        Layout(board.cells().iter().map(shape).collect())
    }

    /// Whether both have the same piece in at least half the cells.
    pub fn is_kin(&self, other: &Layout) -> bool {
        let same: u32 = self.0.iter().zip(&other.0).map(|(&a, &b)| u32::from(a == b && a != EMPTY)).sum();
        2 * same as usize >= self.0.len()
    }
}

/// The boards of one score, and how many of them head a family.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rung {
    pub boards: u64,
    pub families: u64,
}

/// Score to rung.
pub type Ladder = BTreeMap<u32, Rung>;

/// Going from the best board down, each joins the first family whose head is its kin, or else
/// heads a new one. The result does not depend on the order of the boards.
pub fn ladder<'a>(boards: impl IntoIterator<Item = (u32, &'a Layout)>) -> Ladder {
    let mut boards: Vec<_> = boards.into_iter().collect();
    boards.sort_unstable_by_key(|&(score, layout)| (Reverse(score), layout));
    let mut heads: Vec<&Layout> = Vec::new();
    let mut ladder = Ladder::new();
    for (score, layout) in boards {
        let rung = ladder.entry(score).or_default();
        rung.boards += 1;
        // Sorted siblings lie close together, so the newest head is the likeliest kin.
        if !heads.iter().rev().any(|head| head.is_kin(layout)) {
            rung.families += 1;
            heads.push(layout);
        }
    }
    ladder
}
