//! One way to read a list's numbers as pieces on cells.

use crate::formats::judge::Backing;
use crate::formats::layout::Field::{self, Column, Piece, Position, Row, Turn};
use crate::formats::numbering::grey_below;
use crate::formats::{Columns, Format, Rotation, RowsFrom};
use crate::{Quad, Size};

/// The number for a piece or a cell that is left out, and for a turn that is left open.
pub const NONE: i64 = -1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Way {
    pub columns: Columns,
    pub first_piece: i64,
    pub first_cell: i64,
    pub rows_from: RowsFrom,
}

/// How a format means its lists.
#[derive(Clone, Debug)]
pub struct Usual {
    pub way: Way,
    /// The meaning of its rotations for a set of pieces, if it says.
    pub rotation: fn(&[Quad]) -> Option<Rotation>,
    /// From [`Backing::Stated`] on, no other columns are tried.
    pub standing: Backing,
}

impl Usual {
    /// Rows run from the top, and turns clockwise from the piece as listed.
    pub fn new(fields: &[Field], first_piece: i64, standing: Backing) -> Usual {
        let way = Way { columns: Columns(fields.to_vec()), first_piece, first_cell: 0, rows_from: RowsFrom::Top };
        Usual { way, rotation: |_| Some(Rotation::clockwise_from(0)), standing }
    }

    pub fn rows_from_bottom(mut self) -> Usual {
        self.way.rows_from = RowsFrom::Bottom;
        self
    }

    /// At rotation 0 a piece has its grey at the bottom.
    pub fn grey_below(self) -> Usual {
        Usual { rotation: |pieces| Some(Rotation::clockwise_from(grey_below(pieces))), ..self }
    }

    /// That of a format which is known by the shape of its table alone.
    pub fn of_shape(format: Format) -> Option<Usual> {
        Some(match format {
            Format::Hints => {
                let Usual { way, standing, .. } = Usual::new(&[Piece, Column, Row, Turn], 1, Backing::Usual);
                Usual { way: Way { first_cell: 1, ..way }, rotation: |_| None, standing }
            }
            Format::Fixed => Usual::new(&[Piece, Position, Turn], 0, Backing::Usual).grey_below(),
            Format::OwenSolution => Usual::new(&[Column, Row, Turn], 0, Backing::Usual).rows_from_bottom(),
            _ => return None,
        })
    }
}

/// What one line says.
#[derive(Clone, Copy)]
pub struct Put {
    pub line: usize,
    pub cell: usize,
    pub piece: usize,
    /// The file's number for the rotation, from 0 to 3, unless it is left open.
    pub rotation: Option<u8>,
}

impl Way {
    /// A list with a line for every cell or piece marks those that are left out by a number before the first.
    pub fn leaves_empty(&self, numbers: &[i64]) -> bool {
        let is_below = |field, first| self.columns.find(field).is_some_and(|nth| numbers[nth] < first);
        is_below(Piece, self.first_piece) || is_below(Row, 0) || is_below(Position, 0)
    }

    /// The `nth` line, in a list whose turns count in `unit`s up to `last`.
    pub fn put(&self, nth: usize, numbers: &[i64], size: Size, (unit, last): (i64, i64)) -> Result<Put, String> {
        let index = |field, first: i64| match self.columns.find(field) {
            Some(column) => usize::try_from(numbers[column].checked_sub(first)?).ok(),
            None => Some(nth),
        };
        let cell = || match self.columns.find(Row) {
            Some(_) => self.rows_from.cell(size, index(Row, self.first_cell)?, index(Column, self.first_cell)?),
            None => self.rows_from.nth_cell(size, index(Position, self.first_cell)?),
        };
        Ok(Put {
            line: nth,
            cell: cell().ok_or_else(|| format!("is off the {size} board"))?,
            piece: index(Piece, self.first_piece)
                .filter(|&piece| piece < size.cells())
                .ok_or_else(|| format!("names none of the {} pieces", size.cells()))?,
            rotation: match numbers[self.columns.turn()] {
                NONE => None,
                turn if turn >= 0 && turn / unit <= last => Some((turn / unit % 4) as u8),
                _ => return Err("has no turn of 0 to 3".to_owned()),
            },
        })
    }
}
