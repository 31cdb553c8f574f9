//! Files of pins alone: `e2hints.txt`, libblackwood's triples, and `PIECE@CELL/TURN`.

use std::collections::HashSet;

use super::Result;
use super::numbered::{Entry, Numbered, Place, Zero, grey_below};
use super::table::{self, Row, Table};
use crate::{Pin, Puzzle};

fn pinned(entries: Vec<Entry>, first: usize, zero: Zero) -> Numbered {
    Numbered { locked: true, ..Numbered::new(entries, first, zero) }
}

fn hint(numbers: &[i64]) -> Option<Entry> {
    let &[piece @ 1..=256, column @ 1..=256, row @ 1..=256, rotation @ 0..4] = numbers else { return None };
    let place = Place::RowAndColumn(row as usize - 1, column as usize - 1);
    Some(Entry { place, number: piece as usize, rotation: Some(rotation as u8) })
}

/// A piece list under one number has this shape too, but it has greys and repeats its colours.
pub fn is_e2hints(table: &Table) -> bool {
    let pieces: HashSet<_> = table.body.iter().filter_map(|row| Some(hint(&row.numbers)?.number)).collect();
    table.header.len() == 1 && 2 * pieces.len() > table.body.len() + usize::from(table.body.len() > 3)
}

pub fn read_e2hints(table: &Table) -> Result<Numbered> {
    if let Some(count) = table.header.first().filter(|&&count| count != table.body.len() as i64) {
        refuse!("the first line promises {count} hints, but there are {}", table.body.len());
    }
    let reason = "should be a piece, a column and a row, all from 1, and a rotation of 0 to 3";
    let entries = table.body.iter().map(|row| hint(&row.numbers).ok_or_else(|| row.refused(reason)));
    Ok(pinned(entries.collect::<Result<_>>()?, 1, Zero::Unknown))
}

pub fn write_e2hints(puzzle: &Puzzle) -> String {
    let line = |pin: &Pin| {
        let (row, column) = puzzle.size().row_and_column(pin.cell);
        format!("{} {} {} {}\n", pin.piece + 1, column + 1, row + 1, pin.turns)
    };
    format!("{}\n{}", puzzle.pins().len(), puzzle.pins().iter().map(line).collect::<String>())
}

pub fn read_fixed<'a>(triples: impl IntoIterator<Item = &'a [i64]>) -> Result<Numbered> {
    let entry = |triple: &[i64]| match *triple {
        [piece @ 0..256, cell @ 0..256, rotation @ 0..4] => {
            Ok(Entry { place: Place::Cell(cell as usize), number: piece as usize, rotation: Some(rotation as u8) })
        }
        _ => refuse!("{:?} should be a piece, a position and a rotation, all from 0", &triple[..triple.len().min(8)]),
    };
    Ok(pinned(triples.into_iter().map(entry).collect::<Result<_>>()?, 0, Zero::GreyBelow))
}

pub fn write_fixed(puzzle: &Puzzle) -> String {
    let zero = grey_below(puzzle.pieces());
    let triple = |pin: &Pin| format!("[{}, {}, {}]", pin.piece, pin.cell, (pin.turns + 4 - zero) % 4);
    format!("[{}]\n", puzzle.pins().iter().map(triple).collect::<Vec<_>>().join(", "))
}

/// Digits and an `@`, unlike the address in a mail.
fn starts_like_a_pin(word: &str) -> bool {
    word.split_once('@').is_some_and(|(piece, rest)| table::number(piece).is_some() && !rest.contains('.'))
}

pub fn is_pins(rows: &[Row]) -> bool {
    rows.iter().flat_map(|row| &row.words).any(|word| starts_like_a_pin(word))
}

pub fn read_pins(rows: &[Row]) -> Result<Numbered> {
    let entry = |word: &str| {
        let (piece, rest) = word.split_once('@')?;
        let (cell, turns) = rest.split_once('/')?;
        let rotation = Some(turns.parse().ok().filter(|&turns| turns < 4)?);
        Some(Entry { place: Place::Named(cell.to_owned()), number: piece.parse().ok().filter(|&n| n > 0)?, rotation })
    };
    let mut entries = Vec::new();
    for row in rows {
        for word in row.words.iter().filter(|word| starts_like_a_pin(word)) {
            entries.push(entry(word).ok_or_else(|| row.refused("should have PIECE@CELL/TURN, as in 139@I8/0"))?);
        }
    }
    Ok(pinned(entries, 1, Zero::Certain))
}

pub fn write_pins(puzzle: &Puzzle) -> String {
    puzzle.pins().iter().map(|pin| pin.to_text(puzzle.size()) + "\n").collect()
}
