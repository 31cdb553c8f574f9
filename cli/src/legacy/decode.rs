//! `eii decode`: the boards of result files.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use eii_format::VerifiedBoard;
use eii_format::foreign::{self, FileProfile};
use eii_format::formats::eii::{self, HeaderError, Notes, Record};
use eii_format::formats::{self, Document, Format, text};
use eii_format::official::{self, Clues};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::files::save::Overwrite;
use crate::input::{MAX_TEXT_BYTES, format_parser, read_within};
use crate::output::{self, Answer, BoardFields, Output};
use crate::picture;

const MAX_FOREIGN_BYTES: u64 = 64 << 20;
const MAX_OWN_BYTES: u64 = 1 << 30;

#[derive(Args)]
pub struct Decode {
    /// Result files, run folders for their *.eii files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the boards alone, in this format, and their scores on standard error
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<Format>,
    /// Draw each board in the terminal
    #[arg(long, conflicts_with = "to")]
    show: bool,
    /// Write an SVG picture of each board into this folder
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,
    /// Write a PNG picture of each board into this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

/// All that the files held.
#[derive(Default)]
struct Contents {
    boards: Vec<Found>,
    problems: Vec<String>,
    unread: Vec<Unread>,
}

struct Found {
    file: String,
    record: Record,
    /// For a file that is not in the project's own format: its layout, and whether it holds rotations.
    foreign: Option<(String, bool)>,
}

#[derive(Serialize)]
struct Unread {
    file: String,
    /// The format of a file that is known, and is no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(flatten)]
    survey: FileProfile,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    board: BoardFields,
    file: &'a str,
    origin: Map<String, Value>,
    layout: &'a str,
    rotations_stored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Decode {
    pub fn run(self, output: Output) -> Result<Answer> {
        let mut contents = Contents::default();
        for path in files_named(&self.files)? {
            contents.read(&path)?;
        }
        let Contents { boards, problems, unread } = &contents;
        problems.iter().for_each(output::warn);
        let pictures = self.save_pictures(boards)?;
        if output.json {
            let boards = boards.iter().map(|found| self.listed(found)).collect::<Result<Vec<_>>>()?;
            output
                .result(&json!({"boards": boards, "problems": problems, "unread": unread, "pictures": pictures}), "")?;
        } else {
            self.print(&contents)?;
        }
        Ok(Answer::from(!boards.is_empty() && unread.is_empty()))
    }

    fn listed<'a>(&self, found: &'a Found) -> Result<Listed<'a>> {
        let Record { puzzle, board, origin } = &found.record;
        let written = self.to.map(|format| formats::write(format, puzzle, Some(board.board()), origin)).transpose()?;
        Ok(Listed {
            board: BoardFields::of(&found.record),
            file: &found.file,
            origin: origin.notes().map(|(key, value)| (key.to_owned(), value.into())).collect(),
            layout: found.foreign.as_ref().map_or("eii-boards", |(layout, _)| layout),
            rotations_stored: found.foreign.as_ref().is_none_or(|&(_, stored)| stored),
            text: written.map(|written| written.text),
        })
    }

    fn print(&self, contents: &Contents) -> Result<()> {
        let print = |text: &str| output::write_stdout(output::printable(text).as_bytes());
        let caption = |text: &str| {
            if self.to.is_none() {
                return print(&format!("{text}\n"));
            }
            output::say(text);
            Ok(())
        };
        let mut heading = String::new();
        for (nth, found) in contents.boards.iter().enumerate() {
            let (listed, board) = (self.listed(found)?, &found.record.board);
            let old = std::mem::replace(&mut heading, format!("{}: {}", found.file, listed.layout));
            if old != heading {
                caption(&heading)?;
            }
            let mut label = format!("{}. {}", nth + 1, board.verdict().label());
            for (key, value) in found.record.origin.notes() {
                write!(label, "; {key} {value}")?;
            }
            caption(&label)?;
            if self.show {
                output::write_stdout(
                    picture::terminal(board.board(), board.verdict(), &Default::default()).as_bytes(),
                )?;
            }
            print(&format!("{}\n", listed.text.unwrap_or(listed.board.url).trim_end()))?;
        }
        for Unread { file, format, survey } in &contents.unread {
            caption(&match format {
                Some(format) => {
                    format!("{file}: this is {format}, and no result; `eii check` and `eii verify` read it.")
                }
                None if survey.size == 0 => format!("{file}: it is empty."),
                None => format!("{file}: no known layout reads a board: {survey}. The file may be encrypted."),
            })?;
        }
        if contents.boards.is_empty() && contents.unread.is_empty() {
            caption("no whole board")?;
        }
        Ok(())
    }

    /// Each picture is named by its board's number in the list and its score.
    fn save_pictures(&self, boards: &[Found]) -> Result<Vec<String>> {
        let mut planned = Vec::new();
        for (folder, kind) in [(&self.svg, "svg"), (&self.png, "png")] {
            let Some(folder) = folder.as_ref().filter(|_| !boards.is_empty()) else { continue };
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
            for (nth, Found { record, .. }) in boards.iter().enumerate() {
                let path = folder.join(format!("{:04}-{}.{kind}", nth + 1, record.board.score()));
                self.overwrite.allows([&path])?;
                planned.push((path, kind, record));
            }
        }
        for (path, kind, Record { puzzle, board, .. }) in &planned {
            let options = picture::Options { title: puzzle.name().to_owned(), ..Default::default() };
            let bytes = match *kind {
                "svg" => picture::svg(board.board(), board.verdict(), &options).into_bytes(),
                _ => picture::png(board.board(), board.verdict(), &options)?,
            };
            self.overwrite.save(path, &bytes)?;
        }
        Ok(planned.iter().map(|(path, ..)| path.display().to_string()).collect())
    }
}

/// The text of a file that starts as the project's own do, whatever its version.
fn own_text(bytes: &[u8]) -> Option<String> {
    // A crash can leave zeros in the middle of a file, and the boards around them are still good.
    let text = text::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).replace('\0', ""));
    (!matches!(eii::read(&text), Err(HeaderError::NotOurs))).then_some(text)
}

impl Contents {
    fn read(&mut self, path: &Path) -> Result<()> {
        let file = path.display().to_string();
        let is_own = |bytes: &[u8]| own_text(&bytes[..bytes.len().min(4096)]).is_some();
        let limit_for = |start: &[u8]| if is_own(start) { MAX_OWN_BYTES } else { MAX_FOREIGN_BYTES };
        let bytes = read_within(path, MAX_FOREIGN_BYTES, limit_for)?;
        let Some(text) = is_own(&bytes).then(|| own_text(&bytes)).flatten() else {
            self.search(file, &bytes);
            return Ok(());
        };
        for record in eii::read(&text).with_context(|| file.clone())? {
            match record {
                Ok(record) => self.boards.push(Found { file: file.clone(), record, foreign: None }),
                Err(damage) => self.problems.push(format!("{file}: {damage}")),
            }
        }
        Ok(())
    }

    fn search(&mut self, file: String, bytes: &[u8]) {
        let reading = foreign::decode(bytes);
        if reading.damaged > 0 {
            let count = reading.damaged;
            self.problems
                .push(format!("{file}: records skipped, as their rotations are cut off or make no board: {count}"));
        }
        if reading.boards.is_empty() {
            return self.try_formats(file, bytes);
        }
        let puzzle = Arc::new(official::puzzle(Clues::None));
        self.boards.extend(reading.boards.into_iter().map(|decoded| Found {
            file: file.clone(),
            record: Record { puzzle: Arc::clone(&puzzle), board: decoded.board, origin: Notes::default() },
            foreign: Some((decoded.layout, decoded.rotations_stored)),
        }));
    }

    /// Links and the like are no results, but must not be called encrypted.
    fn try_formats(&mut self, file: String, bytes: &[u8]) {
        let text =
            Some(bytes).filter(|bytes| bytes.len() as u64 <= MAX_TEXT_BYTES).and_then(|bytes| text::decode(bytes).ok());
        let document = text.and_then(|text| Document::read(&text, &Default::default(), &mut Vec::new()).ok());
        let proven = document.as_ref().and_then(|document| {
            let (puzzle, board) = document.board(None, &mut Vec::new()).ok()?;
            let board =
                VerifiedBoard::new(&puzzle, board).ok().filter(|board| board.score() >= foreign::LEAST_SCORE)?;
            Some((Record { puzzle: Arc::new(puzzle), board, origin: Notes::default() }, document.format()))
        });
        if let Some((record, format)) = proven {
            return self.boards.push(Found { file, record, foreign: Some((format.to_string(), true)) });
        }
        let known = document.filter(|document| document.puzzle(&mut Vec::new()).is_ok());
        self.unread.push(Unread {
            file,
            format: known.map(|known| known.format().to_string()),
            survey: FileProfile::of(bytes),
        });
    }
}

/// The paths, with each folder replaced by its `*.eii` files in the order of their names.
fn files_named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut inside = eii_hunt::board_files(path)?;
        ensure!(!inside.is_empty(), "{} holds no .eii file", path.display());
        files.append(&mut inside);
    }
    Ok(files)
}
