//! From a batch of parents to the moves worth making: listing those of unused pieces, for
//! [`value`] to judge.

use super::value::{self, Covered, Opening};
use super::{BATCH, Child, Context, Lanes, Rule, at};
use crate::beam::moves::{Entry, ROW};
use crate::beam::state::{MOVE_IDS, State, Value};

/// The children of one batch, and the room that finding them takes.
pub struct Children {
    /// Those that match come first.
    pub list: Vec<Child>,
    /// By parent.
    pub openings: [Opening; BATCH],
    covered: Box<[Covered; BATCH]>,
    entries: Vec<Entry>,
}

impl Children {
    pub fn new() -> Children {
        Children {
            list: Vec::new(),
            openings: [Opening::default(); BATCH],
            covered: Box::new([Covered::default(); BATCH]),
            // A parent's slips come from three lists, each of every move at most.
            entries: Vec::with_capacity(BATCH * 3 * (MOVE_IDS + ROW)),
        }
    }
}

/// # Safety
/// The processor has the instruction set of `L`.
#[inline(always)]
pub unsafe fn expand<L: Lanes>(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    assert!(parents.len() <= BATCH);
    let Children { list, openings, covered, entries } = children;
    let side = context.prices.handover.side;
    list.clear();
    value::open(context, parents, openings);
    // SAFETY: the caller's promise, and `entries` was made with the room.
    unsafe { list_matching::<L>(context, parents, openings, entries) };
    [value::matching::<0>, value::matching::<1>][side](context, rule.cut, (parents, openings), entries, list);
    if rule.most_slips == 0 {
        return;
    }

    let least_base = rule.cut + context.prices.slip - rule.slip_hope;
    let (mut hopeful, mut count) = ([0u8; BATCH], 0);
    for (index, opening) in openings[..parents.len()].iter().enumerate() {
        hopeful[count % BATCH] = index as u8;
        count += usize::from(Value::from(opening.base) >= least_base);
    }
    value::cover(context, (parents, openings), &hopeful[..count], covered);
    entries.clear();
    for index in hopeful[..count].iter().map(|&index| usize::from(index)) {
        let tag = (index as u32) << Entry::PARENT_SHIFT | Entry::SLIPS;
        // SAFETY: as above.
        unsafe {
            match rule.most_slips > 1 && Value::from(openings[index].base) >= least_base + context.prices.slip {
                true => list_all(context, &parents[index], tag, entries),
                false => list_single_slips::<L>(context, &parents[index], &covered[index], tag, entries),
            }
        }
    }
    [value::slipping::<0>, value::slipping::<1>][side](context, rule.cut, covered, entries, list);
}

/// # Safety
/// The processor has the instruction set of `L`, and `entries` has room for every move of every parent.
#[inline(always)]
unsafe fn list_matching<L: Lanes>(context: Context, parents: &[State], openings: &[Opening], entries: &mut Vec<Entry>) {
    let moves = &*context.step.moves;
    let (first_rows, out, mut listed) = (&moves.first_rows[..], entries.as_mut_ptr(), 0);
    let tagged =
        || parents.iter().zip(openings).enumerate().map(|(index, pair)| ((index as u32) << Entry::PARENT_SHIFT, pair));
    // SAFETY: the caller's promise; an opening's key is one of this step's.
    unsafe {
        for (tag, (parent, opening)) in tagged() {
            listed += L::usable(at(first_rows, opening.key.into()), &parent.unused, tag, out.add(listed));
        }
        if !moves.more_rows.is_empty() {
            for (tag, (parent, opening)) in tagged() {
                listed +=
                    L::usable_in(&moves.more_rows[usize::from(opening.key)], &parent.unused, tag, out.add(listed));
            }
        }
        entries.set_len(listed);
    }
}

/// # Safety
/// The processor has the instruction set of `L`, and `entries` has room for every move three times over.
#[inline(always)]
unsafe fn list_single_slips<L: Lanes>(
    context: Context,
    parent: &State,
    covered: &Covered,
    tag: u32,
    entries: &mut Vec<Entry>,
) {
    let (moves, [first, second]) = (&*context.step.moves, covered.wanted.to_le_bytes().map(usize::from));
    let (out, mut listed) = (entries.as_mut_ptr(), entries.len());
    // SAFETY: the caller's promise.
    unsafe {
        // A key that is the rim cannot slip.
        if second != 0 {
            listed += L::usable_in(&moves.by_one_key[0][first], &parent.unused, tag, out.add(listed));
        }
        if first != 0 {
            listed += L::usable_in(&moves.by_one_key[1][second], &parent.unused, tag, out.add(listed));
        }
        if let Some(rows) = moves.pin_slippers.get(first * context.tallies.label_count() + second) {
            listed += L::usable_in(rows, &parent.unused, tag, out.add(listed));
        }
        entries.set_len(listed);
    }
}

/// Several slips on one piece come so late that going through the few pieces left beats testing moves.
///
/// # Safety
/// `entries` has room for every move.
#[inline(always)]
unsafe fn list_all(context: Context, parent: &State, tag: u32, entries: &mut Vec<Entry>) {
    let moves = &*context.step.moves;
    let (out, mut listed) = (entries.as_mut_ptr(), entries.len());
    // SAFETY: the caller's promise.
    unsafe {
        for (word, (unused, fitting)) in parent.unused.iter().zip(moves.pieces).enumerate() {
            let mut pieces = unused & fitting;
            while pieces != 0 {
                let (turns, count) = moves.turnings[word * 64 + pieces.trailing_zeros() as usize];
                out.add(listed).cast::<[Entry; 4]>().write(turns.map(|entry| Entry(entry.0 | tag)));
                listed += usize::from(count);
                pieces &= pieces - 1;
            }
        }
        entries.set_len(listed);
    }
}
