//! Turns 256 different ids into pieces on cells, by trying each numbering and each order of the cells.

use std::fmt;

use super::lane::{IdField, SlotLane};
use super::mask::Mask;
use super::order::{CELLS, ORDERS, Order, SIDE};
use crate::{Board, Size, fit, official};

/// The score that proves a reading. Shuffled pieces reach under 200, however they are turned.
pub const LEAST_SCORE: u32 = 400;

const CORNER_PIECES: [u8; 4] = [0, 1, 2, 3];
const CORNER_CELLS: [u8; 4] = [0, 15, 240, 255];

/// How an id is stored: counted from `from`, then masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdCoding {
    pub from: u8,
    pub mask: Mask,
}

impl IdCoding {
    const PLAIN: [IdCoding; 2] = [IdCoding { from: 0, mask: Mask::NONE }, IdCoding { from: 1, mask: Mask::NONE }];

    /// The masked numberings under which `stored` means `id`.
    fn making(stored: u8, id: u8) -> [IdCoding; 3] {
        [
            IdCoding { from: 0, mask: Mask::Xor(stored ^ id) },
            IdCoding { from: 1, mask: Mask::Xor(stored ^ id.wrapping_add(1)) },
            IdCoding { from: 0, mask: Mask::Add(stored.wrapping_sub(id)) },
        ]
    }

    fn id(self, lane: &SlotLane, slot: usize) -> u8 {
        self.mask.undo(lane.id(slot, lane.number(slot))).wrapping_sub(self.from)
    }

    /// Empty is -1, or 0 where ids count from 1.
    fn is_empty(self, lane: &SlotLane, slot: usize) -> bool {
        let number = lane.number(slot);
        self.mask == Mask::NONE && lane.is_blank(number) && (number != 0 || self.from == 1)
    }

    /// The id of each slot, if all differ. A blank counts as empty only where it cannot be an id.
    fn ids(self, lane: &SlotLane) -> Option<[Option<u8>; CELLS]> {
        [false, true].into_iter().find_map(|with_holes| {
            let ids: [_; CELLS] =
                std::array::from_fn(|slot| (!with_holes || !self.is_empty(lane, slot)).then(|| self.id(lane, slot)));
            let mut seen = [false; 256];
            ids.iter().flatten().all(|&id| !std::mem::replace(&mut seen[usize::from(id)], true)).then_some(ids)
        })
    }
}

impl fmt::Display for IdCoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mask {
            Mask::NONE => write!(f, "from {}", self.from),
            mask => write!(f, "from {}, {mask}", self.from),
        }
    }
}

/// A stretch of a file as a board, with the rotations that fit best.
pub struct Arrangement {
    pub numbering: IdCoding,
    /// Whether slot `n` holds the place of piece `n`, and not the piece of place `n`.
    pub by_piece: bool,
    pub order: &'static Order,
    /// The filled slots, each with its id and its cell.
    pub slots: Vec<Slot>,
    /// By cell.
    pub turns: Vec<u8>,
    pub score: u32,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub index: usize,
    pub id: u8,
    pub cell: usize,
}

impl Arrangement {
    /// The best reading of the lane's first 256 slots, if any scores far above chance.
    pub fn find(lane: &SlotLane, try_masks: bool) -> Option<Arrangement> {
        let first = lane.id(0, lane.number(0));
        let mut best: Option<Arrangement> = None;
        for (by_piece, corners) in [(false, CORNER_PIECES), (true, CORNER_CELLS)] {
            if !by_piece && matches!(lane.field, IdField::Coordinates { .. }) {
                continue;
            }
            let masked = corners.into_iter().filter(|_| try_masks).flat_map(|id| IdCoding::making(first, id));
            let mut tried = Vec::new();
            for numbering in IdCoding::PLAIN.into_iter().chain(masked) {
                if !opens_like_a_board(lane, numbering, by_piece) {
                    continue;
                }
                let Some(ids) = numbering.ids(lane).filter(|ids| !tried.contains(ids)) else { continue };
                tried.push(ids);
                for found in ORDERS.iter().filter_map(|order| Arrangement::new(&ids, numbering, by_piece, order)) {
                    if found.score > best.as_ref().map_or(LEAST_SCORE - 1, |best| best.score) {
                        best = Some(found);
                    }
                }
            }
        }
        best
    }

    fn new(ids: &[Option<u8>], numbering: IdCoding, by_piece: bool, order: &'static Order) -> Option<Arrangement> {
        let (mut pieces, mut slots) = (Board::empty(Size::OFFICIAL), Vec::new());
        for (index, id) in ids.iter().enumerate().filter_map(|(index, id)| Some((index, (*id)?))) {
            let (piece, place) = if by_piece { (index, usize::from(id)) } else { (usize::from(id), index) };
            let cell = usize::from(order.cells[place]);
            let quad = official::pieces()[piece];
            if quad.grey_sides() != Size::OFFICIAL.rim_sides(cell) {
                return None;
            }
            pieces.set(cell, Some(quad));
            slots.push(Slot { index, id, cell });
        }
        let (turns, score) = fit::best_turns(&pieces, |_| true);
        Some(Arrangement { numbering, by_piece, order, slots, turns, score })
    }

    /// The board under these rotations, by cell.
    pub fn board(&self, turns: &[u8]) -> Board {
        let mut board = Board::empty(Size::OFFICIAL);
        for slot in &self.slots {
            let piece = if self.by_piece { slot.index } else { usize::from(slot.id) };
            board.set(slot.cell, Some(official::pieces()[piece].turned(turns[slot.cell])));
        }
        board
    }
}

/// A quick refusal: every order starts along the rim, and the set starts with its corners.
fn opens_like_a_board(lane: &SlotLane, numbering: IdCoding, by_piece: bool) -> bool {
    (0..SIDE).all(|slot| {
        let id = usize::from(numbering.id(lane, slot));
        let (piece, cell) = if by_piece { (slot, id) } else { (id, slot) };
        official::pieces()[piece].grey_sides() == Size::OFFICIAL.rim_sides(cell) || numbering.is_empty(lane, slot)
    })
}
