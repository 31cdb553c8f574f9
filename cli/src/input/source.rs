//! What an argument names: a file, a run folder, a link, or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eii_format::formats::eii::{self, Record};
use eii_format::formats::{Choices, Document, FormatError, PuzzleFile, Warnings, text};
use eii_format::{Board, Puzzle};

use crate::output;

pub const MAX_TEXT_BYTES: u64 = 4 << 20;
/// The results of a long hunt outgrow any other file.
const MAX_EII_BYTES: u64 = 1 << 30;

/// A document, under the name by which messages call it.
pub struct Source {
    name: String,
    pub document: Document,
}

impl Source {
    pub fn open(path: &Path, choices: &Choices) -> Result<Source> {
        let argument = path.to_string_lossy();
        if path.is_dir() {
            ensure!(choices.nth.is_none(), "--nth picks a board of one file, and {argument} is a folder");
            return Ok(Source { name: argument.into_owned(), document: best_in_folder(path)?.into() });
        }
        let is_link = ["://", "board_edges", "puzzle="].iter().any(|sign| argument.contains(sign)) && !path.exists();
        let (name, text) = match is_link {
            true => ("the link".to_owned(), text::decode(argument.as_bytes())?),
            false => (name_of(path), read_text_or_results(path)?),
        };
        let document = reporting(&name, |warnings| Document::read(&text, choices, warnings))?;
        Ok(Source { name, document })
    }

    pub fn puzzle(&self) -> Result<PuzzleFile> {
        self.ask(Document::puzzle)
    }

    pub fn board(&self, of: Option<&PuzzleFile>) -> Result<(Puzzle, Board)> {
        self.ask(|document, warnings| document.board(of, warnings))
    }

    /// Puts a question to the document, and passes on its warnings and errors under its name.
    pub fn ask<T>(&self, question: impl FnOnce(&Document, &mut Warnings) -> Result<T, FormatError>) -> Result<T> {
        reporting(&self.name, |warnings| question(&self.document, warnings))
    }
}

fn reporting<T>(name: &str, read: impl FnOnce(&mut Warnings) -> Result<T, FormatError>) -> Result<T> {
    let mut warnings = Warnings::new();
    let result = read(&mut warnings);
    warnings.iter().for_each(|warning| output::warn(format_args!("{name}: {warning}")));
    result.with_context(|| name.to_owned())
}

fn best_in_folder(folder: &Path) -> Result<Record> {
    let mut best: Option<Record> = None;
    for path in eii_hunt::board_files(folder)? {
        let warn = |problem: &dyn std::fmt::Display| output::warn(format_args!("{}: {problem}", path.display()));
        let text = read_text_or_results(&path)?;
        let records = eii::read(&text).map_err(|error| warn(&error)).into_iter().flatten();
        for record in records.filter_map(|record| record.map_err(|damage| warn(&damage)).ok()) {
            if best.as_ref().is_none_or(|best| record.board.verdict().rank() > best.board.verdict().rank()) {
                best = Some(record);
            }
        }
    }
    best.with_context(|| format!("the folder {} holds no .eii file with a board", folder.display()))
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Reads a file, or standard input for `-`, and refuses one of more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_within(path, limit, |_| limit)
}

/// Reads a text file of up to 4 MiB, however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    text::decode(&read_bytes(path, MAX_TEXT_BYTES)?).with_context(|| name_of(path))
}

fn read_text_or_results(path: &Path) -> Result<String> {
    let is_results = |start: &[u8]| text::decode(start).is_ok_and(|start| eii::read(&start).is_ok());
    let bytes =
        read_within(path, MAX_TEXT_BYTES, |start| if is_results(start) { MAX_EII_BYTES } else { MAX_TEXT_BYTES })?;
    text::decode(&bytes).with_context(|| name_of(path))
}

/// Past the `usual` limit, what has been read so far decides the real one.
pub fn read_within(path: &Path, usual: u64, limit_for: impl Fn(&[u8]) -> u64) -> Result<Vec<u8>> {
    let name = name_of(path);
    ensure!(!path.is_dir(), "{name} is a folder, not a file");
    let mut source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot open {name}"))?),
    };
    let mut bytes = Vec::new();
    let mut read = |more: u64, bytes: &mut Vec<u8>| {
        source.by_ref().take(more).read_to_end(bytes).with_context(|| format!("cannot read {name}"))
    };
    if read(usual.saturating_add(1), &mut bytes)? as u64 > usual {
        let limit = limit_for(&bytes);
        read(limit - usual, &mut bytes)?;
        ensure!(bytes.len() as u64 <= limit, "{name} is larger than the limit of {} MiB", limit.div_ceil(1 << 20));
    }
    Ok(bytes)
}
