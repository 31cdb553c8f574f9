//! The moves that led to the beam's states, kept only for states that still have descendants.

use crate::beam::state::{MoveId, STAGE, State};
use crate::piece_set::members;

/// A state at the end of a past stage.
#[derive(Clone, Copy)]
pub struct Link {
    /// Its place in that stage's layer.
    pub index: u32,
    pub ancestor: u32,
    pub path: [MoveId; STAGE],
}

impl Link {
    fn to(layer: &[State], index: u32) -> Link {
        Link { index, ancestor: layer[index as usize].ancestor, path: layer[index as usize].path }
    }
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

#[derive(Clone, Default)]
pub struct Ancestry {
    /// For each past layer, the steps of the stage that made it and its links in order.
    layers: Vec<(usize, Vec<Link>)>,
}

impl Ancestry {
    /// Notes the `marked` states of a layer that a stage of `steps` made, and forgets older states that have no descendant left.
    pub fn push(&mut self, layer: &[State], steps: usize, marked: &mut Marks) {
        self.layers.push((steps, marked.places().map(|index| Link::to(layer, index)).collect()));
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

    /// Notes the first halves of the rows that the newest states end with, as a layer of their own.
    pub fn push_halves(&mut self, halves: Vec<Link>) {
        self.layers.push((STAGE, halves));
    }

    /// The steps that led to the newest of the past layers.
    pub fn steps(&self) -> usize {
        self.layers.iter().map(|(steps, _)| steps).sum()
    }

    /// A state's ancestors from its parent back, each with the steps of the stage that made it.
    fn line_of(&self, state: &State) -> impl Iterator<Item = (usize, &Link)> {
        self.layers.iter().rev().scan(state.ancestor, |ancestor, (steps, links)| {
            let link = &links[links.partition_point(|link| link.index < *ancestor)];
            *ancestor = link.ancestor;
            Some((*steps, link))
        })
    }

    /// The same ancestors, each as the steps that led to its layer and its place there.
    pub fn places(&self, state: &State) -> impl Iterator<Item = (usize, u32)> {
        let place = |done: &mut usize, (steps, link): (usize, &Link)| {
            Some((std::mem::replace(done, *done - steps), link.index))
        };
        self.line_of(state).scan(self.steps(), place)
    }

    /// A row for each state of the newest layer, which a stage of `steps` made. Every state and ancestor copies its
    /// parent's row, for `change` to alter. That is told the steps so far, the place, and the last moves, newest first.
    pub fn inherit<T: Copy>(
        &self,
        layer: &[State],
        steps: usize,
        root: &[T],
        mut change: impl FnMut(&mut [T], usize, u32, &[MoveId]),
    ) -> Vec<T> {
        let newest = (steps, Vec::from_iter((0..layer.len() as u32).map(|index| Link::to(layer, index))));
        let (mut rows, mut row_of, mut done, length) = (root.to_vec(), vec![0], 0, root.len());
        for (steps, links) in self.layers.iter().chain([&newest]) {
            let mut next = Vec::with_capacity(links.len() * length);
            let mut next_row_of = vec![0; links.last().map_or(0, |link| link.index as usize + 1)];
            done += steps;
            for (nth, link) in links.iter().enumerate() {
                next.extend_from_slice(&rows[row_of[link.ancestor as usize] * length..][..length]);
                change(&mut next[nth * length..], done, link.index, &link.path[..*steps]);
                next_row_of[link.index as usize] = nth;
            }
            (rows, row_of) = (next, next_row_of);
        }
        rows
    }

    /// Every move that led to a state of the newest layer, which a stage of `steps` made.
    pub fn path_to(&self, state: &State, steps: usize) -> Vec<MoveId> {
        let mut path = state.path[..steps].to_vec();
        self.line_of(state).for_each(|(steps, link)| path.extend(&link.path[..steps]));
        path.reverse();
        path
    }
}
