//! The terms of the value put together. `docs/architecture.md` says how to add one.

use eii_constants::{BeamSettings, Lesson};

use super::colours::{Colours, Theory};
use super::lesson::{self, FEATURES, Vector, epoch_of};
use super::lookahead::{self, Lookahead, Probes};
use super::weights::{self, Weights};
use super::{holes, slips, spare};
use crate::beam::plan::steps::Plan;
use crate::beam::plan::tallies::Tallies;
use crate::beam::state::{MoveId, State, Value};

/// What states are worth during one epoch.
pub struct Valuation {
    /// The lesson that is in the terms.
    pub lesson: Vector,
    pub colours: Colours,
    pub weights: Weights,
    pub lookahead: Lookahead,
    pub slip: Value,
}

/// What the terms need to know of one step of a plan.
pub struct StepTerms {
    pub probes: Probes,
}

impl StepTerms {
    /// One for each step.
    pub fn of(plan: &Plan) -> Vec<StepTerms> {
        lookahead::probes(plan, &mut plan.front.clone()).into_iter().map(|probes| StepTerms { probes }).collect()
    }

    /// What takes the states that some steps of one plan have made over to another plan, which starts alike.
    pub fn between(old: &[StepTerms], new: &[StepTerms]) -> StepTerms {
        let [old, new] = [old, new].map(|made| lookahead::pending(made.iter().map(|terms| &terms.probes)));
        let (ending, starting) = (old.map(|(_, probe)| probe.slot).collect(), new.map(|it| it.1.clone()).collect());
        StepTerms { probes: Probes { ending, starting } }
    }

    /// Whether [`Valuation::update`] has nothing to do.
    pub fn is_empty(&self) -> bool {
        self.probes.ending.is_empty() && self.probes.starting.is_empty()
    }
}

impl Valuation {
    /// Updates the terms that are taken from a whole state, on the states that a step has just made.
    /// The other terms are in the price of the move.
    #[inline(always)]
    pub fn update(&self, terms: &StepTerms, tallies: &Tallies, first_slip: usize, states: &mut [State]) {
        self.lookahead.update(&terms.probes, tallies, first_slip, states);
    }
}

/// The value of one puzzle at every depth.
pub struct Model {
    /// By epoch.
    pub valuations: Vec<Valuation>,
}

impl Model {
    pub fn new(plan: &Plan, settings: &BeamSettings, lessons: &[Lesson]) -> Model {
        let tallies = &*plan.tallies;
        let guess = Weights::guess(plan, &settings.run_out);
        let of_epoch = |(start, middle): (usize, f64)| {
            let lesson = lesson::vector_at(lessons, start);
            let theory = Theory::new(tallies, settings.unmatched, spare::weights(plan, middle as usize));
            Valuation {
                colours: Colours::new(tallies, theory, &lesson),
                weights: Weights::new(&guess, settings.weight_share.at(middle), &lesson),
                lookahead: Lookahead::new(plan, settings, &lesson),
                slip: slips::price(plan.flaw, settings, &lesson, middle),
                lesson,
            }
        };
        Model { valuations: lesson::starts_and_middles().map(of_epoch).collect() }
    }

    /// The valuation of the states that this step makes.
    pub fn at(&self, plan: &Plan, step: usize) -> &Valuation {
        &self.valuations[plan.steps.get(step).map_or(0, |step| epoch_of(step.depth))]
    }

    /// The value of the partial board that these moves make, worked out from the board itself.
    /// Without noise, the kernels' values differ from it by one constant for each depth.
    pub fn evaluate(&self, plan: &Plan, terms: &[StepTerms], first_slip: usize, path: &[MoveId]) -> Value {
        let (valuation, position) = (self.at(plan, path.len().saturating_sub(1)), plan.position(path));
        let lookahead =
            lookahead::pending(terms[..path.len()].iter().map(|terms| &terms.probes)).map(|(start, probe)| {
                self.at(plan, start).lookahead.evaluate(plan, probe, first_slip, &plan.position(&path[..=start]))
            });
        valuation.colours.evaluate(&position.tally)
            + valuation.weights.evaluate(&plan.tallies, &position)
            + lookahead.sum::<Value>()
            + holes::evaluate(&position)
            - valuation.slip * Value::from(position.slips)
    }

    /// The features that lessons weigh, summed over some states that the steps `made` have made. Each state comes with
    /// its share.
    pub fn features(&self, plan: &Plan, made: &[StepTerms], first_slip: usize, states: &[(&State, f64)]) -> Vector {
        let (valuation, mut sum) = (self.at(plan, made.len() - 1), [0.0; FEATURES]);
        weights::add_features(&plan.tallies, states, &mut sum);
        valuation.colours.theory.add_features(states, &mut sum);
        for (_, probe) in lookahead::pending(made.iter().map(|terms| &terms.probes)) {
            valuation.lookahead.add_features(probe, states, &mut sum);
        }
        // Earlier slips were forced on the whole beam, and say nothing of their price.
        if plan.steps[made.len() - 1].depth >= first_slip {
            slips::add_features(states, &mut sum);
        }
        sum
    }
}
