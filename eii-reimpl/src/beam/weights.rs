//! Piece weights, which commit the search early to running out the same few colours.

use std::collections::BTreeSet;

use eii_format::{Colour, GREY, Puzzle, Side};

use super::tally::runs_along_frame;

/// The weight of each piece: 1 for each side of the two inner colours that together touch the
/// fewest pieces, and a half for each side of the two such frame colours.
pub fn from_colours(puzzle: &Puzzle) -> Vec<f64> {
    let mut weights = vec![0.0; puzzle.pieces().len()];
    for (along_frame, weight) in [(false, 1.0), (true, 0.5)] {
        let sides: Vec<Vec<Colour>> = (puzzle.pieces().iter())
            .map(|&quad| {
                let counts = |&side: &Side| quad[side] != GREY && runs_along_frame(quad, side) == along_frame;
                Side::ALL.into_iter().filter(counts).map(|side| quad[side]).collect()
            })
            .collect();
        let colours: BTreeSet<Colour> = sides.iter().flatten().copied().collect();
        let pairs = colours.iter().flat_map(|&first| colours.range(first + 1..).map(move |&second| [first, second]));
        let of_pair = |piece: &[Colour], pair: [Colour; 2]| piece.iter().filter(|colour| pair.contains(colour)).count();
        if let Some(pair) = pairs.min_by_key(|&pair| sides.iter().filter(|piece| of_pair(piece, pair) > 0).count()) {
            weights.iter_mut().zip(&sides).for_each(|(sum, piece)| *sum += weight * of_pair(piece, pair) as f64);
        }
    }
    weights
}
