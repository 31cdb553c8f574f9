//! Eight or sixteen moves at a time, compressed by the processor, and states copied a line at a time.

use std::arch::x86_64::*;

use super::{Child, Children, Context, Lanes, Rule};
use crate::beam::moves::{Entry, Row};
use crate::beam::state::{PieceSet, State};

pub fn is_available() -> bool {
    super::avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512bw")
}

pub struct Avx512;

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

    #[inline(always)]
    unsafe fn usable_in(rows: &[Row], unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        let (pairs, odd) = rows.as_chunks::<2>();
        let mut count = 0;
        // SAFETY: two rows are 64 bytes, and each takes at most its own share of the caller's room.
        unsafe {
            // The permute reads four bits of an entry, so the set stands in both halves.
            let unused_twice = _mm512_broadcast_i64x4(_mm256_loadu_si256(unused.as_ptr().cast()));
            for pair in pairs {
                let entries = _mm512_loadu_si512(pair.as_ptr().cast());
                let words = _mm512_permutexvar_epi32(entries, unused_twice);
                let signs = _mm512_sllv_epi32(words, _mm512_srli_epi32::<{ Entry::SIGN_SHIFT }>(entries));
                let mask = _mm512_movepi32_mask(signs);
                let packed = _mm512_maskz_compress_epi32(mask, entries);
                _mm512_storeu_si512(out.add(count).cast(), _mm512_or_si512(packed, _mm512_set1_epi32(tag as i32)));
                count += mask.count_ones() as usize;
            }
            for row in odd {
                count += Self::usable(row, unused, tag, out.add(count));
            }
        }
        count
    }
}

#[target_feature(enable = "avx512f,avx512vl,avx512dq,avx512bw,bmi2,popcnt")]
pub fn expand(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    // SAFETY: this function runs only with AVX-512.
    unsafe { super::expand::expand::<Avx512>(context, rule, parents, children) }
}

#[target_feature(enable = "avx512f,avx512vl,avx512dq,avx512bw,bmi2,popcnt")]
pub fn grow(context: Context, level: usize, parents: &[State], children: &[Child], out: &mut Vec<State>) {
    super::grow::grow(context, level, parents, children, out);
}
