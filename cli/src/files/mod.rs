//! Commands that check, convert and draw puzzles and boards.

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _output: Output) -> Result<Answer> {
        match self {}
    }
}
