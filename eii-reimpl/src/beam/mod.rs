//! The value-guided beam behind `eii solve`. `docs/beam.md` explains the method.
//!
//! A [`plan`] turns the puzzle and an [`order`] into steps, and a [`course`] prices their moves by
//! the [`valuation`]s. A [`sweep`] runs them in stages: the [`pilot`] sets a stage's thresholds from a
//! sample, and the [`stream`] takes the whole beam through it with the [`kernel`]s. From such passes
//! the tuner can [`learn`] better valuations. The module [`gpu`] makes passes in another way.

mod course;
mod cut;
mod engine;
mod features;
mod forecast;
mod gpu;
mod kernel;
mod layer;
mod learn;
mod moves;
mod order;
mod outlook;
mod pilot;
mod plan;
mod state;
mod stream;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod trail;
mod valuation;
mod weights;

use std::sync::Arc;

use eii_constants::{BeamLessons, BeamSettings, Constants, ConstantsError, Lesson};
use eii_format::Puzzle;

use course::{Course, Luck};
pub use engine::BeamEngine;
pub use forecast::Forecast;
#[cfg(feature = "gpu")]
pub use gpu::card::{Gpu, GpuError};
pub use gpu::{GPU_BYTES_PER_WIDTH, MOST_GPU_WIDTH};
pub use kernel::Kernel;
pub use learn::{Evidence, Observation};
use order::Corner;
pub use plan::OrderError;
use plan::Plan;
use tally::Tallies;
use valuation::{Revaluation, Valuation};
use weights::Weights;

use crate::search::{Engine, Goal, Method};

/// The widest beam that is chosen unasked: wider ones gain little for their memory.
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

/// Why a beam cannot be made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BeamError {
    #[error(transparent)]
    Constants(#[from] ConstantsError),
    #[error(transparent)]
    Order(#[from] OrderError),
}

/// What makes a beam's passes.
#[non_exhaustive]
pub enum Passes {
    /// The processor, with the beam's kernel.
    Streamed,
    /// A card. Its boards are not those of `Streamed`, but they are the same on every card, and a
    /// pass reports only its best.
    #[cfg(feature = "gpu")]
    OnGpu(Box<Gpu>),
    /// The processor, finding a card's boards.
    LikeGpu,
}

/// The beam, made ready for one puzzle.
pub struct Beam {
    pub kernel: Kernel,
    pub passes: Passes,
    /// Besides its best board, a unit reports every one of at least this score.
    pub keep: Option<u32>,
    puzzle: Puzzle,
    settings: BeamSettings,
    lessons: Vec<Lesson>,
    plan: Plan,
    valuations: Vec<(Valuation, Revaluation)>,
}

impl Beam {
    /// `order` is every cell once; without one, the beam works out its own.
    pub fn new(
        puzzle: &Puzzle,
        settings: BeamSettings,
        lessons: Vec<Lesson>,
        order: Option<Vec<usize>>,
    ) -> Result<Beam, BeamError> {
        constants_of(&settings, &lessons).check()?;
        let order = order.unwrap_or_else(|| {
            let corner = settings.corner.map_or_else(|| order::best_corner(puzzle, settings.teeth), Corner);
            order::comb(puzzle.size(), corner, settings.teeth)
        });
        let tallies = Arc::new(Tallies::new(puzzle, settings.unmatched));
        let plan = Plan::new(puzzle, tallies, &puzzle.pinned_board(), &order)?;
        let valuations = valuations(puzzle, &plan.tallies, &settings, &lessons);
        Ok(Beam {
            kernel: Kernel::fastest(),
            passes: Passes::Streamed,
            keep: None,
            puzzle: puzzle.clone(),
            settings,
            lessons,
            plan,
            valuations,
        })
    }

    fn course<'a>(&'a self, luck: &'a Luck, width: usize) -> Course<'a> {
        let Beam { plan, settings, valuations, .. } = self;
        Course { plan, settings, valuations, luck, width: width.max(1), strict: false }
    }

    /// About the nodes that a unit makes for each state of its width.
    pub fn nodes_per_width(&self) -> u64 {
        let shares = self.plan.steps.iter().map(|step| self.settings.width_share.at(step.depth as f64));
        (shares.sum::<f64>().ceil() as u64).max(1)
    }

    pub fn lessons(&self) -> BeamLessons {
        BeamLessons { lesson: self.lessons.clone(), origin: Default::default() }
    }

    /// Moves the lessons `step` of the way to what [`BeamEngine::observe`] saw under them.
    pub fn learn(&mut self, evidence: Evidence, step: f64) {
        let old = self.valuations.iter().map(|(valuation, _)| valuation);
        self.take(evidence.lessons(old, step, self.puzzle.pieces().len()));
    }

    /// Takes the mean of several sets of lessons in place of its own, if there are any.
    pub fn take_mean(&mut self, sets: &[BeamLessons]) {
        if !sets.is_empty() {
            self.take(learn::mean(sets, self.puzzle.pieces().len()));
        }
    }

    fn take(&mut self, lessons: Vec<Lesson>) {
        self.lessons = lessons;
        self.valuations = valuations(&self.puzzle, &self.plan.tallies, &self.settings, &self.lessons);
    }

    /// A hash of all that steers the search.
    pub fn fingerprint(&self) -> String {
        let file = constants_of(&self.settings, &self.lessons).to_toml();
        let cells = self.plan.steps.iter().map(|step| step.cell as u8);
        eii_constants::sha256(&file.bytes().chain(cells).collect::<Vec<_>>())
    }
}

/// The tables of a constant file, with no origins.
fn constants_of(settings: &BeamSettings, lessons: &[Lesson]) -> Constants {
    Constants {
        beam: Some(BeamSettings { origin: Default::default(), ..settings.clone() }),
        beam_lessons: Some(BeamLessons { lesson: lessons.to_vec(), origin: Default::default() }),
        ..Default::default()
    }
}

fn valuations(
    puzzle: &Puzzle,
    tallies: &Tallies,
    settings: &BeamSettings,
    lessons: &[Lesson],
) -> Vec<(Valuation, Revaluation)> {
    let series = Valuation::series(tallies, &Weights::from_colours(puzzle, tallies), settings, lessons);
    let ways: Vec<_> =
        (0..series.len()).map(|epoch| Revaluation::new(tallies, series[..epoch].last(), &series[epoch])).collect();
    series.into_iter().zip(ways).collect()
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
