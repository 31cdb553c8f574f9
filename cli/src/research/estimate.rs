//! `eii estimate`: the forecast ladder, and the time to each score on this machine.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;
use eii_hunt::{Cost, Forecast, ForecastModel};

use super::measuring::Measuring;
use crate::cost::{Machine, span};
use crate::input::PuzzleArgs;
use crate::methods::CardChoice;
use crate::output::{self, Answer, Output, core_time, rounded};
use crate::shell::quoted;
use crate::{interrupt, progress};

/// The flags with a value that are about the measuring run. All others mean the same to `eii solve`.
const MEASURING_FLAGS: [&str; 4] = ["--nodes", "--time", "--seed", "--target"];

/// The printed ladder starts at the best score that is this common, and has at most so many rungs.
const RUNGS: u32 = 8;
const COMMON_PER_NODE: f64 = 1e-6;

#[derive(Args)]
pub struct Estimate {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Give the cost of one independent find of this score, and the command that hunts for it
    #[arg(long, value_name = "SCORE")]
    target: Option<u32>,
    /// beam, gpu-beam, eii, blackwood, or any backtracker that has a fixed path and allows breaks
    /// [default: beam, or eii with files that only a backtracker reads]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    #[command(flatten)]
    card: CardChoice,
    #[command(flatten)]
    measuring: Measuring,
}

impl Estimate {
    pub fn run(self, output: Output) -> Result<Answer> {
        let method = self.method.or(self.target.map(|_| "beam".to_owned()));
        let mut solver = self.measuring.solver(&self.puzzle, method, false)?;
        (solver.options.gpu, solver.target, solver.stop) = (self.card.gpu, self.target, interrupt::catch());
        let forecast = solver.estimate(progress::show())?;
        if solver.stop.is_stopped() {
            output::say("Interrupted; this is from the work done so far");
        }
        let text = match (&forecast.too_little, &forecast.target) {
            (Some(reason), _) => format!("Too little to go on: {reason}."),
            (None, Some(target)) => {
                let answer = target.as_ref().map_or_else(ToString::to_string, |cost| cost_in_words(&forecast, cost));
                format!("{}\n\n{answer}", ladder_in_words(&forecast)?)
            }
            (None, None) => ladder_in_words(&forecast)?,
        };
        output.result(&forecast, text)?;
        Ok(Answer::Yes)
    }
}

fn cost_in_words(forecast: &Forecast, cost: &Cost) -> String {
    let score = cost.score;
    let [mean, low, high] = [cost.core_seconds, cost.low, cost.high].map(core_time);
    let machine = Machine::new(forecast.threads, forecast.gpu.as_deref());
    let (wait, one_wait) = (machine.wait(cost), machine.one_wait(cost));
    let words = crate::invocation::words().skip(1).map(|word| output::inline(word.to_string_lossy()));
    format!(
        "One independent find of {score} costs {mean} on average (90%: {low} to {high}).\n\
         Here that is {wait}.\n{one_wait} To hunt for it:\n\n  {}",
        solve_command(forecast.stop_at.unwrap_or(score), words)
    )
}

/// The `eii solve` that has the puzzle and the method of these arguments to `eii`.
fn solve_command(target: u32, mut words: impl Iterator<Item = String>) -> String {
    let mut command = format!("eii solve --target {target} --time forever --out hunt-{target}");
    words.find(|word| word == "estimate");
    while let Some(word) = words.next() {
        if MEASURING_FLAGS.contains(&word.as_str()) {
            words.next();
        } else if !word.split_once('=').is_some_and(|(flag, _)| MEASURING_FLAGS.contains(&flag)) {
            command = format!("{command} {}", quoted(&word));
        }
    }
    command
}

fn ladder_in_words(forecast: &Forecast) -> Result<String> {
    let (Forecast { method, nodes, threads, .. }, mut text) = (forecast, String::new());
    match &forecast.model {
        ForecastModel::LastLayers { width, units, mean: Some(mean), deviation: Some(deviation), ladder, .. } => {
            write!(text, "Forecast for the {method} from {units} units of width {width}, with threads {threads}: ")?;
            writeln!(text, "mean {mean:.2}, deviation {deviation:.2}\n")?;
            writeln!(text, "at least  units seen  families an hour  one every")?;
            for (score, rate) in ladder {
                let hourly = rounded(rate.families_per_hour);
                writeln!(text, "{score:8} {:>11} {hourly:>17}  {}", rate.seen, span(rate.seconds))?;
            }
            text +=
                "\nRungs that few units reached are forecast from the last layers; a wider beam gets to them sooner.";
        }
        ForecastModel::MarkovChain { ladder, .. } => {
            let speed = forecast.nodes_per_second / 1e6;
            write!(text, "Forecast for {method} from {nodes} nodes, ")?;
            writeln!(text, "at {speed:.1} million nodes a second with threads {threads}\n")?;
            writeln!(text, "at least  boards in 1e9 nodes  boards an hour  one every")?;
            let common = ladder.iter().rfind(|(_, rate)| rate.boards_per_node >= COMMON_PER_NODE);
            let lowest = common.or(ladder.first_key_value()).map_or(0, |(&score, _)| score);
            for (score, rate) in ladder.range(lowest..lowest + RUNGS) {
                let (boards, hourly) = (rounded(rate.boards_per_node * 1e9), rounded(rate.boards_per_hour));
                writeln!(text, "{score:8} {boards:>20} {hourly:>15}  {}", span(rate.seconds))?;
            }
            text += "\nBoards come in families of siblings, so the wait for the first is longer than the mean.";
        }
        _ => text = serde_json::to_string_pretty(forecast)?,
    }
    Ok(text)
}
