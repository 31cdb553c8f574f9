//! Setting up a solve: the method, the run folder, and the work that it continues.

use std::sync::Arc;

use eii_format::formats::eii::Notes;
use eii_format::{Counted, Objective};
use eii_reimpl::backtracking::Bookmark;

use super::coordinator::Coordinator;
use super::events::{Event, Start, Summary};
use super::keeper::Keeper;
use super::live_forecast::LiveForecast;
use super::resources;
use super::schedule::{Schedule, Shard};
use super::series::Series;
use super::settings::Solver;
use super::steering::Steering;
use crate::error::Result;
use crate::machine;
use crate::methods::{self, Budget, Prepared, share_with_exact};
use crate::rarity::Scale;
use crate::store::{Collection, RunFolder};

impl Solver {
    /// Refuses the settings and the folder that [`solve`](Solver::solve) would refuse on any machine, and starts nothing.
    pub fn check(&self) -> Result<()> {
        let prepared = self.prepare()?;
        resources::fit(self, &*prepared.search, u64::MAX, &mut |_| {})?;
        Ok(self.folder.as_ref().map_or(Ok(()), |folder| RunFolder::check(folder, &self.hunt(&prepared)))?)
    }

    /// Searches until the budget is spent, the target is reached, or the stop handle is used.
    pub fn solve(&self, mut on_event: impl FnMut(Event)) -> Result<Summary> {
        let mut prepared = self.prepare()?;
        if self.tries_exact {
            let threads = self.threads.unwrap_or(prepared.search.usual_threads());
            prepared = share_with_exact(prepared, &Budget { nodes: self.nodes, time: self.time, threads });
        }
        self.solve_with(prepared, &mut on_event)
    }

    pub(super) fn solve_with(&self, mut prepared: Prepared, on_event: &mut dyn FnMut(Event)) -> Result<Summary> {
        let (puzzle, name) = (Arc::new(self.puzzle.clone()), &self.options.method);
        let warn = &mut |warning: &str| on_event(Event::Warning(warning));
        let gpu = prepared.search.open_gpu(warn)?;
        let (threads, sizing) = resources::fit(self, &*prepared.search, machine::free_memory(), warn)?;

        let hunt = self.hunt(&prepared);
        let folder = RunFolder::open(self.folder.as_deref(), &hunt, warn)?;
        if let Some(path) = &self.folder {
            self.setup().write(path)?;
        }
        let (shard, only, node_budget) = (self.shard.unwrap_or(Shard::WHOLE), self.unit, self.nodes);
        let (goal, aim) = (self.goal(prepared.goal.objective()), prepared.aim);
        let scale = Scale::of(&goal);
        let mut schedule = Schedule {
            seed: 0,
            shard,
            only,
            node_budget,
            time_budget: self.time,
            sizing,
            next: 0,
            bookmarks: Default::default(),
            leap: 0,
            timed: None,
            widest_begun: 0,
            steering: aim.map(|aim| Steering::new(aim, scale)),
        };
        let series = Series::find(&folder, self, &schedule.plan(), aim)?;
        let (seed, units_done) = (series.earlier.seed, series.earlier.units);
        (schedule.seed, schedule.next, schedule.leap) = (seed, units_done, series.earlier.leap);
        schedule.bookmarks.clone_from(&series.earlier.bookmarks);

        let (mut collection, mut best) = (Collection::new(goal.clone()), None);
        folder.read_boards(&goal, warn, |record, file| {
            // A resumed series must keep the very boards that an unbroken one would.
            if (schedule.is_finite() || units_done > 0) && record.origin.parsed("seed") == Some(seed) {
                best = best.max(Some(goal.merit(record.board.board())));
            }
            collection.insert(&record, Some(file));
        })?;
        let origin = Notes::default().with("method", name).with("constants", &prepared.constants);
        let origin = series.earlier.finder.iter().fold(origin, |origin, finder| origin.with("finder", finder));
        let origin = aim.iter().fold(origin, |origin, aim| origin.with("aim", aim));
        let origin = gpu.iter().fold(origin, |origin, card| origin.with("gpu", card));
        let origin = hunt.noted_on(origin).with("seed", seed);

        if hunt.goal == Objective::Perfect && shard != Shard::WHOLE {
            on_event(Event::Warning(
                "a shard cannot prove that there is no solution; those of `eii count --shard` can",
            ));
        }
        let (sources, notes, outline) = (prepared.sources, prepared.caveats, prepared.search.outline());
        let start = Start {
            goal: goal.clone(),
            seed,
            threads,
            gpu,
            sources,
            notes,
            outline,
            units_done,
            resumed_nodes: schedule.bookmarks.values().take(threads).map(Bookmark::nodes).collect(),
            has_moved: series.has_moved && !schedule.is_finite(),
        };
        on_event(Event::Started(&start));
        let forecast = LiveForecast::new(aim, scale.bounded(series.earlier.bound), folder.ledger.tallies());
        // A backtracker that leaves cells empty passes far too many boards near its best.
        let fills_ladder = goal.objective().counted() == Counted::Joins || !methods::is_backtracker(name);
        let (keep, space) = (self.options.keep, Default::default());
        let keeper = Keeper { folder, collection, puzzle, goal, keep, aim, fills_ladder, origin, best, space };
        Ok(Coordinator { solver: self, start, keeper, series, forecast, on_event }
            .run(&mut *prepared.search, schedule)?)
    }
}
