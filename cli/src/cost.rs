//! A forecast's cost in words.

use eii_hunt::Cost;

use crate::output::{in_time_unit, rounded};

/// A length of time in the unit that suits it, as in `3.2 hours`.
pub fn span(seconds: f64) -> String {
    let (count, unit) = in_time_unit(seconds);
    format!("{} {unit}", rounded(count))
}

/// The words ` at width N`, if the cost holds for a beam of that width.
pub fn at_width(cost: &Cost) -> String {
    cost.width().map_or(String::new(), |width| format!(" at width {width}"))
}

/// What a run searches with.
#[derive(Default)]
pub struct Machine {
    threads: usize,
    name: String,
}

impl Machine {
    pub fn new(threads: usize, gpu: Option<&str>) -> Machine {
        let on_threads = || format!("{threads} thread{}", if threads == 1 { "" } else { "s" });
        Machine { threads, name: gpu.map_or_else(on_threads, |card| format!("gpu {card}")) }
    }

    /// The mean time to a find by the clock, with its range.
    pub fn wait(&self, cost: &Cost) -> String {
        let [mean, low, high] = [cost.core_seconds, cost.low, cost.high].map(|work| self.span(work));
        format!("{mean} on {} (90%: {low} to {high})", self.name)
    }

    /// A sentence on the time to one find, which a hunter would else take to lie in the range of the mean.
    pub fn one_wait(&self, cost: &Cost) -> String {
        let [low, high] = [cost.wait_low, cost.wait_high].map(|work| self.span(work));
        format!("Finds come at random, so nine waits in ten take {low} to {high}.")
    }

    fn span(&self, core_seconds: f64) -> String {
        span(core_seconds / self.threads as f64)
    }
}
