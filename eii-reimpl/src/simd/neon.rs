//! NEON: a row is two vectors of four moves, and table lookups stand in for AVX2's permutes.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::row::{Features, LANES, Lane, Row, SET_LANES, Simd};
use super::scores::{Picks, ScoreOps, Scores};
use crate::piece_set::PieceSet;

/// Proof that the processor has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        (cfg!(target_endian = "little") && std::arch::is_aarch64_feature_detected!("neon")).then_some(Neon(()))
    }
}

/// A lane's number times the first, plus the second, gives the numbers of its four bytes.
const BYTES_OF_LANE: (u32, u32) = (0x0404_0404, 0x0302_0100);

/// For each mask, the bytes of its set lanes.
static SET_BYTES: [Row<u32>; 256] = {
    let mut table = [Row([0; LANES]); 256];
    let mut at = 0;
    while at < 256 * LANES {
        let lane = SET_LANES[at / LANES].to_le_bytes()[at % LANES] as u32;
        table[at / LANES].0[at % LANES] = lane * BYTES_OF_LANE.0 + BYTES_OF_LANE.1;
        at += 1;
    }
    table
};

#[target_feature(enable = "neon")]
#[inline(never)]
fn enabled<R>(code: impl FnOnce() -> R) -> R {
    code()
}

/// The top bit of each lane says whether its piece is in the set.
#[target_feature(enable = "neon")]
#[inline]
fn at_top<L: Lane>(lanes: uint32x4_t, pieces: uint8x16x2_t) -> uint16x8_t {
    let down = |bits: i32| vshlq_u32(lanes, vdupq_n_s32(-bits));
    let word = vandq_u32(down(L::WORD_AT), vdupq_n_u32(7));
    let bytes = vmlaq_n_u32(vdupq_n_u32(BYTES_OF_LANE.1), word, BYTES_OF_LANE.0);
    // A wildcard's shift reads as negative, which does no harm, as it matches anyway.
    let shifted = vshlq_u32(cast(vqtbl2q_u8(pieces, cast(bytes))), cast(down(L::SHIFT_AT)));
    cast(if L::HAS_WILDCARD { vorrq_u32(shifted, lanes) } else { shifted })
}

impl Features for Neon {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        // SAFETY: a `Neon` exists only where the feature was detected.
        unsafe { enabled(code) }
    }
}

impl Simd for Neon {
    #[inline(always)]
    fn matches<L: Lane>(self, row: &Row<L>, pieces: &PieceSet) -> u8 {
        let ([low, high], pieces): ([uint32x4_t; 2], _) = (cast(row.0), cast(*pieces));
        // SAFETY: as above.
        unsafe {
            let tops = vuzp2q_u16(at_top::<L>(low, pieces), at_top::<L>(high, pieces));
            vaddvq_u16(vandq_u16(vcltzq_s16(cast(tops)), cast([1u16, 2, 4, 8, 16, 32, 64, 128]))) as u8
        }
    }

    #[inline(always)]
    fn compress<L: Lane>(self, row: &Row<L>, mask: u8, tag: u32, out: &mut [L; LANES]) {
        let [low, high]: [uint8x16_t; 2] = cast(SET_BYTES[usize::from(mask)].0);
        // SAFETY: as above.
        let moved = |bytes| unsafe { vorrq_u32(cast(vqtbl2q_u8(cast(row.0), bytes)), vdupq_n_u32(tag)) };
        *out = cast([moved(low), moved(high)]);
    }
}

/// An operation on each quarter of some vectors of scores.
macro_rules! by_quarters {
    ($($name:ident),+ => $operation:expr) => {{
        $(let $name: [int16x8_t; 4] = cast($name);)+
        // SAFETY: a `Neon` exists only where the feature was detected.
        let quarter = |nth: usize| unsafe {
            $(let $name = $name[nth];)+
            $operation
        };
        cast([quarter(0), quarter(1), quarter(2), quarter(3)])
    }};
}

impl ScoreOps for Neon {
    #[inline(always)]
    fn pick<const QUARTERS: usize>(self, table: Scores, picks: Picks) -> Scores {
        let [a, b, c, d]: [uint8x16_t; 4] = cast(table);
        by_quarters!(picks => match QUARTERS {
            ..=2 => vqtbl2q_u8(uint8x16x2_t(a, b), cast(picks)),
            3 => vqtbl3q_u8(uint8x16x3_t(a, b, c), cast(picks)),
            _ => vqtbl4q_u8(uint8x16x4_t(a, b, c, d), cast(picks)),
        })
    }

    #[inline(always)]
    fn pick_near(self, table: Scores, picks: Picks) -> Scores {
        by_quarters!(table, picks => vqtbl1q_u8(cast(table), vandq_u8(cast(picks), vdupq_n_u8(15))))
    }

    #[inline(always)]
    fn add(self, a: Scores, b: Scores) -> Scores {
        by_quarters!(a, b => vqaddq_s16(a, b))
    }

    #[inline(always)]
    fn max(self, a: Scores, b: Scores) -> Scores {
        by_quarters!(a, b => vmaxq_s16(a, b))
    }

    #[inline(always)]
    fn if_shared(self, words: Scores, bits: Scores, scores: Scores) -> Scores {
        by_quarters!(words, bits, scores => vbslq_s16(vtstq_s16(words, bits), scores, vdupq_n_s16(i16::MIN)))
    }

    #[inline(always)]
    fn above(self, scores: Scores, floor: i16) -> u32 {
        let bits = cast([1u16, 2, 4, 8, 16, 32, 64, 128]);
        by_quarters!(scores => vaddvq_u16(vandq_u16(vcgtq_s16(scores, vdupq_n_s16(floor)), bits)) as u8)
    }
}
