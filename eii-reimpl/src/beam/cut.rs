//! Choosing the part of a board to regrow.

use eii_format::{Board, MAX_PIECES, Size};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::order::{Corner, comb};

/// The depths from which a comb is regrown. From earlier ones little of the board's luck is left.
const DEPTHS: [usize; 5] = [144, 160, 176, 192, 208];

/// Some cells to lift, and an order of all cells in which to fill them again.
pub struct Cut {
    pub lifted: Vec<usize>,
    pub order: Vec<usize>,
}

/// The end of a comb, from any corner, that holds most of the mismatches; or now and then, and on
/// boards whose mismatches lie scattered, a window around one of them. `None` if there is none.
pub fn choose(board: &Board, head: usize, teeth: usize, rng: &mut impl Rng) -> Option<Cut> {
    let (size, cells) = (board.size(), board.cells());
    let clash =
        |&(a, side, b): &(usize, _, usize)| cells[a].zip(cells[b]).is_none_or(|(a, b)| a[side] != b[side.opposite()]);
    let mismatches: Vec<_> = size.joins().filter(clash).map(|(a, _, b)| [a, b]).collect();
    let centre = mismatches.choose(rng)?[0];
    let mut cuts: Vec<Cut> = Corner::all(size)
        .flat_map(|corner| DEPTHS.map(|depth| (comb(size, corner, head, teeth), depth * size.cells() / MAX_PIECES)))
        .map(|(order, depth)| Cut { lifted: order[depth..].to_vec(), order })
        .collect();
    let any_order = cuts.choose(rng)?.order.clone();
    let freed = |cut: &Cut| mismatches.iter().filter(|join| join.iter().any(|cell| cut.lifted.contains(cell))).count();
    cuts.retain(|cut| 3 * freed(cut) >= 2 * mismatches.len());
    if cuts.is_empty() || rng.random_ratio(1, 8) {
        return Some(Cut { lifted: window(size, centre, rng), order: any_order });
    }
    Some(cuts.swap_remove(rng.random_range(0..cuts.len() as u32) as usize))
}

/// A rectangle that holds the cell, with sides of about half the board's.
fn window(size: Size, cell: usize, rng: &mut impl Rng) -> Vec<usize> {
    let mut span = |at: usize, length: usize| {
        let long = (length * rng.random_range(6..=10u32) as usize).div_ceil(16);
        let start = at.saturating_sub(rng.random_range(0..long as u32) as usize).min(length - long);
        start..start + long
    };
    let (row, column) = size.row_and_column(cell);
    let (rows, columns) = (span(row, size.height()), span(column, size.width()));
    rows.flat_map(|row| columns.clone().map(move |column| size.cell(row, column))).collect()
}
