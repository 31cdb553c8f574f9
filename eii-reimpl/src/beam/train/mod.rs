//! What can be drawn from the beam's own passes: better lessons, and a forecast of its scores.

pub mod forecast;
pub mod learn;
