//! The real runs in which the Markov chain's chances are measured.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::Args;
use eii_format::Board;
use eii_reimpl::backtracking::{Backtracker, Measurement, PlanError};
use eii_reimpl::search::{Sink, Unit};
use indicatif::ProgressBar;

use super::parallel::{Threads, progress_bar};
use crate::quantity;

/// Units are cut by nodes alone, so that the counts do not depend on the threads.
const UNIT_NODES: u64 = 125_000_000;
const MOST_UNITS: u64 = 4096;

#[derive(Args)]
pub struct Measuring {
    /// The nodes of a measuring run
    #[arg(long, value_name = "N", default_value = "1000000000", value_parser = quantity::count)]
    pub nodes: u64,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: Threads,
}

pub struct Measured {
    pub measurement: Measurement,
    pub nodes: u64,
    /// Of one thread.
    pub nodes_per_second: f64,
}

impl Measuring {
    pub fn run(&self, method: &Backtracker) -> Result<Measured, PlanError> {
        let units = self.nodes.div_ceil(UNIT_NODES).clamp(1, MOST_UNITS);
        let bar = progress_bar("measuring", self.nodes);
        let runs = self.threads.map(units as usize, |index| {
            let unit = Unit { seed: self.seed, index: index as u64, width: 0, nodes: self.nodes / units };
            let (mut sink, start) = (Progress { bar: &bar, nodes: 0 }, Instant::now());
            Measurement::take(method, &unit, &mut sink).map(|measurement| (measurement, sink.nodes, start.elapsed()))
        });
        let (mut total, mut nodes, mut time) = (Measurement::default(), 0, Duration::ZERO);
        for run in runs {
            let run = run?;
            total.add(&run.0);
            (nodes, time) = (nodes + run.1, time + run.2);
        }
        Ok(Measured { measurement: total, nodes, nodes_per_second: nodes as f64 / time.as_secs_f64().max(1e-9) })
    }
}

struct Progress<'a> {
    bar: &'a ProgressBar,
    nodes: u64,
}

impl Sink for Progress<'_> {
    fn floor(&self) -> u32 {
        u32::MAX
    }

    fn board(&mut self, _: Board) {}

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        let nodes = nodes_by_depth.iter().sum();
        self.nodes += nodes;
        self.bar.inc(nodes);
        ControlFlow::Continue(())
    }
}
