//! The look-ahead: how many unused pieces could fill a cell whose turn is some steps away.
//!
//! In a comb, some cells have two known sides well before their turn. The count is taken once, at
//! the step that makes it possible, and its term is kept in a free slot of the state's front. The
//! term leaves the value again just before the cell's own moves tell the truth.

use eii_constants::BeamSettings;
use eii_format::{Flaw, Side};

use super::lesson::{LOOKAHEAD, Vector};
use crate::beam::plan::moves::Beyond;
use crate::beam::plan::position::Position;
use crate::beam::plan::steps::{Front, Plan, Source};
use crate::beam::plan::tallies::{Label, Tallies};
use crate::beam::state::{NAT, State, TALLIES, Value, fixed};
use crate::piece_set::PieceSet;

/// A term is kept in one byte, in units of this.
pub const UNIT: Value = NAT / 16;

/// What a cell that no piece fits is worth against one that a piece fits, without and with slips.
fn no_fit(flaw: Flaw) -> [f64; 2] {
    match flaw {
        Flaw::Slip => [0.02, 0.08],
        Flaw::Hole => [0.02, 0.03],
        Flaw::End => [0.005; 2],
    }
}

/// How much of a count the colour term has paid for already: 1 in theory, a little more by trial.
const SUPPLY_PAID: f64 = 1.2;

/// The logarithm of the sides that a wild key takes, which are all that are left. It has no tally of its own.
const WILD_SUPPLY: f64 = 4.0;

/// One look at a cell ahead.
#[derive(Clone)]
pub struct Probe {
    /// The step that will fill the cell, and the depth of that step.
    target: usize,
    depth: usize,
    /// The step after which the term leaves the value.
    end: usize,
    /// Where on the front the term is kept meanwhile.
    pub slot: u8,
    /// The cell's two keys. One that is not yet known reads as label 0.
    pub sources: [Source; 2],
    /// The pieces that fit, by the labels of the keys.
    pub fitting: Vec<PieceSet>,
}

/// What the look-ahead does after one step.
#[derive(Default)]
pub struct Probes {
    /// The slots whose terms leave the value.
    pub ending: Vec<u8>,
    pub starting: Vec<Probe>,
}

/// The probes of each step of a plan. They borrow their slots from `front`.
pub fn probes(plan: &Plan, front: &mut Front) -> Vec<Probes> {
    let (size, labels) = (plan.puzzle().size(), plan.tallies.label_count());
    let mut probes: Vec<_> = plan.steps.iter().map(|_| Probes::default()).collect();
    for (target, step) in plan.steps.iter().enumerate() {
        let sides = step.moves.sides;
        let placed_by =
            |side| plan.steps[..target].iter().rposition(|it| Some(it.cell) == size.neighbour(step.cell, side));
        let known_from = [0, 1].map(|key| placed_by(sides[key].0));
        let pins = step.sources.iter().filter(|source| source.pinned != 0).count();
        let rims = sides.iter().filter(|&&(_, beyond)| beyond == Beyond::Rim).count();
        for start in known_from.into_iter().flatten() {
            let is_known = known_from.map(|from| from.is_none_or(|from| from <= start));
            let known_sides = pins + known_from.iter().flatten().filter(|&&from| from <= start).count();
            // A probe that knows both keys replaces one that knew only the first.
            let end = known_from.into_iter().flatten().find(|&from| from > start).unwrap_or(target - 1);
            // The colour term knows what one side is worth, unless only a frame piece can meet it.
            let faces_frame = |key: usize| {
                known_from[key] == Some(start) && sides.contains(&(sides[key].0.opposite(), Beyond::Rim)) && rims == 1
            };
            if !(known_sides >= 2 || faces_frame(0) || faces_frame(1)) || end <= start {
                continue;
            }
            let Some(slot) = front.take(start, end + 1) else { continue };
            let mut fitting = vec![PieceSet::default(); labels * labels];
            for (key, pieces) in step.moves.fitting.iter().enumerate() {
                let seen = usize::from(is_known[0]) * (key - key % labels) + usize::from(is_known[1]) * (key % labels);
                pieces.iter().for_each(|piece| fitting[seen].insert(piece));
            }
            let sources = [0, 1].map(|key| if is_known[key] { step.sources[key] } else { Source::default() });
            probes[start].starting.push(Probe { target, depth: step.depth, end, slot, sources, fitting });
            probes[end].ending.push(slot);
        }
    }
    probes
}

/// The probes whose terms are in the value after these steps, each with the step that started it.
pub fn pending<'a>(made: impl ExactSizeIterator<Item = &'a Probes>) -> impl Iterator<Item = (usize, &'a Probe)> {
    let steps = made.len();
    let started = made.enumerate().flat_map(|(start, probes)| probes.starting.iter().map(move |probe| (start, probe)));
    started.filter(move |(_, probe)| probe.end >= steps)
}

/// The look-ahead of one epoch.
pub struct Lookahead {
    /// The term by the number of fitting pieces, for a cell that may not slip and for one that may.
    by_fits: [[Value; 16]; 2],
    /// By tally, the logarithm of one more than the colour's unused sides.
    pub supply: Vec<i16>,
    /// The share of the two keys' supply that is taken off, in 256ths.
    pub supply_share: Value,
    /// What the lesson multiplies the look-ahead by.
    scale: f64,
}

impl Lookahead {
    pub fn new(plan: &Plan, settings: &BeamSettings, lesson: &Vector) -> Lookahead {
        let (tallies, no_fit) = (&plan.tallies, no_fit(plan.flaw));
        let scale = (1.0 + lesson[LOOKAHEAD]).clamp(0.1, 2.0);
        let weight = settings.lookahead * scale;
        // The 5 centres the terms on a usual supply, so that they fit a byte.
        let by_fits = |none: f64| std::array::from_fn(|fits| fixed(weight * (libm::log(fits as f64 + none) + 5.0)));
        let unused = tallies.counts.iter().map(|counts| counts.map_or(0, |counts| counts.unused));
        let mut supply: Vec<_> = unused.map(|sides| fixed(libm::log(sides as f64 + 1.0)) as i16).collect();
        if tallies.wild.is_some() {
            supply[0] = fixed(WILD_SUPPLY) as i16;
        }
        Lookahead { by_fits: no_fit.map(by_fits), supply, supply_share: (256.0 * weight * SUPPLY_PAID) as Value, scale }
    }

    /// The terms of a probe by the number of fitting pieces, in a pass that slips from `first_slip` on.
    pub fn by_fits(&self, probe: &Probe, first_slip: usize) -> &[Value; 16] {
        &self.by_fits[usize::from(probe.depth >= first_slip)]
    }

    /// The term in [`UNIT`]s, for a cell with these keys that so many pieces fit.
    #[inline(always)]
    fn term(
        &self,
        by_fits: &[Value; 16],
        tallies: &Tallies,
        tally: &[u16; TALLIES],
        keys: [Label; 2],
        fits: u32,
    ) -> i8 {
        let supply = keys.map(|label| self.supply[usize::from(tally[usize::from(tallies.slot(label))])]);
        let paid = (Value::from(supply[0] + supply[1]) * self.supply_share) >> 8;
        ((by_fits[fits.min(15) as usize] - paid) / UNIT).clamp(-128, 127) as i8
    }

    /// Ends and starts a step's probes on the states that it has just made.
    #[inline(always)]
    pub fn update(&self, probes: &Probes, tallies: &Tallies, first_slip: usize, states: &mut [State]) {
        for &slot in &probes.ending {
            states.iter_mut().for_each(|state| state.value = state.value.wrapping_sub(kept(state, slot)));
        }
        for probe in &probes.starting {
            let (by_fits, fitting) = (self.by_fits(probe, first_slip), &probe.fitting[..]);
            let (sources, slot) = (probe.sources, probe.slot);
            for state in &mut *states {
                let keys = sources.map(|source| source.label(state));
                let fits = fitting[tallies.key(keys[0], keys[1])].and(&state.unused).count();
                state.front[usize::from(slot)] = self.term(by_fits, tallies, &state.tally, keys, fits) as u8;
                state.value = state.value.wrapping_add(kept(state, slot));
            }
        }
    }

    /// The term of one probe from scratch, on the position that started it.
    pub fn evaluate(&self, plan: &Plan, probe: &Probe, first_slip: usize, position: &Position) -> Value {
        let (step, tallies) = (&plan.steps[probe.target], &*plan.tallies);
        let wanted = |side| position.facing(tallies, step.cell, side);
        let fits = |&piece: &usize| {
            let mut turnings = (0..4).map(|turns| plan.puzzle().pieces()[piece].turned(turns));
            let suits = |quad, side| [0, tallies.wild.unwrap_or(0), tallies.label(quad, side)].contains(&wanted(side));
            turnings
                .any(|quad| plan.puzzle().fits_rim(step.cell, quad) && Side::ALL.iter().all(|&side| suits(quad, side)))
        };
        let (keys, fits) = ([0, 1].map(|key| wanted(step.moves.sides[key].0)), position.unused.iter().filter(fits));
        UNIT * Value::from(self.term(
            self.by_fits(probe, first_slip),
            tallies,
            &position.tally,
            keys,
            fits.count() as u32,
        ))
    }

    /// Adds one pending probe's feature of these states, each with its share, for learning.
    pub fn add_features(&self, probe: &Probe, states: &[(&State, f64)], sum: &mut Vector) {
        let terms = states.iter().map(|&(state, share)| share * f64::from(kept(state, probe.slot)));
        sum[LOOKAHEAD] += terms.sum::<f64>() / f64::from(NAT) / self.scale;
    }
}

/// The term that a state keeps in this slot.
#[inline(always)]
fn kept(state: &State, slot: u8) -> i16 {
    i16::from(state.front[usize::from(slot)] as i8) * UNIT as i16
}
