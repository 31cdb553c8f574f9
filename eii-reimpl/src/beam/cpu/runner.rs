//! One pass of the beam on the processor, stage by stage.

use std::ops::{ControlFlow, Range};

use eii_format::{Board, Flaw};

use super::ancestry::{Ancestry, Marks};
use super::intake::{Intake, Parents, capacity};
use super::kernel::Kernel;
use super::rows::{self, Halt};
use super::snapshot::Snapshot;
use super::stream;
use crate::beam::ending::Ending;
use crate::beam::hook::Hook;
use crate::beam::layer::Layer;
use crate::beam::pass::{LEAST_ROOTS, LastLayer, Pass, Runner};
use crate::beam::state::{MoveId, STAGE, State, Value, count_by_slips, fixed};
use crate::piece_set::PieceSet;
use crate::search::{Failure, Sink, Unit};

/// The widest beam that is chosen unasked: wider ones gain little for their memory.
pub const BEST_WIDTH: usize = 4_000_000;

/// States are numbered in 32 bits.
pub const MOST_WIDTH: usize = 1 << 30;

/// Three layers with room to spare, and the ancestry.
const BYTES_PER_WIDTH: u64 = 9 * size_of::<State>() as u64 / 2 + 64;
const BYTES_PER_THREAD: u64 = 12 << 20;

/// A hook's bonus counts down to this many nats under the best one, which is past the range of any value.
const WIDEST_BONUS: f64 = 1e4;

/// The most memory that one thread takes at that width.
pub fn memory_for(width: u64) -> u64 {
    width.saturating_mul(BYTES_PER_WIDTH).saturating_add(BYTES_PER_THREAD)
}

/// The widest beam that one thread can run in that much memory.
pub fn width_within(bytes: u64) -> usize {
    (bytes.saturating_sub(BYTES_PER_THREAD) / BYTES_PER_WIDTH).clamp(1, MOST_WIDTH as u64) as usize
}

/// One thread's memory, and the state of its latest pass.
pub struct Processor {
    kernel: Kernel,
    layer: Layer,
    next: Layer,
    buffers: stream::Buffers,
    row_buffers: Box<rows::Buffers>,
    marks: Marks,
    so_far: Progress,
    /// The layer at the pass's fork, and how that came about, once the pass has been there.
    fork_layer: Layer,
    until_fork: Option<Progress>,
}

/// How a layer came about.
#[derive(Clone, Default)]
struct Progress {
    ancestry: Ancestry,
    /// The steps made, and how many of the last ones are in each state's path.
    done: usize,
    last_stage: usize,
    /// The best value in the layer, and the pieces that any of its states has left.
    best: Value,
    alive: PieceSet,
    /// The states that each step has kept. Within a row, only those that end it count.
    kept: Vec<u64>,
    /// Whether a stream has passed over any move.
    has_cut: bool,
    has_died: bool,
    /// The depths of the layers that a hook was shown.
    shown: Vec<usize>,
    /// Whether this is the second ending.
    is_second: bool,
}

/// The hook that is shown a pass's layers, if there is one, and their unit.
type Hooked<'a> = Option<(&'a Hook, &'a Unit)>;

/// How a stage is made.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Row,
    Stream,
    /// A stream in which every parent looks for slips, however futile that seems.
    Careful,
}

/// How a thorough pass ended.
pub struct Sweep {
    /// The best board, unless every state had too many slips.
    pub best: Option<Board>,
    /// Whether it had room for every state, so that there is no better board.
    pub is_proof: bool,
}

impl Processor {
    pub fn new(kernel: Kernel) -> Processor {
        let (layer, next, marks, so_far, fork_layer, until_fork) = Default::default();
        let (buffers, row_buffers) = (stream::Buffers::new(), bytemuck::zeroed_box());
        Processor { kernel, layer, next, buffers, row_buffers, marks, so_far, fork_layer, until_fork }
    }

    pub fn start(&mut self, pass: Pass) -> Result<(), Failure> {
        Failure::unless_width_within(pass.width, MOST_WIDTH)?;
        self.layer.reset(capacity(pass.width))?;
        self.layer.extend(&[pass.plan.root]);
        self.so_far = Progress { alive: pass.plan.root.unused, ..Progress::default() };
        self.until_fork = None;
        Ok(())
    }

    /// Whether every step is made, or no state could go on.
    pub fn has_ended(&self, pass: Pass) -> bool {
        self.so_far.has_died || self.so_far.done == pass.plan.steps.len()
    }

    /// Makes the rest of the pass and shows the hook its layers, unless the sink or the hook stops it.
    fn run_to_end(&mut self, pass: Pass, hooked: Hooked, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Failure> {
        while !self.has_ended(pass) {
            let first_ahead = if self.done() == 0 { 0 } else { pass.plan.fixed_pieces() + self.done() + 1 };
            if self.next_stage(pass, sink)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let depth = pass.plan.fixed_pieces() + self.done();
            if let Some((hook, &unit)) = hooked.filter(|(hook, _)| hook.is_due(first_ahead..=depth)) {
                let Progress { ancestry, last_stage, shown, is_second, .. } = &self.so_far;
                let mut layer = Snapshot::new(pass.plan, unit, shown.clone(), self.states(), ancestry, *last_stage);
                layer.ending = usize::from(*is_second);
                let ControlFlow::Continue(bonuses) = (hook.function)(layer) else { return Ok(ControlFlow::Break(())) };
                bonuses.map_or(Ok(()), |bonuses| self.add_to_values(&bonuses))?;
                self.so_far.shown.push(depth);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Makes the pass. `None` if the sink or the hook stopped it.
    pub fn run_hooked(
        &mut self,
        pass: Pass,
        hooked: Hooked,
        sink: &mut dyn Sink,
    ) -> Result<Option<LastLayer>, Failure> {
        self.start(pass)?;
        Ok(self.run_to_end(pass, hooked, sink)?.continue_value().map(|()| self.last_layer(pass, sink)))
    }

    /// Goes back to the fork of the pass that has just ended, and makes the second ending from there.
    pub fn end_again(
        &mut self,
        (pass, ending): (Pass, &Ending),
        hooked: Hooked,
        sink: &mut dyn Sink,
    ) -> Result<Option<LastLayer>, Failure> {
        let pass = Pass { plan: &ending.plan, terms: &ending.terms, ..pass };
        self.so_far = self.until_fork.take().expect("a pass that may slip gets past its fork");
        std::mem::swap(&mut self.layer, &mut self.fork_layer);
        let valuation = pass.valuation(&(0..ending.fork));
        valuation.update(&ending.switch, &pass.plan.tallies, pass.first_slip(), self.layer.states_mut());
        Ok(self.run_to_end(pass, hooked, sink)?.continue_value().map(|()| self.last_layer(pass, sink)))
    }

    /// Only the differences count, so the best value stays where it is.
    fn add_to_values(&mut self, bonuses: &[f64]) -> Result<(), Failure> {
        let states = self.layer.states_mut();
        if bonuses.len() != states.len() || !bonuses.iter().all(|bonus| bonus.is_finite()) {
            let count = states.len();
            return Err(Failure::BadArgument(format!("a hook must give a finite number for each of {count} states")));
        }
        let top = bonuses.iter().copied().fold(f64::MIN, f64::max);
        let raised =
            |(state, bonus): (&State, &f64)| Value::from(state.value) + fixed((bonus - top).max(-WIDEST_BONUS));
        let values = Vec::from_iter(states.iter().zip(bonuses).map(raised));
        let old_best = states.iter().map(|state| Value::from(state.value)).max();
        let shift = old_best.zip(values.iter().max()).map_or(0, |(old, new)| old - new);
        for (state, value) in states.iter_mut().zip(values) {
            state.value = (value + shift).max(i16::MIN.into()) as i16;
        }
        Ok(())
    }

    /// Makes a thorough pass. `None` if the sink stopped it.
    pub fn sweep(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<Option<Sweep>, Failure> {
        self.start(pass)?;
        Ok(self.run_to_end(pass, None, sink)?.continue_value().map(|()| {
            let has_board = !self.so_far.has_died || pass.plan.flaw == Flaw::End;
            Sweep { best: has_board.then(|| self.report_boards(pass, sink)), is_proof: !self.so_far.has_cut }
        }))
    }

    /// How a pass that has ended did.
    pub fn last_layer(&self, pass: Pass, sink: &mut dyn Sink) -> LastLayer {
        let counts = match pass.plan.flaw {
            Flaw::End => self.so_far.kept.iter().rev().copied().chain([1]).collect(),
            _ => count_by_slips(self.states()),
        };
        LastLayer { best: self.report_boards(pass, sink), counts }
    }

    /// Gives the sink the boards that the pass is to keep, and returns the best.
    fn report_boards(&self, pass: Pass, sink: &mut dyn Sink) -> Board {
        let (states, board_of) = (self.states().iter().zip(0..), |state| pass.plan.board(&self.path_to(state)));
        let (best, place) = states.clone().min_by_key(|(state, _)| state.slips()).expect("a beam is never empty");
        let board = board_of(best);
        if let Some(keep) = pass.keep {
            // Fixed pieces may clash with one another, which no state counts.
            let slipless_merit = pass.plan.goal.merit(&board) + u32::from(best.slips());
            for (state, place) in states.filter(|(state, _)| slipless_merit - u32::from(state.slips()) >= keep) {
                self.report_ancestors(pass, state, place, sink);
                sink.board(board_of(state));
            }
        }
        self.report_ancestors(pass, best, place, sink);
        board
    }

    fn report_ancestors(&self, pass: Pass, state: &State, place: u32, sink: &mut dyn Sink) {
        if !self.so_far.shown.is_empty() {
            let places = self.so_far.ancestry.places(state).chain([(self.so_far.done, place)]);
            // A depth names one layer of a unit, which past the fork is that of the first ending.
            let last = pass.fork.filter(|_| self.so_far.is_second).unwrap_or(usize::MAX);
            let fixed = pass.plan.fixed_pieces();
            let by_depth = places.filter(|&(done, _)| done <= last).map(|(done, place)| (fixed + done, place));
            sink.ancestors(&by_depth.filter(|(depth, _)| self.so_far.shown.contains(depth)).collect());
        }
    }

    /// Makes one stage, which is a whole row where that can be. If no state gets through it, it makes a shorter one and
    /// then one step. If none can make that, the pass has ended.
    pub fn next_stage(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<ControlFlow<()>, Failure> {
        let first = self.so_far.done;
        let row = pass.rows().find(|row| row.start == first).filter(|_| self.states().len() >= LEAST_ROOTS);
        let stops = pass.rows().map(|row| row.start).chain(pass.fork).filter(|&stop| stop > first);
        let end = stops.fold(first + pass.stage_length(first), usize::min);
        let streams = [(first..end, Way::Stream), (first..first + 1, Way::Careful)];
        for (stage, way) in row.map(|row| (row, Way::Row)).into_iter().chain(streams) {
            self.next.reset(capacity(pass.width))?;
            match self.stage(pass, stage, way, sink) {
                ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
                ControlFlow::Continue(true) => return Ok(ControlFlow::Continue(())),
                ControlFlow::Continue(false) => {}
            }
        }
        self.so_far.has_died = true;
        Ok(ControlFlow::Continue(()))
    }

    /// The steps made.
    pub fn done(&self) -> usize {
        self.so_far.done
    }

    pub fn states(&self) -> &[State] {
        self.layer.states()
    }

    /// Every move that led to one of those states.
    pub fn path_to(&self, state: &State) -> Vec<MoveId> {
        self.so_far.ancestry.path_to(state, self.so_far.last_stage)
    }

    /// Takes the beam through these steps, if any state gets that far.
    fn stage(&mut self, pass: Pass, stage: Range<usize>, way: Way, sink: &mut dyn Sink) -> ControlFlow<(), bool> {
        let parents = &Parents::new(pass, &stage, self.layer.states(), (self.so_far.best, self.so_far.alive));
        self.marks.clear(parents.states.len());
        let mut intake = Intake::new(pass, &stage, (&mut self.next, &mut self.marks), sink);
        if way != Way::Row {
            let steps = (pass, &stage, way == Way::Careful);
            self.so_far.has_cut |= stream::run(steps, self.kernel, &mut self.buffers, parents, &mut intake)?;
        } else if let ControlFlow::Break(halt) =
            rows::lay((pass, &stage), self.kernel, &mut self.row_buffers, parents, &mut intake)
        {
            return if matches!(halt, Halt::Stopped) { ControlFlow::Break(()) } else { ControlFlow::Continue(false) };
        }
        intake.report()?;
        let Intake { best, alive, made, halves, .. } = intake;
        if self.next.states().is_empty() {
            return ControlFlow::Continue(false);
        }
        let so_far = &mut self.so_far;
        let is_fork = pass.fork == Some(stage.start) && !so_far.is_second;
        if is_fork {
            self.until_fork = Some(Progress { is_second: true, ..so_far.clone() });
        }
        so_far.kept.extend(made);
        so_far.ancestry.push(parents.states, so_far.last_stage, &mut self.marks);
        (so_far.done, so_far.last_stage, so_far.best, so_far.alive) = (stage.end, stage.len(), best, alive);
        if way == Way::Row {
            so_far.ancestry.push_halves(halves);
            so_far.last_stage -= STAGE;
        }
        std::mem::swap(&mut self.layer, &mut self.next);
        if is_fork {
            std::mem::swap(&mut self.next, &mut self.fork_layer);
        }
        ControlFlow::Continue(true)
    }
}

impl Runner for Processor {
    fn run(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<Option<LastLayer>, Failure> {
        self.run_hooked(pass, None, sink)
    }
}
