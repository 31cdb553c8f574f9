//! AVX2: eight moves at a time, compressed through a table.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::row::{Features, LANES, Lane, Row, SET_LANES, Simd};
use super::scores::{Picks, ScoreOps, Scores};
use crate::piece_set::PieceSet;

/// Proof that the processor has AVX2, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt"))
            .then_some(Avx2(()))
    }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
fn enabled<R>(code: impl FnOnce() -> R) -> R {
    code()
}

impl Features for Avx2 {
    #[inline(always)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        // SAFETY: an `Avx2` exists only where the features were detected.
        unsafe { enabled(code) }
    }
}

impl Simd for Avx2 {
    #[inline(always)]
    fn matches<L: Lane>(self, row: &Row<L>, pieces: &PieceSet) -> u8 {
        // SAFETY: as above.
        unsafe {
            let lanes: __m256i = cast(row.0);
            let words = _mm256_permutevar8x32_epi32(cast(*pieces), _mm256_srlv_epi32(lanes, cast([L::WORD_AT; LANES])));
            let at_top = _mm256_sllv_epi32(words, _mm256_srlv_epi32(lanes, cast([L::SHIFT_AT; LANES])));
            _mm256_movemask_ps(cast(if L::HAS_WILDCARD { _mm256_or_si256(at_top, lanes) } else { at_top })) as u8
        }
    }

    #[inline(always)]
    fn compress<L: Lane>(self, row: &Row<L>, mask: u8, tag: u32, out: &mut [L; LANES]) {
        // SAFETY: as above.
        unsafe {
            let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_LANES[usize::from(mask)] as i64));
            *out = cast(_mm256_or_si256(_mm256_permutevar8x32_epi32(cast(row.0), order), cast([tag; LANES])));
        }
    }

    #[inline(always)]
    fn matches_bytes<const LENGTH: usize>(self, sets: &[u64; LANES], words: &[u64; LANES], padding: u8) -> u64 {
        let (sets, words): ([__m256i; 2], [__m256i; 2]) = (cast(*sets), cast(*words));
        // A shuffle looks among the bytes of two lanes, so every second lane's index is eight higher.
        let own_bytes: __m256i = cast([0, 0x0808_0808_0808_0808u64, 0, 0x0808_0808_0808_0808]);
        let (bits, sevens): (__m256i, __m256i) = (cast([0x8040_2010_0804_0201u64; 4]), cast([7u8; 32]));
        let mut matching = 0;
        for half in 0..2 {
            // SAFETY: as above.
            let mask = unsafe {
                let index = _mm256_or_si256(_mm256_and_si256(_mm256_srli_epi16::<3>(words[half]), sevens), own_bytes);
                let bit = _mm256_shuffle_epi8(bits, _mm256_and_si256(words[half], sevens));
                let is_in_set = _mm256_cmpeq_epi8(_mm256_and_si256(_mm256_shuffle_epi8(sets[half], index), bit), bit);
                let is_padding = _mm256_cmpeq_epi8(words[half], _mm256_set1_epi8(padding as i8));
                _mm256_movemask_epi8(_mm256_andnot_si256(is_padding, is_in_set))
            };
            matching |= u64::from(mask as u32) << (32 * half);
        }
        matching
    }
}

/// An operation on both halves of some vectors of scores.
macro_rules! by_halves {
    ($($name:ident),+ => $operation:expr) => {{
        $(let $name: [__m256i; 2] = cast($name);)+
        // SAFETY: an `Avx2` exists only where the features were detected.
        unsafe { cast([{ $(let $name = $name[0];)+ $operation }, { $(let $name = $name[1];)+ $operation }]) }
    }};
}

impl ScoreOps for Avx2 {
    #[inline(always)]
    fn pick<const QUARTERS: usize>(self, table: Scores, picks: Picks) -> Scores {
        // Bits 4 and 5 of a byte's number name its quarter.
        let [a, b, c, d]: [__m128i; 4] = cast(table);
        let [a, b, c, d]: [__m256i; 4] = cast([a, a, b, b, c, c, d, d]);
        by_halves!(picks => {
            let (odd, late) = (_mm256_slli_epi16::<3>(picks), _mm256_slli_epi16::<2>(picks));
            let low = _mm256_blendv_epi8(_mm256_shuffle_epi8(a, picks), _mm256_shuffle_epi8(b, picks), odd);
            let third = _mm256_shuffle_epi8(c, picks);
            match QUARTERS {
                ..=2 => low,
                3 => _mm256_blendv_epi8(low, third, late),
                _ => _mm256_blendv_epi8(low, _mm256_blendv_epi8(third, _mm256_shuffle_epi8(d, picks), odd), late),
            }
        })
    }

    #[inline(always)]
    fn pick_near(self, table: Scores, picks: Picks) -> Scores {
        by_halves!(table, picks => _mm256_shuffle_epi8(table, picks))
    }

    #[inline(always)]
    fn add(self, a: Scores, b: Scores) -> Scores {
        by_halves!(a, b => _mm256_adds_epi16(a, b))
    }

    #[inline(always)]
    fn max(self, a: Scores, b: Scores) -> Scores {
        by_halves!(a, b => _mm256_max_epi16(a, b))
    }

    #[inline(always)]
    fn if_shared(self, words: Scores, bits: Scores, scores: Scores) -> Scores {
        by_halves!(words, bits, scores => {
            let apart = _mm256_cmpeq_epi16(_mm256_and_si256(words, bits), _mm256_setzero_si256());
            _mm256_blendv_epi8(scores, _mm256_set1_epi16(i16::MIN), apart)
        })
    }

    #[inline(always)]
    fn above(self, scores: Scores, floor: i16) -> u32 {
        let [low, high]: [__m256i; 2] = by_halves!(scores => _mm256_cmpgt_epi16(scores, _mm256_set1_epi16(floor)));
        // SAFETY: as above.
        unsafe { _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high))) as u32 }
    }
}
