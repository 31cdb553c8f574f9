//! The moves of one kind of cell in rows, by the labels that they match.
//!
//! The lists are made anew for each stage, without the pieces that no state has left. Late in a pass
//! that is most pieces, so the kernels test far fewer rows.

use super::moves::{Entry, Moves};
use super::tallies::{Label, Tallies};
use crate::beam::state::MoveId;
use crate::piece_set::PieceSet;
use crate::simd::{self, LANES};

pub type Row = simd::Row<Entry>;

const EMPTY: Row = simd::Row([Entry::PADDING; LANES]);

/// Numbered lists of moves, each padded to whole rows.
pub struct RowLists {
    rows: Vec<Row>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<u32>,
}

impl RowLists {
    /// `moves` are pairs of a list's number and a move.
    fn new(lists: usize, moves: impl Iterator<Item = (usize, MoveId)> + Clone) -> RowLists {
        let (mut cursors, mut starts) = (vec![0; lists], vec![0; lists + 1]);
        moves.clone().for_each(|(list, _)| cursors[list] += 1);
        for (list, cursor) in cursors.iter_mut().enumerate() {
            starts[list + 1] =
                starts[list] + std::mem::replace(cursor, starts[list] as usize * LANES).div_ceil(LANES) as u32;
        }
        let mut rows = vec![EMPTY; starts[lists] as usize];
        for (list, id) in moves {
            rows[cursors[list] / LANES].0[cursors[list] % LANES] = Entry::new(id);
            cursors[list] += 1;
        }
        RowLists { rows, starts }
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[Row] {
        &self.rows[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

pub struct Lists {
    /// These four are by both keys. The first row of the moves that match, whether there are more, and all of them.
    pub first_rows: Vec<Row>,
    pub has_more: Vec<bool>,
    pub matching: RowLists,
    /// The moves that match both keys and slip on one pin.
    pub pin_slippers: RowLists,
    /// For each key, by its label, the moves that show that label and slip on no other pin.
    pub by_one_key: [RowLists; 2],
    /// By both keys, the moves that match where one of them is wild, or both are.
    pub beside_holes: RowLists,
    /// Whether any pair of keys has more than one row.
    pub any_more: bool,
}

impl Lists {
    pub fn new(moves: &Moves, tallies: &Tallies, alive: &PieceSet) -> Lists {
        let labels = tallies.label_count();
        let ids: Vec<_> = moves.ids.iter().copied().filter(|&id| alive.contains(usize::from(id / 4))).collect();
        let listed_by = |lists: usize, pin_slips: u8, list_of: &dyn Fn([Label; 4]) -> usize| {
            let ids = ids.iter().filter(|&&id| moves.pin_slips[usize::from(id)] == pin_slips);
            RowLists::new(lists, ids.map(|&id| (list_of(moves.labels[usize::from(id)]), id)))
        };
        let [matching, pin_slippers] =
            [0, 1].map(|pin_slips| listed_by(labels * labels, pin_slips, &|shown| tallies.key(shown[0], shown[1])));
        let beside_holes = ids.iter().filter(|&&id| moves.pin_slips[usize::from(id)] == 0).flat_map(|&id| {
            let [first, second, ..] = moves.labels[usize::from(id)];
            tallies.wild_keys(first, second).map(move |key| (key, id))
        });
        let by_key = || (0..labels * labels).map(|key| matching.get(key));
        let has_more: Vec<_> = by_key().map(|rows| rows.len() > 1).collect();
        Lists {
            first_rows: by_key().map(|rows| rows.first().copied().unwrap_or(EMPTY)).collect(),
            any_more: has_more.contains(&true),
            has_more,
            matching,
            beside_holes: RowLists::new(tallies.wild.map_or(0, |_| labels * labels), beside_holes),
            pin_slippers,
            by_one_key: [0, 1].map(|key| listed_by(labels, 0, &|shown| shown[key].into())),
        }
    }
}
