//! The beam's passes in whole layers, as a graphics card makes them. `docs/gpu.md` explains them.
//!
//! The plan and its prices are the processor's own. `sizes` fixes the room of every layer before a
//! pass starts, and a `device` then makes one stage after another. The device is a `card`, or its
//! `twin`, which finds the same boards on the processor.

#[cfg(feature = "gpu")]
pub mod card;
mod device;
mod layout;
pub mod sizes;
#[cfg(test)]
mod tests;
pub mod twin;
