//! Numbered jobs on several threads, with a progress bar.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::machine;

#[derive(Args, Clone, Copy, Debug)]
pub struct Threads {
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=4096))]
    threads: Option<usize>,
}

impl Threads {
    pub fn count(self) -> usize {
        self.threads.unwrap_or_else(machine::cores)
    }

    /// The number asked for, or else this one.
    pub fn or(self, usual: usize) -> Threads {
        Threads { threads: self.threads.or(Some(usual)) }
    }

    /// The results in the order of the jobs, whichever thread ran them.
    pub fn map<T: Send>(self, jobs: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let work = || {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < jobs);
            taken.map(|at| (at, job(at))).collect::<Vec<_>>()
        };
        let mut results: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.count().min(jobs)).map(|_| scope.spawn(work)).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined.flat_map(|results| results.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        });
        results.sort_by_key(|&(at, _)| at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// A bar on standard error, drawn only on a terminal and gone when dropped.
pub fn progress_bar(what: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}% {msg} {eta} left");
    let bar = ProgressBar::new(steps).with_style(style.expect("the template is sound"));
    bar.with_prefix(what).with_finish(ProgressFinish::AndClear)
}
