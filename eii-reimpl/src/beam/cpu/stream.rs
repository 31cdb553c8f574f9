//! One stage of the whole beam: depth first over small batches, under thresholds fixed in advance,
//! so that a state passes through main memory once a stage rather than once a cell.

use std::ops::ControlFlow;

use super::intake::Intake;
use super::kernel::{BATCH, Children, Kernel, Threshold};
use crate::beam::state::{NAT, STAGE, State};
use crate::beam::value::prices::Prices;

/// One step of the stage.
pub struct Level<'a> {
    pub prices: &'a Prices<'a>,
    pub threshold: Threshold,
    pub width: usize,
    /// The times that the threshold was raised because the pilot set it far too low.
    pub raises: usize,
    /// Whether a batch had more children than there was room for.
    pub overflowed: bool,
}

/// The buffers, which outlive a stage.
pub struct Buffers {
    children: Children,
    /// The parents that wait for each level, then the states that the last one made.
    waiting: [Vec<State>; STAGE + 1],
}

impl Buffers {
    pub fn new() -> Buffers {
        Buffers { children: Children::new(), waiting: Default::default() }
    }
}

pub struct Stream<'a, 'b> {
    pub kernel: Kernel,
    pub levels: Vec<Level<'a>>,
    pub buffers: &'a mut Buffers,
    pub intake: &'a mut Intake<'b>,
}

impl Stream<'_, '_> {
    pub fn feed(&mut self, parents: impl Iterator<Item = State>) -> ControlFlow<()> {
        self.buffers.waiting[0].extend(parents);
        self.drain(0, BATCH)
    }

    /// Runs the states that still wait for a full batch.
    pub fn finish(&mut self) -> ControlFlow<()> {
        (0..self.levels.len()).try_for_each(|level| self.drain(level, 1))
    }

    /// Runs the level's waiting parents while there are at least `least` of them.
    fn drain(&mut self, at: usize, least: usize) -> ControlFlow<()> {
        if at == self.levels.len() {
            self.store();
            return ControlFlow::Continue(());
        }
        while self.buffers.waiting[at].len() >= least {
            let Buffers { children, waiting } = &mut *self.buffers;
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
