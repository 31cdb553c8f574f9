//! Boards as grids of piece numbers, either with rotations, as on the mailing list, or without.

use std::collections::HashSet;

use super::Result;
use super::numbered::{Entry, Numbered, Place, Zero, grey_below};
use super::table::{self, Row};
use crate::{MAX_PIECES, Placement, Puzzle, Size, Verdict};

/// What a word says of a cell: nothing there, or a number and perhaps a rotation.
type Cell = Option<(usize, Option<u8>)>;

fn is_blank(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| "-.?_–—".contains(c))
}

fn turned_cell(word: &str) -> Option<Cell> {
    match word.split_once('/')? {
        (number, _) if is_blank(number) => Some(None),
        (number, rotation @ ("0" | "1" | "2" | "3")) => Some(Some((number.parse().ok()?, rotation.parse().ok()))),
        _ => None,
    }
}

fn is_grid_row(row: &Row) -> bool {
    let cells = row.words.iter().filter(|word| turned_cell(word).is_some()).count();
    // "Page 1/2" is a title.
    cells >= row.words.len().min(2) && 2 * cells >= row.words.len()
}

pub fn is_grid(rows: &[Row]) -> bool {
    rows.iter().filter(|row| is_grid_row(row)).map(|row| row.words.len()).sum::<usize>() >= 2
}

pub fn read(rows: &[Row]) -> Result<Numbered> {
    let mut lines = Vec::new();
    for row in rows.iter().filter(|row| is_grid_row(row)) {
        // A row may start with its letter or its number.
        let words = &row.words[usize::from(!row.words[0].contains('/') && !is_blank(row.words[0]))..];
        // Remarks may follow it.
        let is_cell = |word: &&str| word.contains('/') || table::number(word).is_some() || is_blank(word);
        let words = &words[..words.iter().position(|word| !is_cell(word)).unwrap_or(words.len())];
        let cell = |word: &&str| {
            let cell = turned_cell(word).or(is_blank(word).then_some(None));
            cell.ok_or_else(|| {
                row.refused(format_args!("has {}, not a piece/rotation of 0 to 3", table::excerpt(word)))
            })
        };
        lines.push(words.iter().map(cell).collect::<Result<_>>()?);
    }
    numbered(lines)
}

/// The rows of a grid without rotations: all as long, and few numbers used twice.
fn plain_lines(rows: &[Row]) -> Vec<Vec<Cell>> {
    let cell = |word: &&str| match table::number(word) {
        Some(number) => Some(usize::try_from(number).ok().map(|number| (number, None))),
        None => is_blank(word).then_some(None),
    };
    let lines: Vec<Vec<Cell>> = rows.iter().filter_map(|row| row.words.iter().map(cell).collect()).collect();
    let width = table::commonest(lines.iter().map(Vec::len)).unwrap_or(0);
    lines.into_iter().skip_while(|line| line.len() < width.min(3)).collect()
}

pub fn is_plain(rows: &[Row]) -> bool {
    let lines = plain_lines(rows);
    let numbers: Vec<_> = lines.iter().flatten().flatten().map(|&(number, _)| number).filter(|&n| n > 0).collect();
    let distinct = numbers.iter().collect::<HashSet<_>>().len();
    let cells = rows.iter().map(|row| row.words.len()).sum();
    // A nearly empty Editor model has few numbers too, but its empty cells are zeros.
    let zeros = lines.iter().flatten().flatten().count() - numbers.len();
    let is_model = zeros > 1 && lines.iter().all(|line| line.len() == 4 * lines.len());
    lines.len() > 1
        && !is_model
        && distinct > 0
        && 10 * distinct >= 8 * numbers.len()
        && numbers.iter().all(|&n| n <= cells)
}

pub fn read_plain(rows: &[Row]) -> Result<Numbered> {
    let is_cell = |word: &&str| table::number(word).is_some() || is_blank(word);
    match rows.iter().find(|row| row.is_mostly_numbers() && !row.words.iter().all(is_cell)) {
        Some(row) => Err(row.refused("should hold piece numbers only")),
        None => numbered(plain_lines(rows)),
    }
}

fn numbered(lines: Vec<Vec<Cell>>) -> Result<Numbered> {
    let cells: Vec<Cell> = lines.concat();
    if !(1..=MAX_PIECES).contains(&cells.len()) {
        refuse!("the grid has {} cells, and a board has 1 to {MAX_PIECES}", cells.len());
    }
    let is_regular = lines.iter().all(|line| line.len() == lines[0].len());
    let entry = |(cell, content): (usize, &Cell)| {
        content.map(|(number, rotation)| Entry { place: Place::Cell(cell), number, rotation })
    };
    Ok(Numbered {
        size: Size::new(lines[0].len(), lines.len()).ok().filter(|_| is_regular),
        cells: Some(cells.len()),
        ..Numbered::new(cells.iter().enumerate().filter_map(entry).collect(), 1, Zero::GreyBelow)
    })
}

/// Each cell has a space after it if `padded`, as Blackwood's program writes them.
pub fn write(puzzle: &Puzzle, verdict: &Verdict, padded: bool) -> String {
    let zero = grey_below(puzzle.pieces());
    let word = |at: Placement| format!("{:3}/{}", at.piece + 1, (at.turns + 4 - zero) % 4);
    lines(verdict, word, "---/-", if padded { " \n" } else { "\n" })
}

pub fn write_plain(verdict: &Verdict) -> String {
    lines(verdict, |at| format!("{:3}", at.piece + 1), " --", "\n")
}

fn lines(verdict: &Verdict, word: impl Fn(Placement) -> String, empty: &str, end: &str) -> String {
    let words: Vec<_> = verdict.placements.iter().map(|at| at.map_or(empty.to_owned(), &word)).collect();
    words.chunks(verdict.size.width()).map(|row| row.join(" ") + end).collect()
}
