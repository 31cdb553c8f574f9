//! The backtrackers and their tools.

mod count;
mod methods;
mod study;
mod tuning;

use crate::support::Scratch;

/// A folder with a generated puzzle in `puzzle.json`.
fn with_puzzle(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.eii(&format!("generate {flags} --out puzzle.json")).with_status(0);
    scratch
}

/// The command must be refused in one line that holds these words.
#[track_caller]
fn assert_refused(scratch: &Scratch, line: &str, words: &str) {
    let ran = scratch.eii(line).with_status(2);
    let error = ran.stderr.lines().last().unwrap_or_default();
    assert!(error.starts_with("error: ") && error.contains(words) && ran.stdout.is_empty(), "{ran:#?}");
}
