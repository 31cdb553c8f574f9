//! What `eii decode` finds in a file, handed over as it is read.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use eii_format::VerifiedBoard;
use eii_format::foreign::{self, Decoded, FileProfile};
use eii_format::formats::eii::{self, Notes, Record};
use eii_format::formats::{Document, Format, Warnings, text};
use eii_format::official::{self, Clues};
use serde::Serialize;
use tempfile::{NamedTempFile, TempPath};

use crate::input::{InputFile, MAX_FOREIGN_BYTES, MAX_TEXT_BYTES, Selection};

pub enum Find {
    Board(Record, Provenance),
    /// A warning about records that were skipped.
    Problem(String),
    Unread(Unread),
}

/// Where a board was found, and how it was read.
#[derive(Clone, PartialEq, Serialize)]
pub struct Provenance {
    pub file: String,
    pub layout: String,
    rotations_stored: bool,
}

impl Provenance {
    fn own(file: &Path) -> Provenance {
        Provenance { file: file.display().to_string(), layout: "eii-boards".to_owned(), rotations_stored: true }
    }
}

#[derive(Serialize)]
pub struct Unread {
    pub file: String,
    /// The format of a file that is known, and is no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(flatten)]
    pub survey: FileProfile,
}

type Take<'a> = &'a mut dyn FnMut(Find) -> Result<()>;

/// Hands over all finds in the order of the files.
pub fn read_all(paths: &[PathBuf], take: Take) -> Result<()> {
    let files = files_named(paths)?;
    files.iter().try_for_each(|file| check(file))?;
    files.iter().try_for_each(|file| read(file, take))
}

/// Hands over the selected boards, best first.
pub fn read_ranked(paths: &[PathBuf], selection: Selection, take: Take) -> Result<()> {
    let is_own =
        |file: &PathBuf| file.is_file() && InputFile::open(file).and_then(|it| it.holds_results()).unwrap_or(false);
    let (mut ranked, mut copies) = (Vec::new(), Copies::default());
    for path in paths.chunks(1) {
        if files_named(path)?.iter().all(is_own) {
            ranked.extend_from_slice(path);
            continue;
        }
        read_all(path, &mut |find| match find {
            Find::Board(record, from) => copies.add(&record, from).map(|new| ranked.extend(new)),
            other => take(other),
        })?;
    }
    let (mut ranking, wanted) = (selection.ranking(&ranked)?, if selection.nth.is_some() { 1 } else { usize::MAX });
    for (record, file) in ranking.by_ref().skip(selection.passed()).take(wanted) {
        let copied = copies.0.iter().find(|(copy, _)| **copy == file).map(|(_, from)| from.clone());
        take(Find::Board(record, copied.unwrap_or_else(|| Provenance::own(&file))))?;
    }
    let renamed =
        |problem: String, (copy, from): &(TempPath, Provenance)| problem.replace(&*copy.to_string_lossy(), &from.file);
    ranking.problems().into_iter().try_for_each(|problem| take(Find::Problem(copies.0.iter().fold(problem, renamed))))
}

/// A ranking reads only `.eii` files, and more than once. So the boards of a pipe or of another program's file are copied
/// into temporary ones.
#[derive(Default)]
struct Copies(Vec<(TempPath, Provenance)>);

impl Copies {
    /// Returns the file, if it is a new one.
    fn add(&mut self, record: &Record, from: Provenance) -> Result<Option<PathBuf>> {
        let (is_new, cannot) = (self.0.last().is_none_or(|last| last.1 != from), "cannot write a temporary file");
        if is_new {
            self.0.push((NamedTempFile::new().context(cannot)?.into_temp_path(), from));
        }
        let (path, start) = (&self.0[self.0.len() - 1].0, if is_new { eii::header() } else { String::new() });
        let mut file = File::options().append(true).open(path).context(cannot)?;
        file.write_all((start + &record.to_text()).as_bytes()).context(cannot)?;
        Ok(is_new.then(|| path.to_path_buf()))
    }
}

/// Refuses a file that is missing, too new or too large, so that this shows before any board is listed.
fn check(path: &Path) -> Result<()> {
    // A pipe can be read only once.
    if path == Path::new("-") || (path.exists() && !path.is_file()) {
        return Ok(());
    }
    let input = InputFile::open(path)?;
    if input.holds_results()? { Ok(()) } else { input.check_size(MAX_FOREIGN_BYTES) }
}

fn read(path: &Path, take: Take) -> Result<()> {
    let (input, file) = (InputFile::open(path)?, path.display().to_string());
    if !input.holds_results()? {
        return search(file, &input.bytes(MAX_FOREIGN_BYTES)?, take);
    }
    let find = |record| match record {
        Ok(record) => Find::Board(record, Provenance::own(path)),
        Err(damage) => Find::Problem(format!("{file}: {damage}")),
    };
    input.records(|records| records.map(find).try_for_each(take))?.with_context(|| file.clone())?
}

fn search(file: String, bytes: &[u8], take: Take) -> Result<()> {
    let text = (bytes.len() as u64 <= MAX_TEXT_BYTES).then(|| text::decode(bytes).ok()).flatten();
    let mut problems = Warnings::new();
    let documents = text.and_then(|text| Document::read_each(&text, &mut problems).ok()).unwrap_or_default();
    // A puzzle's pins are no result.
    let results = documents.iter().filter(|it| !it.format().is_puzzle() && !it.format().is_hints());
    let mut boards = Vec::from_iter(results.filter_map(|document| {
        let from = Provenance {
            file: file.clone(),
            layout: document.format().to_string(),
            rotations_stored: document.format() != Format::Numbers,
        };
        let record = record_of(document, &mut problems);
        Some((record.map_err(|fault| problems.push(format!("a board is skipped: {fault}"))).ok()?, from))
    }));
    if !documents.iter().any(Document::has_colours) {
        let findings = foreign::decode(bytes);
        // The search may misread a board in another numbering, and may choose other rotations than a grid states.
        let known: u32 = boards.iter().map(|(record, _)| record.board.score()).sum();
        let is_better = findings.boards.iter().map(|decoded| decoded.board.score()).sum::<u32>() > known
            && documents.iter().all(|document| document.format() != Format::Grid);
        if is_better || boards.is_empty() || findings.boards.len() > boards.len() {
            let puzzle = Arc::new(official::puzzle(Clues::None));
            let found = |Decoded { board, layout, rotations_stored, .. }| {
                let record = Record { puzzle: Arc::clone(&puzzle), board, origin: Notes::default() };
                (record, Provenance { file: file.clone(), layout, rotations_stored })
            };
            (problems, boards) = (Vec::from_iter(findings.damage()), findings.boards.into_iter().map(found).collect());
        }
    }
    problems.into_iter().try_for_each(|problem| take(Find::Problem(format!("{file}: {problem}"))))?;
    if boards.is_empty() {
        let known = documents.iter().find(|document| document.puzzle(&mut Warnings::new()).is_ok());
        let format = known.map(|known| known.format().to_string());
        return take(Find::Unread(Unread { file, format, survey: FileProfile::of(bytes) }));
    }
    boards.into_iter().try_for_each(|(record, from)| take(Find::Board(record, from)))
}

/// The board that `eii verify` reads, if it is valid.
fn record_of(document: &Document, warnings: &mut Warnings) -> Result<Record> {
    let (puzzle, board) = document.board(None, warnings)?;
    let board = VerifiedBoard::new(&puzzle, board).map_err(anyhow::Error::msg)?;
    Ok(Record { puzzle: Arc::new(puzzle), board, origin: Notes::default() })
}

/// The paths, with each folder replaced by its `*.eii` files, or if it has none, by those of the run folders below it.
fn files_named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let own = if path.is_dir() { eii_hunt::board_files(path)? } else { vec![path.clone()] };
        let mut inside = if own.is_empty() { eii_hunt::files_of_hunt(path)?.0 } else { own };
        ensure!(!inside.is_empty(), "{} holds no .eii file", path.display());
        files.append(&mut inside);
    }
    Ok(files)
}
