//! One pass. The processor prices each stage from a few of the beam's states, and waits while the
//! machine makes it; another thread's stage fills the gap.

use std::ops::Range;

use eii_format::Board;

use super::layout::Step;
use super::outline::Outline;
use super::tables::Tables;
use crate::beam::Beam;
use crate::beam::course::Course;
use crate::beam::engine::Runner;
use crate::beam::state::{MoveId, State};
use crate::search::{Failure, Sink};

/// All that a machine is told of a stage.
pub struct Stage {
    pub number: usize,
    /// One for each step, and one more that has only parents.
    pub steps: Vec<Step>,
    /// The tables that the steps name.
    pub words: Vec<u32>,
    pub is_last: bool,
}

/// What a machine tells of a stage.
pub struct Made {
    /// The states that each step kept.
    pub counts: Vec<u32>,
    /// The scouts, or after the last stage the best states, in no set order.
    pub shown: Vec<State>,
}

/// A card, or its plain twin.
pub trait Machine {
    fn start(&mut self, outline: &Outline, root: &State) -> Result<(), Failure>;

    fn advance(&mut self, stage: &Stage) -> Result<Made, Failure>;

    /// Every move of each state that the last of these stages showed.
    fn paths(&mut self, stages: &[Range<usize>]) -> Result<Vec<Vec<MoveId>>, Failure>;
}

impl Stage {
    /// Prices a stage, whose parents these scouts stand for.
    pub fn new(course: Course, outline: &Outline, number: usize, mut scouts: Vec<State>) -> Stage {
        scouts.sort_unstable_by_key(|state| state.unused);
        let turns = outline.stages[number].clone();
        let (mut steps, mut tables) = (outline.steps[turns.start..=turns.end].to_vec(), Tables::new());
        let prices = course.prices(turns.start, turns.len(), &scouts);
        tables.revalue(course, turns.start, &scouts, &mut steps[0]);
        for ((step, prices), out) in course.plan.steps[turns].iter().zip(&prices).zip(&mut steps) {
            tables.price(step, &course.plan.tallies, prices, out);
        }
        Stage { number, steps, words: tables.words, is_last: number + 1 == outline.stages.len() }
    }

    /// The steps that make children.
    pub fn making(&self) -> &[Step] {
        &self.steps[..self.steps.len() - 1]
    }
}

impl<M: Machine> Runner for M {
    fn pass(&mut self, _: &Beam, course: Course, sink: &mut dyn Sink) -> Result<Option<Board>, Failure> {
        let (plan, outline) = (course.plan, Outline::new(course));
        if plan.steps.is_empty() {
            return Ok(Some(plan.board(&[])));
        }
        self.start(&outline, &plan.root)?;
        let mut scouts = vec![plan.root];
        for (number, turns) in outline.stages.iter().enumerate() {
            let Made { counts, shown } = self.advance(&Stage::new(course, &outline, number, scouts))?;
            let mut nodes = vec![0; plan.cells()];
            for (turn, count) in turns.clone().zip(counts) {
                nodes[plan.cells() - plan.steps.len() + turn] = count.into();
            }
            if sink.progress(&nodes).is_break() {
                return Ok(None);
            }
            scouts = shown;
        }
        let best = self.paths(&outline.stages)?.into_iter().min();
        let is_sound = |path: &Vec<MoveId>| path.iter().all(|&id| usize::from(id / 4) < plan.cells());
        let path = best.filter(is_sound).ok_or_else(|| Failure::Gpu("a pass ended with no board".to_owned()))?;
        Ok(Some(plan.board(&path)))
    }
}
