//! The result of a forecast: how often a method reaches each score on this machine.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::json;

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
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "cost_or_reason")]
    pub target: Option<Result<Cost, NoCost>>,
    /// The [`target`](crate::Solver::target) at which a solve has made such a find.
    #[serde(skip)]
    pub stop_at: Option<u32>,
    /// Why the ladder is empty, if the run was too short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_little: Option<String>,
    /// The model that was fitted, with its rates.
    #[serde(flatten)]
    pub model: ForecastModel,
}

/// Why the cost of a score cannot be said.
#[derive(Clone, Debug, thiserror::Error)]
#[error("No forecast for {score}: {reason}.")]
pub struct NoCost {
    score: u32,
    reason: String,
}

impl NoCost {
    /// A cost that is missing for no other reason is too great to work out.
    pub(super) fn new(score: u32, reason: Option<String>) -> NoCost {
        let too_far = || format!("{score} is too far beyond all that the measuring run saw");
        NoCost { score, reason: reason.unwrap_or_else(too_far) }
    }
}

fn cost_or_reason<S: Serializer>(target: &Option<Result<Cost, NoCost>>, to: S) -> Result<S::Ok, S::Error> {
    match target {
        Some(Err(NoCost { score, reason })) => {
            let fields = json!({
                "score": score, "core_seconds": null, "low": null, "high": null,
                "wait_low": null, "wait_high": null, "reason": reason,
            });
            fields.serialize(to)
        }
        _ => target.iter().flatten().next().serialize(to),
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
