//! The value-guided beam search behind `eii solve`. `docs/beam.md` explains the method.
//!
//! A [`Beam`] is the method made ready for one puzzle, and a [`BeamEngine`] runs its units on one
//! thread. Inside, `plan` turns the puzzle and an order into steps, `value` prices their moves, and a
//! `pass` over those steps is made by `cpu` or by `gpu`. It may have a second `ending`. `train` learns from passes,
//! and `improve` chooses the part of a board to regrow. A [`Hook`] opens the layers to experiment.

#[cfg(test)]
mod clean_tests;
mod cpu;
mod ending;
mod engine;
mod gpu;
mod hook;
mod improve;
mod layer;
mod method;
mod pass;
mod plan;
#[cfg(test)]
mod row_tests;
mod sample;
mod state;
#[cfg(test)]
mod tests;
mod train;
mod value;

pub use cpu::kernel::Kernel;
pub use cpu::snapshot::Snapshot;
pub use engine::BeamEngine;
#[cfg(feature = "gpu")]
pub use gpu::card::{Gpu, GpuError};
pub use hook::Hook;
pub use method::{Beam, BeamError, Passes};
pub use plan::steps::OrderError;

// These serve the other crates of eii, and may change in any release.
#[doc(hidden)]
pub use self::{
    cpu::runner::{BEST_WIDTH, MOST_WIDTH, memory_for, width_within},
    gpu::sizes::{GPU_BYTES_PER_WIDTH, MOST_GPU_WIDTH},
    train::evidence::{Evidence, mean_lessons},
    train::observe::Observation,
};
