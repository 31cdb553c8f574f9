//! The moves that led to the beam's states, kept only for states that still have descendants.

use crate::beam::state::{MoveId, STAGE, State};
use crate::piece_set::members;

/// A state at the end of a past stage.
struct Link {
    /// Its place in that stage's layer.
    index: u32,
    ancestor: u32,
    path: [MoveId; STAGE],
}

/// A set of places in a layer.
#[derive(Default)]
pub struct Marks(Vec<u64>);

impl Marks {
    pub fn clear(&mut self, places: usize) {
        self.0.clear();
        self.0.resize(places.div_ceil(64), 0);
    }

    pub fn mark(&mut self, place: u32) {
        self.0[place as usize / 64] |= 1 << (place % 64);
    }

    fn has(&self, place: u32) -> bool {
        self.0[place as usize / 64] >> (place % 64) & 1 == 1
    }

    fn places(&self) -> impl Iterator<Item = u32> + '_ {
        members(self.0.iter().copied()).map(|place| place as u32)
    }
}

#[derive(Default)]
pub struct Ancestry {
    /// For each past layer, the steps of the stage that made it and its links in order.
    layers: Vec<(usize, Vec<Link>)>,
}

impl Ancestry {
    /// Notes the `marked` states of a layer that a stage of `steps` made, and forgets older states that have no descendant left.
    pub fn push(&mut self, layer: &[State], steps: usize, marked: &mut Marks) {
        let link =
            |index: u32| Link { index, ancestor: layer[index as usize].ancestor, path: layer[index as usize].path };
        self.layers.push((steps, marked.places().map(link).collect()));
        for newer in (1..self.layers.len()).rev() {
            let (older, newer) = self.layers.split_at_mut(newer);
            let Some((_, older)) = older.last_mut() else { break };
            let before = older.len();
            marked.clear(older.last().map_or(0, |link| link.index as usize + 1));
            newer[0].1.iter().for_each(|link| marked.mark(link.ancestor));
            older.retain(|link| marked.has(link.index));
            older.shrink_to_fit();
            if older.len() == before {
                break;
            }
        }
    }

    /// Every move that led to a state of the newest layer, which a stage of `steps` made.
    pub fn path_to(&self, state: &State, steps: usize) -> Vec<MoveId> {
        let mut path = state.path[..steps].to_vec();
        let mut ancestor = state.ancestor;
        for (steps, links) in self.layers.iter().rev() {
            let link = &links[links.partition_point(|link| link.index < ancestor)];
            path.extend(&link.path[..*steps]);
            ancestor = link.ancestor;
        }
        path.reverse();
        path
    }
}
