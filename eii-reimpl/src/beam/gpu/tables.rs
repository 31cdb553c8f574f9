//! A stage's plan and prices as one array of words, and its steps as places in that.

use std::collections::HashMap;
use std::rc::Rc;

use bytemuck::Pod;

use super::layout;
use crate::beam::course::Course;
use crate::beam::kernel::Prices;
use crate::beam::moves::Moves;
use crate::beam::plan::{Source, Step};
use crate::beam::state::{MOVE_IDS, SLIPS, State, Value};
use crate::beam::tally::{Event, Tallies};
use crate::beam::valuation::Revaluation;

/// Four words, which the shaders read at once.
pub type Record = [u32; 4];

pub struct Tables {
    pub words: Vec<u32>,
    /// By the address of what a table was made from, which outlives the stage.
    made: HashMap<usize, u32>,
}

fn halves([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

fn source(source: Source) -> u16 {
    u16::from_le_bytes([source.slot, source.pinned])
}

impl Tables {
    /// No table starts at 0.
    pub fn new() -> Tables {
        Tables { words: vec![0; 4], made: HashMap::new() }
    }

    /// Appends a table, and returns its first word, which starts a record.
    fn push<T: Pod>(&mut self, items: &[T]) -> u32 {
        let (start, bytes) = (self.words.len(), bytemuck::cast_slice::<T, u8>(items));
        self.words.resize(start + 4 * bytes.len().div_ceil(16), 0);
        bytemuck::cast_slice_mut(&mut self.words[start..])[..bytes.len()].copy_from_slice(bytes);
        start as u32
    }

    /// Appends records, and returns the number of the first and of the one after the last.
    fn push_records(&mut self, records: &[Record]) -> [u32; 2] {
        let start = self.push(records) / 4;
        [start, start + records.len() as u32]
    }

    /// Steps share most of their tables.
    fn once<T>(&mut self, from: *const T, make: impl FnOnce(&mut Tables) -> u32) -> u32 {
        let place = self.made.get(&from.addr()).copied().unwrap_or_else(|| make(self));
        self.made.insert(from.addr(), place);
        place
    }

    fn shared<T: Pod>(&mut self, items: &[T]) -> u32 {
        self.once(items.as_ptr(), |tables| tables.push(items))
    }

    /// Fills in how the parents of step `turn` are valued anew, if an epoch starts there.
    pub fn revalue(&mut self, course: Course, turn: usize, scouts: &[State], out: &mut layout::Step) {
        let (old, new) = course.epochs_at(turn);
        if old == new {
            return;
        }
        let way = Revaluation::new(&course.plan.tallies, Some(&course.valuations[old].0), &course.valuations[new].0);
        out.revaluation = self.push(&way.pieces[..]);
        self.push(&way.open);
        self.push(&way.colours);
        out.dearer_slip = course.slip(new) - course.slip(old);
        let value =
            |state: &State| Value::from(state.value) + way.of(state) - out.dearer_slip * Value::from(state.slips());
        out.origin = scouts.iter().map(value).max().unwrap_or(0);
    }

    /// Fills in the moves of a step and their prices.
    pub fn price(&mut self, step: &Step, tallies: &Tallies, prices: &Prices, out: &mut layout::Step) {
        let (moves, valuation) = (&*step.moves, prices.valuation);
        let by_move = self.once(Rc::as_ptr(&prices.moves), |tables| tables.push_moves(moves, tallies, prices));
        let ahead = |ahead: &crate::beam::plan::Lookahead| {
            let by_fits = self.shared(&valuation.by_fits[usize::from(ahead.depth >= prices.first_slip)]);
            [ahead.slot.into(), halves(ahead.sources.map(source)), self.push(&ahead.fitting) / 4, by_fits]
        };
        let lookaheads: Vec<Record> = step.lookaheads.iter().map(ahead).collect();
        let expiring: Vec<Record> = step.expiring.iter().map(|&slot| [slot.into(), 0, 0, 0]).collect();
        *out = layout::Step {
            sources: step.sources.map(|side| source(side).into()),
            open_slots: step.open_slots.map(u32::from),
            outlook_source: source(prices.handover.other).into(),
            outlook_side: prices.handover.side as u32,
            neighbours: u32::from_le_bytes(std::array::from_fn(|side| if side < moves.neighbours { 0xff } else { 0 })),
            labels: tallies.label_count() as u32,
            tracked: (0..=u8::MAX).map(|label| tallies.slot(label).into()).max().unwrap_or(0),
            covered: tallies.table(Event::Covered).into(),
            slip: prices.slip,
            supply_share: valuation.supply_share,
            gains: self.shared(&valuation.gains),
            open: self.shared(&valuation.open),
            supply: self.shared(&tallies.supply),
            outlook: self.shared(&prices.outlook),
            moves: by_move,
            keys: by_move + MOVE_IDS as u32,
            changes: self.once(moves.changes.as_ptr(), |tables| tables.push_records(&changes(moves, tallies))[0]),
            masks: self.once(moves.labels.as_ptr(), |tables| tables.push_records(&masks(moves, tallies))[0]),
            expiring: self.push_records(&expiring),
            lookaheads: self.push_records(&lookaheads),
            ..*out
        };
    }

    /// Appends a record for each move, then for each key its terms and the range of its matching
    /// moves, then those. Returns the number of the first.
    fn push_moves(&mut self, moves: &Moves, tallies: &Tallies, prices: &Prices) -> u32 {
        let mut by_move = vec![Record::default(); MOVE_IDS];
        let mut matching = Vec::new();
        for &id in &moves.ids {
            let at = usize::from(id);
            let (terms, labels) = (moves.loose[at], moves.labels[at]);
            // A matching move's bonus pays for covering its neighbours' sides, which is done apart here.
            let covering = terms.slots[..moves.neighbours].iter().map(|&slot| prices.valuation.open[usize::from(slot)]);
            let bonus = prices.moves.exact[at].bonus + covering.sum::<i16>();
            let [first, second, third, fourth] = terms.offsets;
            by_move[at] = [
                halves([first, second]),
                halves([third, fourth]),
                u32::from_le_bytes(labels),
                halves([bonus as u16, id]),
            ];
            if moves.pin_slips[at] == 0 {
                matching.push((usize::from(labels[0]) * tallies.label_count() + usize::from(labels[1]), by_move[at]));
            }
        }
        matching.sort_by_key(|&(key, _)| key);
        let [start, keys] = self.push_records(&by_move);
        let lists = keys + moves.keys.len() as u32;
        let first_of = |key: usize| lists + matching.partition_point(|&(listed, _)| listed < key) as u32;
        let by_key = moves.keys.iter().enumerate().map(|(key, terms)| {
            [halves(terms.offsets), u16::from_le_bytes(terms.slots).into(), first_of(key), first_of(key + 1)]
        });
        self.push_records(&by_key.chain(matching.iter().map(|&(_, record)| record)).collect::<Vec<_>>());
        start
    }
}

/// Four records a move: what it adds to the tallies of a parent whose neighbours' sides are covered,
/// and its labels. Two tallies are one number, whose halves borrow from each other and pay back.
fn changes(moves: &Moves, tallies: &Tallies) -> Vec<Record> {
    let mut records = vec![Record::default(); 4 * MOVE_IDS];
    for id in moves.ids.iter().map(|&id| usize::from(id)) {
        let words = records[4 * id..][..4].as_flattened_mut();
        for (slot, event) in moves.loose[id].slots.map(usize::from).into_iter().zip(moves.loose_events) {
            if (1..SLIPS).contains(&slot) {
                words[slot / 2] =
                    words[slot / 2].wrapping_add_signed(i32::from(tallies.shift(event)) << (slot % 2 * 16));
            }
        }
        words[12] = u32::from_le_bytes(moves.labels[id]);
    }
    records
}

/// Sets of moves, as a record of the four turns for each word of pieces: those that slip on no pin
/// beside the keys, those that slip on one, all, and then for each key those that show each label.
fn masks(moves: &Moves, tallies: &Tallies) -> Vec<Record> {
    let labels = tallies.label_count();
    let mut records = vec![Record::default(); 8 * (3 + 2 * labels)];
    for id in moves.ids.iter().map(|&id| usize::from(id)) {
        let [first, second, ..] = moves.labels[id].map(usize::from);
        for set in [moves.pin_slips[id].into(), 2, 3 + first, 3 + labels + second] {
            records[8 * set + id / 128][id % 4] |= 1 << (id / 4 % 32);
        }
    }
    records
}
