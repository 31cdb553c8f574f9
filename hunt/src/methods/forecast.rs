//! The result of a forecast: how often a method reaches each score on this machine.

use std::collections::BTreeMap;

use serde::Serialize;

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
    /// The speed of all threads together.
    pub nodes_per_second: f64,
    /// The model that was fitted, with its rates.
    #[serde(flatten)]
    pub model: Model,
}

/// The model behind a [`Forecast`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Model {
    /// A normal distribution fitted to the best scores of some units.
    #[non_exhaustive]
    BellCurve {
        /// The width of the units.
        width: u64,
        /// How many were run.
        units: u64,
        /// The mean of their best scores.
        mean: f64,
        /// The standard deviation of their best scores.
        deviation: f64,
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

/// How often a score is reached, by [`Model::BellCurve`].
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

/// How often a score is reached, by [`Model::MarkovChain`].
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
