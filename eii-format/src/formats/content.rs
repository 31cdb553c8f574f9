//! What a reader is given, and what it hands back: the content of a file in the file's own conventions.

use super::eii::Record;
use super::laid::Laid;
use super::list::List;
use super::pieces::PieceList;
use super::table::Row;
use super::{Choices, Format, Result, Warnings};
use crate::sat::Model;

pub struct Input<'a> {
    pub text: &'a str,
    pub rows: &'a [Row<'a>],
    pub choices: &'a Choices,
}

impl Input<'_> {
    /// Whether the user names one of these formats, or names none and the text looks like one.
    pub fn is(&self, formats: &[Format], looks_so: impl FnOnce() -> bool) -> bool {
        self.choices.format.map_or_else(looks_so, |named| formats.contains(&named))
    }
}

/// What a file says, before any convention is settled.
#[derive(Clone, Debug)]
pub enum Content {
    Pieces(PieceList),
    /// A board by its colours.
    Laid(Laid),
    /// A board, or hints, by piece numbers.
    List(List),
    /// The same with a name for each line's cell, which only the board's size makes a position.
    Named(List, Vec<String>),
    /// One board in both ways.
    Twice(Laid, List),
    Record(Record),
    Model(Model),
}

impl Content {
    /// Whether it gives a board by its colours, which then decide over any piece numbers beside them.
    pub fn has_colours(&self) -> bool {
        matches!(self, Content::Laid(_) | Content::Twice(..) | Content::Record(_))
    }
}

/// A text as one format has it.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub format: Format,
    pub content: Content,
    /// The warnings to give if it is taken.
    pub notes: Warnings,
}

impl Parsed {
    pub fn new(format: Format, content: Content) -> Parsed {
        Parsed { format, content, notes: Warnings::new() }
    }

    pub fn of_list(list: List, notes: Warnings) -> Parsed {
        Parsed { format: list.format, content: Content::List(list), notes }
    }

    pub fn read(format: Format, reader: impl FnOnce(&mut Warnings) -> Result<Content>) -> Result<Parsed> {
        let mut notes = Warnings::new();
        Ok(Parsed { format, content: reader(&mut notes)?, notes })
    }
}
