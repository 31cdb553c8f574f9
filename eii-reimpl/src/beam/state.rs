//! One partial board, in two cache lines.

use bytemuck::{Pod, Zeroable};

/// Values are logarithms of counts in fixed point, so that every processor ranks states alike.
pub type Value = i32;

/// One natural logarithm.
pub const NAT: Value = 32;

/// Piece weights are coarser than values, so that the sum of 256 fits 16 bits.
pub const WEIGHT_UNIT: f64 = 16.0;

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

/// One pass's noise for each piece, from -1 to 1.
pub type Luck = [f64; 256];

/// A bit for each piece.
pub type PieceSet = [u64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct State {
    pub unused: PieceSet,
    /// For each colour, its counts as an index into the gain tables.
    pub tally: [u16; TALLIES],
    /// The moves of the current stage.
    pub path: [MoveId; STAGE],
    /// The labels of the sides that face an empty cell, and the look-ahead terms within `value`.
    pub front: [u8; FRONT],
    /// The index of the state that this one came from, at the start of the stage.
    pub ancestor: u32,
    /// Measured from the best state at the start of the stage.
    pub value: i16,
    /// The sum of the placed pieces' weights.
    pub weight: i16,
}

impl State {
    pub fn slips(&self) -> u16 {
        self.tally[SLIPS]
    }
}

pub fn insert(set: &mut PieceSet, piece: usize) {
    set[piece / 64] |= 1 << (piece % 64);
}

/// Keeps a value within what a state can hold.
pub fn narrowed(value: Value) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
