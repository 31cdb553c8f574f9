//! Hunts that span machines: starting them on a cluster, and bringing their folders together.

pub mod chart;
mod forecast;
mod merge;
pub mod page;
mod report;
mod slurm;
mod survey;
mod tally;

use anyhow::Result;
use clap::Subcommand;

pub use survey::Survey;

use crate::output::{Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Bring run folders together: verify every board, drop duplicates and add up the work
    Merge(merge::Merge),
    /// Write one HTML page on a hunt: its best boards, its ladder and its outlook
    Report(report::Report),
    /// Write a Slurm job array whose tasks each run one shard of a hunt
    Slurm(slurm::Slurm),
}

impl Command {
    pub fn run(self, output: Output) -> Result<Answer> {
        match self {
            Command::Merge(merge) => merge.run(output),
            Command::Report(report) => report.run(output),
            Command::Slurm(slurm) => slurm.run(output),
        }
    }
}
