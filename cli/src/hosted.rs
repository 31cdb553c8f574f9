//! Running a command inside another program, as the Python package does. The flags, the decisions and the messages
//! are the command's own.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use eii_format::formats::FormatError;
use eii_format::formats::eii::HeaderError;
use eii_format::{Board, Puzzle, Verdict};
use serde_json::{Value, json};

use crate::host::{Host, Report, current, tell, within};
use crate::input::{InputFile, PuzzleArgs};
use crate::output::{self, Output};
use crate::{Command, files, picture};

/// What kind of thing made a command fail.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// An argument is wrong, or does not go with the others.
    Argument,
    /// A puzzle or a board cannot be understood, or cannot be written in that format.
    Format,
    /// A file cannot be read or written.
    File(io::ErrorKind),
}

#[derive(Parser)]
enum HostedCommand {
    Puzzle(Box<PuzzleArgs>),
    Boards {
        path: PathBuf,
    },
    #[command(flatten)]
    Command(Box<Command>),
}

impl Host {
    /// Runs the command. An error has the message that the command would print.
    pub fn run(self) -> Result<(), (Fault, String)> {
        let call = HostedCommand::try_parse_from(&self.words);
        let call = call.map_err(|error| (Fault::Argument, output::inline(output::cause_of(&error))))?;
        let ran = within(Some(Arc::new(self)), || match call {
            HostedCommand::Puzzle(args) => args.load().map(|puzzle| tell(Report::Puzzle(puzzle))),
            HostedCommand::Boards { path } => tell_boards(&path),
            HostedCommand::Command(command) => crate::run(*command, Output { json: true }).map(drop),
        });
        ran.map_err(|error| (fault_of(&error), output::inline(format_args!("{error:#}"))))
    }
}

fn fault_of(error: &anyhow::Error) -> Fault {
    let of_hunt = error.downcast_ref().and_then(eii_hunt::Error::io_error);
    match error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()).or(of_hunt) {
        Some(error) => Fault::File(error.kind()),
        None if error.chain().any(|cause| cause.is::<FormatError>() || cause.is::<HeaderError>()) => Fault::Format,
        None => Fault::Argument,
    }
}

fn tell_boards(path: &Path) -> Result<()> {
    let (files, problems) = eii_hunt::files_of_hunt(path)?;
    problems.iter().for_each(output::warn);
    let goes_on = || current().is_some_and(|host| !host.stop.is_stopped());
    for file in files.iter().take_while(|_| goes_on()) {
        let warn = |problem: &dyn std::fmt::Display| output::warn(format_args!("{}: {problem}", file.display()));
        let read = InputFile::open(file)?.records(|records| {
            for record in records.take_while(|_| goes_on()).filter_map(|it| it.map_err(|damage| warn(&damage)).ok()) {
                tell(Report::Board(&record.puzzle, record.board.board(), &record.origin));
            }
        })?;
        match read {
            Err(error) if file == path => return Err(anyhow::Error::new(error).context(path.display().to_string())),
            Err(error) => warn(&error),
            Ok(()) => {}
        }
    }
    Ok(())
}

/// What `eii verify --json` says of a board.
pub fn verify_fields(puzzle: &Puzzle, board: &Board, verdict: &Verdict) -> Value {
    json!(files::verify::Fields::new(puzzle, board, verdict))
}

/// The board as `eii show` draws it.
pub fn svg(puzzle: &Puzzle, board: &Board, verdict: &Verdict, numbers: bool, marks: bool, cell_pixels: u32) -> String {
    let options = picture::Options { numbers, marks, cell_pixels, outline: None, title: puzzle.name().to_owned() };
    picture::svg(board, verdict, &options).into_string()
}
