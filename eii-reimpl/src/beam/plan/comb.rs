//! How the beam lays its comb on the free cells.

use eii_format::{Flaw, Scope, Side, Size, Symmetry};

use crate::order;

/// The least rectangle that holds the free cells.
pub struct Bounds {
    board: Size,
    /// Its top left cell.
    first: usize,
    size: Size,
}

impl Bounds {
    pub fn of(scope: &Scope) -> Bounds {
        let board = scope.fixed().size();
        let (rows, columns): (Vec<_>, Vec<_>) = scope.free().cells().map(|cell| board.row_and_column(cell)).unzip();
        let ends = |places: &[usize]| [places.iter().min(), places.iter().max()].map(|it| it.copied().unwrap_or(0));
        let ([top, bottom], [left, right]) = (ends(&rows), ends(&columns));
        let size = Size::new(right - left + 1, bottom - top + 1).expect("it lies within the board");
        Bounds { board, first: board.cell(top, left), size }
    }

    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> + use<> {
        Symmetry::upright(self.size)
    }

    /// The order of a pass. `teeth` is for a side of 16, and shrinks with a shorter one. With holes the comb ends
    /// in nested Ls, which leave fewer sides open while the last holes are placed.
    pub fn comb(&self, flaw: Flaw, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
        let teeth = self.scaled(teeth);
        let cells = match flaw {
            Flaw::Slip => order::comb(self.size, symmetry, teeth),
            Flaw::Hole => order::comb_with_nested_end(self.size, symmetry, teeth),
            Flaw::End => symmetry.scan(self.size).collect(),
        };
        let on_board = |cell| {
            let (row, column) = self.size.row_and_column(cell);
            self.first + self.board.cell(row, column)
        };
        cells.into_iter().map(on_board).collect()
    }

    /// The same comb, with its teeth filled from the other end.
    pub fn comb_from_other_end(&self, flaw: Flaw, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
        let (rows, columns) = symmetry.shape(self.size);
        let mut mirrored = vec![0; self.board.cells()];
        for row in self.comb(Flaw::End, symmetry, 0).chunks(columns) {
            row.iter().zip(row.iter().rev()).for_each(|(&cell, &opposite)| mirrored[cell] = opposite);
        }
        let mut order = self.comb(flaw, symmetry, teeth);
        order[rows.saturating_sub(self.scaled(teeth)) * columns..].iter_mut().for_each(|cell| *cell = mirrored[*cell]);
        order
    }

    fn scaled(&self, teeth: usize) -> usize {
        (teeth * self.size.width().min(self.size.height()) + 8) / 16
    }
}

/// The symmetry whose comb passes the fixed pieces soonest, while there are still many pieces to choose from.
pub fn best_symmetry(scope: &Scope, flaw: Flaw, teeth: usize) -> Symmetry {
    let (bounds, fixed) = (Bounds::of(scope), scope.fixed());
    let lateness = |symmetry: &Symmetry| {
        let beside =
            |cell| Side::ALL.into_iter().filter_map(move |side| fixed.cells()[fixed.size().neighbour(cell, side)?]);
        let cells = bounds.comb(flaw, *symmetry, teeth).into_iter().enumerate();
        cells
            .filter(|&(_, cell)| scope.free().contains(cell))
            .map(|(nth, cell)| nth * beside(cell).count())
            .sum::<usize>()
    };
    bounds.symmetries().min_by_key(lateness).expect("a rectangle has a longer side")
}
