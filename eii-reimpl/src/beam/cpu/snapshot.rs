//! A copy of one layer, in the puzzle's terms and not the kernels'.

use eii_format::{Board, Colour, MAX_PIECES, Placement, Puzzle, Quad, Side, verify};

use super::ancestry::Ancestry;
use crate::beam::plan::moves::Beyond;
use crate::beam::plan::steps::Plan;
use crate::beam::state::{MoveId, NAT, State};
use crate::piece_set::PieceSet;
use crate::search::Unit;

/// The states that the beam holds at one depth. Each list has a value or a row for each state, in the same order.
pub struct Snapshot {
    /// The unit that made it.
    pub unit: Unit,
    /// The cells that are settled, with the pins.
    pub depth: usize,
    /// 1 if it is of the unit's second ending, and else 0.
    pub ending: usize,
    /// The depths of the earlier snapshots that it descends from.
    pub earlier: Vec<usize>,
    states: Vec<State>,
    ancestry: Ancestry,
    last_stage: usize,
    /// The cell of each step so far, and its move that leaves a hole.
    steps: Vec<(usize, Option<MoveId>)>,
    /// Each side of an empty cell that faces a step so far, with the slot that holds its label.
    open: Vec<(usize, Side, u8)>,
    colours: [Colour; 256],
    fixed: Board,
    /// The pieces in play, and the colours of all in the search's numbering.
    in_play: PieceSet,
    quads: Vec<Quad>,
}

impl Snapshot {
    pub(super) fn new(
        plan: &Plan,
        unit: Unit,
        earlier: Vec<usize>,
        states: &[State],
        ancestry: &Ancestry,
        last_stage: usize,
    ) -> Snapshot {
        let (made, ahead) = plan.steps.split_at(ancestry.steps() + last_stage);
        let (size, quads) = (plan.puzzle().size(), plan.puzzle().pieces().to_vec());
        let mut open = Vec::new();
        for step in ahead {
            for (&(side, beyond), source) in step.moves.sides.iter().zip(step.sources) {
                if beyond == Beyond::Placed && made.iter().any(|it| Some(it.cell) == size.neighbour(step.cell, side)) {
                    open.push((step.cell, side, source.slot));
                }
            }
        }
        let mut colours = [0; 256];
        for (quad, side) in quads.iter().flat_map(|&quad| Side::ALL.map(|side| (quad, side))) {
            colours[usize::from(plan.tallies.label(quad, side))] = quad[side];
        }
        Snapshot {
            unit,
            depth: plan.fixed_pieces() + made.len(),
            ending: 0,
            earlier,
            states: states.to_vec(),
            ancestry: ancestry.clone(),
            last_stage,
            steps: made.iter().map(|step| (step.cell, step.moves.hole)).collect(),
            open,
            colours,
            fixed: plan.board(&[]),
            in_play: plan.root.unused,
            quads,
        }
    }

    /// How many states there are.
    pub fn count(&self) -> usize {
        self.states.len()
    }

    /// The values in nats, less the best of them.
    pub fn values(&self) -> Vec<f32> {
        let best = self.states.iter().map(|state| state.value).max().unwrap_or(0);
        self.states.iter().map(|state| (f32::from(state.value) - f32::from(best)) / NAT as f32).collect()
    }

    /// The mismatches that the search has made, or under the clean goal its holes.
    pub fn slips(&self) -> Vec<u16> {
        self.states.iter().map(State::slips).collect()
    }

    /// The sides of empty cells that face a cell which the search has settled, in the order that it will meet them.
    pub fn open_sides(&self) -> Vec<(usize, Side)> {
        self.open.iter().map(|&(cell, side, _)| (cell, side)).collect()
    }

    /// The colours that those sides must match, with 0 beside a hole.
    pub fn open_colours(&self) -> Vec<Colour> {
        let mut colours = Vec::with_capacity(self.count() * self.open.len());
        for state in &self.states {
            colours.extend(self.open.iter().map(|it| self.colours[usize::from(state.front[usize::from(it.2)])]));
        }
        colours
    }

    /// A bit for each piece that is down, the lowest first.
    ///
    /// Here and below, `puzzle` gives the numbering. It is the search's own, or has the same pieces with no two alike.
    pub fn placed(&self, puzzle: &Puzzle) -> Vec<[u8; MAX_PIECES / 8]> {
        let numbers = Vec::from_iter(self.numbering(puzzle).iter().step_by(4).map(|it| it.piece));
        let is_renumbered = puzzle.pieces() != self.quads;
        let fixed: PieceSet = verify(puzzle, &self.fixed).placements.iter().flatten().map(|it| it.piece).collect();
        let of_state = |state: &State| {
            let used = self.in_play.toggled(&state.unused);
            let used = if is_renumbered { used.iter().map(|piece| numbers[piece]).collect() } else { used };
            bytemuck::cast(used.or(&fixed).0.map(u64::to_le))
        };
        self.states.iter().map(of_state).collect()
    }

    /// The piece on each cell, from 1, or 0 for none.
    pub fn pieces(&self, puzzle: &Puzzle) -> Vec<u16> {
        self.cells(puzzle, |it| it.piece as u16 + 1)
    }

    /// The turns of the piece on each cell.
    pub fn turns(&self, puzzle: &Puzzle) -> Vec<u8> {
        self.cells(puzzle, |it| it.turns)
    }

    fn cells<T: Copy + Default>(&self, puzzle: &Puzzle, of: fn(Placement) -> T) -> Vec<T> {
        let by_move = Vec::from_iter(self.numbering(puzzle).into_iter().map(of));
        let root = Vec::from_iter(verify(puzzle, &self.fixed).placements.iter().map(|it| it.map_or(T::default(), of)));
        self.ancestry.inherit(&self.states, self.last_stage, &root, |row, done, _, moves| {
            for (&(cell, hole), &id) in self.steps[..done].iter().rev().zip(moves) {
                row[cell] = if hole == Some(id) { T::default() } else { by_move[usize::from(id)] };
            }
        })
    }

    /// What each move puts down.
    fn numbering(&self, puzzle: &Puzzle) -> Vec<Placement> {
        let is_renumbered = puzzle.pieces() != self.quads;
        let of_move = |id: usize| {
            let own = Placement { piece: id / 4, turns: (id % 4) as u8 };
            let quad = self.quads[own.piece].turned(own.turns);
            let piece = puzzle.pieces_like(quad).first().copied().filter(|_| is_renumbered);
            piece
                .and_then(|piece| Some(Placement { piece, turns: puzzle.pieces()[piece].turns_to(quad)? }))
                .unwrap_or(own)
        };
        (0..4 * self.quads.len()).map(of_move).collect()
    }

    /// The place of each state's ancestor in the snapshot of that depth, if it is one of the `earlier`.
    pub fn ancestors(&self, depth: usize) -> Option<Vec<u32>> {
        let fixed = self.depth - self.steps.len();
        self.earlier.contains(&depth).then(|| {
            self.ancestry.inherit(&self.states, self.last_stage, &[0], |row, done, place, _| {
                if fixed + done == depth {
                    row[0] = place;
                }
            })
        })
    }

    /// The partial board of the state at that place.
    pub fn board(&self, place: usize) -> Option<Board> {
        let (mut board, path) = (self.fixed.clone(), self.ancestry.path_to(self.states.get(place)?, self.last_stage));
        for (&(cell, hole), id) in self.steps.iter().zip(path) {
            board.set(cell, (hole != Some(id)).then(|| self.quads[usize::from(id / 4)].turned((id % 4) as u8)));
        }
        Some(board)
    }
}
