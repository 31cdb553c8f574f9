//! Improving a given board: parts of it are searched again, and a result that is no worse is kept.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use eii_format::formats::eii::{Notes, Record};
use eii_format::{Board, Goal, PinState, Puzzle, Scope, VerifiedBoard, verify};
use eii_reimpl::search::Unit;

use super::events::{Event, Start};
use super::settings::{Solver, in_search_order};
use crate::error::{Result, require};
use crate::parallel::parallel_map;
use crate::sinks::{NodeCounter, verified_for};
use crate::store::{self, Hunt, RunFolder};

/// The tries that start from one board. There are as many again for every further eight threads.
const ROUND: usize = 8;

/// Planning a try takes as long as about this many nodes, which on a tiny board is most of the work.
const NODES_OF_A_START: u64 = 5000;

/// What [`Solver::improve`] made of a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Improvement {
    /// The best board, which is the given one if none was better.
    pub best: VerifiedBoard,
    /// What it was improved for.
    pub goal: Goal,
    /// The file that holds it, if it is better than the given one and there is a run folder.
    pub file: Option<PathBuf>,
    /// The seed of the run.
    pub seed: u64,
    /// How many times a part was searched again.
    pub tries: u64,
    /// The nodes of all tries.
    pub nodes: u64,
    /// How long it took.
    pub seconds: f64,
}

impl Solver {
    /// Looks for a better board near a valid one, and fills any holes in it. The pins and the official
    /// clues that the board keeps stay in place. It starts by lifting what the goal does not admit:
    /// the pieces outside its cells, and for a clean board the fewest that end every mismatch.
    pub fn improve(&self, board: &Board, mut on_event: impl FnMut(Event)) -> Result<Improvement> {
        let is_whole_run = self.unit.is_none() && self.shard.is_none() && self.options.keep.is_none();
        require!(is_whole_run, "--unit, --shard and --keep are not for improving a board");
        let verdict = verify(&self.puzzle, board);
        let kept = verdict.clues.iter().chain(&verdict.pins).filter(|check| check.state == PinState::Kept);
        let puzzle = Arc::new(self.puzzle.with_pins(kept.map(|check| check.pin)).context("the board's pins")?);
        let given =
            VerifiedBoard::new(&puzzle, board.clone()).map_err(|fault| anyhow!("the board is not valid: {fault}"))?;
        let mut within = self.clone();
        within.restrict(self.scope().map_or_else(|| Ok((&*puzzle).into()), |scope| scope_on(scope, &puzzle, board))?);
        let mut prepared = within.prepare()?;
        let (goal, warn) = (&within.goal(prepared.goal.objective()), &mut |it: &str| on_event(Event::Warning(it)));
        let (gpu, search) = (prepared.search.open_gpu(warn)?, &prepared.search);
        let cannot = || format!("{} cannot search a part of a board again; use a beam", self.options.method);
        let regrower = search.regrower().with_context(cannot)?;
        let start = verified_for(goal, goal.trimmed(&goal.scope().filled_from(board)))?;
        let (width, threads) = (self.width_of_a_try(), self.threads.unwrap_or(search.usual_threads()));
        search.ensure_room(width, threads, self.memory)?;
        let seed = self.seed.map_or_else(store::random_seed, Ok)?;
        // Boards with any clues may share the folder, so its hunt names none.
        let hunt = Hunt::new(&in_search_order(&puzzle).with_pins([]).context("the puzzle")?, "improve", "any");
        let hunt = Hunt { goal: goal.objective(), only: goal.scope().only(), ..hunt };
        let mut folder = RunFolder::open(self.folder.as_deref(), &hunt, warn)?;
        let origin = Notes::default().with("method", "improve").with("constants", &prepared.constants);
        let origin =
            hunt.noted_on(origin).with("seed", seed).with("width", width).with("from", given.verdict().label());
        let origin = gpu.iter().fold(origin, |origin, card| origin.with("gpu", card));
        let origin = self.finder.iter().fold(origin, |origin, finder| origin.with("finder", finder));
        let (sources, notes) = (prepared.sources, prepared.caveats);
        let (outline, units_done, has_moved) = Default::default();
        let begins = Start {
            goal: goal.clone(),
            seed,
            threads,
            gpu,
            sources,
            notes,
            outline,
            units_done,
            resumed_nodes: Vec::new(),
            has_moved,
        };
        on_event(Event::Started(&begins));

        let (began, nodes, begun) = (Instant::now(), AtomicU64::new(0), AtomicU64::new(0));
        let go_on = |more| {
            nodes.fetch_add(more, Relaxed);
            !self.stop.is_stopped() && self.time.is_none_or(|time| began.elapsed() < time)
        };
        let rank = |board: &VerifiedBoard| (goal.rank(board), board.verdict().placed, board.verdict().clues_kept());
        let mut save = |best: &VerifiedBoard| {
            let (file, origin) = (folder.boards_path().map(PathBuf::from), origin.clone().with("found", store::now()));
            let record = Record { puzzle: Arc::clone(&puzzle), board: best.clone(), origin };
            let saved = folder.save_ledger().and_then(|()| folder.save_text(&record.to_text()));
            saved.inspect_err(|_| on_event(Event::Warning(&store::unsaved(&record))))?;
            on_event(Event::Kept(&record));
            on_event(Event::Best { board: best, goal, elapsed: began.elapsed() });
            anyhow::Ok(file)
        };
        // A board whose mismatches were lifted is the first clean one, and so is a result already.
        let mut file = if start.board() == board { None } else { save(&start)? };
        let (mut best, mut latest, mut tries) = (start.clone(), start, 0);
        let (target, round) = (self.target.unwrap_or(goal.most()), threads.next_multiple_of(ROUND));
        let is_done = |best: &VerifiedBoard| goal.merit(best.board()) >= target;
        while !is_done(&best)
            && go_on(0)
            && self.nodes.is_none_or(|most| nodes.load(Relaxed).max(tries * NODES_OF_A_START) < most)
        {
            let regrown = parallel_map(Some(threads), round, |nth| {
                if !go_on(0) {
                    return Ok(None);
                }
                begun.fetch_add(1, Relaxed);
                let unit = Unit { seed, index: tries + nth as u64, width: width as usize, nodes: 0 };
                // The usual parts may never cover a scope, so one try of each round lifts all of it.
                let from =
                    within.scope().filter(|scope| nth == 0 && scope.kept() > 0).map_or(latest.board(), Scope::fixed);
                let board = regrower.regrow(from, &unit, &mut NodeCounter(&go_on))?;
                board.map(|board| verified_for(goal, board)).transpose()
            })?;
            tries = begun.load(Relaxed);
            // Of equal boards the last is taken, which gives the next round a fresh start.
            latest = [latest].into_iter().chain(regrown.into_iter().flatten()).max_by_key(rank).expect("one is given");
            if rank(&latest) > rank(&best) {
                (best, file) = (latest.clone(), save(&latest)?);
            }
        }
        Ok(Improvement {
            best,
            goal: goal.clone(),
            file,
            seed,
            tries,
            nodes: nodes.into_inner(),
            seconds: began.elapsed().as_secs_f64(),
        })
    }

    /// Unless a width is set, tries are narrow enough for the budget to cover the likely parts of the board.
    fn width_of_a_try(&self) -> u64 {
        let by_time = self.time.map(|time| time.as_millis().min(1 << 40) as u64 * 4);
        let affordable = by_time.into_iter().chain(self.nodes.map(|nodes| nodes / 4000));
        self.width.unwrap_or(affordable.fold(100_000, u64::min).max(100))
    }
}

/// The scope under the pins that improving keeps. Its kept cells must be those of the board.
fn scope_on(scope: &Scope, puzzle: &Puzzle, board: &Board) -> anyhow::Result<Scope> {
    let differs =
        |(cell, quad)| board.cells()[cell] != Some(quad) && !scope.puzzle().pins().iter().any(|it| it.cell == cell);
    ensure!(!scope.fixed().placed().any(differs), "the board differs from the scope's kept cells");
    let kept =
        Board::from_fn(board.size(), |cell| board.cells()[cell].filter(|_| scope.fixed().cells()[cell].is_some()));
    Ok(Scope::new(puzzle, Some(&kept), Some(&scope.region()))?)
}
