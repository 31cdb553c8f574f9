//! The two steps that gain from vector instructions: finding which moves of a list are on offer,
//! and copying those out.

use super::state::Entry;
use crate::backtracking::moves::PieceSet;

pub(super) const LANES: usize = 8;

/// A stretch of a list, filled up with [`Entry::PADDING`].
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [Entry; LANES]);

pub(super) trait Simd: Copy {
    /// Runs code with this instruction set enabled, provided that it is inlined.
    fn run<R>(self, code: impl FnOnce() -> R) -> R;

    /// A bit for each lane that is on offer.
    fn on_offer(self, lanes: &Lanes, offered: &PieceSet) -> u8;

    /// Copies the lanes of the mask to the front of `picked`, each with `tag` set.
    fn pick(self, lanes: &Lanes, mask: u8, tag: u32, picked: &mut [Entry; LANES]);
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

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Simd for Portable {
    #[inline(never)]
    fn run<R>(self, code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn on_offer(self, lanes: &Lanes, offered: &PieceSet) -> u8 {
        let bit = |lane: usize| {
            let entry = lanes.0[lane].0;
            let at_top = u64::from(offered.0[entry as usize >> 7 & 7]) << (entry >> 24 & 63);
            ((at_top as u32 | entry) >> 31 << lane) as u8
        };
        (0..LANES).map(bit).sum()
    }

    #[inline(always)]
    fn pick(self, lanes: &Lanes, mask: u8, tag: u32, picked: &mut [Entry; LANES]) {
        // Few parents have more children than this, so the loop's end is easy to predict.
        const USUAL: usize = 3;
        let order = &TO_FRONT.0[usize::from(mask)];
        for at in 0..if order[USUAL] == 0 { USUAL } else { LANES } {
            picked[at] = Entry(lanes.0[order[at] as usize % LANES].0 | tag);
        }
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Entry, LANES, Lanes, PieceSet, Simd, TO_FRONT};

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
        fn on_offer(self, lanes: &Lanes, offered: &PieceSet) -> u8 {
            // SAFETY: the features were detected, and both loads are of eight 32-bit words behind a
            // reference.
            unsafe {
                let entries = _mm256_loadu_si256(lanes.0.as_ptr().cast());
                let offered = _mm256_loadu_si256(offered.0.as_ptr().cast());
                let words = _mm256_permutevar8x32_epi32(offered, _mm256_srli_epi32::<7>(entries));
                let at_top = _mm256_sllv_epi32(words, _mm256_srli_epi32::<24>(entries));
                _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(at_top, entries))) as u8
            }
        }

        #[inline(always)]
        fn pick(self, lanes: &Lanes, mask: u8, tag: u32, picked: &mut [Entry; LANES]) {
            // SAFETY: the features were detected, and the loads and the store are of eight 32-bit
            // words behind a reference.
            unsafe {
                let entries = _mm256_loadu_si256(lanes.0.as_ptr().cast());
                let order = _mm256_loadu_si256(TO_FRONT.0[usize::from(mask)].as_ptr().cast());
                let tagged = _mm256_or_si256(entries, _mm256_set1_epi32(tag as i32));
                _mm256_storeu_si256(picked.as_mut_ptr().cast(), _mm256_permutevar8x32_epi32(tagged, order));
            }
        }
    }
}
