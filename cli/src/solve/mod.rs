//! `eii solve`, the main job.

mod args;
mod dashboard;
mod display;
mod drive;
mod keeper;
mod method;
mod resources;
mod schedule;
mod sequence;
mod series;
mod summary;
mod workers;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use eii_format::formats::eii::Notes;
use eii_format::{Puzzle, official};
use eii_reimpl::search::Goal;

pub use args::SolveArgs;
use display::Display;
use drive::Drive;
use keeper::Keeper;
pub use keeper::{MARGIN, MOST_OF_A_SCORE};
use method::{Chosen, Search};
use resources::Fitted;
use schedule::Schedule;
pub use schedule::Shard;
use series::Series;

use crate::interrupt;
use crate::output::{self, Answer, Output};
use crate::run::{Collection, Hunt, RunFolder};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Refuses what [`run`] would refuse on any machine, and starts nothing.
pub fn check(args: &SolveArgs) -> Result<()> {
    prepare(args).map(drop)
}

/// The user's puzzle, the same as the engines number it, and the method.
fn prepare(args: &SolveArgs) -> Result<(Arc<Puzzle>, Puzzle, Chosen)> {
    let puzzle = Arc::new(args.puzzle.load()?);
    let searched = official::in_official_order(&puzzle).unwrap_or_else(|| (*puzzle).clone());
    let chosen = args.method.prepare(&searched, args.keep)?;
    let (most, unit) = match chosen.search.goal() {
        Goal::Score => (puzzle.size().max_score(), "edges"),
        Goal::Placed => (puzzle.size().cells() as u32, "pieces"),
    };
    for (flag, score) in [("--target", args.target), ("--keep", args.keep)] {
        ensure!(score.is_none_or(|score| score <= most), "{flag} is past this puzzle's best possible, {most} {unit}");
    }
    Ok((puzzle, searched, chosen))
}

pub fn run(args: &SolveArgs, output: Output) -> Result<Answer> {
    let (puzzle, searched, chosen) = prepare(args)?;
    let is_finite = args.nodes.is_some() || args.unit.is_some();
    let time_budget = args.time.map_or((!is_finite).then_some(DEFAULT_TIME), |limit| limit.0);
    let curve_row = matches!(chosen.search, Search::Backtracker(_)).then_some(puzzle.size().width());
    ensure!(args.width.is_none() || curve_row.is_none(), "--width is for the beam, and {} has none", chosen.name);
    let needs_width = args.unit.is_some() && curve_row.is_none();
    ensure!(!needs_width || args.width.is_some(), "--unit needs the --width that the board records");
    let Fitted { method, threads, sizing, card } = match chosen.search {
        Search::Beam(beam) => resources::fit_beam(args, beam, time_budget)?,
        Search::GpuBeam(beam) => resources::fit_gpu_beam(args, beam)?,
        Search::Backtracker(method) => resources::fit_backtracker(args, method),
    };

    interrupt::catch();
    let folder = RunFolder::open(&args.out, &Hunt::new(&searched, &chosen.name, &chosen.constants))?;
    let (shard, only, node_budget) = (args.shard.unwrap_or(Shard::WHOLE), args.unit, args.nodes);
    let mut schedule = Schedule { seed: 0, shard, only, node_budget, time_budget, sizing, next: 0, timed: None };
    let series = Series::find(&folder, args, schedule.plan());
    let (seed, earlier) = (series.earlier.seed, &series.earlier);
    (schedule.seed, schedule.next) = (seed, earlier.units);

    let (goal, mut best) = (method.goal(), None);
    let mut collection = Collection::new(goal);
    folder.read_boards(&puzzle, |record, file| {
        // A resumed series must keep the very boards that an unbroken one would.
        if (is_finite || earlier.units > 0) && record.origin.parsed("seed") == Some(seed) {
            best = best.max(Some(goal.merit(record.board.verdict())));
        }
        collection.insert(&record, file);
    })?;
    let origin = Notes::default().with("method", &chosen.name).with("constants", &chosen.constants);
    let origin = earlier.finder.iter().fold(origin, |origin, finder| origin.with("finder", finder));
    let origin = card.iter().fold(origin, |origin, card| origin.with("gpu", card));
    let origin = origin.with("program", concat!("eii ", env!("CARGO_PKG_VERSION"))).with("seed", seed);

    let pins = match puzzle.pins().len() {
        1 => "1 pin".to_owned(),
        count => format!("{count} pins"),
    };
    output::say(format_args!(
        "{} {} with {pins}: {}, seed {seed}, threads {threads}",
        puzzle.name(),
        puzzle.size(),
        chosen.name
    ));
    card.iter().for_each(|card| output::say(format_args!("  gpu: {card}")));
    chosen.notes.iter().for_each(|note| output::say(format_args!("  {note}")));
    if earlier.units > 0 {
        output::say(format_args!("Going on after {} units in {}", earlier.units, args.out.display()));
    }
    if series.has_moved {
        output::say("  begun in another place; if it still runs there, give this copy its own --seed");
    }
    let display = Display::new(curve_row, &collection);
    let mut keeper = Keeper { folder, collection, puzzle, goal, keep: args.keep, origin, best };
    let drive = Drive { keeper: &mut keeper, display, target: args.target, threads, series };
    let ending = drive.run(&*method, schedule)?;
    summary::print(&keeper, &ending, &summary::Facts { seed, threads, curve_row }, output)
}
