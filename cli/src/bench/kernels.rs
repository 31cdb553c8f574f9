//! `eii bench` without `--against`: the time that each of a method's kernels takes for fixed work.

use anyhow::Result;
use clap::Args;
use eii_format::official::{self, Clues};
use eii_hunt::{Solver, Timing};

use crate::methods::GoalChoice;
use crate::output::{Answer, Output, counted};
use crate::{progress, quantity};

#[derive(Args)]
#[group(conflicts_with = "against")]
pub struct KernelArgs {
    /// beam, gpu-beam, or any backtracker of `eii study --list`
    #[arg(long, value_name = "NAME", default_value = "beam")]
    method: String,
    #[command(flatten)]
    goal: GoalChoice,
    /// The graphics card for gpu-beam, as for `eii solve`
    #[arg(long, value_name = "CARD")]
    gpu: Option<String>,
    /// The beam's width [default: 200k]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    width: Option<u64>,
    /// The nodes of a backtracker's unit [default: 10M]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    nodes: Option<u64>,
    /// The units to run on each kernel
    #[arg(long, value_name = "N", default_value = "3", value_parser = quantity::count)]
    units: u64,
}

pub fn run(args: &KernelArgs, output: Output) -> Result<Answer> {
    let mut solver = Solver::new(official::puzzle(Clues::Five));
    (solver.options.method, solver.options.gpu) = (args.method.clone(), args.gpu.clone());
    (solver.width, solver.nodes, solver.options.objective) = (args.width, args.nodes, args.goal.goal);
    let report = solver.bench(args.units, progress::show())?;
    let line = |timing: &Timing| {
        format!("{:<9} {:>6.2} s  {} nodes/s\n", timing.kernel, timing.seconds, counted(timing.nodes_per_second))
    };
    let lines: String = report.kernels.iter().map(line).collect();
    output.result(&report, format_args!("{lines}nodes {}\nsignature {}", report.nodes, report.signature))?;
    Ok(Answer::Yes)
}
