//! The price of a slip. The beam has no slip array: a state slips wherever the rest of its value
//! makes up for the price.

use eii_constants::BeamSettings;

use super::holes;
use super::lesson::{SLIP_COST, Vector};
use crate::beam::state::{NAT, State, Value, bounded_term, fixed};
use crate::search::Goal;

/// What the goal adds to every price. Under the clean goal, the slips of a state are its holes.
fn surcharge(goal: Goal) -> Value {
    if goal == Goal::Placed { holes::SURCHARGE } else { 0 }
}

/// The price in a pass that is after a perfect board.
pub fn strict_price(goal: Goal) -> Value {
    15 * NAT + surcharge(goal)
}

/// The price in the epoch whose middle is at this depth.
pub fn price(goal: Goal, settings: &BeamSettings, lesson: &Vector, depth: f64) -> Value {
    let asked = Value::from(bounded_term(fixed(settings.slip_cost.at(depth) + lesson[SLIP_COST])));
    (asked + surcharge(goal)).max(NAT / 2)
}

/// Adds a share of the state's feature, for learning.
pub fn add_features(state: &State, share: f64, sum: &mut Vector) {
    sum[SLIP_COST] -= share * f64::from(state.slips());
}
