//! One unit of the beam: a pass over the whole board under fresh luck, then some regrowing.

use std::sync::Arc;

use eii_format::{Board, verify};
use rand::Rng;

use super::course::{Course, Luck};
use super::learn::{self, Observation};
use super::plan::Plan;
use super::sweep::Sweep;
use super::{Beam, Passes, cut, gpu};
use crate::search::{Engine, Failure, Sink, Unit, UnitEnd};

/// A pass that ends within this many slips of a perfect board is followed by one that shuns slips.
const NEARLY_PERFECT: u32 = 4;

/// A unit regrows its board at this fraction of its width, unless that is too narrow to pay for
/// the making of a plan.
const REGROW_NARROWING: usize = 32;
const LEAST_REGROW_WIDTH: usize = 2000;

/// The noise of a pass that shuns nothing, and so would else give the same board every time.
const LONE_NOISE: f64 = 0.15;

/// What makes passes: the processor's sweep, or a GPU's.
pub(super) trait Runner {
    /// Runs the course to its end and returns its best board, or `None` if the sink stopped it.
    fn pass(&mut self, beam: &Beam, course: Course, sink: &mut dyn Sink) -> Result<Option<Board>, Failure>;
}

impl Runner for Sweep {
    fn pass(&mut self, beam: &Beam, course: Course, sink: &mut dyn Sink) -> Result<Option<Board>, Failure> {
        self.start(course)?;
        if self.advance(course, course.plan.steps.len(), sink)?.is_break() {
            return Ok(None);
        }
        let states = self.states();
        let best = states.iter().min_by_key(|state| state.slips()).expect("a beam is never empty");
        let board = self.board(course.plan, best);
        if let Some(keep) = beam.keep {
            // Fixed pieces may clash with one another, which no state counts.
            let slipless_score = verify(&beam.puzzle, &board).score + u32::from(best.slips());
            let kept = states.iter().filter(|state| slipless_score - u32::from(state.slips()) >= keep);
            kept.for_each(|state| sink.board(self.board(course.plan, state)));
        }
        Ok(Some(board))
    }
}

/// The beam's working memory for one thread.
pub struct BeamEngine<'a> {
    beam: &'a Beam,
    runner: Box<dyn Runner + 'a>,
}

impl<'a> BeamEngine<'a> {
    pub fn new(beam: &'a Beam) -> BeamEngine<'a> {
        match &beam.passes {
            Passes::Streamed => BeamEngine::with_runner(beam, Sweep::new(beam.kernel)),
            #[cfg(feature = "gpu")]
            Passes::OnGpu(card) => BeamEngine::with_runner(beam, gpu::card::Sweep::new(card)),
            Passes::LikeGpu => BeamEngine::with_runner(beam, gpu::plain::Sweep::default()),
        }
    }

    pub(super) fn with_runner(beam: &'a Beam, runner: impl Runner + 'a) -> BeamEngine<'a> {
        BeamEngine { beam, runner: Box::new(runner) }
    }

    fn score(&self, board: &Board) -> u32 {
        verify(&self.beam.puzzle, board).score
    }

    fn first_luck(&self, rng: &mut impl Rng) -> Luck {
        let Beam { settings, plan, .. } = self.beam;
        // Pins count as placed, so with many of them the steps to shun in are past.
        let shuns = plan.steps.get(2).is_some_and(|step| step.depth < settings.shun_until);
        Luck::draw(rng, if shuns { settings.noise } else { settings.noise.max(LONE_NOISE) }, settings.shun_until)
    }

    fn pass(&mut self, course: Course, sink: &mut dyn Sink) -> Result<Option<Board>, Failure> {
        self.runner.pass(self.beam, course, sink)
    }

    /// Lifts a part of a valid board that keeps the pins, and fills that and any holes again. The
    /// new board may be worse. `None` if the sink stopped it, or if the board is perfect.
    pub fn regrow(
        &mut self,
        board: &Board,
        width: usize,
        rng: &mut impl Rng,
        sink: &mut dyn Sink,
    ) -> Result<Option<Board>, Failure> {
        let Beam { puzzle, settings, plan, .. } = self.beam;
        let Some(cut) = cut::choose(board, settings.teeth, rng) else { return Ok(None) };
        let (mut fixed, pins) = (board.clone(), puzzle.pinned_board());
        cut.lifted.iter().for_each(|&cell| fixed.set(cell, pins.cells()[cell]));
        // Teeth too long for another corner leave the board as it is.
        let Ok(plan) = Plan::new(puzzle, Arc::clone(&plan.tallies), &fixed, &cut.order) else {
            return Ok(Some(board.clone()));
        };

        self.pass(Course { plan: &plan, ..self.beam.course(&Luck::draw(rng, LONE_NOISE, 0), width) }, sink)
    }

    /// Makes the unit's first pass, for what it has to teach.
    pub fn observe(&self, unit: &Unit) -> Result<Vec<Observation>, Failure> {
        let mut rng = unit.rng();
        let luck = self.first_luck(&mut rng);
        learn::observe(&mut Sweep::new(self.beam.kernel), self.beam.course(&luck, unit.width), &mut rng)
    }
}

impl Engine for BeamEngine<'_> {
    fn run(&mut self, unit: &Unit, sink: &mut dyn Sink) -> Result<UnitEnd, Failure> {
        let Beam { puzzle, settings, plan, .. } = self.beam;
        let mut rng = unit.rng();
        let luck = self.first_luck(&mut rng);
        let course = self.beam.course(&luck, unit.width);
        let Some(mut board) = self.pass(course, sink)? else { return Ok(UnitEnd::Stopped) };
        sink.board(board.clone());
        match puzzle.size().max_score() - self.score(&board) {
            _ if plan.steps.len() <= 1 => return Ok(UnitEnd::Exhausted),
            0 => return Ok(UnitEnd::Finished),
            1..=NEARLY_PERFECT => {
                let luck = &Luck::draw(&mut rng, LONE_NOISE, 0);
                let Some(board) = self.pass(Course { luck, strict: true, ..course }, sink)? else {
                    return Ok(UnitEnd::Stopped);
                };
                sink.board(board);
                return Ok(UnitEnd::Finished);
            }
            _ => {}
        }
        let width = unit.width / REGROW_NARROWING;
        let mut tries = if width < LEAST_REGROW_WIDTH { 0 } else { settings.regrows };
        while tries > 0 && self.score(&board) < puzzle.size().max_score() {
            let Some(regrown) = self.regrow(&board, width, &mut rng, sink)? else { return Ok(UnitEnd::Stopped) };
            tries -= 1;
            if self.score(&regrown) > self.score(&board) {
                sink.board(regrown.clone());
                tries = settings.regrows;
            }
            // An equal board is a fresh start for the next try.
            if self.score(&regrown) >= self.score(&board) {
                board = regrown;
            }
        }
        Ok(UnitEnd::Finished)
    }
}
