//! Plain integer code without branches, for any processor.

use std::mem::MaybeUninit;

use super::{Child, Copier, Lanes, at};
use crate::beam::moves::{Entry, Row};
use crate::beam::plan::Step;
use crate::beam::state::{FRONT, PieceSet, STAGE, State};

pub struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        let words: &[u32; 8] = bytemuck::cast_ref(unused);
        let mut count = 0;
        for Entry(entry) in row.0 {
            let word = (entry % 8) as usize ^ usize::from(cfg!(target_endian = "big"));
            // SAFETY: `count` is less than a row, and the caller has room for one.
            unsafe { out.add(count).write(Entry(entry | tag)) };
            count += ((u64::from(words[word]) << (entry >> Entry::SIGN_SHIFT)) as u32 >> 31) as usize;
        }
        count
    }
}

impl Copier for Portable {
    #[inline(always)]
    unsafe fn make_states(step: &Step, parents: &[State], children: &[Child], out: &mut [MaybeUninit<State>]) {
        let (changes, labels) = (&*step.moves.changes, &*step.moves.labels);
        let slots = step.open_slots.map(|slot| usize::from(slot) % FRONT);
        for (child, room) in children.iter().zip(out) {
            // SAFETY: the caller's promise.
            let (parent, id) = (unsafe { at(parents, child.parent()) }, child.entry.id());
            let state = room.write(*parent);
            state.tally = std::array::from_fn(|slot| parent.tally[slot].wrapping_add(changes[id].tally[slot]));
            state.path[1..].copy_from_slice(&parent.path[..STAGE - 1]);
            state.path[0] = id as u16;
            state.unused[id / 256] = parent.unused[id / 256] ^ 1 << (id / 4 % 64);
            state.front[slots[0]] = labels[id][2];
            state.front[slots[1]] = labels[id][3];
            state.front[0] = 0;
            state.value = child.value;
        }
    }
}
