//! Commands that make constants, forecast runs and compare backtrackers.

mod anneal;
mod beam;
mod constant_file;
mod count;
mod estimate;
mod measure;
pub mod parallel;
mod study;
mod tune;

use anyhow::Result;
use clap::Subcommand;
use eii_format::{Puzzle, official};

use crate::input::PuzzleArgs;
use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Make groups of pieces that tile well, for --method eii
    Anneal(anneal::Anneal),
    /// Find the fill order, slip array and score thresholds that reach a score soonest, or the beam's value
    Tune(tune::Tune),
    /// Forecast how often a method reaches each score on this machine
    Estimate(estimate::Estimate),
    /// Run backtracker variants side by side at a fixed budget
    Study(study::Study),
    /// Count a puzzle's solutions, or estimate the size of the search
    Count(count::Count),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Anneal(command) => command.run(output),
            Command::Tune(command) => command.run(output),
            Command::Estimate(command) => command.run(output),
            Command::Study(command) => command.run(output),
            Command::Count(command) => command.run(output),
        }
    }
}

/// The puzzle in the numbering of the constant files.
fn load_puzzle(args: &PuzzleArgs) -> Result<Puzzle> {
    let puzzle = args.load()?;
    Ok(official::in_official_order(&puzzle).unwrap_or(puzzle))
}
