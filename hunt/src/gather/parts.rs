//! Finding the parts of a hunt on the disk, the goal that they share, and their work in all.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use eii_format::{Counted, Goal, Objective, Puzzle, official};

use crate::store::{BoardFile, Hunt, Ledger, UNKNOWN, board_files};

/// Run folders are looked for this far below a named folder, which covers shards and unpacked mail.
const DEEPEST: usize = 3;

/// A run folder, or a lone file of boards.
pub struct Part {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
}

/// By the name of a file, what is wrong with it.
pub type Problems = BTreeMap<PathBuf, String>;

/// The run folders at and below these paths, each once.
pub fn find_parts(paths: &[PathBuf], problems: &mut Problems) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for path in paths {
        match fs::metadata(path).with_context(|| format!("cannot open {}", path.display()))?.is_dir() {
            true => find_below(path, DEEPEST, &mut parts, problems),
            false => {
                ensure!(path.is_file(), "{} is neither a folder nor a file", path.display());
                parts.push(Part { path: path.clone(), files: vec![path.clone()] });
            }
        }
    }
    let mut seen = HashSet::new();
    parts.retain(|part| seen.insert(fs::canonicalize(&part.path).unwrap_or_else(|_| part.path.clone())));
    Ok(parts)
}

fn find_below(folder: &Path, levels: usize, parts: &mut Vec<Part>, problems: &mut Problems) {
    match board_files(folder) {
        Ok(files) if files.is_empty() && !Ledger::is_in(folder) => {}
        Ok(files) => parts.push(Part { path: folder.to_owned(), files }),
        Err(error) => drop(problems.insert(folder.to_owned(), format!("{error:#}"))),
    }
    if levels > 0 {
        // Links are not followed, so that a mailed folder cannot lead outside itself.
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut inner: Vec<_> = inner.map(|entry| entry.path()).collect();
        inner.sort();
        inner.iter().for_each(|inner| find_below(inner, levels - 1, parts, problems));
    }
}

impl Part {
    /// What the part hunts for, and whether it is a run folder with work on record. It is `None` without a board.
    fn goal(&self) -> Option<(Goal, bool)> {
        let first = self.files.iter().find_map(|file| BoardFile::new(file.clone()).first().ok())?;
        let (mut puzzle, board) = ((*first.puzzle).clone(), Some(first.board.board()));
        let Some(Ledger { hunt, stints, .. }) = Ledger::read(&self.path).ok().flatten() else {
            return Some((Hunt::of_origin(&first).goal_on(&puzzle, board), false));
        };
        // The boards of `eii improve` keep any clues, and their hunt names none.
        if let Some(unpinned) = puzzle.with_pins([]).ok().filter(|it| hunt.puzzle_difference(&hunt_on(it)).is_none()) {
            puzzle = unpinned;
        }
        Some((hunt.goal_on(&puzzle, board), !stints.is_empty()))
    }
}

/// The goal that is given, or else the parts' [`common_goal`]. Run folders that hunt on its puzzle for something else
/// are left out, and named. If there is no goal, it says what is wrong with the files.
pub fn keep_to_one_goal(parts: &mut Vec<Part>, given: Option<Goal>, problems: &mut Problems) -> Option<Goal> {
    let goals = Vec::from_iter(parts.iter().map(Part::goal));
    let Some(goal) = given.or_else(|| common_goal(goals.iter().flatten())) else {
        name_damage(parts, problems);
        return None;
    };
    let (ours, mut goals) = (hunt_for(&goal), goals.into_iter());
    parts.retain(|part| {
        let by_ledger = || {
            let Ledger { hunt, .. } = Ledger::read(&part.path).ok()??;
            hunt.puzzle_difference(&ours).is_none().then(|| hunt.goal_on(goal.puzzle(), None))
        };
        let theirs = goals.next().flatten().map(|(goal, _)| goal).or_else(by_ledger);
        let theirs = theirs.filter(|_| Ledger::is_in(&part.path)).map(|goal| hunt_for(&goal));
        let Some(theirs) = theirs.filter(|it| it.puzzle_difference(&ours).is_none() && *it != ours) else {
            return true;
        };
        let problem = format!("it is left out, as it holds a hunt for {}, not {}", theirs.flags(), ours.flags());
        problems.insert(part.path.clone(), problem);
        false
    });
    Some(goal)
}

/// The goal by which a run folder's own boards are judged, if it has any.
pub fn goal_of_folder(folder: &Path) -> Option<Goal> {
    common_goal(Part { path: folder.to_owned(), files: board_files(folder).ok()? }.goal().iter())
}

/// The goal of most of the run folders, else of most of the lone files, else the first.
fn common_goal<'a>(goals: impl Iterator<Item = &'a (Goal, bool)>) -> Option<Goal> {
    let mut votes: Vec<(Hunt, &Goal, [usize; 2])> = Vec::new();
    for (goal, is_run_folder) in goals {
        let hunt = hunt_for(goal);
        let at = votes.iter().position(|(other, ..)| *other == hunt).unwrap_or_else(|| {
            votes.push((hunt, goal, [0; 2]));
            votes.len() - 1
        });
        votes[at].2[usize::from(!is_run_folder)] += 1;
    }
    let (hunt, goal, _) = votes.into_iter().rev().max_by_key(|&(.., votes)| votes)?;
    Some(goal.with(hunt.goal))
}

fn name_damage(parts: &[Part], problems: &mut Problems) {
    for Part { path, files } in parts {
        let boards = files.iter().filter_map(|file| Some((file, BoardFile::new(file.clone()).first().err()?)));
        let damage = boards.chain(Ledger::read(path).err().map(|error| (path, error)));
        problems.extend(damage.map(|(file, error)| (file.clone(), format!("{error:#}"))));
    }
}

fn hunt_on(puzzle: &Puzzle) -> Hunt {
    Hunt::new(official::in_official_order(puzzle).as_ref().unwrap_or(puzzle), UNKNOWN, UNKNOWN)
}

/// What two parts must share to be of one hunt. A solution is a board of the score goal too.
fn hunt_for(goal: &Goal) -> Hunt {
    let objective = if goal.objective().counted() == Counted::Joins { Objective::Score } else { goal.objective() };
    Hunt { goal: objective, ..hunt_on(goal.puzzle()).within(goal.scope()) }
}

/// Whether some file that was named by itself is of another goal than this one. Lone boards may keep any clues.
pub fn has_stranger(parts: &[Part], goal: &Goal) -> bool {
    let is_hunt = parts.iter().any(|part| Ledger::is_in(&part.path));
    let kind = |goal: &Goal| {
        let Hunt { goal, only, size, pieces, pins, .. } = hunt_for(goal);
        (goal, only, size, pieces, is_hunt.then_some(pins))
    };
    parts.iter().filter(|part| part.path.is_file()).filter_map(Part::goal).any(|(own, _)| kind(&own) != kind(goal))
}

/// The work of all the parts that hunt on this goal's puzzle. The first search that kept no cells names the method.
pub fn add_up_work(parts: &[Part], goal: &Goal, problems: &mut Problems) -> Ledger {
    let (ours, mut ledgers) = (hunt_for(goal), Vec::new());
    for Part { path, .. } in parts {
        let problem = match Ledger::read(path) {
            Ok(None) => continue,
            Ok(Some(ledger)) => match ledger.hunt.puzzle_difference(&ours) {
                Some(difference) => format!("it holds a hunt with {difference}"),
                None => {
                    ledgers.push(ledger);
                    continue;
                }
            },
            Err(error) => format!("{error:#}"),
        };
        problems.insert(path.clone(), format!("its work is not counted: {problem}"));
    }
    let hunt =
        ledgers.iter().map(|ledger| &ledger.hunt).min_by_key(|hunt| (!hunt.is_of_solve(), hunt.has_kept_cells()));
    let mut total = Ledger::new(hunt.cloned().unwrap_or(ours));
    ledgers.into_iter().for_each(|ledger| total.absorb(ledger));
    total
}

pub fn in_words(problems: &Problems) -> Vec<String> {
    problems.iter().map(|(path, problem)| format!("{}: {problem}", path.display())).collect()
}
