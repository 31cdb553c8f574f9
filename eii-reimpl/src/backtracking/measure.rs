//! Measuring a backtracker in a real run, for the Markov chain.

use eii_constants::Constants;

use super::log::Log;
use super::verhaard::markov::{Chain, Measurement, Transitions};
use super::{Backtracker, BreakBudget, Breaks, Choices, Implementation, PlanError, Propagator, kernel};
use crate::search::{Sink, Unit};

/// A stand-in opens one more break every so many depths, from the last of the method's own.
const EXTRA_BREAK_EVERY: usize = 1;

impl Backtracker {
    /// An error unless the Markov chain can describe this method.
    pub fn check_measurable(&self) -> Result<(), PlanError> {
        let Choices { ending, path, propagator, breaks, .. } = &self.plan.choices;
        let has_breaks = *ending || (*breaks != Breaks::Holes && !self.plan.budget.opens.is_empty());
        let refusal =
            "the Markov chain needs a method with a fixed path and an ending or breaks, such as eii or blackwood";
        (has_breaks && !path.is_dynamic() && *propagator == Propagator::None)
            .then_some(())
            .ok_or_else(|| PlanError(refusal.into()))
    }

    /// A method without an ending hardly ever fills the board. This is the same method with more breaks,
    /// whose run has the chances of every depth. It is `None` if the method can be measured itself.
    pub fn stand_in(&self, constants: &Constants) -> Result<Option<Backtracker>, PlanError> {
        self.check_measurable()?;
        let plan = &self.plan;
        if plan.choices.ending {
            return Ok(None);
        }
        let mut opens = plan.budget.opens.clone();
        opens.extend((opens[opens.len() - 1]..plan.size().cells()).step_by(EXTRA_BREAK_EVERY));
        opens.sort_unstable();
        // Most deep boards cannot be filled without a break in the frame.
        let budget = BreakBudget { opens, frame: true, rows: None, ..plan.budget };
        let choices = Choices { breaks: Breaks::Budget(budget), ..plan.choices.clone() };
        Backtracker::new(plan.puzzle(), &choices, constants).map(Some)
    }

    /// The first depth of the path at which a board has this many pieces, with the pins that are still ahead.
    pub fn depth_with(&self, pieces: usize) -> usize {
        let (path, pinned) = (&self.plan.path, &self.plan.pieces.pinned);
        let free = |depth: usize| path[depth + 1..].iter().filter(|&&cell| pinned[cell].is_none()).count();
        (0..path.len()).find(|&depth| path.len() - free(depth) >= pieces).unwrap_or(path.len().saturating_sub(1))
    }
}

impl Measurement {
    /// Runs one unit of a method that has a fixed path and breaks.
    pub fn take(method: &Backtracker, unit: &Unit, sink: &mut dyn Sink) -> Result<Measurement, PlanError> {
        method.check_measurable()?;
        let plan = &method.plan;
        let mut log = Log::new(plan, sink, unit.nodes, kernel::poll_interval(plan));
        log.transitions = Some(vec![Transitions::new(); plan.path.len()]);
        method.run_tries(unit, None, Implementation::Tuned, &mut log);

        Ok(Measurement::of(&plan.slips, log.statistics.tries, &log.transitions.unwrap_or_default()))
    }
}

impl Chain {
    /// The chain of a method, from a measurement of it or of its [stand-in](Backtracker::stand_in).
    pub fn new(method: &Backtracker, measurement: &Measurement) -> Result<Chain, PlanError> {
        method.check_measurable()?;
        let (plan, ending) = (&method.plan, method.plan.ending.as_ref());
        let kind = |depth: usize| {
            let cell = plan.path[depth];
            (
                plan.size().rim_sides(cell),
                plan.pieces.pinned[cell].is_some(),
                ending.is_some_and(|ending| depth >= ending.from),
            )
        };
        Chain::of(plan.size(), (&plan.budget, ending), measurement, kind)
            .map_err(|depth| PlanError(format!("the measuring run never got to depth {depth}; give it more nodes")))
    }
}
