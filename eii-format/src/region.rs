//! Sets of cells, as people name them.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Board, Size};

/// Some cells of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    size: Size,
    members: Vec<bool>,
}

/// Why a text names no region, in one line for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RegionError(String);

impl Region {
    /// The cells for which `has` is true.
    pub fn from_fn(size: Size, has: impl FnMut(usize) -> bool) -> Region {
        Region { size, members: (0..size.cells()).map(has).collect() }
    }

    /// The cells that touch the rim.
    pub fn frame(size: Size) -> Region {
        Region::from_fn(size, |cell| size.is_on_frame(cell))
    }

    /// Reads a list, with commas between its items, of rows (`C`, `A-F`), columns (`3`, `3-8`), cells (`C3`),
    /// rectangles (`A1-F8`), `frame` and `inner`.
    pub fn parse(text: &str, size: Size) -> Result<Region, RegionError> {
        let items = text.split(',').map(|item| Region::parse_item(item.trim(), size).map_err(RegionError));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        Ok(Region::from_fn(size, |cell| items.iter().any(|item| item.contains(cell))))
    }

    fn parse_item(item: &str, size: Size) -> Result<Region, String> {
        let frame = Region::frame(size);
        match item.to_ascii_lowercase().as_str() {
            "frame" => return Ok(frame),
            "inner" if frame.cells().count() == size.cells() => {
                return Err(format!("a {size} board has no inner cells"));
            }
            "inner" => return Ok(Region::from_fn(size, |cell| !frame.contains(cell))),
            _ => {}
        }
        let unreadable = || {
            format!("{item:?} names no cells; write rows as A-F, columns as 3-8, a rectangle as A1-F8, frame or inner")
        };
        let (first, last) = item.split_once(['-', '–', ':']).unwrap_or((item, item));
        let (first, last) = split_name(first).zip(split_name(last)).ok_or_else(unreadable)?;
        if (first.0.is_empty(), first.1.is_empty()) != (last.0.is_empty(), last.1.is_empty()) {
            return Err(unreadable());
        }
        let rows = span([first.0, last.0], size.height(), |name| row_named(name, size))?;
        let columns = span([first.1, last.1], size.width(), |name| column_named(name, size))?;
        Ok(Region::from_fn(size, |cell| {
            let (row, column) = size.row_and_column(cell);
            rows.contains(&row) && columns.contains(&column)
        }))
    }

    /// The size of the board that it is a region of.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether it has that cell.
    pub fn contains(&self, cell: usize) -> bool {
        self.members.get(cell) == Some(&true)
    }

    /// Its cells, row by row from the top left.
    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.members.len()).filter(|&cell| self.members[cell])
    }

    /// The number of joins between two of its cells.
    pub fn joins(&self) -> usize {
        self.size.joins().filter(|&(a, _, b)| self.contains(a) && self.contains(b)).count()
    }

    /// The board without the pieces on these cells.
    pub fn lifted_from(&self, board: &Board) -> Board {
        Board::from_fn(board.size(), |cell| board.cells()[cell].filter(|_| !self.contains(cell)))
    }
}

impl fmt::Display for Region {
    /// A text that [`Region::parse`] reads: `inner`, `frame`, or a list of rectangles.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size;
        if let Some(name) = ["inner", "frame"].iter().find(|name| Region::parse(name, size).as_ref() == Ok(self)) {
            return f.write_str(name);
        }
        let (mut left, mut items) = (self.members.clone(), Vec::new());
        while let Some(first) = left.iter().position(|&is_in| is_in) {
            let (top, column) = size.row_and_column(first);
            let width = (0..size.width() - column).take_while(|&right| left[first + right]).count();
            let row = |row| size.cell(row, column)..size.cell(row, column) + width;
            let bottom = (top..size.height()).take_while(|&it| row(it).all(|cell| left[cell])).last().unwrap_or(top);
            (top..=bottom).for_each(|it| left[row(it)].fill(false));
            let [from, to] = [first, row(bottom).end - 1].map(|cell| size.cell_name(cell));
            items.push(if from == to { from } else { format!("{from}-{to}") });
        }
        f.write_str(&items.join(","))
    }
}

/// The letters and the digits of `C3`, `C` or `3`. No row has a name of more than two letters.
fn split_name(name: &str) -> Option<(&str, &str)> {
    let name = name.trim();
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(name.len()));
    (!name.is_empty() && letters.len() <= 2 && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((letters, digits))
}

/// The rows or columns from one name to the other, or all of them if there are no names.
fn span(
    names: [&str; 2],
    all: usize,
    find: impl Fn(&str) -> Result<usize, String>,
) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = if names[0].is_empty() { (0, all - 1) } else { (find(names[0])?, find(names[1])?) };
    Ok(first.min(last)..=first.max(last))
}

fn row_named(name: &str, size: Size) -> Result<usize, String> {
    size.cell_named(&format!("{name}1")).map(|cell| size.row_and_column(cell).0).ok_or_else(|| {
        let last = size.cell_name(size.cell(size.height() - 1, 0));
        format!(
            "row {} is off the {size} board, whose last row is {}",
            name.to_ascii_uppercase(),
            last.trim_end_matches('1')
        )
    })
}

fn column_named(name: &str, size: Size) -> Result<usize, String> {
    let column = name.parse::<usize>().ok().filter(|column| (1..=size.width()).contains(column));
    let off = || format!("column {name} is off the {size} board, whose columns are 1 to {}", size.width());
    column.map(|column| column - 1).ok_or_else(off)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Result<String, String> {
        let size = Size::new(4, 3).unwrap();
        let region = Region::parse(text, size).map_err(|error| error.to_string())?;
        Ok(Vec::from_iter(region.cells().map(|cell| size.cell_name(cell))).join(" "))
    }

    #[test]
    fn every_way_to_name_cells() {
        for (text, cells) in [
            ("b", "B1 B2 B3 B4"),
            ("C-B", "B1 B2 B3 B4 C1 C2 C3 C4"),
            ("3 – 4", "A3 A4 B3 B4 C3 C4"),
            ("B2-A3", "A2 A3 B2 B3"),
            ("a1:b1, C4,B1", "A1 B1 C4"),
            ("Inner", "B2 B3"),
            ("frame", "A1 A2 A3 A4 B1 B4 C1 C2 C3 C4"),
        ] {
            assert_eq!(names(text).as_deref(), Ok(cells), "{text}");
        }
    }

    #[test]
    fn every_region_reads_back_from_its_text() {
        let size = Size::new(4, 3).unwrap();
        for members in 1..1u32 << size.cells() {
            let region = Region::from_fn(size, |cell| members >> cell & 1 == 1);
            assert_eq!(Region::parse(&region.to_string(), size), Ok(region));
        }
        assert_eq!(Region::parse("A-B,C4", size).unwrap().to_string(), "A1-B4,C4");
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(names("A-d").unwrap_err(), "row D is off the 4x3 board, whose last row is C");
        assert_eq!(names("A1-B5").unwrap_err(), "column 5 is off the 4x3 board, whose columns are 1 to 4");
        for text in ["0", "99999999999999999999999"] {
            assert!(names(text).unwrap_err().contains("is off the"), "{text}");
        }
        for text in ["", "A,", "A-", "A-3", "A1-B", "border", "1A", "A-B-C", "é", "A 1"] {
            assert!(names(text).unwrap_err().contains("names no cells"), "{text}");
        }
        assert!(Region::parse("inner", Size::new(9, 2).unwrap()).is_err());
    }
}
