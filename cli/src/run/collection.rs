//! What is remembered of a folder's boards: enough to drop duplicates and to count the ladder.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use eii_format::family::{self, Ladder, Layout};
use eii_format::formats::eii::Record;
use eii_format::{Board, Verdict};
use eii_reimpl::search::Goal;

pub struct Collection {
    goal: Goal,
    hasher: RandomState,
    seen: HashSet<u64>,
    layouts: Vec<(u32, Layout)>,
    count_by_merit: BTreeMap<u32, usize>,
    best: Option<(Record, PathBuf)>,
}

impl Collection {
    pub fn new(goal: Goal) -> Collection {
        let (hasher, seen, layouts, count_by_merit) = Default::default();
        Collection { goal, hasher, seen, layouts, count_by_merit, best: None }
    }

    pub fn contains(&self, board: &Board) -> bool {
        self.seen.contains(&self.hasher.hash_one(board))
    }

    /// Notes a board of that file, unless it is a duplicate.
    pub fn insert(&mut self, record: &Record, file: &Path) {
        let (board, verdict) = (record.board.board(), record.board.verdict());
        if !self.seen.insert(self.hasher.hash_one(board)) {
            return;
        }
        self.layouts.push((verdict.score, Layout::of(board)));
        *self.count_by_merit.entry(self.goal.merit(verdict)).or_default() += 1;
        let rank = |verdict: &Verdict| (self.goal.merit(verdict), verdict.score);
        if self.best.as_ref().is_none_or(|(best, _)| rank(verdict) > rank(best.board.verdict())) {
            self.best = Some((record.clone(), file.to_owned()));
        }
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
        family::ladder(self.layouts.iter().map(|(score, layout)| (*score, layout)))
    }
}

/// The ladder's top rungs, best first.
pub fn ladder_table(ladder: &Ladder, rungs: usize) -> String {
    let rows = ladder.iter().rev().take(rungs);
    let rows = rows.map(|(score, rung)| format!("\n{score:>7} {:>9} {:>9}", rung.boards, rung.families));
    format!("{:>7} {:>9} {:>9}{}", "score", "boards", "families", rows.collect::<String>())
}
