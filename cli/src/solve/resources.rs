//! Fitting a method's threads and units to the machine.

use std::time::Duration;

use anyhow::Result;
use eii_reimpl::beam::{self, Beam};
use eii_reimpl::search::Method;

use super::args::SolveArgs;
use super::schedule::Sizing;
use crate::{gpu, machine, output};

/// What a run of up to ten minutes allows its beams, so that the default run stays under 2 GiB.
const MODEST_MEMORY: u64 = 3 << 29;
const MODEST_TIME: Duration = Duration::from_secs(600);

/// A method that is ready to run here.
pub struct Fitted {
    pub method: Box<dyn Method>,
    pub threads: usize,
    pub sizing: Sizing,
    /// The name of the graphics card that it runs on.
    pub card: Option<String>,
}

/// The threads that the flags ask for, or else the `usual` number.
fn threads(args: &SolveArgs, usual: usize) -> usize {
    if args.unit.is_some() { 1 } else { args.threads.unwrap_or(usual) }
}

/// The width that the flags settle. Under a node budget it must not depend on the machine.
fn set_width(args: &SolveArgs, beam: &Beam) -> Option<u64> {
    args.width.or(args.nodes.map(|nodes| (nodes / beam.nodes_per_width() / 8).clamp(1, beam::BEST_WIDTH as u64)))
}

/// How beams are sized, if a thread's memory holds one that is `affordable` wide.
fn beam_sizing(args: &SolveArgs, beam: &Beam, affordable: usize) -> Sizing {
    let widest = if set_width(args, beam).is_some() { beam::BEST_WIDTH } else { affordable.min(beam::BEST_WIDTH) };
    Sizing::Width { fixed: args.width.map(|width| width as usize), widest, nodes_per_width: beam.nodes_per_width() }
}

pub fn fit_backtracker(args: &SolveArgs, method: Box<dyn Method>) -> Fitted {
    let sizing = Sizing::Nodes(method.unit_nodes().unwrap_or(u64::MAX));
    Fitted { method, threads: threads(args, machine::cores()), sizing, card: None }
}

/// Where memory cannot hold a set width on every thread, the threads give way.
pub fn fit_beam(args: &SolveArgs, beam: Box<Beam>, time: Option<Duration>) -> Result<Fitted> {
    let (threads, set_width) = (threads(args, machine::cores()), set_width(args, &beam));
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
    let sizing = beam_sizing(args, &beam, beam::width_within(memory / fitting as u64));
    Ok(Fitted { method: beam, threads: fitting, sizing, card: None })
}

pub fn fit_gpu_beam(args: &SolveArgs, mut beam: Box<Beam>) -> Result<Fitted> {
    let (card, threads) = (args.method.card.attach(&mut beam)?, threads(args, gpu::THREADS));
    set_width(args, &beam).map_or(Ok(()), |width| card.ensure_room(width, args.memory, threads))?;
    let sizing = beam_sizing(args, &beam, card.width_within(args.memory, threads));
    Ok(Fitted { method: beam, threads, sizing, card: Some(card.name) })
}
