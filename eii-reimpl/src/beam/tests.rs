//! The beam against a naive search, against itself on every kernel, and against values from scratch.

use std::collections::HashSet;

use eii_constants::Curve;
use eii_format::generate::planted;
use eii_format::official::{self, Clues};
use eii_format::{Board, Pin, Side, Size, VerifiedBoard, verify};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::sweep::Sweep;
use super::*;
use crate::search::{Collector, Unit};

pub const SHAPES: [(usize, usize); 10] =
    [(16, 16), (2, 128), (128, 2), (1, 40), (5, 9), (12, 7), (3, 85), (15, 17), (6, 6), (21, 12)];

fn run(beam: &Beam, width: usize) -> Collector {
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

/// The tallies of a partial board, from scratch.
pub fn tally_of(puzzle: &Puzzle, tallies: &Tallies, board: &Board) -> [u16; state::TALLIES] {
    let placed: Vec<_> = verify(puzzle, board).placements.iter().flatten().map(|at| at.piece).collect();
    let unused = (0..puzzle.pieces().len()).filter(|piece| !placed.contains(piece)).map(|piece| puzzle.pieces()[piece]);
    let faces_empty =
        |cell, side| puzzle.size().neighbour(cell, side).is_some_and(|next| board.cells()[next].is_none());
    let open = board.placed().flat_map(|(cell, quad)| {
        Side::ALL.into_iter().filter(move |&side| faces_empty(cell, side)).map(move |side| tallies.label(quad, side))
    });
    let mut tally = tallies.count(unused, open);
    let joins = puzzle.size().joins().filter(|&(a, _, b)| board.cells()[a].and(board.cells()[b]).is_some()).count();
    tally[state::SLIPS] = joins as u16 - verify(puzzle, board).score as u16;
    tally
}

#[test]
fn values_and_tallies_equal_those_worked_out_from_the_board() {
    let puzzle = official::puzzle(Clues::Five);
    let settings = BeamSettings { lookahead: 0.0, ..BeamSettings::default() };
    let lessons = eii_constants::shipped(&puzzle).constants.beam_lessons.unwrap().lesson;
    let beam = Beam::new(&puzzle, settings, lessons, None).unwrap();
    let (plan, mut sweep) = (&beam.plan, Sweep::new(beam.kernel));
    let luck = Luck::draw(&mut Xoshiro256PlusPlus::seed_from_u64(1), 0.0, 0);
    let course = beam.course(&luck, 300);
    sweep.start(course).unwrap();
    for steps in [40, 131, 200, 230, 249] {
        assert!(sweep.advance(course, steps, &mut Collector::default()).unwrap().is_continue());
        let valuation = &beam.valuations[valuation::epoch_of(plan.steps[steps - 1].depth)].0;
        let (whole, mut offsets) = (Revaluation::new(&plan.tallies, None, valuation), HashSet::new());
        for state in sweep.states() {
            assert_eq!(state.tally, tally_of(&puzzle, &plan.tallies, &sweep.board(plan, state)));
            offsets.insert(i32::from(state.value) - whole.of(state) + valuation.slip * i32::from(state.slips()));
        }
        assert_eq!(offsets.len(), 1, "after {steps} steps");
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
fn lessons_raise_the_scores_of_a_value_that_slips_too_cheaply() {
    let puzzle = official::puzzle(Clues::Five);
    let settings = BeamSettings { slip_cost: Curve(vec![(0, 1.5)]), ..BeamSettings::default() };
    let mut beam = Beam::new(&puzzle, settings, vec![], None).unwrap();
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
    for round in 1..=2 {
        let mut evidence = Evidence::default();
        units(round)
            .flat_map(|unit| BeamEngine::new(&beam).observe(&unit).unwrap())
            .for_each(|seen| evidence.add(&seen));
        beam.learn(evidence, 0.8);
    }
    let after = total_score(&beam);
    assert!(after >= before + 20, "{before}, then {after}");
}

#[test]
fn the_most_absurd_lessons_still_give_a_full_board() {
    let (puzzle, mut rng) = (official::puzzle(Clues::Five), Xoshiro256PlusPlus::seed_from_u64(4));
    for _ in 0..6 {
        let mut lesson = |depth| {
            let vector = std::array::from_fn(|_| if rng.random() { Lesson::LIMIT } else { -Lesson::LIMIT });
            features::lesson_of(&vector, depth, 256)
        };
        let beam =
            Beam::new(&puzzle, BeamSettings::default(), valuation::EPOCHS.map(&mut lesson).to_vec(), None).unwrap();
        assert!(best_score(&puzzle, &run(&beam, 50)) > 0);
    }
}
