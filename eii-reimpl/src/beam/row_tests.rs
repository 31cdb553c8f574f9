//! Whole rows against the stream and the plain evaluation, and the second ending.

use std::collections::BTreeSet;

use eii_constants::{BeamSettings, Curve};
use eii_format::generate::planted;
use eii_format::official::{self, Clues};
use eii_format::{Board, Goal, Objective, Region, Scope, Size, verify};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cpu::runner::Processor;
use super::ending::LEAST_WIDTH;
use super::pass::{Pass, Runner};
use super::state::MoveId;
use super::tests::{
    assert_states_are_those_of_their_boards, no_noise, random_puzzle, sample_beams, shipped_beam, without_clashing_pins,
};
use super::{Beam, Kernel};
use crate::search::{Collector, Method, Unit};

fn official_beam(objective: Objective, clues: Clues) -> Beam {
    shipped_beam(&Goal::new(objective, Scope::from(&official::puzzle(clues))), BeamSettings::for_objective(objective))
}

/// Makes stages until that many steps are made or the pass ends, and counts the stages.
fn go_to(processor: &mut Processor, pass: Pass, step: usize) -> usize {
    let mut stages = 0;
    while processor.done() < step && !processor.has_ended(pass) {
        assert!(processor.next_stage(pass, &mut Collector::default()).unwrap().is_continue());
        stages += 1;
    }
    stages
}

#[test]
fn a_row_with_room_for_everything_gives_the_states_of_the_stream() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let puzzles = [(12, 12), (11, 13), (13, 13)].into_iter().cycle().take(12).map(|(width, height)| {
        without_clashing_pins(&random_puzzle(&mut rng, Size::new(width, height).unwrap(), 17, 3))
    });
    let official = official::puzzle(Clues::One);
    let inner = Scope::new(&official, None, Some(&Region::parse("inner", official.size()).unwrap())).unwrap();
    let mut compared = 0;
    for scope in puzzles.chain([official, official::puzzle(Clues::Five)]).map(Scope::from).chain([inner]) {
        let beam = shipped_beam(&Goal::new(Objective::Linear, scope), BeamSettings::default());
        let (noise, roomy) = (no_noise(), 300_000);
        let narrow = beam.pass(&noise, 5000);
        // Only late rows have few enough fillings.
        for row in narrow.rows().filter(|row| 5 * row.start >= 3 * beam.plan.steps.len()).take(2) {
            let paths = |kernel, by_rows| {
                let mut processor = Processor::new(kernel);
                processor.start(narrow).unwrap();
                go_to(&mut processor, Pass { by_rows: false, fork: Some(row.start), ..narrow }, row.start);
                let wide = Pass { width: roomy, by_rows, fork: Some(row.end), ..narrow };
                let wide = Pass {
                    settings: &BeamSettings { width_share: Curve(vec![(0, 1.0)]), ..BeamSettings::default() },
                    ..wide
                };
                let stages = go_to(&mut processor, wide, row.end);
                let is_whole = processor.done() == row.end && (stages == 1) == by_rows;
                let paths = processor.states().iter().map(|state| processor.path_to(state));
                (is_whole && processor.states().len() < roomy / 20).then(|| paths.collect::<BTreeSet<Vec<MoveId>>>())
            };
            let Some(expected) = paths(Kernel::fastest(), false) else { continue };
            for kernel in Kernel::available() {
                let Some(found) = paths(kernel, true) else { continue };
                assert!(found == expected, "{kernel} in the row {row:?} of {:?}", beam.goal().puzzle());
                compared += usize::from(kernel == Kernel::PORTABLE);
            }
        }
    }
    assert!(compared >= 6, "{compared}");
}

#[test]
fn every_kernel_lays_the_same_rows_with_the_values_of_the_plain_evaluation() {
    let mut laid = 0;
    for (beam, noise) in sample_beams().into_iter().map(|beam| (beam, no_noise())) {
        let pass = Pass { fork: beam.ending(LEAST_WIDTH).map(|ending| ending.fork), ..beam.pass(&noise, 6000) };
        let mut processors = Vec::from_iter(Kernel::available().into_iter().map(Processor::new));
        processors.iter_mut().for_each(|processor| processor.start(pass).unwrap());
        for row in pass.rows() {
            let stages = processors.iter_mut().map(|it| (go_to(it, pass, row.start), go_to(it, pass, row.end)).1);
            laid += usize::from(stages.max() == Some(1));
            let plain = &processors[0];
            assert!(processors.iter().all(|it| it.states() == plain.states()), "{row:?} of {:?}", pass.plan.puzzle());
            let states = Vec::from_iter(plain.states().iter().step_by(50).map(|it| (*it, plain.path_to(it))));
            assert_states_are_those_of_their_boards(pass, &states);
        }
    }
    assert!(laid >= 80, "{laid}");
}

#[test]
fn whole_rows_keep_far_more_of_the_states_that_go_far() {
    let (beam, noise) = (official_beam(Objective::Linear, Clues::One), no_noise());
    let at_192 = |by_rows| {
        let (pass, mut processor) = (Pass { by_rows, ..beam.pass(&noise, 30_000) }, Processor::new(beam.kernel));
        processor.start(pass).unwrap();
        go_to(&mut processor, Pass { fork: Some(191), ..pass }, 191);
        processor.states().len()
    };
    let [by_cells, by_rows] = [false, true].map(at_192);
    assert!(by_rows > 2 * by_cells, "{by_rows} against {by_cells}");
}

/// The stages that a pass takes through each row.
fn stages_by_row(beam: &Beam, width: usize) -> Vec<usize> {
    let noise = no_noise();
    let (pass, mut processor) = (beam.pass(&noise, width), Processor::new(beam.kernel));
    processor.start(pass).unwrap();
    pass.rows().map(|row| (go_to(&mut processor, pass, row.start), go_to(&mut processor, pass, row.end)).1).collect()
}

#[test]
fn a_row_is_left_to_the_stream_where_its_fillings_need_pieces_twice_or_need_slips() {
    let puzzle = planted(Size::new(16, 4).unwrap(), 2, 5, 1).unwrap().puzzle;
    let goal = Goal::new(Objective::Linear, Scope::from(&puzzle));
    let few_colours = Beam::for_goal(&goal, BeamSettings::default(), Vec::new(), Some((0..64).collect())).unwrap();
    assert!(stages_by_row(&few_colours, 8000)[2] > 1);

    let goal = Goal::from(official::puzzle(Clues::One));
    let no_teeth = shipped_beam(&goal, BeamSettings { teeth: 0, first_slip: 0, ..BeamSettings::default() });
    let stages = stages_by_row(&no_teeth, 10_000);
    assert!(stages[2..11] == [1; 9] && stages[12..].iter().all(|&stages| stages > 1), "{stages:?}");
}

#[test]
fn the_second_ending_has_the_values_of_the_plain_evaluation() {
    for objective in [Objective::Score, Objective::Clean] {
        let (beam, noise) = (official_beam(objective, Clues::One), no_noise());
        let (ending, sink) = (beam.ending(LEAST_WIDTH).unwrap(), &mut Collector::default());
        let (pass, mut processor) =
            (Pass { fork: Some(ending.fork), ..beam.pass(&noise, 300) }, Processor::new(beam.kernel));
        assert_eq!(ending.fork + 1, 16 * (16 - beam.settings.teeth));
        processor.run(pass, sink).unwrap();
        processor.end_again((pass, ending), None, sink).unwrap();
        let states = Vec::from_iter(processor.states().iter().map(|it| (*it, processor.path_to(it))));
        assert_states_are_those_of_their_boards(Pass { plan: &ending.plan, terms: &ending.terms, ..pass }, &states);
    }
}

#[test]
fn the_two_endings_leave_their_holes_at_opposite_ends() {
    for clues in [Clues::One, Clues::Five] {
        let beam = official_beam(Objective::Clean, clues);
        let last_cells =
            [&beam.plan, &beam.ending(LEAST_WIDTH).unwrap().plan].map(|plan| plan.steps.last().unwrap().cell);
        let mut lead = [0; 2];
        for index in 0..4 {
            let mut found = Collector::default();
            beam.engine().run(&Unit { seed: 1, index, width: LEAST_WIDTH, nodes: 0 }, &mut found).unwrap();
            let distance = |board: &Board, to: usize| {
                let holes = (0..256).filter(|&cell| board.cells()[cell].is_none());
                holes.map(|cell| ((cell % 16).abs_diff(to % 16) + (cell / 16).abs_diff(to / 16)) as i32).sum::<i32>()
            };
            assert_eq!(found.boards.len(), 2);
            for (nth, board) in found.boards.iter().enumerate() {
                assert!(verify(beam.goal().puzzle(), board).valid() && beam.goal().merit(board) > 240);
                lead[nth] += distance(board, last_cells[1 - nth]) - distance(board, last_cells[nth]);
            }
        }
        assert!(lead.iter().all(|&lead| lead > 40), "{lead:?}");
    }
}
