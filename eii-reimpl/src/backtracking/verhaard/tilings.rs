//! Counts the 2×2 and 2×3 blocks that a group of pieces can tile, and updates the count as pieces join
//! and leave the group.
//!
//! A block is built as a row of upright dominoes. Every rotation of a block counts, as in the published
//! figures. No piece is used twice in a block, and grey may lie only along a whole outer side, never
//! along two opposite ones.

use std::collections::HashMap;

use eii_format::{GREY, Puzzle, Quad, Side};
use serde::Serialize;

/// The shape of the blocks that are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Block {
    /// Four pieces.
    #[serde(rename = "2x2")]
    TwoByTwo,
    /// Six pieces.
    #[serde(rename = "2x3")]
    TwoByThree,
}

/// Two pieces, one above the other.
#[derive(Clone, Copy)]
struct Domino {
    pieces: [u8; 2],
    /// The same domino after half a turn.
    turned: u32,
    /// The shelf of those that can lie to its right, unless that side is grey.
    next: Option<u16>,
    starts_grey: bool,
    /// Where it stands itself, unless its left side is grey.
    place: Option<(u16, usize)>,
}

/// The dominoes with one left side, as bit sets.
#[derive(Default)]
struct Shelf {
    dominoes: Vec<u32>,
    words: usize,
    /// By piece, `words` each.
    holding: Vec<u64>,
    ending_grey: Vec<u64>,
}

/// Every domino of a puzzle.
pub(crate) struct Dominoes {
    all: Vec<Domino>,
    shelves: Vec<Shelf>,
    by_piece: Vec<Vec<u32>>,
}

impl Dominoes {
    pub fn new(puzzle: &Puzzle) -> Dominoes {
        let count = puzzle.pieces().len();
        let turned = |at: usize| puzzle.pieces()[at / 4].turned(at as u8 % 4);
        let grey = |quad: Quad, side: Side| quad[side] == GREY;
        let stack = |&(upper, lower): &(usize, usize)| {
            let (top, bottom) = (turned(upper), turned(lower));
            upper / 4 != lower / 4
                && top[Side::Down] == bottom[Side::Up]
                && !grey(top, Side::Down)
                && !(grey(top, Side::Up) && grey(bottom, Side::Down))
                && [Side::Left, Side::Right].iter().all(|&side| grey(top, side) == grey(bottom, side))
        };
        let pairs: Vec<_> =
            (0..4 * count).flat_map(|upper| (0..4 * count).map(move |lower| (upper, lower))).filter(stack).collect();

        let mut dominoes = Dominoes { all: Vec::new(), shelves: Vec::new(), by_piece: vec![Vec::new(); count] };
        let mut shelf_ids = HashMap::new();
        for (id, &(upper, lower)) in (0..).zip(&pairs) {
            let (top, bottom) = (turned(upper), turned(lower));
            let [own, next] = [Side::Left, Side::Right].map(|side| {
                let (key, fresh) =
                    ((top[side], bottom[side], grey(top, Side::Up), grey(bottom, Side::Down)), shelf_ids.len());
                (!grey(top, side)).then(|| *shelf_ids.entry(key).or_insert(fresh as u16))
            });
            dominoes.shelves.resize_with(shelf_ids.len(), Shelf::default);
            let place = own.map(|own| {
                let shelf = &mut dominoes.shelves[usize::from(own)].dominoes;
                shelf.push(id);
                (own, shelf.len() - 1)
            });
            let turned = pairs.binary_search(&(lower ^ 2, upper ^ 2)).expect("a domino can be turned") as u32;
            let pieces = [upper, lower].map(|at| (at / 4) as u8);
            dominoes.all.push(Domino { pieces, turned, next, starts_grey: own.is_none(), place });
            pieces.iter().for_each(|&piece| dominoes.by_piece[usize::from(piece)].push(id));
        }
        for shelf in &mut dominoes.shelves {
            shelf.words = shelf.dominoes.len().div_ceil(64);
            (shelf.holding, shelf.ending_grey) = (vec![0; count * shelf.words], vec![0; shelf.words]);
            for (at, &id) in shelf.dominoes.iter().enumerate() {
                let domino = dominoes.all[id as usize];
                for piece in domino.pieces {
                    shelf.holding[usize::from(piece) * shelf.words + at / 64] |= 1 << (at % 64);
                }
                shelf.ending_grey[at / 64] |= u64::from(domino.next.is_none()) << (at % 64);
            }
        }
        dominoes
    }
}

/// A group of pieces, with the dominoes that it can make.
pub(crate) struct Tilings<'a> {
    dominoes: &'a Dominoes,
    members: Vec<bool>,
    /// By shelf, the dominoes of two members.
    alive: Vec<Vec<u64>>,
}

impl<'a> Tilings<'a> {
    pub fn new(dominoes: &'a Dominoes) -> Tilings<'a> {
        let alive = dominoes.shelves.iter().map(|shelf| vec![0; shelf.words]).collect();
        Tilings { dominoes, members: vec![false; dominoes.by_piece.len()], alive }
    }

    pub fn contains(&self, piece: usize) -> bool {
        self.members[piece]
    }

    /// Adds the piece, or takes it out.
    pub fn toggle(&mut self, piece: usize) {
        self.members[piece] ^= true;
        for &id in &self.dominoes.by_piece[piece] {
            let domino = &self.dominoes.all[id as usize];
            if let Some((shelf, at)) = domino.place.filter(|_| self.partner_is_member(domino, piece)) {
                self.alive[usize::from(shelf)][at / 64] ^= 1 << (at % 64);
            }
        }
    }

    fn partner_is_member(&self, domino: &Domino, piece: usize) -> bool {
        let [top, bottom] = domino.pieces.map(usize::from);
        self.members[top ^ bottom ^ piece]
    }

    /// The blocks that the piece makes with members, whether or not it is one itself: what the
    /// group's count gains with it.
    pub fn through(&self, piece: usize, block: Block) -> u64 {
        let own = self.dominoes.by_piece[piece].iter().map(|&id| &self.dominoes.all[id as usize]);
        let blocks = own.filter(|domino| self.partner_is_member(domino, piece)).map(|domino| {
            let [top, bottom] = domino.pieces;
            // Half a turn takes the blocks that start with the piece to those that end with it.
            if block == Block::TwoByTwo {
                return 2 * self.endings(domino, domino.starts_grey, [top, bottom]);
            }
            let mut blocks = 0;
            self.for_each_next(domino, |middle| {
                blocks +=
                    2 * self.endings(middle, domino.starts_grey, [top, bottom, middle.pieces[0], middle.pieces[1]]);
            });
            if usize::from(top) == piece {
                self.for_each_next(&self.dominoes.all[domino.turned as usize], |first| {
                    blocks +=
                        2 * self.endings(domino, first.next.is_none(), [top, bottom, first.pieces[0], first.pieces[1]]);
                });
            }
            blocks
        });
        blocks.sum()
    }

    fn for_each_next(&self, domino: &Domino, mut visit: impl FnMut(&Domino)) {
        let Some(next) = domino.next.map(usize::from) else { return };
        let shelf = &self.dominoes.shelves[next];
        for (word, alive) in self.alive[next].iter().enumerate() {
            let mut free = alive & !shelf.held(word, domino.pieces);
            while free != 0 {
                visit(&self.dominoes.all[shelf.dominoes[64 * word + free.trailing_zeros() as usize] as usize]);
                free &= free - 1;
            }
        }
    }

    /// The dominoes that can end a block after this one.
    fn endings<const N: usize>(&self, domino: &Domino, starts_grey: bool, used: [u8; N]) -> u64 {
        let Some(next) = domino.next.map(usize::from) else { return 0 };
        let shelf = &self.dominoes.shelves[next];
        let free = |(word, alive): (usize, &u64)| {
            let barred = shelf.held(word, used) | if starts_grey { shelf.ending_grey[word] } else { 0 };
            u64::from((alive & !barred).count_ones())
        };
        self.alive[next].iter().enumerate().map(free).sum()
    }
}

impl Shelf {
    fn held<const N: usize>(&self, word: usize, pieces: [u8; N]) -> u64 {
        pieces.iter().fold(0, |held, &piece| held | self.holding[usize::from(piece) * self.words + word])
    }
}

/// Counts the blocks of any groups of one puzzle.
pub struct TilingCounter(pub(crate) Dominoes);

impl TilingCounter {
    /// Lists the puzzle's dominoes, from which blocks are built.
    pub fn new(puzzle: &Puzzle) -> TilingCounter {
        TilingCounter(Dominoes::new(puzzle))
    }

    /// The pieces count from 0. A number that is no piece of the puzzle tiles nothing.
    pub fn count(&self, pieces: impl IntoIterator<Item = usize>, block: Block) -> u64 {
        let mut group = Tilings::new(&self.0);
        let gained = |piece| {
            if piece >= self.0.by_piece.len() || group.contains(piece) {
                return 0;
            }
            group.toggle(piece);
            group.through(piece, block)
        };
        pieces.into_iter().map(gained).sum()
    }
}

#[cfg(test)]
mod tests {
    use eii_format::official::{self, Clues};
    use eii_format::{Size, generate};

    use super::*;

    #[test]
    fn the_official_counts_are_the_published_ones() {
        let counter = TilingCounter::new(&official::puzzle(Clues::None));
        let count = |pieces: std::ops::Range<usize>| counter.count(pieces, Block::TwoByTwo);
        let inner = count(60..256);
        assert_eq!(inner, 4_059_952);
        assert_eq!(counter.count((60..256).filter(|&piece| piece != 138), Block::TwoByTwo), 3_980_912);
        assert_eq!(count(4..256) - inner, 292_012);
        assert_eq!(count(0..256) - count(4..256), 5_248);
    }

    /// Lays the block cell by cell, column after column.
    fn naive(pieces: &[Quad], columns: usize, laid: &mut Vec<(usize, Quad)>) -> u64 {
        let at = laid.len();
        if at == 2 * columns {
            let greys = |cells: &[usize], side: Side| cells.iter().filter(|&&cell| laid[cell].1[side] == GREY).count();
            let (upper, lower): (Vec<usize>, Vec<usize>) = (0..at).partition(|cell| cell % 2 == 0);
            let (up, down) = (greys(&upper, Side::Up), greys(&lower, Side::Down));
            let (left, right) = (greys(&[0, 1], Side::Left), greys(&[at - 2, at - 1], Side::Right));
            let whole = up % columns == 0 && down % columns == 0 && left % 2 == 0 && right % 2 == 0;
            return u64::from(whole && up * down == 0 && left * right == 0);
        }
        let mut blocks = 0;
        for (piece, turns) in (0..pieces.len()).flat_map(|piece| (0..4).map(move |turns| (piece, turns))) {
            let quad = pieces[piece].turned(turns);
            let meets = |cell: usize, side: Side| quad[side] != GREY && quad[side] == laid[cell].1[side.opposite()];
            if (at.is_multiple_of(2) || meets(at - 1, Side::Up))
                && (at < 2 || meets(at - 2, Side::Left))
                && laid.iter().all(|other| other.0 != piece)
            {
                laid.push((piece, quad));
                blocks += naive(pieces, columns, laid);
                laid.pop();
            }
        }
        blocks
    }

    #[test]
    fn both_counts_equal_a_naive_one() {
        let puzzle = generate::planted(Size::new(5, 4).unwrap(), 2, 3, 7).unwrap().puzzle;
        let counter = TilingCounter::new(&puzzle);
        for (block, columns) in [(Block::TwoByTwo, 2), (Block::TwoByThree, 3)] {
            let expected = naive(puzzle.pieces(), columns, &mut Vec::new());
            assert!(expected > 1000);
            assert_eq!(counter.count(0..20, block), expected);
        }
    }
}
