//! `eii slurm`: checks a hunt as its tasks would, and writes its job-array script.

mod script;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches, value_parser};
use eii_hunt::{Shard, Solver};
use script::Script;
use serde_json::json;

use crate::files::save::Overwrite;
use crate::output::{self, Answer, Output, inline};
use crate::quantity;
use crate::shell::quoted;
use crate::solve::SolveArgs;

const SCRIPT: &str = "hunt.sbatch";
const NO_GPU_BUILT_IN: &str = "this eii cannot use a card; build it with `--features gpu`";
const GPU_METHOD: &str = "gpu-beam";

/// A core for each of the beams that share a card.
const CORES_FOR_CARD: u64 = 3;

const USUAL_MEMORY_PER_CORE: u64 = 1 << 30;

/// Every task's number must be below Slurm's `MaxArraySize`, and this is its default.
const USUAL_ARRAY_SIZE: u64 = 1001;

#[derive(Args)]
pub struct Slurm {
    /// The tasks of the array
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Shard::MOST))]
    shards: u64,
    /// The cores of each task [default: 1, or 3 with --card]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=4096))]
    cores: Option<u64>,
    /// Ask for a graphics card for each task, of this type if given, and search on it
    #[arg(long, value_name = "TYPE", value_parser = card_type)]
    card: Option<Option<String>>,
    /// The time limit of each task, such as 12h or 12:00:00; it is rounded up to a minute
    #[arg(long, default_value = "1h", value_parser = task_time)]
    time: TaskTime,
    /// The memory that the script asks for [default: none, and the command that submits it asks for 1G]
    #[arg(long, value_name = "SIZE", value_parser = quantity::bytes)]
    memory_per_core: Option<u64>,
    /// The folder for the script, the logs and each shard's run folder; every node must see it
    #[arg(long, value_name = "DIR", default_value = "eii-hunt")]
    out: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// The puzzle and flags for `eii solve`, as in: -- --clues one --finder Ada
    #[arg(last = true, value_name = "SOLVE")]
    solve: Vec<String>,
}

#[derive(Clone)]
struct TaskTime {
    minutes: u64,
    /// Why a user of sbatch may have meant another time.
    doubt: Option<String>,
}

fn task_time(text: &str) -> Result<TaskTime, String> {
    let minutes = (quantity::duration(text)?.as_secs_f64() / 60.0).ceil() as u64;
    let doubt = match text.parse::<f64>() {
        Ok(_) => Some(format!("--time {text} is in seconds, unlike sbatch's; write {text}m for minutes")),
        Err(_) => text.contains('M').then(|| format!("the M of --time {text} means months; write m for minutes")),
    };
    Ok(TaskTime { minutes, doubt })
}

fn card_type(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    is_name.then(|| text.to_owned()).ok_or("write the type as `sinfo -o %G` names it, such as a100")
}

impl Slurm {
    pub fn run(self, output: Output) -> Result<Answer> {
        let TaskTime { minutes, ref doubt } = self.time;
        ensure!(self.memory_per_core.is_none_or(|bytes| bytes >= 64 << 20), "--memory-per-core must be at least 64M");
        ensure!(minutes <= 366 * 24 * 60, "--time is past the limit of a year; submit the script again to go on");
        let (script, seed) = self.script()?;
        let (path, text) = (self.out.join(SCRIPT), script.text()?);
        self.check_array_size()?;
        self.overwrite.allows(Some(&path).filter(|path| path.exists()))?;
        fs::create_dir_all(&self.out).with_context(|| format!("cannot make the folder {}", self.out.display()))?;
        self.overwrite.save(&path, text.as_bytes())?;

        doubt.iter().for_each(output::warn);
        if script.is_on_card && self.card.is_none() {
            output::warn("the script asks for no card; add --card, or submit it with --gpus=1");
            if !cfg!(feature = "gpu") {
                output::warn(NO_GPU_BUILT_IN);
            }
        }
        let Script { shards, cores, megabytes_per_core: megabytes, .. } = script;
        let time = humantime::format_duration(Duration::from_secs(60 * minutes));
        let (plural, card) = (if cores == 1 { "" } else { "s" }, if self.card.is_some() { " and a card" } else { "" });
        let [file, out] = [&path, &self.out].map(|path| quoted(&inline(path.display())));
        let text = format!(
            "Each task gets {cores} core{plural}{card} for {time}.\n\
             Start the hunt, or go on with it:  SBATCH_MEM_PER_CPU={megabytes}M sbatch {file}\n\
             Gather its boards, at any time:    eii merge {out} --out merged"
        );
        let fields = json!({"script": path.display().to_string(), "shards": shards, "seed": seed, "minutes": minutes});
        output.result(&fields, text)?;
        Ok(Answer::Yes)
    }

    /// The script and its seed. The flags are checked, so that a mistake shows now and not after a night in the queue.
    fn script(&self) -> Result<(Script<'_>, u64)> {
        let mut flags = self.solve.clone();
        if self.card.is_some() && !is_given(&parsed(&flags)?, "method") {
            flags.insert(0, format!("--method={GPU_METHOD}"));
        }
        let matches = parsed(&flags)?;
        ensure!(flags.iter().all(|word| word != "-"), "a task has no standard input; name a file in place of -");
        let mut solver = SolveArgs::from_arg_matches(&matches)?.solver()?;
        let is_on_card = is_on_card(&solver);
        ensure!(is_on_card || self.card.is_none(), "--card is for --method {GPU_METHOD}, and not with --gpu none");
        let shares_of_host: &[_] = if is_on_card { &[] } else { &["threads", "memory"] };
        for flag in ["shard", "time", "out", "unit"].iter().chain(shares_of_host) {
            ensure!(
                !is_given(&matches, flag),
                "--{flag} cannot come after --, as the script decides that for each task"
            );
        }
        let seed = solver.seed.map_or_else(eii_hunt::random_seed, Ok)?;
        flags.splice(..0, solver.seed.is_none().then(|| format!("--seed={seed}")));
        let script = Script {
            shards: self.shards,
            cores: self.cores.unwrap_or(if self.card.is_some() { CORES_FOR_CARD } else { 1 }),
            megabytes_per_core: self.memory_per_core.unwrap_or(USUAL_MEMORY_PER_CORE).div_ceil(1 << 20),
            asks_for_memory: self.memory_per_core.is_some(),
            minutes: self.time.minutes,
            card: self.card.as_ref().map(Option::as_deref),
            is_on_card,
            out: &self.out,
            flags,
        };
        solver.folder = Some(self.out.join("shard-1"));
        solver.check()?;
        ensure!(self.card.is_none() || cfg!(feature = "gpu"), NO_GPU_BUILT_IN);
        if self.card.is_some() && solver.options.gpu.is_some() {
            output::warn(
                "with --gpu, all tasks on a node may take one card; without it each takes the one that Slurm gives",
            );
        }
        if !is_on_card {
            (solver.threads, solver.memory) = (Some(script.cores as usize), Some(script.bytes_for_search()));
            solver.check().context("every task would fail; raise --memory-per-core or --cores")?;
        }
        Ok((script, seed))
    }

    fn check_array_size(&self) -> Result<()> {
        if self.shards < USUAL_ARRAY_SIZE {
            return Ok(());
        }
        let config = Command::new("scontrol").args(["show", "config"]).output().map(|ran| ran.stdout);
        let setting = |line: &str| line.strip_prefix("MaxArraySize")?.trim_matches([' ', '=']).parse::<u64>().ok();
        match String::from_utf8_lossy(&config.unwrap_or_default()).lines().find_map(setting) {
            Some(size) => ensure!(
                self.shards < size,
                "this cluster's MaxArraySize of {size} allows at most {} shards; give each more --cores",
                size.saturating_sub(1)
            ),
            None => output::warn(format_args!(
                "sbatch refuses more than {} shards, unless the cluster has raised its MaxArraySize",
                USUAL_ARRAY_SIZE - 1
            )),
        }
        Ok(())
    }
}

fn parsed(flags: &[String]) -> Result<ArgMatches> {
    let command = SolveArgs::augment_args(clap::Command::new("solve").no_binary_name(true).disable_help_flag(true));
    command.try_get_matches_from(flags).map_err(|error| anyhow!("after --: {}", output::cause_of(&error)))
}

fn is_given(matches: &ArgMatches, flag: &str) -> bool {
    matches.value_source(flag) == Some(ValueSource::CommandLine)
}

fn is_on_card(solver: &Solver) -> bool {
    solver.options.method == GPU_METHOD && solver.options.gpu.as_deref() != Some("none")
}
