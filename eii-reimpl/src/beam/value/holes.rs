//! The terms of the clean goal, under which a cell may stay empty and no piece may slip.
//!
//! A hole takes the place of a slip: a state counts it, and pays for it, in the same way. The sides that
//! it leaves open are *wild*, as any piece may lie beside a hole. That freedom is credited to the value
//! until their cells are filled.

use eii_format::Side;

use crate::beam::plan::moves::{Beyond, Sides};
use crate::beam::plan::position::Position;
use crate::beam::state::{NAT, Value, fixed};

/// What a hole costs more than a slip. The piece that it spares keeps four sides in the colour term.
pub const SURCHARGE: Value = 21 * NAT / 2;

/// A wild side is worth about the logarithm of the colours that could lie there.
fn credit(along_frame: bool) -> i16 {
    fixed(if along_frame { 1.6 } else { 2.7 }) as i16
}

fn runs_along_frame(side: Side, is_rim: impl Fn(Side) -> bool) -> bool {
    [1, 3].into_iter().any(|turns| is_rim(Side::ALL[(side as usize + turns) % 4]))
}

/// What each side of a cell is credited while it is wild.
pub fn credits(sides: Sides) -> [i16; 4] {
    sides.map(|(side, _)| credit(runs_along_frame(side, |other| sides.contains(&(other, Beyond::Rim)))))
}

/// The credit for the sides that a hole in such a cell leaves wild.
pub fn bonus(sides: Sides) -> i16 {
    credits(sides).into_iter().zip(sides).filter(|(_, side)| side.1 == Beyond::Empty).map(|(credit, _)| credit).sum()
}

/// The credit of all wild sides, from scratch.
pub fn evaluate(position: &Position) -> Value {
    let size = position.board.size();
    let wild_sides = position.holes.iter().flat_map(|&hole| Side::ALL.map(|side| (hole, side)));
    wild_sides
        .filter(|&(hole, side)| size.neighbour(hole, side).is_some_and(|cell| position.is_to_fill(cell)))
        .map(|(hole, side)| Value::from(credit(runs_along_frame(side, |other| size.neighbour(hole, other).is_none()))))
        .sum()
}
