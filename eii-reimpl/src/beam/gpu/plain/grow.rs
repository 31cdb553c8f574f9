//! From a move to a state, as in `grow.wgsl`, and from one epoch's value to the next's.

use super::parent::{Parent, label_of};
use super::{Context, bounded};
use crate::beam::kernel::LOOKAHEAD_STEP;
use crate::beam::state::{MoveId, SLIPS, STAGE, State, TALLIES};

#[inline]
pub fn child(parent: &Parent, id: MoveId, judged_value: i16) -> State {
    let (context, step, mut child) = (parent.context, parent.context.step, parent.state);
    let first = step.changes + 4 * u32::from(id);
    let change = context.records([first, first + 4]).as_flattened();
    let shown = change[TALLIES / 2];
    let tallies: [u32; TALLIES / 2] = bytemuck::cast(child.tally);
    child.tally =
        bytemuck::cast(std::array::from_fn::<u32, { TALLIES / 2 }, _>(|at| tallies[at].wrapping_add(change[at])));
    child.tally[SLIPS] += parent.slips_of(shown) as u16;
    child.path.copy_within(..STAGE - 1, 1);
    child.path[0] = id;
    child.unused[usize::from(id / 256)] ^= 1 << (id / 4 % 64);
    for (slot, &label) in step.open_slots.into_iter().zip(&shown.to_le_bytes()[2..]) {
        child.front[slot as usize] = label;
    }
    child.front[0] = 0;

    let mut value = i32::from(judged_value);
    for &[slot, ..] in context.records(step.expiring) {
        value -= i32::from(label_of(&parent.state, slot) as i8) * LOOKAHEAD_STEP;
    }
    for &[slot, sources, fitting, by_fits] in context.records(step.lookaheads) {
        let labels = [sources, sources >> 16].map(|source| label_of(&child, source));
        let first = fitting + 2 * (u32::from(labels[0]) * step.labels + u32::from(labels[1]));
        let fitting: [u64; 4] = bytemuck::pod_read_unaligned(bytemuck::cast_slice(context.records([first, first + 2])));
        let fits: u32 = fitting.iter().zip(child.unused).map(|(fitting, unused)| (fitting & unused).count_ones()).sum();
        let supply = labels.map(|label| context.short(step.supply, child.tally[context.slot_of(label)].into()));
        let paid = ((supply[0] + supply[1]) * step.supply_share) >> 8;
        let term = ((context.words[(by_fits + fits.min(15)) as usize] as i32 - paid) / LOOKAHEAD_STEP).clamp(-128, 127);
        child.front[slot as usize] = term as u8;
        value += term * LOOKAHEAD_STEP;
    }
    State { value: bounded(value), padding: parent.luck_of(id) as u16, ..child }
}

/// The table has the weights of each byte of the unused pieces, of each slot's open sides, and then
/// by tally its gain and its open sides.
pub fn revalued(context: Context, state: &State) -> i16 {
    let step = context.step;
    if step.revaluation == 0 {
        return state.value;
    }
    let unused = bytemuck::bytes_of(&state.unused).iter().enumerate();
    let pieces: i32 = unused.map(|(nth, &byte)| context.short(step.revaluation, 256 * nth + usize::from(byte))).sum();
    let word = |at: usize| context.words[step.revaluation as usize + 32 * 128 + at] as i32;
    let colour = |slot: usize| {
        let at = TALLIES + 2 * usize::from(state.tally[slot]);
        word(at) + word(at + 1) * word(slot)
    };
    let gain = pieces + (1..SLIPS).map(colour).sum::<i32>() - step.dearer_slip * i32::from(state.slips());
    bounded(i32::from(state.value) + gain - step.origin)
}
