//! One pass of the beam over a plan: its stages, how wide each step is, and the prices of its moves.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use eii_constants::BeamSettings;
use eii_format::{Board, Goal};

use super::plan::lists::Lists;
use super::plan::steps::{Plan, Step};
use super::state::{STAGE, State, Value};
use super::value::lesson::epoch_of;
use super::value::noise::Noise;
use super::value::outlook::{Availability, Link, Outlook};
use super::value::prices::{PricedMoves, Prices};
use super::value::revaluation::Revaluation;
use super::value::slips;
use super::value::valuation::{Model, StepTerms, Valuation};
use crate::piece_set::PieceSet;
use crate::search::{Failure, Sink};

/// With fewer parents, a whole row does not repay its tables and its samples.
pub const LEAST_ROOTS: usize = 1024;

/// What makes passes: the processor, a card, or a card's twin.
pub trait Runner {
    /// Makes the pass. `None` if the sink stopped it.
    fn run(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<Option<LastLayer>, Failure>;
}

/// How a pass ended.
pub struct LastLayer {
    pub best: Board,
    /// The number of boards with the merit of the best, then with one less, and so on.
    pub counts: Vec<u64>,
}

impl LastLayer {
    /// Gives the sink the best board, adds the counts to those of the unit, and returns the board's merit.
    pub fn report(self, goal: &Goal, counts: &mut BTreeMap<u32, u64>, sink: &mut dyn Sink) -> u32 {
        let merit = goal.merit(&self.best);
        by_merit(merit, self.counts).into_iter().for_each(|(merit, count)| *counts.entry(merit).or_default() += count);
        sink.board(self.best);
        merit
    }
}

/// The counts of boards by their merits, where the first count is of the `best` merit and each next of one less.
pub fn by_merit(best: u32, counts: Vec<u64>) -> BTreeMap<u32, u64> {
    (0..=best).rev().zip(counts).filter(|&(_, count)| count > 0).collect()
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub plan: &'a Plan,
    /// One for each step of the plan.
    pub terms: &'a [StepTerms],
    pub settings: &'a BeamSettings,
    pub model: &'a Model,
    pub noise: &'a Noise,
    pub width: usize,
    /// A scan has no slips, unless it is made to be learned from.
    pub may_slip: bool,
    /// Whether the processor lays whole rows where it can.
    pub by_rows: bool,
    /// The steps after which the processor keeps its layer, for a second [ending](super::ending). The two share
    /// the width.
    pub fork: Option<usize>,
    /// A thorough pass is after a board with at most so many slips. It tries every move that it has room for.
    pub thorough: Option<u16>,
    /// Besides its best board, it may report every one of at least this merit.
    pub keep: Option<u32>,
}

/// What one step may keep.
#[derive(Clone, Copy)]
pub struct Limits {
    pub width: usize,
    /// The most sides on which one piece may slip. Under the clean goal, any but 0 allows a hole.
    pub most_slips: u8,
    /// The same where the beam would otherwise die, or in a thorough pass have room left.
    pub most_slips_at_need: u8,
    pub is_thorough: bool,
    /// The futility margin of slips, in standard deviations above what they usually gain.
    pub margin_deviations: f64,
}

impl<'a> Pass<'a> {
    /// The epoch of the states that a stage makes.
    fn epoch(&self, stage: &Range<usize>) -> usize {
        epoch_of(self.plan.steps[stage.end - 1].depth)
    }

    fn slip(&self, epoch: usize) -> Value {
        self.thorough.map_or(self.model.valuations[epoch].slip, |_| slips::thorough_price(self.plan.flaw))
    }

    pub fn first_slip(&self) -> usize {
        if self.thorough.is_some() || !self.may_slip { usize::MAX } else { self.settings.first_slip }
    }

    /// The steps of the stage that starts at step `first`. It ends with its epoch, if not before. A thorough pass
    /// goes step by step, so that no value can sink out of range.
    pub fn stage_length(&self, first: usize) -> usize {
        let (ahead, most) = (&self.plan.steps[first..], if self.thorough.is_some() { 1 } else { STAGE });
        ahead.iter().take(most).filter(|step| epoch_of(step.depth) == epoch_of(ahead[0].depth)).count()
    }

    /// The rows that may be laid whole. A thorough pass has none, and a pass with a fork none past that.
    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let end = if self.by_rows && self.thorough.is_none() { self.fork.unwrap_or(usize::MAX) } else { 0 };
        let pass = *self;
        let is_wide = move |step: usize| pass.limits(pass.plan.steps[step].depth).width >= LEAST_ROOTS;
        self.plan.rows.iter().filter(move |row| row.end <= end && is_wide(row.start)).cloned()
    }

    /// How the parents of a stage are valued anew, if it ends in a later epoch than they were made in.
    pub fn revaluation(&self, stage: &Range<usize>) -> Option<Revaluation> {
        let (old, new) = (epoch_of(self.plan.steps[stage.start.saturating_sub(1)].depth), self.epoch(stage));
        let (valuations, dearer_slip) = (&self.model.valuations, self.slip(new) - self.slip(old));
        (old != new).then(|| Revaluation::new(&self.plan.tallies, &valuations[old], &valuations[new], dearer_slip))
    }

    pub fn limits(&self, depth: usize) -> Limits {
        let settings = self.settings;
        let share = if self.thorough.is_some() { 1.0 } else { settings.width_share.at(depth as f64) };
        let endings = if self.fork.is_some_and(|fork| depth >= self.plan.steps[fork].depth) { 2.0 } else { 1.0 };
        Limits {
            width: ((self.width as f64 * share / endings) as usize).max(1),
            most_slips: match (depth >= self.first_slip(), depth >= settings.first_double_slip) {
                (false, _) => 0,
                (true, false) => 1,
                (true, true) => 4,
            },
            most_slips_at_need: if !self.may_slip || self.thorough == Some(0) { 0 } else { 4 },
            is_thorough: self.thorough.is_some(),
            margin_deviations: settings.slip_hope,
        }
    }

    /// The prices of each step of a stage that starts at step `first` from these parents. No state
    /// of the layer has a piece left that is not `alive`.
    pub fn prices(&self, first: usize, length: usize, parents: &[State], alive: &PieceSet) -> Vec<Prices<'a>> {
        let (steps, tallies, depth) = (&self.plan.steps, &*self.plan.tallies, self.plan.steps[first].depth);
        let stage = first..first + length;
        let (valuation, slip) = (self.valuation(&stage), self.slip(self.epoch(&stage)));
        let availability = Availability::new(parents, tallies, &valuation.weights);
        let (mut listed, mut outlooks) = (Vec::new(), Vec::new());
        let price = |(at, moves): (usize, Rc<PricedMoves>)| {
            let (step, terms) = (&steps[at], &self.terms[at]);
            let lists = cached(&mut listed, Arc::as_ptr(&step.moves), || Lists::new(&step.moves, tallies, alive));
            // A second cell makes the table larger than a very narrow beam.
            let reach = if self.limits(depth).width < tallies.label_count().pow(2) { 1 } else { 2 };
            let links = Vec::from_iter(Link::chain(&steps[at..]).take(reach));
            let table = cached(&mut outlooks, Vec::from_iter(links.iter().map(Link::kind)), || {
                availability.table(&links, self.settings.outlook.at(depth as f64))
            });
            Prices {
                step,
                terms,
                tallies,
                valuation,
                slip,
                first_slip: self.first_slip(),
                slip_cap: self.thorough,
                lists,
                moves,
                outlook: Outlook::new(&links, table),
            }
        };
        (first..).zip(self.priced_moves(stage)).map(price).collect()
    }

    /// The valuation of the states that a stage makes.
    pub fn valuation(&self, stage: &Range<usize>) -> &'a Valuation {
        &self.model.valuations[self.epoch(stage)]
    }

    /// The moves of each step of a stage, with their noise.
    pub fn priced_moves(&self, stage: Range<usize>) -> Vec<Rc<PricedMoves>> {
        let (valuation, slip, mut kinds) = (self.valuation(&stage), self.slip(self.epoch(&stage)), Vec::new());
        let price = |step: &Step| {
            let mut moves = cached(&mut kinds, Arc::as_ptr(&step.moves), || {
                PricedMoves::new(&step.moves, &self.plan.tallies, valuation, slip, self.noise)
            });
            if let Some(penalties) = self.noise.penalties(step.depth) {
                Rc::make_mut(&mut moves).matching.iter_mut().zip(penalties).for_each(|(it, cost)| it.bonus -= cost);
            }
            moves
        };
        self.plan.steps[stage].iter().map(price).collect()
    }
}

/// Cells of one kind share their tables, which saves both work and cache.
pub fn cached<K: PartialEq, T>(made: &mut Vec<(K, Rc<T>)>, key: K, make: impl FnOnce() -> T) -> Rc<T> {
    let at = made.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
        made.push((key, Rc::new(make())));
        made.len() - 1
    });
    Rc::clone(&made[at].1)
}
