//! The tables of a row's cells: their moves, and an estimate of what each adds to the value.
//!
//! The estimate takes the colour term as linear around the root's tallies, so a side's gain depends on its label alone.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::Zeroable;

use super::lanes::{BLOCKS, Block, Lanes, Layout, Move};
use crate::beam::pass::{Pass, cached};
use crate::beam::plan::moves::Beyond;
use crate::beam::plan::rows::Place;
use crate::beam::plan::steps::Step;
use crate::beam::state::{TALLIES, Value, bounded_term};
use crate::beam::value::prices::PricedMoves;
use crate::piece_set::PieceSet;
use crate::simd::SCORES;

/// What becomes of a side within the row. Each root has its own gains for the two usual cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Its gain in a typical root is in the move's bonus.
    Other,
    /// It stays open.
    Opened,
    /// The next cell meets it.
    Joined,
}

/// One cell of a row. Its tables are by the label of its older neighbour.
pub struct Column {
    pub blocks: Vec<[Block; BLOCKS]>,
    pub lanes: Box<[Lanes; SCORES]>,
    /// For plain code, each move with its lane.
    pub lists: Vec<Vec<(usize, Move)>>,
    /// The most blocks that a label fills, and whether every group of moves lies within a quarter of a block.
    pub block_count: usize,
    pub is_near: bool,
    /// Those of a move's two open sides.
    pub fates: [Fate; 2],
}

/// What the columns of one row are made from.
pub struct Materials<'a> {
    pub pass: Pass<'a>,
    pub row: Range<usize>,
    pub priced: &'a [Rc<PricedMoves>],
    /// The tallies of a few roots, once the row has met their sides.
    pub typical: &'a [[u16; TALLIES]],
    pub alive: &'a PieceSet,
}

impl Materials<'_> {
    /// `None` if a cell has too many moves for one label.
    pub fn columns(&self) -> Option<Vec<Rc<Column>>> {
        let (steps, mut made) = (&self.pass.plan.steps[self.row.clone()], Vec::new());
        let column = |(at, priced): (usize, &Rc<PricedMoves>)| {
            let place = Place::of(steps, at);
            let make = || self.column(&steps[at], place, priced).map(Rc::new);
            Option::clone(&cached(&mut made, (Rc::as_ptr(priced), place), make))
        };
        self.priced.iter().enumerate().map(column).collect()
    }

    fn column(&self, step: &Step, place: Place, priced: &PricedMoves) -> Option<Column> {
        let (moves, labels) = (&*step.moves, self.pass.plan.tallies.label_count());
        // The two sides that are not keys, with first the one that the next cell meets.
        let open @ [handed_on, _] = if matches!(place.hands_on, Some((1, _))) { [3, 2] } else { [2, 3] };
        let counts_of = |side: usize| {
            let met = place.hands_on.filter(|_| side == handed_on).map_or((0, 0), |(_, change)| change.counts());
            let own = moves.matching_changes[side].counts();
            matches!(moves.sides[side].1, Beyond::Empty | Beyond::Out).then_some((own.0 + met.0, own.1 + met.1))
        };
        let fate_of = |side: usize| match counts_of(side) {
            Some((-1, 1)) => Fate::Opened,
            Some((-2, 0)) => Fate::Joined,
            _ => Fate::Other,
        };
        let typical_gains = [0, 1, 2, 3].map(|side| {
            counts_of(side).filter(|_| fate_of(side) == Fate::Other).map_or([0; TALLIES], |it| self.typical_gains(it))
        });

        let mut lists = vec![Vec::new(); labels];
        for &id in &moves.ids {
            let (at, shown) = (usize::from(id), moves.labels[usize::from(id)]);
            // A key that is not handed to the cell is the rim, a pin or a cell that is left out.
            let fits = moves.pin_slips[at] == 0 && (place.handed.is_some() || shown[1] == step.sources[1].pinned);
            if fits && self.alive.contains(at / 4) {
                let slots = moves.slipping_lookups[at].slots.into_iter().zip(&typical_gains);
                let bonus = priced.matching[at].bonus + slots.map(|(slot, by)| by[usize::from(slot)]).sum::<i16>();
                let (handed, open) = (place.handed.map(|key| shown[key]), open.map(|side| shown[side]));
                lists[usize::from(shown[place.older()])].push(Move { id, handed, open, bonus });
            }
        }
        let (blocks, lanes) = (Vec::with_capacity(labels), Box::new([Lanes::zeroed(); SCORES]));
        let mut column =
            Column { blocks, lanes, lists: Vec::new(), block_count: 1, is_near: true, fates: open.map(fate_of) };
        for (list, lanes) in lists.iter_mut().zip(&mut *column.lanes) {
            list.sort_by_key(|it| it.handed);
            let layout = Layout::new(list)?;
            *lanes = layout.lanes();
            column.blocks.push(layout.blocks(lanes));
            column.lists.push(layout.moves().collect());
            column.block_count = column.block_count.max(layout.block_count());
            column.is_near &= layout.is_near;
        }
        Some(column)
    }

    /// By slot, what that change in the unused and the open sides adds to the colour term, on average.
    fn typical_gains(&self, (unused, open): (isize, isize)) -> [i16; TALLIES] {
        let (tallies, by_tally) = (&self.pass.plan.tallies, &self.pass.valuation(&self.row).colours.by_tally);
        let gain = |before: usize| {
            let counts = tallies.counts[before]?;
            counts.unused.checked_add_signed(unused).and(counts.open.checked_add_signed(open))?;
            let after = before.checked_add_signed(unused + open * tallies.open_side() as isize)?;
            Some(by_tally.get(after)? - by_tally[before])
        };
        std::array::from_fn(|slot| {
            let gains = Vec::from_iter(self.typical.iter().filter_map(|tally| gain(tally[slot].into())));
            bounded_term(gains.iter().sum::<Value>() / gains.len().max(1) as Value)
        })
    }
}
