//! Verhaard's ideas, a file for each. His comb is in `order.rs`, because the beam uses it too.
//!
//! - `slips`: the slip array, which allows one more mismatch from each of some depths.
//! - `anneal` and `tilings`: groups of pieces that tile well together.
//! - `pruning`: spending the other pieces first.
//! - `restarts`: dropping a try that starts badly.
//! - `markov`: the chain that forecasts and tunes a slip array.

pub mod anneal;
pub mod markov;
pub mod pruning;
pub mod restarts;
pub mod slips;
pub mod tilings;
