//! `eii improve`: regrows parts of anyone's board, and keeps what is no worse.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use eii_format::formats::eii::{Notes, Record};
use eii_format::{Board, PinState, Puzzle, VerifiedBoard, official, verify};
use eii_reimpl::beam::BeamEngine;
use eii_reimpl::search::{Sink, Unit};
use serde_json::json;

use crate::gpu::{self, CardChoice};
use crate::input::BoardArgs;
use crate::methods::MethodFiles;
use crate::output::{self, Answer, BoardFields, Output};
use crate::quantity::{self, TimeLimit};
use crate::research::parallel::Threads;
use crate::run::{self, Hunt, RunFolder};
use crate::{interrupt, machine};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The tries that start from one board; as many again for every eight threads.
const ROUND: usize = 8;

#[derive(Args)]
pub struct ImproveArgs {
    #[command(flatten)]
    board: BoardArgs,
    /// How long to try: 60s, 10m or forever [default: 60s, or no limit with --nodes]
    #[arg(long, value_parser = quantity::time_limit)]
    time: Option<TimeLimit>,
    /// Stop after about this many nodes
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    nodes: Option<u64>,
    /// Stop at a board of this score
    #[arg(long, value_name = "SCORE")]
    target: Option<u32>,
    /// The beam's width in each try [default: 100k, or less for a small budget]
    #[arg(long, value_name = "N", value_parser = quantity::count)]
    width: Option<u64>,
    /// [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// What does the regrowing
    #[arg(long, value_name = "NAME", default_value = "beam", value_parser = ["beam", gpu::METHOD])]
    method: String,
    #[command(flatten)]
    card: CardChoice,
    #[command(flatten)]
    files: MethodFiles,
    /// The folder for the better boards
    #[arg(long, value_name = "DIR", default_value = "eii-improved")]
    out: PathBuf,
}

/// Counts the nodes of all tries, and stops them when the time is up.
struct Budget {
    began: Instant,
    time: Option<Duration>,
    nodes: AtomicU64,
}

impl Budget {
    fn must_stop(&self) -> bool {
        interrupt::requested() || self.time.is_some_and(|time| self.began.elapsed() >= time)
    }
}

impl Sink for &Budget {
    fn floor(&self) -> u32 {
        u32::MAX
    }

    fn board(&mut self, _: Board) {}

    fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
        self.nodes.fetch_add(nodes_by_depth.iter().sum(), Relaxed);
        if self.must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The puzzle pinned to just those of its pins and of the official clues that the board keeps.
fn pinned_as_kept(puzzle: &Puzzle, board: &Board) -> Result<Puzzle> {
    let verdict = verify(puzzle, board);
    let kept = verdict.clues.iter().chain(&verdict.pins).filter(|check| check.state == PinState::Kept);
    Ok(puzzle.with_pins(kept.map(|check| check.pin))?)
}

pub fn run(args: &ImproveArgs, output: Output) -> Result<Answer> {
    let (puzzle, board) = args.board.load()?;
    let puzzle = Arc::new(pinned_as_kept(&puzzle, &board)?);
    let verdict = verify(&puzzle, &board);
    if !verdict.valid() {
        let fields = json!({"best": BoardFields::new(&puzzle, &board, &verdict), "problems": verdict.problem_texts()});
        output.result(
            &fields,
            format_args!("The board cannot be improved, as it is not valid:\n{}", verdict.problem_texts().join("\n")),
        )?;
        return Ok(Answer::No);
    }
    let verified =
        |board| VerifiedBoard::new(&puzzle, board).map_err(|fault| anyhow!("{fault}; please report this bug"));
    let start = verified(board)?;
    let target = args.target.unwrap_or(puzzle.size().max_score());
    ensure!(target <= puzzle.size().max_score(), "--target is past this puzzle's best possible");
    let searched = official::in_official_order(&puzzle).unwrap_or_else(|| (*puzzle).clone());
    let mut prepared = args.files.beam(&searched)?;
    let time = args.time.map_or(args.nodes.is_none().then_some(DEFAULT_TIME), |limit| limit.0);
    // Enough tries to have been through the likely cuts.
    let affordable = [time.map(|time| time.as_millis().min(1 << 40) as u64 * 4), args.nodes.map(|nodes| nodes / 4000)];
    let width = args.width.unwrap_or(affordable.into_iter().flatten().fold(100_000, u64::min).max(100));
    let card = args.card.is_for(&args.method)?.then(|| args.card.attach(&mut prepared.method)).transpose()?;
    let threads = if card.is_some() { args.threads.or(gpu::THREADS) } else { args.threads };
    match &card {
        Some(card) => card.ensure_room(width, None, threads.count())?,
        None => machine::ensure_room_for_beams(width, threads.count())?,
    }
    let seed = args.seed.unwrap_or_else(run::random_seed);
    // Boards with any clues may share the folder, so its hunt names none.
    let mut folder = RunFolder::open(&args.out, &Hunt::new(&searched.with_pins([])?, "improve", "any"))?;
    let origin = Notes::default().with("method", "improve").with("constants", &prepared.constants);
    let origin = origin.with("seed", seed).with("width", width).with("from", start.verdict().label());
    let origin = card.iter().fold(origin, |origin, card| origin.with("gpu", &card.name));

    interrupt::catch();
    output::say(format_args!("Improving {}, seed {seed}", start.verdict().label()));
    let budget = Budget { began: Instant::now(), time, nodes: AtomicU64::new(0) };
    let rank = |board: &VerifiedBoard| (board.score(), board.verdict().placed, board.verdict().clues_kept());
    let (mut best, mut latest, mut file, mut tries) = (start.clone(), start.clone(), None, 0);
    let round = threads.count().next_multiple_of(ROUND);
    while best.score() < target
        && !budget.must_stop()
        && args.nodes.is_none_or(|most| budget.nodes.load(Relaxed).max(tries) < most)
    {
        let regrown = threads.map(round, |nth| {
            let mut rng = Unit { seed, index: tries + nth as u64, width: 0, nodes: 0 }.rng();
            BeamEngine::new(&prepared.method).regrow(latest.board(), width as usize, &mut rng, &mut &budget)
        });
        tries += round as u64;
        for board in regrown {
            // An equal board is a fresh start for the next round.
            latest = board?.map(verified).transpose()?.filter(|board| rank(board) >= rank(&latest)).unwrap_or(latest);
        }
        if rank(&latest) > rank(&best) {
            best = latest.clone();
            file = Some(folder.boards_path().display().to_string());
            folder.save_ledger()?;
            folder.save(&[Record {
                puzzle: Arc::clone(&puzzle),
                board: best.clone(),
                origin: origin.clone().with("found", run::now()),
            }])?;
            output::say(format_args!(
                "{:>7.1} s  best {}",
                budget.began.elapsed().as_secs_f64(),
                best.verdict().label()
            ));
        }
    }

    let fields = |board: &VerifiedBoard| BoardFields::new(&puzzle, board.board(), board.verdict());
    let saved = file.as_ref().map_or(format!("No better board in {tries} tries."), |file| format!("File: {file}"));
    let summary = json!({
        "best": fields(&best), "start": fields(&start), "improved": file.is_some(), "file": file, "seed": seed,
        "nodes": budget.nodes.load(Relaxed), "seconds": budget.began.elapsed().as_secs_f64(),
    });
    output.result(&summary, format_args!("Best: {}\n{saved}\n{}", best.verdict().label(), fields(&best).url))?;
    Ok(Answer::Yes)
}
