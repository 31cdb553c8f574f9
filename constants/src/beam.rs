//! The settings of the beam search. `docs/beam.md` explains each.

use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require, require_count};

/// Points of (depth, value), joined by straight lines and level beyond the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub Vec<(usize, f64)>);

impl Curve {
    pub fn at(&self, depth: f64) -> f64 {
        let after = self.0.partition_point(|&(at, _)| (at as f64) <= depth);
        match (after.checked_sub(1).map(|before| self.0[before]), self.0.get(after)) {
            (Some((x0, y0)), Some(&(x1, y1))) => y0 + (y1 - y0) * (depth - x0 as f64) / (x1 - x0) as f64,
            (Some((_, y)), None) | (None, Some(&(_, y))) => y,
            (None, None) => 0.0,
        }
    }

    fn check(&self, key: &str, least: f64, most: f64) -> Checked {
        require(!self.0.is_empty(), key, || "needs at least one [depth, value] point".to_owned())?;
        require(self.0.is_sorted_by(|a, b| a.0 < b.0), key, || "its depths must rise".to_owned())?;
        self.0.iter().try_for_each(|&(_, value)| require_within(key, value, least, most))
    }
}

fn require_within(key: &str, value: f64, least: f64, most: f64) -> Checked {
    require((least..=most).contains(&value), key, || format!("{value} is not between {least} and {most}"))
}

/// Values are natural logarithms of counts. Depths are those of a board of 256 cells, and are
/// scaled for a smaller one. A key that a file leaves out keeps its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BeamSettings {
    /// Which of the board's eight symmetries the order starts from; worked out if absent.
    pub corner: Option<u8>,
    /// The first rows, which are filled column by column.
    pub head: usize,
    /// The last rows, which are filled column by column.
    pub teeth: usize,
    pub slip_cost: Curve,
    pub first_slip: usize,
    /// From here on one piece may slip on several sides.
    pub first_double_slip: usize,
    /// How many standard deviations above the usual a slip's gain is hoped to be.
    pub slip_hope: f64,
    /// The weight of a side that ends up unmatched, in the colour term.
    pub unmatched: f64,
    /// One for each piece; worked out from the colours if absent.
    pub weights: Option<Vec<f64>>,
    pub weight_share: Curve,
    /// Each unit adds a random amount within this distance to the value of placing each piece.
    pub noise: Curve,
    /// How much the pieces that fit a cell some steps ahead count.
    pub lookahead: f64,
    /// The share of the unit's width that each depth gets.
    pub width_share: Curve,
    /// A unit regrows its best board until this many tries in a row have not bettered it.
    pub regrows: usize,
    pub origin: Origin,
}

impl Default for BeamSettings {
    fn default() -> BeamSettings {
        BeamSettings {
            corner: None,
            head: 3,
            teeth: 5,
            slip_cost: Curve(vec![(176, 5.0), (244, 4.0), (256, 6.5)]),
            first_slip: 168,
            first_double_slip: 215,
            slip_hope: 0.2,
            unmatched: 0.65,
            weights: None,
            weight_share: Curve(vec![(0, 1.1), (100, 0.8), (160, 0.0)]),
            noise: Curve(vec![(8, 0.7), (24, 0.14), (100, 0.14), (160, 0.0)]),
            lookahead: 0.8,
            width_share: Curve(vec![
                (110, 0.27),
                (140, 0.22),
                (176, 0.55),
                (228, 0.55),
                (244, 1.0),
                (251, 1.0),
                (254, 0.1),
            ]),
            regrows: 4,
            origin: Origin::Unstated,
        }
    }
}

impl BeamSettings {
    /// The limits keep every value within the engine's 16-bit fixed point.
    pub(crate) fn check(&self) -> Checked {
        require(self.corner.is_none_or(|corner| corner < 8), "corner", || "must be from 0 to 7".to_owned())?;
        require_count("head", self.head)?;
        require_count("regrows", self.regrows)?;
        require_count("teeth", self.teeth)?;
        require_count("first_slip", self.first_slip)?;
        require_count("first_double_slip", self.first_double_slip)?;
        self.slip_cost.check("slip_cost", 0.5, 10.0)?;
        self.weight_share.check("weight_share", 0.0, 2.0)?;
        self.width_share.check("width_share", 0.001, 1.0)?;
        require_within("slip_hope", self.slip_hope, -2.0, 10.0)?;
        require_within("unmatched", self.unmatched, 0.05, 2.0)?;
        self.noise.check("noise", 0.0, 2.0)?;
        require_within("lookahead", self.lookahead, 0.0, 1.5)?;
        self.weights.iter().flatten().try_for_each(|&weight| require_within("weights", weight, -5.0, 5.0))
    }
}
