//! The saving thread's loop: from the workers' events to the disk and then the screen, until the
//! run has a reason to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use eii_reimpl::search::{Failure, Method, UnitEnd, add_counts};
use serde::Serialize;

use super::display::Display;
use super::keeper::Keeper;
use super::schedule::Schedule;
use super::sequence::Sequence;
use super::series::Series;
use super::workers::{self, Event, Message, Shared};
use crate::interrupt;
use crate::run;

const TICK: Duration = Duration::from_millis(20);

/// The ledger is written as the units go by, at most once a tick, and this often between.
const LEDGER_ANYWAY: Duration = Duration::from_secs(10);

/// The messages that may wait for a slow disk before the workers have to.
const BACKLOG: usize = 4096;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Solved,
    Target,
    Time,
    /// The node budget, or the one unit asked for, is spent.
    Nodes,
    Exhausted,
    Interrupted,
}

pub struct Ending {
    pub stop: Stop,
    pub seconds: f64,
    pub nodes_by_depth: Vec<u64>,
}

pub struct Drive<'a> {
    pub keeper: &'a mut Keeper,
    pub display: Display,
    pub target: Option<u32>,
    pub threads: usize,
    pub series: Series,
}

impl Drive<'_> {
    pub fn run(mut self, method: &dyn Method, schedule: Schedule) -> Result<Ending> {
        let shared = Shared::new(schedule, self.keeper.floor());
        let earlier = &self.series.earlier;
        let (units, exhausted) = (earlier.units, earlier.exhausted);
        // The seed must be on the disk before any board of it.
        self.write_ledger(&shared, units, Duration::ZERO)?;
        let stop = match self.goal_reached().or(exhausted.then_some(Stop::Exhausted)) {
            Some(stop) => stop,
            None => thread::scope(|scope| {
                let (sender, receiver) = mpsc::sync_channel(BACKLOG);
                let started = (0..self.threads).try_for_each(|_| {
                    let (sender, shared) = (sender.clone(), &shared);
                    thread::Builder::new().spawn_scoped(scope, move || workers::work(method, shared, &sender)).map(drop)
                });
                drop(sender);
                let stop = started
                    .context("cannot start a thread; ask for fewer with --threads")
                    .and_then(|()| self.follow(&shared, receiver));
                shared.stop.store(true, Relaxed);
                stop
            })?,
        };
        let nodes_by_depth = shared.nodes_by_depth().clone();
        Ok(Ending { stop, seconds: shared.began.elapsed().as_secs_f64(), nodes_by_depth })
    }

    /// Follows the workers until the last has left.
    fn follow(&mut self, shared: &Shared, receiver: Receiver<Message>) -> Result<Stop> {
        let Schedule { time_budget, .. } = *shared.schedule();
        let mut units = self.series.earlier.units;
        let mut sequence = shared.schedule().is_finite().then(|| Sequence::new(units));
        let mut written = (Instant::now(), units);
        let mut stop = None;
        loop {
            let first = receiver.recv_timeout(TICK);
            let all_left = matches!(first, Err(RecvTimeoutError::Disconnected));
            let mut due = Vec::new();
            for message in first.into_iter().chain(receiver.try_iter().take(BACKLOG)) {
                match &mut sequence {
                    Some(sequence) if !matches!(message.event, Event::Ended(Err(_))) => {
                        sequence.push(message, &mut due)
                    }
                    _ => due.push(message),
                }
            }
            let (mut records, mut failure) = (Vec::new(), Ok(()));
            for Message { place, unit, event } in due {
                // What comes after the goal depends on the number of threads.
                if sequence.is_some() && matches!(stop, Some(Stop::Solved | Stop::Target | Stop::Exhausted)) {
                    break;
                }
                match event {
                    Event::Board(board) => match self.keeper.consider(board, &unit) {
                        Ok(record) => records.extend(record),
                        Err(error) => failure = Err(error),
                    },
                    Event::Ended(Err(error @ Failure::OutOfMemory { .. })) => {
                        failure = Err(error).context("lower --width, --memory or --threads")
                    }
                    Event::Ended(Err(error)) => failure = Err(error.into()),
                    Event::Ended(Ok(UnitEnd::Exhausted)) => stop = stop.or(Some(Stop::Exhausted)),
                    Event::Ended(Ok(UnitEnd::Stopped)) => {}
                    Event::Ended(Ok(UnitEnd::Finished)) => units = units.max(place + 1),
                }
                stop = self.goal_reached().or(stop);
            }
            self.keeper.save(&records)?;
            failure?;
            self.series.earlier.exhausted |= stop == Some(Stop::Exhausted);
            if sequence.is_none() {
                // An endless series never goes back to a unit it has begun, lest short runs repeat it forever.
                units = shared.schedule().next;
            }
            shared.floor.store(self.keeper.floor(), Relaxed);
            self.display.update(&self.keeper.collection, shared);

            // Even the shortest run waits for a first board, within reason.
            let grace = if self.keeper.best.is_none() { Duration::from_secs(1) } else { Duration::ZERO };
            let out_of_time = time_budget.is_some_and(|budget| shared.began.elapsed() >= budget.max(grace));
            stop = stop.or(interrupt::requested().then_some(Stop::Interrupted)).or(out_of_time.then_some(Stop::Time));
            shared.stop.store(stop.is_some(), Relaxed);
            if all_left || written.0.elapsed() >= if units > written.1 { TICK } else { LEDGER_ANYWAY } {
                self.write_ledger(shared, units, shared.began.elapsed())?;
                written = (Instant::now(), units);
            }
            if all_left {
                return Ok(stop.unwrap_or(Stop::Nodes));
            }
        }
    }

    fn goal_reached(&self) -> Option<Stop> {
        let verdict = self.keeper.collection.best()?.0.board.verdict();
        let at_target = self.target.is_some_and(|target| self.keeper.goal.merit(verdict) >= target);
        verdict.is_solution().then_some(Stop::Solved).or(at_target.then_some(Stop::Target))
    }

    fn write_ledger(&mut self, shared: &Shared, units: u64, elapsed: Duration) -> Result<()> {
        let mut stint = self.series.earlier.clone();
        add_counts(&mut stint.nodes_by_depth, &shared.nodes_by_depth());
        stint.nodes = stint.nodes_by_depth.iter().sum();
        // Whole milliseconds read back from JSON as they were written.
        let plus = |seconds: f64, more: f64| ((seconds + more) * 1e3).round() / 1e3;
        stint.seconds = plus(stint.seconds, elapsed.as_secs_f64());
        stint.core_seconds = plus(stint.core_seconds, elapsed.as_secs_f64() * self.threads as f64);
        (stint.units, stint.updated) = (units, run::now().to_string());
        self.keeper.folder.ledger.stints.insert(self.series.name.clone(), stint);
        self.keeper.folder.save_ledger()
    }
}
