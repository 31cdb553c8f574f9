//! Searches the official puzzle with its five clues for a few seconds, and prints the best board.

use std::time::Duration;

use eii_format::formats::bucas;
use eii_format::official::{self, Clues};
use eii_hunt::{Event, Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut solver = Solver::new(official::puzzle(Clues::Five));
    solver.time = Some(Duration::from_secs(3));
    let summary = solver.solve(|event| {
        if let Event::Best { board, elapsed, .. } = event {
            eprintln!("{elapsed:.1?}: {}", board.verdict().label());
        }
    })?;

    let best = &summary.boards.best().ok_or("no board was found")?.board;
    println!("{}", best.verdict().label());
    println!("{}", bucas::link(solver.puzzle.name(), best.board(), best.verdict()));
    Ok(())
}
