//! The hot loops. Each runs over a batch with no branch that depends on a node: a filter writes
//! every entry and moves on only past those that it keeps.

use std::ops::Range;

use eii_format::GREY;

use super::layout::{Link, Step};
use super::simd::{LANES, Simd};
use super::state::{BATCH, Batch, Entry};
use super::table::Table;
use super::{LEVEL, LISTED};
use crate::backtracking::moves::{MOVES, Move, PieceSet};
use crate::backtracking::plan::Rules;
use crate::backtracking::pruning::{Bound, Counts};
use crate::backtracking::score::ColourScore;

/// What a move does to a state. The upper halves are for the hole, which does nothing.
pub(super) struct MoveData {
    toggles: [PieceSet; MOVES / 2],
    gains: [Counts; MOVES / 2],
    sides: [[u8; 4]; 2 * MOVES],
}

impl MoveData {
    pub fn new(rules: &Rules) -> Box<MoveData> {
        let pieces = &rules.plan.pieces;
        let mut data = Box::new(MoveData {
            toggles: [PieceSet::default(); MOVES / 2],
            gains: [0; MOVES / 2],
            sides: [[GREY; 4]; 2 * MOVES],
        });
        for piece in 0..pieces.count() {
            (data.toggles[piece], data.gains[piece]) = (pieces.toggle(piece), rules.quotas.gains[piece]);
            for turned in (0..4).map(|turns| Move::new(piece, turns)) {
                data.sides[turned.index()] = pieces.quad(turned).0;
            }
        }
        data
    }
}

/// Lists the moves on offer that suit the two key colours, until [`LISTED`] are waiting.
#[inline(always)]
pub(super) fn list<S: Simd, const N: usize>(
    simd: S,
    step: &Step,
    table: &Table,
    batch: &Batch<N>,
    parents: &mut Range<usize>,
    entries: &mut [Entry; LEVEL],
) -> usize {
    match step.shape.most_slips {
        0 => list_up_to(simd, step, table, batch, parents, entries, |_| 0),
        most => list_up_to(simd, step, table, batch, parents, entries, |slips| most.min(step.allowed - slips)),
    }
}

#[inline(always)]
fn list_up_to<S: Simd, const N: usize>(
    simd: S,
    step: &Step,
    table: &Table,
    batch: &Batch<N>,
    parents: &mut Range<usize>,
    entries: &mut [Entry; LEVEL],
    allowance: impl Fn(u8) -> u8,
) -> usize {
    let ([first, second], [first_stride, second_stride]) = (step.keys, table.strides);
    let (lists, moves) = (&table.lists[..], &table.entries[..]);
    assert!(first < N && second < N && parents.end <= BATCH);
    let (mut parent, end, mut count) = (parents.start, parents.end, 0);
    while parent < end && count < LISTED {
        let state = &batch.states[parent];
        let list =
            &lists[usize::from(state.open[first]) * first_stride + usize::from(state.open[second]) * second_stride];
        let (mut at, list_end) = (list[0] as usize, list[usize::from(1 + allowance(state.slips)) % 4] as usize);
        loop {
            let lanes = moves[at..at + LANES].try_into().expect("a slice of that length");
            let picked = (&mut entries[count..count + LANES]).try_into().expect("a slice of that length");
            count += simd.pick(lanes, list_end - at, &state.offered, Entry::tag(parent), picked);
            at += LANES;
            if at >= list_end {
                break;
            }
        }
        parent += 1;
    }
    parents.start = parent;
    count
}

/// Moves the entries that `kept` returns to the front, and counts them.
#[inline(always)]
pub(super) fn keep(entries: &mut [Entry], mut kept: impl FnMut(Entry) -> Option<Entry>) -> usize {
    let mut count = 0;
    for at in 0..entries.len() {
        let entry = kept(entries[at]);
        entries[count] = entry.unwrap_or(entries[at]);
        count += usize::from(entry.is_some());
    }
    count
}

/// Compares a third and a fourth neighbour.
pub(super) fn keep_matching<const N: usize>(
    step: &Step,
    data: &MoveData,
    batch: &Batch<N>,
    entries: &mut [Entry],
) -> usize {
    let mut count = entries.len();
    for &(Link { side, slot }, may_slip) in &step.checks {
        count = keep(&mut entries[..count], |entry| {
            let state = &batch.states[entry.parent()];
            let (own, other) = (data.sides[entry.index()][side], state.open[slot]);
            let slips = (own != other) & (own != GREY) & (other != GREY);
            let affordable = may_slip & (entry.slips() < step.shape.most_slips.min(step.allowed - state.slips));
            (!slips | affordable).then_some(entry.with_more_slips(u8::from(slips & affordable)))
        });
    }
    count
}

pub(super) fn keep_on_quota<const N: usize>(
    bound: Bound,
    data: &MoveData,
    batch: &Batch<N>,
    entries: &mut [Entry],
) -> usize {
    keep(entries, |entry| {
        bound.admits(batch.states[entry.parent()].counts + data.gains[entry.index() / 4]).then_some(entry)
    })
}

/// Keeps the children whose value is at least `least`, and writes those values down.
pub(super) fn keep_valuable<const N: usize>(
    least: i32,
    score: &ColourScore,
    table: &Table,
    batch: &Batch<N>,
    entries: &mut [Entry; LEVEL],
    listed: usize,
    values: &mut [i32; LEVEL],
) -> usize {
    let (lookups, gains) = (table.gains.as_deref().expect("a plan with a score has gain tables"), &*score.gains);
    let mut count = 0;
    for at in 0..listed.min(LEVEL) {
        let entry = entries[at];
        let (lookup, tallies) = (&lookups[entry.index() % MOVES], &batch.tallies[entry.parent()]);
        let mut value = batch.values[entry.parent()] - lookup.cost;
        for side in 0..4 {
            let tally = tallies[usize::from(lookup.colours[side]) % tallies.len()];
            value += i32::from(gains[usize::from(tally.wrapping_add(lookup.offsets[side])) % gains.len()]);
        }
        (entries[count], values[count]) = (entry, value);
        count += usize::from(value >= least);
    }
    count
}

/// How many parents have a child among the entries.
pub(super) fn parents_of(entries: &[Entry]) -> usize {
    let changes =
        entries.iter().zip(entries.iter().skip(1)).map(|(a, b)| u32::from((a.0 ^ b.0) & Entry::tag(255) != 0));
    changes.sum::<u32>() as usize + usize::from(!entries.is_empty())
}

/// Places the pieces: each child is its parent with the move made.
#[inline(always)]
pub(super) fn build<const N: usize>(
    step: &Step,
    data: &MoveData,
    counted: bool,
    parents: &Batch<N>,
    entries: &[Entry],
    children: &mut Batch<N>,
) {
    children.len = entries.len();
    let extras = counted || step.allowed > 0;
    match step.writes[..] {
        [] => build_writing::<N, 0, true>([], data, parents, entries, children),
        [a] => build_writing::<N, 1, true>([a], data, parents, entries, children),
        [a, b] if !extras => build_writing::<N, 2, false>([a, b], data, parents, entries, children),
        [a, b] => build_writing::<N, 2, true>([a, b], data, parents, entries, children),
        [a, b, c, ..] => {
            let last = step.writes[step.writes.len() - 1];
            build_writing::<N, 4, true>([a, b, c, last], data, parents, entries, children);
        }
    }
}

#[inline(always)]
fn build_writing<const N: usize, const WRITES: usize, const EXTRAS: bool>(
    writes: [Link; WRITES],
    data: &MoveData,
    parents: &Batch<N>,
    entries: &[Entry],
    children: &mut Batch<N>,
) {
    for link in writes {
        assert!(link.side < 4 && link.slot < N);
    }
    for (child, &entry) in children.states.iter_mut().zip(entries) {
        let (parent, piece) = (&parents.states[entry.parent()], entry.index() / 4);
        *child = *parent;
        child.offered = parent.offered.toggled(&data.toggles[piece]);
        for link in writes {
            child.open[link.slot] = data.sides[entry.index()][link.side];
        }
        if EXTRAS {
            child.counts = parent.counts + data.gains[piece];
            child.slips = parent.slips + entry.slips();
        }
    }
}

#[inline(always)]
pub(super) fn build_tallies<const N: usize>(
    step: &Step,
    data: &MoveData,
    parents: &Batch<N>,
    entries: &[Entry],
    values: &[i32],
    children: &mut Batch<N>,
) {
    children.values[..values.len()].copy_from_slice(values);
    let changes = step.tally_changes;
    for (tallies, &entry) in children.tallies.iter_mut().zip(entries) {
        *tallies = parents.tallies[entry.parent()];
        for (colour, change) in data.sides[entry.index()].into_iter().zip(changes) {
            let tally = &mut tallies[usize::from(colour) % tallies.len()];
            *tally = tally.wrapping_add(change);
        }
    }
}
