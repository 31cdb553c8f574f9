//! What a hunt's boards add up to.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use eii_format::family::Layout;
use eii_format::formats::eii::Record;
use eii_reimpl::search::Goal;

use crate::run::Collection;

/// The families whose best board is kept for showing.
const LEADERS: usize = 6;

/// Who is credited where no finder was named.
pub const UNNAMED: &str = "unnamed";

pub struct Tally {
    pub collection: Collection,
    /// The best boards, best first, no two of them kin.
    pub leaders: Vec<(Record, Layout)>,
    pub credits: BTreeMap<String, Credit>,
    /// When each score was first reached.
    pub first_found: BTreeMap<u32, SystemTime>,
}

/// What one person found.
#[derive(Default)]
pub struct Credit {
    pub boards: u64,
    /// The pieces and the score of the best board, and its label.
    pub best: (usize, u32),
    pub label: String,
}

impl Tally {
    pub fn new() -> Tally {
        let (leaders, credits, first_found) = Default::default();
        Tally { collection: Collection::new(Goal::Placed), leaders, credits, first_found }
    }

    /// Counts a board of that file, and says whether it is new.
    pub fn add(&mut self, record: &Record, file: &Path) -> bool {
        if !self.collection.insert(record, file) {
            return false;
        }
        let verdict = record.board.verdict();
        let credit = self.credits.entry(record.origin.get("finder").unwrap_or(UNNAMED).to_owned());
        let credit = credit.or_default();
        credit.boards += 1;
        if verdict.rank() > credit.best {
            (credit.best, credit.label) = (verdict.rank(), verdict.label());
        }
        if let Some(time) = record.origin.get("found").and_then(|time| humantime::parse_rfc3339(time).ok()) {
            self.first_found.entry(verdict.score).and_modify(|first| *first = time.min(*first)).or_insert(time);
        }
        self.offer_as_leader(record);
        true
    }

    fn offer_as_leader(&mut self, record: &Record) {
        let own = record.board.verdict().rank();
        let place = self.leaders.partition_point(|(leader, _)| leader.board.verdict().rank() >= own);
        if place == LEADERS {
            return;
        }
        let layout = Layout::of(record.board.board());
        if !self.leaders[..place].iter().any(|(_, leader)| leader.is_kin(&layout)) {
            self.leaders.retain(|(_, leader)| !leader.is_kin(&layout));
            self.leaders.insert(place, (record.clone(), layout));
            self.leaders.truncate(LEADERS);
        }
    }
}
