//! The beam's passes in whole layers, as a graphics card makes them. `docs/gpu.md` explains them.
//!
//! The plan and its prices are the processor's own. A [`pass`] follows an [`outline`], and for each
//! stage [`tables`] packs them in the [`layout`] that the shaders read. The `card` runs those, or
//! else their [`plain`] twin finds the same boards on the processor.

#[cfg(feature = "gpu")]
pub(super) mod card;
mod layout;
mod outline;
mod pass;
pub(super) mod plain;
mod tables;
#[cfg(test)]
mod tests;

/// Numbers of states are multiplied by 64 within 32 bits.
pub const MOST_GPU_WIDTH: usize = 16_000_000;

/// About the bytes that one thread takes for each state of its width.
pub const GPU_BYTES_PER_WIDTH: u64 = 800;
