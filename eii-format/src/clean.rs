//! The clean score: the most pieces that can stay on a board with no mismatch left.

use crate::{Board, GREY};

/// The pieces left after lifting as few as will end every mismatch. Exact: the mismatches form a
/// bipartite graph on the chequered board, so the fewest lifts equal its largest matching (Kőnig).
pub fn clean_score(board: &Board) -> usize {
    let (size, cells) = (board.size(), board.cells());
    let mut clashes = vec![Vec::new(); size.cells()];
    for (a, side, b) in size.joins() {
        if let (Some(first), Some(second)) = (cells[a], cells[b])
            && (first[side] != second[side.opposite()] || first[side] == GREY)
        {
            let (row, column) = size.row_and_column(a);
            let (dark, light) = if (row + column) % 2 == 0 { (a, b) } else { (b, a) };
            clashes[dark].push(light);
        }
    }
    let mut partner = vec![None; size.cells()];
    let lifts = (0..size.cells()).filter(|&dark| augment(dark, &clashes, &mut partner, &mut Vec::new())).count();
    board.placed().count() - lifts
}

fn augment(dark: usize, clashes: &[Vec<usize>], partner: &mut [Option<usize>], seen: &mut Vec<usize>) -> bool {
    for &light in &clashes[dark] {
        if seen.contains(&light) {
            continue;
        }
        seen.push(light);
        if partner[light].is_none_or(|other| augment(other, clashes, partner, seen)) {
            partner[light] = Some(dark);
            return true;
        }
    }
    false
}
