//! `eii bench`: the speed of each kernel, or the strength of one setting against another.

mod duel;
mod kernels;

use anyhow::Result;
use clap::Args;

use crate::output::{Answer, Output};

#[derive(Args)]
pub struct BenchArgs {
    #[command(flatten)]
    kernels: kernels::KernelArgs,
    #[command(flatten)]
    duel: duel::DuelArgs,
}

pub fn run(args: &BenchArgs, output: Output) -> Result<Answer> {
    match &args.duel.against {
        Some(against) => duel::run(&args.duel, against, output),
        None => kernels::run(&args.kernels, output),
    }
}
