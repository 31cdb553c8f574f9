//! The settings that a run folder keeps, and the solver that goes on from them.

use std::path::Path;

use eii_constants::Constants;
use eii_format::official::{self, Clues};
use eii_format::{Goal, Scope};

use super::settings::{Solver, in_search_order};
use crate::methods::is_backtracker;
use crate::store::{self, BoardFile, Cells, Hunt, Ledger, RunFlags, Setup, Stint, board_files};

/// The hunt that a run folder holds, as solvers that go on with it.
#[non_exhaustive]
pub struct Resumption {
    /// It has the folder's puzzle, cells, method, goal, constants and aim, and the usual budget.
    pub hunt: Solver,
    /// The same with the seed, the budget and the other settings of the folder's last run. Those that suit one
    /// machine, such as the threads, are not taken from a copy. A merged folder has no last run.
    pub last_run: Option<Solver>,
    /// What the folder does not hold, and must be set before either can run.
    pub lacks: Vec<Lack>,
}

/// What a folder that was merged, or made by version 0.2.0 or older, may not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    /// The pieces and the pins.
    Puzzle,
    /// The pieces that are kept.
    Kept,
    /// The cells that are not left out.
    Only,
    /// The constant files.
    Constants,
    /// The file of variants.
    Variants,
}

impl Resumption {
    /// It is `None` unless a search has begun in the folder, and its ledger can be read.
    pub fn of(folder: &Path) -> Option<Resumption> {
        let Ledger { hunt: held, stints, .. } =
            Ledger::read(folder).ok()?.filter(|it| !it.stints.is_empty() && it.hunt.is_of_solve())?;
        let (mut hunt, lacks) = match Setup::read(folder).and_then(|setup| from_setup(setup, &held)) {
            Some(solver) => (solver, Vec::new()),
            None => from_boards(folder, &held),
        };
        let own = || stints.values().filter(|stint| stint.is_of(&held) && !stint.plan.contains("--unit"));
        // A backtracker's goal follows from its rules.
        hunt.options.objective = Some(held.goal).filter(|_| !is_backtracker(&held.method));
        let aim = |stint: &Stint| stint.flags.as_ref().map_or(stint.aim, |flags| flags.aim);
        hunt.options.aim = own().max_by_key(|stint| &stint.updated).and_then(aim);
        (hunt.options.method, hunt.folder) = (held.method.clone(), Some(folder.to_owned()));
        let last = own().filter(|stint| stint.home.is_some()).max_by_key(|stint| &stint.updated);
        let last_run = last.map(|stint| hunt.clone().repeating(stint, stint.home == Some(store::home_of(folder))));
        Some(Resumption { hunt, last_run, lacks })
    }
}

fn is_on_puzzle_of(held: &Hunt, scope: &Scope) -> bool {
    held.puzzle_difference(&Hunt::new(&in_search_order(scope.puzzle()), "", "")).is_none()
}

fn solver_on(scope: Scope) -> Solver {
    let mut solver = Solver::new(scope.puzzle().clone());
    solver.restrict(scope);
    solver
}

fn from_setup(Setup { cells, constants, variants, tries_exact }: Setup, held: &Hunt) -> Option<Solver> {
    let mut solver = solver_on(cells.scope().filter(|scope| is_on_puzzle_of(held, scope))?);
    let read = |(name, text): (String, String)| Some((name, Constants::from_toml(&text).ok()?));
    (solver.options.constants, solver.tries_exact) =
        (constants.into_iter().map(read).collect::<Option<_>>()?, tries_exact);
    variants.map(|text| solver.options.read_variants(&text)).transpose().ok()?;
    Some(solver)
}

/// What can be worked out from the ledger and a board.
fn from_boards(folder: &Path, held: &Hunt) -> (Solver, Vec<Lack>) {
    let official = official::puzzle(Clues::None);
    let mut records = board_files(folder).into_iter().flatten().filter_map(|file| BoardFile::new(file).first().ok());
    let record = records.find(|record| is_on_puzzle_of(held, &(&*record.puzzle).into()));
    let puzzle =
        record.as_ref().map(|record| (*record.puzzle).clone()).or_else(|| store::pinned(&official, &held.pins));
    let goal = puzzle.map(|puzzle| held.goal_on(&puzzle, record.as_ref().map(|record| record.board.board())));
    let scope = goal.as_ref().map(Goal::scope).filter(|scope| is_on_puzzle_of(held, scope));
    let mut solver = solver_on(scope.cloned().unwrap_or_else(|| official.into()));
    solver.tries_exact = held.method == held.goal.usual_method();
    let lacks = [
        (Lack::Puzzle, scope.is_none()),
        (Lack::Kept, held.has_kept_cells()),
        (Lack::Only, held.has_left_out_cells() && scope.is_none_or(|scope| scope.left_out() == 0)),
        (Lack::Constants, held.has_own_constants()),
        (Lack::Variants, is_backtracker(&held.method) && solver.options.variant(&held.method).is_err()),
    ];
    (solver, lacks.into_iter().filter_map(|(lack, holds)| holds.then_some(lack)).collect())
}

impl Solver {
    pub(super) fn setup(&self) -> Setup {
        let text = |(name, file): &(String, Constants)| (name.clone(), file.to_toml());
        Setup {
            cells: Cells::of(self.goal(Default::default()).scope()),
            constants: self.options.constants.iter().map(text).collect(),
            variants: self.options.variants_text.clone(),
            tries_exact: self.tries_exact,
        }
    }

    pub(super) fn run_flags(&self) -> RunFlags {
        let Solver { time, target, threads, memory, gpu_share, .. } = *self;
        let (gpu, hours) = (self.options.gpu.clone(), self.hours.clone());
        RunFlags {
            time,
            target,
            aim: self.options.aim,
            keep: self.options.keep,
            threads,
            memory,
            gpu,
            gpu_share,
            hours,
        }
    }

    fn repeating(mut self, stint: &Stint, is_at_home: bool) -> Solver {
        (self.seed, self.nodes) = (Some(stint.seed), stint.planned("--nodes"));
        (self.width, self.shard) = (stint.planned("--width"), stint.planned("--shard"));
        self.time.take_if(|_| self.nodes.is_some());
        if let Some(RunFlags { time, target, keep, threads, memory, gpu, gpu_share, hours, .. }) = stint.flags.clone() {
            (self.time, self.target, self.options.keep) = (time, target, keep);
            if is_at_home {
                (self.threads, self.memory, self.options.gpu) = (threads, memory, gpu);
                (self.gpu_share, self.hours) = (gpu_share, hours);
            }
        }
        self
    }
}
