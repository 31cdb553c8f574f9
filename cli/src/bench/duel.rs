//! Two runs of `eii solve` side by side, compared by their families per core-hour.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::output::{Answer, Output};
use crate::{interrupt, quantity};

#[derive(Args)]
#[command(next_help_heading = "Comparing")]
pub struct DuelArgs {
    /// Compare with a run under these flags of `eii solve`, such as "--width 100k"; may be ""
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub against: Option<String>,
    /// Another build of eii to run those flags
    #[arg(long, value_name = "FILE", requires = "against")]
    against_program: Option<PathBuf>,
    /// The flags of this side
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = "", requires = "against")]
    with: String,
    /// The least score to count, or the least pieces where both sides count those
    #[arg(long, default_value_t = 461, requires = "against")]
    score: u32,
    /// How long both run, on a core each
    #[arg(long, default_value = "5m", value_parser = quantity::duration, requires = "against")]
    time: Duration,
    /// This side's seed; the other gets the next
    #[arg(long, value_name = "N", default_value_t = 1, requires = "against")]
    seed: u64,
}

/// What is read of a run's summary.
#[derive(Deserialize)]
struct Run {
    ladder: BTreeMap<u32, Rung>,
    ladder_by_pieces: Option<BTreeMap<u32, Rung>>,
    seconds: f64,
}

#[derive(Clone, Deserialize)]
struct Rung {
    families: u64,
}

#[derive(Debug, PartialEq, Serialize)]
struct Comparison {
    /// Of at least that score: this side's, then the other's.
    families: [u64; 2],
    per_core_hour: [f64; 2],
    /// Absent where a side found none.
    ratio: Option<f64>,
    /// One standard error of the ratio, from the Poisson errors of the counts.
    error: Option<f64>,
}

fn compare(runs: &[Run; 2], score: u32) -> Comparison {
    let families = runs.each_ref().map(|run| run.ladder.range(score..).map(|(_, rung)| rung.families).sum::<u64>());
    let per_core_hour = [0, 1].map(|side| families[side] as f64 * 3600.0 / runs[side].seconds);
    let ratio = (!families.contains(&0)).then(|| per_core_hour[0] / per_core_hour[1]);
    let error = ratio.map(|ratio| ratio * families.iter().map(|&count| 1.0 / count as f64).sum::<f64>().sqrt());
    Comparison { families, per_core_hour, ratio, error }
}

fn solve(program: &Path, flags: &str, seed: u64, time: Duration, score: u32) -> Result<Run> {
    let folder = tempfile::tempdir().context("cannot make a scratch folder")?;
    let (time, keep, seed) = (time.as_secs_f64().to_string(), score.to_string(), seed.to_string());
    let mut command = Command::new(program);
    command.args(["solve", "--json", "--threads", "1", "--time", &time, "--keep", &keep, "--seed", &seed]);
    command.args(flags.split_whitespace()).arg("--out").arg(folder.path()).stdin(Stdio::null());
    let ran = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    let complaint = String::from_utf8_lossy(&ran.stderr);
    let cause = complaint.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or("it failed");
    ensure!(matches!(ran.status.code(), Some(0 | 1)), "the run with {flags:?}: {cause}");
    serde_json::from_slice(&ran.stdout).with_context(|| format!("{} gave no summary", program.display()))
}

pub fn run(args: &DuelArgs, against: &str, output: Output) -> Result<Answer> {
    let ours = std::env::current_exe().context("cannot find this program")?;
    let sides = [
        (&ours, args.with.as_str(), args.seed),
        (args.against_program.as_ref().unwrap_or(&ours), against, args.seed.wrapping_add(1)),
    ];
    // A mistake in one side's flags must not show only once the other has run its time.
    let mut counts_pieces = Vec::new();
    for (program, flags, seed) in sides {
        counts_pieces
            .push(solve(program, flags, seed, Duration::from_millis(1), args.score)?.ladder_by_pieces.is_some());
    }
    ensure!(counts_pieces[0] == counts_pieces[1], "one side counts pieces and the other edges, so they do not compare");
    // Ctrl-C reaches the runs too; they stop, and what they found so far is compared.
    interrupt::catch();
    let [first, second] = thread::scope(|scope| {
        sides
            .map(|(program, flags, seed)| scope.spawn(move || solve(program, flags, seed, args.time, args.score)))
            .map(|side| side.join().expect("a side does not panic"))
    });
    let runs = [first?, second?].map(|run| Run { ladder: run.ladder_by_pieces.clone().unwrap_or(run.ladder), ..run });
    let top = runs.iter().filter_map(|run| run.ladder.keys().last().copied()).fold(args.score, u32::max);
    let by_score: BTreeMap<_, _> = (args.score..=top).map(|score| (score, compare(&runs, score))).collect();
    let mut text = format!("{:>8} {:>19} {:>19}  ratio", "at least", "families (an hour)", "against");
    for (score, row) in &by_score {
        let [ours, theirs] = [0, 1].map(|side| format!("{} ({:.0})", row.families[side], row.per_core_hour[side]));
        let ratio =
            row.ratio.zip(row.error).map_or("too few".to_owned(), |(ratio, error)| format!("{ratio:.2} ± {error:.2}"));
        write!(text, "\n{score:>8} {ours:>19} {theirs:>19}  {ratio}")?;
    }
    output
        .result(&serde_json::json!({ "seconds": runs.each_ref().map(|run| run.seconds), "scores": by_score }), text)?;
    Ok(Answer::Yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_counts_higher_rungs_and_allows_for_the_time() {
        let run = |seconds, rungs: &[(u32, u64)]| Run {
            seconds,
            ladder: rungs.iter().map(|&(score, families)| (score, Rung { families })).collect(),
            ladder_by_pieces: None,
        };
        let runs = [run(1800.0, &[(461, 99), (462, 30), (463, 2)]), run(3600.0, &[(462, 32)])];
        let expected =
            Comparison { families: [32, 32], per_core_hour: [64.0, 32.0], ratio: Some(2.0), error: Some(0.5) };
        assert_eq!(compare(&runs, 462), expected);
        assert_eq!(compare(&runs, 463).ratio, None);
    }
}
