//! The conventions that a file may leave unsaid, such as its palette, and the user's choices of them.

use std::num::NonZeroUsize;
use std::str::FromStr;

use super::Format;
use super::layout::{Columns, Numbering, RowsFrom, orders};
use crate::{Colour, Quad, Side, Size};

/// Whatever is set here is taken as given; the rest is worked out from the file.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The file's format.
    pub format: Option<Format>,
    /// The order of the sides in a board of colours, or in a piece list that is not the official set.
    pub sides: Option<SideOrder>,
    /// The board that a piece list fills.
    pub size: Option<Size>,
    /// The number that a piece list uses for the rim.
    pub grey: Option<i64>,
    /// Take a piece list as it is: look neither for the official set in it, nor for another order of its sides.
    pub as_written: bool,
    /// The palette of a board that is given by its colours.
    pub palette: Option<Palette>,
    /// What the rotations mean in a board that is given by piece numbers.
    pub rotation: Option<Rotation>,
    /// The number of the first piece: 0 or 1.
    pub first_piece: Option<usize>,
    /// What the numbers on each line of a list mean.
    pub columns: Option<Columns>,
    /// The number of the first row, column or position: 0 or 1.
    pub first_cell: Option<u8>,
    /// Where the first row lies.
    pub rows_from: Option<RowsFrom>,
    /// The list of the official pieces that piece numbers refer to.
    pub numbering: Option<Numbering>,
    /// A puzzle's own pins will be replaced, so it is no error if they cannot be read or kept.
    pub replaces_pins: bool,
    /// Which board to take from a file that has several, from 1.
    pub nth: Option<NonZeroUsize>,
}

impl Choices {
    /// Whether they leave open how a board of piece numbers is to be read.
    pub(super) fn are_open(&self) -> bool {
        let Choices { format, size, rotation, first_piece, columns, first_cell, rows_from, numbering, .. } = self;
        let of_cells = size.is_none() && columns.is_none() && first_cell.is_none() && rows_from.is_none();
        of_cells && format.is_none() && rotation.is_none() && first_piece.is_none() && numbering.is_none()
    }
}

/// The sides that a piece's four numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{} {} {} {}", _0[0], _0[1], _0[2], _0[3])]
pub struct SideOrder([Side; 4]);

impl SideOrder {
    /// Up, right, down, left: the project's own order.
    pub(crate) const CLOCKWISE: SideOrder = SideOrder(Side::ALL);

    pub(super) fn side_named(word: &str) -> Option<Side> {
        match word.to_ascii_lowercase().as_str() {
            "u" | "n" | "t" | "up" | "north" | "top" => Some(Side::Up),
            "r" | "e" | "right" | "east" => Some(Side::Right),
            "d" | "s" | "b" | "down" | "south" | "bottom" => Some(Side::Down),
            "l" | "w" | "left" | "west" => Some(Side::Left),
            _ => None,
        }
    }

    /// The order that these words name, if they name each side once. Other words are passed over.
    pub(super) fn named_by<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<SideOrder> {
        let sides: [Side; 4] =
            words.into_iter().filter_map(SideOrder::side_named).collect::<Vec<_>>().try_into().ok()?;
        Side::ALL.iter().all(|side| sides.contains(side)).then_some(SideOrder(sides))
    }

    pub(super) fn all() -> impl Iterator<Item = SideOrder> {
        orders(&Side::ALL).into_iter().filter_map(|sides| sides.try_into().ok().map(SideOrder))
    }

    pub(super) fn quad(self, colours: [Colour; 4]) -> Quad {
        Quad(Side::ALL.map(|side| colours[self.column(side)]))
    }

    pub(super) fn column(self, side: Side) -> usize {
        self.0.iter().position(|&listed| listed == side).expect("an order has every side")
    }

    /// The flag that chooses this order.
    pub(super) fn flag(self) -> String {
        format!("--sides {}", String::from_iter(self.0.map(|side| ['u', 'r', 'd', 'l'][side as usize])))
    }

    pub(super) fn mirrored(self) -> SideOrder {
        self.swapped(Side::Left, Side::Right)
    }

    /// This order, then the two that make other sides neighbours. All three keep the up side.
    pub(super) fn and_others(self) -> [SideOrder; 3] {
        let across = self.swapped(Side::Right, Side::Down).mirrored();
        [self, across, self.swapped(Side::Down, Side::Left)]
    }

    fn swapped(mut self, a: Side, b: Side) -> SideOrder {
        let (a, b) = (self.column(a), self.column(b));
        self.0.swap(a, b);
        self
    }
}

impl FromStr for SideOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<SideOrder, Self::Err> {
        SideOrder::named_by(text.split([',', ' ', '-']))
            .or_else(|| SideOrder::named_by(text.split("")).filter(|_| text.len() == 4))
            .ok_or("name each side once, as in urdl or udlr")
    }
}

/// A well-known numbering of the official set's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// The default palette of Jef Bucas's viewer, which this project uses throughout.
    Default,
    /// The palette of Joshua Blackwood's solver, which links call `jblackwood` or `marie`.
    Blackwood,
    /// The palette that links call `jef`.
    Jef,
    /// The palette of Barr's `e2pieces.txt`.
    Barr,
}

impl Palette {
    pub(super) const ALL: [Palette; 4] = [Palette::Default, Palette::Blackwood, Palette::Jef, Palette::Barr];

    /// The palette's name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        ["default", "jblackwood", "jef", "barr"][self as usize]
    }

    /// The colour that this palette's `colour` is in the default palette.
    pub(super) fn to_default(self, colour: Colour) -> Colour {
        let table: &[Colour] = match self {
            Palette::Default => &[],
            Palette::Blackwood => &[0, 1, 6, 11, 16, 4, 9, 14, 19, 2, 7, 12, 17, 5, 10, 15, 20, 3, 8, 13, 18, 21, 22],
            Palette::Jef => &[0, 19, 14, 9, 4, 16, 11, 6, 1, 20, 15, 10, 5, 17, 12, 7, 2, 22, 21, 18, 13, 8, 3],
            Palette::Barr => &[0, 13, 8, 12, 14, 21, 7, 20, 16, 15, 17, 18, 11, 22, 19, 9, 6, 10, 1, 3, 4, 2, 5],
        };
        table.get(usize::from(colour)).copied().unwrap_or(colour)
    }

    /// This palette's number for a colour of the default palette.
    pub(super) fn number_of(self, colour: Colour) -> Colour {
        (0..=Colour::MAX).find(|&own| self.to_default(own) == colour).expect("a palette is a permutation")
    }
}

impl FromStr for Palette {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Palette, Self::Err> {
        let name = if text == "marie" { Palette::Blackwood.name() } else { text };
        let found = Palette::ALL.into_iter().find(|palette| palette.name() == name);
        found.ok_or("the palettes are default, jblackwood, marie, jef and barr")
    }
}

/// What a file's rotation numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{zero}{}", if *anticlockwise { "-anticlockwise" } else { "" })]
pub struct Rotation {
    /// Clockwise quarter turns from the piece as listed to the piece at rotation 0.
    zero: u8,
    anticlockwise: bool,
}

impl Rotation {
    pub(super) fn clockwise_from(zero: u8) -> Rotation {
        Rotation { zero, anticlockwise: false }
    }

    pub(super) fn anticlockwise_from(zero: u8) -> Rotation {
        Rotation { zero, anticlockwise: true }
    }

    /// The clockwise ones come first.
    pub(super) fn all() -> impl Iterator<Item = Rotation> + Clone {
        (0..8).map(|nth| Rotation { zero: nth % 4, anticlockwise: nth >= 4 })
    }

    pub(super) fn is_clockwise(self) -> bool {
        !self.anticlockwise
    }

    /// Clockwise quarter turns from the piece as listed.
    pub(super) fn turns(self, number: u8) -> u8 {
        (self.zero + if self.anticlockwise { 3 * number } else { number }) % 4
    }
}

impl FromStr for Rotation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Rotation, Self::Err> {
        Rotation::all().find(|rotation| rotation.to_string() == text).ok_or("write 0 to 3, or as in 2-anticlockwise")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_other_orders_are_those_that_people_use() {
        let orders = SideOrder::CLOCKWISE.and_others().map(|order| order.to_string());
        assert_eq!(orders, ["up right down left", "up down left right", "up right left down"]);
        assert_eq!("NSWE".parse(), Ok(SideOrder::CLOCKWISE.and_others()[1]));
        assert!("uudl".parse::<SideOrder>().is_err());
    }

    #[test]
    fn the_starter_has_its_known_letters_in_each_palette() {
        let letters = |palette: Palette| Quad([8, 9, 9, 12].map(|colour| palette.number_of(colour))).to_string();
        assert_eq!([Palette::Default, Palette::Blackwood, Palette::Jef].map(letters), ["ijjm", "sggl", "vddo"]);
    }
}
