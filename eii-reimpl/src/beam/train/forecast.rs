//! The chance that a unit reaches a score, from the scores of some units.

/// The units' best scores, taken as a bell curve that is rounded to whole edges.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forecast_gives_back_the_counts_of_a_bell_curve() {
        let counts = [(459, 6), (460, 61), (461, 242), (462, 382), (463, 242), (464, 61), (465, 6)];
        let scores: Vec<u32> =
            counts.into_iter().flat_map(|(score, count)| std::iter::repeat_n(score, count)).collect();
        let forecast = ScoreSpread::from_scores(&scores).unwrap();
        assert!((forecast.chance_of_at_least(463) - 0.309).abs() < 0.005);
        assert!((forecast.chance_of_at_least(465) - 0.006).abs() < 0.001);
    }
}
