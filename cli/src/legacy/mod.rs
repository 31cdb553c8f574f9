//! Commands that read Verhaard's program and result files.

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
