//! Released names that are kept only so that older programs still compile.

pub mod backtracking {
    use eii_format::Puzzle;

    use crate::backtracking::{Expectation, Path, theory};
    // An enum is re-exported, because `use Alias::*` does not work through a type alias.
    #[deprecated = "use `Implementation`"]
    pub use crate::backtracking::Implementation as Kernel;
    #[deprecated = "use `TraceStep`"]
    pub use crate::backtracking::TraceStep as Event;

    /// The old name of [`Yield`](crate::backtracking::Yield).
    #[deprecated = "use `Yield`"]
    pub type Forecast = crate::backtracking::Yield;

    /// The old name of [`ThresholdTuner`](crate::backtracking::ThresholdTuner).
    #[deprecated = "use `ThresholdTuner`"]
    pub type Pilot = crate::backtracking::ThresholdTuner;

    /// Owen's theory along a path. If the path does not hold every cell once, a row scan stands in.
    #[deprecated = "use `Expectation::new`, which refuses a bad path"]
    pub fn expectation(puzzle: &Puzzle, path: &[usize]) -> Expectation {
        let scan = Path::short_scan(puzzle.size()).cells(puzzle.size()).unwrap_or_default();
        Expectation::new(puzzle, path).unwrap_or_else(|_| theory::along(puzzle, &scan))
    }
}

#[allow(deprecated)]
pub mod beam {
    /// The units' best scores, taken as a bell curve that is rounded to whole edges.
    #[deprecated = "a bell curve misjudges rare scores; use `eii_hunt::Solver::estimate`"]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct ScoreSpread {
        /// The mean score.
        pub mean: f64,
        /// The standard deviation, without what the rounding adds.
        pub deviation: f64,
    }

    impl ScoreSpread {
        /// `None` with fewer than two scores.
        pub fn from_scores(scores: &[u32]) -> Option<ScoreSpread> {
            let count = Some(scores.len() as f64).filter(|&count| count >= 2.0)?;
            let mean = scores.iter().copied().map(f64::from).sum::<f64>() / count;
            let variance = scores.iter().map(|&score| (f64::from(score) - mean).powi(2)).sum::<f64>() / (count - 1.0);
            // The rounding itself adds a twelfth (Sheppard's correction).
            Some(ScoreSpread { mean, deviation: (variance - 1.0 / 12.0).max(0.01).sqrt() })
        }

        /// The chance that one unit reaches the score.
        pub fn chance_of_at_least(self, score: u32) -> f64 {
            0.5 * libm::erfc((f64::from(score) - 0.5 - self.mean) / (self.deviation * std::f64::consts::SQRT_2))
        }
    }

    /// The old name of [`ScoreSpread`].
    #[deprecated = "use `ScoreSpread`"]
    pub type Forecast = ScoreSpread;
}
