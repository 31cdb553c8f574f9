//! A graphics card, through Vulkan or Metal. The [`sweep`] runs the [`device`]'s kernels on its
//! [`memory`], and reads their [`report`].

mod device;
mod memory;
mod report;
mod source;
mod sweep;

pub use device::{Gpu, GpuError};
pub use sweep::Sweep;
