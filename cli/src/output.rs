//! What commands print: results on standard output, everything else on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use eii_format::formats::bucas;
use eii_format::formats::eii::Record;
use eii_format::formats::text::is_unprintable;
use eii_format::{Board, Goal, Puzzle, Verdict, VerifiedBoard};
use serde::Serialize;
use serde_json::json;

use crate::host::{self, Report};

/// A command's answer, which becomes the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// The result was printed, but a fault cut the work short.
    Failed,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Answer {
        if yes { Answer::Yes } else { Answer::No }
    }
}

/// Where a command's result goes.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the result: `fields` under `--json`, and `text` otherwise. A name in `text` must come through [`inline`].
    pub fn result(self, fields: &impl Serialize, text: impl Display) -> Result<()> {
        if host::current().is_some() {
            host::tell(Report::Result(json_text(fields)?, printable(text)));
            return Ok(());
        }
        let text = if self.json { json_text(fields)? } else { printable(text) };
        write_stdout(format!("{}\n", text.trim_end()).as_bytes())
    }

    /// Gives an error as the result under `--json`, unless standard output has its one object already.
    pub fn failure(self, cause: &str) {
        if self.json && !HAS_PRINTED.load(Relaxed) {
            let _ = self.result(&json!({ "error": cause }), "");
        }
    }
}

static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

/// Writes bytes as they are, for output that holds no users' text or has escaped it itself.
pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    HAS_PRINTED.store(true, Relaxed);
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        // The reader went away, as `head` does. The exit status must still be the command's answer.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// One line of progress on standard error, whatever names it holds. A closed stream must not end a
/// search, so it cannot fail.
pub fn say(line: impl Display) {
    match host::current() {
        Some(_) => host::tell(Report::Line(inline(line))),
        None => drop(writeln!(io::stderr().lock(), "{}", inline(line))),
    }
}

/// Whether progress goes to a terminal, where it can be drawn in place.
pub fn has_terminal() -> bool {
    host::current().is_none() && io::stderr().is_terminal()
}

/// Several lines on standard error. A name in them must come through [`inline`].
pub fn say_lines(text: impl Display) {
    text.to_string().lines().for_each(say);
}

pub fn warn(line: impl Display) {
    match host::current() {
        Some(_) => host::tell(Report::Warning(inline(line))),
        None => say(format_args!("warning: {line}")),
    }
}

/// The lines without the characters by which a file could command the terminal.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(|c| is_unprintable(c) && c != '\n', "\u{fffd}")
}

/// A name or other text of the user's, made safe to stand within a line.
pub fn inline(text: impl Display) -> String {
    text.to_string().replace(is_unprintable, "\u{fffd}")
}

/// The text of a page or an SVG file. Its markup is escaped already, but XML has no way at all to write these
/// characters, and the text may go to a terminal.
pub fn document(markup: maud::Markup) -> String {
    printable(markup.into_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// JSON in which the characters that command a terminal are escaped too. It reads back the same.
pub fn json_text(fields: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string(fields)?;
    let escaped = |c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Ok(if text.contains(is_unprintable) { text.chars().map(escaped).collect() } else { text })
}

/// A large number in three or four figures, as in `12.3 M`.
pub fn counted(number: f64) -> String {
    match [(1e12, 'T'), (1e9, 'G'), (1e6, 'M'), (1e3, 'k')].into_iter().find(|&(size, _)| number >= size) {
        Some((size, unit)) => format!("{:.1} {unit}", number / size),
        None => format!("{number:.0}"),
    }
}

/// Two or three figures, which is all that a forecast is good for.
pub fn rounded(number: f64) -> String {
    match number {
        0.0 => "0".to_owned(),
        100.0..1e6 => format!("{number:.0}"),
        1.0..100.0 => format!("{number:.1}"),
        0.01..1.0 => format!("{number:.3}"),
        _ => format!("{number:.1e}"),
    }
}

/// Seconds as a count of the unit that suits them, as in `(3.2, "hours")`.
pub fn in_time_unit(seconds: f64) -> (f64, &'static str) {
    let units = [(365.25 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) = units.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "seconds"));
    (seconds / length, unit)
}

/// Work in the unit that suits it, as in `3.2 core-hours`.
pub fn core_time(seconds: f64) -> String {
    match in_time_unit(seconds) {
        (count, unit) if count > 0.0 && !(0.1..1e15).contains(&count) => format!("{} core-{unit}", rounded(count)),
        (count, unit) if count < 10.0 => format!("{count:.1} core-{unit}"),
        (count, unit) => format!("{} core-{unit}", counted(count)),
    }
}

/// The line of progress for a new best board.
pub fn say_best(goal: &Goal, board: &VerifiedBoard, elapsed: Duration) {
    say(format_args!("{:>7.1} s  best {}", elapsed.as_secs_f64(), goal.label(board)));
}

/// Problems past this many are left to `--json`.
pub const PROBLEMS_SHOWN: usize = 20;

/// A line for each problem, as far as a person will read.
pub fn problem_lines(problems: &[String]) -> Vec<String> {
    let mut lines: Vec<_> =
        problems.iter().take(PROBLEMS_SHOWN).map(|problem| format!("problem: {}", inline(problem))).collect();
    if problems.len() > PROBLEMS_SHOWN {
        lines.push(format!("and {} more; --json lists all", problems.len() - PROBLEMS_SHOWN));
    }
    lines
}

/// A board, as every JSON result gives it.
#[derive(Clone, Debug, Serialize)]
pub struct BoardFields {
    pub score: u32,
    pub placed: usize,
    pub clues: usize,
    pub valid: bool,
    pub url: String,
}

impl BoardFields {
    pub fn of(Record { puzzle, board, .. }: &Record) -> BoardFields {
        BoardFields::new(puzzle, board.board(), board.verdict())
    }

    pub fn new(puzzle: &Puzzle, board: &Board, verdict: &Verdict) -> BoardFields {
        BoardFields {
            score: verdict.score,
            placed: verdict.placed,
            clues: verdict.clues_kept(),
            valid: verdict.valid(),
            url: bucas::link(puzzle.name(), board, verdict),
        }
    }
}

/// What is wrong with some arguments, in one line and without the usage.
pub fn cause_of(error: &clap::Error) -> String {
    let text = error.render().to_string();
    eii_constants::one_line(text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "))
}
