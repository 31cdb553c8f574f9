//! `--on-find`: running the user's program for a find, on a thread of its own, so that it cannot hold up the hunt.

use std::collections::VecDeque;
use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use eii_hunt::Find;
use serde_json::{Map, json};

use super::best_known::BestKnown;
use crate::output::{self, BoardFields};

/// Finds reach a quick program one after another. The next does not wait longer than this for a slow one.
const TURN: Duration = Duration::from_secs(1);
const MOST_RUNNING: usize = 8;
const MOST_WAITING: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(60);
/// The end of the run waits this long for some call to end, and `LAST_WAIT` for all of them.
const PATIENCE: Duration = Duration::from_secs(5);
const LAST_WAIT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(5);

pub struct OnFind {
    running: Option<(Sender<Notice>, JoinHandle<()>)>,
    /// The first thing that went wrong. No other is told.
    fault: Arc<OnceLock<String>>,
    has_told: bool,
}

struct Notice {
    json: String,
    is_best: bool,
    merit: u32,
}

impl OnFind {
    pub fn start(name: &Path) -> Result<OnFind> {
        #[cfg(windows)]
        keep_streams_from_children();
        let (sender, receiver) = mpsc::channel();
        let program = if name.is_file() { path::absolute(name)? } else { name.to_owned() };
        let runner = Runner { program, fault: Arc::default(), waiting: VecDeque::new(), calls: Vec::new() };
        // The first find of a hunt that goes on may be days away.
        if !is_found(&runner.program) {
            runner.fail("is not found; it must name one program, with no arguments");
        }
        let fault = Arc::clone(&runner.fault);
        let thread = thread::Builder::new().spawn(move || runner.run(&receiver)).context("cannot start a thread")?;
        Ok(OnFind { running: Some((sender, thread)), fault, has_told: false })
    }

    pub fn announce(&self, find: &Find) {
        let Find { record, goal, file, is_best, reaches_aim, .. } = *find;
        let origin = Map::from_iter(record.origin.notes().map(|(key, value)| (key.to_owned(), value.into())));
        let mut fields = json!(BoardFields::of(record));
        fields["goal"] = json!(goal.objective());
        let merit = goal.merit(record.board.board());
        (fields["merit"], fields["label"]) = (json!(merit), json!(goal.label(&record.board)));
        (fields["new_best"], fields["reaches_aim"]) = (json!(is_best), json!(reaches_aim));
        (fields["file"], fields["origin"]) = (json!(file.map(Path::to_string_lossy)), json!(origin));
        fields["best_known"] = json!(BestKnown::reached_by(record, goal));
        if let Some((sender, _)) = &self.running {
            let _ = sender.send(Notice { json: format!("{fields}\n"), is_best, merit });
        }
    }

    /// Gives the warning once, if there is one.
    pub fn warning(&mut self) -> Option<&str> {
        self.fault.get().filter(|_| !std::mem::replace(&mut self.has_told, true)).map(String::as_str)
    }
}

impl Drop for OnFind {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            let _ = thread.join();
        }
        self.warning().inspect(|warning| output::warn(warning));
    }
}

/// Windows hands a child our own streams beside those that it is given. A program that hangs would hold them open,
/// and whoever reads the hunt's output would wait for it.
#[cfg(windows)]
#[allow(unsafe_code)]
fn keep_streams_from_children() {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only clears a flag, and fails harmlessly on a stream that is closed.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

fn is_found(program: &Path) -> bool {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()).chain([PathBuf::new()]));
    let mut paths = folders.iter().map(|folder| folder.join(program));
    paths.any(|path| path.is_file() || cfg!(windows) && path.with_extension("exe").is_file())
}

struct Runner {
    program: PathBuf,
    fault: Arc<OnceLock<String>>,
    waiting: VecDeque<Notice>,
    calls: Vec<Call>,
}

struct Call {
    child: Child,
    errors: File,
    began: Instant,
}

impl Runner {
    fn run(mut self, notices: &Receiver<Notice>) {
        let (mut closed, mut last_ending) = (None, Instant::now());
        loop {
            match if self.is_idle() { notices.recv().map_err(TryRecvError::from) } else { notices.try_recv() } {
                Ok(notice) => self.queue(notice),
                Err(TryRecvError::Empty) => thread::sleep(POLL),
                Err(TryRecvError::Disconnected) => {
                    let closed = *closed.get_or_insert_with(Instant::now);
                    if self.is_idle() || closed.max(last_ending).elapsed() > PATIENCE || closed.elapsed() > LAST_WAIT {
                        break;
                    }
                    thread::sleep(POLL);
                }
            }
            let running = self.calls.len();
            self.calls = std::mem::take(&mut self.calls).into_iter().filter_map(|call| self.follow(call)).collect();
            if self.calls.len() < running {
                last_ending = Instant::now();
            }
            if self.calls.len() < MOST_RUNNING
                && self.calls.last().is_none_or(|call| call.began.elapsed() > TURN)
                && let Some(notice) = self.waiting.pop_front()
            {
                self.call(&notice);
            }
        }
        if !self.is_idle() {
            let untold = match self.waiting.len() {
                0 | 1 => String::new(),
                waiting => format!(". Of the {waiting} boards that wait for it, it hears of the best alone"),
            };
            self.fail(&format!("has not ended with the run, and is left running{untold}"));
        }
        // The best board is the one that must not go untold.
        if let Some(notice) = std::mem::take(&mut self.waiting).into_iter().max_by_key(|it| (it.merit, it.is_best)) {
            self.call(&notice);
        }
    }

    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.calls.is_empty()
    }

    fn queue(&mut self, notice: Notice) {
        if self.waiting.len() == MOST_WAITING {
            self.fail("is slower than the finds come, so some are passed over");
            self.waiting.remove(self.waiting.iter().position(|notice| !notice.is_best).unwrap_or(0));
        }
        self.waiting.push_back(notice);
    }

    /// Its streams are files, so that neither side waits for the other, and no child of it holds ours open.
    fn call(&mut self, notice: &Notice) {
        let start = || -> io::Result<Call> {
            let (mut input, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
            input.write_all(notice.json.as_bytes()).and_then(|()| input.rewind())?;
            let child =
                Command::new(&self.program).stdin(input).stdout(Stdio::null()).stderr(errors.try_clone()?).spawn()?;
            Ok(Call { child, errors, began: Instant::now() })
        };
        match start() {
            Ok(call) => self.calls.push(call),
            Err(error) => self.fail(&format!("cannot be run: {error}")),
        }
    }

    /// Gives the call back while it runs.
    fn follow(&self, mut call: Call) -> Option<Call> {
        match call.child.try_wait() {
            Ok(Some(status)) if !status.success() => {
                let mut said = Vec::new();
                let _ = call.errors.rewind().and_then(|()| call.errors.take(200).read_to_end(&mut said));
                self.fail(
                    format!("failed with {status} {}", eii_constants::one_line(&String::from_utf8_lossy(&said))).trim(),
                );
                None
            }
            Ok(None) => {
                if call.began.elapsed() > TIME_LIMIT {
                    self.fail("took more than a minute, and was ended");
                    let _ = call.child.kill();
                }
                Some(call)
            }
            _ => None,
        }
    }

    fn fail(&self, how: &str) {
        let program = self.program.display();
        self.fault
            .get_or_init(|| format!("--on-find: {program} {how}. The boards are saved, and this is said only once"));
    }
}
