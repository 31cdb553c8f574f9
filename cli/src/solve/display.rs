//! What a run shows while it goes: a live panel on a terminal, and plain lines elsewhere.

use std::time::{Duration, Instant};

use eii_hunt::{Collection, Cost, Event, Solver, Start};

use super::best_known::BestKnown;
use super::dashboard::DepthCurve;
use super::explanation;
use super::idle_gpu::IdleGpu;
use crate::cost::{Machine, at_width};
use crate::host::{self, Report};
use crate::ladders::Ladders;
use crate::output::{self, BoardFields, counted};
use crate::progress::Gauge;

const PANEL_EVERY: Duration = Duration::from_millis(100);

pub struct Display<'a> {
    solver: &'a Solver,
    machine: Machine,
    idle_gpu: IdleGpu,
    lists_sources: bool,
    gauge: Gauge,
    next_panel: Duration,
    /// The ladder as last counted, the boards that it counted, and when it may be counted again.
    ladder: (String, usize, Instant),
}

impl Display<'_> {
    pub fn new(solver: &Solver, lists_sources: bool) -> Display<'_> {
        Display {
            solver,
            machine: Machine::default(),
            idle_gpu: IdleGpu::new(solver, eii_hunt::usable_gpu),
            lists_sources,
            gauge: Gauge::new("{bar:24.cyan/blue} {msg}", 10),
            next_panel: Duration::ZERO,
            ladder: (String::new(), 0, Instant::now()),
        }
    }

    pub fn show(&mut self, event: Event) {
        host::tell(Report::Event(event));
        match event {
            Event::Started(start) => {
                self.machine = Machine::new(start.threads, start.gpu.as_deref());
                self.introduce(start);
            }
            Event::BeyondBudget(cost) => {
                let (score, wait, width) = (cost.score, self.machine.wait(cost), at_width(cost));
                self.gauge.bar.suspend(|| {
                    output::say(format_args!(
                        "{score} is likely to take {wait}{width}, which is beyond this run's budget; \
                         searching all the same"
                    ))
                });
            }
            Event::Best { board, goal, elapsed, .. } if self.gauge.bar.is_hidden() => {
                output::say_best(goal, board, elapsed)
            }
            Event::Status { elapsed, nodes_by_depth, boards, forecast, .. } => {
                if let Some(advice) = self.idle_gpu.advice(elapsed) {
                    self.gauge.bar.suspend(|| output::say(advice));
                }
                self.update(elapsed, nodes_by_depth, boards, forecast)
            }
            Event::Found(find) if find.is_best => {
                if let Some(known) = BestKnown::reached_by(find.record, find.goal) {
                    let (label, url) = (find.goal.label(&find.record.board), BoardFields::of(find.record).url);
                    self.gauge.bar.suspend(|| output::say_lines(format_args!("Found {label}\n{known}\n{url}")));
                }
            }
            Event::Note(note) => self.gauge.bar.suspend(|| output::say(note)),
            Event::Warning(warning) => self.gauge.bar.suspend(|| output::warn(warning)),
            _ => {}
        }
    }

    fn introduce(&self, start: &Start) {
        let Start { seed, threads, gpu, sources, notes, outline, units_done, resumed_nodes, has_moved, .. } = start;
        let Solver { puzzle, options, folder, .. } = self.solver;
        let (name, size, method) = (puzzle.name(), puzzle.size(), &options.method);
        let pins = format!("{} pin{}", puzzle.pins().len(), if puzzle.pins().len() == 1 { "" } else { "s" });
        output::say(format_args!("{name} {size} with {pins}: {method}, seed {seed}, threads {threads}"));
        gpu.iter().for_each(|card| output::say(format_args!("  gpu: {card}")));
        let mut lines = match self.lists_sources {
            true => sources.iter().map(ToString::to_string).collect(),
            false => Vec::from_iter(explanation::sources(sources)),
        };
        lines.extend(outline.iter().flat_map(explanation::outline));
        lines.iter().chain(notes).for_each(|note| output::say(format_args!("  {note}")));
        if let Some(folder) = folder.as_ref().filter(|_| *units_done > 0 || !resumed_nodes.is_empty()) {
            let (folder, nodes) = (folder.display(), counted(resumed_nodes.iter().map(|&nodes| nodes as f64).sum()));
            output::say(match resumed_nodes.len() {
                0 => format!("Going on after {units_done} units in {folder}"),
                1 => format!("Going on in {folder} where a unit stopped, after its {nodes} nodes"),
                units => format!("Going on in {folder} where {units} units stopped, after their {nodes} nodes"),
            });
            output::say(format_args!("  with {}", explanation::flags(self.solver)));
        }
        if *has_moved {
            output::say("  begun in another place, so this copy takes units of its own");
        }
    }

    fn update(&mut self, elapsed: Duration, nodes_by_depth: &[u64], collection: &Collection, forecast: Option<&Cost>) {
        if elapsed < self.next_panel {
            return;
        }
        self.next_panel = elapsed + PANEL_EVERY;
        let nodes: u64 = nodes_by_depth.iter().sum();
        let pace =
            format!("{} nodes, {}/s", counted(nodes as f64), counted(nodes as f64 / elapsed.as_secs_f64().max(1e-3)));
        let curve = DepthCurve::new(self.solver, nodes_by_depth);
        let forecast = |before| {
            forecast.map_or(String::new(), |it| format!("{before}a {} every {}", it.score, self.machine.wait(it)))
        };
        if self.gauge.bar.is_hidden() {
            let peak = curve.map_or(String::new(), |curve| format!(", peak at depth {}", curve.peak));
            return self.gauge.log(|| format!("{pace}{peak}{}", forecast("; ")));
        }
        if collection.count() != self.ladder.1 && Instant::now() >= self.ladder.2 {
            let began = Instant::now();
            let table = Ladders::of(collection).table(4);
            // Counting the families of many boards is slow, and must not take a core from the search.
            self.ladder = (table, collection.count(), Instant::now() + began.elapsed() * 50);
        }
        let by_time = self.solver.time.map(|budget| elapsed.div_duration_f64(budget));
        let done =
            by_time.into_iter().chain(self.solver.nodes.map(|budget| nodes as f64 / budget as f64)).fold(0.0, f64::max);
        let clock = |time: Duration| humantime::format_duration(Duration::from_secs(time.as_secs()));
        let time = match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 / done - 1.0).max(0.0)) {
            Ok(left) if done > 0.0 => format!("{} left", clock(left)),
            _ => format!("{} so far", clock(elapsed)),
        };
        let best = collection.best().map_or("none yet".to_owned(), |best| collection.goal().label(&best.board));
        let curve = curve.map_or(String::new(), |curve| format!("\n{curve}"));
        self.gauge
            .draw(done, format!("{time}, {pace}\nbest {best}\n{}{curve}{}", self.ladder.0, forecast("\nforecast: ")));
    }
}
