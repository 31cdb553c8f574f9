//! What a reader hands back: the content of a file in the file's own conventions.

use super::eii::Record;
use super::laid::Laid;
use super::numbered::Numbered;
use super::pieces::PieceList;

/// What a file says, before any convention is settled.
#[derive(Clone, Debug)]
pub enum Content {
    Pieces(PieceList),
    /// A board by its colours.
    Laid(Laid),
    /// A board, or hints, by piece numbers.
    Numbered(Numbered),
    /// One board in both ways.
    Twice(Laid, Numbered),
    Record(Record),
}
