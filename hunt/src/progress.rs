//! How forecasts, tuners and studies tell their caller what they are doing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A report from a forecast, a tuner or a study. It may come from any thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A line for the user, such as where a table of constants came from.
    Note(&'a str),
    /// Something is amiss, but the work goes on.
    Warning(&'a str),
    /// The name of the current task, the steps of it that are done, and its steps in all.
    Steps(&'static str, u64, u64),
}

pub(crate) type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Returns a function that adds to the steps done of a task, and reports the sum.
pub(crate) fn step_counter(listener: Listener, task: &'static str, total: u64) -> impl Fn(u64) + Sync {
    let done = AtomicU64::new(0);
    move |steps| listener(Progress::Steps(task, done.fetch_add(steps, Relaxed) + steps, total))
}
