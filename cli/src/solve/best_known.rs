//! The best boards that anyone is known to have, and the call-out of one that is as good.

use std::fmt;

use eii_format::Objective::{self, Clean, Linear, Score};
use eii_format::formats::eii::Record;
use eii_format::{Goal, official};
use serde::Serialize;

const TABLE_DATE: &str = "December 2026";
const MAILING_LIST: &str = "https://groups.io/g/eternity2";

/// With more pins than the clues and a row, the board may be someone's record laid again.
const MOST_PINS: usize = 5 + 16;

/// A goal, its cells, and whether all five clues are kept.
type Contest = (Objective, Option<&'static str>, bool);

/// The best known merits with their holders, and ours where it has gone past one. The first row that suits counts.
const TABLE: [(Contest, u32, &str, Option<u32>); 7] = [
    ((Score, None, true), 466, "Jef, on Eternity@Home, September 2026", None),
    ((Score, None, false), 470, "Joshua Blackwood, 2021", None),
    ((Clean, None, true), 248, "this project, December 2026", None),
    ((Clean, None, false), 249, "Louis Verhaard, 2009", Some(250)),
    ((Linear, None, false), 230, "Joshua Blackwood, December 2021", None),
    ((Score, Some("inner"), false), 358, "Peter McGavin, December 2021", Some(361)),
    ((Clean, Some("inner"), false), 190, "Max, by 2010, as Louis Verhaard recalled it", Some(194)),
];

/// The best known board that a find equals or beats.
#[derive(Serialize)]
pub struct BestKnown {
    merit: u32,
    holder: &'static str,
    beaten: bool,
    table_date: &'static str,
    /// The merit that this project has reached, if that is higher.
    ours: Option<u32>,
    #[serde(skip)]
    what: String,
}

impl BestKnown {
    pub fn reached_by(record: &Record, goal: &Goal) -> Option<BestKnown> {
        let is_own_find = !eii_hunt::is_reworked(record) && record.puzzle.pins().len() <= MOST_PINS;
        (is_own_find && goal.scope().kept() == 0 && official::has_official_pieces(&record.puzzle)).then_some(())?;
        let objective = if goal.objective() == Objective::Perfect { Score } else { goal.objective() };
        let (only, has_five) = (goal.scope().only(), record.board.verdict().clues_kept() == 5);
        let suits = |(goal, cells, needs_five): Contest| {
            (goal, cells) == (objective, only.as_deref()) && (has_five || !needs_five)
        };
        let ((.., needs_five), merit, holder, ours) = TABLE.into_iter().find(|row| suits(row.0))?;
        let clues = match (needs_five, only) {
            (true, _) => " with all five clues",
            (false, None) => " with the starter",
            (false, Some(_)) => "",
        };
        let (own, what) = (goal.merit(record.board.board()), goal.fraction(merit) + clues);
        (own >= merit).then_some(BestKnown { merit, holder, beaten: own > merit, table_date: TABLE_DATE, ours, what })
    }
}

impl fmt::Display for BestKnown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (BestKnown { what, holder, .. }, does) = (self, if self.beaten { "beats" } else { "equals" });
        let (place, ours) =
            self.ours.map_or(("", String::new()), |it| (" elsewhere", format!(" This project has a {it}.")));
        writeln!(f, "This board {does} the best known{place} as of {TABLE_DATE}, {what} ({holder}).{ours}")?;
        write!(f, "Hunters report such a board, with its link, to the mailing list: {MAILING_LIST}")
    }
}
