//! A hunt as HTML, for the report and for the live page.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use eii_format::formats::bucas;
use eii_format::formats::eii::Record;
use eii_format::{Counted, Puzzle};
use eii_hunt::{Basis, Cost, Filter, Findings, HuntReader, Ledger};
use eii_reimpl::backtracking::smoothed_peak;
use maud::{Markup, html};

use super::chart::{self, Axis, Chart};
use super::ladder;
use crate::ladders::Ladders;
use crate::output::{core_time, counted};
use crate::picture;

pub const STYLE: &str = include_str!("page.css");

/// The finders and the problems that are listed.
const MOST_ROWS: usize = 50;

/// Where the log scale of time begins, in seconds.
const FIRST_MOMENT: f64 = 0.05;

/// What there is to show of a hunt that has a board.
pub struct View<'a> {
    findings: &'a Findings,
    problems: Vec<String>,
    chosen_by: Option<String>,
    pub(super) puzzle: &'a Puzzle,
    pub(super) work: &'a Ledger,
    pub(super) best: &'a Record,
    pub(super) ladders: Ladders,
    pub(super) cost: Option<Cost>,
}

impl<'a> View<'a> {
    pub fn of(reader: &'a HuntReader) -> Option<View<'a>> {
        let (findings, work) = reader.hunt()?;
        let (best, ladders) = (findings.collection.best()?, Ladders::of(&findings.collection));
        let cost = Cost::of_hunt(&ladders.goal, ladders.main(), work);
        Some(View {
            findings,
            problems: reader.problems(),
            chosen_by: chosen_by(reader),
            puzzle: &best.puzzle,
            work,
            best,
            ladders,
            cost,
        })
    }

    /// The parts of the page, in order.
    pub fn sections(&self) -> Vec<Markup> {
        let mut sections = vec![
            self.headline(),
            card("boards", "The best boards, one from each family", self.boards()),
            card("ladder", "The ladder", ladder::html(&self.ladders)),
            card(
                "progress",
                if self.counts_pieces() { "Pieces over time" } else { "Score over time" },
                self.progress(),
            ),
            card("depths", "The depth curve", self.depths()),
            card("forecast", "The forecast", self.next_score()),
            card("finders", "Who found what", self.finders()),
        ];
        sections.extend(left_out(&self.problems));
        sections
    }

    fn counts_pieces(&self) -> bool {
        self.ladders.goal.objective().counted() == Counted::Pieces
    }

    fn last_written(&self) -> Option<SystemTime> {
        self.work.stints.values().filter_map(|stint| humantime::parse_rfc3339(&stint.updated).ok()).max()
    }

    fn headline(&self) -> Markup {
        let (puzzle, work) = (self.puzzle, self.work);
        let mut about = format!("{} {}", puzzle.name(), puzzle.size());
        let methods: BTreeSet<_> = work.stints.values().map(|stint| stint.method.as_str()).collect();
        if let Some(time) = self.last_written() {
            let methods = Vec::from_iter(methods).join(", ");
            about += &format!(" · {methods} · last at work {}", date(time));
        }
        if let Some(flags) = &self.chosen_by {
            about += &format!(" · only the boards of {flags}");
        }
        let families: u64 = self.ladders.main().values().map(|rung| rung.families).sum();
        let mark = if self.ladders.main().values().any(|rung| rung.approximate) { "~" } else { "" };
        let figures = [
            ("boards", counted(self.findings.collection.count() as f64)),
            ("families", format!("{mark}{}", counted(families as f64))),
            ("nodes", counted(work.nodes() as f64)),
            ("work", core_time(work.core_seconds())),
        ];
        html! {
            section #headline {
                div { h1 { (self.ladders.goal.label(&self.best.board)) } p .note { (about) } }
                dl { @for (name, value) in figures { div { dt { (name) } dd { (value) } } } }
            }
        }
    }

    fn boards(&self) -> Markup {
        let figure = |Record { board, origin, .. }: &Record| {
            let notes = ["finder", "from", "method", "seed", "unit", "width"].into_iter();
            let notes: Vec<_> = notes.filter_map(|key| Some(format!("{key} {}", origin.get(key)?))).collect();
            let link = bucas::link(self.puzzle.name(), board.board(), board.verdict());
            html! {
                (picture::svg(board.board(), board.verdict(), &picture::Options::default()))
                figcaption {
                    a href=(link) rel="noreferrer" { (self.ladders.goal.label(board)) }
                    p .note { (notes.join(", ")) }
                }
            }
        };
        html! { div .gallery { @for (record, _) in &self.findings.leaders { figure { (figure(record)) } } } }
    }

    fn progress(&self) -> Markup {
        let mut records: Vec<(u32, SystemTime)> = Vec::new();
        let axis = if self.counts_pieces() { "most pieces" } else { "best score" };
        for (&score, &time) in self.findings.first_found.iter().rev() {
            if records.last().is_none_or(|&(_, later)| time < later) {
                records.push((score, time));
            }
        }
        let (Some(&(best, latest)), Some(&(least, start))) = (records.first(), records.last()) else {
            return html! { p .note { "The boards do not say when they were found." } };
        };
        let since = |time: SystemTime| time.duration_since(start).unwrap_or_default().as_secs_f64();
        let end = since(self.last_written().unwrap_or(latest).max(latest)).max(1.0);
        let scores = Axis::linear(axis, f64::from(least) - 1.0, f64::from(best) + 1.0);
        let mut chart = Chart::new(Axis::log_time("time since the first board", FIRST_MOMENT, end), scores);
        let points: Vec<_> = records.iter().rev().map(|&(score, time)| (since(time), f64::from(score))).collect();
        let until = points.iter().skip(1).map(|&(time, _)| time).chain([end]);
        chart.line(0, points.iter().zip(until).flat_map(|(&point, until)| [point, (until, point.1)]));
        for &(score, time) in &records {
            chart.dot(0, (since(time), f64::from(score)), &format!("{score} at {}", date(time)));
        }
        html! { (chart.html()) p .note { "By the finders' own clocks, from " (date(start)) "." } }
    }

    fn depths(&self) -> Markup {
        let by_method = self.work.nodes_by_method();
        if by_method.is_empty() {
            return html! { p .note { "No work is on record." } };
        }
        let row = self.puzzle.size().width();
        let name = |(&method, nodes): (&&str, &Vec<u64>)| match eii_hunt::has_depth_peak(method) {
            false => method.to_owned(),
            true => format!("{method}, peak at {}", smoothed_peak(nodes, row)),
        };
        let names: Vec<_> = by_method.iter().map(name).collect();
        let curves = names.iter().zip(by_method.values()).map(|(name, nodes)| (name.as_str(), nodes.as_slice()));
        html! {
            (chart::depth_curves(&curves.take(6).collect::<Vec<_>>(), row))
            p .note {
                "Smoothed over one row. A backtracker's peak is the depth at which it spends the most nodes: \
                 the deeper, the stronger it is. A beam's curve only shows its width."
            }
        }
    }

    fn next_score(&self) -> Markup {
        let Some(Cost { score, core_seconds, low, high, wait_low, wait_high, basis: Some(basis), .. }) = self.cost
        else {
            return html! { p {
                @if self.best.board.verdict().is_solution() {
                    "The puzzle is solved."
                } @else if self.counts_pieces() {
                    "A forecast of pieces needs a few units of the beam at one width."
                } @else {
                    "Too early to say. A forecast needs a few units of the beam at one width, or a record of the work \
                     and " (Cost::FEWEST_FAMILIES) " families near the best score."
                }
            } };
        };
        let Basis { width, families, from, at_least, factor, .. } = basis;
        let basis = match width {
            Some(width) => {
                format!("the last layers of this hunt's units of width {width}, of which {families} reached {from}")
            }
            None => format!("this hunt's {families} saved families of {from} and up"),
        };
        let [mean, low, high, wait_low, wait_high] = [core_seconds, low, high, wait_low, wait_high].map(core_time);
        html! {
            p .forecast { (self.ladders.goal.fraction(score)) (if at_least { " in at least " } else { " in about " }) (mean) }
            p {
                "That is the mean work for one independent find, and its 90% range is " (low) " to " (high) ". \
                 Finds come at random, so nine waits in ten take " (wait_low) " to " (wait_high) "."
            }
            p .note {
                "This is a forecast from " (basis) ". By it, " (score) " is " (format!("{factor:.1}"))
                " times rarer than the rung below."
            }
        }
    }

    fn finders(&self) -> Markup {
        let credits = &self.findings.credits;
        let mut work: BTreeMap<&str, f64> = credits.keys().map(|name| (name.as_str(), 0.0)).collect();
        for stint in self.work.stints.values() {
            *work.entry(stint.finder.as_deref().unwrap_or(Findings::UNNAMED)).or_default() += stint.core_seconds;
        }
        let mut work = Vec::from_iter(work);
        work.sort_by_key(|&(name, _)| Reverse(credits.get(name).map(|credit| (credit.best, credit.boards))));
        html! {
            table {
                tr { th { "finder" } th { "best" } th { "boards" } th { "work" } }
                @for &(name, seconds) in work.iter().take(MOST_ROWS) {
                    @let (best, boards) = credits.get(name).map_or(("", 0), |it| (it.label.as_str(), it.boards));
                    tr { td { (name) } td { (best) } td { (boards) } td { (core_time(seconds)) } }
                }
            }
            (unlisted(work.len()))
        }
    }
}

/// The flags that leave some of the reader's boards out, if any do.
pub fn chosen_by(reader: &HuntReader) -> Option<String> {
    let Filter { least, heads_only, nth } = reader.filter();
    let flags = [
        (least > 0).then(|| format!("--min-score {least}")),
        heads_only.then(|| "--families".to_owned()),
        nth.map(|nth| format!("--nth {nth}")),
    ];
    flags.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

fn card(id: &str, title: &str, body: Markup) -> Markup {
    html! { section .card id=(id) { h2 { (title) } (body) } }
}

/// The section that names the damaged files, if there are any.
pub fn left_out(problems: &[String]) -> Option<Markup> {
    let list = html! {
        ul { @for problem in problems.iter().take(MOST_ROWS) { li { (problem) } } }
        (unlisted(problems.len()))
    };
    (!problems.is_empty()).then(|| card("problems", "Left out", list))
}

fn unlisted(rows: usize) -> Markup {
    html! { @if rows > MOST_ROWS { p .note { "And " (rows - MOST_ROWS) " more." } } }
}

fn date(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().replace('T', " ").replace('Z', " UTC")
}
