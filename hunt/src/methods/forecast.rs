//! The result of a forecast: how often a method reaches each score on this machine.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::rarity::Cost;

/// How often a method reaches each score. It serializes as `eii estimate --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// The method's name.
    pub method: String,
    /// The nodes of the measuring run.
    pub nodes: u64,
    /// The threads that the rates are for.
    pub threads: usize,
    /// The graphics card that the threads shared, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpu: Option<String>,
    /// The speed of all threads together.
    pub nodes_per_second: f64,
    /// What the solver's target costs, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// Why the ladder is empty, if the run was too short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_little: Option<String>,
    /// The model that was fitted, with its rates.
    #[serde(flatten)]
    pub model: ForecastModel,
}

/// What one independent find of a score costs, or why that cannot be said.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "TargetFields")]
#[non_exhaustive]
pub struct Target {
    /// The score that was asked for.
    pub score: u32,
    /// The cost, or the reason that there is none.
    pub cost: Result<Cost, String>,
    /// The [`target`](crate::Solver::target) at which a solve has made such a find.
    pub stop_at: u32,
}

impl Target {
    /// A cost that is missing for no other reason is too great to work out.
    pub(super) fn new(score: u32, cost: Result<Cost, Option<String>>) -> Target {
        let too_far = || format!("{score} is too far beyond all that the measuring run saw");
        Target { score, cost: cost.map_err(|reason| reason.unwrap_or_else(too_far)), stop_at: score }
    }
}

#[derive(Serialize)]
struct TargetFields {
    score: u32,
    core_seconds: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl From<Target> for TargetFields {
    fn from(Target { score, cost, .. }: Target) -> TargetFields {
        let field = |read: fn(&Cost) -> f64| cost.as_ref().ok().map(read);
        let (core_seconds, low, high) = (field(|it| it.core_seconds), field(|it| it.low), field(|it| it.high));
        TargetFields { score, core_seconds, low, high, reason: cost.err() }
    }
}

/// The model behind a [`Forecast`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ForecastModel {
    /// Multilevel splitting on the last layers of some units.
    #[non_exhaustive]
    LastLayers {
        /// The width of the units.
        width: u64,
        /// How many finished.
        units: u64,
        /// The mean of their best scores, if they are enough.
        mean: Option<f64>,
        /// The standard deviation of their best scores.
        deviation: Option<f64>,
        /// For each score, the rate of boards that are at least as good.
        ladder: BTreeMap<u32, UnitRate>,
    },
    /// Verhaard's Markov chain over depths and mismatches.
    #[non_exhaustive]
    MarkovChain {
        /// For each score, the rate of boards that are at least as good.
        ladder: BTreeMap<u32, ChainRate>,
        /// The pieces that fit at each depth, by the mismatches that they make.
        fits_by_depth: Vec<Vec<f64>>,
        /// The share of all nodes that is made at each depth.
        node_share_by_depth: Vec<f64>,
    },
}

/// How often a score is reached, by [`ForecastModel::LastLayers`].
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct UnitRate {
    /// The measured units that reached it.
    pub seen: usize,
    /// The independent finds in an hour.
    pub families_per_hour: f64,
    /// The mean time between two finds.
    pub seconds: f64,
}

/// How often a score is reached, by [`ForecastModel::MarkovChain`].
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ChainRate {
    /// The boards for each node.
    pub boards_per_node: f64,
    /// The boards in an hour.
    pub boards_per_hour: f64,
    /// The mean time between two boards.
    pub seconds: f64,
}
