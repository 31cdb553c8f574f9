//! One pass of the beam over a plan, stage by stage.

use std::ops::ControlFlow;

use eii_constants::BeamSettings;
use eii_format::Board;

use super::kernel::{BATCH, Context, Kernel, LOWEST, Prices};
use super::layer::Layer;
use super::pilot::{BOUNDLESS_HOPE, Pilot, Wish, sample_size, spread};
use super::plan::Plan;
use super::state::{Luck, STAGE, State, Value, WEIGHT_UNIT, fixed, narrowed};
use super::stream::{Buffers, Level, Stream, capacity};
use super::trail::{Marks, Trail};
use crate::search::{OutOfMemory, Sink};

/// The parents fed between two reports of progress.
const REPORT_EVERY: usize = 256 * BATCH;

/// What a cell that no piece fits is worth against one that a piece fits, without and with slips.
const NO_FIT: [f64; 2] = [0.02, 0.08];

/// How much of a look-ahead's count the colour term has paid for: 1 in theory, a little more by trial.
const SUPPLY_PAID: f64 = 1.2;

/// One pass to make.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub plan: &'a Plan,
    pub settings: &'a BeamSettings,
    pub luck: &'a Luck,
    pub width: usize,
}

/// The prices that the values of a layer were reckoned under.
#[derive(Clone, Copy, Default)]
struct Basis {
    slip: Value,
    /// The value of one step of weight, in 256ths.
    weight_share: Value,
}

impl Course<'_> {
    fn basis(&self, depth: f64) -> Basis {
        let weight_share = fixed(256.0 * self.settings.weight_share.at(depth) / WEIGHT_UNIT);
        Basis { slip: fixed(self.settings.slip_cost.at(depth)), weight_share }
    }

    fn prices(&self, basis: Basis, depth: f64) -> Prices {
        let (lookahead, noise) = (self.settings.lookahead, self.settings.noise.at(depth));
        let weights = self.settings.weights.as_deref().unwrap_or_default();
        let weight: [i16; 256] = std::array::from_fn(|piece| {
            weights.get(piece).map_or(0, |weight| libm::round(weight * WEIGHT_UNIT) as i16)
        });
        // Centred on a usual supply, so that the terms fit a byte.
        let by_fits = |none: f64| std::array::from_fn(|fits| fixed(lookahead * (libm::log(fits as f64 + none) + 5.0)));
        Prices {
            slip: basis.slip,
            weight,
            bonus: std::array::from_fn(|piece| {
                (((Value::from(weight[piece]) * basis.weight_share + 128) >> 8) + fixed(noise * self.luck[piece]))
                    as i16
            }),
            by_fits: NO_FIT.map(by_fits),
            supply_share: (256.0 * lookahead * SUPPLY_PAID) as Value,
            first_slip: self.settings.first_slip,
        }
    }

    fn wish(&self, depth: usize) -> Wish {
        let settings = self.settings;
        Wish {
            width: ((self.width as f64 * settings.width_share.at(depth as f64)) as usize).max(1),
            most_slips: match (depth >= settings.first_slip, depth >= settings.first_double_slip) {
                (false, _) => 0,
                (true, false) => 1,
                (true, true) => 4,
            },
            hope_deviations: settings.slip_hope,
        }
    }
}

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
    basis: Basis,
    best: Value,
}

impl Sweep {
    pub fn new(kernel: Kernel) -> Sweep {
        let (layer, next, marks, trail, basis) = Default::default();
        let (pilot, buffers) = (Pilot::new(), Buffers::new());
        Sweep { kernel, layer, next, pilot, buffers, marks, trail, done: 0, last_stage: 0, basis, best: 0 }
    }

    pub fn start(&mut self, course: Course) -> Result<(), OutOfMemory> {
        self.layer.reset(capacity(course.width))?;
        self.layer.extend(&[course.plan.root]);
        (self.trail, self.done, self.last_stage, self.best) = Default::default();
        Ok(())
    }

    /// Goes on until `steps` are made, unless the sink stops it.
    pub fn advance(
        &mut self,
        course: Course,
        steps: usize,
        sink: &mut dyn Sink,
    ) -> Result<ControlFlow<()>, OutOfMemory> {
        while self.done < steps {
            // A careful single step never comes out empty, as the pilot's own states pass it.
            for (length, careful) in [(STAGE.min(steps - self.done), false), (1, true)] {
                self.next.reset(capacity(course.width))?;
                match self.stage(course, length, careful, sink) {
                    ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
                    ControlFlow::Continue(true) => break,
                    ControlFlow::Continue(false) => assert!(!careful, "the beam died"),
                }
            }
        }
        Ok(ControlFlow::Continue(()))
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
        let middle = (steps[0].depth + steps[length - 1].depth) as f64 / 2.0;
        let basis = course.basis(middle);
        let prices = course.prices(basis, middle);
        let parents = self.layer.states();
        let (old, best, first) = (self.basis, self.best, parents[0]);
        let repriced = |index: usize| {
            let state = &parents[index];
            let weight = Value::from(state.weight.wrapping_sub(first.weight)) * (basis.weight_share - old.weight_share);
            let slips = (Value::from(state.slips()) - Value::from(first.slips())) * (basis.slip - old.slip);
            let value = narrowed((Value::from(state.value) - best + (weight >> 8) - slips).max(LOWEST / 4));
            State { value, ancestor: index as u32, ..*state }
        };

        let sample = sample_size(course.wish(steps[0].depth).width);
        self.pilot.start(spread(parents.len(), sample).map(repriced), parents.len());
        let levels = steps.iter().map(|step| {
            let (context, wish) =
                (Context { step, tallies: &course.plan.tallies, prices: &prices }, course.wish(step.depth));
            let mut rule = self.pilot.step(self.kernel, context, &wish);
            if careful {
                rule.slip_hope = BOUNDLESS_HOPE;
            }
            Level { context, rule, width: wish.width, kept: 0, raises: 0 }
        });
        let (kernel, levels) = (self.kernel, levels.collect());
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
        (self.done, self.last_stage, self.basis, self.best) = (self.done + length, length, basis, best);
        ControlFlow::Continue(true)
    }
}
