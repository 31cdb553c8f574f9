//! Eight moves at a time, compressed by the processor. Vectors stay at 256 bits, as wider ones slow
//! the clock of many Intel processors by more than they gain.

use std::arch::x86_64::*;

use super::{Children, Context, Lanes, Rule};
use crate::beam::moves::{Entry, Row};
use crate::beam::state::{PieceSet, State};

pub fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512bw")
}

struct Avx512;

impl Lanes for Avx512 {
    #[inline(always)]
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        // SAFETY: a row and a piece set are 32 bytes each; the caller promises AVX-512 and the room.
        unsafe {
            let entries = _mm256_loadu_si256(row.0.as_ptr().cast());
            let words = _mm256_permutexvar_epi32(entries, _mm256_loadu_si256(unused.as_ptr().cast()));
            let signs = _mm256_sllv_epi32(words, _mm256_srli_epi32::<{ Entry::SIGN_SHIFT as i32 }>(entries));
            let mask = _mm256_movepi32_mask(signs);
            let packed = _mm256_maskz_compress_epi32(mask, entries);
            _mm256_storeu_si256(out.cast(), _mm256_or_si256(packed, _mm256_set1_epi32(tag as i32)));
            mask.count_ones() as usize
        }
    }
}

#[target_feature(enable = "avx512f,avx512vl,avx512dq,avx512bw,bmi2,popcnt")]
pub fn expand(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    // SAFETY: this function runs only with AVX-512.
    unsafe { super::expand::expand::<Avx512>(context, rule, parents, children) }
}
