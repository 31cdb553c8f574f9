//! The summary that `eii solve` prints at its end.

use std::fmt::Write;

use anyhow::Result;
use eii_format::Scope;
use eii_hunt::{Objective, Solver, StopReason, Summary};
use serde_json::json;

use super::best_known::BestKnown;
use super::dashboard::DepthCurve;
use super::explanation;
use crate::cost::{Machine, at_width};
use crate::ladders::Ladders;
use crate::output::{Answer, BoardFields, Output, counted, inline};

/// The boards and the totals are the whole folder's; the nodes and seconds are this run's.
pub fn print(solver: &Solver, summary: &Summary, output: Output) -> Result<Answer> {
    let Summary { start, stopped, seconds, nodes_by_depth, account, boards, ledger, forecast, .. } = summary;
    let (curve, nodes) = (DepthCurve::new(solver, nodes_by_depth), nodes_by_depth.iter().sum::<u64>());
    let (file, ladders) = (boards.best_file().map(|file| file.display().to_string()), Ladders::of(boards));
    let origin = boards.best().map(|best| &best.origin);
    let search = origin.and_then(|origin| origin.get("search"));
    let (wants_solution, is_unsolvable) = (start.goal.objective() == Objective::Perfect, summary.is_unsolvable);
    let is_solved =
        *stopped == StopReason::Complete || boards.best().is_some_and(|best| best.board.verdict().is_solution());
    let known = boards.best().and_then(|best| BestKnown::reached_by(best, &start.goal));
    let fields = json!({
        "found_by": search.or(origin.and_then(|origin| origin.get("method"))),
        "solvable": (is_solved || is_unsolvable).then_some(is_solved),
        "best": boards.best().map(BoardFields::of), "file": file, "ladder": ladders.by_score(),
        "nodes": nodes, "seconds": seconds, "stopped": stopped,
        "method": solver.options.method, "seed": start.seed, "threads": start.threads,
        "peak_depth": curve.as_ref().map(|curve| curve.peak), "nodes_by_depth": nodes_by_depth,
        "total_nodes": ledger.nodes(), "total_core_seconds": ledger.core_seconds(),
        "aim": solver.options.aim.or(solver.target), "forecast": forecast,
        "bound": summary.bound, "best_known": known,
        "sources": start.sources, "notes": start.notes,
        "outline": start.outline, "account": start.outline.as_ref().map(|_| account),
    });
    let why = match stopped {
        StopReason::Solved => "Solved",
        StopReason::Complete => "Every free cell matches",
        StopReason::Target => "Target reached",
        StopReason::Time => "Time is up",
        StopReason::Nodes if solver.nodes.is_none() => "The unit is done",
        StopReason::Nodes => "The node budget is spent",
        StopReason::Exhausted if wants_solution || ladders.main().keys().last() == summary.bound.as_ref() => {
            "Nothing is left to search"
        }
        StopReason::Exhausted => "This method has tried all that its rules allow",
        StopReason::GpuLost => "The GPU was lost",
        _ => "Interrupted",
    };
    let rate = counted(nodes as f64 / seconds.max(1e-3));
    let mut text = format!("{why}: {} nodes in {seconds:.1} s, {rate}/s\n", counted(nodes as f64));
    if let Some(curve) = curve {
        writeln!(text, "{curve}")?;
    }
    for line in start.outline.iter().flat_map(|outline| explanation::account(outline, account)) {
        writeln!(text, "{line}")?;
    }
    if is_unsolvable {
        text += match solver.scope() {
            Some(_) => "There is no solution for the free cells.",
            None if solver.puzzle.pins().is_empty() => "There is no solution.",
            None => "There is no solution that keeps the pins.",
        };
        text += if boards.best().is_some() { "\n" } else { "" };
    }
    match boards.best().zip(file.map(inline)) {
        Some((best, file)) => {
            writeln!(text, "{}", ladders.table(5))?;
            if let Some(cost) = forecast {
                let machine = Machine::new(start.threads, start.gpu.as_deref());
                writeln!(text, "Forecast{}: a {} every {}", at_width(cost), cost.score, machine.wait(cost))?;
                writeln!(text, "{}", machine.one_wait(cost))?;
            } else if let Some(aim) = solver.options.aim.filter(|_| solver.scope().is_none_or(|it| it.kept() == 0)) {
                match summary.bound.filter(|&bound| bound < aim) {
                    Some(bound) => writeln!(text, "No board can reach {aim}: it is proved that none passes {bound}.")?,
                    None => writeln!(text, "Too little to go on for a forecast of {aim}.")?,
                }
            }
            if let Some(search) = search {
                writeln!(text, "Found by: {}", inline(search))?;
            }
            if let Some(kept) = solver.scope().map(Scope::kept).filter(|&kept| kept > 0) {
                writeln!(text, "This is the given board or a relative of it: {kept} of its cells were kept.")?;
            }
            if let Some(known) = known {
                writeln!(text, "{known}")?;
            }
            write!(text, "Best: {}\nFile: {file}\n{}", boards.goal().label(&best.board), BoardFields::of(best).url)?;
        }
        None if is_unsolvable => {}
        None if wants_solution => text += "The search has found no board yet, and has not ruled one out.",
        None => text += "No board was found.",
    }
    output.result(&ladders.complete(fields), text)?;
    if *stopped == StopReason::GpuLost {
        return Ok(Answer::Failed);
    }
    Ok(Answer::from(if wants_solution { is_solved } else { boards.best().is_some() }))
}
