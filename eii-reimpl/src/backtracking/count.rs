//! Counts all the solutions of a puzzle. The search is cut into parts, so that threads can share it.

use std::ops::ControlFlow;

use eii_constants::Constants;
use eii_format::{Board, Puzzle};
use serde::Serialize;

use super::kernel::{self, Workspace};
use super::log::Log;
use super::moves::{pin_on_rim, rim_sides};
use super::plan::{Plan, Share};
use super::verhaard::restarts::Ease;
use super::{Breaks, Choices, PlanError, RestartPolicy};
use crate::search::{Sink, Unit};

/// The tree is split at the first depth that has `DEALT_NODES` nodes. Those are dealt out in turn,
/// like cards, into `HANDS` parts.
const DEALT_NODES: u64 = 2048;
const HANDS: u64 = 128;

/// What an exhaustive search, or a part of one, has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, derive_more::Add)]
pub struct Count {
    /// The solutions. Two count as one if they differ only by a turn of the whole board, or by a swap
    /// of identical pieces.
    pub solutions: u64,
    /// The pieces put down.
    pub nodes: u64,
}

/// An exhaustive search, cut into parts that can be counted in any order.
pub struct Counter {
    plans: Vec<Plan>,
    /// A plan, and a share of its tree.
    parts: Vec<(usize, Option<Share>)>,
}

impl Counter {
    /// Fails if the choices allow breaks or prune by thresholds, as the count would not be exact.
    pub fn new(puzzle: &Puzzle, choices: &Choices, constants: &Constants) -> Result<Counter, PlanError> {
        if choices.breaks != Breaks::None || !choices.pruning.is_empty() {
            return Err(PlanError("a count needs an exact search, with no breaks and no pruning by thresholds".into()));
        }
        let choices = Choices { restarts: RestartPolicy::None, ..choices.clone() };
        let whole = Plan::new(puzzle, &choices, constants)?;
        let plans = match with_a_corner_pinned(puzzle, &whole.path) {
            Some(puzzles) => puzzles.iter().map(|it| Plan::new(it, &choices, constants)).collect::<Result<_, _>>()?,
            None => vec![whole],
        };
        let mut parts = Vec::new();
        for (at, plan) in plans.iter().enumerate() {
            let nodes_at =
                |depth| walk(plan, Some(Share { depth, hand: u64::MAX - 1, hands: u64::MAX }), &mut |_| {}).1;
            match (0..plan.size().cells()).find(|&depth| nodes_at(depth) >= DEALT_NODES) {
                Some(depth) => parts.extend((0..HANDS).map(|hand| (at, Some(Share { depth, hand, hands: HANDS })))),
                None => parts.push((at, None)),
            }
        }
        Ok(Counter { plans, parts })
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Counts one part. The whole is the sum of all, and a part past the last is empty. `progress` is
    /// told of nodes as they are made.
    pub fn count(&self, part: usize, progress: &mut dyn FnMut(u64)) -> Count {
        self.parts.get(part).map_or_else(Count::default, |&(plan, share)| walk(&self.plans[plan], share, progress).0)
    }
}

/// Pins a corner piece, so that each solution is found in just one of its rotations. That needs a
/// puzzle with no pins, and a corner piece with no identical copy. A square board gives one puzzle, and
/// any other gives two, as only a half turn keeps its shape.
fn with_a_corner_pinned(puzzle: &Puzzle, path: &[usize]) -> Option<Vec<Puzzle>> {
    let size = puzzle.size();
    (puzzle.pins().is_empty() && size.width().min(size.height()) > 1).then_some(())?;
    let piece =
        puzzle.pieces().iter().position(|&quad| quad.grey_sides() == 2 && puzzle.pieces_like(quad).len() == 1)?;
    let mut corners = path.iter().copied().chain(0..size.cells()).filter(|&cell| rim_sides(size, cell) == 2);
    let first = corners.next()?;
    let second =
        corners.find(|&cell| size.width() != size.height() && cell != first && cell + first != size.cells() - 1);
    let pinned = |cell| puzzle.with_pins([pin_on_rim(puzzle, cell, piece)?]).ok();
    [first].into_iter().chain(second).map(pinned).collect()
}

/// Counts one share of the tree. It also returns the number of nodes at the depth where the tree is
/// split.
fn walk(plan: &Plan, share: Option<Share>, progress: &mut dyn FnMut(u64)) -> (Count, u64) {
    let mut rules = plan.draw(true, Ease::default(), &mut Unit { seed: 0, index: 0, width: 0, nodes: 0 }.rng());
    rules.share = share;
    // Every part walks the tree above the split, but only the first counts those nodes.
    let first_depth = share.filter(|share| share.hand > 0).map_or(0, |share| share.depth);
    let mut sink = Solutions { pins: plan.puzzle.pinned_board(), first_depth, count: Count::default(), progress };
    let mut log = Log::new(plan, &mut sink, u64::MAX, kernel::poll_interval(plan));
    let _ = kernel::search(&rules, plan.choices.kernel, &mut Workspace::default(), &mut log);
    let _ = log.report();
    let dealt = log.dealt;
    (sink.count, dealt)
}

struct Solutions<'a> {
    pins: Board,
    first_depth: usize,
    count: Count,
    progress: &'a mut dyn FnMut(u64),
}

impl Sink for Solutions<'_> {
    fn floor(&self) -> u32 {
        self.pins.size().cells() as u32
    }

    /// Of the rotations of a solution that keep the pins, only the one that sorts first is counted.
    fn board(&mut self, board: Board) {
        let keeps_pins = |other: &Board| {
            other.size() == board.size() && self.pins.placed().all(|(cell, quad)| other.cells()[cell] == Some(quad))
        };
        let mut others = (1..4).map(|turns| board.turned(turns)).filter(keeps_pins);
        self.count.solutions += u64::from(others.all(|other| board.cells() <= other.cells()));
    }

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        let nodes = nodes_by_depth[self.first_depth..].iter().sum();
        self.count.nodes += nodes;
        (self.progress)(nodes);
        ControlFlow::Continue(())
    }
}
