//! One partial board, in two cache lines.

use bytemuck::{Pod, Zeroable};

use crate::bits::members;

/// Values are logarithms of counts in fixed point, so that every processor ranks states alike.
pub type Value = i32;

/// One natural logarithm.
pub const NAT: Value = 32;

pub fn fixed(nats: f64) -> Value {
    libm::round(nats * f64::from(NAT)) as Value
}

/// The cells that are filled between two trips of the beam through main memory.
pub const STAGE: usize = 8;

/// Tally 0 stays 0 and stands for every colour that is not tracked; the last counts the slips.
pub const TALLIES: usize = 24;
pub const SLIPS: usize = TALLIES - 1;

/// Slot 0 of the front stays 0 and stands for a side that is not there.
pub const FRONT: usize = 24;

/// A piece and its turns, as `piece * 4 + turns`.
pub type MoveId = u16;
pub const MOVE_IDS: usize = 1024;

/// A bit for each piece.
pub type PieceSet = [u64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct State {
    /// For each colour, its counts as an index into the gain tables.
    pub tally: [u16; TALLIES],
    /// The latest moves, the newest first.
    pub path: [MoveId; STAGE],
    pub unused: PieceSet,
    /// The labels of the sides that face an empty cell, and the look-ahead terms within `value`.
    pub front: [u8; FRONT],
    /// The index of the state that this one came from, at the start of the stage.
    pub ancestor: u32,
    /// Measured from the best state at the start of the stage.
    pub value: i16,
    pub padding: u16,
}

impl State {
    pub fn slips(&self) -> u16 {
        self.tally[SLIPS]
    }

    pub fn unused_pieces(&self) -> impl Iterator<Item = usize> {
        members(self.unused)
    }
}

pub fn insert(set: &mut PieceSet, piece: usize) {
    set[piece / 64] |= 1 << (piece % 64);
}
