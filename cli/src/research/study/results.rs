//! A study's folder. Each run is a line of `results.jsonl`, added as soon as it ends.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::run::durable;

pub const VERSION: u32 = 1;
const FILE: &str = "results.jsonl";

/// All that decides a run. One with the same key need not be made again.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub variant: String,
    pub constants: String,
    pub instance: String,
    /// A hash of the pieces and the pins.
    pub puzzle: String,
    pub seed: u64,
    pub budget: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub version: u32,
    #[serde(flatten)]
    pub key: Key,
    pub family: String,
    pub score: u32,
    pub placed: usize,
    pub clues: usize,
    pub breaks: u32,
    pub nodes: u64,
    pub seconds: f64,
    pub nodes_per_second: f64,
    pub greatest_depth: usize,
    pub final_depth: usize,
    pub backtracks: u64,
    pub exhausted: bool,
    pub url: String,
}

pub struct Results {
    folder: PathBuf,
    /// Locked, so that two studies do not make the same runs.
    file: File,
    runs: HashMap<Key, Run>,
}

impl Results {
    pub fn open(folder: &Path) -> Result<Results> {
        let path = folder.join(FILE);
        let name = path.display();
        let has_other_files = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some());
        ensure!(path.exists() || !has_other_files, "{} is neither empty nor a study's folder", folder.display());
        let open = || OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file =
            fs::create_dir_all(folder).and_then(|()| open()).with_context(|| format!("cannot write {name}"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another study is running in {}", folder.display());
        }
        let mut text = String::new();
        file.read_to_string(&mut text).with_context(|| format!("cannot read {name}"))?;

        let (mut runs, mut whole) = (HashMap::new(), 0);
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let json = line.trim_start_matches('\u{feff}').trim();
            match serde_json::from_str::<Run>(json) {
                Ok(run) if run.version == VERSION => drop(runs.insert(run.key.clone(), run)),
                Ok(run) => bail!("line {number} of {name} has version {}; this program reads {VERSION}", run.version),
                Err(_) if json.is_empty() => {}
                // A crash tore the last line. Its run is made again.
                Err(error) if error.is_eof() && !line.ends_with('\n') => break,
                Err(error) => bail!("line {number} of {name} is no result of a study: {error}"),
            }
            whole += line.len();
        }
        let mut mend = || {
            file.set_len(whole as u64)?;
            file.seek(SeekFrom::End(0))?;
            if whole > 0 && !text[..whole].ends_with('\n') { durable::append(&mut file, b"\n") } else { Ok(()) }
        };
        mend().with_context(|| format!("cannot write {name}"))?;
        Ok(Results { folder: folder.to_owned(), file, runs })
    }

    pub fn get(&self, key: &Key) -> Option<&Run> {
        self.runs.get(key)
    }

    pub fn add(&mut self, run: Run) -> Result<()> {
        let line = serde_json::to_string(&run)? + "\n";
        let appended = durable::append(&mut self.file, line.as_bytes());
        appended.with_context(|| format!("cannot write {}", self.folder.join(FILE).display()))?;
        self.runs.insert(run.key.clone(), run);
        Ok(())
    }

    /// Writes one of the files that are made from the results.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        durable::replace(&path, text.as_bytes()).map(drop).with_context(|| format!("cannot write {}", path.display()))
    }
}
