//! The depth curve in one line of text. Its peak, the depth at which a backtracker spends most
//! nodes, is Verhaard's measure of its strength.

use std::fmt;

use eii_hunt::Solver;
use eii_reimpl::backtracking::smoothed;

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const COLUMNS: usize = 64;

/// Nodes by depth, smoothed over one row, as the raw counts are saw-toothed.
pub struct DepthCurve {
    smoothed: Vec<f64>,
    pub peak: usize,
}

impl DepthCurve {
    /// `None` until there is a node, and for a method whose peak says nothing.
    pub fn new(solver: &Solver, nodes_by_depth: &[u64]) -> Option<DepthCurve> {
        eii_hunt::has_depth_peak(&solver.options.method).then_some(())?;
        let smoothed = smoothed(nodes_by_depth, solver.puzzle.size().width());
        // Of equal depths this takes the deepest, where `smoothed_peak` takes the first.
        let peak = (0..smoothed.len()).max_by(|&a, &b| smoothed[a].total_cmp(&smoothed[b]));
        let peak = peak.filter(|&depth| smoothed[depth] > 0.0)?;
        Some(DepthCurve { smoothed, peak })
    }
}

impl fmt::Display for DepthCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bar = |depths: &[f64]| {
            let height = depths.iter().copied().fold(0.0, f64::max) / self.smoothed[self.peak];
            BARS[(height * 8.0).ceil() as usize]
        };
        let bars: String = self.smoothed.chunks(self.smoothed.len().div_ceil(COLUMNS)).map(bar).collect();
        write!(f, "nodes by depth, peak at {}\n0 |{bars}| {}", self.peak, self.smoothed.len())
    }
}
