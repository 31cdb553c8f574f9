//! One stage of the whole beam: depth first over small batches, under thresholds fixed in advance,
//! so that a state passes through main memory once a stage rather than once a cell.

use std::ops::{ControlFlow, Range};

use super::intake::{Intake, Parents};
use super::kernel::{BATCH, Children, Kernel, NO_FUTILITY, Threshold};
use super::pilot::{Pilot, sample_size};
use crate::beam::pass::Pass;
use crate::beam::sample::evenly;
use crate::beam::state::{LOWEST, NAT, STAGE, State};
use crate::beam::value::prices::Prices;

/// One step of the stage.
struct Level<'a> {
    prices: &'a Prices<'a>,
    threshold: Threshold,
    width: usize,
    /// The times that the threshold was raised because the pilot set it far too low.
    raises: usize,
    /// Whether a batch had more children than there was room for.
    overflowed: bool,
}

/// The buffers, which outlive a stage.
pub struct Buffers {
    pilot: Pilot,
    children: Children,
    /// The parents that wait for each level, then the states that the last one made.
    waiting: [Vec<State>; STAGE + 1],
}

impl Buffers {
    pub fn new() -> Buffers {
        Buffers { pilot: Pilot::new(), children: Children::new(), waiting: Default::default() }
    }
}

/// Takes the parents through the steps of a stage, and returns whether any move was passed over. If `careful`, every
/// parent looks for slips, however futile that seems.
pub fn run(
    (pass, stage, careful): (Pass, &Range<usize>, bool),
    kernel: Kernel,
    buffers: &mut Buffers,
    parents: &Parents,
    intake: &mut Intake,
) -> ControlFlow<(), bool> {
    let (prices, count) = (pass.prices(stage.start, stage.len(), parents.states, &parents.alive), parents.states.len());
    let sample = sample_size(pass.limits(prices[0].step.depth).width);
    buffers.waiting.iter_mut().for_each(Vec::clear);
    buffers.pilot.start(evenly(count, sample).map(|place| parents.get(place)), count);
    let levels = prices.iter().map(|prices| {
        let limits = pass.limits(prices.step.depth);
        let mut threshold = buffers.pilot.step(kernel, prices, &limits);
        if careful {
            threshold.margin = NO_FUTILITY;
        }
        Level { prices, threshold, width: limits.width, raises: 0, overflowed: false }
    });
    let mut stream = Stream { kernel, levels: levels.collect(), buffers, intake };
    for batch in (0..count).step_by(BATCH) {
        stream.buffers.waiting[0].extend((batch..count.min(batch + BATCH)).map(|place| parents.get(place)));
        stream.drain(0, BATCH)?;
    }
    (0..stage.len()).try_for_each(|level| stream.drain(level, 1))?;
    let slips_at_need = pass.limits(0).most_slips_at_need;
    let cuts = |it: &Level| it.overflowed || it.threshold.cut > LOWEST || it.threshold.most_slips < slips_at_need;
    ControlFlow::Continue(stream.levels.iter().any(cuts))
}

struct Stream<'a, 'b> {
    kernel: Kernel,
    levels: Vec<Level<'a>>,
    buffers: &'a mut Buffers,
    intake: &'a mut Intake<'b>,
}

impl Stream<'_, '_> {
    /// Runs the level's waiting parents while there are at least `least` of them.
    fn drain(&mut self, at: usize, least: usize) -> ControlFlow<()> {
        if at == self.levels.len() {
            self.store();
            return ControlFlow::Continue(());
        }
        while self.buffers.waiting[at].len() >= least {
            let Buffers { children, waiting, .. } = &mut *self.buffers;
            let [parents, grown, ..] = &mut waiting[at..] else {
                unreachable!("there is a buffer past the last level")
            };
            let (level, start) = (&mut self.levels[at], parents.len().saturating_sub(BATCH));
            self.kernel.expand(level.prices, level.threshold, &parents[start..], children);
            level.overflowed |= children.list.len() > 4 * level.width;
            children.list.truncate(4 * level.width);
            let before = grown.len();
            self.kernel.grow(level.prices, &parents[start..], &children.list, grown);
            parents.truncate(start);
            self.intake.made[at] += (grown.len() - before) as u64;
            if self.intake.made[at] as usize > level.width * (4 + level.raises) / 2 {
                level.threshold.cut += NAT / 2;
                level.raises += 1;
            }
            self.intake.count(BATCH + children.list.len())?;
            self.drain(at + 1, BATCH)?;
        }
        ControlFlow::Continue(())
    }

    fn store(&mut self) {
        let grown = &mut self.buffers.waiting[self.levels.len()];
        let Some(last) = self.levels.last_mut() else { return };
        grown.iter().for_each(|state| self.intake.marks.mark(state.ancestor));
        last.threshold.cut += self.intake.store(grown);
        grown.clear();
    }
}
