//! Brendan Owen's theory: the size of a strict search, from the colour counts alone.
//!
//! The partial boards at a depth are the ways to lay pieces of the right kinds on its cells, times
//! the chance that so many joins all match when the sides are dealt at random without replacement.
//! Joins along the frame and the others are dealt apart. All sums are of logarithms, as the counts
//! overflow any float.

use std::collections::{BTreeMap, BTreeSet};

use eii_format::{Board, GREY, MAX_COLOUR, Puzzle, Quad, Scope, Side};
use libm::log;
use serde::Serialize;

use crate::colour_value::{log_factorial, log_sum};

/// The expected size of a search. The counts are given as logarithms to base 10.
#[derive(Clone, Debug, Serialize)]
pub struct Expectation {
    /// The expected number of partial boards with 1 piece, with 2, and so on along the path.
    pub log10_nodes_by_depth: Vec<f64>,
    /// The expected number of nodes in the whole tree.
    pub log10_nodes: f64,
    /// The expected number of solutions, counting the rotations of one as the same. A planted solution
    /// is not included.
    pub log10_solutions: f64,
    /// The number of pieces at which there are most boards.
    pub peak: usize,
}

/// The ways to draw `drawn` of `n` in order.
fn log_draws(n: usize, drawn: usize) -> f64 {
    n.checked_sub(drawn).map_or(f64::NEG_INFINITY, |left| log_factorial(n) - log_factorial(left))
}

/// For each colour, a number of sides that face each way round the frame. Inner sides all face the first way.
type Sides = [[usize; 2]; MAX_COLOUR as usize + 1];

/// By the number of joins, the chance that all match, and that the `walled` sides get their given colours too.
/// A join takes as many sides from each way of the stock as `takes` says.
fn log_chances(stock: &Sides, walled: &Sides, takes: [usize; 2], most_joins: usize) -> Vec<f64> {
    let draws = |sides: [usize; 2], walled: [usize; 2], joins: usize| {
        [0, 1].map(|way| log_draws(sides[way], walled[way] + takes[way] * joins)).iter().sum::<f64>()
    };
    let mut ways = vec![f64::NEG_INFINITY; most_joins + 1];
    ways[0] = 0.0;
    for (&sides, &walled) in stock.iter().zip(walled).filter(|&counts| counts != (&[0, 0], &[0, 0])) {
        let own = (0..=most_joins).map(|joins| draws(sides, walled, joins) - log_factorial(joins));
        let own: Vec<f64> = own.take_while(|ways| ways.is_finite()).collect();
        let with_own =
            |joins: usize| log_sum(own.iter().zip(ways[..=joins].iter().rev()).map(|(own, rest)| own + rest));
        ways = (0..=most_joins).map(with_own).collect();
    }
    let [all, all_walled] = [stock, walled].map(|sides| [0, 1].map(|way| sides.iter().map(|it| it[way]).sum()));
    let chance = |joins: usize| ways[joins] + log_factorial(joins) - draws(all, all_walled, joins);
    (0..=most_joins).map(|joins| if ways[joins].is_finite() { chance(joins) } else { f64::NEG_INFINITY }).collect()
}

/// Which of a side's two neighbouring sides is on the rim, if just one is: the side then belongs
/// to a join along the frame, and faces one way round it.
fn way_round(side: Side, is_rim: impl Fn(Side) -> bool) -> Option<usize> {
    let [before, after] = [3, 1].map(|turns| is_rim(Side::ALL[(side as usize + turns) % 4]));
    (before != after).then_some(usize::from(after))
}

/// The theory for a strict search along a path, which holds every cell that is not left out.
pub(crate) fn along(scope: &Scope, path: &[usize]) -> Expectation {
    let (size, is_pinned) = (scope.fixed().size(), |cell: usize| scope.fixed().cells()[cell].is_some());
    // A lone pin's sides are dealt with the rest, as in Owen's own figures.
    let touches = |cell| Side::ALL.iter().any(|&side| size.neighbour(cell, side).is_some_and(is_pinned));
    between_walls(scope, path, &all_layings(scope.pinned()), |cell| is_pinned(cell) && touches(cell))
}

/// The same, but quicker and rougher: it does not look at the colours that touching pins show.
pub(crate) fn roughly_along(scope: &Scope, path: &[usize]) -> Expectation {
    between_walls(scope, path, &all_layings(scope.pinned()), |_| false)
}

fn all_layings(puzzle: &Puzzle) -> Vec<Vec<f64>> {
    (0..=4).map(|grey_sides| log_layings(puzzle, grey_sides)).collect()
}

/// The same with the loss through identical pieces spread evenly over the depths. The default slip arrays were fitted
/// to this curve.
pub(crate) fn smoothed(scope: &Scope, path: &[usize]) -> Expectation {
    let puzzle = scope.pinned();
    let count = |kind: usize| free_pieces(puzzle).filter(|quad| quad.grey_sides() == kind).count();
    let is_strip = puzzle.size().width().min(puzzle.size().height()) == 1;
    let turnings = [4.0, 1.0, if is_strip { 2.0 } else { 1.0 }, 1.0, 1.0];
    let counts = [0, 1, 2, 3, 4].map(count);
    let if_distinct = |kind: usize, laid: usize| log_draws(counts[kind], laid) + laid as f64 * log(turnings[kind]);
    let lost = (0..=4).map(|kind| if_distinct(kind, counts[kind]) - log_layings(puzzle, kind)[counts[kind]]);
    let each = lost.sum::<f64>() / counts.iter().sum::<usize>().max(1) as f64;
    let layings = |kind: usize| (0..=counts[kind]).map(|laid| if_distinct(kind, laid) - each * laid as f64).collect();
    between_walls(scope, path, &Vec::from_iter((0..=4).map(layings)), |_| false)
}

/// `layings` is by the number of grey sides, as [`log_layings`] gives them. A wall is a pin whose neighbours must be
/// dealt its very colours.
fn between_walls(scope: &Scope, path: &[usize], layings: &[Vec<f64>], is_wall: impl Fn(usize) -> bool) -> Expectation {
    let (puzzle, pinned, size) = (scope.pinned(), scope.fixed(), scope.fixed().size());
    // The inner sides, and those along the frame.
    let (mut stock, mut walled): ([Sides; 2], [Sides; 2]) = ([[[0; 2]; _]; 2], [[[0; 2]; _]; 2]);
    // The joins between pins are given, so they are no matter of chance, and their sides are out of the deal.
    let is_pinned = |cell: usize| pinned.cells()[cell].is_some();
    let pins = pinned.placed().filter(|&(cell, _)| !is_wall(cell)).map(|(cell, quad)| (Some(cell), quad));
    for (cell, quad) in free_pieces(puzzle).map(|quad| (None, quad)).chain(pins) {
        let is_given = |side| cell.and_then(|cell| size.neighbour(cell, side)).is_some_and(is_pinned);
        for side in Side::ALL.into_iter().filter(|&side| quad[side] != GREY && !is_given(side)) {
            let way = way_round(side, |side| quad[side] == GREY);
            stock[usize::from(way.is_some())][usize::from(quad[side])][way.unwrap_or(0)] += 1;
        }
    }
    let chances_of = |kind: usize, walled: &[Sides; 2]| {
        log_chances(&stock[kind], &walled[kind], [[2, 0], [1, 1]][kind], size.max_score() as usize)
    };
    let mut chances = [0, 1].map(|kind| chances_of(kind, &walled));

    let mut down: Vec<bool> = (0..size.cells()).map(is_pinned).collect();
    let (mut made, mut laid) = ([0, 0], [0; 5]);
    let by_depth = path.iter().map(|&cell| {
        if !std::mem::replace(&mut down[cell], true) {
            for side in Side::ALL {
                let Some(other) = size.neighbour(cell, side).filter(|&other| down[other]) else { continue };
                let way = way_round(side, |side| size.neighbour(cell, side).is_none());
                let kind = usize::from(way.is_some());
                match pinned.cells()[other].filter(|_| is_wall(other)) {
                    Some(wall) => {
                        walled[kind][usize::from(wall[side.opposite()])][way.unwrap_or(0)] += 1;
                        chances[kind] = chances_of(kind, &walled);
                    }
                    None => made[kind] += 1,
                }
            }
            laid[size.rim_sides(cell)] += 1;
        }
        layings.iter().zip(laid).map(|(ways, laid)| ways[laid]).sum::<f64>() + chances[0][made[0]] + chances[1][made[1]]
    });
    let by_depth: Vec<f64> = by_depth.collect();

    let log10 = |natural: f64| natural / std::f64::consts::LN_10;
    Expectation {
        log10_nodes: log10(log_sum(by_depth.iter().copied())),
        log10_solutions: log10(by_depth.last().unwrap_or(&0.0) - log(rotations(scope))),
        peak: 1 + (0..by_depth.len()).max_by(|&a, &b| by_depth[a].total_cmp(&by_depth[b])).unwrap_or(0),
        log10_nodes_by_depth: by_depth.into_iter().map(log10).collect(),
    }
}

/// How many times a search meets each solution, through turning the board.
pub(crate) fn rotations(scope: &Scope) -> f64 {
    let size = scope.fixed().size();
    let shape = Board::from_fn(size, |cell| scope.free().contains(cell).then_some(Quad::default()));
    let can_turn = scope.pinned().pins().is_empty() && size.cells() > 1;
    1.0 + (1..4).filter(|&turns| can_turn && shape.turned(turns) == shape).count() as f64
}

fn free_pieces(puzzle: &Puzzle) -> impl Iterator<Item = Quad> {
    let is_free = |piece: &usize| puzzle.pins().iter().all(|pin| pin.piece != *piece);
    (0..puzzle.pieces().len()).filter(is_free).map(|piece| puzzle.pieces()[piece])
}

/// By the number of cells, the different ways to fill them with the free pieces that have so many grey sides.
/// Swapping identical pieces, or turning a symmetric one, gives no new way.
fn log_layings(puzzle: &Puzzle, grey_sides: usize) -> Vec<f64> {
    let mut copies = BTreeMap::new();
    for quad in free_pieces(puzzle).filter(|quad| quad.grey_sides() == grey_sides) {
        *copies.entry(quad.canonical()).or_insert(0) += 1;
    }
    let mut ways = vec![0.0];
    for (quad, copies) in copies {
        let keeps_rim = |turned: &Quad| Side::ALL.iter().all(|&side| (turned[side] == GREY) == (quad[side] == GREY));
        let turnings = (0..4).map(|turns| quad.turned(turns)).filter(keeps_rim).collect::<BTreeSet<_>>().len();
        let own = |used: usize| used as f64 * log(turnings as f64) - log_factorial(used);
        let with_own = |cells: usize| {
            let used = (cells + 1).saturating_sub(ways.len())..=cells.min(copies);
            log_sum(used.map(|used| own(used) + ways[cells - used]))
        };
        ways = (0..ways.len() + copies).map(with_own).collect();
    }
    ways.iter().enumerate().map(|(cells, ways)| ways + log_factorial(cells)).collect()
}

#[cfg(test)]
mod tests {
    use eii_format::Size;
    use eii_format::official::{self, Clues};

    use super::*;
    use crate::backtracking::{Corner, Path};

    #[test]
    fn the_official_puzzle_has_owens_figures() {
        let path = Path::Rows(Corner::BottomLeft).cells(Size::OFFICIAL).unwrap();
        let expected = along(&official::puzzle(Clues::One).into(), &path);
        assert_eq!(expected.peak, 161);
        // About fifteen thousand solutions keep the starter.
        assert!((4.0..4.3).contains(&expected.log10_solutions), "{}", expected.log10_solutions);
    }
}
