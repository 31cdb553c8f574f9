//! From `--method` and `--constants` to an engine.

use anyhow::{Result, ensure};
use clap::Args;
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
        let Prepared { method: mut beam, constants, notes } = self.files.beam(puzzle)?;
        beam.kernel = self.kernel.unwrap_or(beam.kernel);
        beam.keep = keep;
        Ok(Chosen { search: Search::Beam(Box::new(beam)), name: self.method.clone(), constants, notes })
    }
}
