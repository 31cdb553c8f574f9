//! Value orders: which of the pieces that fit a cell is tried first.

use eii_format::{Colour, GREY, MAX_COLOUR};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::moves::{Move, Pieces};
use super::verhaard::pruning::Classes;

/// All but `Listed` break ties at random. A piece that fits always goes before one that slips.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValueOrder {
    /// In the order of the puzzle's list. That would repeat the same search, so tries after the first
    /// are in a random order.
    Listed,
    /// In a random order for each try.
    Seeded,
    /// The pieces whose colours the fewest sides have go first.
    RareColours,
    /// The pieces with the most sides of these colours go first.
    Colours(Vec<Colour>),
    /// The worst pieces of the try's group go first, then the other bad ones, and the precious last.
    Groups,
}

impl ValueOrder {
    pub(crate) fn moves(&self, pieces: &Pieces, classes: &Classes, first_try: bool, rng: &mut impl Rng) -> Vec<Move> {
        let mut moves = pieces.free.clone();
        if *self != ValueOrder::Listed || !first_try {
            moves.shuffle(rng);
        }
        match self {
            ValueOrder::Listed | ValueOrder::Seeded => {}
            ValueOrder::RareColours => {
                let mut sides = [0; MAX_COLOUR as usize + 1];
                moves.iter().for_each(|&of| sides[usize::from(pieces.quad(of).0[0])] += 1);
                sides[usize::from(GREY)] = 0;
                moves
                    .sort_by_key(|&of| pieces.quad(of).0.iter().map(|&colour| sides[usize::from(colour)]).sum::<u32>());
            }
            ValueOrder::Colours(colours) => {
                moves.sort_by_key(|&of| pieces.quad(of).0.iter().filter(|colour| !colours.contains(colour)).count());
            }
            ValueOrder::Groups => moves.sort_by_key(|of| {
                let piece = of.piece();
                (!classes.counted.contains(piece), classes.good.contains(piece), classes.precious.contains(piece))
            }),
        }
        moves
    }
}
