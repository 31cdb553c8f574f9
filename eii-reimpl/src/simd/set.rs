//! The choice of an instruction set, at run time.

#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512Bytes};

/// An instruction set that this processor has, with the proof of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx2, Option<Avx512Bytes>),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl InstructionSet {
    /// From the plainest to the fastest.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        let sets = [
            Some(InstructionSet::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect()
                .filter(|_| is_x86_feature_detected!("avx512f"))
                .map(|simd| InstructionSet::Avx512(simd, Avx512Bytes::detect())),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(InstructionSet::Neon),
        ];
        sets.into_iter().flatten()
    }

    pub fn fastest() -> InstructionSet {
        InstructionSet::available().last().unwrap_or(InstructionSet::Portable)
    }
}
