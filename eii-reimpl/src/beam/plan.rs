//! A puzzle and an order, turned into the steps that the kernels run.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Zeroable;
use eii_format::{Board, MAX_PIECES, Puzzle, Quad, Side};

use super::moves::{Beyond, Moves, Sides};
use super::state::{FRONT, MoveId, PieceSet, State, insert};
use super::tally::{Label, Tallies};

/// Why the beam cannot follow an order.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    #[error("the beam cannot follow this order: at {0} more than two neighbours come before, or more than two after")]
    Crowded(String),
    #[error("the beam cannot follow this order: at {0} more than {most} sides are open", most = FRONT - 1)]
    Ragged(String),
}

/// Where a state shows the label that one side of a cell must match: `front[slot] | pinned`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    pub slot: u8,
    pub pinned: Label,
}

/// A count of the unused pieces that could fill a cell some steps ahead. Its term joins the value
/// once the count can be taken, and leaves it when the cell's own moves tell the truth.
pub struct Lookahead {
    /// Where on the front the term is kept meanwhile.
    pub slot: u8,
    pub sources: [Source; 2],
    /// By the labels of the sources, as [`Moves::fitting`] is; an unknown one counts as 0.
    pub fitting: Vec<PieceSet>,
    /// The depth of the cell.
    pub depth: usize,
}

/// The filling of one cell.
pub struct Step {
    pub cell: usize,
    /// The depth that the step would have on a board of 256 cells.
    pub depth: usize,
    pub moves: Arc<Moves>,
    /// What each side must match, in the order of [`Moves::sides`]. Only the keys have slots.
    pub sources: [Source; 4],
    /// The slots that take the labels of the two sides that are not keys; 0 for one that is not left open.
    pub open_slots: [u8; 2],
    /// The slots of look-ahead terms that leave the value after this step, and those that join it.
    pub expiring: Vec<u8>,
    pub lookaheads: Vec<Lookahead>,
}

pub struct Plan {
    pub tallies: Arc<Tallies>,
    pub steps: Vec<Step>,
    pub root: State,
    pieces: Vec<Quad>,
    fixed: Board,
}

impl Plan {
    /// The plan that fills the empty cells of `fixed`, a valid board of the puzzle, in that order.
    pub fn new(puzzle: &Puzzle, tallies: Arc<Tallies>, fixed: &Board, order: &[usize]) -> Result<Plan, OrderError> {
        let size = puzzle.size();
        let on_board: Vec<_> =
            eii_format::verify(puzzle, fixed).placements.iter().flatten().map(|at| at.piece).collect();
        let free: Vec<_> = puzzle.pieces().iter().copied().enumerate().filter(|(p, _)| !on_board.contains(p)).collect();
        let order: Vec<_> = order.iter().copied().filter(|&cell| fixed.cells()[cell].is_none()).collect();
        let mut turn_of = vec![0; size.cells()];
        order.iter().enumerate().for_each(|(turn, &cell)| turn_of[cell] = turn);
        let beyond = |cell: usize, side: Side| match size.neighbour(cell, side) {
            None => Beyond::Rim,
            Some(next) => match fixed.cells()[next] {
                Some(quad) => Beyond::Pinned(tallies.label(quad, side.opposite())),
                None if turn_of[next] < turn_of[cell] => Beyond::Placed,
                None => Beyond::Empty,
            },
        };

        let mut kinds: BTreeMap<Sides, Arc<Moves>> = BTreeMap::new();
        let mut front = Front::new(order.len());
        let mut slot_facing = vec![[0u8; 4]; size.cells()];
        let mut steps = Vec::new();
        for (turn, &cell) in order.iter().enumerate() {
            let mut sides = Side::ALL.map(|side| (side, beyond(cell, side)));
            sides.sort_by_key(|&(_, beyond)| beyond);
            if sides[1].1 == Beyond::Empty || sides[2].1 == Beyond::Placed {
                return Err(OrderError::Crowded(size.cell_name(cell)));
            }
            let sources = sides.map(|(side, beyond)| match beyond {
                Beyond::Pinned(pinned) => Source { slot: 0, pinned },
                _ => Source { slot: slot_facing[cell][side as usize], pinned: 0 },
            });
            let mut open_slots = [0; 2];
            for (slot, (side, beyond)) in open_slots.iter_mut().zip(&sides[2..]) {
                if let (Beyond::Empty, Some(next)) = (beyond, size.neighbour(cell, *side)) {
                    *slot = front.take(turn, turn_of[next]).ok_or_else(|| OrderError::Ragged(size.cell_name(cell)))?;
                    slot_facing[next][side.opposite() as usize] = *slot;
                }
            }
            let moves = kinds.entry(sides).or_insert_with(|| Arc::new(Moves::new(sides, &free, &tallies))).clone();
            let depth = (size.cells() - order.len() + turn) * MAX_PIECES / size.cells();
            steps.push(Step { cell, depth, moves, sources, open_slots, expiring: vec![], lookaheads: vec![] });
        }
        for turn in 0..steps.len() {
            let known_from = steps[turn].moves.sides.map(|(side, beyond)| {
                size.neighbour(steps[turn].cell, side).filter(|_| beyond == Beyond::Placed).map(|next| turn_of[next])
            });
            add_lookaheads(&mut steps, turn, [known_from[0], known_from[1]], &mut front, tallies.label_count());
        }

        let mut root = State::zeroed();
        free.iter().for_each(|&(piece, _)| insert(&mut root.unused, piece));
        let pinned_sides = steps.iter().flat_map(|step| step.sources).map(|source| source.pinned);
        root.tally = tallies.count(free.iter().map(|&(_, quad)| quad), pinned_sides);
        Ok(Plan { tallies, steps, root, pieces: puzzle.pieces().to_vec(), fixed: fixed.clone() })
    }

    pub fn cells(&self) -> usize {
        self.pieces.len()
    }

    /// The slots that hold look-ahead terms after so many steps.
    pub fn pending_lookaheads(&self, steps: usize) -> Vec<u8> {
        self.steps[..steps].iter().fold(Vec::new(), |mut slots, step| {
            slots.retain(|slot| !step.expiring.contains(slot));
            slots.extend(step.lookaheads.iter().map(|ahead| ahead.slot));
            slots
        })
    }

    /// The board that one move for each step makes.
    pub fn board(&self, path: &[MoveId]) -> Board {
        let mut board = self.fixed.clone();
        for (step, &id) in self.steps.iter().zip(path) {
            board.set(step.cell, Some(self.pieces[usize::from(id / 4)].turned((id % 4) as u8)));
        }
        board
    }
}

/// Looks ahead to the cell of step `turn` whenever two or more of its sides are known at least two
/// steps early. `known_from` is the step that places the neighbour on each key side.
fn add_lookaheads(steps: &mut [Step], turn: usize, known_from: [Option<usize>; 2], front: &mut Front, labels: usize) {
    let Step { sources, depth, .. } = steps[turn];
    let moves = Arc::clone(&steps[turn].moves);
    let pins = sources.iter().filter(|source| source.pinned != 0).count();
    let rims = moves.sides.iter().filter(|&&(_, beyond)| beyond == Beyond::Rim).count();
    for start in known_from.into_iter().flatten() {
        let is_known = known_from.map(|from| from.is_none_or(|from| from <= start));
        let known_sides = pins + known_from.iter().flatten().filter(|&&from| from <= start).count();
        // A count that knows more replaces this one.
        let end = known_from.into_iter().flatten().find(|&from| from > start).unwrap_or(turn - 1);
        // The colour term knows what one side is worth, unless only a frame piece can meet it.
        let faces_frame = |at: usize| {
            known_from[at] == Some(start)
                && moves.sides.contains(&(moves.sides[at].0.opposite(), Beyond::Rim))
                && rims == 1
        };
        if !(known_sides >= 2 || faces_frame(0) || faces_frame(1)) || end <= start {
            continue;
        }
        let Some(slot) = front.take(start, end + 1) else { continue };
        let mut fitting = vec![PieceSet::default(); labels * labels];
        for (key, pieces) in moves.fitting.iter().enumerate() {
            let seen = usize::from(is_known[0]) * (key - key % labels) + usize::from(is_known[1]) * (key % labels);
            fitting[seen].iter_mut().zip(pieces).for_each(|(word, more)| *word |= more);
        }
        let sources = [0, 1].map(|at| if is_known[at] { sources[at] } else { Source::default() });
        steps[start].lookaheads.push(Lookahead { slot, sources, fitting, depth });
        steps[end].expiring.push(slot);
    }
}

/// Which slots of the front are in use after each step.
struct Front(Vec<[bool; FRONT]>);

impl Front {
    fn new(steps: usize) -> Front {
        Front(vec![[false; FRONT]; steps])
    }

    /// A slot that step `from` may write and step `to` will read.
    fn take(&mut self, from: usize, to: usize) -> Option<u8> {
        let span = &mut self.0[from..to];
        let slot = (1..FRONT).find(|&slot| span.iter().all(|taken| !taken[slot]))?;
        span.iter_mut().for_each(|taken| taken[slot] = true);
        Some(slot as u8)
    }
}
