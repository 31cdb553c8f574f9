//! The layers of a pass in main memory, and the trail that leads to them.

use std::ops::Range;

use super::claims::Merged;
use super::parent::Parent;
use super::rule::{CERTAIN, Rule};
use super::{Context, bounded, grow};
use crate::beam::gpu::layout::{SAMPLE_ROOM, SHOWN_ROOM};
use crate::beam::gpu::outline::Outline;
use crate::beam::gpu::pass::{Machine, Made, Stage};
use crate::beam::layer::Layer;
use crate::beam::state::{MoveId, STAGE, State};
use crate::search::Failure;

/// A state's path, and its ancestor.
type Link = ([MoveId; STAGE], u32);

/// One thread's memory.
#[derive(Default)]
pub struct Sweep {
    layer: Layer,
    next: Layer,
    merged: Merged,
    /// The places in `layer` of the states that stand for it, and the chance that one is a scout.
    sample: Vec<usize>,
    scout_chance: u32,
    /// For each stage, the links of its parents.
    trail: Vec<Vec<Link>>,
    shown: Vec<State>,
}

impl Sweep {
    fn begin_stage(&mut self, context: Context) -> Result<(), Failure> {
        let (states, mut links) = (self.layer.states_mut(), Vec::<Link>::new());
        let bytes = states.len() * size_of::<Link>();
        links.try_reserve_exact(states.len()).map_err(|_| Failure::OutOfMemory { bytes })?;
        for (state, place) in states.iter_mut().zip(0..) {
            links.push((state.path, state.ancestor));
            (state.ancestor, state.value) = (place, grow::revalued(context, state));
        }
        self.trail.push(links);
        Ok(())
    }

    /// Makes the next layer, and returns its size.
    fn step(&mut self, context: Context) -> Result<u32, Failure> {
        let (step, Sweep { layer, next, merged, sample, scout_chance, .. }) = (context.step, self);
        let parents = layer.states();
        let is_live = |&place: &usize| !merged.has(place);
        let opened: Vec<_> =
            sample.iter().copied().filter(is_live).map(|at| Parent::open(context, parents[at])).collect();
        let rule = Rule::scouted(step, &opened, *scout_chance);
        let rule = rule.cut_to(step.width, &opened, sample.len() as u32, parents.len() as u32);

        let (room, mut count) = (step.child_room as usize, 0);
        next.reset(room)?;
        sample.clear();
        for place in (0..parents.len()).filter(is_live) {
            let parent = Parent::open(context, parents[place]);
            parent.offer_moves(&rule, true, |offered| {
                let wins_tie = || offered.bin == rule.cut && parent.luck_of(offered.id) >> 16 < rule.tie_chance;
                if (offered.bin > rule.cut || wins_tie()) && count < room {
                    let child = grow::child(&parent, offered.id, bounded(offered.value - rule.origin));
                    if u32::from(child.padding) < rule.sample_chance && sample.len() < SAMPLE_ROOM as usize {
                        sample.push(count);
                    }
                    next.extend(&[child]);
                    count += 1;
                }
            });
        }
        *scout_chance = rule.scout_chance;
        std::mem::swap(layer, next);
        merged.find(&step.child_claims, layer.states());
        Ok(count as u32)
    }
}

impl Machine for Sweep {
    fn start(&mut self, outline: &Outline, root: &State) -> Result<(), Failure> {
        self.next.reset(outline.layer_room() as usize)?;
        self.layer.reset(outline.layer_room() as usize)?;
        self.layer.extend(&[*root]);
        self.merged.find(&outline.steps[0].parent_claims, self.layer.states());
        (self.sample, self.scout_chance) = (vec![0], CERTAIN);
        Ok(())
    }

    fn advance(&mut self, stage: &Stage) -> Result<Made, Failure> {
        self.trail.truncate(stage.number);
        self.begin_stage(Context::new(&stage.steps[0], &stage.words))?;
        let counts = stage.making().iter().map(|step| self.step(Context::new(step, &stage.words)));
        let counts = counts.collect::<Result<_, _>>()?;
        let states = self.layer.states();
        self.shown = if stage.is_last {
            // Full boards are all equal states, so those that are not merged are the best.
            (0..states.len()).filter(|&place| !self.merged.has(place)).map(|place| states[place]).collect()
        } else {
            let sample = self.sample.iter().map(|&place| states[place]);
            sample.filter(|state| u32::from(state.padding) < self.scout_chance).collect()
        };
        self.shown.truncate(SHOWN_ROOM as usize);
        Ok(Made { counts, shown: self.shown.clone() })
    }

    fn paths(&mut self, stages: &[Range<usize>]) -> Result<Vec<Vec<MoveId>>, Failure> {
        let path_to = |state: &State| {
            let (mut path, mut link) = (Vec::new(), (state.path, state.ancestor));
            for (turns, links) in stages.iter().zip(&self.trail).rev() {
                path.extend(&link.0[..turns.len()]);
                link = links[link.1 as usize];
            }
            path.reverse();
            path
        };
        Ok(self.shown.iter().map(path_to).collect())
    }
}
