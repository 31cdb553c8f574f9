//! The boards of a hunt, best first, in bounded memory.
//!
//! A pass over the files notes where the next best records lie, by what they claim. Only a record that is about to be
//! handed over is verified, so a false claim can move no board but its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use eii_format::family::{Heads, PieceMap};
use eii_format::formats::eii::{self, Record, Unverified};
use eii_format::{Board, Counted, Goal, Puzzle, Scope};

use super::parts::{self, Part, Problems};
use crate::error::Result;
use crate::store::{BoardFile, Chunk, Ledger, Seekable, Skipped, adopt, board_files};

/// The records that one pass finds. It holds at most twice as many places.
const WINDOW: usize = if cfg!(test) { 4 } else { 1 << 19 };
const MOST_OPEN_FILES: usize = 64;

/// Where a record lies. The order is best first, and then that of the files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    rank: Reverse<(u32, u32)>,
    file: u32,
    offset: u64,
    length: u32,
    lines_before: usize,
}

/// Gives the different boards of run folders or `.eii` files, each verified and with its file, best first by their
/// goal. Its memory grows only with the boards that it gives.
pub struct Ranking {
    /// Only boards of at least this merit are given.
    pub least: u32,
    /// Whether only the best board of each family is given.
    pub heads_only: bool,
    files: Vec<PathBuf>,
    /// It is `None` for files of different goals or puzzles, whose boards then rank by their scores.
    goal: Option<Goal>,
    /// The puzzle that every board must be of, if a ledger says so.
    puzzle: Option<Arc<Puzzle>>,
    window: std::vec::IntoIter<Place>,
    last: Option<Place>,
    has_more: bool,
    open: HashMap<u32, Box<dyn Seekable>>,
    ready: Vec<(Record, PathBuf)>,
    heads: Heads,
    /// The boards of the rank that was given last, as duplicates have one rank.
    seen: (HashSet<u64>, RandomState),
    skipped: BTreeMap<u32, Skipped>,
    problems: Problems,
}

impl Ranking {
    /// A folder stands for its own `.eii` files, or if it has none, for the run folders below it.
    pub fn of(paths: &[PathBuf]) -> Result<Ranking> {
        let (mut parts, mut problems) = (Vec::new(), Problems::new());
        for path in paths {
            match board_files(path).ok().filter(|files| !files.is_empty()) {
                Some(files) => parts.push(Part { path: path.clone(), files }),
                None => parts.extend(parts::find_parts(std::slice::from_ref(path), &mut problems)?),
            }
        }
        let goal = parts::keep_to_one_goal(&mut parts, None, &mut problems);
        // Without a sound board, the files' damage has been named already.
        parts.retain(|_| goal.is_some());
        let mut goal = goal.filter(|goal| !parts::has_stranger(&parts, goal));
        let is_hunt = parts.iter().any(|part| Ledger::is_in(&part.path));
        let puzzle = goal.as_ref().filter(|_| is_hunt).map(|goal| Arc::new(goal.puzzle().clone()));
        // Lone boards may keep any clues.
        if let Some(goal) = goal.as_mut().filter(|_| !is_hunt) {
            let unpinned = goal.puzzle().with_pins([]).context("the puzzle")?;
            let scope = Scope::new(&unpinned, None, Some(&goal.scope().region())).context("the cells")?;
            *goal = Goal::new(goal.objective(), scope);
        }
        Ok(Ranking::new(&parts, goal, puzzle, problems))
    }

    /// The boards of these parts that a merge for the goal would take.
    pub(super) fn of_hunt(parts: &[Part], goal: &Goal) -> Ranking {
        Ranking::new(parts, Some(goal.clone()), Some(Arc::new(goal.puzzle().clone())), Problems::new())
    }

    fn new(parts: &[Part], goal: Option<Goal>, puzzle: Option<Arc<Puzzle>>, problems: Problems) -> Ranking {
        let files = parts.iter().flat_map(|part| part.files.clone()).collect();
        let (least, heads_only, window, last, open, ready, heads, seen, skipped) = Default::default();
        let has_more = true;
        Ranking {
            least,
            heads_only,
            files,
            goal,
            puzzle,
            window,
            last,
            has_more,
            open,
            ready,
            heads,
            seen,
            skipped,
            problems,
        }
    }

    /// A line for each file or folder of which something has been left out so far.
    pub fn problems(&self) -> Vec<String> {
        let skipped = |(&file, skipped): (&u32, &Skipped)| Some((self.path(file).to_owned(), skipped.in_words()?));
        parts::in_words(&self.skipped.iter().filter_map(skipped).chain(self.problems.clone()).collect())
    }

    fn path(&self, file: u32) -> &Path {
        &self.files[file as usize]
    }

    /// Finds the best records that come after the last one taken.
    fn fill_window(&mut self, goal: Option<&Goal>) {
        let (mut places, mut has_more) = (Vec::new(), false);
        let mut cut = |places: &mut Vec<Place>| {
            has_more = true;
            places.select_nth_unstable(WINDOW);
            places.truncate(WINDOW);
        };
        for (file, path) in (0..).zip(&self.files) {
            let read = BoardFile::new(path.clone()).chunks(|Chunk { bytes, mut offset, mut lines_before }| {
                for (text, lines) in eii::skim(&bytes) {
                    if let Some(rank) = claimed_rank(goal, text).filter(|rank| rank.0 >= self.least) {
                        let place =
                            Place { rank: Reverse(rank), file, offset, length: text.0.len() as u32, lines_before };
                        places.extend(Some(place).filter(|&place| Some(place) > self.last));
                    }
                    if places.len() == 2 * WINDOW {
                        cut(&mut places);
                    }
                    (offset, lines_before) = (offset + text.0.len() as u64, lines_before + lines);
                }
                Ok(ControlFlow::Continue(()))
            });
            self.problems.extend(read.err().map(|error| (path.clone(), format!("{error:#}"))));
        }
        places.sort_unstable();
        // Past the window, records that were cut may be better than those that came later.
        places.truncate(if has_more { WINDOW } else { usize::MAX });
        (self.window, self.has_more) = (places.into_iter(), has_more);
    }

    fn text_at(&mut self, Place { file, offset, length, .. }: Place) -> anyhow::Result<Vec<u8>> {
        if !self.open.contains_key(&file) {
            if self.open.len() == MOST_OPEN_FILES {
                self.open.clear();
            }
            self.open.insert(file, BoardFile::new(self.path(file).to_owned()).open()?);
        }
        let (source, mut bytes) = (self.open.get_mut(&file).expect("it was just opened"), vec![0; length as usize]);
        source.seek(SeekFrom::Start(offset))?;
        source.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Makes the record at that place ready, if it is wanted and sound.
    fn take(&mut self, goal: Option<&Goal>, place: Place, bytes: Vec<u8>) {
        let text = Unverified(&bytes);
        let board =
            goal.filter(|_| self.heads_only && text.score().is_some()).and_then(|it| text.board(it.puzzle().size()));
        if board.is_some_and(|board| self.heads.have_kin(&PieceMap::of(&board))) {
            return;
        }
        let chunk = Chunk { bytes, offset: place.offset, lines_before: place.lines_before };
        let of_puzzle = |record: Record| match &self.puzzle {
            Some(puzzle) => adopt(record.clone(), puzzle).map(|_| record),
            None => Ok(record),
        };
        for record in chunk.read(|records| Vec::from_iter(records.map(|record| record.and_then(of_puzzle)))) {
            let skipped = self.skipped.entry(place.file).or_default();
            let Ok(record) = record.map_err(|damage| skipped.note(damage)) else { continue };
            let board = record.board.board();
            if let Some((goal, fault)) = goal.and_then(|goal| Some((goal, goal.refusal(board)?))) {
                skipped.note_foreign(goal, fault);
            } else if rank(goal, &record).0 >= self.least
                && self.seen.0.insert(self.seen.1.hash_one(board))
                && (!self.heads_only || self.heads.admit(PieceMap::of(board)))
            {
                self.ready.push((record, self.path(place.file).to_owned()));
            }
        }
        self.ready.sort_by_key(|(record, _)| rank(goal, record));
    }
}

fn rank(goal: Option<&Goal>, Record { board, .. }: &Record) -> (u32, u32) {
    goal.map_or((board.score(), board.score()), |goal| goal.rank(board))
}

/// The rank of a record by its own word. An odd one is read in full. One that is damaged or does not suit the goal comes
/// first, so that it is named.
fn claimed_rank(goal: Option<&Goal>, text: Unverified) -> Option<(u32, u32)> {
    let suits = |board: &Board| goal.is_none_or(|goal| goal.refusal(board).is_none());
    let merit = |score| match goal.filter(|goal| goal.objective().counted() == Counted::Pieces) {
        Some(goal) => text.board(goal.puzzle().size()).filter(suits).map(|board| goal.merit(&board)),
        None => Some(score),
    };
    let in_full = || {
        let rank = |record: Record| suits(record.board.board()).then(|| rank(goal, &record));
        let chunk = Chunk { bytes: text.0.to_vec(), offset: 0, lines_before: 0 };
        let best = chunk.read(|records| records.map(|record| record.ok().and_then(rank)).max())?;
        Some(best.unwrap_or((u32::MAX, u32::MAX)))
    };
    text.score().and_then(|score| Some((merit(score)?, score))).or_else(in_full)
}

impl Iterator for Ranking {
    type Item = (Record, PathBuf);

    fn next(&mut self) -> Option<Self::Item> {
        let goal = self.goal.clone();
        while self.ready.is_empty() {
            if self.window.len() == 0 && self.has_more {
                self.fill_window(goal.as_ref());
            }
            let place = self.window.next()?;
            if self.last.replace(place).is_some_and(|last| last.rank != place.rank) {
                self.seen.0.clear();
            }
            match self.text_at(place) {
                Ok(bytes) => self.take(goal.as_ref(), place, bytes),
                Err(error) => drop(self.problems.insert(self.path(place.file).to_owned(), format!("{error:#}"))),
            }
        }
        self.ready.pop()
    }
}

#[cfg(test)]
mod tests {
    use eii_format::official::{self, Clues};

    use super::*;
    use crate::{Event, Solver};

    #[test]
    fn many_passes_give_the_order_of_one_sort() {
        let (folder, mut solver) = (tempfile::tempdir().unwrap(), Solver::new(official::puzzle(Clues::Five)));
        (solver.seed, solver.width, solver.nodes, solver.options.keep) = (Some(1), Some(30), Some(80_000), Some(400));
        solver.folder = Some(folder.path().to_owned());
        let mut kept = Vec::new();
        let keep = |event: Event| {
            if let Event::Kept(record) = event {
                kept.push(record.clone());
            }
        };
        solver.solve(keep).unwrap();
        kept.sort_by_key(|record| Reverse(record.board.score()));
        assert!(kept.len() > 5 * WINDOW);
        assert!(Ranking::of(&[folder.path().to_owned()]).unwrap().map(|(record, _)| record).eq(kept));
    }
}
