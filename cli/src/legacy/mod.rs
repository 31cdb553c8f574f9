//! Commands that read Verhaard's program and result files.

mod decode;
mod recover;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// List the boards of .eii files, verified; search other result files for boards
    Decode(decode::Decode),
    /// Read Verhaard's constants out of your copy of eii.exe, which is never run
    Recover(recover::Recover),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Decode(command) => command.run(output),
            Command::Recover(command) => command.run(output),
        }
    }
}
