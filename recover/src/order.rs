//! Finds fill orders, which are lists of all the cells in which each cell touches an earlier one.

use eii_format::{Side, Size};

use crate::candidate::{Candidates, Value};
use crate::sequence::NumberSequence;

const BOARD: Size = Size::OFFICIAL;
const CELLS: usize = 256;
const MOST_READINGS: usize = 64;

pub fn find(numbers: &NumberSequence, found: &mut Candidates) {
    let mut readings = Vec::new();
    for cell_base in [0, 1] {
        let cell = |at: usize| numbers.get(at)?.checked_sub(cell_base).filter(|&cell| cell < CELLS);
        for start in (0..numbers.len()).filter(|&at| cell(at).is_some_and(is_corner)) {
            let path = connected_path((start..).map_while(cell));
            // A program may leave out the starter's cell.
            if path.len() < CELLS - 1 || path.windows(2).filter(|two| two[1] == two[0] + 1).count() >= CELLS - 4 {
                continue;
            }
            let indices = start..start + path.len();
            let value = Value::Order { cell_base, cells: numbers.values(indices.clone()) };
            let labelled = numbers.is_labelled("order");
            let candidate = numbers
                .candidate(value, indices, "the cell at each depth")
                .doubted_if(path.len() < CELLS, "it leaves out one cell")
                .doubted_if(
                    !labelled && shuffles_bits(&path),
                    "it only swaps and flips bits, as many unrelated tables do",
                )
                .doubted_if(!labelled && !starts_with_a_side(&path), "it does not start along a side of the board")
                .doubted_if(strides(&inverse(&path)) > strides(&path), "it reads better as the depth of each cell");
            found.cut_short |= readings.len() == MOST_READINGS;
            if readings.len() < MOST_READINGS {
                readings.push(((path.len(), cell_base, strides(&path)), candidate));
            }
        }
    }
    // With a zero of padding at one end, an order also reads as one that counts from the other base.
    for (rank, candidate) in &readings {
        if !readings.iter().any(|(better, rival)| better > rank && rival.overlaps(candidate)) {
            found.add(candidate.clone());
        }
    }
}

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    Side::ALL.into_iter().filter_map(move |side| BOARD.neighbour(cell, side))
}

fn is_corner(cell: usize) -> bool {
    matches!(cell, 0 | 15 | 240 | 255)
}

/// The cells for as long as each is new and touches an earlier one.
fn connected_path(cells: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut filled, mut first) = ([false; CELLS], true);
    let mut path = Vec::new();
    let mut cells = cells.peekable();
    while let Some(cell) = cells.next() {
        let touches = first || neighbours(cell).any(|other| filled[other]);
        // Runs of zeros are common, and not worth an allocation each.
        if !touches || filled[cell] || (first && cells.peek() == Some(&cell)) {
            break;
        }
        (filled[cell], first) = (true, false);
        path.push(cell);
    }
    path
}

fn starts_with_a_side(path: &[usize]) -> bool {
    path[..BOARD.width()].iter().all(|&cell| neighbours(cell).count() < 4) && is_corner(path[BOARD.width() - 1])
}

/// True of plain row and column scans, and as much of Gray codes, Z-orders and nibble swaps.
fn shuffles_bits(path: &[usize]) -> bool {
    (1..path.len()).all(|at| {
        let lowest_bit = 1 << at.trailing_zeros();
        path[at] == path[at - lowest_bit] ^ path[lowest_bit] ^ path[0]
    })
}

/// The steps that go to a neighbouring cell.
fn strides(path: &[usize]) -> usize {
    path.windows(2).filter(|two| neighbours(two[0]).any(|cell| cell == two[1])).count()
}

fn inverse(path: &[usize]) -> Vec<usize> {
    let mut depths: Vec<usize> = (0..path.len()).collect();
    depths.sort_by_key(|&depth| path[depth]);
    depths
}
