//! The tuner: it measures each candidate order in a real run, and lets the Markov chain find the
//! best slip array for each.

use eii_constants::{Constants, FillOrder, Origin, SlipArray};
use eii_format::Puzzle;

use super::{Backtracker, Breaks, Chain, Choices, Corner, Measurement, Path, PlanError, ThresholdTuner};

/// Measuring is noisy, so another order must be this many times better to be taken.
const CLEARLY_BETTER: f64 = 1.5;

/// No slip opens this many rows or more before the first of the array that was measured, as the
/// chances there would be guesses.
const ROWS_AHEAD: usize = 1;

/// Finds the order and the slip array that reach a score soonest.
pub struct Tuner<'a> {
    /// The puzzle to tune for.
    pub puzzle: &'a Puzzle,
    /// The method, which must read its order and slip array from the constants.
    pub choices: &'a Choices,
    /// The score to reach.
    pub target: u32,
    /// The teeth of the combs to try besides the order in the constants.
    pub teeth: &'a [usize],
    /// Whether and how to set the score thresholds anew, for each order.
    pub pilot: Option<ThresholdTuner>,
}

/// One order with its best array.
pub struct Candidate {
    /// `None` for the order in the constants.
    pub teeth: Option<usize>,
    /// The tables that were set: the array, the order if it is new, and any thresholds.
    pub tables: Constants,
    /// The chain that was measured along this order.
    pub chain: Chain,
    /// The boards of the target score or more for each node, with the array that was measured.
    pub rate_before: f64,
    /// The same with the best array.
    pub rate: f64,
}

impl Tuner<'_> {
    /// All the candidates, the chosen one first. `measure` makes a real run of a method.
    pub fn tune(
        &self,
        constants: &Constants,
        mut measure: impl FnMut(&Backtracker) -> Result<Measurement, PlanError>,
        mut piloted: impl FnMut(u64),
    ) -> Result<Vec<Candidate>, PlanError> {
        let size = self.puzzle.size();
        if self.choices.breaks != Breaks::SlipArray || self.choices.path != Path::Constants {
            return Err(PlanError(
                "only a method that reads its order and slip array from the constants can be tuned".into(),
            ));
        }
        let given = Backtracker::new(self.puzzle, self.choices, constants)?.plan.path;
        let comb = |from, teeth| Path::Comb { from, teeth }.cells(size).unwrap_or_default();
        let corners = [Corner::BottomLeft, Corner::BottomRight, Corner::TopLeft, Corner::TopRight];
        let from = corners.into_iter().find(|&from| comb(from, 0)[0] == given[0]).unwrap_or(Corner::BottomLeft);
        let others = self.teeth.iter().filter(|&&teeth| comb(from, teeth) != given).map(|&teeth| Some(teeth));

        let mut candidates: Vec<Candidate> = Vec::new();
        let mut first: Option<Measurement> = None;
        for teeth in [None].into_iter().chain(others) {
            let fill_order = teeth.map(|teeth| FillOrder::new(size, comb(from, teeth), Origin::Unstated));
            let mut tables = Constants { fill_order, ..Constants::default() };
            if let Some(pilot) = &self.pilot {
                let constants = constants.clone().with(tables.clone());
                tables.score_thresholds =
                    Some(pilot.thresholds(self.puzzle, self.choices, &constants, &mut piloted)?);
            }
            let method = Backtracker::new(self.puzzle, self.choices, &constants.clone().with(tables.clone()))?;
            let mut measurement = measure(&method)?;
            let common = given.iter().zip(&method.plan.path).take_while(|(a, b)| a == b).count();
            match &first {
                Some(first) => measurement.share_start(first, common),
                None => first = Some(measurement.clone()),
            }
            match Chain::new(&method, &measurement) {
                Ok(chain) => candidates.push(self.best_array(&method, chain, teeth, tables)),
                Err(error) if teeth.is_none() => return Err(error),
                // An order that never filled the board cannot be compared, so it is left out.
                Err(_) => {}
            }
        }
        let merit = |it: &Candidate| it.rate * if it.teeth.is_none() { CLEARLY_BETTER } else { 1.0 };
        candidates.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        Ok(candidates)
    }

    fn best_array(&self, method: &Backtracker, chain: Chain, teeth: Option<usize>, mut tables: Constants) -> Candidate {
        let plan = &method.plan;
        // No slip may open before the thresholds end: it would cut them short, and the chances were
        // measured with them in force.
        let measured_from = plan.slips.strict_depths().saturating_sub(ROWS_AHEAD * plan.size().width());
        let opens = chain.best_array(self.target, measured_from.max(plan.scored_depths().end));
        let [rate_before, rate] =
            [chain.measured_array(), &opens].map(|opens| chain.forecast(opens).at_least(self.target));
        tables.slip_array = Some(SlipArray::new(opens, Origin::Unstated));
        Candidate { teeth, tables, chain, rate_before, rate }
    }
}
