//! The colour term: for each colour, the logarithm of the ways to match up its remaining sides.
//!
//! It rewards running a colour out, and it knows parity. Theory gives the count, and a lesson
//! bends it through the features of [`shape`].

use super::lesson::{FRAME, INNER, Vector};
use crate::beam::plan::tallies::{Counts, SideChange, Tallies};
use crate::beam::state::{SLIPS, State, TALLIES, Value, bounded_term, fixed};
use crate::colour_value;

/// By tally, its counts and the term that theory gives them.
pub struct Theory(Vec<Option<(Counts, f64)>>);

/// By open and unused sides of a colour, the ways to give each open side an unused one and to pair up the rest. An
/// open side may stay unmatched at one weight, and an unused one at another.
fn ways(most: usize, lost_open: f64, lost_unused: f64) -> Vec<Vec<f64>> {
    let mut pairings = vec![1.0, lost_unused];
    (2..=most)
        .for_each(|sides| pairings.push(lost_unused * pairings[sides - 1] + (sides - 1) as f64 * pairings[sides - 2]));
    let one_more_open = |fewer: &Vec<f64>| {
        let met = |unused: usize| unused as f64 * fewer[unused.saturating_sub(1)];
        Some(Vec::from_iter((0..fewer.len()).map(|unused| lost_open * fewer[unused] + met(unused))))
    };
    std::iter::successors(Some(pairings), one_more_open).take(most + 1).collect()
}

impl Theory {
    /// `spare` are the weights of [spare sides](super::spare).
    pub fn new(tallies: &Tallies, unmatched: f64, spare: [f64; 2]) -> Theory {
        let tables = spare.map(|spare| ways(tallies.open_side().into(), unmatched, libm::hypot(unmatched, spare)));
        let term = |Counts { frame, unused, open }| match frame && spare[1] == 0.0 {
            // By trial, a whole frame counts a little more than theory says, and an odd number of sides
            // costs extra because it means a slip to come.
            true => 1.2 * colour_value::frame(unused, open, 4.0) - 0.8 * ((unused + open) % 2) as f64,
            false => libm::log(tables[usize::from(frame)][open][unused]),
        };
        Theory(tallies.counts.iter().map(|counts| counts.map(|counts| (counts, term(counts)))).collect())
    }

    /// Adds the features of these states, each with its share, for learning.
    pub fn add_features(&self, states: &[(&State, f64)], sum: &mut Vector) {
        let mut by_tally = vec![0.0; self.0.len()];
        for (state, share) in states {
            state.tally[1..SLIPS].iter().for_each(|&tally| by_tally[usize::from(tally)] += share);
        }
        for (colour, share) in self.0.iter().zip(by_tally).filter(|&(_, share)| share != 0.0) {
            let features = colour.iter().copied().flat_map(shape);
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
    pub theory: Theory,
    pub by_tally: Vec<Value>,
    /// What a change adds to the term, by change and then by tally.
    pub gains: Vec<i16>,
}

impl Colours {
    pub fn new(tallies: &Tallies, theory: Theory, lesson: &Vector) -> Colours {
        let taught = |colour| shape(colour).map(|(place, amount)| lesson[place] * amount).sum::<f64>();
        let by_tally: Vec<Value> =
            theory.0.iter().map(|colour| colour.map_or(0, |colour| fixed(colour.1 + taught(colour)))).collect();
        let gain = |change, before: usize| {
            let after = before.checked_add_signed(tallies.shift(change).into()).filter(|_| before != 0)?;
            Some(bounded_term(by_tally.get(after)? - by_tally[before]))
        };
        let tables = SideChange::ALL.map(|change| (0..by_tally.len()).map(move |at| gain(change, at).unwrap_or(0)));
        Colours { gains: tables.into_iter().flatten().collect(), by_tally, theory }
    }

    /// The term from scratch.
    #[inline(always)]
    pub fn evaluate(&self, tally: &[u16; TALLIES]) -> Value {
        tally[1..SLIPS].iter().map(|&tally| self.by_tally[usize::from(tally)]).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_cases_equal_a_count_by_hand() {
        let table = ways(6, 0.5, 0.25);
        assert_eq!([table[0][0], table[0][1], table[0][2], table[1][0]], [1.0, 0.25, 1.0625, 0.5]);
        // The two sides meet, or both are lost.
        assert_eq!(table[1][1], 1.0 + 0.5 * 0.25);
        // Six sides pair up in 5 * 3 ways when none may stay unmatched.
        assert_eq!(ways(6, 0.0, 0.0)[0][6], 15.0);
    }
}
