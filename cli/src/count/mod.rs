//! `eii count`: every solution of a small puzzle, or the expected size of any search.

mod display;
mod theory;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use eii_hunt::{Census, CensusEvent, Shard, Standing};
use eii_reimpl::backtracking::{Choices, Counter, Expectation, Path};
use serde_json::json;

use crate::input::{PuzzleArgs, ScopeArgs};
use crate::interrupt;
use crate::methods::{MethodFiles, Threads};
use crate::output::{self, Answer, Output};
use crate::quantity::{self, TimeLimit};

/// The common logarithm of the most nodes that a count may be expected to take: years of one core.
const MOST_LOG10_NODES: f64 = 17.0;

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    /// Search nothing; print the expected nodes and solutions by Brendan Owen's theory
    #[arg(long, conflicts_with_all = ["time", "out", "shard"])]
    estimate: bool,
    /// The backtracker whose path and propagator are used [default: the scan whose tree seems smallest]
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    threads: Threads,
    /// Stop after this long, such as 60s, 10m or 2h, and say how far the count got [default: no limit]
    #[arg(long, value_parser = quantity::time_limit)]
    time: Option<TimeLimit>,
    /// Save every solution in this folder; a second run goes on where the first stopped
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Count share I of a puzzle that N machines split, such as 2/5
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// Whether ten million solutions are to come, as judged from at least ten thousand.
fn is_flood(standing: &Standing) -> bool {
    standing.solutions >= 10_000 && standing.solutions as f64 > 1e7 * standing.share_done
}

impl Count {
    pub fn run(self, output: Output) -> Result<Answer> {
        let (scope, options) = (self.puzzle.load_scope(&self.scope)?, self.files.options()?);
        let constants = options.constants_for(scope.in_official_order().pinned())?;
        let choices = match &self.method {
            Some(name) => Some(options.variant(name)?.choices),
            None => constants.file_of("fill_order").map(|_| Choices { path: Path::Constants, ..Choices::default() }),
        };
        if self.estimate {
            let expected = Expectation::of(&scope, choices.as_ref(), &constants.constants)?;
            theory::print(scope.puzzle(), &expected, output)?;
            return Ok(Answer::Yes);
        }
        let stop = interrupt::catch();
        let counter = match &choices {
            Some(choices) => Counter::new(scope.clone(), choices, &constants.constants)?,
            None => Counter::fastest(scope.clone()),
        };
        let mut census = Census::new(scope.puzzle().clone());
        (census.threads, census.time) = (self.threads.threads, self.time.and_then(|limit| limit.0));
        (census.shard, census.folder) = (self.shard, self.out);
        ensure!(
            counter.log10_nodes() <= MOST_LOG10_NODES || census.time.is_some(),
            "this count would take about {} nodes, and without --time the limit is 1e{MOST_LOG10_NODES}; \
             --estimate gives the expected solutions",
            theory::power(counter.log10_nodes())
        );

        if !scope.is_whole() {
            output::say(format_args!("{scope}; a solution scores {}", scope.best_score()));
        }
        census.stop = stop;
        let mut show = display::events();
        let mut may_fill_disk = census.folder.is_some();
        let standing = census.run(&counter, move |event| match event {
            CensusEvent::Status(standing) if may_fill_disk && is_flood(standing) => {
                may_fill_disk = false;
                show(CensusEvent::Warning(
                    "at this rate the solutions will take over 10 GB; without --out they are only counted",
                ));
            }
            event => show(event),
        })?;
        let mut fields = serde_json::to_value(&standing)?;
        fields["folder"] = json!(census.folder.as_ref().map(|folder| folder.display().to_string()));
        output.result(&fields, display::summary(&census, &standing))?;
        Ok(Answer::from(standing.solutions > 0 || !standing.complete))
    }
}
