//! The vector layer of every kernel: which moves of a list have an unused piece, and copying those out.
//!
//! The operations are the trait [`Simd`], and [`ScoreOps`] has those of the beam's rows. Each instruction set has a thin
//! file. A value of an instruction set's type exists only on a processor that has it, so its methods are safe to call.
//! [`InstructionSet`] finds those that it has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod row;
mod scores;
mod set;

#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use portable::Portable;
pub use row::{Features, LANES, Lane, Row, Simd};
pub use scores::{Picks, QUARTER, SCORES, ScoreOps, Scores};
pub use set::InstructionSet;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512Bytes};
