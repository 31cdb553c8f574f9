//! Large neighbourhood search: choosing the part of a board to lift and regrow.

use std::cmp::Reverse;

use eii_constants::BeamSettings;
use eii_format::{Board, Flaw, MAX_PIECES, Scope, Size, Symmetry};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::plan::comb::Bounds;

/// The depths from which a comb is regrown. From earlier ones, too little of a good board is left.
const DEPTHS: [usize; 5] = [160, 176, 192, 208, 224];

/// The corners from which a comb is regrown: those whose last cells hold most mismatches.
const CORNERS: usize = 3;

/// Some cells to lift, and an order of all free cells in which to fill them again.
pub struct Neighbourhood {
    pub lifted: Vec<usize>,
    pub order: Vec<usize>,
}

/// The end of a comb that holds half of the mismatches; or now and then, and on boards whose
/// mismatches lie scattered, a window around one of them. `None` if there is none.
pub fn choose(
    board: &Board,
    scope: &Scope,
    flaw: Flaw,
    settings: &BeamSettings,
    rng: &mut impl Rng,
) -> Option<Neighbourhood> {
    let (size, cells, bounds) = (board.size(), board.cells(), Bounds::of(scope));
    let clash = |&(a, side, b): &(usize, _, usize)| {
        let can_mend =
            [a, b].iter().any(|&it| scope.free().contains(it)) && ![a, b].iter().any(|&it| scope.is_left_out(it));
        can_mend && cells[a].zip(cells[b]).is_none_or(|(a, b)| a[side] != b[side.opposite()])
    };
    let mismatches: Vec<_> = size.joins().filter(clash).map(|(a, _, b)| [a, b]).collect();
    // A free cell may touch no other.
    let hole = scope.free().cells().find(|&cell| cells[cell].is_none());
    let centre = mismatches.choose(rng).map(|join| join[0]).or(hole)?;
    if flaw == Flaw::End {
        let sixteenths = rng.random_range(8..=12u32) as usize;
        return ends_of_scans(board, scope, sixteenths).into_iter().nth(usize::from(rng.random_bool(0.5)));
    }
    let freed =
        |lifted: &[usize]| mismatches.iter().filter(|join| join.iter().any(|cell| lifted.contains(cell))).count();
    let mut orders: Vec<_> = bounds.symmetries().map(|symmetry| bounds.comb(Flaw::Slip, symmetry, settings)).collect();
    let any_order = orders.choose(rng)?.clone();
    let starts = DEPTHS.map(|depth| depth * any_order.len() / MAX_PIECES);
    orders.sort_by_cached_key(|order| Reverse(starts.iter().map(|&start| freed(&order[start..])).sum::<usize>()));
    let part =
        |order: &Vec<usize>, start: usize| Neighbourhood { lifted: order[start..].to_vec(), order: order.clone() };
    let mut parts: Vec<Neighbourhood> =
        orders.iter().take(CORNERS).flat_map(|order| starts.map(|start| part(order, start))).collect();
    parts.retain(|part| 2 * freed(&part.lifted) >= mismatches.len());
    if parts.is_empty() || rng.random_ratio(1, 8) {
        return Some(Neighbourhood { lifted: window(size, centre, rng), order: any_order });
    }
    Some(parts.swap_remove(rng.random_range(0..parts.len() as u32) as usize))
}

/// The ends of the board's two longest row scans, after so many sixteenths of each. The two have the same full rows, and
/// go through them in opposite directions.
pub fn ends_of_scans(board: &Board, scope: &Scope, sixteenths: usize) -> [Neighbourhood; 2] {
    let is_in = |&cell: &usize| !scope.is_left_out(cell);
    let mut scans = Symmetry::ALL.map(|it| Vec::from_iter(it.scan(board.size()).filter(is_in)));
    let filled = |scan: &Vec<usize>| scan.iter().take_while(|&&cell| board.cells()[cell].is_some()).count();
    scans.sort_by_key(|scan| Reverse(filled(scan)));
    let [longest, next, ..] = scans;
    [longest, next].map(|order| Neighbourhood { lifted: order[filled(&order) * sixteenths / 16..].to_vec(), order })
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
