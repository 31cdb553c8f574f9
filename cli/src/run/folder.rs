//! A run folder, open for writing.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use eii_format::formats::eii::{self, Damage, Reader, Record};
use eii_format::{Puzzle, VerifiedBoard};

use crate::output;
use crate::run::ledger::Ledger;
use crate::run::{Hunt, durable};

pub struct RunFolder {
    path: PathBuf,
    pub ledger: Ledger,
    /// This run's own file of boards, made when the first one comes. Older files are never touched.
    boards_path: PathBuf,
    boards_file: Option<File>,
    /// The system lets go of the lock however the process ends.
    _lock: File,
}

impl RunFolder {
    /// Makes the folder or takes it up again, refusing another hunt's and one in use.
    pub fn open(path: &Path, hunt: &Hunt) -> Result<RunFolder> {
        let unwritable = || format!("cannot write to the run folder {}", path.display());
        fs::create_dir_all(path).with_context(unwritable)?;
        durable::sync_folder(&path.join(".."));
        let lock = File::options().create(true).append(true).read(true).open(path.join("lock"));
        let lock = lock.with_context(unwritable)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                bail!("another eii is writing to {}; give this one its own folder with --out", path.display())
            }
            Err(TryLockError::Error(error)) => {
                output::warn(format_args!("{} cannot be locked ({error}); keep other runs out of it", path.display()));
            }
        }
        let mut ledger = Ledger::read(path)?.unwrap_or_else(|| Ledger::new(hunt.clone()));
        if let Some(difference) = ledger.hunt.difference(hunt) {
            bail!("{} holds a hunt with {difference}; choose another folder with --out", path.display());
        }
        ledger.hunt = hunt.clone();
        ledger.write(path)?;
        let names = (1u32..).map(|number| path.join(format!("boards-{number:04}.eii")));
        let boards_path = { names }.find(|name| name.symlink_metadata().is_err()).context("no free file name")?;
        Ok(RunFolder { path: path.to_owned(), ledger, boards_path, boards_file: None, _lock: lock })
    }

    pub fn boards_path(&self) -> &Path {
        &self.boards_path
    }

    /// Returns once the boards are on the disk.
    pub fn save(&mut self, records: &[Record]) -> Result<()> {
        let text: String = records.iter().map(Record::to_text).collect();
        match &mut self.boards_file {
            Some(file) => durable::append(file, text.as_bytes()),
            None => durable::replace(&self.boards_path, (eii::header() + &text).as_bytes())
                .map(|file| self.boards_file = Some(file)),
        }
        .with_context(|| format!("cannot write {}", self.boards_path.display()))
    }

    pub fn save_ledger(&self) -> Result<()> {
        self.ledger.write(&self.path)
    }

    /// Hands over every board in the folder that is sound for this puzzle, and warns of the rest.
    pub fn read_boards(&self, puzzle: &Arc<Puzzle>, mut take: impl FnMut(Record, &Path)) -> Result<()> {
        let entries = fs::read_dir(&self.path).with_context(|| format!("cannot read {}", self.path.display()))?;
        let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "eii"));
        files.sort();
        for path in files {
            let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
            let warn = |problem: &dyn std::fmt::Display| output::warn(format_args!("{}: {problem}", path.display()));
            match Reader::new(lines.map(|line| String::from_utf8_lossy(&line).into_owned())) {
                Err(error) => warn(&error),
                Ok(reader) => reader.for_each(|record| match record {
                    Ok(record) if record.puzzle == *puzzle => take(record, &path),
                    Ok(Record { board, origin, .. }) => match VerifiedBoard::new(puzzle, board.board().clone()) {
                        Ok(board) => take(Record { puzzle: Arc::clone(puzzle), board, origin }, &path),
                        Err(fault) => warn(&format_args!("a board of another puzzle is left out: {fault}")),
                    },
                    Err(Damage::Torn { .. }) => {}
                    Err(damage) => warn(&damage),
                }),
            }
        }
        Ok(())
    }
}
