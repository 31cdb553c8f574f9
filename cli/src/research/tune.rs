//! `eii tune`: the order, slip array and thresholds for a target score, as a constant file.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use eii_reimpl::backtracking::{Candidate, Pilot, Tuner};
use serde_json::json;

use super::beam::AVERAGED_ROUNDS;
use super::constant_file::ConstantFile;
use super::estimate::rounded;
use super::measure::Measuring;
use super::parallel::progress_bar;
use crate::input::PuzzleArgs;
use crate::methods::{self, MethodFiles};
use crate::output::{self, Answer, Output};

/// Past this many slips a board is no longer rare enough to need tuning.
const MOST_SLIPS: u32 = 40;
const PILOT_RUNS: u64 = 7;

#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The score to tune for; the beam needs none
    #[arg(long, value_name = "SCORE")]
    target: Option<u32>,
    /// eii, or a variant that also reads its order and slip array from the constants; or beam
    #[arg(long, value_name = "NAME", default_value = "eii")]
    method: String,
    /// The combs to try, by the length of their teeth, besides the order in the constants
    /// [default: 3,4,5 on the official board]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    teeth: Option<Vec<usize>>,
    /// Try no other order
    #[arg(long, conflicts_with = "teeth")]
    keep_order: bool,
    /// Also set the score thresholds anew, from pilot runs
    #[arg(long)]
    thresholds: bool,
    /// The boards of a pilot run; more make stricter thresholds
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "thresholds", value_parser = value_parser!(u32).range(10..=1_000_000))]
    population: u32,
    /// The percentage by which the tree should grow at each depth under the thresholds
    #[arg(long, value_name = "PERCENT", default_value_t = 3, requires = "thresholds", value_parser = value_parser!(u8).range(0..=100))]
    growth: u8,
    /// What spending a good piece takes off the score, in hundredths
    #[arg(long, value_name = "N", default_value_t = 35, requires = "thresholds")]
    good_weight: u16,
    /// Refine the beam's lessons in --constants by this many steady rounds, 16 to 1000
    #[arg(long, value_name = "ROUNDS", value_parser = value_parser!(u16).range(AVERAGED_ROUNDS as i64..=1000))]
    refine: Option<u16>,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    file: ConstantFile,
}

impl Tune {
    pub fn run(self, output: Output) -> Result<Answer> {
        self.file.check()?;
        let puzzle = super::load_puzzle(&self.puzzle)?;
        if self.method == "beam" {
            return super::beam::tune(&puzzle, self.refine, &self.files, &self.measuring, &self.file, output);
        }
        ensure!(self.refine.is_none(), "--refine is for --method beam");
        let (size, target) = (puzzle.size(), self.target.context("name the score to tune for with --target")?);
        let targets = size.max_score().saturating_sub(MOST_SLIPS)..=size.max_score();
        ensure!(targets.contains(&target), "--target must be from {} to {}", targets.start(), targets.end());
        let usual = size.height() / 4;
        let teeth = match &self.teeth {
            _ if self.keep_order => Vec::new(),
            Some(teeth) => teeth.clone(),
            None => (usual.saturating_sub(1).max(1)..=(usual + 1).min(size.height())).collect(),
        };
        ensure!(teeth.iter().all(|&teeth| teeth <= size.height()), "--teeth can be at most {}", size.height());
        let (variant, sourced) = (self.files.variant(&self.method)?, self.files.constants(&puzzle)?);
        methods::prepare(&variant, &puzzle, &sourced)?.notes.iter().for_each(output::say);

        let pilot = self.thresholds.then(|| Pilot {
            population: self.population as usize,
            growth: 1.0 + f64::from(self.growth) / 100.0,
            good_weight: self.good_weight,
            runs: PILOT_RUNS,
            seed: self.measuring.seed,
        });
        let tuner = Tuner { puzzle: &puzzle, choices: &variant.choices, target, teeth: &teeth, pilot };
        let mut bar = None;
        let piloted = |done| {
            bar.get_or_insert_with(|| progress_bar("pilot runs", PILOT_RUNS)).set_position(done);
            bar.take_if(|_| done == PILOT_RUNS);
        };
        let candidates =
            tuner.tune(&sourced.constants, |method| Ok(self.measuring.run(method)?.measurement), piloted)?;

        let mut report =
            format!("Forecast boards of {target} or more in 1e9 nodes\norder       array given  best array\n");
        for (nth, it) in candidates.iter().enumerate() {
            let order = it.teeth.map_or("as given".to_owned(), |teeth| format!("teeth of {teeth}"));
            let chosen = if nth == 0 { "  chosen" } else { "" };
            let _ = writeln!(
                report,
                "{order:11} {:>11} {:>11}{chosen}",
                rounded(it.rate_before * 1e9),
                rounded(it.rate * 1e9)
            );
        }
        let opens = |it: &Candidate| it.tables.slip_array.clone().unwrap_or_default().opening_depths();
        let _ = write!(report, "Slips open at {:?}", opens(&candidates[0]));
        let order = |it: &Candidate| json!({"teeth": it.teeth, "opens": opens(it), "boards_per_node_before": it.rate_before, "boards_per_node": it.rate});
        let orders: Vec<_> = candidates.iter().map(order).collect();
        let fields = json!({"target": target, "orders": orders, "fits_by_depth": candidates[0].chain.fits()});
        self.file.deliver(candidates[0].tables.clone(), &puzzle, fields, &report, output)?;
        Ok(Answer::Yes)
    }
}
