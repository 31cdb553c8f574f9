//! A run folder that is open for writing. Without a path it keeps only the ledger, in memory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use eii_format::Goal;
use eii_format::formats::bucas;
use eii_format::formats::eii::{self, Record};

use super::board_file::{BoardFile, board_files};
use super::durable;
use super::hunt::{Hunt, UNKNOWN};
use super::ledger::Ledger;
use super::lock::Lock;

/// A file of boards is closed at this size, so that every command and editor can still open it.
const MOST_FILE_BYTES: u64 = 256 << 20;

pub struct RunFolder {
    path: Option<PathBuf>,
    pub ledger: Ledger,
    ledger_on_disk: Option<Ledger>,
    /// This run's own file of boards, made when the first one comes. Older files are never touched.
    boards_path: Option<PathBuf>,
    boards_file: Option<File>,
    lock: Option<Lock>,
}

type Warn<'a> = &'a mut dyn FnMut(&str);
type Differs = fn(&Hunt, &Hunt) -> Option<String>;

impl RunFolder {
    /// Makes the folder or takes it up again. It refuses a folder of another hunt, and one in use.
    pub fn open(path: Option<&Path>, hunt: &Hunt, warn: Warn) -> Result<RunFolder> {
        let mut folder = RunFolder::open_unless(path, hunt, Hunt::difference, warn)?;
        if folder.ledger.hunt.may_have_other_constants(hunt) {
            warn("another version of eii began this hunt, so its constants cannot be compared with yours; going on");
        }
        folder.ledger.go_on_with(hunt);
        Ok(folder)
    }

    /// Refuses a folder of another hunt, and touches nothing.
    pub fn check(path: &Path, hunt: &Hunt) -> Result<()> {
        refuse_difference(path, Ledger::read(path).ok().flatten().and_then(|ledger| ledger.hunt.difference(hunt)))
    }

    /// Opens a folder for boards of any method, so only the puzzle must agree. Its boards are judged by its own goal.
    pub fn open_to_merge(path: &Path, hunt: &Hunt, warn: Warn) -> Result<RunFolder> {
        let mut folder = RunFolder::open_unless(Some(path), hunt, Hunt::puzzle_difference, warn)?;
        if folder.ledger.hunt.method == UNKNOWN && folder.ledger.hunt.difference(hunt).is_none() {
            folder.ledger.go_on_with(hunt);
        }
        Ok(folder)
    }

    fn open_unless(path: Option<&Path>, hunt: &Hunt, differs: Differs, warn: Warn) -> Result<RunFolder> {
        let lock = path.map(|path| Lock::take(path, warn)).transpose()?;
        let ledger_on_disk = path.map_or(Ok(None), Ledger::read);
        let ledger_on_disk =
            ledger_on_disk.map_err(|error| anyhow!("{error:#}; move it away to go on with the boards alone"))?;
        let ledger = ledger_on_disk.clone().unwrap_or_else(|| Ledger::new(hunt.clone()));
        path.map_or(Ok(()), |path| refuse_difference(path, differs(&ledger.hunt, hunt)))?;
        let (path, boards_path) = (path.map(PathBuf::from), path.map(unused_name));
        Ok(RunFolder { path, ledger, ledger_on_disk, boards_path, boards_file: None, lock })
    }

    pub fn home(&self) -> Option<String> {
        self.path.as_deref().map(home_of)
    }

    /// Where the next board will go.
    pub fn boards_path(&self) -> Option<&Path> {
        self.boards_path.as_deref()
    }

    /// Appends the texts of some records, and returns once they are on the disk.
    pub fn save_text(&mut self, text: &str) -> Result<()> {
        let Some(path) = self.boards_path.as_ref().filter(|_| !text.is_empty()) else { return Ok(()) };
        self.lock.iter().try_for_each(Lock::check)?;
        match &mut self.boards_file {
            Some(file) => durable::append(file, text.as_bytes()),
            None => durable::replace(path, (eii::header() + text).as_bytes()).map(|file| self.boards_file = Some(file)),
        }
        .with_context(|| format!("cannot write {}", path.display()))?;
        if self.boards_file.take_if(|file| file.metadata().is_ok_and(|file| file.len() > MOST_FILE_BYTES)).is_some() {
            self.boards_path = self.path.as_deref().map(unused_name);
        }
        Ok(())
    }

    pub fn save_ledger(&mut self) -> Result<()> {
        if let Some(path) = self.path.as_ref().filter(|_| self.ledger_on_disk.as_ref() != Some(&self.ledger)) {
            self.lock.iter().try_for_each(Lock::check)?;
            self.ledger.write(path)?;
            self.ledger_on_disk = Some(self.ledger.clone());
        }
        Ok(())
    }

    /// Hands over every board in the folder that is sound for this goal, and warns of the rest. A record that a crash
    /// cut short was never reported, so it is passed over.
    pub fn read_boards(&self, goal: &Goal, warn: Warn, mut take: impl FnMut(Record, &Path)) -> Result<()> {
        for path in self.path.as_deref().map_or(Ok(Vec::new()), board_files)? {
            let problem = BoardFile::new(path.clone()).read_sound(goal, false, |it| take(it, &path));
            problem.inspect(|problem| warn(&format!("{}: {problem}", path.display())));
        }
        Ok(())
    }
}

/// A short hash that differs between a folder and any copy of it.
pub fn home_of(path: &Path) -> String {
    // Wine gives the time of the last change for that of the making, and the lock never changes.
    let dated = if cfg!(windows) { path.join("lock") } else { path.to_owned() };
    let made = fs::metadata(dated).and_then(|dated| dated.created()).ok();
    let place = (sysinfo::System::host_name(), fs::canonicalize(path).ok(), made);
    eii_constants::sha256(format!("{place:?}").as_bytes())[..12].to_owned()
}

/// The warning that keeps a board from being lost with a failed write.
pub fn unsaved(Record { puzzle, board, .. }: &Record) -> String {
    format!("this board could not be saved: {}", bucas::link(puzzle.name(), board.board(), board.verdict()))
}

fn refuse_difference(folder: &Path, difference: Option<String>) -> Result<()> {
    let Some(difference) = difference else { return Ok(()) };
    bail!("{} holds a hunt with {difference}; choose another folder with --out", folder.display())
}

fn unused_name(folder: &Path) -> PathBuf {
    let mut names = (1u64..).map(|number| folder.join(format!("boards-{number:04}.eii")));
    names.find(|name| name.symlink_metadata().is_err()).expect("a folder has only so many files")
}
