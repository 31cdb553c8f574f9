//! The order in which cells are filled.

use eii_format::Size;
use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, ConstantsError, require};

/// The row from which a [`FillOrder`] numbers its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowsFrom {
    /// The first cell is at the top left, as everywhere in this project.
    #[default]
    Top,
    /// The first cell is at the bottom left.
    Bottom,
}

/// An order that has every cell once. Cells are numbered row by row, from left to right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FillOrder {
    /// Columns and rows, as in `16x16`.
    #[serde(default = "official_size")]
    pub size: String,
    /// The number of the first cell: 0 or 1.
    #[serde(default)]
    pub cell_base: usize,
    /// Whether the numbering starts in the top row or the bottom one.
    #[serde(default)]
    pub rows_from: RowsFrom,
    /// The cells as the file has them. [`FillOrder::path`] gives them in the project's numbering.
    pub cells: Vec<usize>,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

fn official_size() -> String {
    Size::OFFICIAL.to_string()
}

impl FillOrder {
    /// An order of cells that count from 0 at the top left.
    pub fn new(size: Size, cells: Vec<usize>, origin: Origin) -> FillOrder {
        FillOrder { size: size.to_string(), cell_base: 0, rows_from: RowsFrom::Top, cells, origin }
    }

    /// The cells counted from 0 at the top left, if this is an order of a board of that size.
    pub fn path(&self, size: Size) -> Result<Vec<usize>, ConstantsError> {
        self.check()?;
        require(self.size.parse() == Ok(size), "size", || format!("is {}, but the board is {size}", self.size))?;
        let from_top_left = |stored: &usize| {
            let (row, column) = size.row_and_column(stored - self.cell_base);
            size.cell(if self.rows_from == RowsFrom::Top { row } else { size.height() - 1 - row }, column)
        };
        Ok(self.cells.iter().map(from_top_left).collect())
    }

    pub(crate) fn check(&self) -> Checked {
        let size = self.size.parse::<Size>().map_err(|error| ConstantsError::new("size", error.to_string()))?;
        require(self.cell_base <= 1, "cell_base", || "must be 0 or 1".to_owned())?;
        let fault = |what: String| Err(ConstantsError::new("cells", format!("is no permutation: {what}")));
        let mut seen = vec![false; size.cells()];
        for &cell in &self.cells {
            match cell.checked_sub(self.cell_base).and_then(|at| seen.get_mut(at)) {
                None => return fault(format!("a {size} board has no cell {cell}")),
                Some(true) => return fault(format!("cell {cell} comes twice")),
                Some(seen) => *seen = true,
            }
        }
        match seen.iter().position(|&seen| !seen) {
            Some(at) => fault(format!("cell {} is missing", at + self.cell_base)),
            None => Ok(()),
        }
    }
}
