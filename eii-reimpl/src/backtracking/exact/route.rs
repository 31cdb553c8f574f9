//! Chooses how to go through all of a scope's tree: the path, and the corner piece that is held still.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use eii_format::{Scope, Side};
use libm::{exp, log};

use super::front::Front;
use super::{sample, word};
use crate::backtracking::moves::{Pieces, pin_on_rim};
use crate::backtracking::path::within;
use crate::colour_value::log_sum;
use crate::order::{Symmetry, comb};

/// The probes of the first round. Each round keeps the better half of the routes, and triples the probes.
const FIRST_PROBES: usize = 200;
const MOST_PROBES: usize = 20_000;

/// A probe's step takes as long as this many nodes, and choosing may take this share of the search's time.
const NODES_PER_PROBE: f64 = 100.0;
const SHARE_OF_TIME: f64 = 0.03;

/// No order brings a larger tree within reach.
const HOPELESS_NODES: f64 = 1e20;

/// This many pins can make one path many powers of ten better than another.
pub const FEW_PINS: usize = 8;

/// About how many times longer a node takes where the word kernel cannot run.
const SLOWER_WITHOUT_WORDS: f64 = 4.0;

/// The teeth of the combs that are tried.
const TEETH: [usize; 4] = [0, 2, 3, 4];

pub struct Route {
    pub path: Vec<usize>,
    /// Between them, these have every solution in one of its rotations.
    pub scopes: Vec<Scope>,
    /// The natural logarithm of the nodes, as sampled.
    pub log_nodes: f64,
    pub has_words: bool,
}

impl Route {
    /// The route along a given path, with the first corner piece that can be held still.
    pub fn along(scope: &Scope, path: &[usize]) -> Route {
        let mut route = Route::new(scope, path, lone_corners(scope).first().copied());
        route.measure(10 * FIRST_PROBES);
        route
    }

    /// The route that should take least time.
    pub fn fastest(scope: &Scope) -> Route {
        let corners = lone_corners(scope);
        let corners = if corners.is_empty() { vec![None] } else { corners.into_iter().map(Some).collect() };
        let mut ways = paths(scope).into_iter().flat_map(|path| corners.iter().map(move |&it| (path.clone(), it)));
        let new = |(path, corner): (Vec<usize>, _)| Route::new(scope, &path, corner);
        let mut first = new(ways.next().expect("every board has a row scan"));
        first.measure(FIRST_PROBES);
        let (free, ways) = (scope.free().cells().count() as f64, Vec::from_iter(ways));
        let is_worth = |routes: usize, probes: usize, best: &Route| {
            (routes * probes) as f64 * free * NODES_PER_PROBE < SHARE_OF_TIME * exp(best.log_time())
        };
        let is_hopeless = scope.pinned().pins().len() < FEW_PINS && first.log_nodes > log(HOPELESS_NODES);
        if is_hopeless || !is_worth(ways.len(), FIRST_PROBES, &first) {
            return first;
        }
        let (mut routes, mut probes) =
            (Vec::from_iter([first].into_iter().chain(ways.into_iter().map(new))), FIRST_PROBES);
        loop {
            routes.iter_mut().for_each(|route| route.measure(probes));
            routes.sort_by(|a, b| a.log_time().total_cmp(&b.log_time()));
            routes.truncate(routes.len().div_ceil(2));
            probes *= 3;
            let is_hopeless = routes[0].log_nodes > log(HOPELESS_NODES);
            if is_hopeless || routes.len() == 1 || probes > MOST_PROBES || !is_worth(routes.len(), probes, &routes[0]) {
                return routes.swap_remove(0);
            }
        }
    }

    fn new(scope: &Scope, path: &[usize], corner: Option<usize>) -> Route {
        let pinned = corner.and_then(|piece| with_corner_pinned(scope, path, piece));
        let scopes = pinned.unwrap_or_else(|| vec![scope.clone()]);
        let has_words = scopes.iter().all(|it| word::has_room(&Pieces::new(it), &Front::along(it, path)));
        Route { path: path.to_vec(), scopes, log_nodes: 0.0, has_words }
    }

    fn measure(&mut self, probes: usize) {
        let each: Vec<f64> = self.scopes.iter().map(|it| sample::log_nodes(it, &self.path, probes)).collect();
        self.log_nodes = log_sum(each.into_iter());
    }

    fn log_time(&self) -> f64 {
        self.log_nodes + if self.has_words { 0.0 } else { log(SLOWER_WITHOUT_WORDS) }
    }
}

/// The scans and combs that differ on the free cells. A scan along the short side comes first.
pub fn paths(scope: &Scope) -> Vec<Vec<usize>> {
    let size = scope.fixed().size();
    let mut symmetries: Vec<Symmetry> = Symmetry::upright(size).collect();
    if is_all_free(scope) {
        // The others only turn the board.
        symmetries.retain(|it| it.0 & 2 == 0 && (it.0 & 1 == 0 || size.width() != size.height()));
        if size.width() > size.height() {
            symmetries = vec![Symmetry(4), Symmetry(6)];
        }
    } else {
        symmetries.extend((0..8).map(Symmetry));
    }
    let mut seen = BTreeSet::new();
    let combs = TEETH.iter().flat_map(|&teeth| symmetries.iter().map(move |&it| comb(size, it, teeth)));
    let paths = (scope.left_out() > 0).then(|| region_scan(scope)).into_iter().chain(combs.map(|it| within(scope, it)));
    let free_cells = |path: &[usize]| Vec::from_iter(path.iter().copied().filter(|&it| scope.free().contains(it)));
    paths.filter(|path| seen.insert(free_cells(path))).collect()
}

/// The pins, and then a scan along the short side of the free cells' bounds. A cell with three or four sides settled
/// goes ahead of its turn.
pub fn region_scan(scope: &Scope) -> Vec<usize> {
    let size = scope.fixed().size();
    let (rows, columns): (Vec<_>, Vec<_>) = scope.free().cells().map(|cell| size.row_and_column(cell)).unzip();
    let span = |places: &[usize]| places.iter().max().zip(places.iter().min()).map(|(last, first)| last - first);
    let mut path = within(scope, comb(size, Symmetry(if span(&rows) < span(&columns) { 4 } else { 0 }), 0));
    let mut is_filled = Vec::from_iter(scope.fixed().cells().iter().map(Option::is_some));
    for depth in scope.pinned().pins().len()..path.len() {
        let settled = |cell| {
            Side::ALL.into_iter().filter(|&side| size.neighbour(cell, side).is_none_or(|it| is_filled[it])).count()
        };
        // Cells with two sides settled abound, and following them all would leave a ragged front.
        let next = (depth..path.len()).min_by_key(|&at| Reverse(settled(path[at]).max(2))).unwrap_or(depth);
        path[depth..=next].rotate_right(1);
        is_filled[path[depth]] = true;
    }
    path
}

fn is_all_free(scope: &Scope) -> bool {
    scope.free().cells().count() == scope.fixed().size().cells()
}

/// The corner pieces that can be held still, so that each solution is found in just one of its rotations. That
/// needs a board that is all free, and a piece with no identical copy.
fn lone_corners(scope: &Scope) -> Vec<usize> {
    let puzzle = scope.puzzle();
    let (size, pieces) = (puzzle.size(), puzzle.pieces());
    let can_turn = is_all_free(scope) && size.width().min(size.height()) > 1;
    let is_lone = |&piece: &usize| pieces[piece].grey_sides() == 2 && puzzle.pieces_like(pieces[piece]).len() == 1;
    (0..pieces.len()).filter(|piece| can_turn && is_lone(piece)).collect()
}

/// A square board gives one scope, and any other gives two, as only a half turn keeps its shape.
fn with_corner_pinned(scope: &Scope, path: &[usize], piece: usize) -> Option<Vec<Scope>> {
    let (puzzle, size) = (scope.puzzle(), scope.puzzle().size());
    let mut corners = path.iter().copied().filter(|&cell| size.rim_sides(cell) == 2);
    let first = corners.next()?;
    let second =
        corners.find(|&cell| size.width() != size.height() && cell != first && cell + first != size.cells() - 1);
    let pinned = |cell| puzzle.with_pins([pin_on_rim(puzzle, cell, piece)?]).ok().map(Scope::from);
    [first].into_iter().chain(second).map(pinned).collect()
}
