//! One pass of the beam over a plan, stage by stage.

use std::ops::ControlFlow;

use eii_format::Board;

use super::course::Course;
use super::kernel::{BATCH, Context, Kernel, LOWEST};
use super::layer::Layer;
use super::pilot::{BOUNDLESS_HOPE, Pilot, sample_size, spread};
use super::plan::Plan;
use super::state::{STAGE, State, Value};
use super::stream::{Buffers, Level, Stream, capacity};
use super::trail::{Marks, Trail};
use crate::search::{Failure, Sink};

/// The parents fed between two reports of progress.
const REPORT_EVERY: usize = 256 * BATCH;

/// One thread's memory, and the state of its latest pass.
pub struct Sweep {
    kernel: Kernel,
    layer: Layer,
    next: Layer,
    pilot: Pilot,
    buffers: Buffers,
    marks: Marks,
    trail: Trail,
    /// The steps made, and how many of them the stage that made `layer` took.
    done: usize,
    last_stage: usize,
    /// The best value in `layer`.
    best: Value,
}

impl Sweep {
    pub fn new(kernel: Kernel) -> Sweep {
        let (layer, next, marks, trail) = Default::default();
        let (pilot, buffers) = (Pilot::new(), Buffers::new());
        Sweep { kernel, layer, next, pilot, buffers, marks, trail, done: 0, last_stage: 0, best: 0 }
    }

    pub fn start(&mut self, course: Course) -> Result<(), Failure> {
        self.layer.reset(capacity(course.width))?;
        self.layer.extend(&[course.plan.root]);
        (self.trail, self.done, self.last_stage, self.best) = Default::default();
        Ok(())
    }

    /// Goes on until `steps` are made, unless the sink stops it.
    pub fn advance(&mut self, course: Course, steps: usize, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Failure> {
        while self.done < steps {
            if self.next_stage(course, steps, sink)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Makes one stage, which ends with its epoch or once `steps` are made, if not before.
    pub fn next_stage(
        &mut self,
        course: Course,
        steps: usize,
        sink: &mut dyn Sink,
    ) -> Result<ControlFlow<()>, Failure> {
        let length = course.stage_length(self.done).min(steps - self.done);
        for (length, careful) in [(length, false), (1, true)] {
            self.next.reset(capacity(course.width))?;
            match self.stage(course, length, careful, sink) {
                ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
                ControlFlow::Continue(true) => return Ok(ControlFlow::Continue(())),
                ControlFlow::Continue(false) => {}
            }
        }
        unreachable!("the pilot's own states pass a careful single step")
    }

    /// The steps made.
    pub fn done(&self) -> usize {
        self.done
    }

    pub fn states(&self) -> &[State] {
        self.layer.states()
    }

    pub fn board(&self, plan: &Plan, state: &State) -> Board {
        plan.board(&self.trail.path_to(state, self.last_stage))
    }

    /// Takes the beam `length` steps on, if any state gets that far. If `careful`, every parent
    /// looks for slips, however poor its hopes.
    fn stage(&mut self, course: Course, length: usize, careful: bool, sink: &mut dyn Sink) -> ControlFlow<(), bool> {
        let steps = &course.plan.steps[self.done..][..length];
        let ((valued_in, epoch), parents) = (course.epochs_at(self.done), self.layer.states());
        let revaluations = &course.valuations[valued_in + 1..=epoch];
        let dearer_slip = course.slip(epoch) - course.slip(valued_in);
        let gain = |state: &State| {
            let gains = revaluations.iter().map(|(_, revaluation)| revaluation.of(state));
            gains.sum::<Value>() - dearer_slip * Value::from(state.slips())
        };
        let origin = self.best + gain(&parents[0]);
        let repriced = |index: usize| {
            let state = &parents[index];
            let value = (Value::from(state.value) + gain(state) - origin).clamp(LOWEST / 4, -LOWEST / 4) as i16;
            State { value, ancestor: index as u32, ..*state }
        };

        let prices = course.prices(self.done, length, parents);
        let sample = sample_size(course.wish(steps[0].depth).width);
        self.pilot.start(spread(parents.len(), sample).map(repriced), parents.len());
        let levels = steps.iter().zip(&prices).map(|(step, prices)| {
            let (context, wish) = (Context { step, tallies: &course.plan.tallies, prices }, course.wish(step.depth));
            let mut rule = self.pilot.step(self.kernel, context, &wish)?;
            if careful {
                rule.slip_hope = BOUNDLESS_HOPE;
            }
            Some(Level { context, rule, width: wish.width, kept: 0, raises: 0 })
        });
        let (Some(levels), kernel) = (levels.collect(), self.kernel) else { return ControlFlow::Continue(false) };
        self.marks.clear(parents.len());
        let mut stream = Stream {
            kernel,
            levels,
            buffers: &mut self.buffers,
            out: &mut self.next,
            marks: &mut self.marks,
            best: Value::MIN,
        };

        let cells = course.plan.cells();
        let first_depth = cells - course.plan.steps.len() + self.done;
        let (mut reported, mut fresh) = ([0; STAGE], vec![0; cells]);
        for start in (0..parents.len()).step_by(REPORT_EVERY) {
            let end = parents.len().min(start + REPORT_EVERY);
            for batch in (start..end).step_by(BATCH) {
                stream.feed((batch..end.min(batch + BATCH)).map(repriced));
            }
            if end == parents.len() {
                stream.finish();
            }
            for ((level, reported), fresh) in stream.levels.iter().zip(&mut reported).zip(&mut fresh[first_depth..]) {
                *fresh = (level.kept - std::mem::replace(reported, level.kept)) as u64;
            }
            if sink.progress(&fresh).is_break() {
                self.buffers = Buffers::new();
                return ControlFlow::Break(());
            }
        }
        let best = stream.best;
        if self.next.states().is_empty() {
            return ControlFlow::Continue(false);
        }
        self.trail.push(parents, self.last_stage, &mut self.marks);
        std::mem::swap(&mut self.layer, &mut self.next);
        (self.done, self.last_stage, self.best) = (self.done + length, length, best);
        ControlFlow::Continue(true)
    }
}
