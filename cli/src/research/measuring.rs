//! The flags of the measuring runs of `eii estimate` and `eii tune`.

use anyhow::Result;
use clap::Args;
use eii_hunt::Solver;

use crate::input::PuzzleArgs;
use crate::methods::{GoalChoice, MethodFiles, Threads};
use crate::quantity;

#[derive(Args)]
pub struct Measuring {
    #[command(flatten)]
    goal: GoalChoice,
    #[command(flatten)]
    files: MethodFiles,
    /// The nodes of a measuring run [default: 1000000000]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    nodes: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Measuring {
    /// Without a `method` it is the beam if there is a goal, and else Verhaard's.
    pub fn solver(&self, puzzle: &PuzzleArgs, method: Option<String>) -> Result<Solver> {
        let mut solver = Solver::new(puzzle.load_in_official_order()?);
        solver.options = self.files.options_for(self.goal)?;
        solver.options.method = method.unwrap_or_else(|| self.goal.goal.map_or("eii", |_| "beam").to_owned());
        (solver.nodes, solver.seed, solver.threads) = (self.nodes, Some(self.seed), self.threads.threads);
        Ok(solver)
    }
}
