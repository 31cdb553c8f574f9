//! Forecasting a beam: some units are run, and their last layers are tallied.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use eii_format::Board;
use eii_format::family::{FamilyCounter, PieceMap};
use eii_reimpl::beam::BEST_WIDTH;
use eii_reimpl::search::{Engine, Sink, Unit, UnitEnd};

use super::forecast::{Forecast, ForecastModel, NoCost, UnitRate};
use super::meter::Meter;
use super::search::{Demand, Measuring, Search};
use crate::rarity::{Chance, Cost, FEWEST_UNITS, Scale, Spread, Tally, Trials, UnitCount};
use crate::sinks::{continue_if, counted};

/// Unless a width is given, the budget is cut into this many units.
const UNITS: u64 = 40;
const MOST_UNITS: u64 = 10_000;

/// Without a target or a time, a forecast always gives a ladder, even if that takes more than its nodes.
const LEAST_UNITS_OF_A_LADDER: u64 = 8;

/// Under a time limit the speed is found by units that start this narrow and widen by this factor.
const TIMING_WIDTH: u64 = 1000;
const TIMING_RAMP: u64 = 4;

/// The ladder ends where a unit's chance falls below this.
const LEAST_CHANCE: f64 = 1e-9;

/// Keeps the best board of a unit.
struct BestSink<'a> {
    measuring: &'a Measuring<'a>,
    meter: &'a Meter<'a>,
    board: Option<(u32, PieceMap)>,
}

impl Sink for BestSink<'_> {
    fn floor(&self) -> u32 {
        self.board.as_ref().map_or(0, |(score, _)| score + 1)
    }

    fn board(&mut self, board: Board) {
        let score = self.measuring.goal.merit(&board);
        if score >= self.floor() {
            self.board = Some((score, PieceMap::of(&board)));
        }
    }

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        continue_if(self.meter.advance(nodes_by_depth.iter().sum()))
    }
}

/// A unit that finished, and its best board.
type Finished = (UnitCount, Option<(u32, PieceMap)>);

struct BeamRun<'a> {
    search: &'a dyn Search,
    measuring: &'a Measuring<'a>,
    meter: Meter<'a>,
    nodes_per_width: u64,
}

impl BeamRun<'_> {
    fn unit(&self, engine: &mut dyn Engine, index: u64, width: u64) -> Result<Option<Finished>> {
        let BeamRun { measuring, meter, .. } = self;
        let unit = Unit { seed: measuring.seed, index, width: width as usize, nodes: 0 };
        let mut sink = BestSink { measuring, meter, board: None };
        let (end, count) = counted(&unit, measuring.goal, &mut sink, |sink| engine.run(&unit, sink));
        Ok((end? != UnitEnd::Stopped).then_some((count, sink.board)))
    }

    /// The width that cuts the nodes and the time into enough units, within the memory.
    fn width(&self) -> Result<u64> {
        let &Measuring { nodes, time, threads, .. } = self.measuring;
        let (_, affordable) = self.search.fit_to_memory(&Demand {
            threads,
            width: None,
            memory: None,
            free: crate::machine::free_memory(),
            time,
        })?;
        let widest = (nodes / UNITS / self.nodes_per_width).min(affordable.min(BEST_WIDTH) as u64).max(1);
        let Some(time) = time else { return Ok(widest) };
        // Each thread gets several units, as its last one is cut off.
        let seconds = time.as_secs_f64() * (threads as f64 / UNITS as f64).min(0.2);
        let (mut engine, mut timed, mut width) = (self.search.method().engine(), TIMING_WIDTH, widest);
        while timed * TIMING_RAMP <= widest {
            let Some((count, _)) = self.unit(&mut *engine, 0, timed)? else { break };
            width = ((timed as f64 * seconds / count.took.as_secs_f64()) as u64).clamp(1, widest);
            timed *= TIMING_RAMP;
            if timed * TIMING_RAMP > width {
                break;
            }
        }
        Ok(width)
    }

    /// The units that the budget holds. Unless the time ends the run, they do not depend on the threads.
    fn units(&self, width: u64) -> Result<Vec<Finished>> {
        let &Measuring { nodes: budget, time, target, .. } = self.measuring;
        let least = if target.is_none() && time.is_none() { LEAST_UNITS_OF_A_LADDER } else { 0 };
        let spent = AtomicU64::new(0);
        let finished = Mutex::new(BTreeMap::new());
        let job = |engine: &mut Box<dyn Engine + '_>, index| {
            let Some(unit) = self.unit(&mut **engine, index, width)? else { return Ok(false) };
            let nodes = spent.fetch_add(unit.0.nodes, Relaxed) + unit.0.nodes;
            finished.lock().expect("no thread panics").insert(index, unit);
            Ok(nodes < budget || index < least)
        };
        let planned = (budget / width / self.nodes_per_width).clamp(least, MOST_UNITS);
        self.meter.run_units(planned, || self.search.method().engine(), job)?;
        let (finished, mut nodes) = (finished.into_inner().expect("no thread panics"), 0);
        let was_due = |(index, (count, _)): &(u64, Finished)| {
            nodes += count.nodes;
            nodes - count.nodes < budget || *index < least
        };
        Ok(finished.into_iter().take_while(was_due).map(|(_, unit)| unit).collect())
    }
}

pub fn forecast(search: &dyn Search, nodes_per_width: u64, measuring: &Measuring) -> Result<Forecast> {
    let &Measuring { goal, threads, .. } = measuring;
    let run = BeamRun { search, measuring, meter: Meter::start(measuring, "measuring"), nodes_per_width };
    let width = measuring.width.map_or_else(|| run.width(), Ok)?;
    search.ensure_room(width, threads, None)?;
    let (mut tally, mut counter, mut scale) =
        (Tally::default(), FamilyCounter::default(), Scale::of(goal).bounded(super::exact_first::quick_bound(goal)));
    for (count, best) in run.units(width)? {
        tally.add(&count);
        scale = scale.bounded(count.bound);
        best.into_iter().for_each(|(score, map)| counter.add(score, map));
    }
    let units = tally.units();
    let is_enough = units >= FEWEST_UNITS;
    // Units that land in one family count once.
    let families: u64 = counter.ladder().values().map(|rung| rung.families).sum();
    let work = tally.core_seconds() * units as f64 / families as f64;
    let cost = |score| is_enough.then(|| Cost::of(score, &tally, work, scale))?;
    let rung = |score| {
        let seconds = cost(score)?.core_seconds / threads as f64;
        let rate = UnitRate { seen: tally.finds(score) as usize, families_per_hour: 3600.0 / seconds, seconds };
        (Chance::of(score, &tally, scale).mean > LEAST_CHANCE).then_some((score, rate))
    };
    let (mean, deviation) = tally.spread_above(0).map(|Spread { mean, deviation }| (mean, deviation)).unzip();
    let ladder = (mean.unwrap_or(0.0) as u32..=scale.best).map_while(rung).collect();
    let too_little = (!is_enough).then(|| {
        format!(
            "only {units} units of width {width} finished, and a forecast needs {FEWEST_UNITS}; \
             give it more --nodes or --time, or a smaller --width"
        )
    });
    Ok(Forecast {
        method: measuring.options.method.clone(),
        nodes: if units > 0 { tally.nodes } else { run.meter.nodes() },
        threads,
        gpu: None,
        nodes_per_second: tally.nodes as f64 * threads as f64 / tally.core_seconds().max(1e-9),
        target: measuring.target.map(|score| {
            let ruled_out = (score > scale.best).then(|| format!("it is proved that no board passes {}", scale.best));
            cost(score).ok_or(NoCost::new(score, ruled_out.or(too_little.clone())))
        }),
        stop_at: measuring.target,
        too_little,
        model: ForecastModel::LastLayers { width, units, mean, deviation, ladder },
    })
}
