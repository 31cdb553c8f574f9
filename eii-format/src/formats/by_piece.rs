//! A board on one line, as E555 saves it: a name, a score, each piece's position, and then each piece's turn.

use std::collections::HashSet;

use super::content::{Input, Parsed};
use super::judge::Backing;
use super::layout::Field::{Position, Turn};
use super::list::{Line, List, NONE, Usual};
use super::table::{self, Row};
use super::{Format, Result, Rotation, Warnings};
use crate::MAX_PIECES;

/// The position of a piece that is not on the board.
const NOWHERE: i64 = 999;
const LEAST_PIECES: usize = 4;
const MOST_WORDS_BEFORE: usize = 8;

pub fn read(input: &Input, _: &mut Warnings) -> Result<Vec<Parsed>> {
    let lines = input.rows.iter().filter(|row| row.count_numbers() >= 2 * LEAST_PIECES && !row.counts_up());
    let boards = lines.map(|row| Some(Parsed::of_list(board(row)?, Warnings::new()))).collect::<Option<_>>();
    Ok(boards.filter(|_| input.is(&[Format::Placements], || true)).unwrap_or_default())
}

fn board(row: &Row) -> Option<List> {
    (1..=MOST_WORDS_BEFORE).find_map(|before| {
        let numbers: Vec<_> = row.words.get(before..)?.iter().map(|word| table::number(word)).collect::<Option<_>>()?;
        let (positions, turns) = numbers.split_at(numbers.len() / 2);
        (positions.len() == turns.len() && (LEAST_PIECES..=MAX_PIECES).contains(&turns.len())).then_some(())?;
        let mut taken = HashSet::new();
        let line = |((&position, &turn), piece): ((&i64, &i64), usize)| {
            let numbers = match (position, turn) {
                (NOWHERE | NONE, _) => vec![NONE, 0],
                (0.., 0..4) if position < turns.len() as i64 && taken.insert(position) => vec![position, turn],
                _ => return None,
            };
            Some(Line { name: format!("piece {piece} on line {}", row.line), numbers })
        };
        let lines = positions.iter().zip(turns).zip(1..).map(line).collect::<Option<_>>()?;
        let usual = Usual::new(&[Position, Turn], 0, Backing::Stated).rows_from_bottom();
        let usual = Usual { rotation: |_| Some(Rotation::anticlockwise_from(0)), ..usual };
        let claimed_score = table::number(row.words[before - 1]).filter(|_| before > 1);
        Some(List { claimed_score, ..List::in_format(Format::Placements, usual, lines) })
    })
}
