//! Verhaard's measure of a backtracker's strength: the depth at which it spends most nodes.

use std::fmt;

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const COLUMNS: usize = 64;

/// Nodes by depth, smoothed over one row, as the raw counts are saw-toothed.
pub struct DepthCurve {
    smoothed: Vec<u64>,
    pub peak: usize,
}

impl DepthCurve {
    /// `None` until there is a node.
    pub fn new(nodes_by_depth: &[u64], row: usize) -> Option<DepthCurve> {
        let around = |depth: usize| {
            nodes_by_depth.iter().take(depth + row.div_ceil(2)).skip(depth.saturating_sub(row / 2)).sum()
        };
        let smoothed: Vec<u64> = (0..nodes_by_depth.len()).map(around).collect();
        let peak = (0..smoothed.len()).max_by_key(|&depth| smoothed[depth]).filter(|&depth| smoothed[depth] > 0)?;
        Some(DepthCurve { smoothed, peak })
    }
}

impl fmt::Display for DepthCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bar = |depths: &[u64]| {
            let height = depths.iter().max().map_or(0.0, |&nodes| nodes as f64 / self.smoothed[self.peak] as f64);
            BARS[(height * 8.0).ceil() as usize]
        };
        let bars: String = self.smoothed.chunks(self.smoothed.len().div_ceil(COLUMNS)).map(bar).collect();
        write!(f, "nodes by depth, peak at {}\n0 |{bars}| {}", self.peak, self.smoothed.len())
    }
}
