//! `eii tune` and `eii estimate` for the beam.

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use eii_constants::Constants;
use eii_format::family::{Census, Layout};
use eii_format::{Puzzle, VerifiedBoard};
use eii_reimpl::beam::{BEST_WIDTH, Beam, BeamEngine, Forecast};
use eii_reimpl::search::{Collector, Engine, Unit};
use serde_json::{Map, json};

use super::constant_file::ConstantFile;
use super::estimate::{in_words, rounded};
use super::measure::Measuring;
use super::parallel::progress_bar;
use crate::machine;
use crate::methods::MethodFiles;
use crate::output::{self, Answer, Output};

const ROUNDS: u64 = 5;
const UNITS_A_ROUND: u64 = 24;
const FORECAST_UNITS: u64 = 40;

/// The width at which so many units spend the measuring budget.
fn width_for(units: u64, beam: &Beam, measuring: &Measuring) -> u64 {
    (measuring.nodes / units / beam.nodes_per_width()).clamp(1, BEST_WIDTH as u64)
}

/// Learns the piece weights from what the beam leaves unused, in rounds.
pub fn tune(
    puzzle: &Puzzle,
    files: &MethodFiles,
    measuring: &Measuring,
    file: &ConstantFile,
    output: Output,
) -> Result<Answer> {
    let prepared = files.beam(puzzle)?;
    prepared.notes.iter().for_each(output::say);
    let mut beam = prepared.method;
    // A unit stops where slips begin, at about a third of its nodes.
    let width = width_for(ROUNDS * UNITS_A_ROUND / 3, &beam, measuring);
    machine::ensure_room_for_beams(width, measuring.threads.count())?;
    let bar = progress_bar("learning", ROUNDS * UNITS_A_ROUND);
    for round in 0..ROUNDS {
        let leftovers = measuring.threads.map(UNITS_A_ROUND as usize, |nth| {
            let unit = Unit {
                seed: measuring.seed,
                index: round * UNITS_A_ROUND + nth as u64,
                width: width as usize,
                nodes: 0,
            };
            bar.inc(1);
            BeamEngine::new(&beam).leftovers(&unit, &mut Collector::default())
        });
        beam.learn(&leftovers.into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    drop(bar);
    let report =
        format!("Learned the beam's piece weights in {ROUNDS} rounds of {UNITS_A_ROUND} units of width {width}.");
    let tables = Constants { beam: Some(beam.settings().clone()), ..Constants::default() };
    file.deliver(tables, puzzle, json!({"method": "beam", "width": width}), &report, output)?;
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
        let (unit, mut found) =
            (Unit { seed: measuring.seed, index: index as u64, width: width as usize, nodes: 0 }, Collector::default());
        let began = Instant::now();
        BeamEngine::new(&beam).run(&unit, &mut found)?;
        bar.inc(1);
        let (nodes, seconds) = (found.nodes(), began.elapsed().as_secs_f64());
        let boards =
            found.boards.into_iter().map(|board| VerifiedBoard::new(puzzle, board).map_err(|fault| anyhow!(fault)));
        let best = boards
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .max_by_key(VerifiedBoard::score)
            .context("a unit gave no board")?;
        Ok((best.score(), Layout::of(best.board()), nodes, seconds))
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
