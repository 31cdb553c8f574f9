//! From `--method`, `--constants` and `--variants` to a backtracker.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use eii_constants::{Constants, Origin, Sourced};
use eii_format::Puzzle;
use eii_reimpl::backtracking::{Backtracker, Registry, Variant};

use crate::input;

/// The files that steer a method.
#[derive(Args, Clone, Debug, Default)]
pub struct MethodFiles {
    /// A constant file, whose tables replace the shipped ones; of several, the last wins. The word
    /// `published` stands for Verhaard's published figures
    #[arg(long, value_name = "FILE")]
    pub constants: Vec<PathBuf>,
    /// A file of your own backtracker variants
    #[arg(long, value_name = "FILE")]
    pub variants: Option<PathBuf>,
}

/// A backtracker made ready for a puzzle.
pub struct Prepared {
    pub method: Backtracker,
    /// `shipped` or `custom`, then a hash of all that steers the search.
    pub constants: String,
    /// Where the values came from, and how they were adapted.
    pub notes: Vec<String>,
}

impl MethodFiles {
    /// The shipped tables under the user's files. The official set must be in its own numbering.
    pub fn constants(&self, puzzle: &Puzzle) -> Result<Sourced> {
        self.constants.iter().try_fold(eii_constants::shipped(puzzle), |sourced, path| {
            let name = path.display().to_string();
            let file = match name.as_str() {
                "published" if !path.is_file() => eii_constants::published(),
                _ => Constants::from_toml(&input::read_text(path)?).context(name.clone())?,
            };
            sourced.overlay(file, &name, puzzle).context(name)
        })
    }

    pub fn registry(&self) -> Result<Registry> {
        let Some(path) = &self.variants else { return Ok(Registry::built_in()) };
        Registry::built_in().with_file(&input::read_text(path)?).with_context(|| path.display().to_string())
    }

    pub fn variant(&self, name: &str) -> Result<Variant> {
        let variant = self.registry()?.get(name).cloned();
        variant.with_context(|| format!("there is no method {name:?}; `eii study --list` names the backtrackers"))
    }

    pub fn backtracker(&self, name: &str, puzzle: &Puzzle) -> Result<Prepared> {
        prepare(&self.variant(name)?, puzzle, &self.constants(puzzle)?)
    }
}

pub fn prepare(variant: &Variant, puzzle: &Puzzle, sourced: &Sourced) -> Result<Prepared> {
    let method = Backtracker::new(puzzle, &variant.choices, &sourced.constants).context(variant.name.clone())?;
    let mut notes = Vec::new();
    for source in sourced.sources() {
        match (method.tables().contains(&source.table), &source.file) {
            (true, _) => notes.push(source.to_string()),
            (false, Some(file)) => notes.push(format!("{}: in {file}, but not used by {}", source.table, variant.name)),
            (false, None) => {}
        }
    }
    notes.extend_from_slice(method.notes());

    let mut used = sourced.constants.only(method.tables());
    used.set_origin(&Origin::Unstated);
    let hash = eii_constants::sha256(&serde_json::to_vec(&(&variant.choices, used))?);
    let is_shipped = method.tables().iter().all(|table| sourced.file_of(table).is_none());
    let constants = format!("{} {hash:.16}", if is_shipped { "shipped" } else { "custom" });
    Ok(Prepared { method, constants, notes })
}
