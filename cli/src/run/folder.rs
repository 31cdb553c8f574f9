//! A run folder, open for writing.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use eii_format::Puzzle;
use eii_format::formats::eii::{self, Record};

use crate::output;
use crate::run::{BoardFile, Hunt, Ledger, board_files, durable};

/// A file of boards is closed at this size, so that every command and editor can still open it.
const MOST_FILE_BYTES: u64 = 256 << 20;

/// A process that was just killed holds its lock until the system has cleared it away.
const LOCK_TRIES: u32 = 20;
const LOCK_PAUSE: Duration = Duration::from_millis(50);

pub struct RunFolder {
    path: PathBuf,
    pub ledger: Ledger,
    ledger_on_disk: Option<Ledger>,
    /// This run's own file of boards, made when the first one comes. Older files are never touched.
    boards_path: PathBuf,
    boards_file: Option<File>,
    /// The system lets go of the lock however the process ends.
    _lock: File,
}

impl RunFolder {
    /// Makes the folder or takes it up again, refusing another hunt's and one in use.
    pub fn open(path: &Path, hunt: &Hunt) -> Result<RunFolder> {
        let mut folder = RunFolder::open_unless(path, hunt, Hunt::difference)?;
        folder.ledger.hunt = hunt.clone();
        Ok(folder)
    }

    /// The same for boards of any method: only the puzzle must agree.
    pub fn open_to_merge(path: &Path, hunt: &Hunt) -> Result<RunFolder> {
        RunFolder::open_unless(path, hunt, Hunt::puzzle_difference)
    }

    fn open_unless(path: &Path, hunt: &Hunt, differs: fn(&Hunt, &Hunt) -> Option<String>) -> Result<RunFolder> {
        durable::survive_size_limit();
        let _lock = lock(path)?;
        let ledger_on_disk =
            Ledger::read(path).map_err(|error| anyhow!("{error:#}; move it away to go on with the boards alone"))?;
        let ledger = ledger_on_disk.clone().unwrap_or_else(|| Ledger::new(hunt.clone()));
        if let Some(difference) = differs(&ledger.hunt, hunt) {
            bail!("{} holds a hunt with {difference}; choose another folder with --out", path.display());
        }
        let boards_path = unused_name(path);
        Ok(RunFolder { path: path.to_owned(), ledger, ledger_on_disk, boards_path, boards_file: None, _lock })
    }

    /// A short hash that differs between the folder and any copy of it.
    pub fn home(&self) -> String {
        let made = fs::metadata(&self.path).and_then(|folder| folder.created()).ok();
        let place = (sysinfo::System::host_name(), fs::canonicalize(&self.path).ok(), made);
        eii_constants::sha256(format!("{place:?}").as_bytes())[..12].to_owned()
    }

    /// Where the next board will go.
    pub fn boards_path(&self) -> &Path {
        &self.boards_path
    }

    /// Returns once the boards are on the disk.
    pub fn save(&mut self, records: &[Record]) -> Result<()> {
        self.save_text(&records.iter().map(Record::to_text).collect::<String>())
    }

    /// The same for the joined texts of records.
    pub fn save_text(&mut self, text: &str) -> Result<()> {
        match &mut self.boards_file {
            _ if text.is_empty() => Ok(()),
            Some(file) => durable::append(file, text.as_bytes()),
            None => durable::replace(&self.boards_path, (eii::header() + text).as_bytes())
                .map(|file| self.boards_file = Some(file)),
        }
        .with_context(|| format!("cannot write {}", self.boards_path.display()))?;
        if self.boards_file.take_if(|file| file.metadata().is_ok_and(|file| file.len() > MOST_FILE_BYTES)).is_some() {
            self.boards_path = unused_name(&self.path);
        }
        Ok(())
    }

    pub fn save_ledger(&mut self) -> Result<()> {
        if self.ledger_on_disk.as_ref() != Some(&self.ledger) {
            self.ledger.write(&self.path)?;
            self.ledger_on_disk = Some(self.ledger.clone());
        }
        Ok(())
    }

    /// Hands over every board in the folder that is sound for this puzzle, and warns of the rest.
    pub fn read_boards(&self, puzzle: &Arc<Puzzle>, mut take: impl FnMut(Record, &Path)) -> Result<()> {
        for path in board_files(&self.path)? {
            let take = |record| {
                take(record, &path);
                Ok(())
            };
            let problem = match BoardFile::new(path.clone()).read(puzzle, |record| record, take) {
                // A record that a crash cut short was never reported.
                Ok(skipped) => skipped.in_words().filter(|_| skipped.any_refused),
                Err(error) => Some(format!("{error:#}")),
            };
            problem.inspect(|problem| output::warn(format_args!("{}: {problem}", path.display())));
        }
        Ok(())
    }
}

fn lock(folder: &Path) -> Result<File> {
    let unwritable = || format!("cannot write to the run folder {}", folder.display());
    fs::create_dir_all(folder).with_context(unwritable)?;
    durable::sync_folder(&folder.join(".."));
    let file = File::options().create(true).append(true).read(true).open(folder.join("lock"));
    let file = file.with_context(unwritable)?;
    for _ in 0..LOCK_TRIES {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) => {
                output::warn(format_args!(
                    "{} cannot be locked ({error}); keep other runs out of it",
                    folder.display()
                ));
                return Ok(file);
            }
        }
    }
    bail!("another eii is writing to {}; give this one its own folder with --out", folder.display())
}

fn unused_name(folder: &Path) -> PathBuf {
    let mut names = (1u64..).map(|number| folder.join(format!("boards-{number:04}.eii")));
    names.find(|name| name.symlink_metadata().is_err()).expect("a folder has only so many files")
}
