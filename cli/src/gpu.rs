//! Putting the beam on a graphics card, in builds that have the feature.

use anyhow::{Result, ensure};
use clap::Args;
use eii_reimpl::beam::{self, Beam};

/// The name of the method.
pub const METHOD: &str = "gpu-beam";

/// While one thread prices its next stage, the card works on another's.
pub const THREADS: usize = 2;

/// What the beams take of the card unless the user says more, as no driver tells how much is free.
const MEMORY: u64 = 3 << 30;

#[derive(Args, Clone, Debug)]
pub struct CardChoice {
    /// The graphics card for gpu-beam: its number from 1, or a part of its name [default: the likely fastest]
    #[arg(long, value_name = "CARD")]
    gpu: Option<String>,
}

/// The card that a beam runs on.
pub struct Card {
    pub name: String,
    most_width: usize,
}

impl CardChoice {
    /// Whether the method runs on a card; an error if one was named and it does not.
    pub fn is_for(&self, method: &str) -> Result<bool> {
        ensure!(self.gpu.is_none() || method == METHOD, "--gpu is for --method {METHOD}");
        Ok(method == METHOD)
    }

    #[cfg(feature = "gpu")]
    pub fn attach(&self, beam: &mut Beam) -> Result<Card> {
        let gpu = beam.gpu.insert(beam::Gpu::open(self.gpu.as_deref())?);
        let name = gpu.name().to_owned();
        if gpu.is_emulated() {
            crate::output::warn(format_args!("{name} is the processor acting as a GPU; --method beam is far faster"));
        }
        Ok(Card { name, most_width: gpu.most_width() })
    }

    #[cfg(not(feature = "gpu"))]
    pub fn attach(&self, _: &mut Beam) -> Result<Card> {
        anyhow::bail!("this eii was built without {METHOD}; build it with `--features gpu`")
    }
}

impl Card {
    /// The widest beam that each thread can run.
    pub fn width_within(&self, memory: Option<u64>, threads: usize) -> usize {
        let width = memory.unwrap_or(MEMORY) / threads as u64 / beam::GPU_BYTES_PER_WIDTH;
        width.clamp(1, self.most_width as u64) as usize
    }

    /// A set width is tried whatever memory it takes, unless the user has set a limit to that.
    pub fn ensure_room(&self, width: u64, memory: Option<u64>, threads: usize) -> Result<()> {
        let Card { name, most_width } = self;
        ensure!(width <= *most_width as u64, "a width of {width} is past the limit of {most_width} on {name}");
        let needed = width * threads as u64 * beam::GPU_BYTES_PER_WIDTH;
        ensure!(
            memory.is_none_or(|memory| needed <= memory),
            "a width of {width} with threads {threads} needs {} MiB on the card, which is more than --memory",
            needed.div_ceil(1 << 20)
        );
        Ok(())
    }
}
