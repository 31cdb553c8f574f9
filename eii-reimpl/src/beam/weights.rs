//! Piece weights, which commit the search early to running out the same few colours.

use std::collections::{BTreeMap, BTreeSet};

use eii_format::{Colour, GREY, Puzzle, Quad, Side};

use super::tally::runs_along_frame;

/// A piece's colours, either along the frame or elsewhere.
fn colours(quad: Quad, along_frame: bool) -> impl Iterator<Item = Colour> {
    let counts = move |&side: &Side| quad[side] != GREY && runs_along_frame(quad, side) == along_frame;
    Side::ALL.into_iter().filter(counts).map(move |side| quad[side])
}

/// A first guess: 1 for each side of the two inner colours that together touch the fewest pieces,
/// and a half for each side of the two such frame colours.
pub fn from_colours(puzzle: &Puzzle) -> Vec<f64> {
    let pieces = puzzle.pieces();
    let mut weights = vec![0.0; pieces.len()];
    for (along_frame, weight) in [(false, 1.0), (true, 0.5)] {
        let all: BTreeSet<Colour> = pieces.iter().flat_map(|&quad| colours(quad, along_frame)).collect();
        let pairs = all.iter().flat_map(|&first| all.range(first + 1..).map(move |&second| [first, second]));
        let sides = |quad, pair: [Colour; 2]| colours(quad, along_frame).filter(|colour| pair.contains(colour)).count();
        if let Some(pair) = pairs.min_by_key(|&pair| pieces.iter().filter(|&&quad| sides(quad, pair) > 0).count()) {
            weights.iter_mut().zip(pieces).for_each(|(sum, &quad)| *sum += weight * sides(quad, pair) as f64);
        }
    }
    weights
}

/// Weights learned from outcomes: `left` is how often each piece was still unused when slips began.
///
/// A side is worth half the logarithm of its colour's count to the colour term, so a colour that
/// the search nearly runs out is one whose pieces it should spend first.
pub fn from_leftovers(puzzle: &Puzzle, old: &[f64], left: &[f64]) -> Vec<f64> {
    /// How far one round moves the weights.
    const STEP: f64 = 0.7;
    let mut weights: Vec<f64> = old.iter().map(|weight| (1.0 - STEP) * weight).collect();
    for along_frame in [false, true] {
        let mut sides: BTreeMap<Colour, f64> = BTreeMap::new();
        for (&quad, left) in puzzle.pieces().iter().zip(left) {
            colours(quad, along_frame).for_each(|colour| *sides.entry(colour).or_default() += left);
        }
        let rarity = |sides: f64| -0.5 * libm::log(sides + 1.5);
        let usual = rarity(sides.values().sum::<f64>() / sides.len() as f64);
        for (weight, &quad) in weights.iter_mut().zip(puzzle.pieces()) {
            *weight += colours(quad, along_frame).map(|colour| STEP * (rarity(sides[&colour]) - usual)).sum::<f64>();
        }
    }
    weights.iter().map(|weight| libm::round(weight.clamp(-5.0, 5.0) * 100.0) / 100.0).collect()
}
