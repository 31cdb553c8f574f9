//! The `eii` command: arguments in, one of three exit statuses out.

mod files;
mod input;
mod legacy;
mod output;
mod picture;
mod research;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::output::{Answer, Output};

/// A solver and toolkit for the Eternity II puzzle.
#[derive(Parser)]
#[command(name = "eii", bin_name = "eii", version, max_term_width = 100)]
#[command(after_help = "Exit status: 0 yes, 1 a clear no, 2 unusable input or arguments.")]
struct Cli {
    /// Print one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Files(files::Command),
    #[command(flatten)]
    Legacy(legacy::Command),
    #[command(flatten)]
    Research(research::Command),
}

fn run(cli: Cli) -> Result<Answer> {
    let output = Output { json: cli.json };
    match cli.command {
        Command::Files(command) => command.run(output),
        Command::Legacy(command) => command.run(output),
        Command::Research(command) => command.run(output),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::say(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
