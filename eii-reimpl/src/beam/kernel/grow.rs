//! From moves to states.

use super::value::label;
use super::{Child, Context, Copier, at, at_mut};
use crate::beam::state::{FRONT, NAT, SLIPS, State, Value};

/// Look-ahead terms are kept in one byte, in steps of this.
pub const LOOKAHEAD_STEP: Value = NAT / 16;

/// # Safety
/// The processor has the instruction set of `C`.
#[inline(always)]
pub unsafe fn grow<C: Copier>(context: Context, parents: &[State], children: &[Child], out: &mut Vec<State>) {
    assert!(context.step.open_slots.iter().all(|&slot| usize::from(slot) < FRONT));
    let start = out.len();
    out.reserve(children.len());
    // SAFETY: the caller's promise; the children were listed from these parents, and each gets a state.
    unsafe {
        C::make_states(context.step, parents, children, &mut out.spare_capacity_mut()[..children.len()]);
        out.set_len(start + children.len());
    }
    let grown = &mut out[start..];
    let matching = children.partition_point(|child| !child.slipped());
    count_slips(context, parents, &children[matching..], &mut grown[matching..]);
    look_ahead(context, grown);
}

/// A move's change covers the open sides that it would match; a slip covers others.
#[inline(always)]
fn count_slips(context: Context, parents: &[State], children: &[Child], states: &mut [State]) {
    let Context { step, tallies, .. } = context;
    let labels = &*step.moves.labels;
    for (side, &source) in step.sources.iter().enumerate().take(step.moves.neighbours) {
        for (child, state) in children.iter().zip(&mut *states) {
            let shown = labels[child.entry.id()][side];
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
            state.value =
                state.value.wrapping_sub(i16::from(state.front[usize::from(slot)] as i8) * LOOKAHEAD_STEP as i16);
        }
    }
    for ahead in &step.lookaheads {
        let by_fits = &prices.valuation.by_fits[usize::from(ahead.depth >= prices.first_slip)];
        let (fitting, supply, supply_share) = (&ahead.fitting[..], &tallies.supply[..], prices.valuation.supply_share);
        let (sources, label_count, slot) = (ahead.sources, tallies.label_count(), usize::from(ahead.slot));
        for state in &mut *states {
            // SAFETY: the sources are of the state's plan, which sized the tables by labels and tallies.
            let (fitting, supplies) = unsafe {
                let labels = sources.map(|source| label(state, source));
                let supplies = labels.map(|label| *at(supply, (*at(&state.tally, tallies.slot(label).into())).into()));
                (at(fitting, usize::from(labels[0]) * label_count + usize::from(labels[1])), supplies)
            };
            let fits: u32 =
                fitting.iter().zip(state.unused).map(|(fitting, unused)| (fitting & unused).count_ones()).sum();
            // The colour term has already paid for how common the two colours are.
            let paid = (Value::from(supplies[0] + supplies[1]) * supply_share) >> 8;
            let term = ((by_fits[fits.min(15) as usize] - paid) / LOOKAHEAD_STEP).clamp(-128, 127);
            state.front[slot] = term as u8;
            state.value = state.value.wrapping_add((term * LOOKAHEAD_STEP) as i16);
        }
    }
}
