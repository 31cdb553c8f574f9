//! Fitting the beam's width and threads to the machine.

use std::time::Duration;

use anyhow::Result;
use eii_reimpl::beam::{self, Beam};

use super::args::SolveArgs;
use super::schedule::Sizing;
use crate::{machine, output};

/// What a run of up to ten minutes allows its beams, so that the default run stays under 2 GiB.
const MODEST_MEMORY: u64 = 3 << 29;
const MODEST_TIME: Duration = Duration::from_secs(600);

/// The threads to use, and how their beams are sized.
pub fn fit_beam(args: &SolveArgs, beam: &Beam, time: Option<Duration>, threads: usize) -> Result<(usize, Sizing)> {
    let nodes_per_width = beam.nodes_per_width();
    // Under a node budget the widths must not depend on the machine, so the threads give way.
    let set_width =
        args.width.or(args.nodes.map(|nodes| (nodes / nodes_per_width / 8).clamp(1, beam::BEST_WIDTH as u64)));
    let free = machine::free_memory();
    let memory = match (args.memory, set_width) {
        (Some(memory), _) => memory.min(free),
        (None, Some(_)) => free,
        (None, None) if time.is_some_and(|time| time <= MODEST_TIME) => MODEST_MEMORY.min(free / 2),
        (None, None) => free / 2,
    };
    let least_width = set_width.unwrap_or(1);
    let fitting = threads.min(machine::beams_within(memory, least_width)?);
    if fitting < threads {
        output::warn(format_args!("memory holds only {fitting} beams of width {least_width}, so fewer threads run"));
    }
    let widest = match set_width {
        Some(_) => beam::BEST_WIDTH,
        None => beam::width_within(memory / fitting as u64).min(beam::BEST_WIDTH),
    };
    Ok((fitting, Sizing::Width { fixed: args.width.map(|width| width as usize), widest, nodes_per_width }))
}
