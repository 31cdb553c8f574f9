//! `eii tune` and `eii estimate` for the beam.

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use eii_constants::Constants;
use eii_format::family::{Census, Layout};
use eii_format::{Puzzle, VerifiedBoard};
use eii_reimpl::beam::{BEST_WIDTH, Beam, BeamEngine, Evidence, Forecast};
use eii_reimpl::search::{Collector, Engine, Unit};
use serde_json::{Map, json};

use super::constant_file::ConstantFile;
use super::estimate::{in_words, rounded};
use super::measure::Measuring;
use super::parallel::progress_bar;
use crate::machine;
use crate::methods::MethodFiles;
use crate::output::{self, Answer, Output};

/// For each round: by how much its beams are narrower, and how far it moves the lessons. Early
/// rounds have far to go, and late ones average out the noise.
const ROUNDS: [(u64, f64); 10] =
    [(4, 1.0), (4, 0.9), (4, 0.8), (4, 0.8), (4, 0.7), (1, 0.6), (1, 0.5), (1, 0.4), (1, 0.3), (1, 0.25)];
/// A round of `--refine`. The early epochs lie far from the outcome, and creep one way for dozens of rounds.
const STEADY_ROUND: (u64, f64) = (1, 0.6);
/// Steady steps never settle, so the mean of the last rounds is taken.
pub const AVERAGED_ROUNDS: usize = 16;
const UNITS_A_ROUND: u64 = 128;

/// A unit that is learned from holds all its layers, which takes the memory of a beam this much wider.
const LEARNING_ROOM: u64 = 8;
const WIDEST_LEARNING: u64 = 200_000;

const FORECAST_UNITS: u64 = 40;

/// The width at which so many units spend the measuring budget.
fn width_for(units: u64, beam: &Beam, measuring: &Measuring) -> u64 {
    (measuring.nodes / units / beam.nodes_per_width()).clamp(1, BEST_WIDTH as u64)
}

/// The unit's best board, and its nodes.
fn run_unit(beam: &Beam, puzzle: &Puzzle, unit: &Unit) -> Result<(VerifiedBoard, u64)> {
    let mut found = Collector::default();
    BeamEngine::new(beam).run(unit, &mut found)?;
    let nodes = found.nodes();
    let boards =
        found.boards.into_iter().map(|board| VerifiedBoard::new(puzzle, board).map_err(|fault| anyhow!(fault)));
    let best = boards.collect::<Result<Vec<_>>>()?.into_iter().max_by_key(VerifiedBoard::score);
    Ok((best.context("a unit gave no board")?, nodes))
}

/// Learns the beam's value from its outcomes, in rounds.
pub fn tune(
    puzzle: &Puzzle,
    refine: Option<u16>,
    files: &MethodFiles,
    measuring: &Measuring,
    file: &ConstantFile,
    output: Output,
) -> Result<Answer> {
    let prepared = files.untaught_beam(puzzle)?;
    prepared.notes.iter().for_each(output::say);
    let mut beam = prepared.method;
    let rounds = refine.map_or(ROUNDS.to_vec(), |rounds| vec![STEADY_ROUND; rounds.into()]);
    let full_rounds: f64 = rounds.iter().map(|&(narrowing, _)| 1.0 / narrowing as f64).sum();
    let width = width_for((full_rounds * UNITS_A_ROUND as f64) as u64, &beam, measuring).min(WIDEST_LEARNING);
    machine::ensure_room_for_beams(width * LEARNING_ROOM, measuring.threads.count())?;
    let bar = progress_bar("learning", (rounds.len() as u64 + 2) * UNITS_A_ROUND);
    // Too narrow a beam teaches only noise, so the user is told what the lessons bought.
    let trial = |beam: &Beam| {
        let runs = measuring.threads.map(UNITS_A_ROUND as usize, |nth| {
            let (index, width) = (u64::MAX - nth as u64, (width / ROUNDS[0].0) as usize);
            bar.inc(1);
            Ok(run_unit(beam, puzzle, &Unit { seed: measuring.seed, index, width, nodes: 0 })?.0.score())
        });
        anyhow::Ok(f64::from(runs.into_iter().sum::<Result<u32>>()?) / UNITS_A_ROUND as f64)
    };
    let before = trial(&beam)?;
    let mut learned = Vec::new();
    for (round, &(narrowing, step)) in (0..).zip(&rounds) {
        let observed = measuring.threads.map(UNITS_A_ROUND as usize, |nth| {
            let (index, width) = (round * UNITS_A_ROUND + nth as u64, (width / narrowing) as usize);
            bar.inc(1);
            BeamEngine::new(&beam).observe(&Unit { seed: measuring.seed, index, width, nodes: 0 })
        });
        let mut evidence = Evidence::default();
        for observations in observed {
            observations?.iter().for_each(|observation| evidence.add(observation));
        }
        beam.learn(evidence, step);
        learned.push(beam.lessons());
    }
    if refine.is_some() {
        beam.take_mean(&learned[rounds.len() - AVERAGED_ROUNDS..]);
    }
    let after = trial(&beam)?;
    drop(bar);
    if after <= before {
        output::warn("these lessons did not help; a larger --nodes may");
    }
    let report = format!(
        "Learned the beam's lessons in {} rounds of {UNITS_A_ROUND} units, up to a width of {width}.\n\
         The mean score of as many other units went from {before:.2} to {after:.2}.",
        rounds.len()
    );
    let tables = Constants { beam_lessons: Some(beam.lessons()), ..Constants::default() };
    file.deliver(
        tables,
        puzzle,
        json!({"method": "beam", "width": width, "mean_before": before, "mean_after": after}),
        &report,
        output,
    )?;
    Ok(Answer::Yes)
}

/// Runs some units, and forecasts the ladder from the spread of their best scores.
pub fn estimate(
    puzzle: &Puzzle,
    files: &MethodFiles,
    width: Option<u64>,
    measuring: &Measuring,
    output: Output,
) -> Result<()> {
    let prepared = files.beam(puzzle)?;
    prepared.notes.iter().for_each(output::say);
    let (beam, threads) = (prepared.method, measuring.threads.count());
    let width = width.unwrap_or_else(|| width_for(FORECAST_UNITS, &beam, measuring));
    machine::ensure_room_for_beams(width, threads)?;
    let units = (measuring.nodes / width / beam.nodes_per_width()).clamp(8, 10_000);
    let bar = progress_bar("measuring", units);
    let runs = measuring.threads.map(units as usize, |index| {
        let (unit, began) =
            (Unit { seed: measuring.seed, index: index as u64, width: width as usize, nodes: 0 }, Instant::now());
        let (best, nodes) = run_unit(&beam, puzzle, &unit)?;
        bar.inc(1);
        Ok((best.score(), Layout::of(best.board()), nodes, began.elapsed().as_secs_f64()))
    });
    drop(bar);
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
    let scores: Vec<u32> = runs.iter().map(|run| run.0).collect();
    let forecast = Forecast::from_scores(&scores).context("too few units")?;
    let (nodes, seconds) = runs.iter().fold((0, 0.0), |(nodes, seconds), run| (nodes + run.2, seconds + run.3));
    let mut census = Census::default();
    runs.into_iter().for_each(|(score, layout, ..)| census.add(score, layout));
    let families: u64 = census.ladder().values().map(|rung| rung.families).sum();
    // Units that land in one family count once.
    let families_a_second = families as f64 / seconds * threads as f64;

    let mut text = format!(
        "Forecast for the beam from {units} units of width {width}, with threads {threads}: mean {:.2}, deviation {:.2}\n\n\
         at least  units seen  families an hour  one every",
        forecast.mean, forecast.deviation
    );
    let mut ladder = Map::new();
    let rungs = forecast.mean as u32..=puzzle.size().max_score();
    for (score, chance) in
        rungs.map(|score| (score, forecast.chance_of_at_least(score))).take_while(|&(_, chance)| chance > 1e-9)
    {
        let (seen, rate) = (scores.iter().filter(|&&best| best >= score).count(), chance * families_a_second);
        write!(text, "\n{score:8} {seen:>11} {:>17}  {}", rounded(3600.0 * rate), in_words(1.0 / rate))?;
        ladder.insert(
            score.to_string(),
            json!({"seen": seen, "families_per_hour": 3600.0 * rate, "seconds": 1.0 / rate}),
        );
    }
    text += "\n\nRungs that no unit reached are read off a bell curve; a wider beam gets to them sooner.";
    let fields = json!({
        "method": "beam", "width": width, "units": units, "nodes": nodes, "threads": threads,
        "nodes_per_second": nodes as f64 / seconds * threads as f64,
        "mean": forecast.mean, "deviation": forecast.deviation, "ladder": ladder,
    });
    output.result(&fields, text)
}
