//! From a batch of parents to the moves worth making, in passes without unpredictable branches.
//!
//! The unchecked indexing rests on three facts. Slots and labels come from the step's plan, which
//! sized its tables by them. A tally counts real sides, so it and any term of an *unused* piece lie
//! within the gain tables. An entry's parent was tagged in this batch.

use super::{BATCH, Child, Context, Lanes, Rule, at, at_mut};
use crate::beam::moves::{Entry, ROW, Term};
use crate::beam::plan::Source;
use crate::beam::state::{MOVE_IDS, State, TALLIES, Value};
use crate::beam::tally::{Event, Label};

/// The children of one batch, and the room that finding them takes.
pub struct Children {
    /// Those that match come first.
    pub list: Vec<Child>,
    /// By parent: its value with both keys met.
    pub bases: [Value; BATCH],
    /// Only the spare capacity is used.
    entries: Vec<Entry>,
}

impl Children {
    pub fn new() -> Children {
        Children { list: Vec::new(), bases: [0; BATCH], entries: Vec::with_capacity((BATCH + 2) * (MOVE_IDS + ROW)) }
    }
}

/// # Safety
/// The term is of this state's plan.
#[inline(always)]
unsafe fn gain(gains: &[i16], tally: &[u16; TALLIES], term: Term) -> Value {
    // SAFETY: see the top of the file.
    unsafe { Value::from(*at(gains, (i32::from(*at(tally, term.slot.into())) + term.offset) as usize)) }
}

/// # Safety
/// The source is of this state's plan.
#[inline(always)]
pub unsafe fn label(state: &State, source: Source) -> Label {
    // SAFETY: see the top of the file.
    unsafe { *at(&state.front, source.slot.into()) | source.pinned }
}

/// # Safety
/// The processor has the instruction set of `L`.
#[inline(always)]
pub unsafe fn expand<L: Lanes>(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    assert!(parents.len() <= BATCH);
    children.list.clear();
    // SAFETY: the caller's promise.
    unsafe { matching::<L>(context, rule.cut, parents, children) };
    if rule.most_slips == 0 {
        return;
    }
    let least_base = rule.cut + context.prices.slip - rule.slip_hope;
    let mut hopeful = [0u8; BATCH];
    let mut count = 0;
    for (index, &base) in children.bases[..parents.len()].iter().enumerate() {
        hopeful[count % BATCH] = index as u8;
        count += usize::from(base >= least_base);
    }
    for &index in &hopeful[..count] {
        let index = usize::from(index);
        let twice = rule.most_slips > 1 && children.bases[index] >= least_base + context.prices.slip;
        let most_slips = if twice { rule.most_slips } else { 1 };
        // SAFETY: the caller's promise.
        unsafe { slipping::<L>(context, Rule { most_slips, ..rule }, &parents[index], index, children) };
    }
}

#[inline(always)]
unsafe fn matching<L: Lanes>(context: Context, cut: Value, parents: &[State], children: &mut Children) {
    let Context { step, tallies, prices } = context;
    let (moves, gains, labels) = (&*step.moves, &tallies.gains[..], tallies.label_count());
    let (keys, first_rows, [first, second, ..]) = (&moves.keys[..], &moves.first_rows[..], step.sources);
    let entries = children.entries.as_mut_ptr();
    let mut listed = 0;
    // SAFETY: see the top of the file; `entries` has room for every move of every parent.
    unsafe {
        for ((index, parent), base) in parents.iter().enumerate().zip(&mut children.bases) {
            let key_at = usize::from(label(parent, first)) * labels + usize::from(label(parent, second));
            let (key, tag) = (at(keys, key_at), (index as u32) << Entry::PARENT_SHIFT);
            *base = Value::from(parent.value)
                + gain(gains, &parent.tally, key.terms[0])
                + gain(gains, &parent.tally, key.terms[1]);
            listed += L::usable(at(first_rows, key_at), &parent.unused, tag, entries.add(listed));
            if key.more[0] != key.more[1] {
                let rows = &moves.more_rows[key.more[0].into()..key.more[1].into()];
                listed += L::usable_in(rows, &parent.unused, tag, entries.add(listed));
            }
        }
    }
    children.list.reserve(listed);
    let (out, exact) = (children.list.as_mut_ptr(), &*moves.exact);
    let mut kept = 0;
    // SAFETY: see the top of the file; `listed` entries are written, and `kept` never passes that.
    unsafe {
        for &entry in std::slice::from_raw_parts(entries, listed) {
            let (tally, [third, fourth]) = (&at(parents, entry.parent()).tally, exact[entry.id()]);
            let value = at(&children.bases, entry.parent())
                + gain(gains, tally, third)
                + gain(gains, tally, fourth)
                + Value::from(prices.bonus[entry.id() / 4]);
            out.add(kept).write(Child { entry, value });
            kept += usize::from(value >= cut);
        }
        children.list.set_len(kept);
    }
}

#[inline(always)]
unsafe fn slipping<L: Lanes>(context: Context, rule: Rule, parent: &State, index: usize, children: &mut Children) {
    let Context { step, tallies, prices } = context;
    let (moves, gains) = (&*step.moves, &tallies.gains[..]);
    let (entries, tag) = (children.entries.as_mut_ptr(), (index as u32) << Entry::PARENT_SHIFT);
    // SAFETY: see the top of the file; `entries` has room for every move three times over, and
    // `list` for all that are listed.
    unsafe {
        let wanted = step.sources.map(|source| label(parent, source));
        let (mut tally, mut base) = (parent.tally, Value::from(parent.value));
        for &label in &wanted[..moves.neighbours] {
            let slot = tallies.slot(label);
            base += gain(gains, &tally, Term { offset: tallies.table(Event::Covered), slot: slot.into() });
            *at_mut(&mut tally, slot.into()) -= u16::from(slot != 0);
        }
        let [first, second] = [usize::from(wanted[0]), usize::from(wanted[1])];
        let mut listed = 0;
        if rule.most_slips > 1 {
            // So late, few pieces are left: going through them beats testing every move.
            for (word, (unused, fitting)) in parent.unused.iter().zip(moves.pieces).enumerate() {
                let mut pieces = unused & fitting;
                while pieces != 0 {
                    let (turns, count) = moves.turnings[word * 64 + pieces.trailing_zeros() as usize];
                    entries.add(listed).cast::<[Entry; 4]>().write(turns.map(|entry| Entry(entry.0 | tag)));
                    listed += usize::from(count);
                    pieces &= pieces - 1;
                }
            }
        } else {
            // A key that is the rim cannot slip.
            if second != 0 {
                listed += L::usable_in(&moves.by_one_key[0][first], &parent.unused, tag, entries);
            }
            if first != 0 {
                listed += L::usable_in(&moves.by_one_key[1][second], &parent.unused, tag, entries.add(listed));
            }
            if let Some(rows) = moves.pin_slippers.get(first * tallies.label_count() + second) {
                listed += L::usable_in(rows, &parent.unused, tag, entries.add(listed));
            }
        }
        children.list.reserve(listed);
        let (out, mut kept) = (children.list.as_mut_ptr(), children.list.len());
        let (loose, slip) = (&*moves.loose, prices.slip);
        for &entry in std::slice::from_raw_parts(entries, listed) {
            let loose = &loose[entry.id()];
            let slips =
                u8::from(loose.labels[0] != wanted[0]) + u8::from(loose.labels[1] != wanted[1]) + loose.pin_slips;
            let gained: Value = loose.terms.iter().map(|&term| gain(gains, &tally, term)).sum();
            let value = base + gained + Value::from(prices.bonus[entry.id() / 4]) - slip * Value::from(slips);
            out.add(kept).write(Child { entry: Entry(entry.0 | Child::SLIPPED), value });
            kept += usize::from((value >= rule.cut) & (slips != 0));
        }
        children.list.set_len(kept);
    }
}
