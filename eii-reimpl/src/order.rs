//! Fill orders that both engines use: the symmetries of a board, and Verhaard's comb.

use eii_constants::{ConstantsError, FillOrder, Origin};
use eii_format::Size;

/// One of the eight ways to look at a board. Bit 0 mirrors left and right, bit 1 mirrors top and
/// bottom, and bit 2 swaps rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(pub u8);

impl Symmetry {
    /// The symmetries under which a row is no longer than a column, which keeps few sides open.
    pub fn upright(size: Size) -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry).filter(move |symmetry| symmetry.shape(size).0 >= symmetry.shape(size).1)
    }

    /// The rows and columns that the board has under this symmetry.
    fn shape(self, size: Size) -> (usize, usize) {
        if self.0 & 4 == 0 { (size.height(), size.width()) } else { (size.width(), size.height()) }
    }

    /// The cells, sorted by a key of the row and column that they have under this symmetry.
    pub fn sorted<K: Ord>(self, size: Size, key: impl Fn(usize, usize) -> K) -> Vec<usize> {
        let mirrored = |at: usize, length: usize, bit: u8| if self.0 & bit == 0 { at } else { length - 1 - at };
        let mut cells: Vec<usize> = (0..size.cells()).collect();
        cells.sort_by_cached_key(|&cell| {
            let (row, column) = size.row_and_column(cell);
            let (row, column) = (mirrored(row, size.height(), 2), mirrored(column, size.width(), 1));
            if self.0 & 4 == 0 { key(row, column) } else { key(column, row) }
        });
        cells
    }
}

/// The first rows one after another, and then the last `teeth` rows column by column.
pub fn comb(size: Size, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
    let rows = symmetry.shape(size).0.saturating_sub(teeth);
    symmetry.sorted(size, |row, column| if row < rows { (0, row, column) } else { (1, column, row) })
}

/// The same, but the square at the end of the teeth is filled in nested Ls: a row, then a column.
pub fn comb_with_nested_end(size: Size, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
    let (rows, columns) = symmetry.shape(size);
    let (rows, columns) = (rows.saturating_sub(teeth), columns.saturating_sub(teeth));
    symmetry.sorted(size, |row, column| match (row.checked_sub(rows), column.checked_sub(columns)) {
        (None, _) => (0, row, false, column),
        (Some(_), None) => (1, column, false, row),
        (Some(row), Some(column)) => (2, row.min(column), row > column, row + column),
    })
}

/// The order itself, or an error unless it holds every cell once.
pub fn checked(size: Size, order: &[usize]) -> Result<Vec<usize>, ConstantsError> {
    FillOrder::new(size, order.to_vec(), Origin::Unstated).path(size)
}
