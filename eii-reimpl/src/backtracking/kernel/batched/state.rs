//! Nodes as the batched kernel holds them.

use crate::backtracking::moves::{MOVES, Move, PieceSet};
use crate::backtracking::plan::Plan;
use crate::backtracking::pruning::Counts;
use crate::backtracking::score::Tallies;

/// The most nodes in a batch. An [`Entry`] names its parent in one byte.
pub(super) const BATCH: usize = 256;

/// The slots of a state of one cache line, which rows and combs fit; of two; and for any path.
pub(super) const NARROW: usize = 23;
pub(super) const WIDE: usize = 87;
pub(super) const WIDEST: usize = 535;

/// All that the rest of the search needs to know of a partial board.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct State<const N: usize> {
    pub offered: PieceSet,
    pub counts: Counts,
    pub slips: u8,
    /// The colours that face an empty cell, each in the slot that the layout gave its join.
    pub open: [u8; N],
}

#[repr(C)]
pub(super) struct Batch<const N: usize> {
    pub states: [State<N>; BATCH],
    pub tallies: [Tallies; BATCH],
    pub values: [i32; BATCH],
    pub len: usize,
}

impl<const N: usize> Batch<N> {
    #[inline(never)]
    pub fn new() -> Box<Batch<N>> {
        let state = State { offered: PieceSet::default(), counts: 0, slips: 0, open: [0; N] };
        Box::new(Batch { states: [state; BATCH], tallies: [Tallies::default(); BATCH], values: [0; BATCH], len: 0 })
    }

    /// The board with nothing but its pins.
    pub fn root(plan: &Plan) -> Box<Batch<N>> {
        let mut batch = Batch::new();
        batch.len = 1;
        batch.states[0].offered = plan.pieces.offered;
        if let Some(score) = &plan.score {
            let board = plan.puzzle.pinned_board();
            (batch.tallies[0], batch.values[0]) = (score.tallies(&board), score.value(&board));
        }
        batch
    }
}

/// A child in waiting: its move in bits 0 to 10, the slips that it makes in 12 and 13, and its
/// parent in 16 to 23.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Entry(pub u32);

impl Entry {
    /// Leaves the cell empty. Its top bit lets it through the test for unused pieces.
    pub const HOLE: Entry = Entry(1 << 31 | 1 << 12 | MOVES as u32);

    pub fn new(placed: Move, slips: u8) -> Entry {
        Entry(u32::from(placed.0) | u32::from(slips) << 12)
    }

    /// The bits that name a parent.
    #[inline(always)]
    pub fn tag(parent: usize) -> u32 {
        (parent as u32) << 16
    }

    #[inline(always)]
    pub fn parent(self) -> usize {
        usize::from((self.0 >> 16) as u8)
    }

    /// The move's index, or [`MOVES`] for a hole.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % (2 * MOVES)
    }

    #[inline(always)]
    pub fn slips(self) -> u8 {
        (self.0 >> 12 & 3) as u8
    }

    #[inline(always)]
    pub fn with_more_slips(self, slips: u8) -> Entry {
        Entry(self.0 + (u32::from(slips) << 12))
    }

    pub fn placed(self) -> Option<Move> {
        (self.index() < MOVES).then_some(Move(self.index() as u16))
    }
}
