//! Eight moves at a time, compressed through a table.

use std::arch::x86_64::*;

use super::{Child, Children, Context, Lanes, Rule};
use crate::beam::moves::{Entry, Row};
use crate::beam::state::{PieceSet, State};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt")
}

/// For each mask of eight lanes, the lanes that are set, a byte each.
static SET_LANES: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

struct Avx2;

impl Lanes for Avx2 {
    #[inline(always)]
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        // SAFETY: a row and a piece set are 32 bytes each; the caller promises AVX2 and the room.
        unsafe {
            let entries = _mm256_loadu_si256(row.0.as_ptr().cast());
            let words = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(unused.as_ptr().cast()), entries);
            let signs = _mm256_sllv_epi32(words, _mm256_srli_epi32::<{ Entry::SIGN_SHIFT as i32 }>(entries));
            let mask = _mm256_movemask_ps(_mm256_castsi256_ps(signs)) as u8;
            let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_LANES[usize::from(mask)] as i64));
            let packed = _mm256_permutevar8x32_epi32(entries, lanes);
            _mm256_storeu_si256(out.cast(), _mm256_or_si256(packed, _mm256_set1_epi32(tag as i32)));
            mask.count_ones() as usize
        }
    }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn expand(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    // SAFETY: this function runs only with AVX2.
    unsafe { super::expand::expand::<Avx2>(context, rule, parents, children) }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn grow(context: Context, level: usize, parents: &[State], children: &[Child], out: &mut Vec<State>) {
    super::grow::grow(context, level, parents, children, out);
}
