//! Choosing the part of a board to regrow.

use std::cmp::Reverse;

use eii_format::{Board, MAX_PIECES, Size};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::order::{Corner, comb};

/// The depths from which a comb is regrown. From earlier ones little of the board's luck is left.
const DEPTHS: [usize; 5] = [160, 176, 192, 208, 224];

/// The corners from which a comb is regrown: those whose last cells hold most mismatches.
const CORNERS: usize = 3;

/// Some cells to lift, and an order of all cells in which to fill them again.
pub struct Cut {
    pub lifted: Vec<usize>,
    pub order: Vec<usize>,
}

/// The end of a comb that holds half of the mismatches; or now and then, and on boards whose
/// mismatches lie scattered, a window around one of them. `None` if there is none.
pub fn choose(board: &Board, teeth: usize, rng: &mut impl Rng) -> Option<Cut> {
    let (size, cells) = (board.size(), board.cells());
    let clash =
        |&(a, side, b): &(usize, _, usize)| cells[a].zip(cells[b]).is_none_or(|(a, b)| a[side] != b[side.opposite()]);
    let mismatches: Vec<_> = size.joins().filter(clash).map(|(a, _, b)| [a, b]).collect();
    let centre = mismatches.choose(rng)?[0];
    let freed =
        |lifted: &[usize]| mismatches.iter().filter(|join| join.iter().any(|cell| lifted.contains(cell))).count();
    let starts = DEPTHS.map(|depth| depth * size.cells() / MAX_PIECES);
    let mut orders: Vec<_> = Corner::all(size).map(|corner| comb(size, corner, teeth)).collect();
    let any_order = orders.choose(rng)?.clone();
    orders.sort_by_cached_key(|order| Reverse(starts.iter().map(|&start| freed(&order[start..])).sum::<usize>()));
    let cut = |order: &Vec<usize>, start: usize| Cut { lifted: order[start..].to_vec(), order: order.clone() };
    let mut cuts: Vec<Cut> =
        orders.iter().take(CORNERS).flat_map(|order| starts.map(|start| cut(order, start))).collect();
    cuts.retain(|cut| 2 * freed(&cut.lifted) >= mismatches.len());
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
