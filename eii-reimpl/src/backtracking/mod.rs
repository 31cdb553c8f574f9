//! Depth-first search: Verhaard's eii, its relatives, and the tools that tune them.
//!
//! A [`Variant`] of the [`Registry`] holds the [`Choices`]. With a puzzle and constants they make a
//! [`Backtracker`], which runs one try after another, each under rules that are fixed before it
//! starts.

mod anneal;
mod breaks;
mod choices;
mod finish;
mod kernel;
mod log;
mod markov;
mod method;
mod moves;
mod path;
mod plan;
mod pruning;
mod registry;
mod restarts;
mod score;
mod thresholds;
mod tilings;
mod values;

pub use anneal::{Annealed, Annealer, Schedule};
pub use choices::{BreakBudget, Breaks, Choices, Kernel, Propagator, Prune, RestartPolicy};
pub use log::{Event, Statistics};
pub use markov::{Chain, Forecast, Measurement};
pub use method::Backtracker;
pub use path::{Corner, Path};
pub use plan::PlanError;
pub use registry::{Registry, RegistryError, Variant};
pub use restarts::{smoothed, smoothed_peak};
pub use thresholds::Pilot;
pub use tilings::{Block, TilingCounter};
pub use values::ValueOrder;
