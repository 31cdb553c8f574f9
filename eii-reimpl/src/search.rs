//! What every engine is given and what it gives back.
//!
//! Work comes in units numbered from the seed. A unit's boards depend on nothing but the puzzle,
//! the method and the [`Unit`], so threads, resuming and clusters only decide who runs which unit.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use eii_format::{Board, Objective};
use rand::SeedableRng;
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::backtracking::{Account, Bookmark};

/// One independent piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// The seed of the whole series of units.
    pub seed: u64,
    /// The unit's number in that series.
    pub index: u64,
    /// The states that a beam keeps at each depth. Backtrackers ignore it.
    pub width: usize,
    /// Where a backtracker stops. It only cuts the search short and never steers it, so a larger
    /// limit finds the same boards and then more. The beam ignores it.
    pub nodes: u64,
}

impl Unit {
    /// The unit's own stream of random numbers.
    pub fn rng(&self) -> Xoshiro256PlusPlus {
        let scrambled = rand::RngCore::next_u64(&mut SplitMix64::seed_from_u64(self.seed));
        Xoshiro256PlusPlus::seed_from_u64(scrambled ^ self.index)
    }
}

/// Takes an engine's events.
pub trait Sink {
    /// The least [merit](eii_format::Goal) that is still worth reporting; it never falls. An engine may skip the
    /// report of a lesser board, but must not let the floor steer its search.
    fn floor(&self) -> u32;

    /// A board, as yet unverified.
    fn board(&mut self, board: Board);

    /// The nodes made since the last call, by depth. Called every few milliseconds and at the end
    /// of the unit. On `Break` the engine returns soon.
    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()>;

    /// The search that the next boards come from, in a method that has several.
    fn searching(&mut self, _name: &'static str) {}

    /// By depth, the place of the next board's ancestor in each layer that a [hook](crate::beam::Hook) was shown.
    fn ancestors(&mut self, _places: &BTreeMap<usize, u32>) {}

    /// How many boards of each merit a beam held at the ends of a unit's main pass. These counts vary
    /// far less from unit to unit than the best merit does, so forecasts rest on them.
    fn last_layer(&mut self, _boards_by_merit: &BTreeMap<u32, u64>) {}

    /// The unit has proved that no board has a higher merit than this.
    fn bound(&mut self, _merit: u32) {}

    /// What a backtracker's pruning and restarts did. It comes once, however the unit ends.
    fn account(&mut self, _account: &Account) {}

    /// A place from which the unit can be [resumed](Engine::resume). All that came before it has been reported.
    fn bookmark(&mut self, _bookmark: Bookmark) {}
}

/// How a unit ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitEnd {
    /// It did all its work.
    Finished,
    /// The sink stopped it.
    Stopped,
    /// It went through all that the method allows, so no other unit can find anything new.
    Exhausted,
}

/// A method made ready for one puzzle, shared by all threads.
pub trait Method: Send + Sync {
    /// How its boards are compared.
    fn objective(&self) -> Objective;

    /// The nodes that one unit needs to be at its best, or `None` for the beam, whose units are
    /// sized by width.
    fn unit_nodes(&self) -> Option<u64>;

    /// An engine for one thread.
    fn engine(&self) -> Box<dyn Engine + '_>;
}

/// The working memory of one thread.
pub trait Engine {
    /// Runs one unit, and reports its boards and its progress to the sink.
    fn run(&mut self, unit: &Unit, sink: &mut dyn Sink) -> Result<UnitEnd, Failure>;

    /// Runs the rest of a unit that has left this bookmark. An engine that cannot use it runs the whole unit.
    fn resume(&mut self, unit: &Unit, _from: &Bookmark, sink: &mut dyn Sink) -> Result<UnitEnd, Failure> {
        self.run(unit, sink)
    }
}

/// Why a unit could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The system did not give the memory that the search asked for.
    #[error("the system refused {} MiB of memory for the search", bytes >> 20)]
    OutOfMemory {
        /// What was asked for.
        bytes: usize,
    },
    /// The card or its driver reported a fault.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// The engine was asked for something that it cannot do.
    #[error("{0}")]
    BadArgument(String),
}

impl Failure {
    pub(crate) fn unless_width_within(width: usize, most: usize) -> Result<(), Failure> {
        let refusal = || Failure::BadArgument(format!("a width of {width} is past the limit of {most}"));
        (width <= most).then_some(()).ok_or_else(refusal)
    }
}

/// A sink that keeps everything and never stops the engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collector {
    /// What [`Sink::floor`] answers.
    pub floor: u32,
    /// Every board reported, in order and not verified.
    pub boards: Vec<Board>,
    /// The nodes reported, by depth.
    pub nodes_by_depth: Vec<u64>,
    /// The merit that no board can pass, if that has been proved.
    pub bound: Option<u32>,
}

impl Collector {
    /// The nodes of all depths.
    pub fn nodes(&self) -> u64 {
        self.nodes_by_depth.iter().sum()
    }
}

impl Sink for Collector {
    fn floor(&self) -> u32 {
        self.floor
    }

    fn board(&mut self, board: Board) {
        self.boards.push(board);
    }

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        add_counts(&mut self.nodes_by_depth, nodes_by_depth);
        ControlFlow::Continue(())
    }

    fn bound(&mut self, merit: u32) {
        self.bound = Some(merit);
    }
}

/// Adds counts by depth to a running total, which grows to hold them.
pub fn add_counts(total: &mut Vec<u64>, counts: &[u64]) {
    total.resize(total.len().max(counts.len()), 0);
    total.iter_mut().zip(counts).for_each(|(sum, count)| *sum = sum.saturating_add(*count));
}
