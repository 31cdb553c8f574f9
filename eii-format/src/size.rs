//! The shape of a board, and how its cells are numbered and named.

use std::str::FromStr;

use crate::Side;

/// The most cells that a board may have.
pub const MAX_PIECES: usize = 256;

/// A board's columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
pub struct Size {
    width: usize,
    height: usize,
}

/// Why two numbers or a text make no [`Size`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// A board of this width and height has no cells, or more than [`MAX_PIECES`].
    #[error("a {0}x{1} board is outside the limits: 1 to {MAX_PIECES} cells")]
    OutOfRange(usize, usize),
    /// This text is not of the form `16x16` or `16`.
    #[error("{0:?} is not a size; write columns and rows, as in 16x16")]
    Unreadable(String),
}

impl Size {
    /// The 16 by 16 board of Eternity II.
    pub const OFFICIAL: Size = Size { width: 16, height: 16 };

    /// The size with that many columns and rows, if it has 1 to [`MAX_PIECES`] cells.
    pub fn new(width: usize, height: usize) -> Result<Size, SizeError> {
        match width.checked_mul(height) {
            Some(1..=MAX_PIECES) => Ok(Size { width, height }),
            _ => Err(SizeError::OutOfRange(width, height)),
        }
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// The number of cells, which is also the number of pieces.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// The number of inner joins, which is the score of a perfect board.
    pub fn max_score(self) -> u32 {
        (2 * self.cells() - self.width - self.height) as u32
    }

    /// The number of the cell in that row and column, both from 0.
    ///
    /// This is index arithmetic: off the board the answer means nothing, and it may overflow.
    /// [`Size::checked_cell`] is for a row and column that may be off the board.
    pub fn cell(self, row: usize, column: usize) -> usize {
        row * self.width + column
    }

    /// The number of the cell in that row and column, both from 0, or `None` off the board.
    pub fn checked_cell(self, row: usize, column: usize) -> Option<usize> {
        (row < self.height && column < self.width).then(|| self.cell(row, column))
    }

    /// The row and the column of a cell, both from 0 at the top left.
    pub fn row_and_column(self, cell: usize) -> (usize, usize) {
        (cell / self.width, cell % self.width)
    }

    /// The cell on that side, or `None` at the rim. A cell that is off the board has no neighbours.
    pub fn neighbour(self, cell: usize, side: Side) -> Option<usize> {
        let (row, column) = self.row_and_column(cell);
        match side {
            _ if row >= self.height => None,
            Side::Up => (row > 0).then(|| cell - self.width),
            Side::Right => (column + 1 < self.width).then_some(cell + 1),
            Side::Down => (row + 1 < self.height).then_some(cell + self.width),
            Side::Left => (column > 0).then(|| cell - 1),
        }
    }

    /// How many sides of a cell lie on the rim.
    pub fn rim_sides(self, cell: usize) -> usize {
        Side::ALL.into_iter().filter(|&side| self.neighbour(cell, side).is_none()).count()
    }

    /// Whether a cell touches the rim.
    pub fn is_on_frame(self, cell: usize) -> bool {
        self.rim_sides(cell) > 0
    }

    /// Every inner join once: a cell, its right or lower side, and the cell there.
    pub fn joins(self) -> impl Iterator<Item = (usize, Side, usize)> {
        (0..self.cells()).flat_map(move |cell| {
            [Side::Right, Side::Down]
                .into_iter()
                .filter_map(move |side| Some((cell, side, self.neighbour(cell, side)?)))
        })
    }

    /// The name that people use: row letter from the top, then column from 1, as in `I8`.
    /// Rows past `Z` go on with `AA`. A cell that is off the board is called by its number, as in `#300`.
    pub fn cell_name(self, cell: usize) -> String {
        let (row, column) = self.row_and_column(cell);
        let letter = |n: usize| char::from(b'A' + n as u8);
        match row / 26 {
            _ if row >= self.height => format!("#{cell}"),
            0 => format!("{}{}", letter(row), column + 1),
            lap => format!("{}{}{}", letter(lap - 1), letter(row % 26), column + 1),
        }
    }

    /// The cell that [`Size::cell_name`] calls `name`, in either case.
    pub fn cell_named(self, name: &str) -> Option<usize> {
        (0..self.cells()).find(|&cell| self.cell_name(cell).eq_ignore_ascii_case(name))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Size, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Size::new(width, height),
            _ => Err(SizeError::Unreadable(text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_have_the_names_that_people_use() {
        assert_eq!(Size::OFFICIAL.cell_name(135), "I8");
        assert_eq!(Size::OFFICIAL.cell_named("n14"), Some(221));
        assert_eq!(Size::OFFICIAL.cell_named("Q1"), None);
        assert_eq!(Size::new(2, 128).unwrap().cell_name(53), "AA2");
    }

    #[test]
    fn the_joins_are_the_maximum_score() {
        assert_eq!(Size::OFFICIAL.joins().count(), 480);
        assert_eq!(Size::OFFICIAL.max_score(), 480);
    }

    #[test]
    fn sizes_past_the_limit_are_refused() {
        assert!("17x16".parse::<Size>().is_err());
        assert!(Size::new(usize::MAX, 2).is_err());
        assert!(Size::new(0, 4).is_err());
    }
}
