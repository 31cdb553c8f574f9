//! `eii study`: variants × instances × seeds at a fixed budget.

mod plot;
mod results;
mod table;
mod tree;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};
use eii_constants::Sourced;
use eii_format::formats::{Choices, bucas};
use eii_format::official::Clues;
use eii_format::{Puzzle, official};
use eii_reimpl::backtracking::{Backtracker, Registry, Trial, Variant, corner_instances};
use serde_json::json;

use self::results::{Key, Results, Run};
use super::parallel::{Threads, progress_bar};
use crate::input::{ChoiceArgs, PinArgs, Source};
use crate::methods::{self, MethodFiles};
use crate::output::{self, Answer, Output};
use crate::{interrupt, quantity};

/// The families of the published study.
const USUAL_FAMILIES: [&str; 4] = ["baseline", "path", "heuristic", "break"];
const USUAL_TIME: Duration = Duration::from_secs(2);
const MOST_RUNS: usize = 1_000_000;

#[derive(Args)]
pub struct Study {
    /// Puzzle files [default: the official puzzle with five clues and three corners pinned, in ten ways]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<PathBuf>,
    /// With any of these and no file, the one instance is the official puzzle
    #[command(flatten)]
    pins: PinArgs,
    /// Variants, or family:NAME, or all [default: the families baseline, path, heuristic and break, and your own]
    #[arg(long, alias = "method", value_name = "NAME,NAME", value_delimiter = ',')]
    methods: Vec<String>,
    /// Use only the first N instances
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    instances: Option<u16>,
    /// Run each with the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    seeds: u16,
    /// The time of one run [default: 2s, or no limit with --nodes]
    #[arg(long, value_parser = quantity::duration)]
    time: Option<Duration>,
    /// The nodes of one run, which gives the same results anywhere
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    nodes: Option<u64>,
    /// The folder for the results; a second study there runs only what is missing
    #[arg(long, value_name = "DIR", default_value = "eii-study")]
    out: PathBuf,
    /// Run nothing; print the family tree of the variants
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    choices: ChoiceArgs,
}

struct Instance {
    name: String,
    puzzle: Puzzle,
    constants: Sourced,
}

/// A variant made ready for an instance.
struct Pairing<'a> {
    variant: &'a Variant,
    instance: &'a Instance,
    method: Backtracker,
    constants: String,
}

impl Study {
    pub fn run(self, output: Output) -> Result<Answer> {
        let registry = self.files.registry()?;
        if self.list {
            output.result(&json!({"variants": registry.variants()}), tree::text(&registry))?;
            return Ok(Answer::Yes);
        }
        ensure!(self.time != Some(Duration::ZERO), "--time must be more than nothing");
        let (variants, instances) = (self.variants(&registry)?, self.instances()?);
        let count = variants.len() * instances.len() * usize::from(self.seeds);
        ensure!(count <= MOST_RUNS, "that is {count} runs, and the limit is {MOST_RUNS}");
        let mut pairings = Vec::new();
        for (&variant, instance) in variants.iter().flat_map(|variant| instances.iter().map(move |it| (variant, it))) {
            let prepared =
                methods::prepare(variant, &instance.puzzle, &instance.constants).context(instance.name.clone())?;
            pairings.push(Pairing { variant, instance, method: prepared.method, constants: prepared.constants });
        }
        let seeds = 1..=u64::from(self.seeds);
        let wanted: Vec<_> = pairings.iter().flat_map(|it| seeds.clone().map(move |seed| (it, seed))).collect();
        let keys: Vec<Key> = wanted.iter().map(|&(pairing, seed)| self.key(pairing, seed)).collect();

        interrupt::catch();
        let results = Results::open(&self.out)?;
        let missing: Vec<usize> = (0..keys.len()).filter(|&at| results.get(&keys[at]).is_none()).collect();
        output::say(format_args!(
            "{count} runs of {}, of which {} are done already",
            self.budget(),
            count - missing.len()
        ));
        let (results, bar) = (Mutex::new(results), progress_bar("study", missing.len() as u64));
        let saved = self.threads.map(missing.len(), |at| {
            let Some(run) = self.trial(wanted[missing[at]].0, &keys[missing[at]]) else { return Ok(()) };
            bar.inc(1);
            results.lock().expect("no thread panics with the lock").add(run)
        });
        drop(bar);
        saved.into_iter().collect::<Result<()>>()?;

        let results = results.into_inner().expect("no thread panics with the lock");
        let runs: Vec<&Run> = keys.iter().filter_map(|key| results.get(key)).collect();
        let rows = table::rows(&variants, &runs);
        let mut text = table::markdown(&rows, &self.budget());
        results.write("table.md", &text)?;
        results.write("plot.svg", &plot::svg(&rows, &self.budget()))?;
        results.write("tree.txt", &tree::text(&registry))?;
        text += &format!("\n{} has results.jsonl, table.md, plot.svg and tree.txt.", self.out.display());
        if runs.len() < count {
            text += &format!("\nStopped after {} of {count} runs; the same command goes on from here.", runs.len());
        }
        let fields =
            json!({"budget": self.budget(), "runs": runs.len(), "complete": runs.len() == count, "variants": rows});
        output.result(&fields, text)?;
        Ok(Answer::Yes)
    }

    fn variants<'a>(&self, registry: &'a Registry) -> Result<Vec<&'a Variant>> {
        let is_named = |variant: &Variant, name: &str| {
            name == "all" || name == variant.name || name.strip_prefix("family:") == Some(&variant.family)
        };
        if let Some(name) = self.methods.iter().find(|name| !registry.variants().iter().any(|it| is_named(it, name))) {
            bail!("there is no backtracker {name:?}; `eii study --list` names them all");
        }
        let built_in = Registry::built_in();
        let is_wanted = |variant: &&Variant| match self.methods.is_empty() {
            true => USUAL_FAMILIES.contains(&variant.family.as_str()) || built_in.get(&variant.name).is_none(),
            false => self.methods.iter().any(|name| is_named(variant, name)),
        };
        Ok(registry.variants().iter().filter(is_wanted).collect())
    }

    fn instances(&self) -> Result<Vec<Instance>> {
        let choices = self.choices.choices();
        let mut puzzles = Vec::new();
        for path in &self.puzzles {
            let file = Source::open(path, &choices)?.puzzle()?;
            puzzles.push((
                path.display().to_string(),
                self.pins.apply(&file, Clues::Five, &Choices { format: None, ..choices.clone() })?,
            ));
        }
        if puzzles.is_empty() && (self.pins.clues.is_some() || self.pins.from.is_some() || !self.pins.pin.is_empty()) {
            let file = official::puzzle(Clues::None).into();
            puzzles.push((official::NAME.to_owned(), self.pins.apply(&file, Clues::Five, &choices)?));
        } else if puzzles.is_empty() {
            puzzles = corner_instances();
        }
        let instance = |(name, puzzle): (String, Puzzle)| {
            let puzzle = official::in_official_order(&puzzle).unwrap_or(puzzle);
            Ok(Instance { name, constants: self.files.constants(&puzzle)?, puzzle })
        };
        puzzles.into_iter().take(self.instances.map_or(usize::MAX, usize::from)).map(instance).collect()
    }

    fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.nodes.is_none().then_some(USUAL_TIME))
    }

    fn budget(&self) -> String {
        let time = self.time_limit().map(|time| humantime::format_duration(time).to_string());
        time.into_iter().chain(self.nodes.map(|nodes| format!("{nodes} nodes"))).collect::<Vec<_>>().join(" or ")
    }

    fn key(&self, pairing: &Pairing, seed: u64) -> Key {
        let puzzle = &pairing.instance.puzzle;
        let pins: Vec<String> = puzzle.pins().iter().map(|pin| pin.to_text(puzzle.size())).collect();
        let described = format!("{} {} {}", puzzle.size(), eii_constants::fingerprint(puzzle), pins.join(","));
        Key {
            variant: pairing.variant.name.clone(),
            constants: pairing.constants.clone(),
            instance: pairing.instance.name.clone(),
            puzzle: format!("{:.16}", eii_constants::sha256(described.as_bytes())),
            seed,
            budget: self.budget(),
        }
    }

    /// `None` if the user stopped the study, as a run cut short would spoil the table.
    fn trial(&self, pairing: &Pairing, key: &Key) -> Option<Run> {
        (!interrupt::requested()).then_some(())?;
        let (start, limit) = (Instant::now(), self.time_limit().unwrap_or(Duration::MAX));
        let mut go_on = || !interrupt::requested() && start.elapsed() < limit;
        let trial = Trial::run(&pairing.method, key.seed, self.nodes.unwrap_or(u64::MAX), &mut go_on);
        let (seconds, statistics) = (start.elapsed().as_secs_f64(), &trial.statistics);
        (!interrupt::requested()).then(|| Run {
            version: results::VERSION,
            key: key.clone(),
            family: pairing.variant.family.clone(),
            score: trial.verdict.score,
            placed: trial.verdict.placed,
            clues: trial.verdict.clues_kept(),
            breaks: trial.breaks,
            nodes: statistics.nodes,
            seconds,
            nodes_per_second: (statistics.nodes as f64 / seconds.max(1e-9)).round(),
            greatest_depth: statistics.greatest_depth,
            final_depth: statistics.final_depth,
            backtracks: statistics.backtracks,
            exhausted: trial.exhausted,
            url: bucas::link(pairing.instance.puzzle.name(), &trial.board, &trial.verdict),
        })
    }
}
