//! What is remembered of a folder's boards: enough to drop duplicates and to count the ladder.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use eii_format::family::{Census, EXACT_BOARDS, Ladder, Layout};
use eii_format::formats::eii::Record;
use eii_format::{Board, Quad, Verdict};
use eii_reimpl::search::Goal;

pub struct Collection {
    goal: Goal,
    hasher: RandomState,
    seen: HashSet<u64>,
    census: Census,
    count_by_merit: BTreeMap<u32, usize>,
    best: Option<(Record, PathBuf)>,
}

impl Collection {
    pub fn new(goal: Goal) -> Collection {
        let (hasher, seen, census, count_by_merit) = Default::default();
        Collection { goal, hasher, seen, census, count_by_merit, best: None }
    }

    pub fn contains(&self, board: &Board) -> bool {
        self.seen.contains(&self.hash(board))
    }

    /// Keyed at random, so that no file can be made to push out another's board.
    fn hash(&self, board: &Board) -> u64 {
        let colours = |quad: &Option<Quad>| quad.map_or(u32::MAX, |quad| u32::from_ne_bytes(quad.0));
        self.hasher.hash_one(board.cells().iter().map(colours).collect::<Vec<_>>())
    }

    /// Notes a board of that file, and says whether it is new.
    pub fn insert(&mut self, record: &Record, file: &Path) -> bool {
        let (board, verdict) = (record.board.board(), record.board.verdict());
        if !self.seen.insert(self.hash(board)) {
            return false;
        }
        self.census.add(verdict.score, Layout::of(board));
        *self.count_by_merit.entry(self.goal.merit(verdict)).or_default() += 1;
        let rank = |verdict: &Verdict| (self.goal.merit(verdict), verdict.score);
        if self.best.as_ref().is_none_or(|(best, _)| rank(verdict) > rank(best.board.verdict())) {
            self.best = Some((record.clone(), file.to_owned()));
        }
        true
    }

    pub fn len(&self) -> usize {
        self.seen.len()
    }

    pub fn count_of_merit(&self, merit: u32) -> usize {
        self.count_by_merit.get(&merit).copied().unwrap_or(0)
    }

    /// The first of the best boards, and its file.
    pub fn best(&self) -> Option<(&Record, &Path)> {
        self.best.as_ref().map(|(record, file)| (record, file.as_path()))
    }

    pub fn ladder(&self) -> Ladder {
        self.census.ladder()
    }
}

/// The ladder's top rungs, best first.
pub fn ladder_table(ladder: &Ladder, rungs: usize) -> String {
    let mut table = format!("{:>7} {:>9} {:>9}", "score", "boards", "families");
    let rows = || ladder.iter().rev().take(rungs);
    for (score, rung) in rows() {
        let families = format!("{}{}", if rung.approximate { "~" } else { "" }, rung.families);
        table += &format!("\n{score:>7} {:>9} {families:>9}", rung.boards);
    }
    if rows().any(|(_, rung)| rung.approximate) {
        table += &format!("\n~ approximate: families are exact only among the best {EXACT_BOARDS} boards");
    }
    table
}
