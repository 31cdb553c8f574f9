//! The steps of a pass: which cell each fills, and where a state keeps the colours that it must match.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use eii_format::{Board, Flaw, Goal, MAX_PIECES, Puzzle, Quad, Scope, Side, has_mismatch, verify};

use super::moves::{Beyond, Moves, Sides};
use super::position::Position;
use super::rows::rows_of;
use super::tallies::{Label, Tallies};
use crate::beam::state::{FRONT, MoveId, State};
use crate::piece_set::PieceSet;

/// A good scan ends after about this share of its cells.
const SHARE_OF_A_SCAN: f64 = 0.9;

/// Why the beam cannot follow an order.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    /// The named cell has too many neighbours before it, or after it.
    #[error("the beam cannot follow this order: at {0} more than two neighbours come before, or more than two after")]
    Crowded(String),
    /// More sides are open at the named cell than a state can hold.
    #[error("the beam cannot follow this order: at {0} more than {most} sides are open", most = FRONT - 1)]
    Ragged(String),
}

/// Where a state shows the label that one side of a cell must match: `front[slot] | pinned`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    pub slot: u8,
    pub pinned: Label,
}

impl Source {
    #[inline(always)]
    pub fn label(self, state: &State) -> Label {
        state.front[usize::from(self.slot)] | self.pinned
    }

    /// Whether a state shows the label before these steps, as none of them leaves it.
    pub fn is_older_than(self, steps: &[Step]) -> bool {
        self.slot == 0 || steps.iter().all(|step| !step.open_slots.contains(&self.slot))
    }
}

/// The filling of one cell.
pub struct Step {
    pub cell: usize,
    /// The pieces that are down before it, as if the pieces in play were 256.
    pub depth: usize,
    pub moves: Arc<Moves>,
    /// What each side must match, in the order of [`Moves::sides`]. Only the keys have slots.
    pub sources: [Source; 4],
    /// The slots that take the labels of the two sides that are not keys; 0 for one that is not left open.
    pub open_slots: [u8; 2],
}

pub struct Plan {
    pub tallies: Arc<Tallies>,
    pub steps: Vec<Step>,
    /// The steps of each [row](super::rows).
    pub rows: Vec<Range<usize>>,
    pub root: State,
    pub goal: Goal,
    pub flaw: Flaw,
    /// The slots that the open sides take.
    pub front: Front,
    fixed: Board,
}

/// Whether the piece suits the rim of some free cell. The others are out of play.
fn has_a_place(scope: &Scope, piece: Quad) -> bool {
    let suits = |cell| (0..4).any(|turns| scope.puzzle().fits_rim(cell, piece.turned(turns)));
    scope.free().cells().any(suits)
}

impl Plan {
    /// The plan that fills the goal's cells in that order, as far as they are empty on `fixed`. That is a valid
    /// board with the goal's fixed pieces, and perhaps more.
    pub fn new(goal: &Goal, tallies: Arc<Tallies>, fixed: &Board, order: &[usize]) -> Result<Plan, OrderError> {
        let (puzzle, scope, size) = (goal.puzzle(), goal.scope(), fixed.size());
        let placed: PieceSet = verify(puzzle, fixed).placements.iter().flatten().map(|at| at.piece).collect();
        let is_in_play = |&piece: &usize| !placed.contains(piece) && has_a_place(scope, puzzle.pieces()[piece]);
        let unused: PieceSet = (0..size.cells()).filter(is_in_play).collect();
        let tally = Position::new(goal, &tallies, fixed.clone(), Vec::new(), unused).tally;
        let free: Vec<_> = unused.iter().map(|piece| (piece, puzzle.pieces()[piece])).collect();
        let is_to_fill = |&cell: &usize| fixed.cells()[cell].is_none() && !scope.is_left_out(cell);
        let order: Vec<_> = order.iter().copied().filter(is_to_fill).collect();
        let mut turn_of = vec![0; size.cells()];
        order.iter().enumerate().for_each(|(turn, &cell)| turn_of[cell] = turn);
        let beyond = |cell: usize, side: Side| match size.neighbour(cell, side) {
            None => Beyond::Rim,
            Some(next) => match fixed.cells()[next] {
                Some(quad) => Beyond::Pinned(tallies.label(quad, side.opposite())),
                None if scope.is_left_out(next) => Beyond::Out,
                None if turn_of[next] < turn_of[cell] => Beyond::Placed,
                None => Beyond::Empty,
            },
        };

        let mut kinds: BTreeMap<Sides, Arc<Moves>> = BTreeMap::new();
        let mut front = Front(vec![[false; FRONT]; order.len()]);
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
            let depth = (placed.count() as usize + turn) * MAX_PIECES / (placed.count() + unused.count()) as usize;
            steps.push(Step { cell, depth, moves, sources, open_slots });
        }
        let root = State { unused, tally, ..State::zeroed() };
        let flaw = goal.objective().flaw().unwrap_or(Flaw::Slip);
        let rows = rows_of(&steps, &tallies);
        Ok(Plan { tallies, steps, rows, root, goal: goal.clone(), flaw, front, fixed: fixed.clone() })
    }

    pub fn puzzle(&self) -> &Puzzle {
        self.goal.puzzle()
    }

    pub fn cells(&self) -> usize {
        self.fixed.size().cells()
    }

    /// The steps that a good board takes.
    pub fn likely_steps(&self) -> usize {
        let share = if self.flaw == Flaw::End { SHARE_OF_A_SCAN } else { 1.0 };
        (self.steps.len() as f64 * share).ceil() as usize
    }

    /// The pieces that are down before the first step.
    pub fn fixed_pieces(&self) -> usize {
        self.fixed.placed().count()
    }

    /// The cell of each move, with the move unless it leaves a hole.
    fn placements<'a>(&'a self, path: &'a [MoveId]) -> impl Iterator<Item = (usize, Option<MoveId>)> + 'a {
        self.steps.iter().zip(path).map(|(step, &id)| (step.cell, Some(id).filter(|&id| step.moves.hole != Some(id))))
    }

    /// The partial board that these moves make, with its counts.
    pub fn position(&self, path: &[MoveId]) -> Position {
        let placed = self.placements(path).filter_map(|(_, id)| Some(usize::from(id? / 4))).collect();
        let holes = self.placements(path).filter(|(_, id)| id.is_none()).map(|(cell, _)| cell).collect();
        Position::new(&self.goal, &self.tallies, self.board(path), holes, self.root.unused.toggled(&placed))
    }

    /// How many of these moves come before the first that mismatches.
    pub fn steps_without_slip(&self, path: &[MoveId]) -> usize {
        Vec::from_iter(1..=path.len()).partition_point(|&steps| !has_mismatch(&self.board(&path[..steps])))
    }

    /// The moves that make a board, up to its last piece. They end at a gap, unless that can be a hole.
    pub fn path_of(&self, board: &Board) -> Vec<MoveId> {
        let mut unused = self.root.unused;
        let move_of = |step: &Step| {
            let Some(quad) = board.cells()[step.cell] else { return step.moves.hole };
            let piece = *self.puzzle().pieces_like(quad).iter().find(|&&piece| unused.contains(piece))?;
            unused.toggle(piece);
            Some(4 * piece as MoveId + MoveId::from(self.puzzle().pieces()[piece].turns_to(quad)?))
        };
        let end = self.steps.iter().rposition(|step| board.cells()[step.cell].is_some()).map_or(0, |last| last + 1);
        self.steps[..end].iter().map_while(move_of).collect()
    }

    /// The board that one move for each step makes.
    pub fn board(&self, path: &[MoveId]) -> Board {
        let mut board = self.fixed.clone();
        for (cell, id) in self.placements(path) {
            board.set(cell, id.map(|id| self.puzzle().pieces()[usize::from(id / 4)].turned((id % 4) as u8)));
        }
        board
    }
}

/// Which slots of the front are in use after each step.
#[derive(Clone)]
pub struct Front(Vec<[bool; FRONT]>);

impl Front {
    /// A slot that step `from` may write and step `to` will read.
    pub fn take(&mut self, from: usize, to: usize) -> Option<u8> {
        let span = &mut self.0[from..to];
        let slot = (1..FRONT).find(|&slot| span.iter().all(|taken| !taken[slot]))?;
        span.iter_mut().for_each(|taken| taken[slot] = true);
        Some(slot as u8)
    }
}
