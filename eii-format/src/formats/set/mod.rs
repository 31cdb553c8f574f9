//! Turns a list of pieces in an unknown convention into a puzzle, or says what is wrong with it.
//!
//! `matching` looks for the official set in the list. If it is there, `official_copy` reports on it, and otherwise
//! `other` does.

mod matching;
mod official_copy;
mod other;

use std::collections::BTreeMap;

pub use official_copy::Convention;

use super::pieces::{Listed, PieceList};
use super::{Choices, Result, SideOrder, Warnings};
use crate::{Board, Colour, MAX_PIECES, Puzzle, Size, official};

/// Maps a file's number for a colour to the project's.
pub(super) type ColourMap = BTreeMap<i64, Colour>;

/// A puzzle, with what it takes to read the boards that were made from its file.
#[derive(Clone, Debug)]
pub struct PuzzleFile {
    /// The puzzle in the project's conventions.
    pub puzzle: Puzzle,
    pub(super) colours: ColourMap,
    pub(super) mirrored: bool,
}

impl From<Puzzle> for PuzzleFile {
    fn from(puzzle: Puzzle) -> PuzzleFile {
        let colours = puzzle.pieces().iter().flat_map(|quad| quad.0).map(|colour| (colour.into(), colour)).collect();
        PuzzleFile { puzzle, colours, mirrored: false }
    }
}

/// All that can be said of a set of pieces without solving it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SetReport {
    /// The number of pieces in the file.
    pub pieces: usize,
    /// The board that they are meant to fill.
    pub size: Size,
    /// The number of colours, not counting grey.
    pub colours: usize,
    /// The order in which the file lists a piece's sides.
    pub sides: SideOrder,
    /// How the file writes the official set, if it is that set or a damaged copy of it.
    pub convention: Option<Convention>,
    /// Whether it has exactly the official pieces.
    pub official: bool,
    /// Everything that is wrong with the set, in words.
    pub problems: Vec<String>,
    /// The puzzle, unless the problems forbid one. One that merely has no perfect solution is kept.
    pub file: Option<PuzzleFile>,
}

pub(super) fn examine(list: &PieceList, choices: &Choices, warnings: &mut Warnings) -> Result<SetReport> {
    if list.pieces.is_empty() {
        refuse!("it holds no pieces");
    }
    if !choices.as_written
        && let Some(found) = matching::find(list)
    {
        if choices.sides.is_some_and(|sides| sides != found.sides) {
            warnings.push(format!("--sides is not used, as the official set shows its order: {}", found.sides));
        }
        return Ok(official_copy::report(list, &found, warnings));
    }
    if list.pieces.len() > MAX_PIECES {
        refuse!("it has {} pieces; the limit is {MAX_PIECES}", list.pieces.len());
    }
    other::report(list, choices, warnings)
}

/// The palette in which most of a board's pieces are official ones, if there is one.
pub(super) fn official_colours(board: &Board) -> Option<ColourMap> {
    let list = PieceList::new(None, board.placed().map(|(_, quad)| Listed::from(quad)).collect());
    let found = matching::find(&list).filter(|found| found.sides == SideOrder::CLOCKWISE)?;
    Some(found.colours)
}

pub(super) fn mirrored_cell(size: Size, cell: usize) -> usize {
    let (row, column) = size.row_and_column(cell);
    size.cell(row, size.width() - 1 - column)
}

/// Names for puzzles whose files have none. The second tells the reader of a link that its piece
/// numbers are not the official ones.
const RENUMBERED: &str = "Eternity2_renumbered";
const UNNAMED: &str = "Puzzle";

pub(super) fn is_given_name(name: &str) -> bool {
    !["", official::NAME, RENUMBERED, UNNAMED].contains(&name)
}
