//! What a tuner is asked for, and what it gives back.

use eii_constants::Constants;
use serde::Serialize;

/// The settings of [`Solver::tune`](crate::Solver::tune).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The score that a backtracker is tuned for.
    pub target: Option<u32>,
    /// The combs that a backtracker tries besides its given order, by the length of their teeth.
    /// `None` tries those near a quarter of the board's height.
    pub teeth: Option<Vec<usize>>,
    /// Also set a backtracker's score thresholds anew, from pilot runs of this many boards (10 to a million).
    pub pilot_population: Option<u32>,
    /// The percentage, up to 100, by which the tree should grow at each depth under the new thresholds.
    pub growth: u8,
    /// What spending a good piece takes off the score under the new thresholds, in hundredths.
    pub good_weight: u16,
    /// Refine the beam's lessons by this many steady rounds (16 to 1000), instead of the usual ten rounds.
    pub refine: Option<u16>,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { target: None, teeth: None, pilot_population: None, growth: 3, good_weight: 35, refine: None }
    }
}

/// The tables that a tuner made, and what they gain.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The new tables, ready for [`Options::constants`](crate::Options::constants).
    pub tables: Constants,
    /// How the method does with them and without.
    pub gain: Gain,
}

/// What tuning gained. It serializes as `eii tune --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Gain {
    /// The weights of a value were learned, and tried on units that they were not learned from.
    #[non_exhaustive]
    Lessons {
        /// The method's name.
        method: String,
        /// The rounds of learning.
        rounds: usize,
        /// The units in each round, and in each of the two trials.
        units: u64,
        /// The greatest width that was learned from.
        width: u64,
        /// The mean score without the new lessons.
        mean_before: f64,
        /// The mean score with them.
        mean_after: f64,
    },
    /// Fill orders were compared, each with its best slip array.
    #[non_exhaustive]
    Orders {
        /// The score that was tuned for.
        target: u32,
        /// The orders, with the chosen one first.
        orders: Vec<OrderGain>,
        /// The pieces that fit at each depth of the chosen order, by the mismatches that they make.
        fits_by_depth: Vec<Vec<f64>>,
    },
}

/// One fill order with its best slip array.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OrderGain {
    /// The length of the comb's teeth, or `None` for the order that was given.
    pub teeth: Option<usize>,
    /// The depths from which one more mismatch is allowed.
    pub opens: Vec<usize>,
    /// The boards of at least the target score for each node, with the array that was given.
    pub boards_per_node_before: f64,
    /// The same with the best array.
    pub boards_per_node: f64,
}
