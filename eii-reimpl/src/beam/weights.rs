//! Piece weights, which commit the search early to running out the same few colours.

use std::collections::BTreeSet;

use eii_format::{Puzzle, Quad, Side};

/// The weight of each piece: 1 for each side of the two inner colours that together touch the
/// fewest pieces, and a half for each side of the two such frame colours.
pub fn from_colours(puzzle: &Puzzle) -> Vec<f64> {
    let along_frame = |quad: &Quad| {
        let quad = *quad;
        Side::ALL
            .into_iter()
            .filter(move |&s| quad[s] != 0 && (quad.turned(1)[s] == 0 || quad.turned(3)[s] == 0))
            .map(move |s| quad[s])
    };
    let frame: BTreeSet<u8> = puzzle.pieces().iter().flat_map(along_frame).collect();
    let inner: BTreeSet<u8> =
        puzzle.pieces().iter().flat_map(|q| q.0).filter(|c| *c != 0 && !frame.contains(c)).collect();
    let pair = |colours: &BTreeSet<u8>| {
        let pairs = colours.iter().flat_map(|&a| colours.range(a + 1..).map(move |&b| [a, b]));
        pairs.min_by_key(|pair| puzzle.pieces().iter().filter(|q| q.0.iter().any(|c| pair.contains(c))).count())
    };
    let sides = |quad: &Quad, pair: Option<[u8; 2]>| {
        quad.0.iter().filter(|c| pair.is_some_and(|p| p.contains(c))).count() as f64
    };
    let (inner, frame) = (pair(&inner), pair(&frame));
    puzzle.pieces().iter().map(|quad| sides(quad, inner) + 0.5 * sides(quad, frame)).collect()
}
