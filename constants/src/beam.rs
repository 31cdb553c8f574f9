//! The settings of the beam search, and the corrections to its value that the tuner has learned. `docs/beam.md`
//! explains each.

use eii_format::{Flaw, Objective, flags_for};
use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::error::{Checked, require, require_count, require_rising_counts};

/// Points of (depth, value), joined by straight lines and level beyond the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub Vec<(usize, f64)>);

impl Curve {
    /// The curve's value at a depth, or 0 if it has no points.
    pub fn at(&self, depth: f64) -> f64 {
        let after = self.0.partition_point(|&(at, _)| (at as f64) <= depth);
        match (after.checked_sub(1).map(|before| self.0[before]), self.0.get(after)) {
            (Some((x0, y0)), Some(&(x1, y1))) => y0 + (y1 - y0) * (depth - x0 as f64) / (x1 as f64 - x0 as f64),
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
    /// The last rows, which are filled column by column.
    pub teeth: usize,
    /// The first rows, which are filled as a growing square and then column by column.
    #[serde(skip_serializing_if = "is_zero")]
    pub head: usize,
    /// What a slip, which is a mismatched edge, takes off the value at each depth.
    pub slip_cost: Curve,
    /// The first depth at which a piece may slip.
    pub first_slip: usize,
    /// The first depth at which one piece may slip on several sides.
    pub first_double_slip: usize,
    /// How many standard deviations above the usual a slip's gain is hoped to be.
    pub slip_hope: f64,
    /// The weight of a side that ends up unmatched, in the colour term.
    pub unmatched: f64,
    /// The weight of a side whose colour the search sets out to run out of.
    pub weight_share: Curve,
    /// The colours that the search sets out to run out of; guessed from the pieces if empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub run_out: Vec<eii_format::Colour>,
    /// Until this depth each unit avoids a random half of the moves, so that units start differently.
    pub shun_until: usize,
    /// Each unit adds a random amount within this distance to the value of placing each piece.
    pub noise: f64,
    /// How much the pieces that fit a cell some steps ahead count.
    pub lookahead: f64,
    /// How much the moves that the next cell is likely to have count.
    pub outlook: Curve,
    /// The share of the unit's width that each depth gets.
    pub width_share: Curve,
    /// A key that files of version 1 may hold. It does nothing, and is never written.
    #[serde(skip_serializing)]
    pub regrows: usize,
    /// Where the values came from.
    pub origin: Origin,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Default for BeamSettings {
    fn default() -> BeamSettings {
        BeamSettings {
            corner: None,
            teeth: 5,
            head: 0,
            slip_cost: Curve(vec![(176, 5.0), (244, 4.0), (256, 6.5)]),
            first_slip: 168,
            first_double_slip: 228,
            slip_hope: 0.4,
            unmatched: 0.65,
            weight_share: Curve(vec![(0, 1.1), (100, 0.7), (160, 0.0)]),
            run_out: Vec::new(),
            shun_until: 20,
            noise: 0.05,
            lookahead: 0.8,
            outlook: Curve(vec![(150, 0.9), (180, 0.6)]),
            width_share: Curve(vec![
                (16, 0.2),
                (56, 0.3),
                (96, 0.4),
                (150, 0.5),
                (176, 1.0),
                (240, 1.0),
                (244, 0.9),
                (248, 0.45),
                (251, 0.15),
                (254, 0.04),
            ]),
            regrows: 0,
            origin: Origin::Unstated,
        }
    }
}

impl BeamSettings {
    /// The defaults for a goal. Where it leaves holes, the keys that speak of slips are about those.
    pub fn for_objective(objective: Objective) -> BeamSettings {
        match objective.flaw() {
            Some(Flaw::Hole) => BeamSettings::for_holes(),
            Some(Flaw::End) => BeamSettings::for_a_scan(),
            _ => BeamSettings::default(),
        }
    }

    fn for_a_scan() -> BeamSettings {
        BeamSettings {
            width_share: Curve(vec![(16, 0.04), (96, 0.1), (112, 0.17), (143, 0.2), (159, 0.4), (175, 1.0)]),
            ..BeamSettings::default()
        }
    }

    fn for_holes() -> BeamSettings {
        BeamSettings {
            teeth: 4,
            slip_cost: Curve(vec![(176, 5.5), (208, 4.0), (244, 1.5), (256, 3.0)]),
            first_slip: 176,
            outlook: Curve(vec![(150, 0.9), (180, 0.6), (190, 0.8)]),
            width_share: Curve(vec![
                (16, 0.15),
                (56, 0.25),
                (120, 0.45),
                (150, 0.5),
                (180, 1.0),
                (210, 1.0),
                (224, 0.7),
                (244, 0.35),
                (252, 0.07),
            ]),
            ..BeamSettings::default()
        }
    }

    pub(crate) fn check(&self) -> Checked {
        require(self.corner.is_none_or(|corner| corner < 8), "corner", || "must be from 0 to 7".to_owned())?;
        require_count("teeth", self.teeth)?;
        require_count("head", self.head)?;
        require_count("first_slip", self.first_slip)?;
        require_count("first_double_slip", self.first_double_slip)?;
        self.slip_cost.check("slip_cost", 0.5, 10.0)?;
        self.weight_share.check("weight_share", 0.0, 2.0)?;
        self.width_share.check("width_share", 0.001, 1.0)?;
        require_within("slip_hope", self.slip_hope, -2.0, 10.0)?;
        require_within("unmatched", self.unmatched, 0.05, 2.0)?;
        require_count("shun_until", self.shun_until)?;
        require_within("noise", self.noise, 0.0, 2.0)?;
        require_within("lookahead", self.lookahead, 0.0, 1.5)?;
        self.outlook.check("outlook", 0.0, 1.5)
    }
}

/// What the tuner has learned to add to the beam's value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BeamLessons {
    /// The goal that they were learned for. A file of version 0.2.0 does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Objective>,
    /// The cells, as `--only` names them, if they were learned on a part of the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    /// The corrections for each range of depths, in the order of depth.
    pub lesson: Vec<Lesson>,
    /// Where the values came from.
    #[serde(default)]
    pub origin: Origin,
}

/// The corrections from one depth on. What a list or a file leaves out is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// The first depth at which these corrections apply.
    pub depth: usize,
    /// The correction to the cost of a slip.
    pub slip_cost: f64,
    /// The share by which the look-ahead counts more.
    pub lookahead: f64,
    /// For each piece, the correction for having placed it.
    pub pieces: Vec<f64>,
    /// For each tracked colour, the commonest first, the correction for an open side of that colour.
    pub open: Vec<f64>,
    /// The corrections to the shape of an inner colour's term.
    pub inner: Vec<f64>,
    /// The corrections to the shape of a frame colour's term.
    pub frame: Vec<f64>,
}

impl Lesson {
    /// No correction is larger than this.
    pub const LIMIT: f64 = 10.0;
    /// The most numbers in [`Lesson::open`].
    pub const OPEN: usize = 22;
    /// The most numbers in [`Lesson::inner`].
    pub const INNER: usize = 64;
    /// The most numbers in [`Lesson::frame`].
    pub const FRAME: usize = 30;
}

impl BeamLessons {
    /// The flags that they were learned under, if the file or the command that made it says.
    pub fn made_for(&self) -> Option<String> {
        let by_command = || match &self.origin {
            Origin::Made { command } if command.starts_with("eii tune") => {
                let mut words = command.split([' ', '=']).skip_while(|&word| word != "--goal");
                words.nth(1).map_or(Some(Objective::Score), |goal| goal.parse().ok())
            }
            _ => None,
        };
        Some(flags_for(self.goal.or_else(by_command)?, self.only.as_deref()))
    }

    pub(crate) fn check(&self) -> Checked {
        require_rising_counts("lesson.depth", self.lesson.iter().map(|lesson| lesson.depth))?;
        for (nth, lesson) in self.lesson.iter().enumerate() {
            let lists: [(_, &[f64], _); 6] = [
                ("slip_cost", &[lesson.slip_cost], 1),
                ("lookahead", &[lesson.lookahead], 1),
                ("pieces", &lesson.pieces, eii_format::MAX_PIECES),
                ("open", &lesson.open, Lesson::OPEN),
                ("inner", &lesson.inner, Lesson::INNER),
                ("frame", &lesson.frame, Lesson::FRAME),
            ];
            for (key, values, most) in lists {
                let key = format!("lesson[{nth}].{key}");
                require(values.len() <= most, &key, || format!("has more than {most} numbers"))?;
                values.iter().try_for_each(|&value| require_within(&key, value, -Lesson::LIMIT, Lesson::LIMIT))?;
            }
        }
        Ok(())
    }
}
