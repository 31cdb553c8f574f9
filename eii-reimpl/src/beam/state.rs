//! One partial board of the beam, in two cache lines, and the fixed-point numbers that value it.

use bytemuck::{Pod, Zeroable};

use crate::piece_set::PieceSet;

/// Values are natural logarithms in fixed point, so that every processor ranks states alike.
pub type Value = i32;

/// A value of 1.
pub const NAT: Value = 32;

/// No child is kept below this, so that every value fits a state.
pub const LOWEST: Value = i16::MIN as Value + 2048;

/// A number of nats in fixed point.
pub fn fixed(nats: f64) -> Value {
    libm::round(nats * f64::from(NAT)) as Value
}

/// The same for a term of a move. It is bounded whatever a constant file says, so that one step
/// cannot overflow a value.
pub fn bounded_term(value: Value) -> i16 {
    value.clamp(-16 * NAT, 16 * NAT) as i16
}

/// The most cells that are filled between two trips of the beam through main memory.
pub const STAGE: usize = 8;

/// Tally 0 stays 0 and stands for every colour that is not tracked. The last tally counts the slips,
/// or under the clean goal the holes.
pub const TALLIES: usize = 24;
pub const SLIPS: usize = TALLIES - 1;

/// More than any board has slips.
pub const SLIP_COUNTS: usize = 512;

/// Slot 0 of the front stays 0 and stands for a side that is not there.
pub const FRONT: usize = 24;

/// A piece and its turns, as `piece * 4 + turns`.
pub type MoveId = u16;
pub const MOVE_IDS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct State {
    /// For each colour, its unused and its open sides as one index into the gain tables.
    pub tally: [u16; TALLIES],
    /// The latest moves, the newest first.
    pub path: [MoveId; STAGE],
    pub unused: PieceSet,
    /// The labels of the sides that face an empty cell. Terms of the value may borrow free slots.
    pub front: [u8; FRONT],
    /// The index of the state that this one came from, at the start of the stage.
    pub ancestor: u32,
    /// Measured from the best state at the start of the stage.
    pub value: i16,
    /// A hash of the state's moves, which is a GPU's source of chance. The processor leaves it 0.
    pub hash: u16,
}

impl State {
    pub fn slips(&self) -> u16 {
        self.tally[SLIPS]
    }
}

/// The number of states with the fewest slips, then with one more, and so on.
pub fn count_by_slips(states: &[State]) -> Vec<u64> {
    let mut counts = vec![0; SLIP_COUNTS];
    states.iter().for_each(|state| counts[usize::from(state.slips())] += 1);
    counts.into_iter().skip_while(|&count| count == 0).collect()
}
