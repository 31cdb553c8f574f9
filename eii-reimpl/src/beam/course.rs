//! One pass to make, and the prices of its moves stage by stage.

use std::rc::Rc;
use std::sync::Arc;

use eii_constants::BeamSettings;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::kernel::{Exact, Loose, PricedMoves, Prices};
use super::moves::{Moves, Terms};
use super::outlook::{Appeal, Handover};
use super::pilot::Wish;
use super::plan::{Plan, Step};
use super::state::{MOVE_IDS, NAT, STAGE, State, TALLIES, Value, fixed};
use super::tally::Event;
use super::valuation::{Revaluation, Valuation, epoch_of};

/// What a shunned move costs: enough to lose to any other, yet it is there if nothing else fits.
const SHUNNING: i16 = 6 * NAT as i16;

/// What a slip costs in a pass that is after a perfect board.
const STRICT_SLIP: Value = 15 * NAT;

/// What makes one pass differ from another.
pub struct Luck {
    /// Added to the value of placing each piece.
    noise: [i16; 256],
    shun_until: usize,
    shun_seed: u64,
}

impl Luck {
    pub fn draw(rng: &mut impl Rng, noise: f64, shun_until: usize) -> Luck {
        let noise = std::array::from_fn(|_| fixed(noise * rng.random_range(-1.0..1.0)) as i16);
        Luck { noise, shun_until, shun_seed: rng.random() }
    }
}

#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub plan: &'a Plan,
    pub settings: &'a BeamSettings,
    /// By epoch: its valuation, and the way to it from the epoch before.
    pub valuations: &'a [(Valuation, Revaluation)],
    pub luck: &'a Luck,
    pub width: usize,
    /// Whether it slips only where it must.
    pub strict: bool,
}

impl<'a> Course<'a> {
    pub fn slip(&self, epoch: usize) -> Value {
        if self.strict { STRICT_SLIP } else { self.valuations[epoch].0.slip }
    }

    fn first_slip(&self) -> usize {
        if self.strict { usize::MAX } else { self.settings.first_slip }
    }

    /// The steps of the stage that starts at step `first`. It ends with its epoch, if not before.
    pub fn stage_length(&self, first: usize) -> usize {
        let ahead = &self.plan.steps[first..];
        ahead.iter().take(STAGE).filter(|step| epoch_of(step.depth) == epoch_of(ahead[0].depth)).count()
    }

    /// The epoch in which the parents of a step were valued, and the step's own.
    pub fn epochs_at(&self, step: usize) -> (usize, usize) {
        let epoch = |step: usize| epoch_of(self.plan.steps[step].depth);
        (epoch(step.saturating_sub(1)), epoch(step))
    }

    pub fn wish(&self, depth: usize) -> Wish {
        let settings = self.settings;
        Wish {
            width: ((self.width as f64 * settings.width_share.at(depth as f64)) as usize).max(1),
            most_slips: match (depth >= self.first_slip(), depth >= settings.first_double_slip) {
                (false, _) => 0,
                (true, false) => 1,
                (true, true) => 4,
            },
            hope_deviations: settings.slip_hope,
        }
    }

    /// The prices of the steps of a stage that starts at step `first` from these parents.
    pub fn prices(&self, first: usize, length: usize, parents: &[State]) -> Vec<Prices<'a>> {
        let (steps, tallies) = (&self.plan.steps[first..], &*self.plan.tallies);
        let epoch = epoch_of(steps[0].depth);
        let valuation = &self.valuations[epoch].0;
        let (appeal, share) =
            (Appeal::new(parents, tallies, valuation), self.settings.outlook.at(steps[0].depth as f64));
        let (mut kinds, mut outlooks) = (Vec::new(), Vec::new());
        let price = |(at, step): (usize, &Step)| {
            let mut moves = remembered(&mut kinds, Arc::as_ptr(&step.moves), || self.priced(&step.moves, epoch));
            if step.depth < self.luck.shun_until {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.luck.shun_seed ^ step.depth as u64);
                Rc::make_mut(&mut moves)
                    .exact
                    .iter_mut()
                    .filter(|_| rng.random())
                    .for_each(|exact| exact.bonus -= SHUNNING);
            }
            let next = steps.get(at + 1).and_then(|next| Some((&next.moves, Handover::between(step, next)?)));
            let outlook =
                remembered(&mut outlooks, next.map(|(moves, way)| (Arc::as_ptr(moves), way.key)), || match next {
                    Some((next, way)) => appeal.table(next, way.key, share),
                    None => vec![[0; TALLIES]; tallies.label_count()],
                });
            let handover = next.map(|(_, way)| way).unwrap_or_default();
            Prices { valuation, slip: self.slip(epoch), moves, outlook, handover, first_slip: self.first_slip() }
        };
        steps[..length].iter().enumerate().map(price).collect()
    }

    fn priced(&self, moves: &Moves, epoch: usize) -> PricedMoves {
        let (valuation, slip) = (&self.valuations[epoch].0, self.slip(epoch) as i16);
        let opened = |events: [Event; 4]| events.map(|event| event.change().1 as i16);
        let (exactly, loosely) = (opened(moves.exact_events), opened(moves.loose_events));
        let mut priced = PricedMoves {
            exact: [Exact { terms: Terms::NONE, bonus: 0 }; MOVE_IDS],
            loose: [Loose { terms: Terms::NONE, bonus: 0, keys: 0 }; MOVE_IDS],
        };
        for id in moves.ids.iter().map(|&id| usize::from(id)) {
            let (open, pin_slips) =
                (moves.loose[id].slots.map(|slot| valuation.open[usize::from(slot)]), moves.pin_slips[id]);
            let bonus = |opened: [i16; 4]| {
                valuation.pieces[id / 4]
                    + self.luck.noise[id / 4]
                    + (0..4).map(|side| opened[side] * open[side]).sum::<i16>()
            };
            let [first, second, ..] = moves.labels[id];
            let keys = u16::from_le_bytes([first, second]) | if pin_slips > 0 { Loose::SLIPS_ON_PIN } else { 0 };
            priced.exact[id] = Exact { terms: moves.exact[id], bonus: bonus(exactly) };
            priced.loose[id] =
                Loose { terms: moves.loose[id], bonus: bonus(loosely) - slip * i16::from(pin_slips), keys };
        }
        priced
    }
}

/// Cells of one kind share their tables, which spares both work and cache.
fn remembered<K: PartialEq, T>(made: &mut Vec<(K, Rc<T>)>, key: K, make: impl FnOnce() -> T) -> Rc<T> {
    let at = made.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
        made.push((key, Rc::new(make())));
        made.len() - 1
    });
    Rc::clone(&made[at].1)
}
