//! `eii merge`: many run folders into one.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use clap::Args;
use eii_format::Puzzle;
use eii_format::family::Ladder;
use eii_format::formats::eii::Record;
use serde::Serialize;

use super::survey::{self, Part, Problems};
use super::tally::Tally;
use crate::output::{self, Answer, BoardFields, Output, counted};
use crate::run::{BoardFile, Ledger, RunFolder, board_files, ladder_table};

/// The text that is gathered before it is written and synced.
const BATCH_BYTES: usize = 16 << 20;

#[derive(Args)]
pub struct Merge {
    /// Run folders, folders that hold them, or .eii files
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to merge into; what it holds already stays
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

/// But for `added`, `duplicates` and `problems`, these speak of the whole merged folder.
#[derive(Default, Serialize)]
struct Summary {
    best: Option<BoardFields>,
    ladder: Ladder,
    nodes: u64,
    seconds: f64,
    core_seconds: f64,
    boards: usize,
    added: u64,
    duplicates: u64,
    finders: BTreeMap<String, Finder>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Finder {
    boards: u64,
    best: u32,
    label: String,
}

struct Merger {
    folder: RunFolder,
    puzzle: Arc<Puzzle>,
    tally: Tally,
    unsaved: String,
    added: u64,
    duplicates: u64,
}

impl Merge {
    pub fn run(self, output: Output) -> Result<Answer> {
        let mut problems = Problems::new();
        let mut parts = survey::find_parts(&self.folders, &mut problems)?;
        let out = fs::canonicalize(&self.out).ok();
        parts.retain(|part| fs::canonicalize(&part.path).ok() != out);
        let own = [Part { path: self.out.clone(), files: board_files(&self.out).unwrap_or_default() }];
        let Some(puzzle) = survey::common_puzzle(&own).or_else(|| survey::common_puzzle(&parts)) else {
            let files = parts.into_iter().flat_map(|part| part.files);
            let problem = |file: PathBuf| Some((file.clone(), format!("{:#}", BoardFile::new(file).puzzle().err()?)));
            problems.extend(files.filter_map(problem));
            let summary = Summary { problems: warn_of(&problems), ..Summary::default() };
            output.result(&summary, "No sound board was found, so nothing was merged.")?;
            return Ok(Answer::No);
        };
        let work = survey::add_up_work(&parts, &puzzle, &mut problems);

        let (mut folder, mut tally) = (RunFolder::open_to_merge(&self.out, &work.hunt)?, Tally::new());
        folder.save_ledger()?;
        folder.read_boards(&puzzle, |record, file| _ = tally.add(&record, file))?;
        let mut merger = Merger { folder, puzzle, tally, unsaved: String::new(), added: 0, duplicates: 0 };
        for part in &parts {
            for file in &part.files {
                problems.extend(merger.take_in(file, &part.path)?.map(|problem| (file.clone(), problem)));
            }
        }
        merger.save(work)?;
        let summary = merger.summary(warn_of(&problems));
        output.result(&summary, self.in_words(&summary, &merger.tally)?)?;
        Ok(Answer::from(summary.best.is_some()))
    }

    fn in_words(&self, summary: &Summary, tally: &Tally) -> Result<String> {
        let Summary { added, duplicates, boards, .. } = summary;
        let mut text = format!(
            "Boards added: {added}; duplicates dropped: {duplicates}; now in {}: {boards}\n",
            self.out.display()
        );
        let time = super::page::core_time(summary.core_seconds);
        writeln!(text, "Work: {} nodes in {time}", counted(summary.nodes as f64))?;
        writeln!(text, "{}", ladder_table(&summary.ladder, 8))?;
        for (name, finder) in &summary.finders {
            writeln!(text, "Found by {name}: {}, at best {}", finder.boards, finder.label)?;
        }
        if let (Some((record, _)), Some(best)) = (tally.collection.best(), &summary.best) {
            write!(text, "Best: {}\n{}", record.board.verdict().label(), best.url)?;
        }
        Ok(text)
    }
}

fn warn_of(problems: &Problems) -> Vec<String> {
    let lines = survey::in_words(problems);
    lines.iter().for_each(output::warn);
    lines
}

impl Merger {
    /// Merges a file's sound boards and says what is wrong with it. Only a failed write is an error.
    fn take_in(&mut self, file: &Path, part: &Path) -> Result<Option<String>> {
        let source =
            fs::canonicalize(part).ok().and_then(|part| Some(part.file_name()?.to_string_lossy().into_owned()));
        let prepare = |mut record: Record| {
            if let (None, None, Some(source)) = (record.origin.get("finder"), record.origin.get("from"), &source) {
                record.origin = record.origin.with("from", source);
            }
            (record.to_text(), record)
        };
        let mut unwritten = None;
        let read = BoardFile::new(file.to_owned()).read(&Arc::clone(&self.puzzle), prepare, |(text, record)| {
            self.add(&record, &text).map_err(|error| anyhow!("{}", unwritten.insert(error)))
        });
        match (unwritten, read) {
            (Some(error), _) => Err(error),
            (None, Ok(skipped)) => Ok(skipped.in_words()),
            (None, Err(error)) => Ok(Some(format!("{error:#}"))),
        }
    }

    fn add(&mut self, record: &Record, text: &str) -> Result<()> {
        if !self.tally.add(record, self.folder.boards_path()) {
            self.duplicates += 1;
            return Ok(());
        }
        self.added += 1;
        self.unsaved += text;
        if self.unsaved.len() >= BATCH_BYTES {
            self.folder.save_text(&self.unsaved)?;
            self.unsaved.clear();
        }
        Ok(())
    }

    /// The work comes last, so that the ledger never counts units whose boards are not there.
    fn save(&mut self, work: Ledger) -> Result<()> {
        self.folder.save_text(&self.unsaved)?;
        self.folder.ledger.absorb(work);
        self.folder.save_ledger()
    }

    fn summary(&self, problems: Vec<String>) -> Summary {
        let (Tally { collection, credits, .. }, ledger) = (&self.tally, &self.folder.ledger);
        let finders = credits.iter().map(|(name, credit)| {
            (name.clone(), Finder { boards: credit.boards, best: credit.best.1, label: credit.label.clone() })
        });
        let best = collection.best().map(|(record, _)| &record.board);
        Summary {
            best: best.map(|best| BoardFields::new(&self.puzzle, best.board(), best.verdict())),
            ladder: collection.ladder(),
            nodes: ledger.nodes(),
            seconds: ledger.seconds(),
            core_seconds: ledger.core_seconds(),
            boards: collection.len(),
            added: self.added,
            duplicates: self.duplicates,
            finders: finders.collect(),
            problems,
        }
    }
}
