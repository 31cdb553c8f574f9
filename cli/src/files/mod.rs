//! Commands that check, convert and draw puzzles and boards.

mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Score a board, and check its pieces, its rim and its clues
    Verify(verify::Verify),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Verify(command) => command.run(output),
        }
    }
}
