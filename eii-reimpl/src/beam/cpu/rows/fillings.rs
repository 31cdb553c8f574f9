//! From the start of a row to its end: every filling whose estimated value reaches the cut.
//!
//! The bounds tell which moves can still lead to one, so a filling dies only where it needs a piece twice. Batches go
//! through the row depth first, in loops with no unpredictable branch. Values are of 16 bits and may wrap under
//! absurd constants, which misranks fillings and does no other harm.

use std::ops::ControlFlow;

use bytemuck::Zeroable;

use super::bounds::{Bounder, Bounds, work_back};
use super::columns::Column;
use super::lanes::LANES;
use super::roots::{Root, Rooter};
use crate::beam::cpu::intake::Intake;
use crate::beam::plan::rows::ROW;
use crate::beam::plan::tallies::Label;
use crate::beam::state::{MoveId, Value};
use crate::piece_set::bits;
use crate::simd::{SCORES, Scores};

/// The roots whose bounds are worked out side by side.
const ROOTS: usize = 32;

/// The fillings that go on to the next cell together. Fewer than so many wait there, and a batch may overshoot by the
/// moves of one filling, so a byte can number them all.
const BATCH: usize = (256 - LANES) / 2;

/// The lowest cut. A bound under it comes from a cell that no piece fits.
pub const DEAD: Value = i16::MIN as Value / 2;

/// The first cells of a row, filled.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Filling {
    pub path: [MoveId; ROW],
    /// A bit for each move of the next cell that keeps it within reach of the cut.
    moves: u64,
    /// The root's value and the estimated gains of the moves.
    pub value: i16,
    pub root: u8,
}

/// What a row's search gives its fillings to.
pub trait Taker {
    /// Takes whole fillings of those roots, and may raise the cut.
    fn take(&mut self, roots: &[Root], fillings: &[Filling], cut: &mut Value, intake: &mut Intake);
}

/// What lies ahead of one root at one cell.
#[derive(Clone, Copy, Zeroable)]
struct Ahead {
    bounds: Bounds,
    shown: Label,
}

/// The buffers of a row's search, which outlive a stage.
#[derive(Zeroable)]
pub struct Buffers {
    /// The parents that are being screened, and those whose bound reaches the cut.
    roots: [Root; ROOTS],
    later: [Scores; ROOTS],
    hopeful: [Root; ROOTS],
    /// By cell. Past the last one, nothing is left to gain.
    ahead: [[Ahead; ROOTS]; ROW + 1],
    /// The fillings that wait for each cell, and then the whole ones.
    waiting: [[Filling; 256]; ROW + 1],
    counts: [usize; ROW + 1],
}

/// Why a row is not laid.
pub enum Halt {
    /// The sink has stopped the pass.
    Stopped,
    /// The stream will do better.
    GaveUp,
}

pub struct Search<'a, 'b, S> {
    pub simd: S,
    pub rooter: &'a Rooter<'a>,
    pub columns: &'a [&'a Column],
    pub buffers: &'a mut Buffers,
    pub intake: &'a mut Intake<'b>,
    pub taker: &'a mut dyn Taker,
    /// The least value that is wanted.
    pub cut: Value,
    /// It gives up once it has tried so many moves.
    pub tries_left: usize,
}

impl<S: Bounder> Search<'_, '_, S> {
    /// Searches from the parents at those places.
    pub fn run(&mut self, places: &mut dyn Iterator<Item = usize>) -> ControlFlow<Halt> {
        self.buffers.counts.fill(0);
        self.buffers.ahead[self.columns.len()].fill(Ahead::zeroed());
        let (mut batch, mut hopeful) = ([0; ROOTS], 0);
        loop {
            let count = batch.iter_mut().zip(&mut *places).map(|(slot, place)| *slot = place as u32).count();
            if count == 0 {
                return self.follow(hopeful);
            }
            self.intake.count(ROW * count).map_break(|()| Halt::Stopped)?;
            for nth in bits(self.screen(&batch[..count])) {
                self.buffers.hopeful[hopeful] = self.buffers.roots[nth];
                hopeful += 1;
                if hopeful == ROOTS {
                    self.follow(std::mem::take(&mut hopeful))?;
                }
            }
        }
    }

    /// A bit for each of those parents whose bound reaches the cut.
    fn screen(&mut self, places: &[u32]) -> u64 {
        let Search { simd, rooter, columns, cut, .. } = *self;
        let Buffers { roots, later, .. } = self.buffers;
        let roots = &mut roots[..places.len()];
        simd.run(
            #[inline(always)]
            || rooter.make(places, roots),
        );
        simd.run(
            #[inline(always)]
            || work_back(simd, columns, (roots, later), |_, _, _| {}),
        );
        let is_hopeful = |(root, bounds): (&Root, &Scores)| bounds.0[0] > floor(cut, root);
        roots.iter().zip(&*later).rev().fold(0, |bits, root| 2 * bits + u64::from(is_hopeful(root)))
    }

    /// Finds the fillings of that many hopeful roots. Few parents are hopeful, so only now are their bounds kept.
    fn follow(&mut self, count: usize) -> ControlFlow<Halt> {
        let Search { simd, columns, cut, .. } = *self;
        let Buffers { hopeful, later, ahead, waiting, counts, .. } = self.buffers;
        simd.run(
            #[inline(always)]
            || {
                let roots = &hopeful[..count];
                work_back(simd, columns, (roots, later), |nth, at, bounds| {
                    let ahead = &mut ahead[at % ROW][nth % ROOTS];
                    (ahead.bounds, ahead.shown) = (bounds, roots[nth].shown[at % ROW]);
                });
                for (nth, (root, filling)) in roots.iter().zip(&mut waiting[0]).enumerate() {
                    let moves = simd.moves_above(&ahead[0][nth].bounds, floor(cut, root), u64::MAX);
                    *filling = Filling { path: [MoveId::MAX; ROW], moves, value: root.base as i16, root: nth as u8 };
                }
            },
        );
        counts[0] = count;
        (0..=columns.len()).try_for_each(|at| self.drain(at, 1))
    }

    /// Takes the fillings that wait for a cell on, while there are at least `least` of them.
    fn drain(&mut self, at: usize, least: usize) -> ControlFlow<Halt> {
        while self.buffers.counts[at] >= least {
            let Buffers { hopeful, waiting, counts, .. } = self.buffers;
            if at == self.columns.len() {
                self.taker.take(hopeful, &waiting[at][..std::mem::take(&mut counts[at])], &mut self.cut, self.intake);
                continue;
            }
            let mut tries = [[0; 2]; 256];
            let tried = self.simd.run(
                #[inline(always)]
                || list_tries(&waiting[at], &mut counts[at], &mut tries),
            );
            self.make(at, &tries[..tried]);
            self.intake.count(tried).map_break(|()| Halt::Stopped)?;
            let Some(left) = self.tries_left.checked_sub(tried) else { return ControlFlow::Break(Halt::GaveUp) };
            self.tries_left = left;
            self.drain(at + 1, BATCH)?;
        }
        ControlFlow::Continue(())
    }

    /// Makes those moves on a cell, unless their pieces are in the row already.
    fn make(&mut self, at: usize, tries: &[[u8; 2]]) {
        let (simd, columns, under_cut) = (self.simd, self.columns, (self.cut - 1) as i16);
        let Buffers { ahead, waiting, counts, .. } = self.buffers;
        let [fillings, longer, ..] = &mut waiting[at..] else { unreachable!("there is a buffer past the last cell") };
        let (lanes, next_lanes) = (&*columns[at].lanes, &*columns.get(at + 1).unwrap_or(&columns[at]).lanes);
        let (here, next, before) = (&ahead[at], &ahead[at + 1], counts[at + 1]);
        counts[at + 1] = simd.run(
            #[inline(always)]
            move || {
                let mut made = before as u8;
                for &[lane, filling] in tries {
                    let Filling { path, value, root, .. } = fillings[usize::from(filling)];
                    let (here, next) = (&here[usize::from(root) % ROOTS], &next[usize::from(root) % ROOTS]);
                    let (id, label) = lanes[usize::from(here.shown) % SCORES].moves[usize::from(lane) % LANES];
                    let label = usize::from(label) % SCORES;
                    let gain = here.bounds.of_move(lane.into()).wrapping_sub(next.bounds.by_label.0[label]);
                    let (value, group) =
                        (value.wrapping_add(gain), next_lanes[usize::from(next.shown) % SCORES].groups[label]);
                    let moves = simd.moves_above(&next.bounds, under_cut.wrapping_sub(value), group);
                    let child = &mut longer[usize::from(made)];
                    (child.path, child.moves, child.value, child.root) = (path, moves, value, root);
                    child.path[at % ROW] = id;
                    made += u8::from(path.iter().fold(true, |is_new, earlier| is_new & (earlier ^ id > 3)));
                }
                made.into()
            },
        );
    }
}

/// The highest bound with which a root's row would not reach the cut.
#[inline(always)]
fn floor(cut: Value, root: &Root) -> i16 {
    (cut - 1 - root.base).clamp(DEAD, i16::MAX.into()) as i16
}

/// Takes the last of `count` fillings off until their moves make a batch. It lists each move's lane and filling, and
/// counts the moves.
#[inline(always)]
fn list_tries(fillings: &[Filling; 256], count: &mut usize, tries: &mut [[u8; 2]; 256]) -> usize {
    let (mut left, mut listed) = (*count as u8, 0u8);
    while left > 0 && usize::from(listed) < BATCH {
        left -= 1;
        let mut moves = fillings[usize::from(left)].moves;
        loop {
            // Few fillings have more moves than this, so the loop's end is easy to predict.
            for _ in 0..2 {
                tries[usize::from(listed)] = [moves.trailing_zeros() as u8, left];
                listed += u8::from(moves != 0);
                moves &= moves.wrapping_sub(1);
            }
            if moves == 0 {
                break;
            }
        }
    }
    *count = left.into();
    listed.into()
}
