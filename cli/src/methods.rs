//! From `--method`, `--constants` and `--variants` to a backtracker or a beam.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use eii_constants::{Constants, Origin, Source, Sourced};
use eii_format::Puzzle;
use eii_reimpl::backtracking::{Backtracker, Registry, Variant};
use eii_reimpl::beam::Beam;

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

/// A method made ready for a puzzle.
pub struct Prepared<M = Backtracker> {
    pub method: M,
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

    pub fn beam(&self, puzzle: &Puzzle) -> Result<Prepared<Beam>> {
        self.beam_from(self.constants(puzzle)?, puzzle)
    }

    /// The beam with no lessons but the user's own, so that the tuner can make the shipped ones anew.
    pub fn untaught_beam(&self, puzzle: &Puzzle) -> Result<Prepared<Beam>> {
        let mut sourced = self.constants(puzzle)?;
        if sourced.file_of("beam_lessons").is_none() {
            sourced.constants.beam_lessons = None;
        }
        self.beam_from(sourced, puzzle)
    }

    fn beam_from(&self, sourced: Sourced, puzzle: &Puzzle) -> Result<Prepared<Beam>> {
        ensure!(self.variants.is_none(), "--variants is for backtrackers; name one with --method");
        // The shipped fill order is eii's; the beam takes one only from the user.
        let order = sourced.file_of("fill_order").and(sourced.constants.fill_order.as_ref());
        let tables =
            if order.is_some() { &["beam", "beam_lessons", "fill_order"][..] } else { &["beam", "beam_lessons"] };
        let order = order.map(|order| order.path(puzzle.size())).transpose()?;
        let Constants { beam, beam_lessons, .. } = sourced.constants.only(tables);
        let method = Beam::new(puzzle, beam.unwrap_or_default(), beam_lessons.unwrap_or_default().lesson, order)?;
        let constants = label(&sourced, tables, &method.fingerprint());
        Ok(Prepared { method, constants, notes: sources(&sourced, tables, "the beam") })
    }

    pub fn backtracker(&self, name: &str, puzzle: &Puzzle) -> Result<Prepared> {
        prepare(&self.variant(name)?, puzzle, &self.constants(puzzle)?)
    }
}

pub fn prepare(variant: &Variant, puzzle: &Puzzle, sourced: &Sourced) -> Result<Prepared> {
    let method = Backtracker::new(puzzle, &variant.choices, &sourced.constants).context(variant.name.clone())?;
    let mut notes = sources(sourced, method.tables(), &variant.name);
    notes.extend_from_slice(method.notes());

    let mut used = sourced.constants.only(method.tables());
    used.set_origin(&Origin::Unstated);
    let hash = eii_constants::sha256(&serde_json::to_vec(&(&variant.choices, used))?);
    let constants = label(sourced, method.tables(), &hash);
    Ok(Prepared { method, constants, notes })
}

/// Where the tables that a method reads came from, and which of the user's it leaves unread.
fn sources(sourced: &Sourced, tables: &[&str], method: &str) -> Vec<String> {
    let note = |source: Source| match &source.file {
        _ if tables.contains(&source.table) => Some(source.to_string()),
        file => file.as_ref().map(|file| format!("{}: in {file}, but not used by {method}", source.table)),
    };
    sourced.sources().into_iter().filter_map(note).collect()
}

fn label(sourced: &Sourced, tables: &[&str], hash: &str) -> String {
    let is_shipped = tables.iter().all(|table| sourced.file_of(table).is_none());
    format!("{} {hash:.16}", if is_shipped { "shipped" } else { "custom" })
}
