//! The hot loops: `expand` lists the moves of a batch of parents, `gains` values them, and `grow`
//! makes the states of those that are kept. `holes` adds what the clean goal needs. Every instruction set gives the same children in the
//! same order.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod copy;
mod expand;
mod gains;
mod grow;
mod holes;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod quarters;

use std::fmt;

pub use batch::{BATCH, Child, NO_FUTILITY, Threshold};
pub use expand::Children;

use crate::beam::state::State;
use crate::beam::value::prices::Prices;
use crate::simd::{InstructionSet, Portable};

/// The beam's inner loops, compiled for an instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(pub(super) InstructionSet);

impl Kernel {
    /// Plain integer code, which runs on every processor.
    pub const PORTABLE: Kernel = Kernel(InstructionSet::Portable);

    /// The kernels of this processor, from the plainest to the fastest.
    pub fn available() -> Vec<Kernel> {
        InstructionSet::available().map(Kernel).collect()
    }

    /// The last of [`Kernel::available`].
    pub fn fastest() -> Kernel {
        Kernel(InstructionSet::fastest())
    }

    /// Lists the children of at most [`BATCH`] parents, which the step before this one made.
    pub(crate) fn expand(self, prices: &Prices, threshold: Threshold, parents: &[State], children: &mut Children) {
        match self.0 {
            InstructionSet::Portable => expand::expand(Portable, prices, threshold, parents, children),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(simd) | InstructionSet::Avx512(simd, _) => {
                expand::expand(simd, prices, threshold, parents, children)
            }
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(simd) => expand::expand(simd, prices, threshold, parents, children),
        }
    }

    /// Appends the states of children that [`Kernel::expand`] listed from these parents.
    pub(crate) fn grow(self, prices: &Prices, parents: &[State], children: &[Child], out: &mut Vec<State>) {
        match self.0 {
            InstructionSet::Portable => grow::grow(Portable, prices, parents, children, out),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(simd) | InstructionSet::Avx512(simd, _) => {
                grow::grow(simd, prices, parents, children, out)
            }
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(simd) => grow::grow(simd, prices, parents, children, out),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(format!("{:?}", self.0).to_lowercase().split('(').next().unwrap_or_default())
    }
}

impl std::str::FromStr for Kernel {
    type Err = String;

    fn from_str(name: &str) -> Result<Kernel, String> {
        let available = Kernel::available();
        let names: Vec<_> = available.iter().map(Kernel::to_string).collect();
        let found = names.iter().position(|known| known == name);
        found.map(|at| available[at]).ok_or_else(|| format!("this processor runs only {}", names.join(", ")))
    }
}
