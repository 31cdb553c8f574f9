//! One pass of the beam over a plan: its stages, how wide each step is, and the prices of its moves.

use std::rc::Rc;
use std::sync::Arc;

use eii_constants::BeamSettings;
use eii_format::Board;

use super::plan::lists::Lists;
use super::plan::steps::Plan;
use super::state::{STAGE, State, TALLIES, Value};
use super::value::lesson::epoch_of;
use super::value::noise::Noise;
use super::value::outlook::{Availability, NextKey};
use super::value::prices::{PricedMoves, Prices};
use super::value::revaluation::Revaluation;
use super::value::slips;
use super::value::valuation::{Model, StepTerms};
use crate::piece_set::PieceSet;
use crate::search::{Failure, Sink};

/// What makes passes: the processor, a card, or a card's twin.
pub trait Runner {
    /// Makes the pass. `None` if the sink stopped it.
    fn run(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<Option<LastLayer>, Failure>;
}

/// How a pass ended.
pub struct LastLayer {
    pub best: Board,
    /// The number of boards with as few slips as the best, then with one more, and so on.
    pub counts: Vec<u64>,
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
    /// Whether it slips only where it must.
    pub strict: bool,
    /// Besides its best board, it may report every one of at least this score.
    pub keep: Option<u32>,
}

/// What one step may keep.
#[derive(Clone, Copy)]
pub struct Limits {
    pub width: usize,
    /// The most sides on which one piece may slip. Under the clean goal, any but 0 allows a hole.
    pub most_slips: u8,
    /// The futility margin of slips, in standard deviations above what they usually gain.
    pub margin_deviations: f64,
}

impl<'a> Pass<'a> {
    fn slip(&self, epoch: usize) -> Value {
        if self.strict { slips::strict_price(self.plan.goal()) } else { self.model.valuations[epoch].slip }
    }

    fn first_slip(&self) -> usize {
        if self.strict { usize::MAX } else { self.settings.first_slip }
    }

    /// The steps of the stage that starts at step `first`. It ends with its epoch, if not before.
    pub fn stage_length(&self, first: usize) -> usize {
        let ahead = &self.plan.steps[first..];
        ahead.iter().take(STAGE).filter(|step| epoch_of(step.depth) == epoch_of(ahead[0].depth)).count()
    }

    /// How the parents of this step are valued anew, if an epoch starts with it.
    pub fn revaluation(&self, step: usize) -> Option<Revaluation> {
        let [old, new] = [step.saturating_sub(1), step].map(|step| epoch_of(self.plan.steps[step].depth));
        let (valuations, dearer_slip) = (&self.model.valuations, self.slip(new) - self.slip(old));
        (old != new).then(|| Revaluation::new(&self.plan.tallies, &valuations[old], &valuations[new], dearer_slip))
    }

    pub fn limits(&self, depth: usize) -> Limits {
        let settings = self.settings;
        Limits {
            width: ((self.width as f64 * settings.width_share.at(depth as f64)) as usize).max(1),
            most_slips: match (depth >= self.first_slip(), depth >= settings.first_double_slip) {
                (false, _) => 0,
                (true, false) => 1,
                (true, true) => 4,
            },
            margin_deviations: settings.slip_hope,
        }
    }

    /// The prices of each step of a stage that starts at step `first` from these parents. No state
    /// of the layer has a piece left that is not `alive`.
    pub fn prices(&self, first: usize, length: usize, parents: &[State], alive: &PieceSet) -> Vec<Prices<'a>> {
        let (steps, tallies, depth) = (&self.plan.steps, &*self.plan.tallies, self.plan.steps[first].depth);
        let (valuation, slip) = (&self.model.valuations[epoch_of(depth)], self.slip(epoch_of(depth)));
        let availability = Availability::new(parents, tallies, &valuation.weights);
        let (mut kinds, mut listed, mut outlooks) = (Vec::new(), Vec::new(), Vec::new());
        let price = |at: usize| {
            let (step, terms) = (&steps[at], &self.terms[at]);
            let lists = cached(&mut listed, Arc::as_ptr(&step.moves), || Lists::new(&step.moves, tallies, alive));
            let mut moves = cached(&mut kinds, Arc::as_ptr(&step.moves), || {
                PricedMoves::new(&step.moves, tallies, valuation, slip, self.noise)
            });
            if let Some(penalties) = self.noise.penalties(step.depth) {
                Rc::make_mut(&mut moves).matching.iter_mut().zip(penalties).for_each(|(it, cost)| it.bonus -= cost);
            }
            let next = steps.get(at + 1).and_then(|next| Some((&next.moves, NextKey::between(step, next)?)));
            let outlook = cached(&mut outlooks, next.map(|(moves, it)| (Arc::as_ptr(moves), it.key)), || match next {
                Some((next, it)) => availability.table(next, it.key, self.settings.outlook.at(depth as f64)),
                None => vec![[0; TALLIES]; tallies.label_count()],
            });
            let next_key = next.map(|(_, it)| it).unwrap_or_default();
            Prices {
                step,
                terms,
                tallies,
                valuation,
                slip,
                first_slip: self.first_slip(),
                lists,
                moves,
                outlook,
                next_key,
            }
        };
        (first..first + length).map(price).collect()
    }
}

/// Cells of one kind share their tables, which saves both work and cache.
fn cached<K: PartialEq, T>(made: &mut Vec<(K, Rc<T>)>, key: K, make: impl FnOnce() -> T) -> Rc<T> {
    let at = made.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
        made.push((key, Rc::new(make())));
        made.len() - 1
    });
    Rc::clone(&made[at].1)
}
