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

pub mod beam {
    /// The old name of [`ScoreSpread`](crate::beam::ScoreSpread).
    #[deprecated = "use `ScoreSpread`"]
    pub type Forecast = crate::beam::ScoreSpread;
}
