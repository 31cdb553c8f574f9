//! The beam's passes on a graphics card, through Vulkan or Metal. `docs/gpu.md` explains them.
//!
//! The plan and its prices are the processor's own. For each stage, [`tables`] packs them in the
//! [`layout`] that the shaders read. The [`sweep`] follows an [`outline`] of the pass, runs the
//! [`device`]'s kernels on its [`memory`], and reads their [`report`].

mod device;
mod layout;
mod memory;
mod outline;
mod report;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;

pub use device::{Gpu, GpuError};
pub(super) use sweep::Sweep;
