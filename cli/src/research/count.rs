//! `eii count`: every solution of a small puzzle, or the expected size of any search.

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use eii_format::Puzzle;
use eii_reimpl::backtracking::{self, Backtracker, Choices, Counter, Expectation, Path};
use serde_json::json;

use crate::input::PuzzleArgs;
use crate::methods::{MethodFiles, Threads};
use crate::output::{Answer, Output};
use crate::progress;

/// The common logarithm of the most nodes that a count may be expected to take: decades of one core.
const MOST_LOG10_NODES: f64 = 17.0;

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Search nothing; print the expected nodes and solutions by Brendan Owen's theory
    #[arg(long)]
    estimate: bool,
    /// The backtracker whose path and propagator are used [default: a scan along the short side]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    threads: Threads,
}

impl Count {
    pub fn run(self, output: Output) -> Result<Answer> {
        let (puzzle, options) = (self.puzzle.load_in_official_order()?, self.files.options()?);
        let constants = options.constants_for(&puzzle)?;
        let choices = match &self.method {
            Some(name) => options.variant(name)?.choices,
            None if constants.file_of("fill_order").is_some() => {
                Choices { path: Path::Constants, ..Choices::default() }
            }
            None => Choices { path: Path::short_scan(puzzle.size()), ..Choices::default() },
        };
        let method = Backtracker::new(&puzzle, &choices, &constants.constants)?;
        if self.estimate {
            let path = method.path().context("the theory needs a fixed path, and this method chooses its own")?;
            print_expectation(&puzzle, &Expectation::new(&puzzle, path)?, output)?;
            return Ok(Answer::Yes);
        }
        let scan = Path::short_scan(puzzle.size()).cells(puzzle.size()).unwrap_or_default();
        let expected = Expectation::new(&puzzle, method.path().unwrap_or(&scan))?.log10_nodes;
        ensure!(
            expected <= MOST_LOG10_NODES,
            "this count would take about {} nodes, and the limit is 1e{MOST_LOG10_NODES}; --estimate gives the expected solutions",
            power(expected)
        );

        let start = Instant::now();
        let counter = Counter::new(&puzzle, &choices, &constants.constants)?;
        let bar = progress::bar("counting", counter.parts() as u64);
        let backtracking::Count { solutions, nodes } =
            eii_hunt::count_solutions(&counter, self.threads.threads, |parts, so_far| {
                bar.set_message(format!("{} solutions, {:.2e} nodes,", so_far.solutions, so_far.nodes as f64));
                bar.set_position(parts as u64);
            })?;
        bar.finish_and_clear();
        let seconds = start.elapsed().as_secs_f64();
        let noun = if solutions == 1 { "solution" } else { "solutions" };
        output.result(
            &json!({"solutions": solutions, "nodes": nodes, "seconds": seconds}),
            format_args!("{solutions} {noun}, up to turning the board ({nodes} nodes in {seconds:.2} s)"),
        )?;
        Ok(Answer::from(solutions > 0))
    }
}

fn print_expectation(puzzle: &Puzzle, expected: &Expectation, output: Output) -> Result<()> {
    let mut text = "pieces  expected boards\n".to_owned();
    let row = puzzle.size().width().max(puzzle.size().height());
    for (pieces, &boards) in (1..).zip(&expected.log10_nodes_by_depth) {
        if pieces % row == 0 || pieces == expected.peak {
            let _ =
                writeln!(text, "{pieces:6}  {}{}", power(boards), if pieces == expected.peak { "  peak" } else { "" });
        }
    }
    let _ = write!(
        text,
        "Expected: {} nodes in all, most at depth {}, and {} solutions besides any that was planted.",
        power(expected.log10_nodes),
        expected.peak,
        power(expected.log10_solutions)
    );
    let mut fields = serde_json::to_value(expected)?;
    fields["expected_solutions"] = json!(10f64.powf(expected.log10_solutions));
    output.result(&fields, text)
}

/// A number from its common logarithm, which may be past the range of a float.
fn power(log10: f64) -> String {
    match log10 {
        f64::NEG_INFINITY => "0".to_owned(),
        0.0..5.0 => format!("{:.*}", usize::from(log10 < 2.0), 10f64.powf(log10)),
        _ => format!("{:.1}e{}", 10f64.powf(log10 - log10.floor()).min(9.9), log10.floor()),
    }
}
