//! What a row's search needs to know of each parent, which is the root of some fillings.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::beam::cpu::intake::Parents;
use crate::beam::pass::Pass;
use crate::beam::plan::rows::{Place, ROW};
use crate::beam::plan::steps::Source;
use crate::beam::plan::tallies::{Label, SideChange};
use crate::beam::state::{SLIPS, State, TALLIES, Value};
use crate::beam::value::colours::Colours;
use crate::piece_set::PieceSet;
use crate::simd::{SCORES, Scores};

#[derive(Clone, Copy, Zeroable)]
pub struct Root {
    /// By [fate](super::columns::Fate) and by label, what a side adds to the colour term.
    pub gains: [Scores; 3],
    /// The unused pieces. A vector of scores is as large as two sets.
    pub unused: [PieceSet; 2],
    /// The label that it shows to each cell, and its tallies once those are met.
    pub shown: [Label; ROW],
    tally: [u16; TALLIES],
    /// Its value with those tallies, and without the colour term.
    pub base: Value,
    pub bare: Value,
    /// Its place in the layer.
    pub place: u32,
}

/// The colour term of one tally, and what a side adds to it by being opened or joined.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Worth {
    opened: i16,
    joined: i16,
    term: Value,
}

/// Makes the roots of one row.
pub struct Rooter<'a> {
    pub parents: &'a Parents<'a>,
    pub colours: &'a Colours,
    /// For each cell, where a parent shows a label to it, and which of `falls` is for its label 0.
    olders: [(Source, u8); ROW],
    /// By change and by label, what meeting a side takes off the tallies.
    falls: Box<[[u16; TALLIES]; 256]>,
    /// By tally.
    worth: Vec<Worth>,
}

impl<'a> Rooter<'a> {
    pub fn new(pass: Pass<'a>, row: &Range<usize>, parents: &'a Parents<'a>) -> Rooter<'a> {
        let (tallies, steps, colours) =
            (&*pass.plan.tallies, &pass.plan.steps[row.clone()], &pass.valuation(row).colours);
        let (mut olders, mut falls) = ([Default::default(); ROW], Box::new([[0; TALLIES]; 256]));
        for (at, step) in steps.iter().enumerate() {
            let key = Place::of(steps, at).older();
            let (change, first) =
                (step.moves.matching_changes[key], step.moves.matching_changes[key] as usize * SCORES);
            olders[at] = (step.sources[key], first as u8);
            for slot in (1..SLIPS).filter(|&label| tallies.slot(label as Label) != 0) {
                falls[first + slot][slot] = tallies.shift(change).unsigned_abs();
            }
        }
        let gain = |change, tally: usize| colours.gains[usize::from(tallies.table(change)) + tally];
        let worth = |(tally, &term): (usize, &Value)| {
            let opened = gain(SideChange::Opened, tally);
            let met = gain(SideChange::Met, tally.wrapping_add_signed(tallies.shift(SideChange::Opened).into()));
            Worth { opened, joined: opened + met, term }
        };
        let worth = [Worth::default()].into_iter().chain(colours.by_tally.iter().enumerate().skip(1).map(worth));
        Rooter { parents, colours, olders, falls, worth: worth.collect() }
    }

    /// A state's tallies once the row has met the labels that it shows, which this writes down.
    #[inline(always)]
    pub fn meet(&self, state: &State, shown: &mut [Label; ROW]) -> [u16; TALLIES] {
        let mut tally = state.tally;
        for (shown, &(source, first)) in shown.iter_mut().zip(&self.olders) {
            *shown = source.label(state);
            let falls = &self.falls[usize::from(first.wrapping_add(*shown))];
            // A colour may have too few sides left, but then the root has no filling.
            tally = std::array::from_fn(|slot| tally[slot].saturating_sub(falls[slot]));
        }
        tally
    }

    /// Makes a root of each parent at those places. Short loops keep more of them in flight than a long one would.
    #[inline(always)]
    pub fn make(&self, places: &[u32], roots: &mut [Root]) {
        for (&place, root) in places.iter().zip(&mut *roots) {
            let state = &self.parents.states[place as usize];
            (root.tally, root.unused, root.place) = (self.meet(state, &mut root.shown), [state.unused; 2], place);
        }
        for root in &mut *roots {
            let state = &self.parents.states[root.place as usize];
            root.bare = Value::from(self.parents.value(state)) - self.colours.evaluate(&state.tally);
        }
        for root in roots {
            let ([_, opened, joined], mut base) = (&mut root.gains, root.bare);
            for slot in 1..SLIPS {
                let worth = &self.worth[usize::from(root.tally[slot])];
                (opened.0[slot], joined.0[slot]) = (worth.opened, worth.joined);
                base += worth.term;
            }
            root.base = base;
        }
    }
}
