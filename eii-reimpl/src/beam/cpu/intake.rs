//! What a stage takes and what it gives: its parents, valued anew, and the layer that it fills.

use std::ops::{ControlFlow, Range};

use super::ancestry::{Link, Marks};
use super::kernel::BATCH;
use crate::beam::layer::Layer;
use crate::beam::pass::Pass;
use crate::beam::sample::{evenly, nth_best};
use crate::beam::state::{LOWEST, NAT, State, Value};
use crate::beam::value::revaluation::Revaluation;
use crate::piece_set::PieceSet;
use crate::search::Sink;

/// The states handled between two reports. A few parents can fill a whole layer, so counting parents would not do.
const REPORT_EVERY: usize = 1 << 16;

/// The states that a layer must have room for, as a stage's thresholds are only estimates.
pub fn capacity(width: usize) -> usize {
    width.saturating_add(width / 2).saturating_add(2 * BATCH)
}

/// The layer that a stage starts from.
pub struct Parents<'a> {
    pub states: &'a [State],
    /// The pieces that any of them has left.
    pub alive: PieceSet,
    revaluation: Option<Revaluation>,
    origin: Value,
}

impl<'a> Parents<'a> {
    /// `best` is the best of their values.
    pub fn new(pass: Pass, stage: &Range<usize>, states: &'a [State], (best, alive): (Value, PieceSet)) -> Parents<'a> {
        let parents = Parents { states, alive, revaluation: pass.revaluation(stage), origin: 0 };
        Parents { origin: best + parents.gain(&states[0]), ..parents }
    }

    #[inline(always)]
    fn gain(&self, state: &State) -> Value {
        self.revaluation.as_ref().map_or(0, |revaluation| revaluation.gain(state))
    }

    /// A parent's value, as the stage starts from it.
    #[inline(always)]
    pub fn value(&self, state: &State) -> i16 {
        (Value::from(state.value) + self.gain(state) - self.origin).clamp(LOWEST / 4, -LOWEST / 4) as i16
    }

    /// The parent at that place, with that value.
    #[inline(always)]
    pub fn get(&self, place: usize) -> State {
        let state = &self.states[place];
        State { value: self.value(state), ancestor: place as u32, ..*state }
    }
}

/// The layer that a stage fills, and its account of the work.
pub struct Intake<'a> {
    layer: &'a mut Layer,
    /// The states that the layer is meant to hold.
    pub width: usize,
    /// The parents of the states that were stored.
    pub marks: &'a mut Marks,
    /// The ancestors that a row has made of the first halves of its moves.
    pub halves: Vec<Link>,
    /// The best value in the layer, and the pieces that any of its states has left.
    pub best: Value,
    pub alive: PieceSet,
    /// By step of the stage, the states that it has made. A row counts each of its states at every step.
    pub made: Vec<u64>,
    sink: &'a mut dyn Sink,
    /// The depth of the stage's first step, and by depth what the sink has been told.
    first_depth: usize,
    reported: Vec<u64>,
    unreported: usize,
}

impl<'a> Intake<'a> {
    pub fn new(
        pass: Pass,
        stage: &Range<usize>,
        (layer, marks): (&'a mut Layer, &'a mut Marks),
        sink: &'a mut dyn Sink,
    ) -> Intake<'a> {
        let (first_depth, reported) = (pass.plan.fixed_pieces() + stage.start, vec![0; pass.plan.cells()]);
        let (width, made) = (pass.limits(pass.plan.steps[stage.end - 1].depth).width, vec![0; stage.len()]);
        let (halves, alive) = Default::default();
        Intake {
            layer,
            width,
            marks,
            halves,
            best: Value::MIN,
            alive,
            made,
            sink,
            first_depth,
            reported,
            unreported: 0,
        }
    }

    /// Adds states to the layer. If that had to be cut back, it returns how much stricter the stage should be.
    #[inline(always)]
    pub fn store(&mut self, states: &[State]) -> Value {
        let mut raise = 0;
        for states in states.chunks(BATCH) {
            if self.layer.states().len() + states.len() > capacity(self.width) {
                thin(self.layer, self.width);
                raise += NAT / 4;
            }
            self.layer.extend(states);
            (self.best, self.alive) = states.iter().fold((self.best, self.alive), |(best, alive), state| {
                (best.max(state.value.into()), alive.or(&state.unused))
            });
        }
        raise
    }

    /// Counts states that were handled, and reports every few milliseconds. The sink may stop the stage.
    pub fn count(&mut self, handled: usize) -> ControlFlow<()> {
        self.unreported += handled;
        if self.unreported < REPORT_EVERY { ControlFlow::Continue(()) } else { self.report() }
    }

    pub fn report(&mut self) -> ControlFlow<()> {
        let mut fresh = vec![0; self.reported.len()];
        for (depth, &made) in (self.first_depth..).zip(&self.made) {
            fresh[depth] = made - std::mem::replace(&mut self.reported[depth], made);
        }
        self.unreported = 0;
        self.sink.progress(&fresh)
    }
}

/// Cuts a full layer back to its width.
fn thin(layer: &mut Layer, width: usize) {
    let states = layer.states();
    let mut values: Vec<Value> = evenly(states.len(), 4096).map(|index| states[index].value.into()).collect();
    let share = values.len() * width / states.len();
    let cut = nth_best(&mut values, share).unwrap_or(Value::MIN);
    // Ties could leave it as full as before, and must not push out better states.
    let better = states.iter().filter(|state| Value::from(state.value) > cut).count();
    let mut room = [width.saturating_sub(better), width + width / 4];
    layer.retain(|state| {
        let room = &mut room[usize::from(Value::from(state.value) > cut)];
        let keep = Value::from(state.value) >= cut && *room > 0;
        *room -= usize::from(keep);
        keep
    });
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn ties_do_not_push_out_the_best_state() {
        let mut layer = Layer::default();
        layer.reset(capacity(100)).unwrap();
        layer.extend(&[State::zeroed(); 200]);
        layer.extend(&[State { value: 9, ..State::zeroed() }]);
        thin(&mut layer, 100);
        assert_eq!((layer.states().len(), layer.states().last().unwrap().value), (100, 9));
    }
}
