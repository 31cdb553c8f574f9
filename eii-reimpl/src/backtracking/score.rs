//! Prunes by the colour value of a partial board that has no slips. The value estimates the logarithm
//! of the ways in which each colour's unused sides can still be paired, and is kept in hundredths.

use eii_format::{Board, GREY, Puzzle, Side};

use crate::colour_value;

/// For each colour, its kind, its sides on unused pieces and its open sides, in one number.
pub(crate) type Tallies = [u16; MOST_COLOURS];

const MOST_COLOURS: usize = 32;
const ONE_UNUSED: u16 = 64;
const FRAME: u16 = ONE_UNUSED * ONE_UNUSED;
const TALLIES: usize = 2 * FRAME as usize;

const UNMATCHED_WEIGHT: f64 = 0.5;
const FRAME_SHORTAGE: f64 = 4.0;

/// What becomes of a side of the piece that is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fate {
    /// The side lies on the rim or belongs to a pin. Such sides were counted at the start.
    Untouched,
    Closes,
    Opens,
}

impl Fate {
    /// What it adds to its colour's tally, wrapping.
    pub fn change(self) -> u16 {
        match self {
            Fate::Untouched => 0,
            Fate::Closes => (ONE_UNUSED + 1).wrapping_neg(),
            Fate::Opens => (ONE_UNUSED - 1).wrapping_neg(),
        }
    }

    /// Where the gains for this fate start in [`ColourScore::gains`].
    pub fn offset(self) -> u16 {
        self as u16 * TALLIES as u16
    }
}

pub(crate) struct ColourScore {
    /// The tallies with every piece unused.
    unplaced: Tallies,
    values: Vec<i32>,
    /// The change of value, by fate and tally.
    pub gains: Box<[i16; 4 * TALLIES]>,
}

impl ColourScore {
    pub fn new(puzzle: &Puzzle) -> Result<ColourScore, String> {
        let mut sides = [0; MOST_COLOURS];
        let mut inside = [false; MOST_COLOURS];
        for quad in puzzle.pieces() {
            for side in Side::ALL.into_iter().filter(|&side| quad[side] != GREY) {
                let colour = usize::from(quad[side]);
                if sides.get(colour).is_none_or(|&count| count + 1 == ONE_UNUSED) {
                    return Err(format!(
                        "score thresholds need colours below {MOST_COLOURS}, each on fewer than {ONE_UNUSED} sides"
                    ));
                }
                sides[colour] += 1;
                inside[colour] |= quad.grey_sides() == 0;
            }
        }
        let most = usize::from(sides.into_iter().max().unwrap_or(0));
        let value = |tally: u16| {
            let (unused, open) = (usize::from(tally % FRAME / ONE_UNUSED), usize::from(tally % ONE_UNUSED));
            let value = match tally {
                _ if unused + open > most => 0.0,
                FRAME.. => colour_value::frame(unused, open, FRAME_SHORTAGE),
                _ => colour_value::inner(unused, open, UNMATCHED_WEIGHT),
            };
            (100.0 * value).round() as i32
        };
        let values: Vec<i32> = (0..TALLIES as u16).map(value).collect();
        let mut gains = Box::new([0; 4 * TALLIES]);
        for fate in [Fate::Closes, Fate::Opens] {
            for (tally, before) in (0u16..).zip(&values) {
                let after = values.get(usize::from(tally.wrapping_add(fate.change()))).unwrap_or(before);
                gains[usize::from(fate.offset() + tally)] = (after - before) as i16;
            }
        }
        let unplaced = std::array::from_fn(|colour| u16::from(!inside[colour]) * FRAME + sides[colour] * ONE_UNUSED);
        Ok(ColourScore { unplaced, values, gains })
    }

    pub fn tallies(&self, board: &Board) -> Tallies {
        let mut tallies = self.unplaced;
        for (cell, quad) in board.placed() {
            for side in Side::ALL {
                if let Some(neighbour) = board.size().neighbour(cell, side) {
                    let tally = &mut tallies[usize::from(quad[side])];
                    *tally = *tally - ONE_UNUSED + u16::from(board.cells()[neighbour].is_none());
                }
            }
        }
        tallies
    }

    pub fn value(&self, board: &Board) -> i32 {
        self.tallies(board).iter().map(|&tally| self.values[usize::from(tally)]).sum()
    }

    /// By depth, about what the pins that are still ahead take off a board's value. Stored
    /// thresholds leave this out, so that they also serve other pins than they were made for.
    pub fn pins_ahead(&self, puzzle: &Puzzle, path: &[usize]) -> Vec<i32> {
        let mut board = puzzle.pinned_board();
        let empty = self.value(&Board::empty(puzzle.size()));
        let shift = |&cell: &usize| {
            board.set(cell, None);
            self.value(&board) - empty
        };
        path.iter().map(shift).collect()
    }
}
