//! What the side that a move leaves to the very next cell is worth, before that cell is tried.
//!
//! The beam's states have most of their unused pieces in common, so one table for a whole stage
//! tells which pairs of labels have good moves. It ranks children and is no part of their values.

use super::moves::Moves;
use super::pilot::spread;
use super::plan::{Source, Step};
use super::state::{NAT, State, TALLIES, fixed};
use super::tally::Tallies;
use super::valuation::Valuation;

/// The states from which the unused pieces are judged.
const SAMPLE: usize = 32;

/// What a pair of labels without a move is worth against a usual one.
const NO_MOVE: f64 = 0.07;

/// By piece: the share of the beam that has it unused, times a root of what placing it is worth.
pub struct Appeal {
    pieces: [f64; 256],
    /// By slot, for leaving a side open.
    open: [f64; TALLIES],
    labels: usize,
}

impl Appeal {
    pub fn new(states: &[State], tallies: &Tallies, valuation: &Valuation) -> Appeal {
        let root = |value: i16| libm::exp(f64::from(value) / f64::from(2 * NAT));
        let mut unused = [0.0; 256];
        spread(states.len(), SAMPLE).flat_map(|at| states[at].unused_pieces()).for_each(|piece| unused[piece] += 1.0);
        Appeal {
            pieces: std::array::from_fn(|piece| unused[piece] * root(valuation.pieces[piece])),
            open: valuation.open.map(root),
            labels: tallies.label_count(),
        }
    }

    /// By the label of the key that a move leaves be and the slot of the key that it `sets`: how the
    /// cell's moves compare with what the two promise apart, which the value knows.
    pub fn table(&self, next: &Moves, sets: usize, share: f64) -> Vec<[i16; TALLIES]> {
        let (mut pairs, mut columns) = (vec![[0.0; TALLIES]; self.labels], [0.0; TALLIES]);
        for id in next.ids.iter().map(|&id| usize::from(id)).filter(|&id| next.pin_slips[id] == 0) {
            let slots = next.loose[id].slots.map(usize::from);
            let opened: f64 = slots[next.neighbours.max(2)..].iter().map(|&slot| self.open[slot]).product();
            pairs[usize::from(next.labels[id][1 - sets])][slots[sets]] += self.pieces[id / 4] * opened;
            columns[slots[sets]] += self.pieces[id / 4] * opened;
        }
        let term = |ratio: f64| fixed(share * libm::log(ratio + NO_MOVE)).min(4 * NAT) as i16;
        let (total, none) = (columns.iter().sum::<f64>(), term(0.0));
        let row = |pairs: [f64; TALLIES]| {
            let scale = total / pairs.iter().sum::<f64>();
            std::array::from_fn(|slot| if pairs[slot] > 0.0 { term(pairs[slot] * scale / columns[slot]) } else { none })
        };
        pairs.into_iter().map(row).collect()
    }
}

/// How a step leads to the next: which of its two last sides is which key there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handover {
    pub side: usize,
    pub key: usize,
    /// The next cell's other key.
    pub other: Source,
}

impl Handover {
    /// `None` if the two cells do not touch.
    pub fn between(step: &Step, next: &Step) -> Option<Handover> {
        [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .find(|&(side, key)| step.open_slots[side] != 0 && step.open_slots[side] == next.sources[key].slot)
            .map(|(side, key)| Handover { side, key, other: next.sources[1 - key] })
    }
}
