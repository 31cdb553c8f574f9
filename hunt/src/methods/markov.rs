//! Forecasting and tuning a backtracker by Verhaard's Markov chain, whose chances are measured in real runs.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use eii_reimpl::backtracking::{Backtracker, Candidate, Chain, Measurement, PlanError, ThresholdTuner, Tuner};
use eii_reimpl::search::Unit;

use super::forecast::{ChainRate, Forecast, Model};
use super::search::Measuring;
use super::tuning::{Gain, OrderGain, Tuned, Tuning};
use crate::parallel::parallel_map;
use crate::progress::{Progress, step_counter};
use crate::sinks::NodeCounter;

/// Units are cut by nodes alone, so that the counts do not depend on the threads.
const UNIT_NODES: u64 = 125_000_000;
const MOST_UNITS: u64 = 4096;

/// A board with more mismatches than this is not rare enough to need tuning.
const MOST_SLIPS: u32 = 40;
const PILOT_RUNS: u64 = 7;

/// Returns the counts for the chain, the nodes that were made, and the seconds of all threads together.
fn measure(method: &Backtracker, measuring: &Measuring) -> Result<(Measurement, u64, f64), PlanError> {
    let units = measuring.nodes.div_ceil(UNIT_NODES).clamp(1, MOST_UNITS);
    let advance = step_counter(measuring.listener, "measuring", measuring.nodes);
    let runs = parallel_map(Some(measuring.threads), units as usize, |index| {
        let unit = Unit { seed: measuring.seed, index: index as u64, width: 0, nodes: measuring.nodes / units };
        let (mut nodes, began) = (0, Instant::now());
        let count = |more| {
            nodes += more;
            advance(more);
            true
        };
        anyhow::Ok((Measurement::take(method, &unit, &mut NodeCounter(count)), nodes, began.elapsed().as_secs_f64()))
    });
    let (mut total, mut nodes, mut seconds) = (Measurement::default(), 0, 1e-9);
    for run in runs.expect("the threads were checked, and no job fails") {
        total.add(&run.0?);
        (nodes, seconds) = (nodes + run.1, seconds + run.2);
    }
    Ok((total, nodes, seconds))
}

fn fits_by_depth(chain: &Chain) -> Vec<Vec<f64>> {
    chain.fits().iter().map(|fits| fits.to_vec()).collect()
}

pub fn forecast(method: &Backtracker, measuring: &Measuring) -> Result<Forecast> {
    let (measurement, nodes, seconds) = measure(method, measuring)?;
    let chain = Chain::new(method, &measurement)?;
    let (rates, threads) = (chain.forecast(chain.measured_array()), measuring.threads);
    let nodes_per_second = nodes as f64 / seconds * threads as f64;
    let rung = |&score: &u32| {
        let (boards_per_node, rate) = (rates.at_least(score), rates.at_least(score) * nodes_per_second);
        (score, ChainRate { boards_per_node, boards_per_hour: 3600.0 * rate, seconds: 1.0 / rate })
    };
    let (ladder, fits_by_depth) = (rates.boards_per_node.keys().map(rung).collect(), fits_by_depth(&chain));
    let model = Model::MarkovChain { ladder, fits_by_depth, node_share_by_depth: rates.nodes_by_depth };
    Ok(Forecast { method: measuring.options.method.clone(), nodes, threads, nodes_per_second, model })
}

pub fn tune(measuring: &Measuring, tuning: &Tuning) -> Result<Tuned> {
    let &Measuring { puzzle, options, seed, listener, .. } = measuring;
    ensure!(tuning.refine.is_none(), "--refine is for --method beam");
    let (size, target) = (puzzle.size(), tuning.target.context("name the score to tune for with --target")?);
    let targets = size.max_score().saturating_sub(MOST_SLIPS)..=size.max_score();
    ensure!(targets.contains(&target), "--target must be from {} to {}", targets.start(), targets.end());
    let usual = (size.height() / 4).saturating_sub(1).max(1)..=(size.height() / 4 + 1).min(size.height());
    let teeth = tuning.teeth.clone().unwrap_or_else(|| usual.collect());
    ensure!(teeth.iter().all(|&teeth| teeth <= size.height()), "--teeth can be at most {}", size.height());
    ensure!(
        tuning.pilot_population.is_none_or(|it| (10..=1_000_000).contains(&it)),
        "--population must be from 10 to 1M"
    );
    ensure!(tuning.growth <= 100, "--growth can be at most 100");

    let (growth, good_weight) = (1.0 + f64::from(tuning.growth) / 100.0, tuning.good_weight);
    let pilot = |boards| ThresholdTuner { population: boards as usize, growth, good_weight, runs: PILOT_RUNS, seed };
    let (choices, pilot) = (&options.variant(&options.method)?.choices, tuning.pilot_population.map(pilot));
    let candidates = Tuner { puzzle, choices, target, teeth: &teeth, pilot }.tune(
        &options.constants_for(puzzle)?.constants,
        |method| Ok(measure(method, measuring)?.0),
        |done| listener(Progress::Steps("pilot runs", done, PILOT_RUNS)),
    )?;
    let order = |it: &Candidate| OrderGain {
        teeth: it.teeth,
        opens: it.tables.slip_array.clone().unwrap_or_default().opening_depths(),
        boards_per_node_before: it.rate_before,
        boards_per_node: it.rate,
    };
    let (orders, chosen) = (candidates.iter().map(order).collect(), &candidates[0]);
    let gain = Gain::Orders { target, orders, fits_by_depth: fits_by_depth(&chosen.chain) };
    Ok(Tuned { tables: chosen.tables.clone(), gain })
}
