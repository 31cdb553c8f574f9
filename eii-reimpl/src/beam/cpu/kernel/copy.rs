//! Making a child's state from its parent's, and the plain way to do it.

use std::mem::MaybeUninit;

use super::batch::{Child, at};
use crate::beam::plan::steps::Step;
use crate::beam::state::{FRONT, STAGE, State};
use crate::simd::{Portable, Simd};

pub trait Copier: Simd {
    /// Writes each child's state as it would be if its move matched, before the terms that are
    /// taken from a whole state.
    ///
    /// # Safety
    /// The children were listed from these parents.
    unsafe fn make_states(self, step: &Step, parents: &[State], children: &[Child], out: &mut [MaybeUninit<State>]);
}

impl Copier for Portable {
    #[inline(always)]
    unsafe fn make_states(self, step: &Step, parents: &[State], children: &[Child], out: &mut [MaybeUninit<State>]) {
        let (deltas, labels) = (&*step.moves.deltas, &*step.moves.labels);
        let slots = step.open_slots.map(|slot| usize::from(slot) % FRONT);
        for (child, room) in children.iter().zip(out) {
            // SAFETY: the caller's promise.
            let (parent, id) = (unsafe { at(parents, child.entry.parent()) }, child.entry.id());
            let state = room.write(*parent);
            state.tally = std::array::from_fn(|slot| parent.tally[slot].wrapping_add(deltas[id].tally[slot]));
            state.path[1..].copy_from_slice(&parent.path[..STAGE - 1]);
            state.path[0] = id as u16;
            state.unused.0[id / 256] = parent.unused.0[id / 256] ^ 1 << (id / 4 % 64);
            state.front[slots[0]] = labels[id][2];
            state.front[slots[1]] = labels[id][3];
            state.front[0] = 0;
            state.value = child.value;
        }
    }
}
