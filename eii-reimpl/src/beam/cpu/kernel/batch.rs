//! What the kernel's loops hand to one another for one batch of parents.

use crate::beam::plan::moves::Entry;
use crate::beam::state::Value;

/// The most parents that one call takes. So few stay in the first-level cache.
pub const BATCH: usize = 128;

/// A futility margin so large that every parent looks for slips.
pub const NO_FUTILITY: Value = 1 << 20;

/// Which children of a step are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    /// The least rank to keep.
    pub cut: Value,
    pub most_slips: u8,
    /// The futility margin: what a slipping move may gain, its price aside, over its parent with
    /// both keys met. A parent looks for slips only if that much would reach the cut.
    pub margin: Value,
}

/// A move worth making on a parent.
#[derive(Clone, Copy, Debug)]
pub struct Child {
    pub entry: Entry,
    pub value: i16,
    /// The value plus the outlook.
    pub rank: i16,
}

/// Indexes without a bounds check, except in test builds.
///
/// # Safety
/// `index` is within `items`.
#[inline(always)]
pub(super) unsafe fn at<T>(items: &[T], index: usize) -> &T {
    debug_assert!(index < items.len());
    // SAFETY: the caller's promise.
    unsafe { items.get_unchecked(index) }
}

/// The same, to write.
///
/// # Safety
/// `index` is within `items`.
#[inline(always)]
pub(super) unsafe fn at_mut<T>(items: &mut [T], index: usize) -> &mut T {
    debug_assert!(index < items.len());
    // SAFETY: the caller's promise.
    unsafe { items.get_unchecked_mut(index) }
}
