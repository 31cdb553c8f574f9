//! From moves to states. The compiler vectorises the copies for each instruction set.

use super::expand::label;
use super::{Child, Context, at, at_mut};
use crate::beam::state::{FRONT, NAT, PieceSet, SLIPS, STAGE, State, Value};

/// Look-ahead terms are kept in one byte, in steps of this.
const LOOKAHEAD_STEP: Value = NAT / 16;

static ONLY: [PieceSet; 256] = {
    let mut sets = [[0; 4]; 256];
    let mut piece = 0;
    while piece < 256 {
        sets[piece][piece / 64] = 1 << (piece % 64);
        piece += 1;
    }
    sets
};

#[inline(always)]
pub fn grow(context: Context, level: usize, parents: &[State], children: &[Child], out: &mut Vec<State>) {
    let Context { step, prices, .. } = context;
    let (changes, open_slots) = (&*step.moves.changes, step.open_slots.map(usize::from));
    assert!(level < STAGE && open_slots[0] < FRONT && open_slots[1] < FRONT);
    let start = out.len();
    out.reserve(children.len());
    for (child, room) in children.iter().zip(out.spare_capacity_mut()) {
        let id = child.entry.id();
        // SAFETY: the children were listed from these parents.
        let parent = unsafe { at(parents, child.parent()) };
        let change = &changes[id];
        let state = room.write(*parent);
        state.unused = std::array::from_fn(|word| parent.unused[word] ^ ONLY[id / 4][word]);
        state.tally = std::array::from_fn(|slot| parent.tally[slot].wrapping_add(change.tally[slot]));
        state.path[level] = id as u16;
        state.front[open_slots[0]] = change.opens[0];
        state.front[open_slots[1]] = change.opens[1];
        state.value = child.value as i16;
        state.weight = parent.weight.wrapping_add(prices.weight[id / 4]);
    }
    // SAFETY: a state was written for every child.
    unsafe { out.set_len(start + children.len()) };
    let grown = &mut out[start..];
    let matching = children.partition_point(|child| !child.slipped());
    count_slips(context, parents, &children[matching..], &mut grown[matching..]);
    look_ahead(context, grown);
}

/// A move's change covers the open sides that it would match; a slip covers others.
#[inline(always)]
fn count_slips(context: Context, parents: &[State], children: &[Child], states: &mut [State]) {
    let Context { step, tallies, .. } = context;
    let loose = &*step.moves.loose;
    for (side, &source) in step.sources.iter().enumerate().take(step.moves.neighbours) {
        for (child, state) in children.iter().zip(&mut *states) {
            let shown = loose[child.entry.id()].labels[side];
            // SAFETY: the children were listed from these parents, and slots are those of their plan.
            unsafe {
                let wanted = label(at(parents, child.parent()), source);
                for (label, change) in [(shown, 1), (wanted, -1)] {
                    let tally = at_mut(&mut state.tally, tallies.slot(label).into());
                    *tally = tally.wrapping_add_signed(change);
                }
                state.tally[SLIPS] += u16::from(shown != wanted);
            }
            state.tally[0] = 0;
        }
    }
}

#[inline(always)]
fn look_ahead(context: Context, states: &mut [State]) {
    let Context { step, tallies, prices } = context;
    for &slot in &step.expiring {
        for state in &mut *states {
            state.value -= i16::from(state.front[usize::from(slot)] as i8) * LOOKAHEAD_STEP as i16;
        }
    }
    for ahead in &step.lookaheads {
        let by_fits = &prices.by_fits[usize::from(ahead.depth >= prices.first_slip)];
        for state in &mut *states {
            // SAFETY: the sources are of the state's plan.
            let labels = ahead.sources.map(|source| unsafe { label(state, source) });
            let fitting = &ahead.fitting[usize::from(labels[0]) * tallies.label_count() + usize::from(labels[1])];
            let fits: u32 =
                fitting.iter().zip(state.unused).map(|(fitting, unused)| (fitting & unused).count_ones()).sum();
            // The colour term has already paid for how common the two colours are.
            let supply =
                |label| Value::from(tallies.supply[usize::from(state.tally[usize::from(tallies.slot(label))])]);
            let paid = ((supply(labels[0]) + supply(labels[1])) * prices.supply_share) >> 8;
            let term = ((by_fits[fits.min(15) as usize] - paid) / LOOKAHEAD_STEP).clamp(-128, 127);
            state.front[usize::from(ahead.slot)] = term as u8;
            state.value += (term * LOOKAHEAD_STEP) as i16;
        }
    }
}
