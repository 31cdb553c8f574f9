//! The value-guided beam behind `eii solve`. `docs/beam.md` explains the method.
//!
//! A [`plan`] turns the puzzle and an [`order`] into steps. A [`sweep`] runs them in stages: the
//! [`pilot`] sets a stage's thresholds from a sample, and the [`stream`] takes the whole beam
//! through it with the [`kernel`]s.

mod cut;
mod engine;
mod forecast;
mod kernel;
mod layer;
mod moves;
mod order;
mod pilot;
mod plan;
mod state;
mod stream;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod trail;
mod weights;

use std::sync::Arc;

use eii_constants::BeamSettings;
use eii_format::Puzzle;

pub use engine::BeamEngine;
pub use forecast::Forecast;
pub use kernel::Kernel;
use order::Corner;
use plan::{OrderError, Plan};
use tally::Tallies;

use crate::search::{Engine, Goal, Method};

/// Past this width, more restarts find more than wider ones.
pub const BEST_WIDTH: usize = 4_000_000;

/// States are numbered in 32 bits.
pub const MOST_WIDTH: usize = 1 << 30;

/// Two layers with room to spare, and the trail.
const BYTES_PER_WIDTH: u64 = 3 * size_of::<state::State>() as u64 + 40;
const BYTES_PER_THREAD: u64 = 12 << 20;

/// The most memory that one thread takes at that width.
pub fn memory_for(width: u64) -> u64 {
    width.saturating_mul(BYTES_PER_WIDTH).saturating_add(BYTES_PER_THREAD)
}

/// The widest beam that one thread can run in that much memory.
pub fn width_within(bytes: u64) -> usize {
    (bytes.saturating_sub(BYTES_PER_THREAD) / BYTES_PER_WIDTH).clamp(1, MOST_WIDTH as u64) as usize
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BeamError {
    #[error(transparent)]
    Order(#[from] OrderError),
    #[error("beam.weights: there are {found}, and the puzzle has {pieces} pieces")]
    WeightCount { found: usize, pieces: usize },
}

/// The beam, made ready for one puzzle.
pub struct Beam {
    pub kernel: Kernel,
    /// Besides its best board, a unit reports every one of at least this score.
    pub keep: Option<u32>,
    puzzle: Puzzle,
    settings: BeamSettings,
    plan: Plan,
}

impl Beam {
    /// `order` is every cell once; without one, the beam works out its own.
    pub fn new(puzzle: &Puzzle, mut settings: BeamSettings, order: Option<Vec<usize>>) -> Result<Beam, BeamError> {
        let weights = settings.weights.get_or_insert_with(|| weights::from_colours(puzzle));
        if weights.len() != puzzle.pieces().len() {
            return Err(BeamError::WeightCount { found: weights.len(), pieces: puzzle.pieces().len() });
        }
        let order = order.unwrap_or_else(|| {
            let corner =
                settings.corner.map_or_else(|| order::best_corner(puzzle, settings.head, settings.teeth), Corner);
            order::comb(puzzle.size(), corner, settings.head, settings.teeth)
        });
        let tallies = Arc::new(Tallies::new(puzzle, settings.unmatched));
        let plan = Plan::new(puzzle, tallies, &puzzle.pinned_board(), &order)?;
        Ok(Beam { kernel: Kernel::fastest(), keep: None, puzzle: puzzle.clone(), settings, plan })
    }

    /// About the nodes that a unit makes for each state of its width.
    pub fn nodes_per_width(&self) -> u64 {
        let shares = self.plan.steps.iter().map(|step| self.settings.width_share.at(step.depth as f64));
        (shares.sum::<f64>().ceil() as u64).max(1)
    }

    /// The settings, with the weights filled in.
    pub fn settings(&self) -> &BeamSettings {
        &self.settings
    }

    /// Betters the weights by one round, given the [`BeamEngine::leftovers`] of some units.
    pub fn learn(&mut self, leftovers: &[Vec<bool>]) {
        let share =
            |piece: usize| leftovers.iter().filter(|left| left[piece]).count() as f64 / leftovers.len().max(1) as f64;
        let old = self.settings.weights.take().unwrap_or_default();
        let left: Vec<f64> = (0..old.len()).map(share).collect();
        self.settings.weights = Some(weights::from_leftovers(&self.puzzle, &old, &left));
    }

    /// A hash of all that steers the search.
    pub fn fingerprint(&self) -> String {
        let settings = BeamSettings { origin: Default::default(), ..self.settings.clone() };
        let file = eii_constants::Constants { beam: Some(settings), ..Default::default() }.to_toml();
        let cells = self.plan.steps.iter().map(|step| step.cell as u8);
        eii_constants::sha256(&file.bytes().chain(cells).collect::<Vec<_>>())
    }
}

impl Method for Beam {
    fn goal(&self) -> Goal {
        Goal::Score
    }

    fn unit_nodes(&self) -> Option<u64> {
        None
    }

    fn engine(&self) -> Box<dyn Engine + '_> {
        Box::new(BeamEngine::new(self))
    }
}
