//! Finding the series of units that a run continues, and the name under which its work is recorded.

use super::settings::Solver;
use crate::error::Result;
use crate::store::{self, RunFolder, Stint};

/// A copy leaps a random number of times by more units than a hunt makes. Times the most shards, that fits 64 bits.
const LEAP: u64 = 1 << 24;
const PLACES_TO_LEAP_TO: u64 = 1 << 19;

pub struct Series {
    /// The stint's name in the ledger, and its work before this run.
    pub name: String,
    pub earlier: Stint,
    /// Whether the series was begun in another folder, of which this may be a copy.
    pub has_moved: bool,
}

impl Series {
    pub fn find(folder: &RunFolder, solver: &Solver, plan: &str, aim: Option<u32>) -> Result<Series> {
        let has_plan = |stint: &Stint| stint.plan == plan;
        let (hunt, home) = (&folder.ledger.hunt, folder.home());
        let stints = || folder.ledger.stints.iter().filter(|(_, stint)| stint.is_of(hunt));
        // The seed of a stint that was merged in, or that had other flags, would repeat its units.
        let lends_seed = |stint: &&Stint| stint.home.is_some() && (has_plan(stint) || solver.unit.is_some());
        let last = stints().map(|(_, stint)| stint).filter(lends_seed).max_by_key(|stint| &stint.updated);
        let seed = solver.seed.or(last.map(|stint| stint.seed)).map_or_else(store::random_seed, Ok)?;

        let same_series = || stints().filter(|(_, stint)| stint.seed == seed && has_plan(stint));
        let furthest = same_series().map(|(_, stint)| stint).max_by_key(|stint| (stint.units, &stint.updated));
        // Two copies of a folder must not write their work under one name, or a merge would lose one's.
        let own = same_series().find(|(_, stint)| stint.home == home);
        let here = stints().map(|(_, stint)| stint).filter(|stint| stint.home == home);
        let has_moved = own.is_none() && furthest.is_some();
        // The original may still be running elsewhere, so a copy takes its units from far along the series. A series
        // with an end has to make the very units that its flags name.
        let is_endless = solver.nodes.is_none() && solver.unit.is_none();
        let leap = if has_moved && is_endless { (store::random_seed()? % PLACES_TO_LEAP_TO + 1) * LEAP } else { 0 };
        let bookmarks = if is_endless { own.map(|(_, stint)| stint) } else { furthest };
        let earlier = Stint {
            bookmarks: bookmarks.map(|stint| stint.bookmarks.clone()).unwrap_or_default(),
            leap: own.map_or(leap, |(_, stint)| stint.leap),
            finder: solver.finder.clone().or_else(|| here.max_by_key(|stint| &stint.updated)?.finder.clone()),
            method: hunt.method.clone(),
            goal: hunt.goal,
            units: furthest.map_or(0, |stint| stint.units),
            exhausted: same_series().any(|(_, stint)| stint.exhausted),
            bound: same_series().filter_map(|(_, stint)| stint.bound).min(),
            home: home.clone(),
            seed,
            plan: plan.to_owned(),
            aim,
            flags: Some(solver.run_flags()),
            ..own.map(|(_, stint)| stint.clone()).unwrap_or_default()
        };
        let name = own.map_or_else(store::random_name, |(name, _)| Ok(name.clone()))?;
        Ok(Series { name, earlier, has_moved })
    }
}
