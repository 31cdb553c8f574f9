//! What a run folder hunts for, as its ledger records it.

use eii_format::formats::eii::{Notes, Record};
use eii_format::{Board, Goal, Objective, Puzzle, Region, Scope};
use serde::{Deserialize, Serialize};

use crate::methods::is_backtracker;

/// The label of constants that came with the program.
const SHIPPED: &str = "shipped";
const CUSTOM: &str = "custom";

/// The method and the constants of a folder into which only lone boards were merged. The first search sets them.
pub const UNKNOWN: &str = "unknown";

/// What must stay the same for a run to go on in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunt {
    pub size: String,
    /// The fingerprint of the pieces.
    pub pieces: String,
    pub pins: String,
    /// The fingerprint of the cells that are kept or left out, if any are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// The cells that are not left out, as `--only` names them, if some are. Version 0.2.0 left none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    pub method: String,
    /// Up to version 0.2.0 this was `score` for every backtracker.
    #[serde(default, skip_serializing_if = "is_score")]
    pub goal: Objective,
    pub constants: String,
    /// The version of the program that last searched here. Version 0.1.0 left none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

impl Hunt {
    pub fn new(puzzle: &Puzzle, method: &str, constants: &str) -> Hunt {
        let pins: Vec<_> = puzzle.pins().iter().map(|pin| pin.to_text(puzzle.size())).collect();
        Hunt {
            size: puzzle.size().to_string(),
            pieces: eii_constants::fingerprint(puzzle),
            pins: if pins.is_empty() { "none".to_owned() } else { pins.join(" ") },
            scope: None,
            only: None,
            method: method.to_owned(),
            goal: Objective::default(),
            constants: constants.to_owned(),
            program: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }
    }

    /// The hunt for a goal whose official set is in the official numbering.
    pub fn of(goal: &Goal, method: &str, constants: &str) -> Hunt {
        Hunt { goal: goal.objective(), ..Hunt::new(goal.puzzle(), method, constants).within(goal.scope()) }
    }

    /// The same hunt on these cells.
    pub fn within(self, scope: &Scope) -> Hunt {
        Hunt { scope: (!scope.is_whole()).then(|| scope.fingerprint()), only: scope.only(), ..self }
    }

    /// A board's notes, with those by which it is judged once it has left its folder.
    pub fn noted_on(&self, origin: Notes) -> Notes {
        let goal = (!is_score(&self.goal)).then(|| self.goal.to_string());
        let program = self.program.as_ref().map(|version| format!("eii {version}"));
        let notes = [("goal", &goal), ("scope", &self.scope), ("only", &self.only), ("program", &program)];
        notes.into_iter().fold(origin, |origin, (key, note)| note.iter().fold(origin, |it, note| it.with(key, note)))
    }

    /// The hunt that a lone board says it came from.
    pub fn of_origin(Record { puzzle, origin, .. }: &Record) -> Hunt {
        let note = |key| origin.get(key).map(str::to_owned);
        let hunt = Hunt::new(puzzle, origin.get("method").unwrap_or("beam"), UNKNOWN);
        let program = origin.get("program").and_then(|program| program.strip_prefix("eii ")).map(str::to_owned);
        Hunt {
            goal: origin.parsed("goal").unwrap_or_default(),
            scope: note("scope"),
            only: note("only"),
            program,
            ..hunt
        }
    }

    /// Its goal and cells, as the flags that ask for them.
    pub fn flags(&self) -> String {
        eii_format::flags_for(self.goal, self.only.as_deref())
    }

    pub fn cells(&self) -> String {
        self.scope.clone().unwrap_or_else(|| "the whole board".to_owned())
    }

    /// Whether `eii solve` began it, and so can go on with it.
    pub fn is_of_solve(&self) -> bool {
        ![UNKNOWN, "count", "improve"].contains(&self.method.as_str())
    }

    pub fn has_kept_cells(&self) -> bool {
        self.scope.as_deref().is_some_and(Scope::tells_of_kept)
    }

    pub fn has_left_out_cells(&self) -> bool {
        self.scope.as_deref().is_some_and(Scope::tells_of_left_out)
    }

    pub fn has_own_constants(&self) -> bool {
        self.constants.starts_with(CUSTOM)
    }

    fn is_older_than_goals(&self) -> bool {
        self.program.as_deref().is_none_or(|program| program == "0.2.0")
    }

    pub(super) fn is_of_filler(&self) -> bool {
        self.is_older_than_goals() && self.method == "filler"
    }

    /// The goal by which the hunt's boards are read back. Kept cells count as free ones. What an older ledger did not
    /// record is worked out from one of its boards.
    pub fn goal_on(&self, puzzle: &Puzzle, board: Option<&Board>) -> Goal {
        let (size, on) = (puzzle.size(), |only: &Region| Scope::new(puzzle, None, Some(only)).ok());
        let named = |text: &str| on(&Region::parse(text, size).ok()?);
        let recovered = |fingerprint: &String| {
            let filled = board.and_then(|board| on(&Region::from_fn(size, |cell| board.cells()[cell].is_some())));
            let mut likely = [named("inner"), named("frame"), filled].into_iter().flatten();
            likely.find(|scope| scope.fingerprint() == *fingerprint)
        };
        let scope = self.only.as_deref().map_or_else(|| self.scope.as_ref().and_then(recovered), named);
        let goal = Goal::new(self.goal, scope.unwrap_or_else(|| puzzle.into()));
        let is_partial = |board: &Board| board.placed().count() < goal.with(Objective::Clean).most() as usize;
        let may_be_for_pieces = self.is_older_than_goals() && is_score(&self.goal) && is_backtracker(&self.method);
        if may_be_for_pieces && board.is_some_and(is_partial) { goal.with(Objective::Pieces) } else { goal }
    }

    /// The first way in which `other` hunts on another puzzle, in words.
    pub fn puzzle_difference(&self, other: &Hunt) -> Option<String> {
        let Hunt { size, pieces, pins, .. } = other.clone();
        self.difference(&Hunt { size, pieces, pins, ..self.clone() })
    }

    /// Whether the user's constants have another hash that may only be the work of another version,
    /// as the hash also covers the defaults and the shipped tables under the user's file.
    pub fn may_have_other_constants(&self, other: &Hunt) -> bool {
        let both_custom = self.has_own_constants() && other.has_own_constants();
        both_custom && self.program != other.program && self.constants != other.constants
    }

    /// The first way in which `other` is another hunt, in words.
    pub fn difference(&self, other: &Hunt) -> Option<String> {
        // A newer program may ship better constants, and must still go on with an old hunt.
        let both_shipped = self.constants.starts_with(SHIPPED) && other.constants.starts_with(SHIPPED);
        let method = if self.method == UNKNOWN { &other.method } else { &self.method };
        let goal = if self.is_older_than_goals() && is_backtracker(&self.method) { other.goal } else { self.goal };
        let is_excused = both_shipped || self.method == UNKNOWN || self.may_have_other_constants(other);
        [
            ("size", &self.size, &other.size),
            ("pieces", &self.pieces, &other.pieces),
            ("pins", &self.pins, &other.pins),
            ("cells:", &self.cells(), &other.cells()),
            ("method", method, &other.method),
            ("goal", &goal.to_string(), &other.goal.to_string()),
            ("constants", &self.constants, if is_excused { &self.constants } else { &other.constants }),
        ]
        .into_iter()
        .find(|(_, ours, theirs)| ours != theirs)
        .map(|(what, ours, theirs)| format!("{what} {ours}, not {theirs}"))
    }
}

pub fn is_score(objective: &Objective) -> bool {
    *objective == Objective::Score
}
