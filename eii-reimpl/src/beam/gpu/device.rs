//! One pass in whole layers. The processor prices each stage from a few of the beam's states, and
//! waits while the device makes it. Another thread's stage keeps a card busy meanwhile.

use std::cmp::Reverse;
use std::ops::Range;

use eii_format::Flaw;

use super::layout::PackedStep;
use super::sizes::{MOST_GPU_WIDTH, Sizes};
use crate::beam::pass::{LastLayer, Pass, Runner};
use crate::beam::state::{MoveId, State, Value};
use crate::beam::value::prices::Prices;
use crate::beam::value::revaluation::Revaluation;
use crate::search::{Failure, Sink};

/// All that a device is told of a stage.
pub struct Stage<'a> {
    pub number: usize,
    /// One for each step, and one more that has only parents.
    pub steps: &'a [PackedStep],
    /// One for each step.
    pub prices: Vec<Prices<'a>>,
    /// If an epoch starts here: how the parents are valued anew, and the new value that counts as 0.
    pub revaluation: Option<(Revaluation, Value)>,
    pub is_last: bool,
}

/// What a device tells of a stage.
pub struct StageResult {
    /// The states that each step kept.
    pub counts: Vec<u32>,
    /// The scouts, or after the last stage the best states, in no set order.
    pub shown: Vec<State>,
    /// After the last stage, its states by their slips, from the fewest.
    pub by_slips: Vec<u64>,
}

/// A card, or its plain twin.
pub trait Device {
    fn start(&mut self, sizes: &Sizes, root: &State) -> Result<(), Failure>;

    /// Makes a stage. A device that is slow at it asks `go_on` meanwhile, and gives `None` if refused.
    fn advance(&mut self, stage: &Stage, go_on: &mut dyn FnMut() -> bool) -> Result<Option<StageResult>, Failure>;

    /// Every move of each state that the last of these stages showed.
    fn paths(&mut self, stages: &[Range<usize>]) -> Result<Vec<Vec<MoveId>>, Failure>;
}

impl<'a> Stage<'a> {
    /// Prices a stage, whose parents these scouts stand for.
    pub fn new(pass: Pass<'a>, sizes: &'a Sizes, number: usize, mut scouts: Vec<State>) -> Stage<'a> {
        scouts.sort_unstable_by_key(|state| state.unused);
        let turns = &sizes.stages[number];
        let revaluation = pass.revaluation(turns).map(|revaluation| {
            let origin = scouts.iter().map(|state| Value::from(state.value) + revaluation.gain(state)).max();
            (revaluation, origin.unwrap_or(0))
        });
        let (steps, prices) = (
            &sizes.steps[turns.start..=turns.end],
            pass.prices(turns.start, turns.len(), &scouts, &pass.plan.root.unused),
        );
        Stage { number, steps, prices, revaluation, is_last: number + 1 == sizes.stages.len() }
    }
}

impl<D: Device> Runner for D {
    fn run(&mut self, pass: Pass, sink: &mut dyn Sink) -> Result<Option<LastLayer>, Failure> {
        Failure::unless_width_within(pass.width, MOST_GPU_WIDTH)?;
        let (plan, sizes) = (pass.plan, Sizes::new(pass));
        if plan.steps.is_empty() {
            return Ok(Some(LastLayer { best: plan.board(&[]), counts: vec![1] }));
        }
        self.start(&sizes, &plan.root)?;
        let (mut scouts, mut kept, mut last_counts, mut made) = (vec![plan.root], vec![1], Vec::new(), 0);
        for (number, turns) in sizes.stages.iter().enumerate() {
            let (stage, mut nodes) = (Stage::new(pass, &sizes, number, scouts), vec![0; plan.cells()]);
            let result = self.advance(&stage, &mut || sink.progress(&nodes).is_continue())?;
            let Some(StageResult { counts, shown, by_slips }) = result else { return Ok(None) };
            for (turn, count) in turns.clone().zip(counts) {
                nodes[plan.fixed_pieces() + turn] = count.into();
                kept.push(count.into());
            }
            if sink.progress(&nodes).is_break() {
                return Ok(None);
            }
            (scouts, last_counts, made) = (shown, by_slips, number + 1);
            // A device slips where the beam would die, and a scan has ended there.
            if plan.flaw == Flaw::End && scouts.iter().all(|scout| scout.slips() > 0) {
                break;
            }
        }
        let mut paths = self.paths(&sizes.stages[..made])?;
        paths.retain(|path| path.iter().all(|&id| usize::from(id / 4) < plan.cells()));
        if plan.flaw == Flaw::End {
            paths.iter_mut().for_each(|path| path.truncate(plan.steps_without_slip(path)));
        }
        let path = paths.into_iter().min_by_key(|path| (Reverse(path.len()), path.clone()));
        let path = path.ok_or_else(|| Failure::Gpu("a pass ended with no board".to_owned()))?;
        if plan.flaw == Flaw::End {
            last_counts = kept[..=path.len()].iter().rev().copied().collect();
        }
        Ok(Some(LastLayer { best: plan.board(&path), counts: last_counts }))
    }
}
