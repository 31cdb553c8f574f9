//! Seeded puzzles with a planted solution.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Board, Colour, GREY, MAX_COLOUR, Puzzle, Quad, Side, Size};

/// A shuffled puzzle and one of its solutions.
#[derive(Clone, Debug)]
pub struct Planted {
    pub puzzle: Puzzle,
    pub solution: Board,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a puzzle needs at least one frame colour and one inner colour, and at most {MAX_COLOUR} in all")]
pub struct ColourCountError;

/// Paints the joins along the frame with colours 1 to `frame_colours` and the others with the next
/// `inner_colours`, each as evenly as the counts allow, then cuts, turns and shuffles the pieces.
pub fn planted(size: Size, frame_colours: u8, inner_colours: u8, seed: u64) -> Result<Planted, ColourCountError> {
    if frame_colours == 0 || inner_colours == 0 || frame_colours.saturating_add(inner_colours) > MAX_COLOUR {
        return Err(ColourCountError);
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let on_frame = |cell| Side::ALL.iter().any(|&side| size.neighbour(cell, side).is_none());
    let (frame, inner): (Vec<_>, Vec<_>) = size.joins().partition(|&(a, _, b)| on_frame(a) && on_frame(b));
    let mut quads = vec![Quad([GREY; 4]); size.cells()];
    for (mut joins, first, count) in [(frame, 1, frame_colours), (inner, 1 + frame_colours, inner_colours)] {
        joins.shuffle(&mut rng);
        for (nth, (a, side, b)) in joins.into_iter().enumerate() {
            let colour = first + (nth % usize::from(count)) as Colour;
            quads[a].0[side as usize] = colour;
            quads[b].0[side.opposite() as usize] = colour;
        }
    }
    let solution = Board::from_fn(size, |cell| Some(quads[cell]));
    quads.shuffle(&mut rng);
    let pieces = quads.into_iter().map(|quad| quad.turned(rng.random_range(0..4))).collect();
    let name = format!("generated_{size}_{frame_colours}_{inner_colours}_seed_{seed}");
    Ok(Planted { puzzle: Puzzle::new(&name, size, pieces).expect("the pieces were cut from a board"), solution })
}
