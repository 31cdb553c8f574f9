//! The flags of `eii solve`, as typed.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::method::MethodFlags;
use super::schedule::Shard;
use crate::input::PuzzleArgs;
use crate::quantity::{self, TimeLimit};

#[derive(Args, Clone, Debug)]
pub struct SolveArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    #[command(flatten)]
    pub method: MethodFlags,
    /// How long to search: 60s, 10m, 2h or forever [default: 60s, or no limit with --nodes or --unit]
    #[arg(long, value_parser = quantity::time_limit)]
    pub time: Option<TimeLimit>,
    /// Stop after about this many nodes; the same seed then gives the same boards anywhere
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub nodes: Option<u64>,
    /// Stop at a board of this score (of this many pieces, for methods that leave holes)
    #[arg(long, value_name = "SCORE")]
    pub target: Option<u32>,
    /// [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=4096))]
    pub threads: Option<usize>,
    /// [default: that of the folder's last run with these flags, or a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Run only this unit of the seed, to reproduce a board
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    pub unit: Option<u64>,
    /// The states that the beam keeps at each depth [default: as the budget allows]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub width: Option<u64>,
    /// The most memory for the beams [default: 1.5G for up to 10 minutes, else half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = quantity::bytes)]
    pub memory: Option<u64>,
    /// The run folder; a second run goes on where the first stopped
    #[arg(long, value_name = "DIR", default_value = "eii-run")]
    pub out: PathBuf,
    /// Save every board at least this good, as --target counts [default: those within 2 of the best]
    #[arg(long, value_name = "SCORE")]
    pub keep: Option<u32>,
    /// Run share I of a hunt that N machines split, such as 2/5
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// A name to record with each board
    #[arg(long, value_name = "NAME")]
    pub finder: Option<String>,
}
