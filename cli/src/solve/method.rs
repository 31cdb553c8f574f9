//! From `--method` and `--constants` to an engine.

use anyhow::{Result, ensure};
use clap::Args;
use eii_format::Puzzle;
use eii_reimpl::beam::{Beam, Kernel};
use eii_reimpl::search::{Goal, Method};

use crate::gpu::CardChoice;
use crate::methods::{MethodFiles, Prepared};

#[derive(Args, Clone, Debug)]
pub struct MethodFlags {
    /// beam, gpu-beam, eii, clean, flawless, blackwood, or any other backtracker of `eii study --list`
    #[arg(long, value_name = "NAME", default_value = "beam")]
    pub method: String,
    #[command(flatten)]
    pub files: MethodFiles,
    /// The beam's inner loops: portable, avx2 or avx512; all give the same boards [default: the fastest here]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<Kernel>,
    #[command(flatten)]
    pub card: CardChoice,
}

pub enum Search {
    Beam(Box<Beam>),
    /// A card is opened only for a run, as the flags may be checked on a machine that has none.
    GpuBeam(Box<Beam>),
    Backtracker(Box<dyn Method>),
}

impl Search {
    pub fn goal(&self) -> Goal {
        match self {
            Search::Beam(beam) | Search::GpuBeam(beam) => beam.goal(),
            Search::Backtracker(method) => method.goal(),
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
        let on_gpu = self.card.is_for(&self.method)?;
        ensure!(self.kernel.is_none() || self.method == "beam", "--kernel is for --method beam");
        if self.method != "beam" && !on_gpu {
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
        let search = if on_gpu { Search::GpuBeam(Box::new(beam)) } else { Search::Beam(Box::new(beam)) };
        Ok(Chosen { search, name: self.method.clone(), constants, notes })
    }
}
