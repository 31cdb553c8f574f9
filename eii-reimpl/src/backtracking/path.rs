//! Fill orders: which cell comes next.

use eii_format::{Scope, Size};
use serde::{Deserialize, Serialize};

use crate::order::{Symmetry, comb};

/// The corner at which a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Corner {
    /// Rows run to the right, from the top down.
    TopLeft,
    /// Rows run to the left, from the top down.
    TopRight,
    /// Rows run to the right, from the bottom up.
    BottomLeft,
    /// Rows run to the left, from the bottom up.
    BottomRight,
}

impl Corner {
    /// The symmetry that brings this corner to the top left.
    fn symmetry(self) -> Symmetry {
        Symmetry(self as u8)
    }
}

/// The order in which a backtracker fills the cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Path {
    /// Row by row, away from a corner.
    Rows(Corner),
    /// Clockwise from the top left, ring by ring.
    SpiralIn,
    /// The same spiral, from the centre outward.
    SpiralOut,
    /// The frame clockwise from the top left, then the inside by rows.
    BorderFirst,
    /// Rows, and then the last `teeth` rows as columns.
    Comb {
        /// Where the rows start.
        from: Corner,
        /// The rows that are filled column by column.
        teeth: usize,
    },
    /// Joshua Blackwood's: a comb whose first columns go by rows, and which ends in nested L shapes.
    Blackwood,
    /// Every cell once, counted from 0 at the top left.
    Cells(Vec<usize>),
    /// The constants' `fill_order`.
    Constants,
    /// Always the empty cell that the fewest pieces fit.
    MostConstrained,
    /// The same, but the frame before the inside.
    MostConstrainedFrameFirst,
}

impl Path {
    /// Rows, or columns if they are shorter, which keeps the fewest joins open.
    pub(crate) fn short_scan(size: Size) -> Path {
        Path::Comb { from: Corner::TopLeft, teeth: if size.width() > size.height() { size.height() } else { 0 } }
    }

    /// The cells in order, unless the search or the constants choose them.
    pub fn cells(&self, size: Size) -> Option<Vec<usize>> {
        Some(match self {
            Path::Rows(corner) => comb(size, corner.symmetry(), 0),
            Path::SpiralIn => spiral(size),
            Path::SpiralOut => spiral(size).into_iter().rev().collect(),
            Path::BorderFirst => {
                let frame = spiral(size).into_iter().filter(|&cell| size.is_on_frame(cell));
                frame.chain((0..size.cells()).filter(|&cell| !size.is_on_frame(cell))).collect()
            }
            Path::Comb { from, teeth } => comb(size, from.symmetry(), *teeth),
            Path::Blackwood => blackwood(size),
            Path::Cells(cells) => cells.clone(),
            Path::Constants | Path::MostConstrained | Path::MostConstrainedFrameFirst => return None,
        })
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self, Path::MostConstrained | Path::MostConstrainedFrameFirst)
    }
}

/// The part of a whole board's order that a scope fills. If cells are left out, the pins come first: a pin's turn in
/// the path is a node for every board so far, and most pins then lie far from the free cells.
pub(crate) fn within(scope: &Scope, mut cells: Vec<usize>) -> Vec<usize> {
    if scope.left_out() > 0 {
        cells.retain(|&cell| !scope.is_left_out(cell));
        cells.sort_by_key(|&cell| scope.free().contains(cell));
    }
    cells
}

fn spiral(size: Size) -> Vec<usize> {
    Corner::TopLeft.symmetry().sorted(size, |row, column| {
        let (below, right) = (size.height() - 1 - row, size.width() - 1 - column);
        let ring = row.min(column).min(below).min(right);
        let legs = [(row, column), (right, row), (below, right), (column, below)];
        let leg = legs.iter().position(|&(distance, _)| distance == ring).unwrap_or(0);
        (ring, leg, legs[leg].1)
    })
}

fn blackwood(size: Size) -> Vec<usize> {
    // Five on the official board.
    let band = size.width().min(size.height()) / 3;
    let (rows, columns) = (size.height() - band, size.width() - band);
    Corner::BottomLeft.symmetry().sorted(size, |row, column| {
        if row < rows {
            (0, row, 0, column)
        } else if column < band {
            (1, row, 0, column)
        } else if column < columns {
            (2, column, 0, row)
        } else {
            let (up, across) = (row - rows, column - columns);
            if across <= up { (3, across, 0, up) } else { (3, up, 1, across) }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shapes_are_as_named() {
        let cells = |path: Path| path.cells(Size::new(4, 3).unwrap()).unwrap();
        assert_eq!(cells(Path::Rows(Corner::BottomRight)), [11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
        assert_eq!(cells(Path::SpiralIn), [0, 1, 2, 3, 7, 11, 10, 9, 8, 4, 5, 6]);
        assert_eq!(cells(Path::Comb { from: Corner::BottomLeft, teeth: 2 }), [8, 9, 10, 11, 4, 0, 5, 1, 6, 2, 7, 3]);
    }

    #[test]
    fn blackwoods_order_has_its_four_parts() {
        let cells = Path::Blackwood.cells(Size::OFFICIAL).unwrap();
        let names =
            [0, 175, 176, 180, 200, 201, 202, 231, 235, 236, 240, 255].map(|at| Size::OFFICIAL.cell_name(cells[at]));
        assert_eq!(names, ["P1", "F16", "E1", "E5", "A5", "E6", "D6", "E12", "A12", "E13", "D13", "A16"]);
    }
}
