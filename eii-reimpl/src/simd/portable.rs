//! Plain integer code for any processor. The other instruction sets are tested against it.

use bytemuck::cast;

use super::row::{Features, LANES, Lane, Row, SET_LANES, Simd};
use crate::piece_set::PieceSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

/// 1 if the lane's piece is in the set, and else 0.
#[inline(always)]
fn matches<L: Lane>(lane: L, pieces: &PieceSet) -> u32 {
    let (lane, words): (u32, &[u32; 8]) = (cast(lane), bytemuck::cast_ref(pieces));
    let word = words[((lane >> L::WORD_AT) as usize % 8) ^ usize::from(cfg!(target_endian = "big"))];
    let at_top = (u64::from(word) << (lane >> L::SHIFT_AT & 63)) as u32;
    (if L::HAS_WILDCARD { at_top | lane } else { at_top }) >> 31
}

impl Features for Portable {
    #[inline(never)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }
}

impl Simd for Portable {
    #[inline(always)]
    fn matches<L: Lane>(self, row: &Row<L>, pieces: &PieceSet) -> u8 {
        (0..LANES).map(|at| (matches(row.0[at], pieces) << at) as u8).sum()
    }

    #[inline(always)]
    fn compress<L: Lane>(self, row: &Row<L>, mask: u8, tag: u32, out: &mut [L; LANES]) {
        // Few parents have more children than this, so the loop's end is easy to predict.
        const USUAL: usize = 3;
        let order = SET_LANES[usize::from(mask)].to_le_bytes();
        for at in 0..if order[USUAL] == 0 { USUAL } else { LANES } {
            out[at] = cast(cast::<L, u32>(row.0[usize::from(order[at]) % LANES]) | tag);
        }
    }

    #[inline(always)]
    fn select<L: Lane>(self, row: &Row<L>, pieces: &PieceSet, tag: u32, out: &mut [L; LANES]) -> usize {
        row.0.into_iter().fold(0, |count, lane| {
            out[count] = cast(cast::<L, u32>(lane) | tag);
            count + matches(lane, pieces) as usize
        })
    }
}
