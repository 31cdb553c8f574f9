//! The shaders' twin on the processor, one state at a time. It makes the very same layers, so it
//! finds a card's boards where there is no card, and the shaders are tested against it.
//!
//! The `device` takes each step under a `threshold`: it offers the moves of each `parent`, and makes
//! the children that pass. `merge` drops the worse of two equal states.

mod device;
mod merge;
mod parent;
mod threshold;

pub use device::Twin;
