//! A second ending for a pass: the same teeth, filled from their other end.
//!
//! A beam finds the boards whose slips or holes come late. From the other end those are other boards, so the work that
//! went into the scanned rows pays twice.

use std::sync::Arc;

use super::plan::steps::Plan;
use super::value::valuation::StepTerms;

/// A narrower beam loses as much by halving its width as it gains by a second ending.
pub const LEAST_WIDTH: usize = 5000;

pub struct Ending {
    /// The steps that it shares with the first plan.
    pub fork: usize,
    pub plan: Plan,
    pub terms: Vec<StepTerms>,
    /// What takes the states at the fork over to this plan.
    pub switch: StepTerms,
}

impl Ending {
    /// The ending that follows this order, unless the beam cannot, or the order shares all its steps or none.
    pub fn new(first: &Plan, first_terms: &[StepTerms], order: &[usize]) -> Option<Ending> {
        let plan = Plan::new(&first.goal, Arc::clone(&first.tallies), first.goal.scope().fixed(), order).ok()?;
        let mut pairs = first.steps.iter().zip(&plan.steps);
        let fork =
            pairs.position(|(a, b)| (a.cell, a.open_slots) != (b.cell, b.open_slots)).filter(|&fork| fork > 0)?;
        let terms = StepTerms::of(&plan);
        Some(Ending { fork, switch: StepTerms::between(&first_terms[..fork], &terms[..fork]), plan, terms })
    }
}
