//! Rows of packed moves, and what an instruction set must be able to do with them.

use crate::piece_set::PieceSet;

/// The moves in a row.
pub const LANES: usize = 8;

/// A move packed into 32 bits. Each engine has its own layout, and says here how a vector finds
/// the move's piece in a [`PieceSet`].
pub trait Lane: bytemuck::Pod {
    /// The first of the three bits that name the piece's 32-bit word.
    const WORD_AT: i32;
    /// From this bit up, a lane holds the left shift that brings the piece's bit to the top of
    /// that word. A shift of 32 never matches, so it serves as padding.
    const SHIFT_AT: i32;
    /// Whether a lane with its own top bit set matches every set.
    const HAS_WILDCARD: bool;
}

/// A part of a list of moves, padded to a whole vector.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Row<L>(pub [L; LANES]);

pub trait Features: Copy {
    /// Runs code with this instruction set enabled, provided that the code is inlined.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;
}

pub trait Simd: Features {
    /// One bit for each lane whose piece is in the set.
    fn matches<L: Lane>(self, row: &Row<L>, pieces: &PieceSet) -> u8;

    /// Copies the lanes of the mask to the front of `out`, each ORed with `tag`. The rest of `out` is junk.
    fn compress<L: Lane>(self, row: &Row<L>, mask: u8, tag: u32, out: &mut [L; LANES]);

    /// Both steps at once. Returns the number of lanes that were copied.
    #[inline(always)]
    fn select<L: Lane>(self, row: &Row<L>, pieces: &PieceSet, tag: u32, out: &mut [L; LANES]) -> usize {
        let mask = self.matches(row, pieces);
        self.compress(row, mask, tag, out);
        mask.count_ones() as usize
    }

    /// `matches` for up to 64 pieces, where a move is a byte that has its piece in the low six bits. Each lane has its
    /// own set and a word of at most `LENGTH` moves, filled up with `padding`. It gives a bit for each byte.
    #[inline(always)]
    fn matches_bytes<const LENGTH: usize>(self, sets: &[u64; LANES], words: &[u64; LANES], padding: u8) -> u64 {
        let mut bytes = [0; LANES];
        for lane in 0..LANES {
            let is_in_set = |place: usize| sets[lane].wrapping_shr((words[lane] >> (8 * place)) as u32) & 1;
            let is_in_set = (0..LENGTH).rev().fold(0, |mask, place| 2 * mask + is_in_set(place));
            // The padding comes after all the moves.
            let is_move = 0xff >> ((words[lane] ^ u64::from_le_bytes([padding; 8])).leading_zeros() / 8);
            bytes[lane] = (is_in_set & is_move) as u8;
        }
        u64::from_le_bytes(bytes)
    }
}

/// For each mask, the numbers of its set lanes, one byte each from the lowest.
pub(super) static SET_LANES: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};
