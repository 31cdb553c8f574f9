//! A list as its file has it, whether a table of numbers looks like one, and the ways to read it.

use std::collections::HashSet;

use super::way::{Put, Usual, Way};
use crate::formats::judge::Backing;
use crate::formats::layout::Field;
use crate::formats::table::{Row, Table};
use crate::formats::{Choices, Columns, Format, FormatError, Result, RowsFrom};
use crate::{MAX_PIECES, Size};

#[derive(Clone, Debug)]
pub struct List {
    /// The documented format whose shape it has, or else [`Format::Placements`].
    pub format: Format,
    /// The numbers above the list: counts, sizes or a score.
    pub header: Vec<i64>,
    /// The columns as a heading names them.
    pub heading: Option<Columns>,
    /// At least one, and all as wide.
    pub lines: Vec<Line>,
    pub usual: Option<Usual>,
    /// The rows and columns of a grid. Mail may have wrapped it into another shape than the board's.
    pub shape: Option<Size>,
    pub claimed_score: Option<i64>,
}

/// How many lines make no sense in some way, and what is wrong with the first of them.
pub struct Misfit {
    pub lines: usize,
    pub error: FormatError,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// How a message names it.
    pub name: String,
    pub numbers: Vec<i64>,
}

impl List {
    pub fn new(format: Format, heading: Option<Columns>, lines: Vec<Line>) -> List {
        let usual = Usual::of_shape(format);
        List { format, header: Vec::new(), heading, lines, usual, shape: None, claimed_score: None }
    }

    /// A list in a format that says how to read it.
    pub fn in_format(format: Format, usual: Usual, lines: Vec<Line>) -> List {
        List { usual: Some(usual), ..List::new(format, None, lines) }
    }

    /// The same lines in the format that the user names, which is then read by its conventions alone.
    pub fn read_as(self, format: Format) -> List {
        let standing = if format == Format::Hints { Backing::Usual } else { Backing::Fixed };
        List { format, usual: Usual::of_shape(format).map(|usual| Usual { standing, ..usual }), ..self }
    }

    /// The list in a table, unless that is too long or too wide for one.
    pub fn of_table(text: &str, table: &Table) -> Option<List> {
        let count = table.body.len();
        (count <= MAX_PIECES + 1).then_some(())?;
        let is_counted =
            table.body.iter().zip(table.body[0].numbers[0].clamp(0, 1)..).all(|(row, nth)| row.numbers[0] == nth);
        let (skipped, width) = match table.width {
            2..=4 => (0, table.width),
            5 if is_counted => (1, 4),
            // A row of the board on each line, with a piece and a turn for each cell.
            wide if wide.is_multiple_of(2) && wide * count <= 2 * MAX_PIECES => (0, 2),
            _ => return None,
        };
        let lines = table.body.iter().flat_map(|row| {
            row.numbers[skipped..].chunks(width).map(|numbers| Line { name: row.name(), numbers: numbers.to_vec() })
        });
        let header = table.header.concat();
        let format = match (table.width, &header[..]) {
            (4, &[hints]) if hints == count as i64 => Format::Hints,
            (3, &[width, height]) if width.checked_mul(height) == Some(count as i64) => Format::OwenSolution,
            (3, []) if table.body[0].text.contains('[') => Format::Fixed,
            _ => Format::Placements,
        };
        let heading = table.headings(text).filter_map(Columns::named_by).filter(|named| named.0.len() == width).last();
        Some(List { header, ..List::new(format, heading, lines.collect()) })
    }

    /// The list in the columns of a wide table that its heading names, and the names of the other columns.
    pub fn within<'a>(heading: &Row<'a>, table: &Table) -> Option<(List, Vec<&'a str>)> {
        (table.width > 4 && heading.words.len() == table.width && table.body.len() <= MAX_PIECES).then_some(())?;
        let (named, others): (Vec<_>, Vec<_>) =
            (0..table.width).partition(|&nth| Field::named(heading.words[nth]).is_some());
        let columns = Columns::named_by(heading.words.iter().copied()).filter(|it| it.0.len() == named.len())?;
        let line = |row: &&Row| Line { name: row.name(), numbers: named.iter().map(|&nth| row.numbers[nth]).collect() };
        let lines = table.body.iter().map(line).collect();
        let list = List { header: table.header.concat(), ..List::new(Format::Placements, Some(columns), lines) };
        Some((list, others.into_iter().map(|nth| heading.words[nth]).collect()))
    }

    pub fn width(&self) -> usize {
        self.lines[0].numbers.len()
    }

    fn column(&self, nth: usize) -> impl Iterator<Item = i64> + Clone {
        self.lines.iter().map(move |line| line.numbers[nth])
    }

    /// Whether one column is mostly turns, and the rest tell the lines apart as pieces and cells do. Colours repeat.
    pub fn is_likely(&self) -> bool {
        let is_mostly = |count: usize, of: usize| of > 0 && 5 * count >= 4 * of;
        let is_turns = |nth: usize| {
            let turns = self.column(nth).filter(|&turn| matches!(turn, -1..=4 | 90 | 180 | 270));
            is_mostly(turns.count(), self.lines.len())
        };
        let is_distinct = |nth: usize| {
            // A list with no cells has a line for each empty one too.
            let least = i64::from(self.width() == 2);
            let values = self.column(nth).filter(|&value| value >= least);
            is_mostly(values.clone().collect::<HashSet<_>>().len(), values.count())
        };
        let different_lines = self.lines.iter().map(|line| &line.numbers).collect::<HashSet<_>>().len();
        let others_differ = |turn: usize| match self.width() {
            3 => is_mostly(different_lines, self.lines.len()),
            width => (0..width).any(|nth| nth != turn && is_distinct(nth)),
        };
        (0..self.width()).any(|nth| is_turns(nth) && others_differ(nth))
    }

    pub(super) fn standing(&self) -> Backing {
        self.usual.as_ref().map_or(Backing::Possible, |usual| usual.standing)
    }

    /// The columns, if the format leaves no doubt of them.
    fn known_columns(&self) -> Option<&Columns> {
        let columns = self.usual.as_ref().map(|usual| &usual.way.columns);
        columns.filter(|columns| self.standing() >= Backing::Stated && columns.0.len() == self.width())
    }

    /// The way of the list's format, but for what the user says.
    pub(super) fn usual_way(&self, choices: &Choices) -> Option<Way> {
        let mut way = self.usual.as_ref()?.way.clone();
        if way.columns.find(Field::Piece).is_some() {
            way.first_piece = choices.first_piece.map_or(way.first_piece, |first| first as i64);
        }
        // A pin names its cell.
        if self.format != Format::Pins {
            way.first_cell = choices.first_cell.filter(|_| way.columns.has_cell()).map_or(way.first_cell, i64::from);
            way.rows_from = choices.rows_from.unwrap_or(way.rows_from);
        }
        let stated = self.known_columns().or(choices.columns.as_ref()).or(self.heading.as_ref());
        (way.columns.0.len() == self.width() && stated.is_none_or(|stated| *stated == way.columns)).then_some(way)
    }

    /// Every way that the format and the user have not ruled out.
    pub(super) fn ways(&self, choices: &Choices) -> Result<Vec<Way>> {
        let all_columns = match self.known_columns().or(choices.columns.as_ref()) {
            Some(Columns(named)) if named.len() != self.width() => {
                refuse!("--columns names {} numbers, but each line has {}", named.len(), self.width())
            }
            Some(columns) => vec![columns.clone()],
            None => Columns::all(self.width()),
        };
        let bases = |is_used: bool, chosen: Option<i64>| match chosen {
            _ if !is_used => vec![0],
            Some(first) => vec![first],
            None => vec![1, 0],
        };
        let mut ways = Vec::new();
        for columns in all_columns {
            // A row and a column that change places already run column by column.
            let sides = &RowsFrom::ALL[..if columns.has_cell() { 2 } else { 3 }];
            for &rows_from in choices.rows_from.as_ref().map_or(sides, std::slice::from_ref) {
                for first_piece in bases(columns.find(Field::Piece).is_some(), choices.first_piece.map(|n| n as i64)) {
                    for first_cell in bases(columns.has_cell(), choices.first_cell.map(i64::from)) {
                        ways.push(Way { columns: columns.clone(), first_piece, first_cell, rows_from });
                    }
                }
            }
        }
        Ok(ways)
    }

    /// The flags that choose a way.
    pub(super) fn flags(&self, way: &Way) -> Vec<String> {
        let flags = [
            self.known_columns().is_none().then(|| format!("--columns {}", way.columns)),
            way.columns.find(Field::Piece).map(|_| format!("--first-piece {}", way.first_piece)),
            way.columns.has_cell().then(|| format!("--first-cell {}", way.first_cell)),
            Some(format!("--rows-from {}", way.rows_from)),
        ];
        flags.into_iter().flatten().collect()
    }

    pub(super) fn read(&self, way: &Way, size: Size) -> std::result::Result<Vec<Put>, Misfit> {
        let (count, turns) = (self.lines.len(), self.column(way.columns.turn()));
        let unit = if turns.clone().all(|turn| turn % 90 == 0 || turn < 0) { 90 } else { 1 };
        // Where no turn is 0, they may count from 1 to 4.
        let last = if turns.clone().any(|turn| turn == 0) { 3 } else { 4 };
        let (mut puts, mut is_taken, mut faults) = (Vec::new(), vec![false; size.cells()], Vec::new());
        for (nth, line) in self.lines.iter().enumerate() {
            match way.put(nth, &line.numbers, size, (unit, last)) {
                _ if count == size.cells() && way.leaves_empty(&line.numbers) => {}
                Ok(put) if put.rotation.is_none() && !size.is_on_frame(put.cell) && 2 * count < size.cells() => {
                    faults.push((line, format!("leaves the turn open, off the frame of the {size} board")))
                }
                Ok(put) if !std::mem::replace(&mut is_taken[put.cell], true) => puts.push(put),
                Ok(put) => faults.push((line, format!("gives {} two pieces", size.cell_name(put.cell)))),
                Err(fault) => faults.push((line, fault)),
            }
        }
        let needs_all = !way.columns.has_cell() || way.columns.find(Field::Piece).is_none();
        let error = match faults.first() {
            _ if needs_all && count != size.cells() => format!(
                "it places {count} pieces in order, but a {size} board takes {}; --puzzle names the set",
                size.cells()
            ),
            Some((line, fault)) if self.known_columns().is_some() => format!("{} {fault}", line.name),
            Some((line, fault)) => format!("{} {fault}, when read with {}", line.name, self.flags(way).join(" ")),
            None if puts.is_empty() && self.known_columns().is_none() => "it places no piece".to_owned(),
            None => return Ok(puts),
        };
        Err(Misfit { lines: faults.len().max(1), error: FormatError(error) })
    }
}
