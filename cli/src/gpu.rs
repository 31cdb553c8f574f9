//! Putting the beam on a graphics card, in builds that have the feature, or on its stand-in.

use anyhow::{Result, ensure};
use clap::Args;
use eii_reimpl::beam::{self, Beam, Passes};

use crate::machine;

/// The name of the method.
pub const METHOD: &str = "gpu-beam";

/// What `--gpu` calls the processor, standing in for a card.
const NO_CARD: &str = "none";
const WITHOUT_CARD: &str = "`--gpu none` finds the same boards on the processor";

/// While one thread prices its next stage, the card works on another's.
pub const THREADS: usize = 2;

/// What the beams take of the card unless the user says more, as no driver tells how much is free.
const MEMORY: u64 = 3 << 30;

#[derive(Args, Clone, Debug)]
pub struct CardChoice {
    /// The graphics card for gpu-beam: its number from 1, a part of its name, or `none` for the
    /// processor [default: the likely fastest]
    #[arg(long, value_name = "CARD")]
    gpu: Option<String>,
}

/// The card that a beam runs on.
pub struct Card {
    pub name: String,
    most_width: usize,
    /// Known only where the processor stands in.
    free_memory: Option<u64>,
}

impl CardChoice {
    /// Whether the method runs on a card; an error if one was named and it does not.
    pub fn is_for(&self, method: &str) -> Result<bool> {
        ensure!(self.gpu.is_none() || method == METHOD, "--gpu is for --method {METHOD}");
        Ok(method == METHOD)
    }

    pub fn attach(&self, beam: &mut Beam) -> Result<Card> {
        let (passes, card) = match self.gpu.as_deref() {
            Some(NO_CARD) => {
                let (most_width, free_memory) = (beam::MOST_GPU_WIDTH, Some(machine::free_memory()));
                (Passes::LikeGpu, Card { name: NO_CARD.to_owned(), most_width, free_memory })
            }
            wanted => open(wanted)?,
        };
        beam.passes = passes;
        Ok(card)
    }
}

#[cfg(feature = "gpu")]
fn open(wanted: Option<&str>) -> Result<(Passes, Card)> {
    let gpu = beam::Gpu::open(wanted).map_err(|error| anyhow::anyhow!("{error}; {WITHOUT_CARD}"))?;
    let card = Card { name: gpu.name().to_owned(), most_width: gpu.most_width(), free_memory: None };
    if gpu.is_emulated() {
        crate::output::warn(format_args!("{} is only an emulated GPU; {WITHOUT_CARD}, far faster", card.name));
    }
    Ok((Passes::OnGpu(Box::new(gpu)), card))
}

#[cfg(not(feature = "gpu"))]
fn open(_: Option<&str>) -> Result<(Passes, Card)> {
    anyhow::bail!("to use a graphics card, build eii with `--features gpu`; {WITHOUT_CARD}")
}

impl Card {
    /// The widest beam that each thread can run.
    pub fn width_within(&self, memory: Option<u64>, threads: usize) -> usize {
        let memory = memory.unwrap_or(MEMORY).min(self.free_memory.unwrap_or(u64::MAX));
        let width = memory / threads as u64 / beam::GPU_BYTES_PER_WIDTH;
        width.clamp(1, self.most_width as u64) as usize
    }

    /// On a card, a set width is tried whatever memory it takes, unless the user has set a limit to that.
    pub fn ensure_room(&self, width: u64, memory: Option<u64>, threads: usize) -> Result<()> {
        let Card { most_width, free_memory, .. } = self;
        ensure!(
            width <= *most_width as u64,
            "a width of {width} is past the limit of {most_width} for gpu {}",
            self.name
        );
        let needed = width * threads as u64 * beam::GPU_BYTES_PER_WIDTH;
        for (limit, what) in [(memory, "--memory"), (*free_memory, "this machine has free")] {
            ensure!(
                limit.is_none_or(|limit| needed <= limit),
                "a width of {width} with threads {threads} needs {} MiB, which is more than {what}",
                needed.div_ceil(1 << 20)
            );
        }
        Ok(())
    }
}
