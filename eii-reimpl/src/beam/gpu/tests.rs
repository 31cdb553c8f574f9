//! The plain twin against a naive search and the plain kernel, and a card against the twin.

use std::collections::HashSet;

use eii_constants::{BeamSettings, Lesson};
use eii_format::official::{self, Clues};
use eii_format::{Puzzle, Size, verify};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::outline::Outline;
use super::pass::{Machine, Made, Stage};
use super::plain;
use crate::beam::course::{Course, Luck};
use crate::beam::kernel::{Children, Context, LOWEST, Rule};
use crate::beam::pilot::BOUNDLESS_HOPE;
use crate::beam::state::{MoveId, State};
use crate::beam::tests::{SHAPES, best_score, naive_boards, random_puzzle, tally_of};
use crate::beam::valuation::EPOCHS;
use crate::beam::{Beam, BeamEngine, Kernel, features};
use crate::search::{Collector, Engine, Unit};

/// States with all of their moves.
type Scouts = Vec<(State, Vec<MoveId>)>;

fn taught(puzzle: &Puzzle, settings: BeamSettings) -> Beam {
    let lessons = eii_constants::shipped(puzzle).constants.beam_lessons.unwrap().lesson;
    Beam::new(puzzle, settings, lessons, None).unwrap()
}

fn run(engine: &mut BeamEngine, width: usize) -> Collector {
    let mut found = Collector::default();
    engine.run(&Unit { seed: 7, index: 3, width, nodes: 0 }, &mut found).unwrap();
    found
}

fn engine(beam: &Beam) -> BeamEngine<'_> {
    BeamEngine::with_runner(beam, plain::Sweep::default())
}

/// Makes a pass, and shows each stage's counts, and its scouts.
fn watch(mut machine: impl Machine, course: Course, mut look: impl FnMut(Vec<u32>, Scouts)) {
    let (outline, mut scouts) = (Outline::new(course), vec![course.plan.root]);
    machine.start(&outline, &course.plan.root).unwrap();
    for number in 0..outline.stages.len() {
        let Made { counts, shown } = machine.advance(&Stage::new(course, &outline, number, scouts)).unwrap();
        assert!(!shown.is_empty());
        look(counts, shown.iter().copied().zip(machine.paths(&outline.stages[..=number]).unwrap()).collect());
        scouts = shown;
    }
}

fn with_absurd_lessons(puzzle: &Puzzle) -> Beam {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut lesson = |depth| {
        let vector = std::array::from_fn(|_| if rng.random() { Lesson::LIMIT } else { -Lesson::LIMIT });
        features::lesson_of(&vector, depth, 256)
    };
    Beam::new(puzzle, BeamSettings::default(), EPOCHS.map(&mut lesson).to_vec(), None).unwrap()
}

#[test]
fn small_puzzles_get_the_best_score_of_a_naive_search() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (width, height) in [(1, 1), (1, 5), (4, 1), (2, 2), (2, 4), (3, 2), (3, 3)].into_iter().cycle().take(42) {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), 4, 2);
        let best = naive_boards(&puzzle).iter().map(|board| verify(&puzzle, board).score).max();
        let settings = BeamSettings { first_slip: 0, first_double_slip: 0, ..BeamSettings::default() };
        let beam = Beam::new(&puzzle, settings, vec![], None).unwrap();
        assert_eq!(Some(best_score(&puzzle, &run(&mut engine(&beam), 4000))), best, "{puzzle:?}");
    }
}

#[test]
fn tallies_are_those_of_the_board_on_any_shape_with_pins_anywhere() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (nth, (width, height)) in SHAPES.into_iter().enumerate() {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), [2, 20, 55][nth % 3], 40);
        let beam = Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap();
        let (plan, luck) = (&beam.plan, Luck::draw(&mut rng, 0.1, 20));
        // Pins that clash are no state's slips.
        let clashes = tally_of(&puzzle, &plan.tallies, &plan.board(&[])).last().copied().unwrap();
        watch(plain::Sweep::default(), beam.course(&luck, 1), |_, states| {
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
    let beam = taught(&official::puzzle(Clues::Five), BeamSettings::default());
    let luck = Luck::draw(&mut Xoshiro256PlusPlus::seed_from_u64(3), 0.1, 20);
    let course = beam.course(&luck, 1);
    watch(plain::Sweep::default(), course, |_, states| {
        let offset = |(state, path): &(State, Vec<MoveId>)| {
            let (plain, value) = replayed(course, path);
            assert_eq!(State { value: plain.value, ancestor: 0, padding: 0, ..*state }, plain);
            i32::from(state.value) - value
        };
        assert_eq!(
            states.iter().take(5).map(offset).collect::<HashSet<_>>().len(),
            1,
            "after {} steps",
            states[0].1.len()
        );
    });
}

#[test]
fn a_unit_scores_well_keeps_near_its_width_and_is_the_same_after_other_work() {
    let puzzle = official::puzzle(Clues::Five);
    let beam = taught(&puzzle, BeamSettings::default());
    let mut engine = engine(&beam);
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
    let puzzle = official::puzzle(Clues::Five);
    assert!(best_score(&puzzle, &run(&mut engine(&with_absurd_lessons(&puzzle)), 1)) > 0);
}

/// Where there is no GPU, not even an emulated one, it says that it skipped, unless `EII_NEEDS_GPU` is set.
#[cfg(feature = "gpu")]
#[test]
fn a_card_makes_the_layers_of_its_twin() {
    use std::io::Write;

    use super::card::{self, Gpu, GpuError};

    /// The order of a layer is chance on a card, and with it the numbers of ancestors.
    fn told(machine: impl Machine, course: Course) -> Vec<(Vec<u32>, Scouts)> {
        let mut stages = Vec::new();
        watch(machine, course, |counts, mut shown| {
            shown.iter_mut().for_each(|(state, _)| state.ancestor = 0);
            shown.sort_by(|(_, path), (_, other)| path.cmp(other));
            stages.push((counts, shown));
        });
        stages
    }

    let gpu = match Gpu::open(None) {
        Err(GpuError::NoneFound) if std::env::var_os("EII_NEEDS_GPU").is_none() => {
            // Written past the test harness's capture, so that the skip shows.
            return std::io::stderr().write_all(b"skipped: there is no GPU\n").unwrap();
        }
        gpu => gpu.unwrap(),
    };
    let (official, mut rng) = (official::puzzle(Clues::Five), Xoshiro256PlusPlus::seed_from_u64(6));
    let mut beams = vec![(taught(&official, BeamSettings::default()), 12_000), (with_absurd_lessons(&official), 1)];
    for (nth, (width, height)) in SHAPES.into_iter().enumerate() {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), [2, 20, 55][nth % 3], 40);
        beams.push((Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap(), 1));
    }
    for (beam, width) in beams {
        let luck = Luck::draw(&mut rng, 0.1, 20);
        let course = beam.course(&luck, width);
        assert!(told(card::Sweep::new(&gpu), course) == told(plain::Sweep::default(), course), "{:?}", beam.puzzle);
    }
}
