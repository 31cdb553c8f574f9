//! What a count shows while it goes, and what it says at its end.

use eii_hunt::{Census, CensusEvent, Standing, StopReason};

use crate::output::{self, counted, in_time_unit, inline, rounded};
use crate::progress::Gauge;

pub fn events() -> impl FnMut(CensusEvent) {
    let mut gauge = Gauge::new("{bar:16.cyan/blue} {wide_msg}", 1);
    move |event| match event {
        CensusEvent::Started(Standing { parts_done: done @ 1.., parts, .. }) => {
            output::say(format_args!("Going on after {done} of {parts} parts"))
        }
        CensusEvent::Status(standing) => {
            let left = time_left(standing).map_or(String::new(), |left| format!(", about {left} left"));
            let (found, nodes) = (solutions(standing.solutions), counted(standing.nodes as f64));
            let line = format!("{} done{left}: {found}, {nodes} nodes", percent(standing));
            gauge.log(|| line.clone());
            gauge.draw(standing.share_done, line);
        }
        CensusEvent::Warning(warning) => gauge.bar.suspend(|| output::warn(warning)),
        _ => {}
    }
}

fn solutions(count: u64) -> String {
    format!("{count} solution{}", if count == 1 { "" } else { "s" })
}

/// Rounded down, so that an unfinished count never shows 100%.
fn percent(standing: &Standing) -> String {
    format!("{:.1}%", (1000.0 * standing.share_done).floor() / 10.0)
}

fn time_left(standing: &Standing) -> Option<String> {
    let (count, unit) = in_time_unit(standing.seconds_left?);
    Some(format!("{} {unit}", if count < 1.0 { format!("{count:.1}") } else { rounded(count) }))
}

pub fn summary(census: &Census, standing: &Standing) -> String {
    let Standing { nodes, seconds, parts_done, parts, .. } = standing;
    let (found, work) = (solutions(standing.solutions), format!("({nodes} nodes in {seconds:.2} s)"));
    let folder = census.folder.as_ref().map(|folder| inline(folder.display()));
    let mut lines = vec![match standing.stopped {
        _ if standing.complete => format!("{found}, up to turning the board {work}"),
        Some(StopReason::Exhausted) => format!("This shard is finished: {found}, up to turning the board {work}"),
        stopped => {
            let why = if stopped == Some(StopReason::Time) { "Time is up" } else { "Interrupted" };
            let done = percent(standing);
            format!("{why} at {done}, after {parts_done} of {parts} parts: {found} so far {work}")
        }
    }];
    if parts_done < parts {
        let rest = time_left(standing).map_or(String::new(), |left| format!("The rest would take about {left}. "));
        let advice = match folder {
            Some(_) if *parts_done == 0 => "No part is finished, so the same command would start again.",
            Some(_) => "The same command goes on from here.",
            None => "With --out DIR, a count can be resumed.",
        };
        lines.push(rest + advice);
    }
    lines.extend(folder.filter(|_| standing.solutions > 0).map(|folder| format!("The solutions are in {folder}")));
    lines.join("\n")
}
