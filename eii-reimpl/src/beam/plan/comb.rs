//! How the beam lays its comb on the free cells.

use eii_constants::BeamSettings;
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

    /// The order of a pass. With holes the comb ends in nested Ls, which leave fewer sides open while the last holes
    /// are placed.
    pub fn comb(&self, flaw: Flaw, symmetry: Symmetry, settings: &BeamSettings) -> Vec<usize> {
        let ((rows, columns), teeth) = (symmetry.shape(self.size), self.scaled(settings.teeth));
        let mut cells = match flaw {
            Flaw::Slip => order::comb(self.size, symmetry, teeth),
            Flaw::Hole => order::comb_with_nested_end(self.size, symmetry, teeth),
            Flaw::End => symmetry.scan(self.size).collect(),
        };
        // A cell that starts a line has one neighbour, and so many choices. A growing square puts such cells off until
        // the beam can use them.
        let head = if flaw == Flaw::End { 0 } else { self.scaled(settings.head).min(rows.saturating_sub(teeth)) };
        let head_first = symmetry.sorted(self.size, |row, column| (row >= head, row.max(column), row, column));
        cells[..head * columns].copy_from_slice(&head_first[..head * columns]);
        let on_board = |cell| {
            let (row, column) = self.size.row_and_column(cell);
            self.first + self.board.cell(row, column)
        };
        cells.into_iter().map(on_board).collect()
    }

    /// The same comb, with its teeth filled from the other end.
    pub fn comb_from_other_end(&self, flaw: Flaw, symmetry: Symmetry, settings: &BeamSettings) -> Vec<usize> {
        let (rows, columns) = symmetry.shape(self.size);
        let mut mirrored = vec![0; self.board.cells()];
        for row in self.comb(Flaw::End, symmetry, settings).chunks(columns) {
            row.iter().zip(row.iter().rev()).for_each(|(&cell, &opposite)| mirrored[cell] = opposite);
        }
        let mut order = self.comb(flaw, symmetry, settings);
        let before_teeth = rows.saturating_sub(self.scaled(settings.teeth)) * columns;
        order[before_teeth..].iter_mut().for_each(|cell| *cell = mirrored[*cell]);
        order
    }

    /// Settings are for a side of 16, and shrink with a shorter one.
    fn scaled(&self, rows: usize) -> usize {
        (rows * self.size.width().min(self.size.height()) + 8) / 16
    }
}

/// The symmetry whose comb passes the fixed pieces soonest, while there are still many pieces to choose from.
pub fn best_symmetry(scope: &Scope, flaw: Flaw, settings: &BeamSettings) -> Symmetry {
    let (bounds, fixed) = (Bounds::of(scope), scope.fixed());
    let lateness = |symmetry: &Symmetry| {
        let beside =
            |cell| Side::ALL.into_iter().filter_map(move |side| fixed.cells()[fixed.size().neighbour(cell, side)?]);
        let cells = bounds.comb(flaw, *symmetry, settings).into_iter().enumerate();
        cells
            .filter(|&(_, cell)| scope.free().contains(cell))
            .map(|(nth, cell)| nth * beside(cell).count())
            .sum::<usize>()
    };
    bounds.symmetries().min_by_key(lateness).expect("a rectangle has a longer side")
}

#[cfg(test)]
mod tests {
    use eii_format::generate::planted;

    use super::*;

    /// The turn of each cell of a 4x4 board.
    fn turns(flaw: Flaw, head: usize, teeth: usize) -> [Vec<usize>; 2] {
        let puzzle = planted(Size::new(4, 4).unwrap(), 2, 3, 1).unwrap().puzzle;
        let (bounds, settings) =
            (Bounds::of(&Scope::from(&puzzle)), BeamSettings { head, teeth, ..Default::default() });
        [Bounds::comb, Bounds::comb_from_other_end].map(|comb| {
            let order = comb(&bounds, flaw, Symmetry(0), &settings);
            Vec::from_iter((0..16).map(|cell| order.iter().position(|&it| it == cell).unwrap()))
        })
    }

    #[test]
    fn a_head_grows_as_a_square_and_then_by_columns_and_both_endings_share_it() {
        let [first, second] = turns(Flaw::Slip, 8, 4);
        assert_eq!(first, [0, 1, 4, 6, 2, 3, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        assert_eq!(second, [0, 1, 4, 6, 2, 3, 5, 7, 8, 9, 10, 11, 15, 14, 13, 12]);
    }

    #[test]
    fn a_head_stops_at_the_teeth_and_a_scan_has_none() {
        assert_eq!(turns(Flaw::Hole, 256, 8), turns(Flaw::Hole, 8, 8));
        assert_eq!(turns(Flaw::End, 8, 4)[0], Vec::from_iter(0..16));
    }
}
