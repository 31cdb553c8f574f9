//! Lists the moves of a puzzle, where a move is a piece in one of its rotations, and says which pieces
//! a search may place next.

use std::collections::BTreeSet;

use eii_format::{MAX_PIECES, Pin, Puzzle, Quad, Scope};

use crate::piece_set::PieceSet;

/// A piece and its quarter turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move(pub u16);

pub(crate) const MOVES: usize = 4 * MAX_PIECES;

impl Move {
    pub fn new(piece: usize, turns: u8) -> Move {
        Move(4 * piece as u16 + u16::from(turns))
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn piece(self) -> usize {
        self.index() / 4
    }
}

/// A puzzle's pieces as a search sees them.
///
/// Identical pieces are interchangeable, so only the first unused copy is on offer, and placing it
/// puts the next on offer.
pub(crate) struct Pieces {
    quads: Vec<Quad>,
    /// The distinct turnings of the spare pieces, as listed. A spare piece is not pinned, and suits the rim of a free cell.
    pub free: Vec<Move>,
    /// The move that is pinned on each cell, if any.
    pub pinned: Vec<Option<Move>>,
    /// The number of spare pieces.
    pub spare: usize,
    pub next_copy: Vec<Option<usize>>,
    /// The pieces that are on offer at the start, the pinned ones included.
    pub offered: PieceSet,
    /// One more than the highest colour.
    pub colours: usize,
}

impl Pieces {
    pub fn new(scope: &Scope) -> Pieces {
        let puzzle = scope.pinned();
        let count = puzzle.pieces().len();
        let quads: Vec<Quad> = puzzle.pieces().iter().flat_map(|quad| (0..4).map(|turns| quad.turned(turns))).collect();
        let mut pinned = vec![None; count];
        for pin in puzzle.pins() {
            pinned[pin.cell] = Some(Move::new(pin.piece, pin.turns));
        }
        let pins: PieceSet = puzzle.pins().iter().map(|pin| pin.piece).collect();
        let rims = BTreeSet::from_iter(scope.free().cells().map(|cell| puzzle.size().rim_sides(cell)));
        let is_spare = |&(piece, quad): &(usize, &Quad)| !pins.contains(piece) && rims.contains(&quad.grey_sides());
        let spare = Vec::from_iter(puzzle.pieces().iter().enumerate().filter(is_spare));
        let (mut free, mut next_copy, mut offered) = (Vec::new(), vec![None; count], pins);
        for &(piece, &quad) in &spare {
            match puzzle.pieces_like(quad).iter().rfind(|&&copy| copy < piece && !pins.contains(copy)) {
                Some(&earlier) => next_copy[earlier] = Some(piece),
                None => offered.insert(piece),
            }
            let distinct = (0..4).filter(|&turns| quad.turns_to(quad.turned(turns)) == Some(turns));
            free.extend(distinct.map(|turns| Move::new(piece, turns)));
        }
        let colours = 1 + quads.iter().map(|quad| usize::from(quad.0[0])).max().unwrap_or(0);
        Pieces { quads, free, pinned, spare: spare.len(), next_copy, offered, colours }
    }

    pub fn count(&self) -> usize {
        self.pinned.len()
    }

    pub fn quad(&self, of: Move) -> Quad {
        self.quads[of.index()]
    }

    /// The pieces that enter or leave the set on offer when this piece is placed or lifted.
    pub fn toggle(&self, piece: usize) -> PieceSet {
        [Some(piece), self.next_copy[piece]].into_iter().flatten().collect()
    }
}

/// The pin that puts the piece on the cell, turned so that its grey sides lie on the rim.
pub(crate) fn pin_on_rim(puzzle: &Puzzle, cell: usize, piece: usize) -> Option<Pin> {
    let turns = (0..4).find(|&turns| puzzle.fits_rim(cell, puzzle.pieces()[piece].turned(turns)))?;
    Some(Pin { cell, piece, turns })
}
