//! Sampling a layer, and finding a threshold in a sample.

use super::state::Value;

/// `count` evenly spaced indexes below `length`, or all of them if there are fewer.
pub fn evenly(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length) as u64;
    (0..count).map(move |nth| ((2 * nth + 1) * length as u64 / (2 * count)) as usize)
}

/// The least of the `count` best values, if there are that many.
pub fn nth_best(values: &mut [Value], count: usize) -> Option<Value> {
    let rank = values.len().checked_sub(count.max(1))?;
    Some(*values.select_nth_unstable(rank).1)
}
