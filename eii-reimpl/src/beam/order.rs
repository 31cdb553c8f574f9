//! The orders in which the beam fills a board.

use std::iter::once;

use eii_format::{Puzzle, Size};

/// One of the eight ways to look at a board: which corner comes first, and which way its rows run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner(pub u8);

impl Corner {
    /// The views whose rows are no longer than their columns, which keeps the front short.
    pub fn all(size: Size) -> impl Iterator<Item = Corner> {
        (0..8).map(Corner).filter(move |corner| corner.shape(size).0 >= corner.shape(size).1)
    }

    /// The rows and columns of the view.
    pub fn shape(self, size: Size) -> (usize, usize) {
        if self.0 & 4 == 0 { (size.height(), size.width()) } else { (size.width(), size.height()) }
    }

    /// The board's cell at a row and column of the view.
    pub fn cell(self, size: Size, row: usize, column: usize) -> usize {
        let (row, column) = if self.0 & 4 == 0 { (row, column) } else { (column, row) };
        let flipped = |at: usize, length: usize, bit: u8| if self.0 & bit == 0 { at } else { length - 1 - at };
        size.cell(flipped(row, size.height(), 2), flipped(column, size.width(), 1))
    }
}

/// A scan of the first rows, and then `teeth` rows column by column. The count is for rows of 16,
/// and shrinks with shorter ones.
pub fn comb(size: Size, corner: Corner, teeth: usize) -> Vec<usize> {
    let (rows, columns) = corner.shape(size);
    let tail = rows.saturating_sub((teeth * columns.min(rows) + 8) / 16);
    let bands = (0..tail).map(|row| row..row + 1).chain(once(tail..rows));
    bands
        .flat_map(|band| (0..columns).flat_map(move |column| band.clone().map(move |row| (row, column))))
        .map(|(row, column)| corner.cell(size, row, column))
        .collect()
}

/// The view that gets the pins behind it soonest, while choices are still many.
pub fn best_corner(puzzle: &Puzzle, teeth: usize) -> Corner {
    let lateness = |corner: &Corner| {
        let order = comb(puzzle.size(), *corner, teeth);
        (0..order.len()).filter(|&depth| puzzle.pins().iter().any(|pin| pin.cell == order[depth])).sum::<usize>()
    };
    Corner::all(puzzle.size()).min_by_key(lateness).expect("a board has a longer side")
}
