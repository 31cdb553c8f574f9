//! What the value needs to know of a partial board, counted from the board itself.

use eii_format::{Board, Puzzle, Side, verify};

use super::tallies::{Label, Tallies};
use crate::beam::state::TALLIES;
use crate::piece_set::PieceSet;

pub struct Position {
    pub board: Board,
    pub unused: PieceSet,
    /// The tallies of the colours, as a state holds them.
    pub tally: [u16; TALLIES],
    /// The joins of two pieces that do not match.
    pub slips: u16,
}

impl Position {
    /// `board` must be a valid board of the puzzle that leaves these pieces unused.
    pub fn new(puzzle: &Puzzle, tallies: &Tallies, board: Board, unused: PieceSet) -> Position {
        let size = puzzle.size();
        let is_empty = |cell: &usize| board.cells()[*cell].is_none();
        let facing = |cell| Side::ALL.map(|side| facing(tallies, &board, cell, side));
        let open = (0..size.cells()).filter(is_empty).flat_map(facing);
        let tally = tallies.count(unused.iter().map(|piece| puzzle.pieces()[piece]), open);
        let joins = size.joins().filter(|(a, _, b)| !is_empty(a) && !is_empty(b)).count();
        Position { slips: joins as u16 - verify(puzzle, &board).score as u16, board, unused, tally }
    }
}

/// The label that a cell's neighbour shows to it, or 0 if there is no piece on that side.
pub fn facing(tallies: &Tallies, board: &Board, cell: usize, side: Side) -> Label {
    let neighbour = board.size().neighbour(cell, side).and_then(|next| board.cells()[next]);
    neighbour.map_or(0, |quad| tallies.label(quad, side.opposite()))
}
