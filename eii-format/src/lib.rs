//! Eternity II pieces, puzzles and boards, the one verifier, and the file formats.
//!
//! Inside the project there is one convention: sides run up, right, down, left; turns are
//! clockwise; colour 0 is the grey rim; cells run row by row from the top left; and pieces count
//! from 0, although whatever a person reads counts them from 1.

mod board;
mod clean;
pub mod family;
pub mod foreign;
pub mod formats;
pub mod generate;
pub mod official;
mod puzzle;
mod quad;
mod size;
mod verify;

pub use board::Board;
pub use clean::clean_score;
pub use puzzle::{Pin, Puzzle, PuzzleError};
pub use quad::{Colour, GREY, MAX_COLOUR, Quad, Side};
pub use size::{MAX_PIECES, Size, SizeError};
pub use verify::{PinCheck, PinState, Placement, Problem, Verdict, VerifiedBoard, verify};
