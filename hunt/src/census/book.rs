//! What a count has found: the solutions in the folder's board files, and the finished parts in `count.json`.
//!
//! A solution is on the disk before its part is written down as finished. A part that was cut short is searched
//! again, and the solutions that it had saved are not saved twice.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use eii_format::formats::eii::{Notes, Record};
use eii_format::formats::text;
use eii_format::{Board, Puzzle, Scope};
use eii_reimpl::backtracking::{Count, Counter};
use serde::{Deserialize, Serialize};

use super::workers::PartReport;
use super::{Census, Standing};
use crate::sinks::verified;
use crate::solver::{Shard, in_search_order};
use crate::store::{self, Hunt, RunFolder, durable};

const FILE: &str = "count.json";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 16 << 20;

/// What `count.json` holds.
#[derive(Default, Serialize, Deserialize)]
struct Finished {
    version: u32,
    /// The counter's fingerprint.
    plan: String,
    /// The parts of the whole count.
    parts: usize,
    /// The finished ones, as the first and last of each unbroken run.
    done: Vec<(usize, usize)>,
    solutions: u64,
    nodes: u64,
    seconds: f64,
}

type Warn<'a> = &'a mut dyn FnMut(&str);

pub struct Book {
    puzzle: Arc<Puzzle>,
    scope: Scope,
    folder: RunFolder,
    file: Option<PathBuf>,
    plan: String,
    all_parts: usize,
    shard: Shard,
    done: BTreeSet<usize>,
    /// The parts of this shard, and how many of them are done.
    own_parts: usize,
    own_done: usize,
    /// The sum of the parts that are done.
    total: Count,
    unfinished: BTreeMap<usize, Count>,
    /// The solutions that earlier runs saved from parts that they did not finish.
    saved_already: HashSet<Board>,
    earlier_nodes: u64,
    earlier_seconds: f64,
    sampled_nodes: f64,
}

impl Book {
    /// If the folder's count was cut in another way, it comes with a counter that cuts it so.
    pub fn open(census: &Census, counter: &Counter, warn: Warn) -> Result<(Book, Option<Counter>)> {
        let (path, scope) = (census.folder.as_deref(), counter.scope());
        let hunt = Hunt::new(&in_search_order(&census.puzzle), "count", "none").within(scope);
        let mut folder = RunFolder::open(path, &hunt, warn)?;
        let file = path.map(|path| path.join(FILE));
        let earlier = file.as_deref().filter(|file| file.exists()).map(|file| read(file, counter)).transpose()?;
        let (Finished { done, solutions, nodes, seconds, .. }, as_saved) = earlier.unwrap_or_default();
        let counter = as_saved.as_ref().unwrap_or(counter);
        let (plan, all_parts) = (counter.fingerprint().to_owned(), counter.parts());
        let done: BTreeSet<usize> = done.into_iter().flat_map(|(first, last)| first..=last).collect();

        let puzzle = Arc::new(census.puzzle.clone());
        let (mut unfinished, mut saved_already, mut of_done) = (BTreeMap::<usize, Count>::new(), HashSet::new(), 0);
        folder.read_boards(&census.puzzle.clone().into(), warn, |Record { board, origin, .. }, _| {
            match origin.parsed("part").filter(|_| origin.get("plan") == Some(&plan)) {
                Some(part) if done.contains(&part) => of_done += 1,
                Some(part) if saved_already.insert(board.board().clone()) => {
                    unfinished.entry(part).or_default().solutions += 1
                }
                _ => {}
            }
        })?;
        if let Some(file) = file.as_ref().filter(|_| of_done < solutions) {
            let (missing, file) = (solutions - of_done, file.display());
            warn(&format!("the folder has lost {missing} of the solutions counted; remove {file} to find them again"));
        }
        folder.save_ledger()?;

        let shard = census.shard.unwrap_or(Shard::WHOLE);
        let book = Book {
            own_parts: (0..all_parts).filter(|&part| shard.has(part as u64)).count(),
            own_done: done.iter().filter(|&&part| shard.has(part as u64)).count(),
            total: Count { solutions, nodes },
            earlier_nodes: nodes,
            earlier_seconds: seconds,
            sampled_nodes: libm::exp10(counter.log10_nodes().min(300.0)),
            puzzle,
            scope: scope.clone(),
            folder,
            file,
            plan,
            all_parts,
            shard,
            done,
            unfinished,
            saved_already,
        };
        // The plan must be on the disk before any solution of it.
        book.save(Duration::ZERO)?;
        Ok((book, as_saved))
    }

    pub fn parts_left(&self) -> Vec<usize> {
        (0..self.all_parts).filter(|part| self.shard.has(*part as u64) && !self.done.contains(part)).collect()
    }

    /// Takes the workers' reports, and returns once their solutions are on the disk.
    pub fn enter(&mut self, reports: impl Iterator<Item = PartReport>, warn: Warn) -> Result<()> {
        let (mut text, mut last) = (String::new(), None);
        for PartReport { part, count, boards, is_finished } in reports {
            for board in boards.into_iter().filter(|board| !self.saved_already.contains(board)) {
                let record = self.record(board, part)?;
                text += &record.to_text();
                last = Some(record);
            }
            let before = self.unfinished.remove(&part).unwrap_or_default();
            if is_finished {
                self.done.insert(part);
                (self.own_done, self.total) = (self.own_done + 1, self.total + count);
            } else {
                self.unfinished.insert(part, Count { solutions: count.solutions.max(before.solutions), ..count });
            }
        }
        self.folder.save_text(&text).inspect_err(|_| last.iter().for_each(|record| warn(&store::unsaved(record))))
    }

    fn record(&self, board: Board, part: usize) -> Result<Record> {
        let board = verified(&self.puzzle, board)?;
        let is_solution = self.scope.is_solution(board.board()) && !self.scope.pins_clash();
        ensure!(is_solution, "a board that was counted is no solution; please report this bug");
        let origin = self.folder.ledger.hunt.noted_on(Notes::default().with("method", "count"));
        let origin = origin.with("plan", &self.plan).with("part", part).with("found", store::now());
        Ok(Record { puzzle: Arc::clone(&self.puzzle), board, origin })
    }

    /// Writes down the parts that are finished.
    pub fn save(&self, elapsed: Duration) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let mut done: Vec<(usize, usize)> = Vec::new();
        for &part in &self.done {
            match done.last_mut() {
                Some((_, last)) if *last + 1 == part => *last = part,
                _ => done.push((part, part)),
            }
        }
        let (Count { solutions, nodes }, plan) = (self.total, self.plan.clone());
        let seconds = ((self.earlier_seconds + elapsed.as_secs_f64()) * 1e3).round() / 1e3;
        let finished = Finished { version: VERSION, plan, parts: self.all_parts, done, solutions, nodes, seconds };
        durable::replace(file, (serde_json::to_string(&finished)? + "\n").as_bytes())
            .map(drop)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    pub fn standing(&self, elapsed: Duration) -> Standing {
        let begun = self.unfinished.values().fold(Count::default(), |sum, &count| sum + count);
        let Count { solutions, nodes } = self.total + begun;
        // The parts are of much the same size, so those that are done foretell the rest better than the sample does.
        let each = match self.done.len() {
            0 => self.sampled_nodes / self.all_parts.max(1) as f64,
            done => self.total.nodes as f64 / done as f64,
        };
        let parts_left = self.own_parts - self.own_done;
        let credit = self.unfinished.values().map(|count| (count.nodes as f64 / each.max(1.0)).min(0.9)).sum::<f64>();
        let (left, rate) = (parts_left as f64 - credit, (nodes - self.earlier_nodes) as f64 / elapsed.as_secs_f64());
        Standing {
            solutions,
            nodes,
            seconds: self.earlier_seconds + elapsed.as_secs_f64(),
            complete: self.done.len() == self.all_parts,
            parts_done: self.own_done,
            parts: self.own_parts,
            share_done: 1.0 - left / self.own_parts.max(1) as f64,
            seconds_left: if parts_left == 0 { Some(0.0) } else { (rate > 0.0).then(|| left * each / rate) },
            stopped: None,
            plan: self.plan.clone(),
        }
    }
}

fn read(file: &Path, counter: &Counter) -> Result<(Finished, Option<Counter>)> {
    let name = file.display();
    let damaged = || format!("{name} is damaged; move it away to count from the start");
    let bytes = durable::read(file, MOST_BYTES)?;
    let finished: Finished =
        serde_json::from_str(&text::decode(&bytes).with_context(damaged)?).with_context(damaged)?;
    ensure!(finished.version <= VERSION, "{name} is of a newer version of eii");
    let as_saved = counter.cut_as_saved(&finished.plan, finished.parts);
    let counter = as_saved.as_ref().unwrap_or(counter);
    ensure!(
        finished.plan == counter.fingerprint(),
        "{name} is of a count with another --method, piece list or version of eii; choose another folder with --out"
    );
    let is_sound = finished.done.iter().all(|&(first, last)| first <= last && last < counter.parts())
        && finished.done.is_sorted_by(|before, after| before.1 < after.0)
        && finished.solutions.max(finished.nodes) < 1 << 62
        && finished.seconds >= 0.0;
    ensure!(is_sound, damaged());
    Ok((finished, as_saved))
}
