//! The `eii` command: arguments in, one of three exit statuses out.

mod bench;
mod cost;
mod count;
mod files;
mod help;
pub mod host;
pub mod hosted;
mod hunt;
mod improve;
mod input;
mod interrupt;
mod invocation;
mod ladders;
mod legacy;
mod manual;
mod methods;
mod output;
mod picture;
mod progress;
mod quantity;
mod research;
mod serve;
mod shell;
mod solve;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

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
    /// Search for the best board; with no flags, the five-clue puzzle for a minute
    Solve(Box<solve::SolveArgs>),
    /// Regrow and repair a board, keeping its clues; the result is never worse
    Improve(Box<improve::ImproveArgs>),
    /// Time fixed work on each kernel, or compare two settings or builds
    Bench(bench::BenchArgs),
    /// Bring run folders together, verified and without duplicates
    Merge(hunt::merge::Merge),
    /// Write one HTML page on a hunt: its best boards, ladder and forecast
    Report(hunt::report::Report),
    /// Write a Slurm job array whose tasks each run one shard of a hunt
    Slurm(hunt::slurm::Slurm),
    /// Watch a hunt in the browser, step through a search, try orders and slips
    Serve(serve::Serve),
    /// Score a board, and check its pieces, its rim and its clues
    Verify(files::verify::Verify),
    /// Say whether a piece file is sound, and whether it is the official set
    Check(files::check::Check),
    /// Write a puzzle or a board in another format, or for a SAT solver
    Convert(files::convert::Convert),
    /// Draw a board in the terminal, or as SVG or PNG
    Show(files::show::Show),
    /// Compare two boards, as counts and as a picture
    Diff(files::diff::Diff),
    /// Write a page to print, for laying a board out with the real pieces
    Sheet(files::sheet::Sheet),
    /// Make a shuffled puzzle that has a solution
    Generate(files::generate::Generate),
    /// List the boards of .eii files; search other result files for boards
    Decode(legacy::decode::Decode),
    /// Read Verhaard's constants out of your copy of eii.exe, which is never run
    Recover(legacy::recover::Recover),
    /// Make groups of pieces that tile well, for --method verhaard and eii
    Anneal(research::anneal::Anneal),
    /// Tune a backtracker's order, slips and thresholds, or learn the beam's value
    Tune(research::tune::Tune),
    /// Forecast how often a method reaches each score on this machine
    Estimate(research::estimate::Estimate),
    /// Run methods or constant files side by side at a fixed budget
    Study(research::study::Study),
    /// Count a puzzle's solutions, or estimate the size of the search
    Count(count::Count),
    #[command(flatten)]
    Manual(manual::Command),
}

fn command() -> clap::Command {
    help::grouped(Cli::command())
}

fn run(command: Command, output: Output) -> Result<Answer> {
    match command {
        Command::Solve(args) => solve::run(&args, output),
        Command::Improve(args) => improve::run(&args, output),
        Command::Bench(args) => bench::run(&args, output),
        Command::Manual(command) => command.run(Cli::command(), output),
        Command::Serve(serve) => serve.run(output),
        Command::Merge(command) => command.run(output),
        Command::Report(command) => command.run(output),
        Command::Slurm(command) => command.run(output),
        Command::Verify(command) => command.run(output),
        Command::Check(command) => command.run(output),
        Command::Convert(command) => command.run(output),
        Command::Show(command) => command.run(output),
        Command::Diff(command) => command.run(output),
        Command::Sheet(command) => command.run(output),
        Command::Generate(command) => command.run(output),
        Command::Decode(command) => command.run(output),
        Command::Recover(command) => command.run(output),
        Command::Anneal(command) => command.run(output),
        Command::Tune(command) => command.run(output),
        Command::Estimate(command) => command.run(output),
        Command::Study(command) => command.run(output),
        Command::Count(command) => command.run(output),
    }
}

/// Refuses the arguments. A bad value is a one-line error like any other; the rest is clap's to print.
fn refuse(error: clap::Error) -> u8 {
    // Clap repeats what was typed, so it is asked again about words that are safe to print.
    let words = Vec::from_iter(invocation::words().map(|word| output::inline(word.to_string_lossy())));
    let error = command().try_get_matches_from(&words).err().unwrap_or(error);
    let output = Output { json: words.iter().take_while(|word| *word != "--").any(|word| word == "--json") };
    let cause = output::cause_of(&error);
    match error.kind() {
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => return fail(&cause, output),
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {}
        _ => output.failure(&cause),
    }
    error.exit()
}

fn fail(cause: &str, output: Output) -> u8 {
    output::say(format_args!("error: {cause}"));
    output.failure(cause);
    2
}

/// Runs a command line, which starts with the name of the `program`, and returns the exit status. It takes over the
/// signals of the process, and may end it.
pub fn main(program: Option<PathBuf>, words: Vec<OsString>) -> u8 {
    invocation::note(program, words);
    interrupt::survive_size_limit();
    interrupt::hush_lost_gpu();
    let cli =
        match command().try_get_matches_from(invocation::words()).and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(cli) => cli,
            Err(error) => return refuse(error),
        };
    let output = Output { json: cli.json };
    match run(cli.command, output) {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Failed) => 2,
        Err(error) => fail(&format!("{error:#}"), output),
    }
}
