//! Measuring a backtracker in a real run, for the Markov chain.

use super::log::Log;
use super::moves::rim_sides;
use super::verhaard::markov::{Chain, Measurement, Transitions};
use super::{Backtracker, Implementation, PlanError, Propagator, kernel};
use crate::search::{Sink, Unit};

impl Measurement {
    /// Runs one unit of a method that has a fixed path and an ending.
    pub fn take(method: &Backtracker, unit: &Unit, sink: &mut dyn Sink) -> Result<Measurement, PlanError> {
        let (plan, choices) = (&method.plan, &method.plan.choices);
        if !choices.ending || choices.path.is_dynamic() || choices.propagator != Propagator::None {
            return Err(PlanError(
                "the Markov chain needs a method with a fixed path and an ending, such as eii".into(),
            ));
        }
        let mut log = Log::new(plan, sink, unit.nodes, kernel::poll_interval(plan));
        log.transitions = Some(vec![Transitions::new(); plan.path.len()]);
        method.run_tries(unit, Implementation::Tuned, &mut log);

        Ok(Measurement::of(&plan.slips, log.statistics.tries, &log.transitions.unwrap_or_default()))
    }
}

impl Chain {
    /// The chain of the method that was measured.
    pub fn new(method: &Backtracker, measurement: &Measurement) -> Result<Chain, PlanError> {
        let plan = &method.plan;
        let ending = plan.ending.as_ref().filter(|_| method.path().is_some());
        let ending = ending.ok_or_else(|| PlanError("this method was not measured".to_owned()))?;
        let kind = |depth: usize| {
            let cell = plan.path[depth];
            (rim_sides(plan.size(), cell), plan.pieces.pinned[cell].is_some(), depth >= ending.from)
        };
        Chain::of(plan.size(), (&plan.budget, ending), measurement, kind)
            .map_err(|depth| PlanError(format!("the measuring run never got to depth {depth}; give it more nodes")))
    }
}
