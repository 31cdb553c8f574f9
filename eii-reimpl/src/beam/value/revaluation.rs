//! Valuing a state anew when an epoch starts, without going back to its board.

use super::valuation::Valuation;
use crate::beam::plan::tallies::Tallies;
use crate::beam::state::{SLIPS, State, TALLIES, Value};

/// What a state gains when one valuation follows another, give or take a constant.
pub struct Revaluation {
    /// The gain in the weights of the pieces, by each byte of the set of unused ones.
    pub pieces: Box<[[i16; 256]; 32]>,
    /// The gain in the weight of an open side, by slot.
    pub open: [Value; TALLIES],
    /// By tally: the gain in its colour term, and its open sides.
    pub colours: Vec<[Value; 2]>,
    /// How much more a slip costs.
    pub dearer_slip: Value,
}

impl Revaluation {
    pub fn new(tallies: &Tallies, old: &Valuation, new: &Valuation, dearer_slip: Value) -> Revaluation {
        let mut pieces = Box::new([[0; 256]; 32]);
        for (nth, by_byte) in pieces.iter_mut().enumerate() {
            for byte in 1..256usize {
                let piece = 8 * nth + byte.trailing_zeros() as usize;
                by_byte[byte] = by_byte[byte & (byte - 1)] - (new.weights.pieces[piece] - old.weights.pieces[piece]);
            }
        }
        let of_tally = |at: usize| {
            let open = tallies.counts[at].map_or(0, |counts| counts.open as Value);
            [new.colours.by_tally[at] - old.colours.by_tally[at], open]
        };
        let open = std::array::from_fn(|slot| Value::from(new.weights.open[slot] - old.weights.open[slot]));
        Revaluation { pieces, open, colours: (0..tallies.counts.len()).map(of_tally).collect(), dearer_slip }
    }

    #[inline]
    pub fn gain(&self, state: &State) -> Value {
        let bytes = state.unused.0.map(u64::to_le_bytes);
        let mut sum = -self.dearer_slip * Value::from(state.slips());
        for (by_byte, &byte) in self.pieces.iter().zip(bytes.as_flattened()) {
            sum += Value::from(by_byte[usize::from(byte)]);
        }
        for slot in 1..SLIPS {
            let [gain, open] = self.colours[usize::from(state.tally[slot])];
            sum += gain + open * self.open[slot];
        }
        sum
    }
}
