//! Vectors of 32 small scores, and what an instruction set must be able to do with them.

use bytemuck::{Pod, Zeroable};

use super::row::Features;

/// The lanes of a vector of scores, and those of a quarter of it, which is as far as a byte shuffle reaches.
pub const SCORES: usize = 32;
pub const QUARTER: usize = SCORES / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Scores(pub [i16; SCORES]);

/// For each lane, the lane that it takes from a table. It holds the numbers of that lane's two bytes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Picks([[u8; 2]; SCORES]);

impl Picks {
    pub fn new(lane_for: impl Fn(usize) -> usize) -> Picks {
        Picks(std::array::from_fn(|lane| [0, 1].map(|byte| (2 * lane_for(lane) + byte) as u8)))
    }
}

pub trait ScoreOps: Features {
    /// Looks each lane up in the table. The picks must lie in its first `QUARTERS`.
    fn pick<const QUARTERS: usize>(self, table: Scores, picks: Picks) -> Scores;

    /// The same, where each lane picks from its own quarter.
    fn pick_near(self, table: Scores, picks: Picks) -> Scores;

    /// The sums, which stop at the ends of the range.
    fn add(self, a: Scores, b: Scores) -> Scores;

    fn max(self, a: Scores, b: Scores) -> Scores;

    /// The scores where `words` and `bits` have a bit in common, and the least score elsewhere.
    fn if_shared(self, words: Scores, bits: Scores, scores: Scores) -> Scores;

    /// One bit for each lane that is higher than `floor`.
    fn above(self, scores: Scores, floor: i16) -> u32;
}
