//! The names of the formats.

use std::fmt;

/// A way to write down a puzzle, some pins or a board; `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Pieces,
    Owen,
    Json,
    Csv,
    EiiPuzzles,
    Hints,
    Fixed,
    Pins,
    Editor,
    Bucas,
    DevLink,
    BoardJson,
    Grid,
    Numbers,
    Blackwood,
    OwenSolution,
    Eii,
}

impl Format {
    pub const ALL: [Format; 17] = {
        use Format::*;
        [
            Pieces,
            Owen,
            Json,
            Csv,
            EiiPuzzles,
            Hints,
            Fixed,
            Pins,
            Editor,
            Bucas,
            DevLink,
            BoardJson,
            Grid,
            Numbers,
            Blackwood,
            OwenSolution,
            Eii,
        ]
    };

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether the format is a list of pieces, with no arrangement but its pins.
    pub fn is_puzzle(self) -> bool {
        matches!(self, Format::Pieces | Format::Owen | Format::Json | Format::Csv | Format::EiiPuzzles)
    }

    /// Whether the format holds pins and nothing else.
    pub fn is_hints(self) -> bool {
        matches!(self, Format::Hints | Format::Fixed | Format::Pins)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Format::Pieces => ("pieces", "a piece list"),
            Format::Owen => ("owen", "a piece list under its size"),
            Format::Json => ("json", "eternity2.dev puzzle JSON"),
            Format::Csv => ("csv", "eternity2.dev CSV"),
            Format::EiiPuzzles => ("eii-puzzles", "eii-puzzles JSON"),
            Format::Hints => ("hints", "an e2hints.txt file"),
            Format::Fixed => ("fixed", "libblackwood's fixed pieces"),
            Format::Pins => ("pins", "a list of pins"),
            Format::Editor => ("editor", "an Eternity II Editor model"),
            Format::Bucas => ("bucas", "a Bucas link"),
            Format::DevLink => ("dev-link", "an eternity2.dev link"),
            Format::BoardJson => ("board-json", "eternity2.dev board JSON"),
            Format::Grid => ("grid", "a piece/rotation grid"),
            Format::Numbers => ("numbers", "a grid of piece numbers"),
            Format::Blackwood => ("blackwood", "Blackwood's output"),
            Format::OwenSolution => ("owen-solution", "a solution in Owen's form"),
            Format::Eii => ("eii", "an .eii file"),
        }
    }
}

/// The format in words, as in "a Bucas link".
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words().1)
    }
}
