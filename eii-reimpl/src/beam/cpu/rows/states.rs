//! From whole fillings to the states of the next layer, with their exact values.

use std::ops::Range;
use std::rc::Rc;

use super::fillings::{Filling, Taker};
use super::roots::{Root, Rooter};
use crate::beam::cpu::ancestry::Link;
use crate::beam::cpu::intake::Intake;
use crate::beam::pass::Pass;
use crate::beam::plan::moves::Delta;
use crate::beam::plan::rows::ROW;
use crate::beam::plan::steps::Step;
use crate::beam::plan::tallies::Label;
use crate::beam::state::{MOVE_IDS, STAGE, State, Value};
use crate::beam::value::prices::{Matching, PricedMoves};
use crate::piece_set::PieceSet;
use crate::simd::Features;

/// What the moves of one cell do to a state.
struct Effects<'a> {
    deltas: &'a [Delta; MOVE_IDS],
    labels: &'a [[Label; 4]; MOVE_IDS],
    prices: &'a [Matching; MOVE_IDS],
    open_slots: [u8; 2],
}

pub struct Grower<'a, S> {
    simd: S,
    pass: Pass<'a>,
    rooter: &'a Rooter<'a>,
    first_step: usize,
    effects: Vec<Effects<'a>>,
    /// The runs of cells after each of which the terms of the whole state are updated.
    runs: Vec<Range<usize>>,
    /// Each piece as a set.
    pieces: Box<[PieceSet; 256]>,
    states: Vec<State>,
}

impl<'a, S> Grower<'a, S> {
    pub fn new(
        simd: S,
        (pass, row): (Pass<'a>, &Range<usize>),
        rooter: &'a Rooter<'a>,
        priced: &'a [Rc<PricedMoves>],
    ) -> Grower<'a, S> {
        let effects = |(Step { moves, open_slots, .. }, priced): (&'a Step, &'a Rc<PricedMoves>)| Effects {
            deltas: &moves.deltas,
            labels: &moves.labels,
            prices: &priced.matching,
            open_slots: *open_slots,
        };
        let cells = Vec::from_iter(0..row.len());
        let runs = cells.split_inclusive(|at| !pass.terms[row.start + at].is_empty());
        Grower {
            simd,
            pass,
            rooter,
            first_step: row.start,
            effects: pass.plan.steps[row.clone()].iter().zip(priced).map(effects).collect(),
            runs: runs.map(|run| run[0]..run[0] + run.len()).collect(),
            pieces: Box::new(std::array::from_fn(|piece| [piece].into_iter().collect())),
            states: Vec::new(),
        }
    }
}

impl<S: Features> Taker for Grower<'_, S> {
    fn take(&mut self, roots: &[Root], fillings: &[Filling], cut: &mut Value, intake: &mut Intake) {
        let Grower { simd, pass, rooter, first_step, effects, runs, pieces, states } = self;
        simd.run(
            #[inline(always)]
            || {
                states.clear();
                states.extend(fillings.iter().map(|filling| {
                    let root = &roots[usize::from(filling.root)];
                    State {
                        value: root.bare as i16,
                        ancestor: root.place,
                        ..rooter.parents.states[root.place as usize]
                    }
                }));
                for run in &*runs {
                    for (state, filling) in states.iter_mut().zip(fillings) {
                        let State { mut tally, mut unused, mut value, .. } = *state;
                        for (cell, &id) in effects[run.clone()].iter().zip(&filling.path[run.clone()]) {
                            let id = usize::from(id) % MOVE_IDS;
                            tally = std::array::from_fn(|slot| tally[slot].wrapping_add(cell.deltas[id].tally[slot]));
                            unused = unused.toggled(&pieces[id / 4]);
                            state.front[usize::from(cell.open_slots[0])] = cell.labels[id][2];
                            state.front[usize::from(cell.open_slots[1])] = cell.labels[id][3];
                            value = value.wrapping_add(cell.prices[id].bonus);
                        }
                        (state.tally, state.unused, state.value, state.front[0]) = (tally, unused, value, 0);
                    }
                    let at = *first_step + run.end - 1;
                    pass.model.at(pass.plan, at).update(&pass.terms[at], &pass.plan.tallies, pass.first_slip(), states);
                }
                // A state has room for half a row's moves, so the first half becomes an ancestor of its own.
                for (state, Filling { path, .. }) in states.iter_mut().zip(fillings) {
                    let back_from = |end: usize| std::array::from_fn(|back| path[end.clamp(STAGE, ROW) - 1 - back]);
                    let index = intake.halves.len() as u32;
                    intake.marks.mark(state.ancestor);
                    intake.halves.push(Link { index, ancestor: state.ancestor, path: back_from(STAGE) });
                    (state.ancestor, state.path) = (index, back_from(effects.len()));
                    state.value = state.value.wrapping_add(rooter.colours.evaluate(&state.tally) as i16);
                }
                intake.made.iter_mut().for_each(|made| *made += states.len() as u64);
                *cut += intake.store(states);
            },
        );
    }
}
