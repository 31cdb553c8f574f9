//! `eii bench --against`: rounds of two runs of `eii solve` side by side, until the yardstick can tell them apart.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use eii_hunt::{Goal, HuntReader, Ledger, Yardstick, Yield};
use serde::Serialize;

use crate::ladders::Ladders;
use crate::output::{self, Answer, Output};
use crate::{interrupt, quantity};

/// The time is cut into this many rounds, unless they would be shorter than a second. There are at least four.
const ROUNDS: u32 = 24;

/// Runs that end before their time make more rounds, up to this many.
const MOST_ROUNDS: usize = 200;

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
    /// The score, or the pieces, whose finds are compared [default: the --aim of the flags, or one that is common enough]
    #[arg(long, requires = "against")]
    score: Option<u32>,
    /// The most time that both run, on a core each
    #[arg(long, default_value = "5m", value_parser = quantity::duration, requires = "against")]
    time: Duration,
    /// The seed of the first round, which both sides share
    #[arg(long, value_name = "N", default_value_t = 1, requires = "against")]
    seed: u64,
}

/// What a run left in its folder.
struct RunResult {
    goal: Goal,
    /// The families whose best board has each merit.
    families: BTreeMap<u32, u64>,
    ledger: Ledger,
}

impl RunResult {
    fn found(&self, score: u32) -> Yield {
        Yield { finds: self.families.range(score..).map(|(_, &count)| count as f64).sum(), work: self.ledger.seconds() }
    }
}

/// The real finds of at least one score: this side's, then the other's.
#[derive(Serialize)]
struct PairedRung {
    families: [u64; 2],
    per_core_hour: [f64; 2],
    /// Absent where a side found none.
    ratio: Option<f64>,
    /// One standard error of the ratio, from the Poisson errors of the counts.
    error: Option<f64>,
}

impl PairedRung {
    fn of(rounds: &[[RunResult; 2]], score: u32) -> PairedRung {
        let sum =
            |side: usize, of: fn(Yield) -> f64| rounds.iter().map(|runs| of(runs[side].found(score))).sum::<f64>();
        let families = [0, 1].map(|side| sum(side, |it| it.finds) as u64);
        let per_core_hour = [0, 1].map(|side| families[side] as f64 * 3600.0 / sum(side, |it| it.work));
        let ratio = (!families.contains(&0)).then(|| per_core_hour[0] / per_core_hour[1]);
        let error = ratio.map(|ratio| ratio * families.iter().map(|&count| 1.0 / count as f64).sum::<f64>().sqrt());
        PairedRung { families, per_core_hour, ratio, error }
    }
}

fn solve((program, flags): (&Path, &str), seed: u64, time: Duration, keep: Option<u32>) -> Result<RunResult> {
    let folder = tempfile::tempdir().context("cannot make a scratch folder")?;
    let mut command = Command::new(program);
    command.args(["solve", "--threads", "1", "--time", &time.as_secs_f64().to_string(), "--seed", &seed.to_string()]);
    command.args(keep.iter().flat_map(|keep| ["--keep".to_owned(), keep.to_string()]));
    command.args(flags.split_whitespace()).arg("--out").arg(folder.path()).stdin(Stdio::null());
    let ran = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    let complaint = String::from_utf8_lossy(&ran.stderr);
    let cause = complaint.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or("it failed");
    ensure!(matches!(ran.status.code(), Some(0 | 1)), "the run with {flags:?}: {cause}");
    let mut reader = HuntReader::new(vec![folder.path().to_owned()]);
    reader.refresh()?;
    let (findings, ledger) = reader.hunt().with_context(|| format!("the run with {flags:?} left no board"))?;
    let ladders = Ladders::of(&findings.collection);
    let families = ladders.main().iter().map(|(&merit, rung)| (merit, rung.families)).collect();
    Ok(RunResult { goal: ladders.goal, families, ledger: ledger.clone() })
}

/// The sides take turns to start, so that neither always has the same core.
fn round(sides: [(&Path, &str); 2], seed: u64, time: Duration, keep: Option<u32>) -> Result<[RunResult; 2]> {
    let first = (seed % 2) as usize;
    let mut runs = thread::scope(|scope| {
        let running = [first, 1 - first].map(|side| scope.spawn(move || solve(sides[side], seed, time, keep)));
        running.map(|side| side.join().expect("a side does not panic"))
    });
    runs.swap(0, first);
    let [ours, theirs] = runs;
    Ok([ours?, theirs?])
}

pub fn run(args: &DuelArgs, against: &str, output: Output) -> Result<Answer> {
    let ours = crate::invocation::program()?;
    let sides = [(ours, &*args.with), (args.against_program.as_deref().unwrap_or(ours), against)];
    // Ctrl-C reaches the runs too; they stop, and the rounds so far are compared.
    let (stop, began) = (interrupt::catch(), Instant::now());
    let length = (args.time / ROUNDS).max(Duration::from_secs(1).min(args.time / 5));

    // A first round, which does not count, shows a mistake in the flags and what is worth comparing.
    let pilot = round(sides, args.seed.wrapping_sub(1), length, args.score)?;
    let [one, other] = pilot.each_ref().map(|run| (run.goal.objective().counted(), run.goal.scope().only()));
    ensure!(one.0 == other.0, "one side counts pieces and the other edges, so they do not compare");
    ensure!(one.1 == other.1, "the sides fill different cells, so they do not compare");
    let telling = pilot.each_ref().map(|run| run.ledger.telling_merit());
    let are_beams = telling.iter().all(Option::is_some);
    let best = pilot.iter().filter_map(|run| run.families.keys().next_back().copied());
    let score = args.score.or(if are_beams { telling[0].max(telling[1]) } else { best.min() }).unwrap_or(0);
    let score = score.min(pilot[0].goal.most());

    let (mut yardstick, mut rounds) = (Yardstick::default(), Vec::new());
    while rounds.len() < 4
        || began.elapsed() + length <= args.time && rounds.len() < MOST_ROUNDS && !yardstick.can_tell()
    {
        let runs = round(sides, args.seed.wrapping_add(rounds.len() as u64), length, Some(score));
        if stop.is_stopped() {
            break;
        }
        let runs = runs?;
        let of_run =
            |run: &RunResult| if are_beams { run.ledger.expected_finds(&run.goal, score) } else { run.found(score) };
        yardstick.add(runs.each_ref().map(of_run));
        rounds.push(runs);
        if let Some(ratio) = yardstick.ratio().filter(|_| rounds.len() % 4 == 0) {
            output::say(format_args!("after {} rounds: {:.2} to {:.2}", rounds.len(), ratio.low, ratio.high));
        }
    }
    print(&rounds, &yardstick, score, output)
}

fn print(rounds: &[[RunResult; 2]], yardstick: &Yardstick, score: u32, output: Output) -> Result<Answer> {
    let top = rounds.iter().flatten().filter_map(|run| run.families.keys().last().copied()).fold(score, u32::max);
    let rungs: BTreeMap<_, _> = (score..=top).map(|score| (score, PairedRung::of(rounds, score))).collect();
    let mut text = format!("{:>8} {:>19} {:>19}", "at least", "families (an hour)", "against");
    for (score, rung) in &rungs {
        let [ours, theirs] = [0, 1].map(|side| format!("{} ({:.0})", rung.families[side], rung.per_core_hour[side]));
        write!(text, "\n{score:>8} {ours:>19} {theirs:>19}")?;
    }
    let ratio = yardstick.ratio();
    text += &ratio.map_or(
        format!("\nA ratio needs finds of {score} on both sides; give more --time or a lower --score."),
        |it| {
            let verdict = match (it.low > 1.0, it.high < 1.0) {
                (true, _) => "This side is stronger",
                (_, true) => "The other side is stronger",
                _ => "No difference was shown",
            };
            format!(
                "\n{verdict}: {:.2} times the finds of {score} for equal time (95%: {:.2} to {:.2}).",
                it.mean, it.low, it.high
            )
        },
    );
    let seconds = [0, 1].map(|side| rounds.iter().map(|runs| runs[side].ledger.seconds()).sum::<f64>());
    let fields = serde_json::json!({
        "ratio": ratio.map(|it| it.mean), "low": ratio.map(|it| it.low), "high": ratio.map(|it| it.high),
        "score": score, "rounds": rounds.len(), "seconds": seconds, "scores": rungs,
    });
    output.result(&fields, text)?;
    Ok(Answer::Yes)
}
