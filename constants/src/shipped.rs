//! The constant files that are built into the program, and the way a user's files replace their tables.

use std::sync::LazyLock;

use eii_format::{Flaw, Goal, Puzzle, official};
use serde::Serialize;

use crate::{Constants, ConstantsError, Origin};

/// Where one table of a run came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, derive_more::Display)]
#[display("{table}: {}, {origin}", file.as_deref().unwrap_or("shipped"))]
pub struct Source {
    /// The table's key in a constant file, such as `slip_array`.
    pub table: &'static str,
    /// The user's file, or `None` for a shipped table.
    pub file: Option<String>,
    /// What the table itself says of its values.
    pub origin: Origin,
}

/// Tables from several files, with a record of which file each came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sourced {
    /// The tables that are in force.
    pub constants: Constants,
    overridden: Vec<(&'static str, String)>,
}

impl Sourced {
    /// Replaces the tables that `file` holds and no others, if it is sound and is for this puzzle.
    pub fn overlay(mut self, file: Constants, name: &str, puzzle: &Puzzle) -> Result<Sourced, ConstantsError> {
        file.check()?;
        file.check_for(puzzle)?;
        self.overridden.extend(file.origins().into_iter().map(|(table, _)| (table, name.to_owned())));
        self.constants = self.constants.with(file);
        Ok(self)
    }

    /// The user's file that a table came from.
    pub fn file_of(&self, table: &str) -> Option<&str> {
        self.overridden.iter().rev().find(|(name, _)| *name == table).map(|(_, file)| file.as_str())
    }

    /// One entry for every table that is present.
    pub fn sources(&self) -> Vec<Source> {
        let source = |(table, origin): (&'static str, &Origin)| Source {
            table,
            file: self.file_of(table).map(str::to_owned),
            origin: origin.clone(),
        };
        self.constants.origins().into_iter().map(source).collect()
    }
}

fn built_in(text: &str) -> Constants {
    Constants::from_toml(text).expect("the built-in constants are sound")
}

/// What is publicly known of Verhaard's own figures, with the gaps filled by inference.
pub fn published() -> Constants {
    built_in(include_str!("../data/published.toml"))
}

/// The beam's lessons for the starter, and for five clues.
const SCORE_LESSONS: [&str; 2] =
    [include_str!("../data/lessons/score.toml"), include_str!("../data/lessons/score-five-clues.toml")];

/// The files of a set that was made here: the figures chosen by trial, the annealer's groups and
/// the tuner's tables, with the beam's lessons.
macro_rules! made_set {
    ($folder:literal, $lessons:expr) => {
        [
            include_str!(concat!("../data/", $folder, "/chosen.toml")),
            include_str!(concat!("../data/", $folder, "/groups.toml")),
            include_str!(concat!("../data/", $folder, "/tuned.toml")),
            $lessons,
        ]
    };
}

static ONE_CLUE: LazyLock<Constants> = LazyLock::new(|| over_published(&made_set!("one-clue", SCORE_LESSONS[0])));
static FIVE_CLUES: LazyLock<Constants> = LazyLock::new(|| over_published(&made_set!("five-clues", SCORE_LESSONS[1])));

fn over_published(files: &[&str]) -> Constants {
    laid_over(published(), files)
}

fn laid_over(base: Constants, files: &[&str]) -> Constants {
    files.iter().copied().map(built_in).fold(base, Constants::with)
}

/// The tables that a run on this puzzle starts from: none unless it is the official set in the
/// official numbering, and else the set for five clues if most of them are pinned.
pub fn shipped(puzzle: &Puzzle) -> Sourced {
    let constants = of_clues(puzzle, [&ONE_CLUE, &FIVE_CLUES]).map_or_else(Constants::default, |set| (*set).clone());
    Sourced { constants, overridden: Vec::new() }
}

/// The same for a beam, which has lessons of its own for each goal that it was trained on.
pub fn shipped_for_beam(goal: &Goal) -> Sourced {
    let files: Option<[&[&str]; 2]> = match (goal.objective().flaw(), goal.scope().only().as_deref()) {
        (Some(Flaw::Slip), None) => {
            Some([&[SCORE_LESSONS[0], include_str!("../data/one-clue/beam.toml")], &[SCORE_LESSONS[1]]])
        }
        (Some(Flaw::End), None) => Some([&[include_str!("../data/lessons/linear.toml")]; 2]),
        // With five clues, training on clean boards has not bettered the lessons for the score.
        (Some(Flaw::Hole), None) => Some([&[include_str!("../data/lessons/clean.toml")], &[SCORE_LESSONS[1]]]),
        (Some(Flaw::Slip), Some("inner")) => Some([&[include_str!("../data/lessons/inner-score.toml")]; 2]),
        (Some(Flaw::Hole), Some("inner")) => Some([&[include_str!("../data/lessons/inner-clean.toml")]; 2]),
        _ => None,
    };
    let constants = files
        .and_then(|files| of_clues(goal.scope().pinned(), files))
        .map(|files| laid_over(Constants::default(), files));
    Sourced { constants: constants.unwrap_or_default(), overridden: Vec::new() }
}

/// The same for Verhaard's own method: his figures, and our annealer's groups in place of his. He never
/// played five clues, so those also get a slip array and restart rules of their own.
pub fn shipped_for_verhaard(puzzle: &Puzzle) -> Sourced {
    let one: &[&str] = &[include_str!("../data/one-clue/groups.toml")];
    let five = &[include_str!("../data/five-clues/groups.toml"), include_str!("../data/five-clues/verhaard.toml")];
    let constants = of_clues(puzzle, [one, five]).map(over_published);
    Sourced { constants: constants.unwrap_or_default(), overridden: Vec::new() }
}

fn of_clues<T>(puzzle: &Puzzle, [one, five]: [T; 2]) -> Option<T> {
    let clues = official::CLUES.iter().filter(|clue| puzzle.pins().contains(clue)).count();
    (puzzle.pieces() == official::pieces()).then_some(if clues >= 3 { five } else { one })
}
