//! What parents and their moves are worth. Every kernel shares these loops, which have no
//! unpredictable branch and are kept apart so that each has the registers to itself.
//!
//! The unchecked indexing rests on three facts. Slots and labels come from the step's plan, which
//! sized its tables by them. A tally counts real sides, so it and any term of an *unused* piece lie
//! within the gain tables. An entry's parent was tagged in this batch.
//!
//! Sums are of 16 bits and may wrap under absurd constants, which misranks states and does no other harm.

use std::num::Wrapping;

use super::{BATCH, Child, Context, Loose, at, at_mut};
use crate::beam::moves::{Entry, Terms};
use crate::beam::plan::Source;
use crate::beam::state::{State, TALLIES, Value};
use crate::beam::tally::{Event, Label};

type Sum = Wrapping<i16>;

/// A parent with both keys met.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Opening {
    pub base: i16,
    pub key: u16,
    /// Where its row of the outlook starts.
    outlook: u32,
}

/// A parent with its neighbours' sides covered, whatever by.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Covered {
    tally: [u16; TALLIES],
    base: Sum,
    /// The labels of its keys.
    pub wanted: u16,
    outlook: u32,
}

/// # Safety
/// The terms are of this tally's plan.
#[inline(always)]
unsafe fn plus_gains<const N: usize>(start: Sum, gains: &[i16], tally: &[u16; TALLIES], terms: &Terms<N>) -> Sum {
    // SAFETY: see the top of the file.
    let gain = |side: usize| unsafe {
        *at(gains, at(tally, terms.slots[side].into()).wrapping_add(terms.offsets[side]).into())
    };
    (0..N).fold(start, |sum, side| sum + Wrapping(gain(side)))
}

/// # Safety
/// The source is of this state's plan.
#[inline(always)]
pub unsafe fn label(state: &State, source: Source) -> Label {
    // SAFETY: see the top of the file.
    unsafe { *at(&state.front, source.slot.into()) | source.pinned }
}

#[inline(never)]
pub fn open(context: Context, parents: &[State], openings: &mut [Opening; BATCH]) {
    let Context { step, tallies, prices } = context;
    let (keys, gains, labels) = (&step.moves.keys[..], &prices.valuation.gains[..], tallies.label_count());
    let ([first, second, ..], other) = (step.sources, prices.handover.other);
    let pinned = usize::from(first.pinned) * labels + usize::from(second.pinned);
    for (parent, opening) in parents.iter().zip(openings) {
        // SAFETY: see the top of the file.
        unsafe {
            let front = |source: Source| usize::from(*at(&parent.front, source.slot.into()));
            let key = front(first) * labels + front(second) + pinned;
            let base = plus_gains(Wrapping(parent.value), gains, &parent.tally, at(keys, key)).0;
            *opening = Opening { base, key: key as u16, outlook: u32::from(label(parent, other)) * TALLIES as u32 };
        }
    }
}

/// Appends the matching moves that reach the cut. `SIDE` is the handover's.
pub fn matching<const SIDE: usize>(
    context: Context,
    cut: Value,
    (parents, openings): (&[State], &[Opening; BATCH]),
    entries: &[Entry],
    children: &mut Vec<Child>,
) {
    let prices = context.prices;
    let (gains, moves, outlook) = (&prices.valuation.gains[..], &prices.moves.exact, prices.outlook.as_flattened());
    keep(entries, cut, children, move |entry| {
        // SAFETY: see the top of the file.
        unsafe {
            let (parent, opening, exact) =
                (at(parents, entry.parent()), at(openings, entry.parent()), &moves[entry.id()]);
            let value = plus_gains(Wrapping(opening.base) + Wrapping(exact.bonus), gains, &parent.tally, &exact.terms);
            (
                value,
                value + Wrapping(*at(outlook, opening.outlook as usize + usize::from(exact.terms.slots[SIDE]))),
                true,
            )
        }
    });
}

#[inline(never)]
pub fn cover(
    context: Context,
    (parents, openings): (&[State], &[Opening; BATCH]),
    hopeful: &[u8],
    out: &mut [Covered; BATCH],
) {
    let Context { step, tallies, prices } = context;
    let (gains, open, offset) = (&prices.valuation.gains[..], &prices.valuation.open, tallies.table(Event::Covered));
    for index in hopeful.iter().map(|&index| usize::from(index) % BATCH) {
        let (parent, covered) = (&parents[index], &mut out[index]);
        let mut base = Wrapping(parent.value);
        covered.tally = parent.tally;
        // SAFETY: see the top of the file.
        unsafe {
            for &source in &step.sources[..step.moves.neighbours] {
                let slot = tallies.slot(label(parent, source));
                base = plus_gains(
                    base - Wrapping(*at(open, slot.into())),
                    gains,
                    &covered.tally,
                    &Terms { offsets: [offset], slots: [slot] },
                );
                *at_mut(&mut covered.tally, slot.into()) -= u16::from(slot != 0);
            }
            covered.wanted = u16::from_le_bytes([0, 1].map(|key| label(parent, step.sources[key])));
        }
        (covered.base, covered.outlook) = (base, openings[index].outlook);
    }
}

/// Appends the moves that slip and reach the cut.
pub fn slipping<const SIDE: usize>(
    context: Context,
    cut: Value,
    parents: &[Covered; BATCH],
    entries: &[Entry],
    children: &mut Vec<Child>,
) {
    let prices = context.prices;
    let (gains, moves, outlook) = (&prices.valuation.gains[..], &prices.moves.loose, prices.outlook.as_flattened());
    // By the bits in which a key differs.
    let mut costs = [Wrapping(prices.slip as i16); 256];
    (costs[0], costs[usize::from(Loose::SLIPS_ON_PIN)]) = Default::default();
    keep(entries, cut, children, move |entry| {
        // SAFETY: see the top of the file.
        unsafe {
            let (parent, loose) = (at(parents, entry.parent()), &moves[entry.id()]);
            let differences = loose.keys ^ parent.wanted;
            let [first, second] = differences.to_le_bytes().map(|bits| costs[usize::from(bits)]);
            let value =
                plus_gains(parent.base + Wrapping(loose.bonus) - first - second, gains, &parent.tally, &loose.terms);
            let rank =
                value + Wrapping(*at(outlook, parent.outlook as usize + usize::from(loose.terms.slots[2 + SIDE])));
            // A move that matches after all is a child already.
            (value, rank, differences != 0)
        }
    });
}

/// Appends the entries whose rank reaches the cut; `judge` gives a value, a rank and whether to go by it.
#[inline(always)]
fn keep(entries: &[Entry], cut: Value, children: &mut Vec<Child>, judge: impl Fn(Entry) -> (Sum, Sum, bool)) {
    children.reserve(entries.len());
    let (out, cut) = (children.spare_capacity_mut().as_mut_ptr().cast::<Child>(), cut.min(i16::MAX.into()) as i16);
    // SAFETY: there is room for every entry, and all before the end is written.
    unsafe {
        let end = write_kept(entries, cut, out, judge);
        children.set_len(children.len() + end.offset_from_unsigned(out));
    }
}

/// # Safety
/// `out` has room for every entry.
#[inline(never)]
unsafe fn write_kept(
    entries: &[Entry],
    cut: i16,
    mut out: *mut Child,
    judge: impl Fn(Entry) -> (Sum, Sum, bool),
) -> *mut Child {
    for &entry in entries {
        let (Wrapping(value), Wrapping(rank), counts) = judge(entry);
        // SAFETY: the caller's promise.
        unsafe {
            out.write(Child { entry, value, rank });
            out = out.add(usize::from((rank >= cut) & counts));
        }
    }
    out
}
