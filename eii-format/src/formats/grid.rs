//! Boards as grids of piece numbers, either with rotations, as on the mailing list, or without.

use std::collections::HashSet;

use super::judge::Backing;
use super::layout::Field::{Piece, Turn};
use super::list::{self, List, NONE, Usual};
use super::numbering::grey_below;
use super::table::{self, Row};
use super::{Format, Result, Warnings};
use crate::{MAX_PIECES, Placement, Puzzle, Size, Verdict};

/// What a word says of a cell: nothing there, or a number and perhaps a rotation.
type Cell = Option<(usize, Option<u8>)>;

/// The number of a line, and its cells.
type Line = (usize, Vec<Cell>);

fn is_blank(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| "-.?_–—".contains(c))
}

fn turned_cell(word: &str) -> Option<Cell> {
    match word.split_once('/')? {
        (number, _) if is_blank(number) => Some(None),
        (number, rotation @ ("0" | "1" | "2" | "3")) => Some(Some((number.parse().ok()?, rotation.parse().ok()))),
        (number, degrees @ ("90" | "180" | "270")) => {
            Some(Some((number.parse().ok()?, Some((degrees.parse::<u16>().ok()? / 90) as u8))))
        }
        _ => None,
    }
}

pub fn is_grid_row(row: &Row) -> bool {
    let cells = row.words.iter().filter(|word| turned_cell(word).is_some()).count();
    // "Page 1/2" is a title.
    cells >= row.words.len().min(2) && 2 * cells >= row.words.len()
}

pub fn is_grid(rows: &[Row]) -> bool {
    rows.iter().filter(|row| is_grid_row(row)).map(|row| row.words.len()).sum::<usize>() >= 2
}

/// A sheet with `mark` in its empty cells, and the line of the first of those, if some of its rows have such holes.
pub fn holes_marked(text: &str, mark: &str) -> Option<(String, usize)> {
    let separator = [';', ',', '\t'].into_iter().max_by_key(|&separator| text.matches(separator).count())?;
    let cells = |line| str::split(line, separator).map(|cell| cell.trim_matches([' ', '"'])).collect::<Vec<&str>>();
    let is_cell =
        |cell: &&str| cell.is_empty() || is_blank(cell) || turned_cell(cell).is_some() || table::number(cell).is_some();
    let sheet: Vec<_> =
        text.lines().map(cells).zip(1..).filter(|(row, _)| row.len() > 1 && row.iter().all(is_cell)).collect();
    let filled = |row: &[&str]| row.iter().filter(|cell| !cell.is_empty()).count();
    let length = sheet.first()?.0.len();
    // Empty rows and columns belong to a square sheet. Elsewhere they are a spreadsheet's padding.
    let is_square = sheet.len() == length && length * length <= MAX_PIECES;
    let last_used = sheet.iter().filter_map(|(row, _)| row.iter().rposition(|cell| !cell.is_empty())).max()?;
    let width = if is_square { length } else { last_used + 1 };
    let rows: Vec<_> = sheet.iter().filter(|(row, _)| is_square || filled(row) > 0).collect();
    let is_ragged = rows.iter().any(|(row, _)| filled(row) > 0 && filled(row) != last_used + 1);
    let are_alike = rows.iter().all(|(row, _)| row[0].is_empty()) && !is_square;
    (is_ragged && !are_alike && sheet.iter().all(|(row, _)| row.len() == length)).then_some(())?;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    for (row, line) in &rows {
        lines[line - 1] =
            row[..width].iter().map(|&cell| if cell.is_empty() { mark } else { cell }).collect::<Vec<_>>().join(" ");
    }
    Some((lines.join("\n"), rows.iter().find(|(row, _)| filled(row) < width)?.1))
}

fn with_holes(text: &str, mark: &str, warnings: &mut Warnings) -> String {
    let Some((text, line)) = holes_marked(text, mark) else { return text.to_owned() };
    warnings.push(format!("empty cells, of which the first is on line {line}, are read as holes in the board"));
    text
}

/// The grids of the text. There is at least one.
pub fn read(text: &str, warnings: &mut Warnings) -> Result<Vec<List>> {
    let text = with_holes(text, "-/-", warnings);
    let (rows, mut lines) = (table::rows(&text), Vec::new());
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
        lines.push((row.line, words.iter().map(cell).collect::<Result<_>>()?));
    }
    if lines.is_empty() {
        refuse!("it has no line of piece/rotation cells");
    }
    lines.chunks(lines_of_one_grid(&lines)).map(|lines| list_of(Format::Grid, lines)).collect()
}

/// All the lines, unless they make several square grids, which gaps part or no board could hold together.
fn lines_of_one_grid(lines: &[Line]) -> usize {
    let side = lines.first().map_or(0, |(_, cells)| cells.len());
    let is_regular = side > 1 && lines.len().is_multiple_of(side) && lines.iter().all(|(_, cells)| cells.len() == side);
    let step = |nth: usize| lines[nth].0 - lines[nth - 1].0;
    let are_parted = || (side..lines.len()).step_by(side).all(|nth| step(nth) > step(1));
    if is_regular && (lines.len() * side > MAX_PIECES || are_parted()) { side } else { lines.len().max(1) }
}

/// The rows of a grid without rotations: all as long, and few numbers used twice.
fn plain_lines(rows: &[Row]) -> Vec<Line> {
    let cell = |word: &&str| match table::number(word) {
        Some(number) => Some(usize::try_from(number).ok().map(|number| (number, None))),
        None => is_blank(word).then_some(None),
    };
    let line = |row: &Row| Some((row.line, row.words.iter().map(cell).collect::<Option<_>>()?));
    let lines: Vec<Line> = rows.iter().filter_map(line).collect();
    let width = table::commonest(lines.iter().map(|(_, cells)| cells.len())).unwrap_or(0);
    lines.into_iter().skip_while(|(_, cells)| cells.len() < width.min(3)).collect()
}

pub fn is_plain(rows: &[Row]) -> bool {
    let lines: Vec<_> = plain_lines(rows).into_iter().map(|(_, cells)| cells).collect();
    let numbers: Vec<_> = lines.iter().flatten().flatten().map(|&(number, _)| number).filter(|&n| n > 0).collect();
    let distinct = numbers.iter().collect::<HashSet<_>>().len();
    let cells = rows.iter().map(|row| row.words.len()).sum();
    // A nearly empty Editor model has few numbers too, but its empty cells are zeros.
    let zeros = lines.iter().flatten().flatten().count() - numbers.len();
    let is_model = zeros > 1 && lines.iter().all(|line| line.len() == 4 * lines.len());
    (lines.len() > 1 || numbers.len() >= 16 && table::square(cells).is_some())
        && !is_model
        && distinct > 0
        && 10 * distinct >= 8 * numbers.len()
        // A lost cell or a slip of the hand leaves a few numbers past the last.
        && 16 * numbers.iter().filter(|&&n| n > cells).count() <= numbers.len()
}

pub fn read_plain(text: &str, warnings: &mut Warnings) -> Result<List> {
    let text = with_holes(text, "--", warnings);
    let rows = &table::rows(&text);
    let is_cell = |word: &&str| table::number(word).is_some() || is_blank(word);
    match rows.iter().find(|row| row.is_mostly_numbers() && !row.words.iter().all(is_cell)) {
        Some(row) => Err(row.refused("should hold piece numbers only")),
        None => list_of(Format::Numbers, &plain_lines(rows)),
    }
}

/// A square of piece numbers with a square of their rotations below it.
pub fn read_two_squares(rows: &[Row]) -> Option<List> {
    let lines = plain_lines(rows);
    let side = lines.len() / 2;
    (side > 2 && lines.len() == 2 * side && lines.iter().all(|(_, cells)| cells.len() == side)).then_some(())?;
    let cell = |(piece, turn): (&Cell, &Cell)| match (*piece, *turn) {
        (Some((number, _)), Some((turn @ 0..4, _))) => Some(Some((number, Some(turn as u8)))),
        (piece, _) => piece.is_none().then_some(None),
    };
    let line = |((nth, pieces), (_, turns)): (&Line, &Line)| {
        Some((*nth, pieces.iter().zip(turns).map(cell).collect::<Option<_>>()?))
    };
    let lines: Vec<Line> = lines[..side].iter().zip(&lines[side..]).map(line).collect::<Option<_>>()?;
    let numbers = || lines.iter().flat_map(|(_, cells)| cells).flatten().map(|&(number, _)| number);
    let distinct = numbers().collect::<HashSet<_>>().len();
    list_of(Format::Grid, &lines).ok().filter(|_| distinct > side && 10 * distinct >= 8 * numbers().count())
}

fn list_of(format: Format, lines: &[Line]) -> Result<List> {
    // Mail that wraps a grid leaves its last line short, or several.
    let width = table::commonest(lines.iter().map(|(_, cells)| cells.len())).unwrap_or(0);
    let odd: Vec<_> = lines.iter().enumerate().filter(|(_, (_, cells))| cells.len() != width).collect();
    if let [(nth, (line, cells))] = odd[..]
        && nth + 1 < lines.len()
        && lines.len() > 2
        && cells.len().abs_diff(width) == 1
    {
        refuse!("line {line} has {} cells, and the others have {width}", cells.len());
    }
    let count = lines.iter().map(|(_, cells)| cells.len()).sum();
    if !(1..=MAX_PIECES).contains(&count) {
        refuse!("the grid has {count} cells, and a board has 1 to {MAX_PIECES}");
    }
    let mut cells = Vec::new();
    for (line, row) in lines {
        cells.extend(row.iter().zip(1..).map(|(cell, nth)| {
            let piece = cell.map_or(NONE, |(number, _)| number.try_into().unwrap_or(i64::MAX));
            let turn = cell.and_then(|(_, turn)| turn).map_or(NONE, i64::from);
            list::Line { name: format!("cell {nth} of line {line}"), numbers: vec![piece, turn] }
        }));
    }
    // Where pieces count from 1, some tools write 0 for each empty cell.
    let times = |number: usize| cells.iter().filter(|cell| cell.numbers[0] == number as i64).count();
    let first_piece = i64::from(times(0) != 1 || times(count) > 0);
    let usual = Usual::new(&[Piece, Turn], first_piece, Backing::Stated).grey_below();
    let shape = Size::new(width, lines.len()).ok().filter(|_| odd.is_empty());
    Ok(List { shape, ..List::in_format(format, usual, cells) })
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
