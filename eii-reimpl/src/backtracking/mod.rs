//! Depth-first search: Verhaard's eii, its relatives, and the tools that tune them.
//!
//! A [`Variant`] of the [`Registry`] holds the [`Choices`]. With a puzzle and constants they make a
//! [`Backtracker`], which runs one try after another, each under rules that are fixed before it
//! starts.

mod anneal;
mod breaks;
mod choices;
mod count;
mod finish;
mod kernel;
mod log;
mod markov;
mod method;
mod moves;
mod path;
mod plan;
mod pruning;
mod reader;
mod registry;
mod restarts;
mod score;
mod study;
#[cfg(test)]
mod tests;
mod theory;
mod thresholds;
mod tilings;
mod tune;
mod values;

pub use anneal::{Annealed, Annealer, Schedule};
pub use choices::{BreakBudget, Breaks, Choices, Kernel, Propagator, Prune, RestartPolicy};
pub use count::{Count, Counter};
pub use log::{Event, Statistics};
pub use markov::{Chain, Forecast, Measurement};
pub use method::Backtracker;
pub use path::{Corner, Path};
pub use plan::PlanError;
pub use registry::{Registry, RegistryError, Variant};
pub use restarts::{smoothed, smoothed_peak};
pub use study::{Trial, corner_instances};
pub use theory::{Expectation, expectation};
pub use thresholds::Pilot;
pub use tilings::{Block, TilingCounter};
pub use tune::{Candidate, Tuner};
pub use values::ValueOrder;
