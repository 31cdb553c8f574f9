//! A backtracker's every move on a small puzzle, for the page to play back.

use anyhow::{Result, ensure};
use eii_constants::Constants;
use eii_format::{Board, verify};
use eii_reimpl::backtracking::{Backtracker, Choices, Path, TraceStep};
use eii_reimpl::search::Unit;
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::PuzzleChoice;
use crate::picture;

const MOST_CELLS: usize = 64;
const MOST_NODES: u64 = 10_000;

#[derive(Deserialize)]
pub struct Request {
    puzzle: PuzzleChoice,
    order: Vec<usize>,
}

/// Each step has the cell, what then lies on it, and the verifier's score of the board.
pub fn record(request: Request) -> Result<Value> {
    let puzzle = request.puzzle.make()?;
    ensure!(puzzle.size().cells() <= MOST_CELLS, "stepping is for boards of up to {MOST_CELLS} cells");
    let choices = Choices { path: Path::Cells(request.order), ..Choices::default() };
    let method = Backtracker::new(&puzzle, &choices, &Constants::default())?;
    let (mut board, mut steps, mut solved) = (Board::empty(puzzle.size()), Vec::new(), false);
    for event in method.events(&Unit { seed: 0, index: 0, width: 0, nodes: MOST_NODES }) {
        let (cell, quad) = match event {
            TraceStep::Place { cell, quad, .. } => (cell, quad),
            TraceStep::Lift { cell } => (cell, None),
        };
        board.set(cell, quad);
        let verdict = verify(&puzzle, &board);
        ensure!(verdict.valid(), "the verifier refused a step; please report this bug");
        let piece = verdict.placements[cell].map(|placement| placement.piece + 1);
        steps.push(json!({"cell": cell, "piece": piece, "sides": quad.map(|quad| quad.0), "label": verdict.label()}));
        solved = verdict.is_solution();
        if solved {
            break;
        }
    }
    let colours = puzzle.pieces().iter().flat_map(|quad| quad.0).max().unwrap_or(0);
    let patterns = (0..=colours).map(picture::pattern);
    let patterns = patterns.map(|it| json!({"ground": it.ground, "ink": it.ink, "outlines": it.outlines}));
    Ok(json!({ "steps": steps, "solved": solved, "patterns": patterns.collect::<Vec<_>>() }))
}
