//! `eii estimate`: the forecast ladder, and the time to each score on this machine.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;
use eii_format::Puzzle;
use eii_reimpl::backtracking::Chain;
use serde_json::{Map, json};

use super::measure::Measuring;
use crate::input::PuzzleArgs;
use crate::methods::MethodFiles;
use crate::output::{self, Answer, Output};

/// The printed ladder starts at the best score that is this common, and has at most so many rungs.
const RUNGS: u32 = 8;
const COMMON_PER_NODE: f64 = 1e-6;

#[derive(Args)]
pub struct Estimate {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// eii, beam, or any backtracker that has a fixed path and ends with full boards
    #[arg(long, value_name = "NAME", default_value = "eii")]
    method: String,
    /// The beam's width [default: the widest that gives 40 units within --nodes]
    #[arg(long, value_name = "N", value_parser = crate::quantity::count)]
    width: Option<u64>,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    measuring: Measuring,
}

impl Estimate {
    pub fn run(self, output: Output) -> Result<Answer> {
        let puzzle = super::load_puzzle(&self.puzzle)?;
        if self.method == "beam" {
            super::beam::estimate(&puzzle, &self.files, self.width, &self.measuring, output)?;
        } else {
            anyhow::ensure!(self.width.is_none(), "--width is for the beam");
            self.by_markov_chain(&puzzle, output)?;
        }
        Ok(Answer::Yes)
    }

    fn by_markov_chain(&self, puzzle: &Puzzle, output: Output) -> Result<()> {
        let prepared = self.files.backtracker(&self.method, puzzle)?;
        prepared.notes.iter().for_each(output::say);
        let measured = self.measuring.run(&prepared.method)?;
        let chain = Chain::new(&prepared.method, &measured.measurement)?;
        let forecast = chain.forecast(chain.measured_array());
        let threads = self.measuring.threads.count();
        let speed = measured.nodes_per_second * threads as f64;

        let scores = || forecast.boards_per_node.keys().copied();
        let lowest =
            scores().rfind(|&score| forecast.at_least(score) >= COMMON_PER_NODE).or(scores().next()).unwrap_or(0);
        let mut text = format!(
            "Forecast for {} from {} nodes, at {:.1} million nodes a second with threads {threads}\n\n\
             at least  boards in 1e9 nodes  boards an hour  one every",
            self.method,
            measured.nodes,
            speed / 1e6
        );
        let mut ladder = Map::new();
        for score in scores() {
            let rate = forecast.at_least(score);
            let (hourly, seconds) = (3600.0 * rate * speed, 1.0 / (rate * speed));
            ladder.insert(
                score.to_string(),
                json!({"boards_per_node": rate, "boards_per_hour": hourly, "seconds": seconds}),
            );
            if (lowest..lowest + RUNGS).contains(&score) {
                let _ = write!(
                    text,
                    "\n{score:8} {:>20} {:>15}  {}",
                    rounded(rate * 1e9),
                    rounded(hourly),
                    in_words(seconds)
                );
            }
        }
        text += "\n\nBoards come in families of siblings, so the wait for the first is longer than the mean.";
        let fields = json!({
            "method": self.method, "nodes": measured.nodes, "threads": threads, "nodes_per_second": speed,
            "ladder": ladder, "fits_by_depth": chain.fits(), "node_share_by_depth": forecast.nodes_by_depth,
        });
        output.result(&fields, text)
    }
}

/// Two or three figures, which is all that a forecast is good for.
pub fn rounded(number: f64) -> String {
    match number {
        0.0 => "0".to_owned(),
        100.0..1e6 => format!("{number:.0}"),
        1.0..100.0 => format!("{number:.1}"),
        0.01..1.0 => format!("{number:.3}"),
        _ => format!("{number:.1e}"),
    }
}

pub fn in_words(seconds: f64) -> String {
    let units = [("years", 365.25 * 86400.0), ("days", 86400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (name, length) = units.into_iter().find(|&(_, length)| seconds >= 2.0 * length).unwrap_or(("seconds", 1.0));
    format!("{} {name}", rounded(seconds / length))
}
