//! The search engines. They take a puzzle, a seed, a budget and a sink for events, and never
//! touch files, the terminal or signals.

pub mod backtracking;
pub mod beam;
mod bits;
pub mod colour_value;
pub mod search;
