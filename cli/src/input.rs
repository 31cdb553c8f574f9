//! The flags by which commands are given a puzzle, and the reading of what they name.

use anyhow::Result;
use clap::{Args, ValueEnum};
use eii_format::Puzzle;
use eii_format::official::{self, Clues};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum CluesFlag {
    Five,
    One,
    None,
}

/// The puzzle to search, with its pins.
#[derive(Args, Clone, Debug, Default)]
pub struct PuzzleArgs {
    /// The official clues to keep [default: five]
    #[arg(long)]
    pub clues: Option<CluesFlag>,
}

impl PuzzleArgs {
    /// The puzzle in the user's own numbering.
    pub fn load(&self) -> Result<Puzzle> {
        Ok(official::puzzle(match self.clues {
            None | Some(CluesFlag::Five) => Clues::Five,
            Some(CluesFlag::One) => Clues::One,
            Some(CluesFlag::None) => Clues::None,
        }))
    }
}
