//! The colour term: for each colour, the logarithm of the ways to match up its remaining sides.
//!
//! It rewards running a colour out, and it knows parity. Theory gives the count, and a lesson
//! bends it through the features of [`shape`].

use std::collections::BTreeMap;

use super::lesson::{FRAME, INNER, Vector};
use crate::beam::plan::position::Position;
use crate::beam::plan::tallies::{Counts, SideChange, Tallies};
use crate::beam::state::{SLIPS, State, Value, bounded_term, fixed};
use crate::colour_value;

/// By tally, its counts and the term that theory gives them. It is slow to make, so all epochs share it.
pub struct Theory(Vec<Option<(Counts, f64)>>);

impl Theory {
    pub fn new(tallies: &Tallies, unmatched: f64) -> Theory {
        let term = |Counts { frame, unused, open }| match frame {
            // By trial, the frame counts a little more than theory says, and an odd number of sides
            // costs extra because it means a slip to come.
            true => 1.2 * colour_value::frame(unused, open, 4.0) - 0.8 * ((unused + open) % 2) as f64,
            false => colour_value::inner(unused, open, unmatched),
        };
        Theory(tallies.counts.iter().map(|counts| counts.map(|counts| (counts, term(counts)))).collect())
    }

    /// Adds the features of these states, each with its share, for learning.
    pub fn add_features<'a>(&self, states: impl Iterator<Item = (&'a State, f64)>, sum: &mut Vector) {
        let mut by_tally = BTreeMap::<u16, f64>::new();
        for (state, share) in states {
            state.tally[1..SLIPS].iter().for_each(|&tally| *by_tally.entry(tally).or_default() += share);
        }
        for (tally, share) in by_tally {
            let features = self.0[usize::from(tally)].into_iter().flat_map(shape);
            features.for_each(|(place, amount)| sum[place] += share * amount);
        }
    }
}

/// The features of one colour's counts: the theory's term itself, some smooth shapes, and a feature of
/// their own for the small counts, where the theory is least sure.
fn shape((Counts { frame, unused, open }, theory): (Counts, f64)) -> impl Iterator<Item = (usize, f64)> {
    let (x, y) = (unused as f64, open as f64);
    let smooth = [theory, x * x / 50.0, x * y / 20.0, y * y / 8.0, libm::log(x + 1.0), ((unused + open) % 2) as f64];
    let spare = (unused + 3).saturating_sub(open);
    let small = match frame {
        true => [(unused < 8 && open < 3).then_some(6 + 3 * unused + open), None, None, None],
        false => [
            (unused < 10).then_some(6 + unused),
            (spare < 13).then_some(16 + spare),
            (open < 5).then_some(29 + open),
            (unused < 6 && open < 5).then_some(34 + 5 * unused + open),
        ],
    };
    let all = smooth.into_iter().enumerate().chain(small.into_iter().flatten().map(|place| (place, 1.0)));
    all.map(move |(place, amount)| (place + if frame { FRAME } else { INNER }, amount))
}

/// The colour term of one epoch.
pub struct Colours {
    pub by_tally: Vec<Value>,
    /// What a change adds to the term, by change and then by tally.
    pub gains: Vec<i16>,
}

impl Colours {
    pub fn new(tallies: &Tallies, theory: &Theory, lesson: &Vector) -> Colours {
        let taught = |colour| shape(colour).map(|(place, amount)| lesson[place] * amount).sum::<f64>();
        let by_tally: Vec<Value> =
            theory.0.iter().map(|colour| colour.map_or(0, |colour| fixed(colour.1 + taught(colour)))).collect();
        let gain = |change, before: usize| {
            let after = before.checked_add_signed(tallies.shift(change).into()).filter(|_| before != 0)?;
            Some(bounded_term(by_tally.get(after)? - by_tally[before]))
        };
        let tables = SideChange::ALL.map(|change| (0..theory.0.len()).map(move |at| gain(change, at).unwrap_or(0)));
        Colours { gains: tables.into_iter().flatten().collect(), by_tally }
    }

    /// The term from scratch.
    pub fn evaluate(&self, position: &Position) -> Value {
        position.tally[1..SLIPS].iter().map(|&tally| self.by_tally[usize::from(tally)]).sum()
    }
}
