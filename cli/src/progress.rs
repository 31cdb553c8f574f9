//! How a command shows how far it is: with a bar on a terminal, and with plain lines elsewhere.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use eii_hunt::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{host, output};

const BAR_STEPS: u64 = 1000;

/// Plain lines come ever more rarely, so that a long log stays short.
const RAREST_LINE: Duration = Duration::from_secs(3600);

/// It writes to standard error, and its bar is gone when it is dropped.
pub struct Gauge {
    pub bar: ProgressBar,
    began: Instant,
    next_line: Duration,
}

impl Gauge {
    /// The `template` is that of the bar. Plain lines start after so many seconds.
    pub fn new(template: &str, quiet_seconds: u64) -> Gauge {
        let bar = if output::has_terminal() { ProgressBar::new(BAR_STEPS) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template(template).expect("the template is sound");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        Gauge { bar, began: Instant::now(), next_line: Duration::from_secs(quiet_seconds) }
    }

    pub fn draw(&self, share_done: f64, message: String) {
        self.bar.set_message(message);
        self.bar.set_position((share_done * BAR_STEPS as f64) as u64);
    }

    /// Prints a line with the time so far, if there is no bar and one is due.
    pub fn log(&mut self, line: impl FnOnce() -> String) {
        let elapsed = self.began.elapsed();
        if self.bar.is_hidden() && elapsed >= self.next_line {
            output::say(format_args!("{:>7.1} s  {}", elapsed.as_secs_f64(), line()));
            self.next_line = elapsed + elapsed.min(RAREST_LINE);
        }
    }
}

/// A callback for any thread, which prints notes and warnings, and shows the steps until it is dropped.
pub fn show() -> impl Fn(Progress) + Sync {
    let (gauge, host) = (Mutex::new(Gauge::new("{msg} {wide_bar} {percent}% {eta} left", 2)), host::current());
    move |progress| {
        let gauge = &mut *gauge.lock().expect("no thread panics");
        host::within(host.clone(), || match progress {
            Progress::Note(note) => gauge.bar.suspend(|| output::say(note)),
            Progress::Warning(warning) => gauge.bar.suspend(|| output::warn(warning)),
            Progress::Steps(task, done, total) => {
                if gauge.bar.message() != task {
                    gauge.bar.reset();
                }
                gauge.draw(done as f64 / total as f64, task.to_owned());
                gauge.log(|| format!("{task}, {}%", 100 * done / total.max(1)));
            }
            _ => {}
        })
    }
}
