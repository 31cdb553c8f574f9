//! The answer of every forecast: the work that one independent find is likely to take.

use serde::Serialize;

use super::splitting::{Chance, NINE_TENTHS, Scale, Trials};

/// The mean work for one independent find of a score or better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// The score, or the pieces for a method that leaves holes.
    pub score: u32,
    /// The mean work, in seconds times threads.
    pub core_seconds: f64,
    /// The low end of that mean's 90% range.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The low end of the 90% range of one wait. Finds come at random, so it is far wider than that of the mean.
    pub wait_low: f64,
    /// The high end.
    pub wait_high: f64,
    /// The counts that it rests on, unless it comes from a backtracker's Markov chain.
    #[serde(flatten)]
    pub basis: Option<Basis>,
}

/// The finds from which a [`Cost`] climbs to its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Basis {
    /// The beam's units that were counted, or `None` if saved boards were.
    pub units: Option<u64>,
    /// The mean width of those units.
    pub width: Option<u64>,
    /// The independent finds that the climb starts from.
    pub families: u64,
    /// The least score among them.
    pub from: u32,
    /// Whether that rung may have filled up, so that its finds are undercounted.
    pub at_least: bool,
    /// How many times rarer the score is than the one below.
    pub factor: f64,
}

impl Cost {
    /// `deviation` is that of the work's logarithm. It is `None` if the figures are past all measure.
    pub(crate) fn new(score: u32, core_seconds: f64, deviation: f64) -> Option<Cost> {
        let spread = (NINE_TENTHS * deviation).exp();
        let (low, high) = (core_seconds / spread, core_seconds * spread);
        let [wait_low, wait_high] = [0.05, 0.95].map(|share| core_seconds * wait_quantile(share, deviation));
        let cost = Cost { score, core_seconds, low, high, wait_low, wait_high, basis: None };
        (wait_low > 0.0 && wait_high.is_finite()).then_some(cost)
    }

    /// From trials that took so much work in all. It is `None` too for a score that no board can have.
    pub(crate) fn of(score: u32, tried: &dyn Trials, core_seconds: f64, scale: Scale) -> Option<Cost> {
        (score <= scale.best).then_some(())?;
        let [below, chance] = [score.saturating_sub(1), score].map(|score| Chance::of(score, tried, scale));
        let (from, width, factor) = (tried.anchor().min(score), tried.beam_width(), below.mean / chance.mean);
        let units = width.map(|_| tried.count() as u64);
        let basis = Basis { units, width, families: tried.finds(from), from, at_least: tried.may_be_full(), factor };
        let cost = Cost::new(score, core_seconds / tried.count() / chance.mean, chance.deviation)?;
        Some(Cost { basis: Some(basis), ..cost })
    }

    /// The mean width of the beam's units that it holds for, if it rests on such.
    pub fn width(&self) -> Option<u64> {
        self.basis?.width
    }
}

/// The multiple of the forecast within which this share of all waits end. A wait is exponential, and its true mean is
/// log-normal around the forecast.
fn wait_quantile(share: f64, deviation: f64) -> f64 {
    let errors = (-50..=50).map(|tenths| f64::from(tenths) / 10.0);
    let errors = Vec::from_iter(errors.map(|error| (error, (-error * error / 2.0).exp())));
    let all: f64 = errors.iter().map(|(_, weight)| weight).sum();
    let ended = |log: f64| {
        let part = |&(error, weight): &(f64, f64)| -weight * (-(log - deviation * error).exp()).exp_m1();
        errors.iter().map(part).sum::<f64>() / all
    };
    let halve = |(log, step): (f64, f64), _| (if ended(log) < share { log + step } else { log - step }, step / 2.0);
    (0..24).fold((0.0, 3.0 + deviation), halve).0.exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wait_has_the_range_of_chance_and_that_of_the_mean_together() {
        let logs = |deviation| Cost::new(0, 1.0, deviation).map(|it| [it.wait_low.ln(), it.wait_high.ln()]).unwrap();
        let is_near = |a: [f64; 2], b: [f64; 2], error: f64| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) < error;
        assert!(is_near(logs(0.0), [0.95_f64, 0.05].map(|left| (-left.ln()).ln()), 1e-4), "{:?}", logs(0.0));
        // These are from ten million random draws.
        assert!(is_near(logs(1.0), [-3.430, 1.849], 0.01), "{:?}", logs(1.0));
        assert!(is_near(logs(10.0), [-17.164, 15.993], 0.1), "{:?}", logs(10.0));
    }

    #[test]
    fn a_mean_past_all_measure_is_no_cost() {
        for (core_seconds, deviation) in [(f64::INFINITY, 1.0), (0.0, 1.0), (1.0, 1e3), (1.0, f64::NAN)] {
            assert_eq!(Cost::new(0, core_seconds, deviation), None);
        }
    }
}
