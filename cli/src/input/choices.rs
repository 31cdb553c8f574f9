//! The flags that settle what a file leaves open.

use std::num::NonZeroUsize;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use eii_format::Size;
use eii_format::formats::{Choices, Format, Palette, Rotation, SideOrder};

// The heading is set on each flag: on the group it would run on over the flags that follow.
const HEADING: &str = "When a file is ambiguous";

#[derive(Args, Clone, Debug, Default)]
pub struct ChoiceArgs {
    /// The file's format, one of those of `eii convert --to`
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), hide_possible_values = true, help_heading = HEADING)]
    read_as: Option<Format>,
    /// The order of a piece's four colours, as in urdl or udlr
    #[arg(long, value_name = "ORDER", help_heading = HEADING)]
    sides: Option<SideOrder>,
    /// The columns and rows that a piece list fills
    #[arg(long, value_name = "WxH", help_heading = HEADING)]
    board_size: Option<Size>,
    /// A piece list's number for the rim colour
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = HEADING)]
    grey: Option<i64>,
    /// Take a piece list as it is, even if it looks like the official set
    #[arg(long, help_heading = HEADING)]
    as_written: bool,
    /// A board's palette: default, jblackwood, marie, jef or barr
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    palette: Option<Palette>,
    /// Quarter turns from a piece as listed to its rotation 0 in a grid or a hint file: 0 to 3, with
    /// -anticlockwise after it if rotations count that way
    #[arg(long, value_name = "TURNS", help_heading = HEADING)]
    rotation: Option<Rotation>,
    /// The number of the first piece in a grid or a hint file
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1), help_heading = HEADING)]
    first_piece: Option<u8>,
    /// Which board of a file that has several, from 1
    #[arg(long, value_name = "N", help_heading = HEADING)]
    nth: Option<NonZeroUsize>,
}

impl ChoiceArgs {
    pub fn choices(&self) -> Choices {
        Choices {
            format: self.read_as,
            sides: self.sides,
            size: self.board_size,
            grey: self.grey,
            as_written: self.as_written,
            palette: self.palette,
            rotation: self.rotation,
            first_piece: self.first_piece.map(usize::from),
            nth: self.nth,
        }
    }
}

pub fn format_parser() -> impl TypedValueParser<Value = Format> {
    fn value(format: Format) -> PossibleValue {
        let aliases: &[&str] = match format {
            Format::Pieces => &["e2pieces"],
            Format::Bucas => &["url", "link"],
            Format::Grid => &["et2"],
            _ => &[],
        };
        PossibleValue::new(format.name()).aliases(aliases.iter().copied()).help(format.to_string())
    }
    PossibleValuesParser::new(Format::ALL.map(value))
        .try_map(|name| Format::ALL.into_iter().find(|&format| value(format).matches(&name, false)).ok_or("no format"))
}
