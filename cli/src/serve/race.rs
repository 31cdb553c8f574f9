//! The user's order or slip array beside the built-in ones, on the real backtracker and equal budgets.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use eii_constants::Constants;
use eii_format::formats::bucas;
use eii_format::{Board, Puzzle, VerifiedBoard};
use eii_reimpl::backtracking::{Backtracker, BreakBudget, Breaks, Choices, Path, ValueOrder, smoothed_peak};
use eii_reimpl::search::{Goal, Method, Sink, Unit, UnitEnd, add_counts};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::{self, PuzzleChoice};
use crate::hunt::chart;
use crate::output::counted;
use crate::picture::{self, escaped};

/// The limits of each search.
const MOST_NODES: u64 = 100_000_000;
const MOST_TIME: Duration = Duration::from_secs(5);

/// A budget is spent on this many fresh starts, as one alone is often doomed in its first row.
const STARTS: u64 = 8;

#[derive(Deserialize)]
pub struct Request {
    puzzle: PuzzleChoice,
    order: Vec<usize>,
    #[serde(default)]
    slips: Vec<usize>,
    nodes: u64,
    seed: u32,
}

impl Request {
    fn choices(&self) -> Choices {
        Choices { path: Path::Cells(self.order.clone()), values: ValueOrder::Seeded, ..Choices::default() }
    }
}

/// Strict search along each order, judged by the pieces that it places.
pub fn orders(request: Request) -> Result<Value> {
    let puzzle = request.puzzle.make()?;
    let built_in =
        setup::built_in_orders(puzzle.size()).map(|(name, path)| (name, Choices { path, ..request.choices() }));
    race(&puzzle, [("yours", request.choices())].into_iter().chain(built_in), &request)
}

/// One order under each slip array, judged by the score of a full board.
pub fn slips(request: Request) -> Result<Value> {
    let puzzle = request.puzzle.make()?;
    setup::check_slips(&request.slips, puzzle.size())?;
    let arrays =
        [("yours", request.slips.clone()), ("Verhaard's", setup::verhaards_slips(puzzle.size())), ("none", vec![])];
    let entries = arrays.map(|(name, opens)| {
        let breaks = Breaks::Budget(BreakBudget { opens, per_piece: 1, frame: false, rows: None });
        (name, Choices { breaks, ending: true, ..request.choices() })
    });
    race(&puzzle, entries, &request)
}

struct Outcome {
    name: &'static str,
    best: VerifiedBoard,
    nodes_by_depth: Vec<u64>,
    out_of_time: bool,
}

fn race(
    puzzle: &Puzzle,
    entries: impl IntoIterator<Item = (&'static str, Choices)>,
    request: &Request,
) -> Result<Value> {
    ensure!((STARTS..=MOST_NODES).contains(&request.nodes), "the budget is from {STARTS} to {MOST_NODES} nodes");
    let unit = |index| Unit { seed: request.seed.into(), index, width: 0, nodes: request.nodes / STARTS };
    let constants = Constants { ending: eii_constants::shipped(puzzle).constants.ending, ..Constants::default() };
    let run = |(name, choices): (&'static str, Choices)| {
        let method = Backtracker::new(puzzle, &choices, &constants)?;
        let (goal, began) = (method.goal(), Instant::now());
        let mut judge = Judge { puzzle, goal, began, best: Ok(None), nodes_by_depth: Vec::new() };
        let end =
            (0..STARTS).map(|index| method.search(&unit(index), &mut judge).0).find(|&end| end != UnitEnd::Finished);
        let best =
            judge.best.map_err(|fault| anyhow!("the verifier refused a board: {fault}; please report this bug"))?;
        let best = best.context("the search found no board")?;
        let out_of_time = end == Some(UnitEnd::Stopped) && !best.verdict().is_solution();
        Ok(Outcome { name, best, nodes_by_depth: judge.nodes_by_depth, out_of_time })
    };
    let outcomes = entries.into_iter().map(run).collect::<Result<Vec<_>>>()?;
    Ok(json!({ "html": html(puzzle, &outcomes) }))
}

fn html(puzzle: &Puzzle, outcomes: &[Outcome]) -> String {
    let (row, mut rows) = (puzzle.size().width(), String::new());
    for (series, Outcome { name, best, nodes_by_depth, out_of_time }) in outcomes.iter().enumerate() {
        let _ = write!(
            rows,
            "<tr><td><i class='series-{series}'></i>{}<td><a href='{}' target='_blank' rel='noreferrer'>{}</a><td>{}{}<td>{}",
            escaped(name),
            escaped(&bucas::link(puzzle.name(), best.board(), best.verdict())),
            best.verdict().label(),
            counted(nodes_by_depth.iter().sum::<u64>() as f64),
            if *out_of_time { " (out of time)" } else { "" },
            smoothed_peak(nodes_by_depth, row)
        );
    }
    let curves: Vec<_> = outcomes.iter().map(|outcome| (outcome.name, outcome.nodes_by_depth.as_slice())).collect();
    let yours = &outcomes[0].best;
    format!(
        "<table><tr><th><th>best board<th>nodes<th>peak{rows}</table>{}<figure>{}<figcaption class='note'>\
         Your best board of {STARTS} starts. One seed says little: try a few.</figcaption></figure>",
        chart::depth_curves(&curves, row),
        picture::svg(yours.board(), yours.verdict(), &picture::Options::default())
    )
}

/// Keeps the best board, and stops the search at a solution or at the time limit.
struct Judge<'a> {
    puzzle: &'a Puzzle,
    goal: Goal,
    began: Instant,
    best: Result<Option<VerifiedBoard>, String>,
    nodes_by_depth: Vec<u64>,
}

impl Judge<'_> {
    fn best(&self) -> Option<&VerifiedBoard> {
        self.best.as_ref().ok()?.as_ref()
    }
}

impl Sink for Judge<'_> {
    fn floor(&self) -> u32 {
        self.best().map_or(0, |best| self.goal.merit(best.verdict()) + 1)
    }

    fn board(&mut self, board: Board) {
        match VerifiedBoard::new(self.puzzle, board) {
            Ok(board) if self.best.is_err() || self.goal.merit(board.verdict()) < self.floor() => {}
            verified => self.best = verified.map(Some),
        }
    }

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        add_counts(&mut self.nodes_by_depth, nodes_by_depth);
        let is_solved = self.best().is_some_and(|best| best.verdict().is_solution());
        if is_solved || self.began.elapsed() > MOST_TIME { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
