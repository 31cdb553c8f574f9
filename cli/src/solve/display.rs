//! What a run shows while it goes: a live panel on a terminal, and plain lines elsewhere.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::dashboard::DepthCurve;
use super::workers::Shared;
use crate::output::{self, counted};
use crate::run::{Collection, ladder_table};

const PANEL_EVERY: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

/// Plain status lines come after this long, and then ever more rarely, so that a long log stays short.
const FIRST_LINE: Duration = Duration::from_secs(10);
const RAREST_LINE: Duration = Duration::from_secs(3600);

pub struct Display {
    panel: Option<ProgressBar>,
    /// The board's width, for the methods that have a depth curve worth showing.
    curve_row: Option<usize>,
    best: Option<String>,
    next_status: Duration,
    /// The ladder as last counted, the boards that it counted, and when it may be counted again.
    ladder: (String, usize, Instant),
}

impl Display {
    pub fn new(curve_row: Option<usize>, collection: &Collection) -> Display {
        let panel = io::stderr().is_terminal().then(|| ProgressBar::new(BAR_STEPS)).filter(|panel| !panel.is_hidden());
        if let (Some(panel), Ok(style)) = (&panel, ProgressStyle::with_template("{bar:24.cyan/blue} {msg}")) {
            panel.set_style(style);
        }
        let next_status = if panel.is_some() { Duration::ZERO } else { FIRST_LINE };
        Display {
            panel,
            curve_row,
            best: best_label(collection),
            next_status,
            ladder: (String::new(), 0, Instant::now()),
        }
    }

    /// Shows the state of the run. Every board of the collection must be on the disk.
    pub fn update(&mut self, collection: &Collection, shared: &Shared) {
        let (elapsed, best) = (shared.began.elapsed(), best_label(collection));
        if let (None, Some(label)) = (&self.panel, best.as_ref().filter(|_| best != self.best)) {
            output::say(format_args!("{:>7.1} s  best {label}", elapsed.as_secs_f64()));
        }
        self.best = best;
        if elapsed < self.next_status {
            return;
        }
        let nodes_by_depth = shared.nodes_by_depth().clone();
        let nodes: u64 = nodes_by_depth.iter().sum();
        let pace =
            format!("{} nodes, {}/s", counted(nodes as f64), counted(nodes as f64 / elapsed.as_secs_f64().max(1e-3)));
        let curve = self.curve_row.and_then(|row| DepthCurve::new(&nodes_by_depth, row));
        let Some(panel) = &self.panel else {
            let peak = curve.map_or(String::new(), |curve| format!(", peak at depth {}", curve.peak));
            output::say(format_args!("{:>7.1} s  {pace}{peak}", elapsed.as_secs_f64()));
            self.next_status = elapsed + elapsed.clamp(FIRST_LINE, RAREST_LINE);
            return;
        };
        self.next_status = elapsed + PANEL_EVERY;

        if collection.len() != self.ladder.1 && Instant::now() >= self.ladder.2 {
            let began = Instant::now();
            let table = ladder_table(&collection.ladder(), 4);
            // Counting the families of many boards is slow, and must not take a core from the search.
            self.ladder = (table, collection.len(), Instant::now() + began.elapsed() * 50);
        }
        let (time_budget, node_budget) = {
            let schedule = shared.schedule();
            (schedule.time_budget, schedule.node_budget)
        };
        let by_time = time_budget.map(|budget| elapsed.div_duration_f64(budget));
        let done =
            by_time.into_iter().chain(node_budget.map(|budget| nodes as f64 / budget as f64)).fold(0.0, f64::max);
        let clock = |time: Duration| humantime::format_duration(Duration::from_secs(time.as_secs()));
        let time = match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / done - 1.0).max(0.0)) {
            Ok(left) if done > 0.0 => format!("{} left", clock(left)),
            _ => format!("{} so far", clock(elapsed)),
        };
        let best = self.best.as_deref().unwrap_or("none yet");
        let curve = curve.map_or(String::new(), |curve| format!("\n{curve}"));
        panel.set_message(format!("{time}, {pace}\nbest {best}\n{}{curve}", self.ladder.0));
        panel.set_position((done * BAR_STEPS as f64) as u64);
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some(panel) = &self.panel {
            panel.finish_and_clear();
        }
    }
}

fn best_label(collection: &Collection) -> Option<String> {
    collection.best().map(|(record, _)| record.board.verdict().label())
}
