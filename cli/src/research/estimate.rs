//! `eii estimate`: the forecast ladder, and the time to each score on this machine.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;
use eii_hunt::{Forecast, Model};

use super::measuring::Measuring;
use crate::input::PuzzleArgs;
use crate::methods::CardChoice;
use crate::output::{Answer, Output, in_time_unit, rounded};
use crate::progress;

/// The printed ladder starts at the best score that is this common, and has at most so many rungs.
const RUNGS: u32 = 8;
const COMMON_PER_NODE: f64 = 1e-6;

#[derive(Args)]
pub struct Estimate {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// eii, beam, gpu-beam, or any backtracker that has a fixed path and ends with full boards
    #[arg(long, value_name = "NAME", default_value = "eii")]
    method: String,
    /// The beam's width [default: the widest that gives 40 units within --nodes]
    #[arg(long, value_name = "N", value_parser = crate::quantity::count)]
    width: Option<u64>,
    #[command(flatten)]
    card: CardChoice,
    #[command(flatten)]
    measuring: Measuring,
}

impl Estimate {
    pub fn run(self, output: Output) -> Result<Answer> {
        let mut solver = self.measuring.solver(&self.puzzle, self.method)?;
        (solver.width, solver.options.gpu) = (self.width, self.card.gpu);
        let forecast = solver.estimate(progress::show())?;
        output.result(&forecast, in_words(&forecast)?)?;
        Ok(Answer::Yes)
    }
}

fn in_words(forecast: &Forecast) -> Result<String> {
    let (Forecast { method, nodes, threads, .. }, mut text) = (forecast, String::new());
    let wait = |seconds| {
        let (count, unit) = in_time_unit(seconds);
        format!("{} {unit}", rounded(count))
    };
    match &forecast.model {
        Model::BellCurve { width, units, mean, deviation, ladder, .. } => {
            write!(text, "Forecast for the {method} from {units} units of width {width}, with threads {threads}: ")?;
            writeln!(text, "mean {mean:.2}, deviation {deviation:.2}\n")?;
            writeln!(text, "at least  units seen  families an hour  one every")?;
            for (score, rate) in ladder {
                let hourly = rounded(rate.families_per_hour);
                writeln!(text, "{score:8} {:>11} {hourly:>17}  {}", rate.seen, wait(rate.seconds))?;
            }
            text += "\nRungs that no unit reached are read off a bell curve; a wider beam gets to them sooner.";
        }
        Model::MarkovChain { ladder, .. } => {
            let speed = forecast.nodes_per_second / 1e6;
            write!(text, "Forecast for {method} from {nodes} nodes, ")?;
            writeln!(text, "at {speed:.1} million nodes a second with threads {threads}\n")?;
            writeln!(text, "at least  boards in 1e9 nodes  boards an hour  one every")?;
            let common = ladder.iter().rfind(|(_, rate)| rate.boards_per_node >= COMMON_PER_NODE);
            let lowest = common.or(ladder.first_key_value()).map_or(0, |(&score, _)| score);
            for (score, rate) in ladder.range(lowest..lowest + RUNGS) {
                let (boards, hourly) = (rounded(rate.boards_per_node * 1e9), rounded(rate.boards_per_hour));
                writeln!(text, "{score:8} {boards:>20} {hourly:>15}  {}", wait(rate.seconds))?;
            }
            text += "\nBoards come in families of siblings, so the wait for the first is longer than the mean.";
        }
        _ => text = serde_json::to_string_pretty(forecast)?,
    }
    Ok(text)
}
