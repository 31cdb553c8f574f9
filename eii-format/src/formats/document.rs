//! A file that has been read. Where it may be in several formats, the puzzle and the verifier choose among them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::content::{Content, Parsed};
use super::detect::Items;
use super::eii::{self, Notes, Record};
use super::interpret::Interpreter;
use super::set::{PuzzleFile, SetReport};
use super::{Choices, Format, FormatError, Result, Warnings, detect, text};
use crate::foreign::{self, Decoded};
use crate::official::{self, Clues};
use crate::{Board, MAX_PIECES, Puzzle, VerifiedBoard, verify};

/// The content of a file in any format.
#[derive(Clone, Debug)]
pub struct Document {
    /// At least one, the likeliest first.
    candidates: Vec<Parsed>,
    choices: Choices,
    /// The file that its text came from, if any, in which a search may find boards where no reader does.
    file: Vec<u8>,
}

impl From<Record> for Document {
    fn from(record: Record) -> Document {
        Document::new(vec![Parsed::new(Format::Eii, Content::Record(record))], &Choices::default())
    }
}

impl TryFrom<Puzzle> for Document {
    type Error = FormatError;

    /// A puzzle's file that leaves nothing open.
    fn try_from(puzzle: Puzzle) -> Result<Document> {
        let board = VerifiedBoard::new(&puzzle, puzzle.pinned_board()).map_err(FormatError)?;
        let record = Record { puzzle: Arc::new(puzzle), board, origin: Notes::default() };
        Ok(Document::new(vec![Parsed::new(Format::Json, Content::Record(record))], &Choices::default()))
    }
}

impl Document {
    fn new(candidates: Vec<Parsed>, choices: &Choices) -> Document {
        Document { candidates, choices: choices.clone(), file: Vec::new() }
    }

    /// Reads a text that has come through [`text::decode`].
    pub fn read(text: &str, choices: &Choices, warnings: &mut Warnings) -> Result<Document> {
        Document::chosen(detect::read(text, choices, warnings)?.ok_or_else(|| detect::unknown(text, choices))?, choices)
    }

    /// The same with a document for each of the boards that `--nth` would choose among.
    #[doc(hidden)]
    pub fn read_each(text: &str, warnings: &mut Warnings) -> Result<Vec<Document>> {
        let choices = &Choices::default();
        Ok(match detect::read(text, choices, warnings)?.ok_or_else(|| detect::unknown(text, choices))? {
            (boards, Items::Boards) => boards.into_iter().map(|board| Document::new(vec![board], choices)).collect(),
            (candidates, Items::Candidates) => vec![Document::new(candidates, choices)],
        })
    }

    /// Reads the bytes of a file: as text in a known format, or else as [`foreign::decode`] does.
    pub fn read_file(file: Vec<u8>, choices: &Choices, warnings: &mut Warnings) -> Result<Document> {
        let refusal = match text::decode(&file) {
            Ok(text) => match detect::read(&text, choices, warnings) {
                // A search would count the boards in another way.
                Ok(Some(found @ (_, Items::Boards))) if found.0.len() > 1 => return Document::chosen(found, choices),
                Ok(Some(found)) => return Ok(Document { file, ..Document::chosen(found, choices)? }),
                Ok(None) => detect::unknown(&text, choices),
                // Bare numbers do not claim to be in the format that refuses them.
                Err(error) if choices.are_open() && !text.contains(char::is_alphabetic) => error,
                Err(error) => return Err(pointing_to_decode(error, &file)),
            },
            Err(error) if foreign::FileProfile::of(&file).text => {
                return Err(pointing_to_decode(FormatError::from_cause(error), &file));
            }
            Err(error) => FormatError::from_cause(error),
        };
        let found = choices.format.is_none().then(|| searched(&file, choices, warnings)).flatten();
        if found.is_some() && !choices.are_open() {
            refuse!(
                "it is in no known format, and the search for its layout takes no flag on how to read it; drop those"
            );
        }
        Ok(Document::new(vec![Parsed::new(Format::Foreign, Content::Record(found.ok_or(refusal)??))], choices))
    }

    fn chosen((mut found, items): (Vec<Parsed>, Items), choices: &Choices) -> Result<Document> {
        // Beside a puzzle or a lone grid, --nth may be meant for another file.
        let is_lone = matches!(&found[..], [only] if only.format.is_puzzle() || only.format == Format::Grid);
        match (choices.nth.map(NonZeroUsize::get), found.len()) {
            _ if items == Items::Candidates || is_lone => {}
            (None, 1) => {}
            (Some(nth), count) if nth <= count => found = vec![found.swap_remove(nth - 1)],
            (_, 1) => refuse!("--nth is past its only board"),
            (_, count) => refuse!("it holds {count} boards; choose one with --nth, from 1 to {count}"),
        }
        Ok(Document::new(found, choices))
    }

    /// Whether it gives its board by colours. A search of the file would go by the piece numbers beside them.
    #[doc(hidden)]
    pub fn has_colours(&self) -> bool {
        self.candidates[0].content.has_colours()
    }

    /// The format that the text is likeliest to be in.
    pub fn format(&self) -> Format {
        self.candidates[0].format
    }

    /// The notes on how the board of an `.eii` file was found. Other formats have none.
    pub fn origin(&self) -> Notes {
        match &self.candidates[0].content {
            Content::Record(record) => record.origin.clone(),
            _ => Notes::default(),
        }
    }

    /// Whether the file gives the colours of a whole set, and so needs no other to be a puzzle.
    pub fn has_whole_set(&self) -> bool {
        Interpreter::new(&self.candidates[0], &self.choices).piece_list().is_some()
    }

    /// Examines the file's pieces.
    pub fn check(&self, warnings: &mut Warnings) -> Result<SetReport> {
        self.judged(0, warnings, Interpreter::check, |report| report.problems.is_empty())
    }

    /// The file as a puzzle, in its own numbering and with its own pins. Hints and partial boards
    /// are pins of the official set; a full board stands for its pieces.
    pub fn puzzle(&self, warnings: &mut Warnings) -> Result<PuzzleFile> {
        self.judged(0, warnings, Interpreter::puzzle, |_| true)
    }

    /// The file as a board, with the puzzle to verify it by: `of` if given, or else the file's own,
    /// or the official one. A puzzle's board is its pins.
    pub fn board(&self, of: Option<&PuzzleFile>, warnings: &mut Warnings) -> Result<(Puzzle, Board)> {
        let nearest = self.candidates.iter().position(|candidate| !candidate.format.is_puzzle()).unwrap_or(0);
        let read = |it: &Interpreter, warnings: &mut Warnings| it.board(of, warnings);
        let mut notes = Warnings::new();
        let known = self.judged(nearest, &mut notes, read, |(puzzle, board)| verify(puzzle, board).valid());
        // Piece numbers may be in a layout that only the search knows, and then make no board, or a poor one.
        let is_doubtful = |(puzzle, board): &(Puzzle, Board)| {
            let verdict = verify(puzzle, board);
            let is_poor = verdict.placed > MAX_PIECES / 2 && verdict.score < foreign::LEAST_SCORE;
            is_poor && !(verdict.valid() && self.format() == Format::Grid)
        };
        let is_open = self.choices.are_open() && of.is_none_or(|file| file.puzzle.pieces() == official::pieces());
        if is_open
            && !self.has_colours()
            && known.as_ref().ok().is_none_or(is_doubtful)
            && let Some(found) = searched(&self.file, &self.choices, warnings)
        {
            return found.map(|it| (of.map_or(&*it.puzzle, |file| &file.puzzle).clone(), it.board.board().clone()));
        }
        warnings.append(&mut notes);
        known.map_err(|error| if is_open || self.has_colours() { error } else { pointing_to_decode(error, &self.file) })
    }

    /// The answer of the first candidate that holds, or else that of the `nearest`, with its warnings alone.
    fn judged<'a, T>(
        &'a self,
        nearest: usize,
        warnings: &mut Warnings,
        ask: impl Fn(&Interpreter<'a>, &mut Warnings) -> Result<T>,
        holds: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let answer = |candidate: &'a Parsed| {
            let mut notes = candidate.notes.clone();
            (ask(&Interpreter::new(candidate, &self.choices), &mut notes), notes)
        };
        let mut others =
            self.candidates.iter().enumerate().filter(|&(nth, _)| nth != nearest).map(|(_, it)| answer(it));
        let is_held = |(answer, _): &(Result<T>, Warnings)| answer.as_ref().is_ok_and(&holds);
        let first = answer(&self.candidates[nearest]);
        let (answer, notes) =
            if self.candidates.len() == 1 || is_held(&first) { first } else { others.find(is_held).unwrap_or(first) };
        warnings.extend(notes);
        answer
    }
}

/// The best of the boards that a search of the file finds, or the one that the user picks. It is `None` if there is none.
fn searched(file: &[u8], choices: &Choices, warnings: &mut Warnings) -> Option<Result<Record>> {
    let found = (!file.is_empty()).then(|| foreign::decode(file)).filter(|found| !found.boards.is_empty())?;
    let puzzle = Arc::new(official::puzzle(Clues::None));
    let record =
        |it: &Decoded| Ok(Record { puzzle: Arc::clone(&puzzle), board: it.board.clone(), origin: Notes::default() });
    Some(eii::choose(found.boards.iter().map(record), choices.nth, warnings).inspect(|record| {
        let decoded = found.boards.iter().find(|decoded| decoded.board == record.board);
        warnings.extend(decoded.map(|decoded| format!("it is read as `eii decode` reads it: {}", decoded.layout)));
        warnings.extend(found.damage());
    }))
}

/// The error, with a word on the boards that a search of the file finds.
fn pointing_to_decode(error: FormatError, file: &[u8]) -> FormatError {
    match if file.is_empty() { 0 } else { foreign::decode(file).boards.len() } {
        0 => error,
        1 => FormatError(format!("{error}; `eii decode` finds a board in it")),
        count => FormatError(format!("{error}; `eii decode` finds {count} boards in it")),
    }
}
