//! From `--method` and `--constants` to an engine.

use anyhow::{Result, ensure};
use clap::Args;
use eii_constants::Constants;
use eii_format::Puzzle;
use eii_reimpl::beam::{Beam, Kernel};
use eii_reimpl::search::Method;

use crate::methods::{MethodFiles, Prepared};

#[derive(Args, Clone, Debug)]
pub struct MethodFlags {
    /// beam, eii, clean, flawless, blackwood, or any other backtracker of `eii study --list`
    #[arg(long, value_name = "NAME", default_value = "beam")]
    pub method: String,
    #[command(flatten)]
    pub files: MethodFiles,
    /// The beam's inner loops: portable, avx2 or avx512; all give the same boards [default: the fastest here]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<Kernel>,
}

pub enum Search {
    Beam(Box<Beam>),
    Backtracker(Box<dyn Method>),
}

impl Search {
    pub fn method(&self) -> &dyn Method {
        match self {
            Search::Beam(beam) => &**beam,
            Search::Backtracker(method) => &**method,
        }
    }
}

pub struct Chosen {
    pub search: Search,
    pub name: String,
    /// `shipped` or a file's name, then a hash of all that steers the search.
    pub constants: String,
    /// Where the values came from.
    pub notes: Vec<String>,
}

impl MethodFlags {
    pub fn prepare(&self, puzzle: &Puzzle, keep: Option<u32>) -> Result<Chosen> {
        if self.method != "beam" {
            ensure!(self.kernel.is_none(), "--kernel is for the beam");
            let Prepared { method, constants, notes } = self.files.backtracker(&self.method, puzzle)?;
            return Ok(Chosen {
                search: Search::Backtracker(Box::new(method)),
                name: self.method.clone(),
                constants,
                notes,
            });
        }
        ensure!(self.files.variants.is_none(), "--variants is for backtrackers; name one with --method");
        let sourced = self.files.constants(puzzle)?;
        // The shipped fill order is eii's; the beam takes one only from the user.
        let users_order = sourced.file_of("fill_order").and(sourced.constants.fill_order.clone());
        let used = Constants { beam: sourced.constants.beam.clone(), fill_order: users_order, ..Constants::default() };
        let order = used.fill_order.as_ref().map(|order| order.path(puzzle.size())).transpose()?;
        let mut beam = Beam::new(puzzle, used.beam.clone().unwrap_or_default(), order)?;
        beam.kernel = self.kernel.unwrap_or(beam.kernel);
        beam.keep = keep;

        let mut notes = Vec::new();
        for source in sourced.sources() {
            match (used.origins().iter().any(|&(table, _)| table == source.table), &source.file) {
                (true, _) => notes.push(source.to_string()),
                (false, Some(file)) => notes.push(format!("{}: in {file}, but not used by the beam", source.table)),
                (false, None) => {}
            }
        }
        let is_shipped = ["beam", "fill_order"].iter().all(|table| sourced.file_of(table).is_none());
        let constants = format!("{} {}", if is_shipped { "shipped" } else { "custom" }, beam.fingerprint());
        Ok(Chosen { search: Search::Beam(Box::new(beam)), name: self.method.clone(), constants, notes })
    }
}
