//! The moves of a cell that suit one label of its older neighbour, laid out in the lanes of vectors.

use std::cmp::Reverse;

use bytemuck::Zeroable;

use crate::beam::plan::tallies::Label;
use crate::beam::state::MoveId;
use crate::simd::{Picks, QUARTER, SCORES, Scores};

/// The most vectors that one list of moves may fill, and their lanes.
pub const BLOCKS: usize = 2;
pub const LANES: usize = BLOCKS * SCORES;

/// This lane of each block holds no move, so that a label without one has a lane to read.
const NO_MOVE: usize = SCORES - 1;

/// A lane that takes the better of itself and the lane 1, 2, 4 or more on has the best of a block after so many steps.
pub const DOUBLINGS: usize = SCORES.ilog2() as usize;

#[derive(Clone, Copy)]
pub struct Move {
    pub id: MoveId,
    /// The label that the cell before must hand to it, unless any will do.
    pub handed: Option<Label>,
    /// The labels of its other two sides, with first the one that it hands on.
    pub open: [Label; 2],
    pub bonus: i16,
}

/// One vector's moves. Those that want the same label lie side by side, and are a group.
#[derive(Clone, Copy, Zeroable)]
pub struct Block {
    /// Where each move's piece is in the set of unused ones, taken as words of 16 bits.
    pub words: Picks,
    pub bits: Scores,
    pub open: [Picks; 2],
    pub bonus: Scores,
    /// For each label, the first move of its group.
    pub firsts: Picks,
    /// For each doubling, the move that is so far on in the same group, or else the move itself.
    pub onward: [Picks; DOUBLINGS],
}

/// The same moves, for following one at a time.
#[derive(Clone, Copy, Zeroable)]
pub struct Lanes {
    /// Each move, and the label that it hands on.
    pub moves: [(MoveId, Label); LANES],
    /// For each label, a bit for each move of its group.
    pub groups: [u64; SCORES],
}

/// The move in each lane.
pub struct Layout {
    moves: [Option<Move>; LANES],
    /// Whether each group lies within a quarter of a block.
    pub is_near: bool,
}

impl Layout {
    /// `moves` are in order of the label that they are handed. `None` if there are too many.
    pub fn new(moves: &[Move]) -> Option<Layout> {
        Layout::by_quarters(moves).or_else(|| Layout::in_a_row(moves))
    }

    /// Puts each group, from the largest down, in the first quarter that has room for it.
    fn by_quarters(moves: &[Move]) -> Option<Layout> {
        let mut groups = Vec::from_iter(moves.chunk_by(|a, b| a.handed == b.handed));
        groups.sort_by_key(|group| Reverse(group.len()));
        let mut layout = Layout { moves: [None; LANES], is_near: true };
        let mut rooms: [_; LANES / QUARTER] = std::array::from_fn(|nth| {
            let end = (nth + 1) * QUARTER;
            nth * QUARTER..end - usize::from(end.is_multiple_of(SCORES))
        });
        for group in groups {
            let room = rooms.iter_mut().find(|room| room.len() >= group.len())?;
            group.iter().zip(room).for_each(|(&it, lane)| layout.moves[lane] = Some(it));
        }
        Some(layout)
    }

    fn in_a_row(moves: &[Move]) -> Option<Layout> {
        let mut layout = Layout { moves: [None; LANES], is_near: false };
        let mut lanes = (0..LANES).filter(|lane| lane % SCORES != NO_MOVE);
        for &it in moves {
            layout.moves[lanes.next()?] = Some(it);
        }
        Some(layout)
    }

    /// Each move with its lane.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Move)> {
        self.moves.iter().enumerate().filter_map(|(lane, it)| Some((lane, (*it)?)))
    }

    /// The blocks that hold a move.
    pub fn block_count(&self) -> usize {
        self.moves().last().map_or(0, |(lane, _)| lane / SCORES + 1)
    }

    pub fn lanes(&self) -> Lanes {
        let mut lanes = Lanes::zeroed();
        for (lane, it) in self.moves() {
            lanes.moves[lane] = (it.id, it.open[0]);
            let labels = it.handed.map(usize::from).map_or(0..SCORES, |label| label..label + 1);
            lanes.groups[labels].iter_mut().for_each(|group| *group |= 1 << lane);
        }
        lanes
    }

    pub fn blocks(&self, lanes: &Lanes) -> [Block; BLOCKS] {
        std::array::from_fn(|nth| {
            let moves = &self.moves[nth * SCORES..][..SCORES];
            let piece = |it: Move| usize::from(it.id / 4);
            let group_at = |lane: usize| Some(moves.get(lane)?.as_ref()?.handed);
            let onward =
                |lane, by| if group_at(lane).is_some() && group_at(lane + by) == group_at(lane) { by } else { 0 };
            let first = |label: usize| ((lanes.groups[label] >> (nth * SCORES)).trailing_zeros() as usize).min(NO_MOVE);
            Block {
                words: Picks::new(|lane| moves[lane].map_or(0, |it| piece(it) / 16)),
                bits: Scores(std::array::from_fn(|lane| moves[lane].map_or(0, |it| 1 << (piece(it) % 16)))),
                open: [0, 1].map(|side| Picks::new(|lane| moves[lane].map_or(0, |it| it.open[side].into()))),
                bonus: Scores(std::array::from_fn(|lane| moves[lane].map_or(0, |it| it.bonus))),
                firsts: Picks::new(first),
                onward: std::array::from_fn(|doubling| Picks::new(|lane| lane + onward(lane, 1 << doubling))),
            }
        })
    }
}
