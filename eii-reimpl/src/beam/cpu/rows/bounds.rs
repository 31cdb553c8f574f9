//! From the end of a row back to its start: the most that the rest of the row can add to a root's value.
//!
//! This is Viterbi's recursion over the label that one cell hands to the next. It lets a piece be used twice, so its
//! results are upper bounds. A move of a used piece has the least score, and so has a label with no move.

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast};

use super::columns::Column;
use super::lanes::{BLOCKS, DOUBLINGS, LANES, Move};
use super::roots::Root;
use crate::beam::plan::rows::ROW;
use crate::piece_set::bits;
use crate::simd::{Features, Portable, QUARTER, SCORES, ScoreOps, Scores};

const NONE: Scores = Scores([i16::MIN; SCORES]);

/// For one root and one cell, the most that the row can gain from there on.
#[derive(Clone, Copy, Zeroable)]
pub struct Bounds {
    /// By the move that is made on the cell, and by the label that is handed to it.
    pub by_move: [Scores; BLOCKS],
    pub by_label: Scores,
}

impl Bounds {
    #[inline(always)]
    pub fn of_move(&self, lane: usize) -> i16 {
        bytemuck::cast_ref::<_, [i16; LANES]>(&self.by_move)[lane % LANES]
    }
}

pub trait Bounder: Features {
    /// The bounds of the cell at that place in the row, from those of the next cell by label. The column fills at most
    /// `COUNT` blocks, and `NEAR` is its `is_near`.
    fn bounds<const COUNT: usize, const NEAR: bool>(self, cell: (&Column, usize), root: &Root, later: Scores)
    -> Bounds;

    /// Those of some moves whose bounds are above the floor.
    fn moves_above(self, bounds: &Bounds, floor: i16, moves: u64) -> u64;
}

impl Bounder for Portable {
    #[inline(always)]
    fn bounds<const COUNT: usize, const NEAR: bool>(
        self,
        cell: (&Column, usize),
        root: &Root,
        later: Scores,
    ) -> Bounds {
        let (column, shown, [unused, _]) = (cell.0, usize::from(root.shown[cell.1]), &root.unused);
        let [handed, other] = column.fates.map(|fate| &root.gains[fate as usize].0);
        let mut bounds = Bounds { by_move: [NONE; BLOCKS], by_label: NONE };
        let later: [i16; SCORES] = std::array::from_fn(|label| later.0[label].saturating_add(handed[label]));
        let mut of_any_label = i16::MIN;
        for &(lane, Move { id, handed: label, open, bonus }) in &column.lists[shown] {
            let [a, b] = open.map(|label| usize::from(label) % SCORES);
            let score = later[a].saturating_add(bonus + other[b]);
            let score = select_unpredictable(unused.contains(usize::from(id / 4)), score, i16::MIN);
            bounds.by_move[lane / SCORES % BLOCKS].0[lane % SCORES] = score;
            let best = label.map_or(&mut of_any_label, |label| &mut bounds.by_label.0[usize::from(label) % SCORES]);
            *best = score.max(*best);
        }
        bounds.by_label.0.iter_mut().for_each(|bound| *bound = of_any_label.max(*bound));
        bounds
    }

    #[inline(always)]
    fn moves_above(self, bounds: &Bounds, floor: i16, moves: u64) -> u64 {
        bits(moves).map(|lane| u64::from(bounds.of_move(lane) > floor) << lane).sum()
    }
}

impl<S: ScoreOps> Bounder for S {
    #[inline(always)]
    fn bounds<const COUNT: usize, const NEAR: bool>(
        self,
        cell: (&Column, usize),
        root: &Root,
        later: Scores,
    ) -> Bounds {
        let (column, shown) = (cell.0, usize::from(root.shown[cell.1 % ROW]));
        let [handed, other] = [root.gains[column.fates[0] as usize], root.gains[column.fates[1] as usize]];
        let (later, mut bounds) = (self.add(later, handed), Bounds { by_move: [NONE; BLOCKS], by_label: NONE });
        for (nth, block) in column.blocks[shown].iter().enumerate().take(COUNT) {
            let own = self.add(block.bonus, self.pick::<3>(other, block.open[1]));
            let scores = self.add(own, self.pick::<3>(later, block.open[0]));
            let mut best = self.if_shared(self.pick::<2>(cast(root.unused), block.words), block.bits, scores);
            bounds.by_move[nth] = best;
            for &onward in &block.onward[..if NEAR { QUARTER.ilog2() as usize } else { DOUBLINGS }] {
                best = self.max(best, if NEAR { self.pick_near(best, onward) } else { self.pick::<4>(best, onward) });
            }
            bounds.by_label = self.max(bounds.by_label, self.pick::<4>(best, block.firsts));
        }
        bounds
    }

    #[inline(always)]
    fn moves_above(self, bounds: &Bounds, floor: i16, moves: u64) -> u64 {
        let [low, high] = [self.above(bounds.by_move[0], floor), self.above(bounds.by_move[1], floor)];
        (u64::from(low) | u64::from(high) << SCORES) & moves
    }
}

/// Works out the bounds of some roots, cell by cell so that the roots overlap in the processor. `note` is told
/// each root's number, the cell and its bounds. `later` ends up with the bounds of the first cell.
#[inline(always)]
pub fn work_back(
    simd: impl Bounder,
    columns: &[&Column],
    (roots, later): (&[Root], &mut [Scores]),
    mut note: impl FnMut(usize, usize, Bounds),
) {
    later.fill(Scores::zeroed());
    for (at, &column) in columns.iter().enumerate().rev() {
        macro_rules! each_root {
            ($count:expr, $near:expr) => {
                for (nth, (root, later)) in roots.iter().zip(&mut *later).enumerate() {
                    let bounds = simd.bounds::<$count, $near>((column, at), root, *later);
                    *later = bounds.by_label;
                    note(nth, at, bounds);
                }
            };
        }
        match (column.block_count, column.is_near) {
            (1, true) => each_root!(1, true),
            (1, false) => each_root!(1, false),
            (_, true) => each_root!(BLOCKS, true),
            (_, false) => each_root!(BLOCKS, false),
        }
    }
}
