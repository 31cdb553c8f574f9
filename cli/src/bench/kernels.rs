//! Fixed work on each kernel, with a signature that only a change of behaviour moves.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use eii_constants::sha256;
use eii_format::VerifiedBoard;
use eii_format::official::{self, Clues};
use eii_reimpl::beam::Kernel;
use eii_reimpl::search::{Collector, Method, Unit};
use serde::Serialize;

use crate::methods::MethodFiles;
use crate::output::{Answer, Output, counted};
use crate::quantity;

#[derive(Args)]
#[group(conflicts_with = "against")]
pub struct KernelArgs {
    /// The beam's width
    #[arg(long, value_name = "N", default_value = "200k", value_parser = quantity::count)]
    width: u64,
    /// The units to run on each kernel
    #[arg(long, value_name = "N", default_value = "3", value_parser = quantity::count)]
    units: u64,
}

#[derive(Serialize)]
struct Timing {
    kernel: String,
    seconds: f64,
    nodes_per_second: f64,
}

#[derive(Serialize)]
struct Report {
    signature: String,
    nodes: u64,
    kernels: Vec<Timing>,
}

pub fn run(args: &KernelArgs, output: Output) -> Result<Answer> {
    let puzzle = official::puzzle(Clues::Five);
    let mut beam = MethodFiles::default().beam(&puzzle)?.method;
    crate::machine::ensure_room_for_beams(args.width, 1)?;
    let mut runs: Vec<_> = Kernel::available().into_iter().map(|kernel| (kernel, Collector::default(), 0.0)).collect();
    // The kernels take turns, so that a busy spell of the machine falls on all of them.
    for index in 0..args.units {
        for (kernel, found, seconds) in &mut runs {
            beam.kernel = *kernel;
            let began = Instant::now();
            beam.engine().run(&Unit { seed: 1, index, width: args.width as usize, nodes: 0 }, found)?;
            *seconds += began.elapsed().as_secs_f64();
        }
    }
    let plain = &runs[0].1;
    for (kernel, found, _) in &runs {
        ensure!(found == plain, "the {kernel} kernel and the portable one disagree; please report this bug");
    }
    let boards =
        plain.boards.iter().map(|board| VerifiedBoard::new(&puzzle, board.clone()).map_err(anyhow::Error::msg));
    let cells = boards.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|board| board.board().cells().to_vec());
    let counts = plain.nodes_by_depth.iter().flat_map(|nodes| nodes.to_le_bytes());
    let results: Vec<u8> = cells.flatten().flat_map(|quad| quad.0).chain(counts).collect();
    let (signature, nodes) = (sha256(&results)[..16].to_owned(), plain.nodes());
    let timing = |&(kernel, _, seconds): &(Kernel, _, f64)| Timing {
        kernel: kernel.to_string(),
        seconds,
        nodes_per_second: nodes as f64 / seconds,
    };
    let report = Report { signature, nodes, kernels: runs.iter().map(timing).collect() };
    let line = |timing: &Timing| {
        format!("{:<9} {:>6.2} s  {} nodes/s\n", timing.kernel, timing.seconds, counted(timing.nodes_per_second))
    };
    let lines: String = report.kernels.iter().map(line).collect();
    output.result(&report, format_args!("{lines}nodes {nodes}\nsignature {}", report.signature))?;
    Ok(Answer::Yes)
}
