//! A stage that lays a whole row with no slip, and ranks the states only at its end.
//!
//! A beam that is cut at every cell loses the states that start a row badly and would end it well. This stage looks
//! through to the row's end first. Each parent becomes one of the `roots`. With the tables of the `columns`, whose moves
//! lie in `lanes`, `bounds` tells what the rest of the row can gain. `fillings` then follows just the moves that can
//! reach the cut, and `states` makes the next layer of them.

mod bounds;
mod columns;
mod fillings;
mod lanes;
mod roots;
mod states;

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use bounds::Bounder;
use columns::{Column, Materials};
pub use fillings::{Buffers, Halt};
use fillings::{DEAD, Filling, Search, Taker};
use roots::{Root, Rooter};
use states::Grower;

use super::intake::{Intake, Parents};
use super::kernel::Kernel;
use crate::beam::pass::Pass;
use crate::beam::sample::{evenly, nth_best};
use crate::beam::state::Value;
use crate::beam::value::prices::PricedMoves;
use crate::simd::{InstructionSet, Portable};

/// The parents from which a typical root is judged.
const TYPICAL: usize = 32;

/// The cut comes from one parent in so many. A search from too low a cut is slow, so ever smaller samples, down to the
/// least, each set a floor for the one before.
const SAMPLE_EVERY: usize = 32;
const SMALLER_BY: usize = 8;
const LEAST_SAMPLE: usize = 64;

/// A floor lets through this many times the fillings that are wanted.
const GENEROSITY: usize = 3;

/// The moves that a search may try for each filling that is wanted, and besides. The official puzzle takes about 40, and
/// a sample three times that. With few colours most fillings need a piece twice, and the stream is faster.
const MOST_TRIES: usize = 500;
const SPARE_TRIES: usize = 1 << 17;

/// Where pieces may slip, a row without slips must fill at least one part in so many of its width.
const LEAST_FILL: usize = 8;

/// Gives the intake about its width of the best fillings of a row. Every kernel gives the same.
pub fn lay(
    (pass, steps): (Pass, &Range<usize>),
    kernel: Kernel,
    buffers: &mut Buffers,
    parents: &Parents,
    intake: &mut Intake,
) -> ControlFlow<Halt> {
    let Some(row) = Row::new(pass, steps.clone(), parents) else { return ControlFlow::Break(Halt::GaveUp) };
    match kernel.0 {
        InstructionSet::Portable => row.lay(Portable, buffers, intake),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512(_, Some(simd)) => row.lay(simd, buffers, intake),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(simd) | InstructionSet::Avx512(simd, None) => row.lay(simd, buffers, intake),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon(simd) => row.lay(simd, buffers, intake),
    }
}

struct Row<'a> {
    pass: Pass<'a>,
    steps: Range<usize>,
    rooter: Rooter<'a>,
    priced: Vec<Rc<PricedMoves>>,
    columns: Vec<Rc<Column>>,
}

impl<'a> Row<'a> {
    /// `None` if its moves do not fit the tables.
    fn new(pass: Pass<'a>, steps: Range<usize>, parents: &'a Parents<'a>) -> Option<Row<'a>> {
        let (rooter, priced) = (Rooter::new(pass, &steps, parents), pass.priced_moves(steps.clone()));
        let met = |place: usize| rooter.meet(&parents.states[place], &mut Default::default());
        let typical = &Vec::from_iter(evenly(parents.states.len(), TYPICAL).map(met));
        let columns =
            Materials { pass, row: steps.clone(), priced: &priced, typical, alive: &parents.alive }.columns()?;
        Some(Row { pass, steps, rooter, priced, columns })
    }

    fn lay(&self, simd: impl Bounder, buffers: &mut Buffers, intake: &mut Intake) -> ControlFlow<Halt> {
        let (rooter, columns) = (&self.rooter, &Vec::from_iter(self.columns.iter().map(Rc::as_ref)));
        let (width, parents) = (intake.width, rooter.parents.states.len());
        let mut search = |taker: &mut dyn Taker, sample: usize, wanted: usize, cut: Value| {
            let tries_left = wanted.saturating_mul(MOST_TRIES).saturating_add(SPARE_TRIES);
            let mut search = Search { simd, rooter, columns, buffers, intake, taker, cut, tries_left };
            search.run(&mut evenly(parents, sample)).map_continue(|()| search.cut)
        };
        let smaller = |&sample: &usize| (sample > LEAST_SAMPLE).then_some((sample / SMALLER_BY).max(LEAST_SAMPLE));
        let largest = (parents / SAMPLE_EVERY).max(LEAST_SAMPLE).min(parents);
        let may_slip = self.pass.plan.steps[self.steps.end - 1].depth >= self.pass.first_slip();
        let mut cut = DEAD;
        for sample in Vec::from_iter(std::iter::successors(Some(largest), smaller)).into_iter().rev() {
            let share = (width as u64 * sample as u64).div_ceil(parents as u64) as usize;
            let wanted = if sample == largest { share } else { share * GENEROSITY };
            let mut best = Best { values: Vec::new(), wanted };
            cut = search(&mut best, sample, wanted, cut)?;
            cut = nth_best(&mut best.values, wanted).unwrap_or(cut);
            if may_slip && sample == largest && best.values.len() * LEAST_FILL < wanted {
                return ControlFlow::Break(Halt::GaveUp);
            }
        }
        search(&mut Grower::new(simd, (self.pass, &self.steps), rooter, &self.priced), parents, width, cut)?;
        ControlFlow::Continue(())
    }
}

/// The best values of a sample's fillings.
struct Best {
    values: Vec<Value>,
    wanted: usize,
}

impl Taker for Best {
    fn take(&mut self, _: &[Root], fillings: &[Filling], cut: &mut Value, _: &mut Intake) {
        self.values.extend(fillings.iter().map(|it| Value::from(it.value)));
        if self.values.len() > self.wanted + self.wanted / 2 {
            *cut = nth_best(&mut self.values, self.wanted).map_or(*cut, |least| (*cut).max(least + 1));
            self.values.drain(..self.values.len() - self.wanted);
        }
    }
}
