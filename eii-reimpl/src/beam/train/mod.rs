//! Learning better lessons from the beam's own passes.

pub mod learn;
