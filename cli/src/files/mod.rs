//! Commands that check, convert and draw puzzles and boards.

pub mod check;
pub mod convert;
pub mod generate;
pub mod save;
pub mod show;
pub mod verify;
