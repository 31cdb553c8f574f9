//! The last word of a run.

use std::fmt::Write;

use anyhow::Result;
use eii_format::family::Ladder;
use serde::Serialize;

use super::dashboard::DepthCurve;
use super::drive::{Ending, Stop};
use super::keeper::Keeper;
use crate::output::{Answer, BoardFields, Output, counted};
use crate::run::ladder_table;

/// The boards are the whole folder's; the nodes and seconds are this run's.
#[derive(Serialize)]
struct Summary<'a> {
    best: Option<BoardFields>,
    file: Option<String>,
    ladder: Ladder,
    nodes: u64,
    seconds: f64,
    stopped: Stop,
    method: &'a str,
    seed: u64,
    threads: usize,
    peak_depth: Option<usize>,
    nodes_by_depth: &'a [u64],
    total_nodes: u64,
    total_core_seconds: f64,
}

pub struct Facts {
    pub seed: u64,
    pub threads: usize,
    pub curve_row: Option<usize>,
}

pub fn print(keeper: &Keeper, ending: &Ending, facts: &Facts, output: Output) -> Result<Answer> {
    let (best, ledger) = (keeper.collection.best(), &keeper.folder.ledger);
    let curve = facts.curve_row.and_then(|row| DepthCurve::new(&ending.nodes_by_depth, row));
    let summary = Summary {
        best: best.map(|(record, _)| BoardFields::new(&record.puzzle, record.board.board(), record.board.verdict())),
        file: best.map(|(_, file)| file.display().to_string()),
        ladder: keeper.collection.ladder(),
        nodes: ending.nodes_by_depth.iter().sum(),
        seconds: ending.seconds,
        stopped: ending.stop,
        method: &ledger.hunt.method,
        seed: facts.seed,
        threads: facts.threads,
        peak_depth: curve.as_ref().map(|curve| curve.peak),
        nodes_by_depth: &ending.nodes_by_depth,
        total_nodes: ledger.nodes(),
        total_core_seconds: ledger.core_seconds(),
    };
    let why = match ending.stop {
        Stop::Solved => "Solved",
        Stop::Target => "Target reached",
        Stop::Time => "Time is up",
        Stop::Nodes => "The node budget is spent",
        Stop::Exhausted => "Nothing is left to search",
        Stop::Interrupted => "Interrupted",
    };
    let (nodes, rate) = (summary.nodes as f64, summary.nodes as f64 / ending.seconds.max(1e-3));
    let mut text = format!("{why}: {} nodes in {:.1} s, {}/s\n", counted(nodes), ending.seconds, counted(rate));
    if let Some(curve) = curve {
        writeln!(text, "{curve}")?;
    }
    match (best, &summary.best) {
        (Some((record, file)), Some(fields)) => {
            writeln!(text, "{}", ladder_table(&summary.ladder, 5))?;
            write!(text, "Best: {}\nFile: {}\n{}", record.board.verdict().label(), file.display(), fields.url)?;
        }
        _ => text += "No board was found.",
    }
    output.result(&summary, text)?;
    Ok(Answer::from(best.is_some()))
}
