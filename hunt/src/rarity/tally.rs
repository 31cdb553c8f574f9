//! Counts of what a beam's units reached, kept apart by width.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::time::Duration;

use eii_format::MAX_PIECES;
use eii_reimpl::search::add_counts;
use serde::{Deserialize, Serialize};

use super::{Cost, Scale, Spread, Trials};

/// Fewer units than this say nothing of their spread.
pub const FEWEST_UNITS: u64 = 3;

/// A unit's boards are counted on this many rungs, from its best down.
const RUNGS_COUNTED: u32 = 4;

const MOST_FINDERS: f64 = 0.35;

/// A count is smooth if a find takes this many boards.
const SMOOTH_BOARDS: f64 = 20.0;

/// Units that made less than one part in this many of the nodes do not stand for a hunt.
const LEAST_PART: u64 = 8;

/// A run that chooses its widths starts very narrow, where a find costs far more. Less work than this may be of those.
const LEAST_SECONDS: f64 = 1.5;

/// These are far beyond any hunt, and keep all sums in range.
const MOST_UNITS: u64 = 1 << 40;
const MOST_CLASS: u32 = 64;

/// What one finished unit adds to a tally.
#[derive(Clone, Debug, Default)]
pub struct UnitCount {
    pub width: usize,
    pub nodes: u64,
    pub took: Duration,
    /// The best merit, which may come from a thorough pass and so be above the last layer's.
    pub best: u32,
    /// The boards of the last layer by merit. It is empty for a method that has no layers.
    pub last_layer: BTreeMap<u32, u64>,
    /// The merit that no board can pass, if the unit has proved one.
    pub bound: Option<u32>,
}

/// The sums over some units of like width.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub nodes: u64,
    microseconds: u64,
    /// The sum of the widths.
    widths: u64,
    units_by_best: BTreeMap<u32, u64>,
    /// For each merit, the units that held 1, 2 to 3, 4 to 7, and so on, boards at least that good.
    bursts: BTreeMap<u32, Vec<u64>>,
}

impl<'a> FromIterator<&'a UnitCount> for Tally {
    fn from_iter<T: IntoIterator<Item = &'a UnitCount>>(units: T) -> Tally {
        let mut tally = Tally::default();
        units.into_iter().for_each(|unit| tally.add(unit));
        tally
    }
}

impl Tally {
    pub fn add(&mut self, unit: &UnitCount) {
        let burst = |merit| {
            let boards: u64 = unit.last_layer.range(merit..).map(|(_, boards)| boards).sum();
            let mut units = vec![0; boards.max(1).ilog2() as usize];
            units.push(1);
            (merit, units)
        };
        self.absorb(&Tally {
            nodes: unit.nodes,
            microseconds: (unit.took.as_micros() as u64).max(1),
            widths: unit.width as u64,
            units_by_best: [(unit.best, 1)].into(),
            bursts: (0..=unit.best).rev().take(RUNGS_COUNTED as usize).map(burst).collect(),
        });
    }

    fn absorb(&mut self, other: &Tally) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        self.widths = self.widths.saturating_add(other.widths);
        for (&merit, &units) in &other.units_by_best {
            let own = self.units_by_best.entry(merit).or_default();
            *own = own.saturating_add(units);
        }
        other.bursts.iter().for_each(|(&merit, units)| add_counts(self.bursts.entry(merit).or_default(), units));
    }

    pub fn units(&self) -> u64 {
        self.finds(0)
    }

    /// The mean width.
    pub fn width(&self) -> u64 {
        self.widths / self.units().max(1)
    }

    pub fn core_seconds(&self) -> f64 {
        self.microseconds as f64 / 1e6
    }

    /// It is `None` with too few units, and for a merit that the puzzle does not have.
    pub fn cost(&self, merit: u32, scale: Scale) -> Option<Cost> {
        (self.units() >= FEWEST_UNITS).then(|| Cost::of(merit, self, self.core_seconds(), scale))?
    }

    /// The lowest merit that no more than about a third of the units reach, which is where a comparison sees most.
    pub fn telling_merit(&self) -> u32 {
        (self.anchor()..).find(|&merit| self.finds(merit) as f64 <= MOST_FINDERS * self.count()).unwrap_or(0)
    }

    /// The finds of a merit that the boards on a lower rung let one expect. It varies far less than the real finds.
    pub fn expected_finds(&self, merit: u32, scale: Scale) -> f64 {
        let (mut below, mut boards_for_a_find) =
            (merit.saturating_sub(1), scale.boards_for_a_find(merit.saturating_sub(1)));
        // On a gentle ladder the very next rung is hardly commoner.
        while boards_for_a_find < SMOOTH_BOARDS && merit - below < RUNGS_COUNTED - 1 && below > 0 {
            below -= 1;
            boards_for_a_find *= scale.ratio(below);
        }
        self.finds_from(below, boards_for_a_find)
    }

    fn finds_from(&self, merit: u32, boards_for_a_find: f64) -> f64 {
        let bursts = self.bursts.get(&merit).map_or(&[][..], Vec::as_slice);
        let chance = |power: usize| {
            let least = 2f64.powi(power as i32);
            let boards = (least * (2.0 * least - 1.0)).sqrt();
            -libm::expm1(-boards / boards_for_a_find)
        };
        // A unit that was not counted on this rung went well past it.
        let past = self.finds(merit).saturating_sub(total(bursts)) as f64;
        past + bursts.iter().enumerate().map(|(power, &units)| units as f64 * chance(power)).sum::<f64>()
    }

    /// How the units' best merits scatter, if none counts for less than `least`.
    pub fn spread_above(&self, least: u32) -> Option<Spread> {
        let sum = |of: &dyn Fn(f64) -> f64| {
            self.units_by_best.iter().map(|(&merit, &units)| of(merit.max(least).into()) * units as f64).sum::<f64>()
        };
        let mean = sum(&|merit| merit) / self.count();
        let deviation = (sum(&|merit| (merit - mean).powi(2)) / (self.count() - 1.0)).sqrt();
        (self.units() >= FEWEST_UNITS).then_some(Spread { mean, deviation })
    }

    fn is_plausible(&self) -> bool {
        let is_sound = |(&merit, units): (&u32, &Vec<u64>)| {
            units.len() <= u64::BITS as usize && total(units) <= self.finds(merit) && merit <= 2 * MAX_PIECES as u32
        };
        (1..=MOST_UNITS.min(self.microseconds).min(self.widths)).contains(&self.units())
            && self.finds(2 * MAX_PIECES as u32 + 1) == 0
            && self.bursts.iter().all(is_sound)
    }
}

fn total<'a>(counts: impl IntoIterator<Item = &'a u64>) -> u64 {
    counts.into_iter().fold(0, |sum, &count| count.saturating_add(sum))
}

impl Trials for Tally {
    fn beam_width(&self) -> Option<u64> {
        Some(self.width())
    }

    fn count(&self) -> f64 {
        self.units() as f64
    }

    /// The rarest rung that half of the units reach.
    fn anchor(&self) -> u32 {
        let half = self.units().div_ceil(2);
        self.units_by_best.keys().copied().rfind(|&merit| self.finds(merit) >= half).unwrap_or(0)
    }

    fn finds(&self, merit: u32) -> u64 {
        total(self.units_by_best.range(merit..).map(|(_, units)| units))
    }

    fn promise(&self, merit: u32, scale: Scale) -> Option<f64> {
        self.bursts.get(&merit)?;
        Some(self.finds_from(merit, scale.boards_for_a_find(merit))).filter(|&promise| promise > 0.0)
    }

    /// A unit that died early says nothing of how far luck can take one, so it counts as a merely poor one.
    fn luck(&self) -> Option<Spread> {
        let (middle, best) = (self.anchor(), *self.units_by_best.keys().next_back()?);
        self.spread_above(middle.saturating_sub(2 * (best - middle + 1)))
    }
}

/// A tally for each class of width. There are two classes to a doubling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tallies(BTreeMap<u32, Tally>);

fn class_of(width: usize) -> u32 {
    (width.max(1) as u128).pow(2).ilog2()
}

impl Tallies {
    pub fn add(&mut self, unit: &UnitCount) {
        self.0.entry(class_of(unit.width)).or_default().add(unit);
    }

    pub fn absorb(&mut self, other: &Tallies) {
        other.0.iter().for_each(|(&class, tally)| self.0.entry(class).or_default().absorb(tally));
    }

    pub fn nodes(&self) -> u64 {
        total(self.0.values().map(|tally| &tally.nodes))
    }

    /// The units of all widths.
    pub fn pooled(&self) -> Tally {
        self.of_classes(..)
    }

    fn of_classes(&self, classes: impl RangeBounds<u32>) -> Tally {
        let mut pooled = Tally::default();
        self.0.range(classes).for_each(|(_, tally)| pooled.absorb(tally));
        pooled
    }

    /// The units of about this width.
    pub fn around(&self, width: usize) -> Tally {
        self.near(class_of(width))
    }

    fn near(&self, class: u32) -> Tally {
        self.of_classes(class.saturating_sub(1)..=class + 1)
    }

    /// The units of the width that did most work, if they are enough to stand for the hunt.
    pub fn main(&self, has_set_width: bool) -> Option<Tally> {
        let pools = self.0.keys().map(|&class| self.near(class)).filter(|pool| pool.units() >= FEWEST_UNITS);
        let largest = pools.max_by_key(|pool| pool.nodes).filter(|pool| pool.nodes >= self.nodes() / LEAST_PART);
        largest.filter(|pool| has_set_width || pool.core_seconds() >= LEAST_SECONDS)
    }

    /// Whether a run can have written these figures.
    pub fn is_plausible(&self) -> bool {
        self.0.iter().all(|(&class, tally)| class <= MOST_CLASS && tally.is_plausible())
    }
}

#[cfg(test)]
mod tests {
    use eii_format::Objective;

    use super::*;

    fn scale() -> Scale {
        Scale::official(Objective::Score)
    }

    /// The planted odds that a unit reaches a score: 1 to 2 for 464, and the usual ratio times `tilt` above.
    fn planted(score: u32, tilt: f64) -> f64 {
        let odds = (463..score).fold(0.5 * scale().ratio(463) * tilt, |odds, at| odds / scale().ratio(at) / tilt);
        odds / (1.0 + odds)
    }

    /// Units of a second each, whose luck is spread evenly.
    fn tally(units: u64, tilt: f64) -> Tally {
        let mut tally = Tally::default();
        for unit in 0..units {
            let luck = (unit as f64 + 0.5) / units as f64;
            let best = (463..480).take_while(|&score| luck < planted(score, tilt)).last().unwrap_or(462);
            let boards = |score: u32| (score, (planted(score, tilt) / (1.0 - planted(score, tilt)) / luck) as u64 + 1);
            let last_layer = (463..=best).map(boards).collect();
            tally.add(&UnitCount {
                width: 1000,
                nodes: 100,
                took: Duration::from_secs(1),
                best,
                last_layer,
                bound: None,
            });
        }
        tally
    }

    #[test]
    fn a_planted_ladder_is_recovered_far_beyond_the_best_unit() {
        let (tally, mut spread) = (tally(40, 1.0), 1.0);
        assert_eq!(tally.finds(466), 0);
        for score in 464..=469 {
            let (cost, truth) = (tally.cost(score, scale()).unwrap(), 1.0 / planted(score, 1.0));
            assert!((0.6..1.6).contains(&(cost.core_seconds / truth)), "{cost:?}, not {truth}");
            assert!(cost.high / cost.low > spread, "{cost:?}");
            spread = cost.high / cost.low;
        }
    }

    #[test]
    fn the_range_covers_a_ladder_of_another_steepness() {
        for tilt in [0.7, 1.4] {
            let (cost, truth) = (tally(40, tilt).cost(468, scale()).unwrap(), 1.0 / planted(468, tilt));
            assert!((cost.low..cost.high).contains(&truth), "{cost:?}, not {truth}");
        }
    }

    #[test]
    fn twenty_finds_outweigh_a_prior_that_is_far_off() {
        let tally = tally(1000, 0.2);
        let cost = tally.cost(466, scale()).unwrap();
        assert!((cost.core_seconds * tally.finds(466) as f64 / 1000.0 - 1.0).abs() < 0.3, "{cost:?}");
    }

    #[test]
    fn few_units_give_a_much_wider_range() {
        let range = |units| tally(units, 1.0).cost(466, scale()).map(|it| it.high / it.low).unwrap();
        assert!(range(8) > 3.0 * range(80), "{} and {}", range(8), range(80));
    }

    #[test]
    fn a_score_that_was_due_and_never_came_may_cost_any_multiple_of_the_work_so_far() {
        let (took, last_layer) = (Duration::from_secs(1), [(460, 1000)].into());
        let unit = UnitCount { width: 1, nodes: 1, took, best: 460, last_layer, ..UnitCount::default() };
        let cost = Tally::from_iter([&unit; 500]).cost(461, scale()).unwrap();
        assert!(cost.low > 150.0 && cost.high > 10_000.0, "{cost:?}");
    }

    /// The units' best scores are those of a real hunt at width 4,000,000.
    #[test]
    fn units_on_two_neighbouring_rungs_do_not_make_the_next_one_cheap() {
        let mut tally = Tally::default();
        for (units, best, boards) in [(279, 248, 700), (101, 249, 3)] {
            let (took, last_layer) = (Duration::from_secs(1), [(248, 700), (best, boards)].into());
            let unit = UnitCount { width: 1, nodes: 1, took, best, last_layer, bound: None };
            (0..units).for_each(|_| tally.add(&unit));
        }
        let scale = Scale::official(Objective::Clean);
        let cost = |pieces| tally.cost(pieces, scale).unwrap().core_seconds;
        let step = cost(250) / cost(249);
        assert!((0.5..2.0).contains(&(step / scale.ratio(249))), "{step}");
    }

    /// A real hunt for a row scan, at width 500,000.
    fn scans(early_deaths: usize) -> Tally {
        let units = [9, 164, 558, 755, 571, 294, 105, 37, 13, 2].into_iter().zip(212..).chain([(early_deaths, 47)]);
        let unit = |best| UnitCount { width: 1, took: Duration::from_secs(1), best, ..UnitCount::default() };
        Tally::from_iter(&Vec::from_iter(units.flat_map(|(units, best)| vec![unit(best); units])))
    }

    #[test]
    fn a_unit_that_died_early_does_not_make_a_record_cheap() {
        let cost = |deaths| scans(deaths).cost(227, Scale::official(Objective::Linear)).unwrap().core_seconds;
        assert!((0.9..1.1).contains(&(cost(1) / cost(0))), "{} and {}", cost(1), cost(0));
    }

    #[test]
    fn the_first_piece_of_a_scans_row_comes_with_the_last_of_the_row_before() {
        let cost = |pieces| scans(0).cost(pieces, Scale::official(Objective::Linear)).unwrap().core_seconds;
        assert!(cost(224) > 3.0 * cost(223) && cost(225) < 1.5 * cost(224), "{:?}", [223, 224, 225].map(cost));
    }

    #[test]
    fn two_units_or_an_impossible_score_give_nothing() {
        assert_eq!((tally(2, 1.0).cost(464, scale()), tally(40, 1.0).cost(481, scale())), (None, None));
    }

    #[test]
    fn narrow_units_do_not_stand_for_wide_ones() {
        let mut tallies = Tallies::default();
        let mut add = |width| {
            tallies.add(&UnitCount { width, nodes: width as u64, ..UnitCount::default() });
            tallies.main(true).map(|main| (main.units(), main.width()))
        };
        assert_eq!([1000; 3].map(&mut add), [None, None, Some((3, 1000))]);
        assert_eq!([900_000, 1_000_000, 1_100_000].map(&mut add), [None, None, Some((3, 1_000_000))]);
    }
}
