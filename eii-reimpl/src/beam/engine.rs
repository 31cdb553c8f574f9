//! One unit of the beam: fresh noise, a pass over the board, and its best boards.

use std::ops::ControlFlow;

use eii_constants::{BeamSettings, Curve};
use rand::Rng;

use super::Beam;
use super::state::WEIGHT_UNIT;
use super::sweep::{Course, Sweep};
use crate::search::{Engine, OutOfMemory, Sink, Unit, UnitEnd};

/// A pass that ends within this many slips of a perfect board is followed by one that shuns slips.
const NEARLY_PERFECT: u16 = 4;

pub struct BeamEngine<'a> {
    beam: &'a Beam,
    sweep: Sweep,
}

impl<'a> BeamEngine<'a> {
    pub fn new(beam: &'a Beam) -> BeamEngine<'a> {
        BeamEngine { beam, sweep: Sweep::new(beam.kernel) }
    }

    /// Runs the course and reports its boards. `Continue` has the fewest slips among them.
    fn pass(&mut self, course: Course, sink: &mut dyn Sink) -> Result<ControlFlow<(), u16>, OutOfMemory> {
        self.sweep.start(course)?;
        if self.sweep.advance(course, course.plan.steps.len(), sink)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let states = self.sweep.states();
        let best = states.iter().min_by_key(|state| state.slips()).expect("a beam is never empty");
        let board = self.sweep.board(course.plan, best);
        if let Some(keep) = self.beam.keep {
            // Pins may clash with one another, which no state counts.
            let slipless_score = eii_format::verify(&self.beam.puzzle, &board).score + u32::from(best.slips());
            let kept = states.iter().filter(|state| slipless_score - u32::from(state.slips()) >= keep);
            kept.for_each(|state| sink.board(self.sweep.board(course.plan, state)));
        }
        sink.board(board);
        Ok(ControlFlow::Continue(best.slips()))
    }
}

impl Engine for BeamEngine<'_> {
    fn run(&mut self, unit: &Unit, sink: &mut dyn Sink) -> Result<UnitEnd, OutOfMemory> {
        let Beam { plan, settings, .. } = self.beam;
        let (mut rng, mut weights) = (unit.rng(), [0; 256]);
        for (noisy, weight) in weights.iter_mut().zip(&self.beam.weights) {
            *noisy = libm::round((weight + settings.noise * rng.random_range(-1.0..1.0)) * WEIGHT_UNIT) as i16;
        }
        let course = Course { plan, settings, weights: &weights, width: unit.width.max(1) };
        let mut end = self.pass(course, sink)?;
        if let ControlFlow::Continue(1..=NEARLY_PERFECT) = end {
            let strict = BeamSettings { slip_cost: Curve(vec![(0, 15.0)]), first_slip: usize::MAX, ..settings.clone() };
            end = self.pass(Course { settings: &strict, ..course }, sink)?;
        }
        Ok(match end {
            ControlFlow::Break(()) => UnitEnd::Stopped,
            ControlFlow::Continue(_) if plan.steps.len() <= 1 => UnitEnd::Exhausted,
            ControlFlow::Continue(_) => UnitEnd::Finished,
        })
    }
}
