//! The children that only the clean goal has: a hole, and the pieces that lie beside one.
//!
//! Both are valued and grown as slips are, since neither meets the open sides of its cell's keys.

use std::num::Wrapping;

use super::batch::{BATCH, Child, at};
use super::gains::{Covered, Keyed, keep, plus_gains};
use crate::beam::plan::moves::Entry;
use crate::beam::state::{MoveId, SLIPS, State, Value};
use crate::beam::value::prices::PricedHole;

/// Appends the holes that reach the cut.
pub fn leave_empty(
    (hole, gains): (&PricedHole, &[i16]),
    cut: Value,
    (parents, keyed): (&[State], &[Keyed; BATCH]),
    children: &mut Vec<Child>,
) {
    let entry = Entry::new(hole.id).0 | Entry::SLIPS;
    let entries: [Entry; BATCH] = std::array::from_fn(|parent| Entry(entry | (parent as u32) << Entry::PARENT_SHIFT));
    keep(&entries[..parents.len()], cut, children, move |entry| {
        // SAFETY: there is an entry for each parent, whose key and tallies are of this step's plan.
        unsafe {
            let (parent, keys) = (at(parents, entry.parent()), at(&hole.by_key, at(keyed, entry.parent()).key.into()));
            let value = plus_gains(Wrapping(parent.value) + Wrapping(keys.bonus), gains, &parent.tally, &keys.lookups);
            (value, value, true)
        }
    });
}

/// Takes the credit for their wild keys back from these parents.
pub fn end_credits(hole: &PricedHole, keyed: &[Keyed; BATCH], beside: &[u8], covered: &mut [Covered; BATCH]) {
    for index in beside.iter().map(|&index| usize::from(index) % BATCH) {
        covered[index].base -= hole.by_key[usize::from(keyed[index].key)].credit;
    }
}

/// These states were grown as slips. This counts their holes instead, and gives a hole's piece back.
#[inline(always)]
pub fn count_holes(hole: MoveId, parents: &[State], children: &[Child], states: &mut [State]) {
    let (word, bit) = (usize::from(hole / 256) % 4, hole / 4 % 64);
    for (child, state) in children.iter().zip(states) {
        let is_hole = child.entry.id() == usize::from(hole);
        state.tally[SLIPS] = parents[child.entry.parent()].slips() + u16::from(is_hole);
        state.unused.0[word] ^= u64::from(is_hole) << bit;
    }
}
