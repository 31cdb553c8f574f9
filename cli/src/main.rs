//! The `eii` command: arguments in, one of three exit statuses out.

mod bench;
mod files;
mod gpu;
mod hunt;
mod improve;
mod input;
mod interrupt;
mod legacy;
mod machine;
mod manual;
mod methods;
mod output;
mod picture;
mod quantity;
mod research;
mod run;
mod serve;
mod solve;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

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
    /// Search for the best board; with no flags, the official puzzle with five clues for a minute
    Solve(Box<solve::SolveArgs>),
    /// Regrow and repair a board, keeping its clues; the result is never worse
    Improve(Box<improve::ImproveArgs>),
    /// Time fixed work on each kernel, or compare two settings or builds
    Bench(bench::BenchArgs),
    #[command(flatten)]
    Hunt(hunt::Command),
    /// Serve a local page: watch a hunt, step through a backtracker, try orders and slips
    Serve(serve::Serve),
    #[command(flatten)]
    Files(files::Command),
    #[command(flatten)]
    Legacy(legacy::Command),
    #[command(flatten)]
    Research(research::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

fn run(cli: Cli) -> Result<Answer> {
    let output = Output { json: cli.json };
    match cli.command {
        Command::Solve(args) => solve::run(&args, output),
        Command::Improve(args) => improve::run(&args, output),
        Command::Bench(args) => bench::run(&args, output),
        Command::Manual(command) => command.run(Cli::command(), output),
        Command::Serve(serve) => serve.run(output),
        Command::Hunt(command) => command.run(output),
        Command::Files(command) => command.run(output),
        Command::Legacy(command) => command.run(output),
        Command::Research(command) => command.run(output),
    }
}

/// Reads the arguments. A bad value is a one-line error like any other; the rest is clap's to print.
fn parse() -> Result<Cli> {
    Cli::try_parse().map_err(|error| match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            let text = error.render().to_string();
            let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("{}", cause.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        _ => error.exit(),
    })
}

fn main() -> ExitCode {
    match parse().and_then(run) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::say(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
