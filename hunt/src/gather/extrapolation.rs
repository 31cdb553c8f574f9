//! The time to the next score, extrapolated from a hunt's own ladder.
//!
//! Each rung is taken to be rarer than the one below by the same factor, which is fitted to the
//! families of the top rungs by maximum likelihood.

use eii_format::MAX_PIECES;
use eii_format::family::Ladder;
use serde::Serialize;

use crate::store::{MARGIN, MOST_OF_A_SCORE};

/// The work that a hunt is likely to need for a score one above its best.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extrapolation {
    /// The next score.
    pub score: u32,
    /// The mean work to reach it.
    pub core_seconds: f64,
    /// Two standard errors of the fitted factor either way.
    pub range: (f64, f64),
    /// How many times rarer each rung is than the one below.
    pub factor: f64,
    /// The families that were fitted.
    pub families: u64,
    /// The least score among them.
    pub from: u32,
    /// Whether that rung may have filled up, in which case the true time is longer.
    pub at_least: bool,
}

impl Extrapolation {
    /// With fewer families than this, the fit says nothing.
    pub const FEWEST_FAMILIES: u64 = 10;

    /// Extrapolates a ladder that took so much work. It is `None` if the ladder has too little to go on.
    pub fn new(ladder: &Ladder, core_seconds: f64) -> Option<Extrapolation> {
        let best = *ladder.keys().next_back().filter(|&&best| best <= 2 * MAX_PIECES as u32)?;
        // Further down, and on a rung that filled up, a run has stopped saving what it finds.
        let is_whole = |score: &u32| ladder.get(score).is_none_or(|rung| rung.boards < MOST_OF_A_SCORE as u64);
        let whole = (best.saturating_sub(MARGIN)..best).rev().take_while(is_whole).last();
        let from = whole.unwrap_or(best.checked_sub(1)?);
        let families = families_from(ladder, from);
        let steps_up: u64 = (from + 1..=best).map(|score| families_from(ladder, score)).fold(0, u64::saturating_add);
        if families < Self::FEWEST_FAMILIES || steps_up == 0 || core_seconds <= 0.0 {
            return None;
        }
        let (chance, steps) = (steps_up as f64 / (families as f64 + steps_up as f64), f64::from(best + 1 - from));
        let time = core_seconds / (families as f64 * chance.powf(steps));
        let spread = (2.0 * steps * ((1.0 - chance) / steps_up as f64).sqrt()).exp();
        let range = (time / spread, time * spread);
        let (factor, at_least) = (1.0 / chance, whole.is_none());
        Some(Extrapolation { score: best + 1, core_seconds: time, range, factor, families, from, at_least })
    }
}

fn families_from(ladder: &Ladder, score: u32) -> u64 {
    ladder.range(score..).map(|(_, rung)| rung.families).fold(0, u64::saturating_add)
}

#[cfg(test)]
mod tests {
    use eii_format::family::Rung;

    use super::*;

    fn ladder(rungs: &[(u32, u64)]) -> Ladder {
        rungs
            .iter()
            .map(|&(score, families)| (score, Rung { boards: families, families, approximate: false }))
            .collect()
    }

    #[test]
    fn a_tenfold_ladder_takes_ten_times_as_long_for_its_next_rung() {
        let next = Extrapolation::new(&ladder(&[(455, 3), (461, 900), (462, 90), (463, 10)]), 1000.0).unwrap();
        assert_eq!((next.score, next.from, next.families), (464, 461, 1000));
        assert!((next.factor - 10.0).abs() < 0.1 && (next.core_seconds - 1000.0).abs() < 40.0, "{next:?}");
        assert!(next.range.0 < 700.0 && next.range.1 > 1500.0);
    }

    #[test]
    fn a_rung_that_filled_up_is_left_out() {
        let next = Extrapolation::new(&ladder(&[(461, 1000), (462, 900), (463, 100)]), 1000.0).unwrap();
        assert_eq!((next.from, next.at_least), (462, false));
        assert!(Extrapolation::new(&ladder(&[(462, 1000), (463, 100)]), 1000.0).unwrap().at_least);
    }

    #[test]
    fn a_few_families_give_no_extrapolation() {
        assert_eq!(Extrapolation::new(&ladder(&[(461, 5), (462, 1)]), 1000.0), None);
    }
}
