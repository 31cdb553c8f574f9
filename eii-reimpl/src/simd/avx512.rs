//! AVX-512, for vectors of scores and for the word kernel. Rows of moves gain nothing from it, and are left to AVX2.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::row::Features;
use super::scores::{Picks, ScoreOps, Scores};

/// Proof that the processor has AVX-512 with its byte instructions: Intel since Ice Lake, and AMD since Zen 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512Bytes(());

impl Avx512Bytes {
    pub fn detect() -> Option<Avx512Bytes> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Avx512Bytes(()))
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vl,bmi1,bmi2,popcnt")]
fn enabled<R>(code: impl FnOnce() -> R) -> R {
    code()
}

impl Features for Avx512Bytes {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        // SAFETY: an `Avx512Bytes` exists only where the features were detected.
        unsafe { enabled(code) }
    }
}

impl ScoreOps for Avx512Bytes {
    #[inline(always)]
    fn pick<const QUARTERS: usize>(self, table: Scores, picks: Picks) -> Scores {
        // SAFETY: as above.
        cast(unsafe { _mm512_permutexvar_epi8(cast(picks), cast(table)) })
    }

    #[inline(always)]
    fn pick_near(self, table: Scores, picks: Picks) -> Scores {
        // SAFETY: as above.
        cast(unsafe { _mm512_shuffle_epi8(cast(table), cast(picks)) })
    }

    #[inline(always)]
    fn add(self, a: Scores, b: Scores) -> Scores {
        // SAFETY: as above.
        cast(unsafe { _mm512_adds_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn max(self, a: Scores, b: Scores) -> Scores {
        // SAFETY: as above.
        cast(unsafe { _mm512_max_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn if_shared(self, words: Scores, bits: Scores, scores: Scores) -> Scores {
        // SAFETY: as above.
        cast(unsafe {
            let shared = _mm512_test_epi16_mask(cast(words), cast(bits));
            _mm512_mask_mov_epi16(_mm512_set1_epi16(i16::MIN), shared, cast(scores))
        })
    }

    #[inline(always)]
    fn above(self, scores: Scores, floor: i16) -> u32 {
        // SAFETY: as above.
        unsafe { _mm512_cmpgt_epi16_mask(cast(scores), _mm512_set1_epi16(floor)) }
    }
}
