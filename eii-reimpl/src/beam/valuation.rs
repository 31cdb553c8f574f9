//! What states are worth during one epoch, a span of depths: theory, a first guess and a lesson.

use eii_constants::{BeamSettings, Lesson};
use eii_format::MAX_PIECES;

use super::features::{self, LOOKAHEAD, OPEN, SLIP_COST, Vector};
use super::state::{NAT, SLIPS, State, TALLIES, Value, fixed};
use super::tally::{Event, Tallies};
use super::weights::Weights;

/// The depths at which the epochs start. Every state is valued anew at each, so they are few.
pub const EPOCHS: [usize; 14] = [0, 24, 48, 72, 96, 120, 144, 168, 184, 200, 216, 232, 240, 248];

pub fn epoch_of(depth: usize) -> usize {
    EPOCHS.partition_point(|&start| start <= depth) - 1
}

/// No term of a move is larger, whatever a constant file says, so one step cannot overflow a value.
const LARGEST_TERM: Value = 16 * NAT;

/// What a cell that no piece fits is worth against one that a piece fits, without and with slips.
const NO_FIT: [f64; 2] = [0.02, 0.08];

/// How much of a look-ahead's count the colour term has paid for: 1 in theory, a little more by trial.
const SUPPLY_PAID: f64 = 1.2;

pub struct Valuation {
    /// The lesson that is in it.
    pub lesson: Vector,
    /// For having placed each piece, and for an open side of each slot.
    pub pieces: [i16; 256],
    pub open: [i16; TALLIES],
    /// The colour term by tally, and by event and tally what that event adds to it.
    colours: Vec<Value>,
    pub gains: Vec<i16>,
    pub slip: Value,
    /// A look-ahead's term by the number of fitting pieces, for a cell that may not slip and for one that may.
    pub by_fits: [[Value; 16]; 2],
    /// The share of a look-ahead's supply that is taken off, in 256ths.
    pub supply_share: Value,
    /// How much the lesson multiplies the look-ahead by.
    pub lookahead_scale: f64,
}

impl Valuation {
    /// One for each epoch.
    pub fn series(tallies: &Tallies, weights: &Weights, settings: &BeamSettings, lessons: &[Lesson]) -> Vec<Valuation> {
        let ends = EPOCHS.into_iter().skip(1).chain([MAX_PIECES]);
        let of_epoch = |(start, end): (usize, usize)| {
            Valuation::new(tallies, weights, settings, features::vector_at(lessons, start), (start + end) as f64 / 2.0)
        };
        EPOCHS.into_iter().zip(ends).map(of_epoch).collect()
    }

    fn new(tallies: &Tallies, weights: &Weights, settings: &BeamSettings, lesson: Vector, depth: f64) -> Valuation {
        let term = |value: Value| value.clamp(-LARGEST_TERM, LARGEST_TERM) as i16;
        let taught = |counts| features::shape(counts).map(|(place, amount)| lesson[place] * amount).sum::<f64>();
        let colours: Vec<Value> = tallies
            .counts
            .iter()
            .map(|counts| counts.map_or(0, |counts| fixed(counts.value + taught(counts))))
            .collect();
        let gain = |event, before: usize| {
            let after = before.checked_add_signed(tallies.shift(event).into()).filter(|_| before != 0)?;
            Some(term(colours.get(after)? - colours[before]))
        };
        let by_event = Event::ALL.map(|event| (0..colours.len()).map(move |before| gain(event, before).unwrap_or(0)));
        let gains = by_event.into_iter().flatten().collect();
        let share = settings.weight_share.at(depth);
        let lookahead_scale = (1.0 + lesson[LOOKAHEAD]).clamp(0.1, 2.0);
        let lookahead = settings.lookahead * lookahead_scale;
        // Centred on a usual supply, so that the terms fit a byte.
        let by_fits = |none: f64| std::array::from_fn(|fits| fixed(lookahead * (libm::log(fits as f64 + none) + 5.0)));
        Valuation {
            pieces: std::array::from_fn(|piece| term(fixed(share * weights.pieces[piece] + lesson[piece]))),
            open: std::array::from_fn(|slot| match slot {
                0 | SLIPS => 0,
                _ => term(fixed(share * weights.open[slot] + lesson[OPEN + slot - 1])),
            }),
            colours,
            gains,
            slip: fixed(settings.slip_cost.at(depth) + lesson[SLIP_COST]).clamp(NAT / 2, LARGEST_TERM),
            by_fits: NO_FIT.map(by_fits),
            supply_share: (256.0 * lookahead * SUPPLY_PAID) as Value,
            lookahead_scale,
            lesson,
        }
    }
}

/// What a state gains when one valuation follows another, slips aside, give or take a constant.
pub struct Revaluation {
    /// By each byte of the unused pieces.
    pub pieces: Box<[[i16; 256]; 32]>,
    pub open: [Value; TALLIES],
    /// By tally: what its colour term gains, and its open sides.
    pub colours: Vec<[Value; 2]>,
}

impl Revaluation {
    /// With no `old` valuation, this gives the whole value.
    pub fn new(tallies: &Tallies, old: Option<&Valuation>, new: &Valuation) -> Revaluation {
        let gain = |of: &dyn Fn(&Valuation) -> Value| of(new) - old.map_or(0, of);
        let mut pieces = Box::new([[0; 256]; 32]);
        for (nth, by_byte) in pieces.iter_mut().enumerate() {
            for byte in 1..256usize {
                let piece = 8 * nth + byte.trailing_zeros() as usize;
                by_byte[byte] = by_byte[byte & (byte - 1)] - gain(&|valuation| valuation.pieces[piece].into()) as i16;
            }
        }
        let of_tally = |at: usize| {
            [gain(&|valuation| valuation.colours[at]), tallies.counts[at].map_or(0, |counts| counts.open as Value)]
        };
        Revaluation {
            pieces,
            open: std::array::from_fn(|slot| gain(&|valuation| valuation.open[slot].into())),
            colours: (0..tallies.counts.len()).map(of_tally).collect(),
        }
    }

    pub fn of(&self, state: &State) -> Value {
        let bytes = state.unused.map(u64::to_le_bytes);
        let mut sum = 0;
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
