//! The one step that gains from vector instructions: picking from a list the pieces on offer.

use super::state::Entry;
use crate::backtracking::moves::PieceSet;

pub(super) const LANES: usize = 8;

pub(super) trait Simd: Copy {
    /// Runs code with this instruction set enabled, provided that it is inlined.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// Copies to the front of `picked` those of the first `len` entries whose piece is on offer,
    /// each with `tag` set, and returns their number. `len` may exceed the lanes.
    fn pick(
        self,
        list: &[Entry; LANES],
        len: usize,
        offered: &PieceSet,
        tag: u32,
        picked: &mut [Entry; LANES],
    ) -> usize;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {
    #[inline(never)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn pick(
        self,
        list: &[Entry; LANES],
        len: usize,
        offered: &PieceSet,
        tag: u32,
        picked: &mut [Entry; LANES],
    ) -> usize {
        let mut count = 0;
        // Most lists fit the first half, and a fixed number of steps is easy to predict.
        for half in [0, LANES / 2] {
            for lane in half..half + LANES / 2 {
                let entry = list[lane];
                picked[count % LANES] = Entry(entry.0 | tag);
                count += usize::from((lane < len) & (offered.contains(entry.index() / 4) | (entry.0 >> 31 == 1)));
            }
            if len <= LANES / 2 {
                break;
            }
        }
        count
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Entry, LANES, PieceSet, Simd};

    /// Proof that the processor has AVX2, BMI2 and POPCNT.
    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Avx2> {
            let has_all = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt");
            has_all.then_some(Avx2(()))
        }
    }

    #[repr(align(32))]
    struct Permutations([[u32; LANES]; 256]);

    /// By mask, the permutation that moves its lanes to the front.
    static TO_FRONT: Permutations = {
        let mut table = [[0; LANES]; 256];
        let mut mask = 0;
        while mask < 256 {
            let (mut rest, mut count) = (mask as u32, 0);
            while rest != 0 {
                table[mask][count] = rest.trailing_zeros();
                (rest, count) = (rest & (rest - 1), count + 1);
            }
            mask += 1;
        }
        Permutations(table)
    };

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    fn enabled<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    impl Simd for Avx2 {
        #[inline(always)]
        fn run<R>(self, code: impl FnOnce() -> R) -> R {
            // SAFETY: an `Avx2` exists only where the features were detected.
            unsafe { enabled(code) }
        }

        #[inline(always)]
        fn pick(
            self,
            list: &[Entry; LANES],
            len: usize,
            offered: &PieceSet,
            tag: u32,
            picked: &mut [Entry; LANES],
        ) -> usize {
            // SAFETY: an `Avx2` exists only where the features were detected. Every load and store
            // is unaligned and goes through a reference to eight 32-bit words.
            unsafe {
                let entries = _mm256_loadu_si256(list.as_ptr().cast());
                let offered = _mm256_loadu_si256(offered.0.as_ptr().cast());
                // Bits 7 to 9 of an entry name the word of its piece, and bits 2 to 6 the bit.
                let words = _mm256_permutevar8x32_epi32(offered, _mm256_srli_epi32::<7>(entries));
                let to_top = _mm256_andnot_si256(_mm256_srli_epi32::<2>(entries), _mm256_set1_epi32(31));
                let wanted = _mm256_or_si256(_mm256_sllv_epi32(words, to_top), entries);
                let mask = _bzhi_u32(_mm256_movemask_ps(_mm256_castsi256_ps(wanted)) as u32, len.min(LANES) as u32);
                let order = _mm256_loadu_si256(TO_FRONT.0[mask as usize % 256].as_ptr().cast());
                let tagged = _mm256_or_si256(entries, _mm256_set1_epi32(tag as i32));
                _mm256_storeu_si256(picked.as_mut_ptr().cast(), _mm256_permutevar8x32_epi32(tagged, order));
                mask.count_ones() as usize
            }
        }
    }
}
