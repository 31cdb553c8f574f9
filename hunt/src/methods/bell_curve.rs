//! Forecasting a beam: some units are run, and a normal distribution is fitted to their best scores.

use std::time::Instant;

use anyhow::{Context, Result};
use eii_format::family::{Census, Layout};
use eii_reimpl::beam::{self, BEST_WIDTH};
use eii_reimpl::search::Unit;

use super::forecast::{Forecast, Model, UnitRate};
use super::search::{Measuring, Search};
use crate::parallel::parallel_map;
use crate::progress::step_counter;
use crate::sinks::run_units;

/// Unless a width is given, the budget is cut into this many units.
const UNITS: u64 = 40;

pub fn forecast(search: &dyn Search, nodes_per_width: u64, measuring: &Measuring) -> Result<Forecast> {
    let &Measuring { puzzle, nodes: budget, seed, threads, .. } = measuring;
    let width = measuring.width.unwrap_or((budget / UNITS / nodes_per_width).clamp(1, BEST_WIDTH as u64));
    search.ensure_room(width, threads, None)?;
    let units = (budget / width / nodes_per_width).clamp(8, 10_000);
    let advance = step_counter(measuring.listener, "measuring", units);
    let runs = parallel_map(Some(threads), units as usize, |index| {
        let (unit, began) = (Unit { seed, index: index as u64, width: width as usize, nodes: 0 }, Instant::now());
        let trace = run_units(search.method(), puzzle, &[unit], || true)?;
        advance(1);
        let (best, nodes) = (trace.best()?, trace.nodes_by_depth.iter().sum::<u64>());
        anyhow::Ok((best.score(), Layout::of(best.board()), nodes, began.elapsed().as_secs_f64()))
    })?;
    let scores: Vec<u32> = runs.iter().map(|run| run.0).collect();
    let curve = beam::ScoreSpread::from_scores(&scores).context("too few units")?;
    let (nodes, core_seconds) = runs.iter().fold((0, 0.0), |(nodes, seconds), run| (nodes + run.2, seconds + run.3));
    let seconds = core_seconds / threads as f64;
    // Units that land in one family count once.
    let mut census = Census::default();
    runs.into_iter().for_each(|(score, layout, ..)| census.add(score, layout));
    let families: u64 = census.ladder().values().map(|rung| rung.families).sum();

    let rung = |score| {
        let rate = curve.chance_of_at_least(score) * families as f64 / seconds;
        let seen = scores.iter().filter(|&&best| best >= score).count();
        (score, UnitRate { seen, families_per_hour: 3600.0 * rate, seconds: 1.0 / rate })
    };
    let rungs = curve.mean as u32..=puzzle.size().max_score();
    let ladder = rungs.take_while(|&score| curve.chance_of_at_least(score) > 1e-9).map(rung).collect();
    let model = Model::BellCurve { width, units, mean: curve.mean, deviation: curve.deviation, ladder };
    let method = measuring.options.method.clone();
    Ok(Forecast { method, nodes, threads, nodes_per_second: nodes as f64 / seconds, model })
}
