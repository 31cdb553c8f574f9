//! Solutions to Brendan Owen's benchmarks: line k places piece k, with rows counted from the bottom.

use super::Result;
use super::numbered::{Entry, Numbered, Place, Zero};
use super::table::{self, Table};
use crate::Verdict;

pub fn read(table: &Table) -> Result<Numbered> {
    let [width, height] = table.header[..] else { refuse!("the first line should be the width and the height") };
    let size = table::size(width, height)?;
    if table.body.len() != size.cells() {
        refuse!("a {size} solution has a line for each of {} pieces, not {}", size.cells(), table.body.len());
    }
    let mut entries = Vec::new();
    for (number, row) in table.body.iter().enumerate() {
        match row.numbers[..] {
            [x, y, rotation @ 0..4] if (0..width).contains(&x) && (0..height).contains(&y) => {
                let cell = size.cell((height - 1 - y) as usize, x as usize);
                entries.push(Entry { place: Place::Cell(cell), number, rotation: Some(rotation as u8) });
            }
            _ => return Err(row.refused("should be a column and a row on the board and a rotation, all from 0")),
        }
    }
    Ok(Numbered { size: Some(size), ..Numbered::new(entries, 0, Zero::Listed) })
}

pub fn write(verdict: &Verdict) -> Result<String> {
    let size = verdict.size;
    let mut text = format!("{} {}\n", size.width(), size.height());
    for piece in 0..size.cells() {
        let Some(pin) = verdict.as_pins().find(|pin| pin.piece == piece) else {
            refuse!("Owen's form gives every piece a place, and piece {} is not on the board", piece + 1)
        };
        let (row, column) = size.row_and_column(pin.cell);
        text += &format!("{column} {} {}\n", size.height() - 1 - row, pin.turns);
    }
    Ok(text)
}
