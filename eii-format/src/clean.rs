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

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::{Quad, Side, Size};

    #[test]
    fn it_equals_the_best_of_every_choice_of_pieces_to_keep() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let size = Size::new(4, 3).unwrap();
        for _ in 0..200 {
            let board = Board::from_fn(size, |_| {
                rng.random_bool(0.9).then(|| Quad([(); 4].map(|()| [0, 1, 1, 1, 1, 2, 2][rng.random_range(0..7)])))
            });
            let fit = |&(a, side, b): &(usize, Side, usize)| match (board.cells()[a], board.cells()[b]) {
                (Some(a), Some(b)) => a[side] == b[side.opposite()] && a[side] != GREY,
                _ => true,
            };
            let clashes: Vec<u32> = size.joins().filter(|join| !fit(join)).map(|(a, _, b)| 1 << a | 1 << b).collect();
            let filled: u32 = board.placed().map(|(cell, _)| 1 << cell).sum();
            let choices = (0..1u32 << size.cells()).filter(|kept| clashes.iter().all(|&pair| kept & pair != pair));
            assert_eq!(Some(clean_score(&board) as u32), choices.map(|kept| (kept & filled).count_ones()).max());
        }
    }
}
