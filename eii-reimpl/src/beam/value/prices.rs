//! What each move of one step adds to a value, in the form that the kernels read.

use std::rc::Rc;

use super::noise::Noise;
use super::outlook::NextKey;
use super::valuation::{StepTerms, Valuation};
use crate::beam::plan::lists::Lists;
use crate::beam::plan::moves::{Lookups, Moves};
use crate::beam::plan::steps::Step;
use crate::beam::plan::tallies::{SideChange, Tallies};
use crate::beam::state::{MOVE_IDS, State, TALLIES, Value};

/// All that the loops of one step read.
pub struct Prices<'a> {
    pub step: &'a Step,
    pub terms: &'a StepTerms,
    pub tallies: &'a Tallies,
    pub valuation: &'a Valuation,
    pub slip: Value,
    /// The depth from which this pass slips.
    pub first_slip: usize,
    pub lists: Rc<Lists>,
    pub moves: Rc<PricedMoves>,
    /// What is added to a child's rank, by the label of the next cell's other key and the slot of
    /// the key that the move sets.
    pub outlook: Rc<Vec<[i16; TALLIES]>>,
    pub next_key: NextKey,
}

impl Prices<'_> {
    /// What a move adds besides the colour term and its slips, to a parent whose neighbours' sides are
    /// off the tallies already. A GPU values every move in this way.
    #[inline(always)]
    pub fn covered_bonus(&self, id: usize) -> i16 {
        let covering = self.moves.slipping[id].lookups.slots[..self.step.moves.neighbours].iter();
        self.moves.matching[id].bonus
            + covering.map(|&slot| self.valuation.weights.open[usize::from(slot)]).sum::<i16>()
    }

    /// Brings the values of the states that this step has just made up to date.
    #[inline(always)]
    pub fn update(&self, states: &mut [State]) {
        self.valuation.update(self.terms, self.tallies, self.first_slip, states);
    }
}

/// By move, all that valuing it takes, side by side in memory.
#[derive(Clone)]
pub struct PricedMoves {
    pub matching: [Matching; MOVE_IDS],
    pub slipping: [Slipping; MOVE_IDS],
}

/// A move that matches all its neighbours.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Matching {
    /// For the two sides that are not keys.
    pub lookups: Lookups<2>,
    /// What it adds besides the colour term.
    pub bonus: i16,
}

/// A move that may slip.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Slipping {
    pub lookups: Lookups<4>,
    /// What it adds besides the colour term. Its slips on pins that are not keys are paid for here.
    pub bonus: i16,
    /// The labels of its keys, and [`Slipping::SLIPS_ON_PIN`].
    pub keys: u16,
}

impl Slipping {
    /// No label has its top bit set, so this bit is free.
    pub const SLIPS_ON_PIN: u16 = 1 << 7;
}

impl PricedMoves {
    pub fn new(moves: &Moves, valuation: &Valuation, slip: Value, noise: &Noise) -> PricedMoves {
        let mut priced = PricedMoves {
            matching: [Matching { lookups: Lookups::NONE, bonus: 0 }; MOVE_IDS],
            slipping: [Slipping { lookups: Lookups::NONE, bonus: 0, keys: 0 }; MOVE_IDS],
        };
        for id in moves.ids.iter().map(|&id| usize::from(id)) {
            let (weights, lookups, pin_slips) = (&valuation.weights, moves.slipping_lookups[id], moves.pin_slips[id]);
            let bonus = |changes: [SideChange; 4]| {
                let open =
                    |side: usize| changes[side].counts().1 as i16 * weights.open[usize::from(lookups.slots[side])];
                weights.pieces[id / 4] + noise.pieces[id / 4] + (0..4).map(open).sum::<i16>()
            };
            let [first, second, ..] = moves.labels[id];
            let keys = u16::from_le_bytes([first, second]) | if pin_slips > 0 { Slipping::SLIPS_ON_PIN } else { 0 };
            priced.matching[id] =
                Matching { lookups: moves.matching_lookups[id], bonus: bonus(moves.matching_changes) };
            priced.slipping[id] =
                Slipping { lookups, bonus: bonus(moves.slipping_changes) - slip as i16 * i16::from(pin_slips), keys };
        }
        priced
    }
}
