//! Makes test puzzles by painting a solved board and cutting it up, so that a solution is known to exist.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Board, Colour, GREY, MAX_COLOUR, Puzzle, Quad, Size, verify};

/// A shuffled puzzle and one of its solutions.
#[derive(Clone, Debug)]
pub struct Planted {
    /// The pieces, shuffled and turned, with no pins.
    pub puzzle: Puzzle,
    /// The board that they were cut from.
    pub solution: Board,
}

impl Planted {
    /// The puzzle with `count` pieces of the solution pinned, on cells drawn from the seed.
    /// If the fields were set to a board that is no solution, the pieces that cannot be pinned are passed over.
    pub fn with_hints(&self, count: usize, seed: u64) -> Puzzle {
        let (mut pins, mut taken) = (Vec::from_iter(verify(&self.puzzle, &self.solution).as_pins()), HashSet::new());
        pins.retain(|&pin| self.puzzle.fits_rim(pin.cell, self.puzzle.pinned_quad(pin)) && taken.insert(pin.piece));
        pins.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        self.puzzle.with_pins(pins.into_iter().take(count)).expect("each piece fits its cell and is pinned once")
    }
}

/// The numbers of frame and inner colours that suit a board of this size. The official size gets the official 5 and
/// 17, and smaller boards get fewer.
pub fn usual_colours(size: Size) -> (u8, u8) {
    let side = size.cells().isqrt() as u8;
    ((side + 4) / 4, if side < 12 { side } else { side + 1 })
}

/// The error of [`planted`] when it is asked for no colours of one kind, or for too many.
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
    let (frame, inner): (Vec<_>, Vec<_>) =
        size.joins().partition(|&(a, _, b)| size.is_on_frame(a) && size.is_on_frame(b));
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_planted_board_solves_the_puzzle_at_any_size() {
        for (width, height) in [(1, 1), (1, 7), (2, 2), (9, 2), (5, 8), (16, 16), (256, 1)] {
            let made = planted(Size::new(width, height).unwrap(), 3, 60, 7).unwrap();
            let verdict = verify(&made.with_hints(3, 7), &made.solution);
            assert!(verdict.is_solution() && verdict.keeps_pins(), "{width}x{height}");
            assert_eq!(verdict.pins.len(), 3.min(width * height));
        }
    }

    #[test]
    fn frame_and_inner_colours_are_set_apart() {
        let (frame, inner) = usual_colours(Size::OFFICIAL);
        let puzzle = planted(Size::OFFICIAL, frame, inner, 1).unwrap().puzzle;
        let colours = |greys: usize| -> BTreeSet<_> {
            puzzle.pieces().iter().filter(|quad| quad.grey_sides() == greys).flat_map(|quad| quad.0).collect()
        };
        assert_eq!(colours(0), (6..=22).collect());
        assert!(colours(2).is_subset(&(0..=5).collect()));
        assert!(colours(1).is_superset(&(0..=5).collect()));
    }

    #[test]
    fn the_seed_decides_and_the_list_gives_nothing_away() {
        let made = |seed| planted(Size::OFFICIAL, 5, 17, seed).unwrap();
        assert_eq!(made(1).puzzle, made(1).puzzle);
        assert_ne!(made(1).solution, made(2).solution);
        let Planted { puzzle, solution } = made(1);
        let placements: Vec<_> = verify(&puzzle, &solution).placements.into_iter().flatten().collect();
        assert!(placements.iter().enumerate().filter(|(cell, at)| at.piece == *cell).count() < 8);
        assert!(placements.iter().filter(|at| at.turns == 0).count() < 100);
    }

    #[test]
    fn impossible_colour_counts_are_refused() {
        for (frame, inner) in [(0, 5), (5, 0), (32, 32), (255, 255)] {
            assert!(planted(Size::OFFICIAL, frame, inner, 1).is_err());
        }
    }
}
