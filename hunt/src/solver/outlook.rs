//! A running hunt's forecast, and whether its aim is within its budget.

use super::settings::Solver;
use crate::rarity::{Prospect, Scale, Tallies, UnitCount};

/// An aim is not called out of reach on less work than this, as the first units are very narrow.
const LEAST_CORE_SECONDS: f64 = 1.0;

pub struct Outlook {
    aim: Option<u32>,
    scale: Scale,
    /// The units of this run, and those of the folder that had the same method and goal.
    tallies: Tallies,
    /// The score that the prospect is up to date for.
    forecast_for: Option<u32>,
    pub prospect: Option<Prospect>,
    has_warned: bool,
}

impl Outlook {
    pub fn new(aim: Option<u32>, scale: Scale, tallies: Tallies) -> Outlook {
        Outlook { aim, scale, tallies, forecast_for: None, prospect: None, has_warned: false }
    }

    pub fn add(&mut self, unit: &UnitCount) {
        self.tallies.add(unit);
        self.forecast_for = None;
    }

    /// Forecasts the aim, or else the merit after the best. Returns true once, when the aim is first
    /// seen to cost more than the budget.
    pub fn update(&mut self, best: Option<u32>, solver: &Solver, threads: usize) -> bool {
        let score = self.aim.or(best.map(|best| best + 1));
        if std::mem::replace(&mut self.forecast_for, score) == score {
            return false;
        }
        let tally = self.tallies.main();
        self.prospect = tally.as_ref().zip(score).and_then(|(tally, score)| tally.prospect(score, self.scale));
        let (Some(tally), Some(prospect), Some(_)) = (tally, self.prospect, self.aim) else { return false };
        let by_time = solver.time.map(|time| time.as_secs_f64() * threads as f64);
        let by_nodes = solver.nodes.map(|nodes| nodes as f64 / tally.nodes as f64 * tally.core_seconds());
        let is_beyond = by_time.into_iter().chain(by_nodes).any(|budget| prospect.cost.core_seconds > budget);
        let is_ripe = tally.core_seconds() >= LEAST_CORE_SECONDS || solver.width.is_some() || solver.nodes.is_some();
        is_beyond && is_ripe && !std::mem::replace(&mut self.has_warned, true)
    }
}
