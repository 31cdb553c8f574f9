//! Commands that check, convert and draw puzzles and boards.

mod check;
mod convert;
mod generate;
pub mod save;
mod show;
mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Answer, Output};

/// Problems past this many are left to `--json`.
const PROBLEMS_SHOWN: usize = 20;

#[derive(Subcommand)]
pub enum Command {
    /// Score a board, and check its pieces, its rim and its clues
    Verify(verify::Verify),
    /// Say whether a piece file is sound, and whether it is the official set
    Check(check::Check),
    /// Write a puzzle or a board in another format
    Convert(convert::Convert),
    /// Draw a board in the terminal, or as SVG or PNG
    Show(show::Show),
    /// Make a shuffled puzzle that has a solution
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Verify(command) => command.run(output),
            Command::Check(command) => command.run(output),
            Command::Convert(command) => command.run(output),
            Command::Show(command) => command.run(output),
            Command::Generate(command) => command.run(output),
        }
    }
}

/// A line for each problem, as far as a person will read.
fn problem_lines(problems: &[String]) -> Vec<String> {
    let mut lines: Vec<_> = problems.iter().take(PROBLEMS_SHOWN).map(|problem| format!("problem: {problem}")).collect();
    if problems.len() > PROBLEMS_SHOWN {
        lines.push(format!("and {} more; --json lists all", problems.len() - PROBLEMS_SHOWN));
    }
    lines
}
