//! The price of a slip. The beam has no slip array: a state slips wherever the rest of its value
//! makes up for the price.

use eii_constants::BeamSettings;

use super::lesson::{SLIP_COST, Vector};
use crate::beam::state::{NAT, State, Value, bounded_term, fixed};

/// The price in a pass that is after a perfect board.
pub const STRICT_PRICE: Value = 15 * NAT;

/// The price in the epoch whose middle is at this depth.
pub fn price(settings: &BeamSettings, lesson: &Vector, depth: f64) -> Value {
    Value::from(bounded_term(fixed(settings.slip_cost.at(depth) + lesson[SLIP_COST]))).max(NAT / 2)
}

/// Adds a share of the state's feature, for learning.
pub fn add_features(state: &State, share: f64, sum: &mut Vector) {
    sum[SLIP_COST] -= share * f64::from(state.slips());
}
