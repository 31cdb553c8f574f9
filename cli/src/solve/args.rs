//! The flags of `eii solve`, and the `Solver` that they describe.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use eii_hunt::{Hours, Resumption, Shard, Solver};
use eii_reimpl::beam::Kernel;

use crate::input::{PuzzleArgs, ScopeArgs};
use crate::methods::{CardChoice, GoalChoice, MethodFiles, Threads};
use crate::quantity::{self, TimeLimit};

const USUAL_FOLDER: &str = "eii-run";

#[derive(Args, Clone, Debug)]
pub struct SolveArgs {
    #[command(flatten)]
    pub(super) puzzle: PuzzleArgs,
    #[command(flatten)]
    pub(super) scope: ScopeArgs,
    #[command(flatten)]
    pub(super) goal: GoalChoice,
    /// One of the methods below [default: the beam, with exact searches where a solution is within reach]
    #[arg(long, value_name = "NAME")]
    pub(super) method: Option<String>,
    #[command(flatten)]
    pub(super) files: MethodFiles,
    /// The beam's inner loops: portable, avx2, avx512 or neon; all give the same boards [default: the fastest here]
    #[arg(long, value_name = "NAME")]
    kernel: Option<Kernel>,
    #[command(flatten)]
    card: CardChoice,
    /// How long to search: 60s, 10m, 2h or forever [default: 60s, or no limit with --nodes or --unit]
    #[arg(long, value_parser = quantity::time_limit)]
    pub(super) time: Option<TimeLimit>,
    /// Stop after about this many nodes; the same seed then gives the same boards anywhere
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub(super) nodes: Option<u64>,
    /// Stop at a board of this score (of this many pieces, where the goal counts those)
    #[arg(long, value_name = "SCORE")]
    pub(super) target: Option<u32>,
    /// Steer the beam at this score, and hunt on when it is found [default: the --target]
    #[arg(long, value_name = "SCORE")]
    pub(super) aim: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    /// Search only in these hours of the day, such as 22-7 or 0-8:30,18-24, and rest in the others
    #[arg(long, value_name = "FROM-TO")]
    hours: Option<Hours>,
    /// Keep the graphics card busy for only this share of the time
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| text.trim_end_matches('%').parse::<u8>())]
    gpu_share: Option<u8>,
    /// Keep the usual priority, which a run of more than ten minutes lowers
    #[arg(long)]
    pub full_priority: bool,
    /// [default: that of the folder's last run with these flags, or a random one]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Run only this unit of the seed, to reproduce a board
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    pub(super) unit: Option<u64>,
    /// The states that the beam keeps at each depth [default: as the budget allows]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    pub(super) width: Option<u64>,
    /// The most memory for the beams [default: about 320M a core, past which a find gets no cheaper]
    #[arg(long, value_name = "SIZE", value_parser = quantity::bytes)]
    memory: Option<u64>,
    /// The run folder. If it holds a hunt, that goes on, and needs no other flag [default: eii-run]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Save every board at least this good, as --target counts [default: those within 2 of the best]
    #[arg(long, value_name = "SCORE")]
    keep: Option<u32>,
    /// Run share I of a hunt that N machines split, such as 2/5
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// A name to record with each board
    #[arg(long, value_name = "NAME")]
    finder: Option<String>,
    /// Run this program, with no shell, for each board that reaches the aim or is a new best. The board comes as JSON
    /// on its standard input
    #[arg(long, value_name = "PROGRAM")]
    pub on_find: Option<PathBuf>,
    /// Show the hunt on a live page, to this machine only
    #[arg(long)]
    pub serve: bool,
    /// The page's port on 127.0.0.1 [default: 8467, or any that is free]
    #[arg(long, value_name = "N", requires = "serve")]
    pub port: Option<u16>,
    /// Say of each table of constants where it came from
    #[arg(long)]
    pub sources: bool,
}

impl SolveArgs {
    /// Only a folder that is named lends its settings, so that a bare `eii solve` always means the same.
    pub fn solver(&self) -> Result<Solver> {
        let mut solver = match self.out.as_deref().and_then(|folder| Some((folder, Resumption::of(folder)?))) {
            Some((folder, resumption)) => self.resumed(folder, resumption)?,
            None => self.fresh()?,
        };
        solver.tries_exact &= self.method.is_none();
        let is_finite = self.nodes.is_some() || self.unit.is_some();
        solver.time = self.time.map_or(solver.time.filter(|_| !is_finite), |limit| limit.0);
        (solver.nodes, solver.target) = (self.nodes.or(solver.nodes), self.target.or(solver.target));
        (solver.seed, solver.unit, solver.shard) = (self.seed.or(solver.seed), self.unit, self.shard.or(solver.shard));
        (solver.width, solver.memory) = (self.width.or(solver.width), self.memory.or(solver.memory));
        (solver.threads, solver.finder) = (self.threads.threads.or(solver.threads), self.finder.clone());
        (solver.hours, solver.gpu_share) = (self.hours.clone().or(solver.hours), self.gpu_share.or(solver.gpu_share));
        solver.folder = Some(self.folder());
        let options = &mut solver.options;
        (options.objective, options.kernel) = (self.goal.goal.or(options.objective), self.kernel);
        (options.keep, options.aim) = (self.keep.or(options.keep), self.aim.or(options.aim));
        options.gpu = self.card.gpu.clone().or(options.gpu.take());
        self.files.read_into(options)?;
        Ok(solver)
    }

    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| USUAL_FOLDER.into())
    }

    fn fresh(&self) -> Result<Solver> {
        let scope = self.puzzle.load_scope(&self.scope)?;
        let mut solver = Solver::new(scope.puzzle().clone());
        let usual = self.goal.goal.unwrap_or_default().usual_method();
        (solver.options.method, solver.tries_exact) = (self.method.as_deref().unwrap_or(usual).to_owned(), true);
        solver.restrict(scope);
        Ok(solver)
    }
}
