//! The beam against a naive search, against itself on every kernel, and against values from scratch.

use std::collections::HashSet;
use std::ops::ControlFlow;

use eii_constants::{BeamSettings, Lesson};
use eii_format::generate::planted;
use eii_format::official::{self, Clues};
use eii_format::{Board, Goal, Objective, Pin, Puzzle, Region, Scope, Size, VerifiedBoard, cleaned, verify};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cpu::runner::Processor;
use super::pass::Pass;
use super::state::{MoveId, SLIPS, State};
use super::value::lesson::{EPOCHS, lesson_of};
use super::value::noise::Noise;
use super::*;
use crate::search::{Collector, Engine, Failure, Method, Sink, Unit, UnitEnd};

pub const SHAPES: [(usize, usize); 10] =
    [(16, 16), (2, 128), (128, 2), (1, 40), (5, 9), (12, 7), (3, 85), (15, 17), (6, 6), (21, 12)];

pub fn run(beam: &Beam, width: usize) -> Collector {
    let mut found = Collector::default();
    beam.engine().run(&Unit { seed: 7, index: 3, width, nodes: 0 }, &mut found).unwrap();
    found
}

pub fn best_score(puzzle: &Puzzle, found: &Collector) -> u32 {
    let verified = found.boards.iter().map(|board| VerifiedBoard::new(puzzle, board.clone()).unwrap());
    verified
        .inspect(|board| assert_eq!(board.verdict().placed, puzzle.size().cells()))
        .map(|b| b.score())
        .max()
        .unwrap()
}

/// A planted puzzle with up to `pins` pieces pinned wherever they fit the rim, rightly or not.
pub fn random_puzzle(rng: &mut Xoshiro256PlusPlus, size: Size, colours: u8, pins: usize) -> Puzzle {
    let (frame, inner) = (rng.random_range(1..=colours.min(8)), rng.random_range(1..=colours));
    let mut puzzle = planted(size, frame, inner, rng.random()).unwrap().puzzle;
    let wanted = rng.random_range(0..=pins);
    for _ in 0..30 * wanted {
        let [cell, piece] = [(); 2].map(|()| rng.random_range(0..size.cells()));
        let more = puzzle.pins().iter().copied().chain([Pin { cell, piece, turns: rng.random_range(0..4) }]);
        puzzle = puzzle.with_pins(more).ok().filter(|pinned| pinned.pins().len() <= wanted).unwrap_or(puzzle);
    }
    puzzle
}

/// Every full board that keeps the pins and the rim.
pub fn naive_boards(puzzle: &Puzzle) -> HashSet<Board> {
    let is_free = |piece: &usize| puzzle.pins().iter().all(|pin| pin.piece != *piece);
    let (mut unused, mut found) = ((0..puzzle.size().cells()).filter(is_free).collect(), HashSet::new());
    fill(puzzle, &mut puzzle.pinned_board(), &mut unused, &mut found);
    found
}

fn fill(puzzle: &Puzzle, board: &mut Board, unused: &mut Vec<usize>, found: &mut HashSet<Board>) {
    let Some(cell) = board.cells().iter().position(Option::is_none) else {
        found.insert(board.clone());
        return;
    };
    for nth in 0..unused.len() {
        let piece = unused.remove(nth);
        for quad in (0..4).map(|turns| puzzle.pieces()[piece].turned(turns)).filter(|&quad| puzzle.fits_rim(cell, quad))
        {
            board.set(cell, Some(quad));
            fill(puzzle, board, unused, found);
        }
        board.set(cell, None);
        unused.insert(nth, piece);
    }
}

#[test]
fn a_beam_with_room_for_everything_finds_the_boards_of_a_naive_search() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (width, height) in [(1, 1), (1, 5), (4, 1), (2, 2), (2, 4), (3, 2), (3, 3)].into_iter().cycle().take(42) {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), 4, 2);
        let mut expected = naive_boards(&puzzle);
        let keep = expected.iter().map(|board| verify(&puzzle, board).score).max().unwrap().saturating_sub(2);
        expected.retain(|board| verify(&puzzle, board).score >= keep);

        let settings = BeamSettings { first_slip: 0, first_double_slip: 0, ..BeamSettings::default() };
        let mut beam = Beam::new(&puzzle, settings, vec![], None).unwrap();
        beam.keep = Some(keep);
        for kernel in Kernel::available() {
            beam.kernel = kernel;
            assert_eq!(
                run(&beam, 20_000).boards.into_iter().collect::<HashSet<_>>(),
                expected,
                "{kernel} on {puzzle:?}"
            );
        }
    }
}

#[test]
fn all_kernels_give_the_same_full_boards_on_any_shape_with_pins_anywhere() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (nth, (width, height)) in SHAPES.into_iter().cycle().take(30).enumerate() {
        let puzzle = random_puzzle(&mut rng, Size::new(width, height).unwrap(), [2, 20, 55][nth % 3], 40);
        let mut beam = Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap();
        let width = [1, 2, 30, 400][nth % 4];
        beam.kernel = Kernel::PORTABLE;
        let plain = run(&beam, width);
        assert!(best_score(&puzzle, &plain) <= puzzle.size().max_score());
        for kernel in Kernel::available().into_iter().skip(1) {
            beam.kernel = kernel;
            assert_eq!(run(&beam, width), plain, "{kernel} on {puzzle:?}");
        }
    }
}

/// Holds states of one layer, each with its moves, to the plain evaluation of their boards.
pub fn assert_states_are_those_of_their_boards(pass: Pass, states: &[(State, Vec<MoveId>)]) {
    // Pins that clash are no state's slips.
    let (plan, clashes) = (pass.plan, pass.plan.position(&[]).slips);
    let offset = |(state, path): &(State, Vec<MoveId>)| {
        let position = plan.position(path);
        assert_eq!(state.tally[..SLIPS], position.tally[..SLIPS]);
        assert_eq!((state.unused, state.slips() + clashes), (position.unused, position.slips));
        i32::from(state.value) - pass.model.evaluate(plan, pass.terms, pass.settings.first_slip, path)
    };
    let offsets: HashSet<_> = states.iter().step_by(states.len().div_ceil(8)).map(offset).collect();
    assert_eq!(offsets.len(), 1, "after {} steps of {:?}", states[0].1.len(), plan.puzzle());
}

pub fn clean_beam(puzzle: &Puzzle, settings: BeamSettings) -> Beam {
    shipped_beam(&Goal::new(Objective::Clean, puzzle), settings)
}

pub fn shipped_beam(goal: &Goal, settings: BeamSettings) -> Beam {
    let lessons = eii_constants::shipped_for_beam(goal).constants.beam_lessons.unwrap_or_default().lesson;
    Beam::for_goal(goal, settings, lessons, None).unwrap()
}

pub fn without_clashing_pins(puzzle: &Puzzle) -> Puzzle {
    let clean = cleaned(&puzzle.pinned_board(), &[]);
    puzzle.with_pins(puzzle.pins().iter().copied().filter(|pin| clean.cells()[pin.cell].is_some())).unwrap()
}

/// For the score and clean goals, the shipped beams, and untaught ones on every shape with pins anywhere. Then each
/// goal on regions.
pub fn sample_beams() -> Vec<Beam> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let shaped = SHAPES.into_iter().enumerate().map(|(nth, (width, height))| {
        random_puzzle(&mut rng, Size::new(width, height).unwrap(), [2, 20, 55][nth % 3], 40)
    });
    let beams = |puzzle: Puzzle| {
        let lessons = eii_constants::shipped(&puzzle).constants.beam_lessons.unwrap_or_default().lesson;
        let beam = Beam::new(&puzzle, BeamSettings::default(), lessons, None).unwrap();
        [beam, clean_beam(&without_clashing_pins(&puzzle), BeamSettings::for_objective(Objective::Clean))]
    };
    let whole = [Clues::Five, Clues::One].map(official::puzzle).into_iter().chain(shaped).flat_map(beams);
    whole.chain(beams_on_regions()).collect()
}

pub fn beams_on_regions() -> Vec<Beam> {
    let puzzle = official::puzzle(Clues::One);
    let on = |cells| {
        let scope = Scope::new(&puzzle, None, Some(&Region::parse(cells, puzzle.size()).unwrap())).unwrap();
        let goals = [Objective::Score, Objective::Clean, Objective::Linear].map(|it| Goal::new(it, scope.clone()));
        goals.map(|goal| shipped_beam(&goal, BeamSettings::for_objective(goal.objective())))
    };
    ["inner", "frame", "A1-F9,H5-K12", "A-P"].into_iter().flat_map(on).collect()
}

pub fn no_noise() -> Noise {
    Noise::draw(&mut Xoshiro256PlusPlus::seed_from_u64(1), 0.0, 0)
}

#[test]
fn every_kernel_gives_the_values_of_the_plain_evaluation() {
    for (beam, noise) in sample_beams().into_iter().map(|beam| (beam, no_noise())) {
        let pass = beam.pass(&noise, 200);
        for mut processor in Kernel::available().into_iter().map(Processor::new) {
            processor.start(pass).unwrap();
            while !processor.has_ended(pass) {
                let done = processor.done();
                assert!(processor.next_stage(pass, &mut Collector::default()).unwrap().is_continue());
                if processor.done() == done {
                    assert_eq!(beam.goal().objective(), Objective::Linear, "only a scan may end early");
                    break;
                }
                let states: Vec<_> = processor.states().iter().map(|it| (*it, processor.path_to(it))).collect();
                assert_states_are_those_of_their_boards(pass, &states);
            }
        }
    }
}

#[test]
fn a_wide_pass_reports_often_enough_to_be_stopped_within_a_stage() {
    /// Stops at the second report, and counts the nodes until then.
    #[derive(Default)]
    struct Impatient {
        reports: usize,
        nodes: u64,
    }
    impl Sink for Impatient {
        fn floor(&self) -> u32 {
            0
        }
        fn board(&mut self, _: Board) {}
        fn progress(&mut self, nodes_by_depth: &[u64]) -> ControlFlow<()> {
            (self.reports, self.nodes) = (self.reports + 1, self.nodes + nodes_by_depth.iter().sum::<u64>());
            if self.reports < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }
    }
    for passes in [Passes::Streamed, Passes::OnTwin] {
        let (mut beam, mut sink) = (sample_beams().remove(0), Impatient::default());
        beam.passes = passes;
        let end = BeamEngine::new(&beam).run(&Unit { seed: 1, index: 0, width: 1_000_000, nodes: 0 }, &mut sink);
        assert_eq!((end, sink.reports), (Ok(UnitEnd::Stopped), 2));
        assert!(sink.nodes < 200_000, "{}", sink.nodes);
    }
}

#[test]
fn of_two_full_boards_the_better_has_the_higher_value() {
    let beam = sample_beams().remove(0);
    let [poor, good] = [1, 3000].map(|width| beam.evaluate(&run(&beam, width).boards[0]).unwrap());
    assert!(good > poor + 10.0, "{poor}, {good}");
    assert_eq!(beam.evaluate(&Board::empty(Size::OFFICIAL)), None);
}

#[test]
fn bad_arguments_are_errors() {
    let puzzle = planted(Size::new(2, 2).unwrap(), 2, 2, 1).unwrap().puzzle;
    let with_order = |order: &[usize]| Beam::new(&puzzle, BeamSettings::default(), vec![], Some(order.to_vec()));
    for (order, cause) in
        [(&[0, 1, 2, 9][..], "no cell 9"), (&[0, 1, 1, 3], "1 comes twice"), (&[0, 1, 2], "3 is missing")]
    {
        assert!(with_order(order).err().unwrap().to_string().contains(cause));
    }
    let mut beam = with_order(&[0, 1, 2, 3]).unwrap();
    assert!(beam.with(BeamSettings::default(), vec![Lesson { frame: vec![0.0; 1000], ..Lesson::default() }]).is_err());
    let unit = Unit { seed: 1, index: 0, width: usize::MAX, nodes: 0 };
    for passes in [Passes::Streamed, Passes::OnTwin] {
        beam.passes = passes;
        let (mut engine, sink) = (BeamEngine::new(&beam), &mut Collector::default());
        let of_another_size = engine.regrow(&Board::empty(Size::OFFICIAL), 10, &mut unit.rng(), sink);
        assert!(matches!(of_another_size, Err(Failure::BadArgument(_))));
        assert!(matches!(beam.engine().run(&unit, sink), Err(Failure::BadArgument(_))));
    }
}

#[test]
fn a_narrow_beam_scores_well_and_keeps_near_its_width() {
    let puzzle = official::puzzle(Clues::Five);
    let beam = Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap();
    let found = run(&beam, 10_000);
    assert!(best_score(&puzzle, &found) >= 456);
    let fill = found.nodes() as f64 / (10_000 * beam.nodes_per_width()) as f64;
    assert!((0.7..1.2).contains(&fill), "{fill}");
}

#[test]
fn an_order_with_a_cell_between_three_placed_pieces_is_refused() {
    let puzzle = planted(Size::new(3, 3).unwrap(), 2, 2, 1).unwrap().puzzle;
    let frame_first = vec![0, 1, 2, 5, 8, 7, 6, 3, 4];
    let error = Beam::new(&puzzle, BeamSettings::default(), vec![], Some(frame_first)).err();
    assert_eq!(error, Some(OrderError::Crowded("B2".to_owned()).into()));
}

#[test]
fn constants_that_no_file_could_hold_are_refused() {
    let refusal = |settings, lessons| {
        Beam::new(&official::puzzle(Clues::Five), settings, lessons, None).err().map(|error| error.to_string())
    };
    let too_long = Lesson { frame: vec![0.0; Lesson::FRAME + 1], ..Lesson::default() };
    assert!(refusal(BeamSettings::default(), vec![too_long]).unwrap().starts_with("beam_lessons.lesson[0].frame:"));
    let too_wide = BeamSettings { width_share: eii_constants::Curve(vec![(0, 2.0)]), ..BeamSettings::default() };
    assert!(refusal(too_wide, vec![]).unwrap().starts_with("beam.width_share:"));
}

#[test]
fn regrowing_keeps_the_pins_fills_the_holes_and_soon_betters_a_poor_board() {
    let puzzle = official::puzzle(Clues::Five);
    let beam = Beam::new(&puzzle, BeamSettings::default(), vec![], None).unwrap();
    let mut board = run(&beam, 20).boards.remove(0);
    let poor = verify(&puzzle, &board).score;
    board.set(0, None);
    let (mut engine, mut rng) = (BeamEngine::new(&beam), Xoshiro256PlusPlus::seed_from_u64(3));
    let regrow = |_| engine.regrow(&board, 1000, &mut rng, &mut Collector::default()).unwrap().unwrap();
    assert!(best_score(&puzzle, &Collector { boards: (0..6).map(regrow).collect(), ..Collector::default() }) > poor);
}

#[test]
fn learning_mends_a_value_whose_colour_term_is_far_too_weak() {
    let puzzle = official::puzzle(Clues::Five);
    let lessons = vec![Lesson { inner: vec![-0.8], frame: vec![-0.8], ..Lesson::default() }];
    let mut beam = Beam::new(&puzzle, BeamSettings::default(), lessons, None).unwrap();
    let units = |seed| (0..100).map(move |index| Unit { seed, index, width: 300, nodes: 0 });
    let total_score = |beam: &Beam| {
        let score = |unit| {
            let mut found = Collector::default();
            beam.engine().run(&unit, &mut found).unwrap();
            best_score(&puzzle, &found)
        };
        units(0).take(20).map(score).sum::<u32>()
    };
    let before = total_score(&beam);
    let mut evidence = Evidence::default();
    for round in 1..=2 {
        units(round)
            .flat_map(|unit| BeamEngine::new(&beam).observe(&unit, &mut Collector::default()).unwrap())
            .for_each(|seen| evidence.add(&seen));
        beam = beam.with(beam.settings().clone(), beam.learned(&mut evidence, 0.8)).unwrap();
    }
    let after = total_score(&beam);
    assert!(after >= before + 20, "{before}, then {after}");
}

#[test]
fn a_scan_is_learned_from_as_far_as_a_good_one_goes() {
    let goal = Goal::new(Objective::Linear, Scope::from(&official::puzzle(Clues::One)));
    let beam = Beam::for_goal(&goal, BeamSettings::for_objective(Objective::Linear), Vec::new(), None).unwrap();
    let (unit, mut engine) = (Unit { seed: 1, index: 0, width: 100, nodes: 0 }, BeamEngine::new(&beam));
    let [mut run, mut observed] = [(); 2].map(|()| Collector::default());
    engine.run(&unit, &mut run).unwrap();
    engine.observe(&unit, &mut observed).unwrap();
    let reached = |found: Collector| found.nodes_by_depth.iter().rposition(|&nodes| nodes > 0).unwrap() + 1;
    assert!(reached(run) < 210);
    assert_eq!(reached(observed), 232);
}

#[test]
fn a_scans_last_row_is_tried_from_both_ends() {
    let goal = Goal::new(Objective::Linear, Scope::from(&official::puzzle(Clues::One)));
    let beam = shipped_beam(&goal, BeamSettings::for_objective(Objective::Linear));
    let mut bettered = 0;
    for index in 0..30 {
        let mut found = Collector::default();
        BeamEngine::new(&beam).run(&Unit { seed: 1, index, width: 500, nodes: 0 }, &mut found).unwrap();
        let scans = Vec::from_iter(found.boards.iter().map(|it| eii_format::longest_scan(it, &goal.scope().region())));
        if let [first, second] = &scans[..] {
            assert!(second.len() > first.len() && verify(goal.puzzle(), &found.boards[1]).valid());
            bettered += usize::from(first.get(15) == second.first());
        }
    }
    assert!(bettered >= 3, "{bettered}");
}

#[test]
fn lessons_to_run_out_colours_give_the_value_of_that_setting() {
    let (puzzle, run_out) = (official::puzzle(Clues::Five), vec![5, 7, 9, 20]);
    let usual = Beam::new(&puzzle, BeamSettings::default(), Vec::new(), None).unwrap();
    let taught = usual.with(BeamSettings::default(), usual.lessons_to_run_out(&run_out)).unwrap();
    let set = usual.with(BeamSettings { run_out, ..BeamSettings::default() }, Vec::new()).unwrap();
    let weights = |beam: &Beam| beam.pass(&Noise::NONE, 1).model.valuations[2].weights.pieces;
    let gap = |beam: &Beam| weights(beam).iter().zip(weights(&set)).map(|(a, b)| a.abs_diff(b)).max().unwrap();
    assert!(gap(&taught) <= 1 && gap(&usual) > 32);
}

#[test]
fn the_most_absurd_lessons_still_give_a_full_board() {
    let (puzzle, mut rng) = (official::puzzle(Clues::Five), Xoshiro256PlusPlus::seed_from_u64(4));
    for _ in 0..6 {
        let mut lesson = |depth| {
            let vector = std::array::from_fn(|_| if rng.random() { Lesson::LIMIT } else { -Lesson::LIMIT });
            lesson_of(&vector, depth, 256)
        };
        let beam = Beam::new(&puzzle, BeamSettings::default(), EPOCHS.map(&mut lesson).to_vec(), None).unwrap();
        assert!([50, 6000].into_iter().all(|width| best_score(&puzzle, &run(&beam, width)) > 0));
    }
}
