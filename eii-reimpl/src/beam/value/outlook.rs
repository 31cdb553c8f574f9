//! The outlook: a guess at how well the next two cells can be filled, made before a child is kept.
//!
//! The beam's states have most of their unused pieces in common, so one table for a whole stage
//! tells which labels have good moves. It ranks children and is no part of their values.

use std::rc::Rc;

use super::weights::Weights;
use crate::beam::plan::moves::{Beyond, Moves};
use crate::beam::plan::rows::hand_over;
use crate::beam::plan::steps::{Source, Step};
use crate::beam::plan::tallies::{Label, Tallies};
use crate::beam::sample::evenly;
use crate::beam::state::{NAT, State, TALLIES};

/// The states from which the unused pieces are judged.
const SAMPLE: usize = 32;

/// What a pair of labels without a move is worth against a usual one, in the next cell and in the one after.
const NO_MOVE: [f32; 2] = [0.07, 0.1];

/// What is added to the rank of each child of one step.
pub struct Outlook {
    /// By [`Outlook::row`], and by the slot of the label that the move hands to the next cell.
    pub table: Rc<Vec<[i16; TALLIES]>>,
    /// Which of the move's two open sides has that label.
    pub side: usize,
    /// The keys that the two cells have from older pieces. A cell that is not looked at reads as label 0.
    pub others: [Source; 2],
}

impl Outlook {
    pub fn new(links: &[Link], table: Rc<Vec<[i16; TALLIES]>>) -> Outlook {
        let other = |nth: usize| links.get(nth).map_or_else(Source::default, |link| link.other);
        Outlook { table, side: links.first().map_or(0, |link| link.side), others: [0, 1].map(other) }
    }

    /// The row for a parent that shows these labels at `others`.
    #[inline(always)]
    pub fn row(tallies: &Tallies, [next, after]: [Label; 2]) -> usize {
        tallies.key(after, next)
    }
}

/// How a cell touches the next one: which of its two open sides becomes which key there.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    side: usize,
    key: usize,
    /// The next cell's other key, and its moves.
    other: Source,
    moves: &'a Moves,
}

impl Link<'_> {
    /// The links from the first of these steps on, as far as its parents show their other keys.
    pub fn chain(steps: &[Step]) -> impl Iterator<Item = Link<'_>> {
        steps.windows(2).take(NO_MOVE.len()).enumerate().map_while(|(nth, pair)| {
            let [step, next] = pair else { return None };
            let (side, key) = hand_over(step, next)?;
            let other = next.sources[1 - key];
            other.is_older_than(&steps[..=nth]).then_some(Link { side, key, other, moves: &next.moves })
        })
    }

    /// Chains that are alike in this share a table.
    pub fn kind(&self) -> (*const Moves, usize, usize) {
        (self.moves, self.side, self.key)
    }
}

/// How much each piece is likely to offer to the states of one stage.
pub struct Availability {
    /// The sampled states that have the piece unused, times the square root of what placing it is worth.
    pieces: [f32; 256],
    /// By slot, for leaving a side open.
    open: [f32; TALLIES],
    labels: usize,
    wild: Option<Label>,
}

/// A move on a cell ahead.
struct Offer {
    /// The label of its other key, the slot of the key that it is handed, and those of its open sides.
    other: usize,
    handed: usize,
    open: [usize; 2],
    worth: f32,
}

impl Availability {
    pub fn new(states: &[State], tallies: &Tallies, weights: &Weights) -> Availability {
        let root = |value: i16| libm::expf(f32::from(value) / (2 * NAT) as f32);
        let mut unused = [0.0; 256];
        evenly(states.len(), SAMPLE).flat_map(|at| states[at].unused.iter()).for_each(|piece| unused[piece] += 1.0);
        Availability {
            pieces: std::array::from_fn(|piece| unused[piece] * root(weights.pieces[piece])),
            open: weights.open.map(root),
            labels: tallies.label_count(),
            wild: tallies.wild,
        }
    }

    /// The table of an [`Outlook`] along a chain. It is worked out from the last cell back.
    pub fn table(&self, links: &[Link], share: f64) -> Vec<[i16; TALLIES]> {
        let mut later = vec![[1.0; TALLIES]];
        for (nth, link) in links.iter().enumerate().rev() {
            let (offers, onward) = (self.offers(link), links.get(nth + 1).map_or(0, |next| next.side));
            let mut table = vec![[NO_MOVE[nth]; TALLIES]; later.len() * self.labels];
            for (rows, later) in table.chunks_mut(self.labels).zip(&later) {
                offers.iter().for_each(|it| rows[it.other][it.handed] += it.worth * later[it.open[onward]]);
                // A wild key goes with every other, so it is no better or worse than the colour term says.
                if let Some(wild) = self.wild {
                    rows[usize::from(wild)] = [1.0; TALLIES];
                    rows.iter_mut().for_each(|row| row[0] = 1.0);
                }
            }
            later = table;
        }
        let scale = share as f32 * NAT as f32;
        later.iter().map(|row| row.map(|worth| (scale * rough_log(worth)).min(4.0 * NAT as f32) as i16)).collect()
    }

    /// Each move's worth is measured against what its two keys promise apart, since the colour term has paid for that.
    fn offers(&self, &Link { moves, key, .. }: &Link) -> Vec<Offer> {
        let offer = |id: usize| {
            let slots = moves.slipping_lookups[id].slots.map(usize::from);
            let opened = (2..4).filter(|&side| moves.sides[side].1 == Beyond::Empty);
            let worth = self.pieces[id / 4] * opened.map(|side| self.open[slots[side]]).product::<f32>();
            Offer { other: moves.labels[id][1 - key].into(), handed: slots[key], open: [slots[2], slots[3]], worth }
        };
        let ids = moves.ids.iter().map(|&id| usize::from(id)).filter(|&id| moves.pin_slips[id] == 0);
        let mut offers = Vec::from_iter(ids.map(offer).filter(|it| it.worth > 0.0));
        let (mut by_other, mut by_handed) = (vec![0.0; self.labels], [0.0; TALLIES]);
        for offer in &offers {
            by_other[offer.other] += offer.worth;
            by_handed[offer.handed] += offer.worth;
        }
        let total: f32 = by_handed.iter().sum();
        offers.iter_mut().for_each(|it| it.worth *= total / by_other[it.other] / by_handed[it.handed]);
        offers
    }
}

/// The natural logarithm to within 0.03, read off the number's bits. A stage takes tens of thousands.
fn rough_log(number: f32) -> f32 {
    let above_one = number.to_bits() as i32 - 1f32.to_bits() as i32;
    above_one as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32) + 0.03
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rough_logarithm_is_near_the_true_one() {
        let numbers = (1..2000).map(|nth| nth as f32 / 70.0);
        assert!(numbers.into_iter().all(|number| (rough_log(number) - number.ln()).abs() < 0.031));
    }
}
