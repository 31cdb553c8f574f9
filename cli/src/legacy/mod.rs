//! Commands that read Verhaard's program and result files.

mod decode;

use anyhow::Result;
use clap::Subcommand;

use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// List the boards of .eii files, verified
    Decode(decode::DecodeArgs),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Decode(args) => decode::run(&args, output),
        }
    }
}
