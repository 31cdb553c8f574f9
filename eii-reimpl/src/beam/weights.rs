//! A first guess at weights, which commits the search early to running out the same few colours.

use std::collections::BTreeSet;

use eii_format::{GREY, Puzzle, Quad, Side};

use super::state::TALLIES;
use super::tally::{Label, Tallies, runs_along_frame};

/// What is worth having placed, and having left open.
pub struct Weights {
    pub pieces: [f64; 256],
    /// By slot.
    pub open: [f64; TALLIES],
}

impl Weights {
    /// 1 for each side of the two inner colours that together touch the fewest pieces, and a half
    /// for each side of the two such frame colours. An open side counts too, as it calls for another.
    pub fn from_colours(puzzle: &Puzzle, tallies: &Tallies) -> Weights {
        let labels = |quad: Quad, along_frame: bool| {
            let counts = move |&side: &Side| quad[side] != GREY && runs_along_frame(quad, side) == along_frame;
            Side::ALL.into_iter().filter(counts).map(move |side| tallies.label(quad, side))
        };
        let mut weights = Weights { pieces: [0.0; 256], open: [0.0; TALLIES] };
        for (along_frame, weight) in [(false, 1.0), (true, 0.5)] {
            let all = puzzle.pieces().iter().flat_map(|&quad| labels(quad, along_frame));
            let all: BTreeSet<Label> = all.filter(|&label| tallies.slot(label) != 0).collect();
            let pairs = all.iter().flat_map(|&first| all.range(first + 1..).map(move |&second| [first, second]));
            let touches = |quad, pair: &[Label; 2]| labels(quad, along_frame).any(|label| pair.contains(&label));
            let pair = pairs.min_by_key(|pair| puzzle.pieces().iter().filter(|&&quad| touches(quad, pair)).count());
            pair.into_iter().flatten().for_each(|label| weights.open[usize::from(tallies.slot(label))] = weight);
        }
        for (sum, &quad) in weights.pieces.iter_mut().zip(puzzle.pieces()) {
            for side in Side::ALL {
                // An inward side is counted as open too soon, which this makes up for.
                let times = if tallies.is_inward(quad, side) { 2.0 } else { 1.0 };
                *sum += times * weights.open[usize::from(tallies.slot(tallies.label(quad, side)))];
            }
        }
        weights
    }
}
