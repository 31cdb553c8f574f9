//! Studies: every method on every instance with every seed, at one budget.

mod results;
mod runner;

pub use results::StudyRun;
pub use runner::{Contender, Standings, Study};
