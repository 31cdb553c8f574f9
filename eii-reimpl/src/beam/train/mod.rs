//! What can be drawn from the beam's own passes: better lessons.

pub mod learn;
