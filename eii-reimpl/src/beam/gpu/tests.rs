//! The GPU against a naive search, against values from scratch, and against the plain kernel.
//!
//! Where there is no GPU, not even an emulated one, they say that they skipped, unless
//! `EII_NEEDS_GPU` is set.

use std::collections::HashSet;
use std::io::Write;
use std::sync::LazyLock;

use eii_constants::{BeamSettings, Lesson};
use eii_format::official::{self, Clues};
use eii_format::{Puzzle, Size, verify};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::outline::Outline;
use super::sweep::Sweep;
use super::{Gpu, GpuError};
use crate::beam::course::{Course, Luck};
use crate::beam::kernel::{Children, Context, LOWEST, Rule};
use crate::beam::pilot::BOUNDLESS_HOPE;
use crate::beam::state::{MoveId, State};
use crate::beam::tests::{SHAPES, best_score, naive_boards, random_puzzle, tally_of};
use crate::beam::valuation::EPOCHS;
use crate::beam::{Beam, BeamEngine, Kernel, features};
use crate::search::{Collector, Engine, Unit};

fn gpu() -> Option<&'static Gpu> {
    static GPU: LazyLock<Result<Gpu, GpuError>> = LazyLock::new(|| Gpu::open(None));
    if GPU.as_ref().err() == Some(&GpuError::NoneFound) && std::env::var_os("EII_NEEDS_GPU").is_none() {
        // Written past the test harness's capture, so that the skip shows.
        std::io::stderr().write_all(b"skipped: there is no GPU\n").unwrap();
        return None;
    }
    Some(GPU.as_ref().unwrap())
}

fn taught(puzzle: &Puzzle, settings: BeamSettings) -> Beam {
    let lessons = eii_constants::shipped(puzzle).constants.beam_lessons.unwrap().lesson;
    Beam::new(puzzle, settings, lessons, None).unwrap()
}

fn run(engine: &mut BeamEngine, width: usize) -> Collector {
    let mut found = Collector::default();
    engine.run(&Unit { seed: 7, index: 3, width, nodes: 0 }, &mut found).unwrap();
    found
}

fn engine<'a>(beam: &'a Beam, gpu: &'a Gpu) -> BeamEngine<'a> {
    BeamEngine::with_runner(beam, Sweep::new(gpu))
}

/// Makes a pass, and shows each stage's scouts with all of their moves.
fn watch(gpu: &Gpu, course: Course, mut look: impl FnMut(usize, Vec<(State, Vec<MoveId>)>)) {
    let (outline, mut sweep, mut scouts) = (Outline::new(course), Sweep::new(gpu), vec![course.plan.root]);
    sweep.start(&outline, &course.plan.root).unwrap();
    for (stage, turns) in outline.stages.iter().enumerate() {
        scouts = sweep.advance(course, &outline, stage, &scouts).unwrap().states();
        assert!(!scouts.is_empty());
        let paths = sweep.trace(stage + 1).unwrap().paths(&outline.stages[..=stage]);
        look(turns.end, scouts.iter().copied().zip(paths).collect());
    }
}

#[test]
fn small_puzzles_get_the_best_score_of_a_naive_search() {
    let Some(gpu) = gpu() else { return };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (width, height) in [(1, 1), (1, 5), (4, 1), (2, 2), (2, 4), (3, 2), (3, 3)].into_iter().cycle().take(42) {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), 4, 2);
        let best = naive_boards(&puzzle).iter().map(|board| verify(&puzzle, board).score).max();
        let settings = BeamSettings { first_slip: 0, first_double_slip: 0, ..BeamSettings::default() };
        let beam = Beam::new(&puzzle, settings, vec![], None).unwrap();
        assert_eq!(Some(best_score(&puzzle, &run(&mut engine(&beam, gpu), 4000))), best, "{puzzle:?}");
    }
}

#[test]
fn tallies_are_those_of_the_board_on_any_shape_with_pins_anywhere() {
    let Some(gpu) = gpu() else { return };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (nth, (width, height)) in SHAPES.into_iter().enumerate() {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), [2, 20, 55][nth % 3], 40);
        let beam = Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap();
        let (plan, luck) = (&beam.plan, Luck::draw(&mut rng, 0.1, 20));
        // Pins that clash are no state's slips.
        let clashes = tally_of(&puzzle, &plan.tallies, &plan.board(&[])).last().copied().unwrap();
        watch(gpu, beam.course(&luck, 1), |_, states| {
            for (mut state, path) in states.into_iter().take(8) {
                *state.tally.last_mut().unwrap() += clashes;
                assert_eq!(state.tally, tally_of(&puzzle, &plan.tallies, &plan.board(&path)), "{puzzle:?}");
            }
        });
    }
}

/// The state that the plain kernel makes by these moves, and its value apart from the valuation's.
fn replayed(course: Course, path: &[MoveId]) -> (State, i32) {
    let (plan, mut children) = (course.plan, Children::new());
    let (mut state, mut value) = (plan.root, 0);
    let everything = Rule { cut: LOWEST, most_slips: 4, slip_hope: BOUNDLESS_HOPE };
    for (turn, &id) in path.iter().enumerate() {
        let (old, new) = course.epochs_at(turn);
        value += course.valuations[old + 1..=new].iter().map(|(_, way)| way.of(&state)).sum::<i32>();
        value -= (course.slip(new) - course.slip(old)) * i32::from(state.slips());
        let prices = course.prices(turn, 1, &[]);
        let context = Context { step: &plan.steps[turn], tallies: &plan.tallies, prices: &prices[0] };
        let (parents, mut grown) = ([State { value: 0, ..state }], Vec::new());
        Kernel::PORTABLE.expand(context, everything, &parents, &mut children);
        Kernel::PORTABLE.grow(context, &parents, &children.list, &mut grown);
        state = grown.into_iter().find(|child| child.path[0] == id).unwrap();
        value += i32::from(state.value);
    }
    (state, value)
}

#[test]
fn states_and_values_are_those_of_the_plain_kernel() {
    let Some(gpu) = gpu() else { return };
    let beam = taught(&official::puzzle(Clues::Five), BeamSettings::default());
    let luck = Luck::draw(&mut Xoshiro256PlusPlus::seed_from_u64(3), 0.1, 20);
    let course = beam.course(&luck, 1);
    watch(gpu, course, |steps, states| {
        let offset = |(state, path): &(State, Vec<MoveId>)| {
            let (plain, value) = replayed(course, path);
            assert_eq!(State { value: plain.value, ancestor: 0, padding: 0, ..*state }, plain);
            i32::from(state.value) - value
        };
        assert_eq!(states.iter().take(5).map(offset).collect::<HashSet<_>>().len(), 1, "after {steps} steps");
    });
}

#[test]
fn a_unit_scores_well_keeps_near_its_width_and_is_the_same_after_other_work() {
    let Some(gpu) = gpu() else { return };
    let puzzle = official::puzzle(Clues::Five);
    let beam = taught(&puzzle, BeamSettings::default());
    let mut engine = engine(&beam, gpu);
    let found = run(&mut engine, 4000);
    assert!(best_score(&puzzle, &found) >= 456);
    let fill = found.nodes() as f64 / (4000 * beam.nodes_per_width()) as f64;
    assert!((0.8..1.1).contains(&fill), "{fill}");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let regrown = engine.regrow(&found.boards[0], 6000, &mut rng, &mut Collector::default()).unwrap();
    assert!(best_score(&puzzle, &Collector { boards: Vec::from_iter(regrown), ..Collector::default() }) >= 450);
    assert_eq!(run(&mut engine, 4000), found);
}

#[test]
fn the_most_absurd_lessons_still_give_a_full_board() {
    let Some(gpu) = gpu() else { return };
    let (puzzle, mut rng) = (official::puzzle(Clues::Five), Xoshiro256PlusPlus::seed_from_u64(5));
    let mut lesson = |depth| {
        let vector = std::array::from_fn(|_| if rng.random() { Lesson::LIMIT } else { -Lesson::LIMIT });
        features::lesson_of(&vector, depth, 256)
    };
    let beam = Beam::new(&puzzle, BeamSettings::default(), EPOCHS.map(&mut lesson).to_vec(), None).unwrap();
    assert!(best_score(&puzzle, &run(&mut engine(&beam, gpu), 1)) > 0);
}
