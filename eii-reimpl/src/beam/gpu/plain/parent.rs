//! A parent and what its moves are worth, as in `tile.wgsl`.

use super::rule::{Rule, bin_of};
use super::{Context, scrambled};
use crate::beam::gpu::tables::Record;
use crate::beam::state::{MoveId, State, TALLIES};
use crate::bits::members;

/// A state with its neighbours' sides covered, whatever by.
pub struct Parent<'a> {
    pub context: Context<'a>,
    pub state: State,
    /// The label that each side must show.
    wanted: [u8; 4],
    /// Its value with both keys met, less a slip.
    pub slipped: i32,
    matching: &'a [Record],
}

pub struct Move {
    pub id: MoveId,
    pub value: i32,
    /// The value and the outlook.
    pub rank: i32,
    pub slips: u32,
    /// Of its rank; but one that slips counts for no more than its parent hoped.
    pub bin: usize,
}

/// A source is a slot of the front, and a pin's label in the next byte.
pub fn label_of(state: &State, source: u32) -> u8 {
    let [slot, pinned, ..] = source.to_le_bytes();
    state.front[usize::from(slot)] | pinned
}

fn gain(context: Context, state: &State, slot: usize, offset: u32) -> i32 {
    context.short(context.step.gains, state.tally[slot].wrapping_add(offset as u16).into())
}

impl<'a> Parent<'a> {
    #[inline]
    pub fn open(context: Context<'a>, mut state: State) -> Parent<'a> {
        let step = context.step;
        let [first, second, third, fourth] = step.sources;
        let wanted = [label_of(&state, first), label_of(&state, second), (third >> 8) as u8, (fourth >> 8) as u8];
        let key = u32::from(wanted[0]) * step.labels + u32::from(wanted[1]);
        let [offsets, slots, start, end] = context.records[(step.keys + key) as usize];
        let slots = slots.to_le_bytes().map(usize::from);
        let mut value = i32::from(state.value);
        let met = value + gain(context, &state, slots[0], offsets) + gain(context, &state, slots[1], offsets >> 16);
        for slot in wanted.into_iter().map(|label| context.slot_of(label)).filter(|&slot| slot != 0) {
            value += gain(context, &state, slot, step.covered) - context.short(step.open, slot);
            state.tally[slot] -= 1;
        }
        state.value = value as i16;
        Parent { context, state, wanted, slipped: met - step.slip, matching: context.records([start, end]) }
    }

    /// The low half is the child's hash, and the high half breaks ties.
    pub fn luck_of(&self, id: MoveId) -> u32 {
        scrambled(scrambled(u32::from(self.state.padding) << 16 | u32::from(id)).wrapping_add(self.context.step.turn))
    }

    pub fn slips_of(&self, shown: u32) -> u32 {
        let differing = (shown ^ u32::from_le_bytes(self.wanted)) & self.context.step.neighbours;
        differing.to_le_bytes().into_iter().map(|side| u32::from(side != 0)).sum()
    }

    /// Offers the matching moves, and if it `may_slip`, the others that the rule gives it hope for.
    #[inline]
    pub fn offer_moves(&self, rule: &Rule, may_slip: bool, mut take: impl FnMut(Move)) {
        for record in self.matching {
            let piece = (record[3] >> 18) as usize;
            if self.state.unused[piece / 64] >> (piece % 64) & 1 == 1 {
                take(self.judge(rule, record));
            }
        }
        if may_slip && rule.most_slips > 0 && self.hoped_bin(rule, 1) >= rule.cut {
            let several = rule.most_slips > 1 && self.hoped_bin(rule, 2) >= rule.cut;
            for turns in 0..4 {
                for piece in members(self.slipping_pieces(turns, several)) {
                    take(self.judge(rule, &self.context.records[self.context.step.moves as usize + 4 * piece + turns]));
                }
            }
        }
    }

    fn hoped_bin(&self, rule: &Rule, slips: u32) -> usize {
        bin_of(self.slipped + rule.hope - if slips > 1 { self.context.step.slip } else { 0 })
    }

    /// A move's record has the offsets of its four terms, its labels, then its bonus and its id.
    #[inline]
    fn judge(&self, rule: &Rule, &[keys, others, shown, last]: &Record) -> Move {
        let (Parent { context, state, .. }, step) = (self, self.context.step);
        let (slots, slips) = (shown.to_le_bytes().map(|label| context.slot_of(label)), self.slips_of(shown));
        let offsets = [keys, keys >> 16, others, others >> 16];
        let gains: i32 = (0..4).map(|side| gain(*context, state, slots[side], offsets[side])).sum();
        let value = i32::from(state.value) + i32::from(last as i16) - step.slip * slips as i32 + gains;
        let handed = slots[2 + step.outlook_side as usize];
        let rank =
            value + context.short(step.outlook, usize::from(label_of(state, step.outlook_source)) * TALLIES + handed);
        let bin = if slips > 0 { bin_of(rank).min(self.hoped_bin(rule, slips)) } else { bin_of(rank) };
        Move { id: (last >> 16) as MoveId, value, rank, slips, bin }
    }

    /// The unused pieces that slip once with so many turns, or `several` times too.
    fn slipping_pieces(&self, turns: usize, several: bool) -> [u64; 4] {
        let step = self.context.step;
        let set = |nth: u32| self.context.records([step.masks + 8 * nth, step.masks + 8 * nth + 8]);
        let (keep_pins, slip_on_a_pin, all) = (set(0), set(1), set(2));
        let (firsts, seconds) = (set(3 + u32::from(self.wanted[0])), set(3 + step.labels + u32::from(self.wanted[1])));
        let slipping: [u64; 4] = bytemuck::cast(std::array::from_fn::<u32, 8, _>(|word| {
            let (first, second, keeps) = (firsts[word][turns], seconds[word][turns], keep_pins[word][turns]);
            if several {
                all[word][turns] & !(first & second & keeps)
            } else {
                (first ^ second) & keeps | first & second & slip_on_a_pin[word][turns]
            }
        }));
        std::array::from_fn(|word| slipping[word] & self.state.unused[word])
    }
}
