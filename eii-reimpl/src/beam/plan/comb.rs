//! How the beam lays its comb on a board.

use eii_format::{Puzzle, Size};

use crate::order::{self, Symmetry};
use crate::search::Goal;

/// The comb under that symmetry. `teeth` is for a board of side 16, and shrinks with a smaller one.
pub fn scaled(size: Size, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
    order::comb(size, symmetry, scaled_teeth(size, teeth))
}

/// The order of a goal's passes. The clean goal ends its comb in nested Ls, which leave fewer sides open
/// while the last holes are placed.
pub fn for_goal(goal: Goal, size: Size, symmetry: Symmetry, teeth: usize) -> Vec<usize> {
    match goal {
        Goal::Score => scaled(size, symmetry, teeth),
        Goal::Placed => order::comb_with_nested_end(size, symmetry, scaled_teeth(size, teeth)),
    }
}

fn scaled_teeth(size: Size, teeth: usize) -> usize {
    (teeth * size.width().min(size.height()) + 8) / 16
}

/// The symmetry whose comb passes the pins soonest, while there are still many pieces to choose from.
pub fn best_symmetry(puzzle: &Puzzle, teeth: usize) -> Symmetry {
    let lateness = |symmetry: &Symmetry| {
        let order = scaled(puzzle.size(), *symmetry, teeth);
        (0..order.len()).filter(|&depth| puzzle.pins().iter().any(|pin| pin.cell == order[depth])).sum::<usize>()
    };
    Symmetry::upright(puzzle.size()).min_by_key(lateness).expect("a board has a longer side")
}
