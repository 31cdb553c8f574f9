//! The three forms of `eii decode`'s list. None holds more than a few boards in memory.

use std::collections::BTreeSet;
use std::fmt::{Display, Write};

use anyhow::Result;
use eii_format::formats::eii::Record;
use eii_format::formats::{self, Format};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::finds::{Provenance, Unread};
use crate::output::{self, BoardFields, PROBLEMS_SHOWN, inline, json_text};
use crate::picture;

/// The link of one board fills a small window.
const BOARDS_SHOWN: usize = 3;

/// What is known once every file has been read.
#[derive(Default)]
pub struct Totals {
    pub boards: usize,
    pub unread: Vec<Unread>,
    pub svgs: Vec<String>,
    pub pngs: Vec<String>,
}

pub trait Listing {
    /// Takes the board that has this number in the files, from 1.
    fn board(&mut self, number: usize, record: Record, from: Provenance) -> Result<()>;

    fn problem(&mut self, problem: String) {
        output::warn(problem);
    }

    fn finish(&mut self, totals: &Totals) -> Result<()>;

    /// Ends a list that an error has cut short.
    fn abandon(&mut self, _cause: &str) {}
}

/// Writes boards in the format of `--to`, and says once what that cannot hold of a board.
struct Writer {
    to: Option<Format>,
    losses: BTreeSet<String>,
}

impl Writer {
    fn new(to: Option<Format>) -> Writer {
        Writer { to, losses: BTreeSet::new() }
    }

    fn text(&mut self, Record { puzzle, board, origin }: &Record) -> Result<Option<String>> {
        let Some(format) = self.to else { return Ok(None) };
        let written = formats::write(format, puzzle, Some(board.board()), origin)?;
        for loss in written.losses.into_iter().filter(|loss| self.losses.insert(loss.clone())) {
            output::warn(format_args!("{format} does not hold {loss}"));
        }
        Ok(Some(written.text))
    }
}

/// Every board as text, in the order of the files.
pub struct Full {
    writer: Writer,
    draws: bool,
    heading: String,
}

impl Full {
    pub fn new(to: Option<Format>, draws: bool) -> Full {
        Full { writer: Writer::new(to), draws, heading: String::new() }
    }

    /// Beside boards that another program may read, a caption goes to standard error.
    fn caption(&self, line: impl Display) -> Result<()> {
        if self.writer.to.is_none() {
            return output::write_stdout((inline(line) + "\n").as_bytes());
        }
        output::say(line);
        Ok(())
    }
}

impl Listing for Full {
    fn board(&mut self, number: usize, record: Record, Provenance { file, layout, .. }: Provenance) -> Result<()> {
        let text = self.writer.text(&record)?.unwrap_or_else(|| BoardFields::of(&record).url);
        let (board, heading) = (&record.board, format!("{file}: {layout}"));
        if heading != self.heading {
            self.caption(&heading)?;
            self.heading = heading;
        }
        let mut label = format!("{number}. {}", board.verdict().label());
        for (key, value) in record.origin.notes() {
            write!(label, "; {key} {value}")?;
        }
        self.caption(label)?;
        if self.draws {
            output::write_stdout(picture::terminal(board.board(), board.verdict(), &Default::default()).as_bytes())?;
        }
        output::write_stdout((output::printable(text.trim_end()) + "\n").as_bytes())
    }

    fn finish(&mut self, totals: &Totals) -> Result<()> {
        for Unread { file, format, survey } in &totals.unread {
            self.caption(match format {
                Some(format) => {
                    format!("{file}: this is {format}, and no result; `eii check` and `eii verify` read it.")
                }
                None if survey.size == 0 => format!("{file}: it is empty."),
                None => {
                    let guess = match (survey.text, survey.looks_random()) {
                        (true, _) => " It is another program's text.",
                        (false, true) => " The file may be encrypted.",
                        (false, false) => "",
                    };
                    format!("{file}: no known layout reads a board: {survey}.{guess}")
                }
            })?;
        }
        if totals.boards == 0 && totals.unread.is_empty() {
            self.caption("no whole board to show")?;
        }
        Ok(())
    }
}

/// The best few boards, best first, for a terminal. Each keeps its number in the full list.
pub struct Short {
    full: Full,
    /// Whether the boards come best first, by a goal that may not be the score.
    is_ranked: bool,
    best: Vec<(usize, Record, Provenance)>,
    problems: usize,
}

impl Short {
    pub fn new(full: Full, is_ranked: bool) -> Short {
        Short { full, is_ranked, best: Vec::new(), problems: 0 }
    }
}

impl Listing for Short {
    fn board(&mut self, number: usize, record: Record, from: Provenance) -> Result<()> {
        let rank = |record: &Record| (!self.is_ranked).then(|| record.board.verdict().rank());
        self.best.insert(self.best.partition_point(|other| rank(&other.1) >= rank(&record)), (number, record, from));
        self.best.truncate(BOARDS_SHOWN);
        Ok(())
    }

    fn problem(&mut self, problem: String) {
        self.problems += 1;
        if self.problems <= PROBLEMS_SHOWN {
            output::warn(problem);
        }
    }

    fn finish(&mut self, totals: &Totals) -> Result<()> {
        if self.problems > PROBLEMS_SHOWN {
            output::warn(format_args!("and {} more; --all lists every one", self.problems - PROBLEMS_SHOWN));
        }
        self.best.drain(..).try_for_each(|(number, record, from)| self.full.board(number, record, from))?;
        if totals.boards > BOARDS_SHOWN {
            let count = totals.boards;
            self.full
                .caption(format_args!("These are the best {BOARDS_SHOWN} of {count} boards; --all lists every one."))?;
        }
        self.full.finish(totals)
    }
}

/// One JSON object, whose `boards` are written as they come.
pub struct Json {
    writer: Writer,
    is_open: bool,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct ListedBoard {
    #[serde(flatten)]
    board: BoardFields,
    #[serde(flatten)]
    from: Provenance,
    origin: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Json {
    const OPENING: &str = r#"{"boards":["#;

    pub fn new(to: Option<Format>) -> Json {
        Json { writer: Writer::new(to), is_open: false, problems: Vec::new() }
    }

    /// Ends `boards`, and then the object with the fields of `rest`.
    fn close(&self, rest: &Value) -> Result<()> {
        let opening = if self.is_open { "" } else { Json::OPENING };
        output::write_stdout(format!("{opening}],{}\n", &json_text(rest)?[1..]).as_bytes())
    }
}

impl Listing for Json {
    fn board(&mut self, _: usize, record: Record, from: Provenance) -> Result<()> {
        let listed = json_text(&ListedBoard {
            board: BoardFields::of(&record),
            from,
            origin: record.origin.notes().map(|(key, value)| (key.to_owned(), value.into())).collect(),
            text: self.writer.text(&record)?,
        })?;
        let before = if std::mem::replace(&mut self.is_open, true) { "," } else { Json::OPENING };
        output::write_stdout(format!("{before}{listed}").as_bytes())
    }

    fn problem(&mut self, problem: String) {
        output::warn(&problem);
        self.problems.push(problem);
    }

    fn finish(&mut self, Totals { unread, svgs, pngs, .. }: &Totals) -> Result<()> {
        let pictures = Vec::from_iter(svgs.iter().chain(pngs));
        self.close(&json!({"problems": self.problems, "unread": unread, "pictures": pictures}))
    }

    fn abandon(&mut self, cause: &str) {
        if self.is_open {
            let _ = self.close(&json!({ "error": cause }));
        }
    }
}
