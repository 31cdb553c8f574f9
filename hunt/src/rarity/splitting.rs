//! Multilevel splitting, with merits as the levels.
//!
//! The chance of a rung is that of the rung below, times the share of its finds that go one further.
//! Each share starts from a prior, which Bayes' rule corrects by the trials that did and did not go further.

use std::f64::consts::SQRT_2;

use eii_format::{Flaw, Goal};

/// Nine tenths of a normal distribution lie within this many deviations of its mean.
pub const NINE_TENTHS: f64 = 1.645;

/// The scale of the error in the logarithm of a prior share. It follows Student's law with this many degrees of
/// freedom, whose long tails let the real finds overrule a prior that is far off.
const PRIOR_ERROR: f64 = 0.3;
const FREEDOM: f64 = 3.0;

/// The ratio between two rungs for which that error holds.
const USUAL_RATIO: f64 = 20.0;

/// A prior is taken from the trials themselves, so it has a further error of this over their number.
const ERROR_OF_FEW_TRIALS: f64 = 3.0;

/// A share is looked for within this factor of its prior, as a logarithm, and in steps of this size.
const FURTHEST: f64 = 8.0;
const GRAIN: f64 = 0.02;

/// With this many finds on a rung, their boards are trusted half as far as they ever are.
const WELL_SEEN: f64 = 20.0;

/// The part of a rung's departure from the usual ratio that the next rung is expected to keep.
const PERSISTENCE: f64 = 0.7;

/// Above the anchor, the boards of a few lucky units decide at most this part of a prior.
const MOST_TRUST_IN_BURSTS: f64 = 0.3;

/// Merits are whole numbers, so trials that hardly differ can still have this deviation.
const SCATTER_OF_ROUNDING: f64 = 0.5;

/// The first steps of a scan's row, as powers of the usual ratio. A frame piece nearly always fits there, at either end
/// and in several ways, so the next cells have many chances too.
const START_OF_A_ROW: [f64; 4] = [0.01, 0.2, 0.6, 0.9];

/// How steep a goal's ladder usually is.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The best merit that a board may have.
    pub best: u32,
    /// That of a solution.
    most: u32,
    flaw: Flaw,
    /// The length of a scan's rows, if they start on the frame.
    row: Option<u32>,
}

impl Scale {
    pub fn of(goal: &Goal) -> Scale {
        let (size, flaw) = (goal.puzzle().size(), goal.objective().flaw().unwrap_or(Flaw::Slip));
        let row = (flaw == Flaw::End && goal.scope().left_out() == 0).then(|| size.width().min(size.height()) as u32);
        Scale { best: goal.most(), most: goal.most(), flaw, row }
    }

    /// The same, under a bound that has been proved.
    pub fn bounded(self, bound: Option<u32>) -> Scale {
        Scale { best: bound.map_or(self.best, |bound| bound.min(self.best)), ..self }
    }

    /// How many times rarer than this merit the next one usually is. It was fitted on the official set:
    /// 20 at 16 slips, 600 at 8 holes, and 3 at a scan of 219. Nothing was seen of fewer than 6 holes.
    pub fn ratio(self, merit: u32) -> f64 {
        let short = f64::from(self.most.saturating_sub(merit).max(1));
        let ratio = match self.flaw {
            Flaw::Slip => 20.0 * 16.0 / short,
            Flaw::Hole => 600.0 * (8.0 / short.max(6.0)).powi(4),
            Flaw::End => 4.0 * (32.0 / short).powi(2),
        };
        let place = self.row.and_then(|row| START_OF_A_ROW.get((merit % row) as usize));
        ratio.max(2.0).powf(*place.unwrap_or(&1.0))
    }

    /// The boards of this merit that a unit needs to be likely to hold a better one. They are more than
    /// the ratio, as the better ones come in bursts of siblings.
    pub fn boards_for_a_find(self, merit: u32) -> f64 {
        self.ratio(merit) * if self.flaw == Flaw::Hole { 3.5 } else { 2.0 }
    }

    #[cfg(test)]
    pub fn official(objective: eii_format::Objective) -> Scale {
        Scale::of(&Goal::new(objective, eii_format::official::puzzle(eii_format::official::Clues::Five)))
    }
}

/// Independent trials, and how far they got.
pub trait Trials {
    fn count(&self) -> f64;

    /// The rung to climb from. It must have a find.
    fn anchor(&self) -> u32;

    /// The trials that reached at least this merit.
    fn finds(&self, merit: u32) -> u64;

    /// The finds of the next rung that this rung's boards let one expect, if they were counted.
    fn promise(&self, _merit: u32, _scale: Scale) -> Option<f64> {
        None
    }

    /// How the trials' best merits scatter, if they were counted.
    fn luck(&self) -> Option<Spread> {
        None
    }

    /// Their mean width, if they are units of a beam.
    fn beam_width(&self) -> Option<u64> {
        None
    }

    /// Whether finds on the anchor's rung may have gone uncounted.
    fn may_be_full(&self) -> bool {
        false
    }
}

/// The mean and the standard deviation of the trials' best merits.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    pub deviation: f64,
}

impl Spread {
    /// The share of a rung's finds that go one further by the trials' luck alone. The units of a narrow
    /// beam differ so much that its ladder is far less steep than usual.
    fn least_share(self, merit: u32, trials: f64) -> f64 {
        // The deviation of a few trials is taken low, so that an odd one does not flatten the ladder.
        let deviation = self.deviation * (trials - 1.0) / trials;
        // Trials on two neighbouring rungs say nothing of the step beyond the upper one.
        if deviation <= SCATTER_OF_ROUNDING && f64::from(merit) > self.mean {
            return 0.0;
        }
        let tail = |merit: u32| libm::erfc((f64::from(merit) - 0.5 - self.mean) / deviation / SQRT_2);
        Some(tail(merit + 1) / tail(merit)).filter(|share| deviation > 0.0 && share.is_finite()).unwrap_or(0.0)
    }
}

/// The chance that one trial reaches a merit.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub mean: f64,
    /// The standard deviation of its logarithm.
    pub deviation: f64,
}

impl Chance {
    pub fn of(target: u32, tried: &dyn Trials, scale: Scale) -> Chance {
        let (trials, anchor) = (tried.count(), tried.anchor().min(target));
        let finds = |merit| tried.finds(merit) as f64;
        // The variance of a measured logarithm. It stays above zero when every trial is a find.
        let scatter = |finds: f64| (1.0 - finds / (trials + 1.0)) / finds.max(1.0);
        let (mut chance, mut variance) = (finds(anchor) / trials, scatter(finds(anchor)));
        // The priors of neighbouring rungs err the same way, so their deviations add up.
        let (mut drift, mut departure) = (0.0, 1.0_f64);
        for merit in anchor..target {
            let (here, above) = (finds(merit), finds(merit + 1));
            // Dividing the odds, and not the chance, allows for a rung that most trials reach.
            let usual = 1.0 / (chance + (1.0 - chance).max(0.5) * scale.ratio(merit));
            let mut prior = (usual * departure.powf(PERSISTENCE)).min(1.0);
            if let Some(promise) = tried.promise(merit, scale).filter(|_| here > 0.0) {
                let trust = if merit == anchor { 1.0 } else { MOST_TRUST_IN_BURSTS * here / (here + WELL_SEEN) };
                prior *= (promise / here / prior).powf(trust);
            }
            prior = prior.max(tried.luck().map_or(0.0, |spread| spread.least_share(merit, trials)));
            // A gentle ladder has many more steps, each of which errs less.
            let steepness = (scale.ratio(merit).ln() / USUAL_RATIO.ln()).min(1.0).sqrt();
            // Finds that were due and never came show that the prior is wrong, but not how far.
            let surprise = if above == 0.0 { steepness * (here * prior).ln_1p() } else { 0.0 };
            let error = (PRIOR_ERROR.hypot(ERROR_OF_FEW_TRIALS / trials) * steepness).hypot(surprise);
            let (share, deviation) = corrected(prior, error, here, above);
            let next = chance * share;
            match here > 0.0 && above > 0.0 {
                true => variance += deviation * deviation,
                false => drift += deviation,
            }
            // The step from the anchor is distorted by the beam's cut, and says little of the next.
            departure = if merit == anchor && chance >= 0.5 { 1.0 } else { next / chance / usual };
            chance = next;
        }
        Chance { mean: if chance.is_nan() { 0.0 } else { chance }, deviation: (variance + drift * drift).sqrt() }
    }
}

/// A share and the deviation of its logarithm, given that `above` of `here` trials went further. Both are read from
/// the middle nine tenths of the posterior.
fn corrected(prior: f64, error: f64, here: f64, above: f64) -> (f64, f64) {
    let centre = prior.max(f64::MIN_POSITIVE).ln();
    let seen = if above > 0.0 { (above / here).ln() } else { centre };
    let (from, to) = (centre.min(seen).min(-here.ln_1p()) - FURTHEST, (centre.max(seen) + FURTHEST).min(0.0));
    let logs = Vec::from_iter((0..).map(|nth| to - (f64::from(nth) + 0.5) * GRAIN).take_while(|&log| log > from));
    let weight = |log: &f64| {
        let student = -(FREEDOM + 1.0) / 2.0 * (((log - centre) / error).powi(2) / FREEDOM).ln_1p();
        student + above * log + (here - above) * (-log.exp()).ln_1p()
    };
    let top = logs.iter().map(weight).fold(f64::MIN, f64::max);
    let weights = Vec::from_iter(logs.iter().map(|log| (weight(log) - top).exp()));
    let quantile = |share: f64| {
        let mut left = share * weights.iter().sum::<f64>();
        let is_there = |weight: &f64| {
            left -= weight;
            left <= 0.0
        };
        weights.iter().position(is_there).map_or(from, |at| logs[at])
    };
    let (high, low) = (quantile(0.05), quantile(0.95));
    (((high + low) / 2.0).exp(), (high - low) / 2.0 / NINE_TENTHS)
}
