//! Other people's side orders, palettes, numberings and rotations.

use eii_format::formats::{Choices, Format, PuzzleFile, bucas};
use eii_format::official::{self, Clues};
use eii_format::{Board, Puzzle, Quad, Size, verify};
use proptest::prelude::*;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::support::*;

/// The official set in a random palette, side order and numbering, each piece any way up.
struct Disguise {
    rows: Vec<[i64; 4]>,
    /// The official piece of each row.
    pieces: Vec<usize>,
    palette: Vec<i64>,
}

fn disguise(seed: u64) -> Disguise {
    let mut rng = rng(seed);
    let (mut palette, mut columns, mut pieces): (Vec<i64>, _, Vec<_>) =
        ((0..40).collect(), [0, 1, 2, 3], (0..256).collect());
    palette.shuffle(&mut rng);
    palette.truncate(23);
    columns.shuffle(&mut rng);
    pieces.shuffle(&mut rng);
    let quads = pieces.iter().map(|&piece| official::pieces()[piece].turned(rng.random_range(0..4)));
    let rows = quads.map(|quad| columns.map(|column| palette[usize::from(quad.0[column])])).collect();
    Disguise { rows, pieces, palette }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn any_disguise_of_the_official_set_is_recognised(seed: u64) {
        let theirs = disguise(seed);
        let report = check(&list_text(theirs.rows));
        prop_assert!(report.official && report.problems.is_empty());
        let puzzle = report.file.unwrap().puzzle;
        for (quad, &piece) in puzzle.pieces().iter().zip(&theirs.pieces) {
            prop_assert_eq!(quad.canonical(), official::pieces()[piece]);
        }
    }

    #[test]
    fn one_wrong_number_is_reported_with_its_line(seed: u64, row in 0..256usize, column in 0..4usize, wrong in 0..45i64) {
        let mut rows = disguise(seed).rows;
        let right = std::mem::replace(&mut rows[row][column], wrong);
        prop_assume!(right != wrong);
        let report = check(&list_text(rows));
        prop_assert!(!report.official && report.file.is_none());
        let [problem] = &report.problems[..] else { panic!("{:?}", report.problems) };
        let (line, mend) = (format!("(line {})", row + 1), format!("is {wrong} and should probably be {right}"));
        prop_assert!(problem.contains(&line), "{}", problem);
        // A mistake that makes a copy of another piece could be on either line.
        prop_assert!(problem.contains(&mend) || problem.contains("repeats"), "{}", problem);
    }

    #[test]
    fn a_dozen_wrong_numbers_do_not_hide_the_set(seed: u64) {
        let (Disguise { mut rows, palette, .. }, mut rng) = (disguise(seed), rng(seed));
        for row in rows.iter_mut().step_by(22) {
            let column = rng.random_range(0..4);
            row[column] = *palette.iter().cycle().skip(rng.random_range(0..23)).find(|&&colour| colour != row[column]).unwrap();
        }
        let problems = check(&list_text(rows)).problems;
        let is_named = |row: &usize| problems.iter().any(|problem| problem.contains(&format!("(line {})", row + 1)));
        // One mistake can turn a piece into the very one that another mistake spoilt.
        prop_assert!(problems.len() <= 12 && (0..256).step_by(22).filter(is_named).count() >= 11, "{:#?}", problems);
    }
}

#[test]
fn sets_like_the_official_one_are_not_taken_for_it() {
    for seed in 0..20 {
        let puzzle = eii_format::generate::planted(Size::OFFICIAL, 5, 17, seed).unwrap().puzzle;
        let report = check(&write(Format::Pieces, &puzzle, None));
        assert!(report.convention.is_none() && report.problems.is_empty());
    }
}

fn official_rows() -> Vec<[u8; 4]> {
    official::pieces().iter().map(|quad| quad.0).collect()
}

#[test]
fn a_lost_line_and_a_doubled_line_are_named() {
    let mut rows = official_rows();
    rows.remove(138);
    assert_eq!(check(&list_text(rows)).problems, ["official piece 139 is missing; this file would write it 8 9 9 12"]);
    let mut rows = official_rows();
    rows.push(rows[4]);
    assert_eq!(check(&list_text(rows)).problems, ["piece 257 (line 257) repeats piece 5 (line 5)"]);
}

fn flipped(Quad([up, right, down, left]): Quad) -> Quad {
    Quad([up, left, down, right])
}

#[test]
fn a_mirrored_file_and_its_boards_become_the_real_ones() {
    let real = official::puzzle(Clues::Five);
    let mirror =
        Puzzle::new("mirror", Size::OFFICIAL, real.pieces().iter().map(|&quad| flipped(quad)).collect()).unwrap();
    let mirrored = |board: &Board| Board::from_fn(Size::OFFICIAL, |cell| board.cells()[cell ^ 15].map(flipped));
    let json = write(Format::Json, &mirror, Some(&mirrored(&real.pinned_board())));
    assert!(check(&json).convention.unwrap().mirrored);
    let file = read_puzzle(&json).unwrap();
    assert_eq!((file.puzzle.pieces(), file.puzzle.pins()), (real.pieces(), real.pins()));
    let board = official_board(1);
    for format in [Format::Bucas, Format::Grid] {
        assert_eq!(
            read_board(write(format, &mirror, Some(&mirrored(&board))), Some(&file)).unwrap(),
            board,
            "{format}"
        );
    }
    let alone = read_board(write(Format::Bucas, &mirror, Some(&mirrored(&board))), None).unwrap();
    assert!(!verify(&real, &alone).valid());
}

#[test]
fn a_link_reads_in_any_palette_named_or_not() {
    let (puzzle, board) = (official::puzzle(Clues::None), official_board(2));
    let palettes = [
        ("jblackwood", b"abjrfncksgodlthpemuiqvw"),
        ("marie", b"abjrfncksgodlthpemuiqvw"),
        ("jef", b"aiqwemhpvdlgouckfntbjsr"),
        ("unheard_of", b"awvutsrqponmlkjihgfedcb"),
    ];
    for (name, letters) in palettes {
        let theirs = Board::from_fn(board.size(), |cell| {
            board.cells()[cell].map(|quad| Quad(quad.0.map(|c| letters[usize::from(c)] - b'a')))
        });
        let link = bucas::link("theirs", &theirs, &verify(&puzzle, &board));
        for text in [format!("{link}&motifs_order={name}"), link] {
            assert_eq!(read_board(text, None).unwrap(), board, "{name}");
        }
    }
}

#[test]
fn a_grid_reads_in_any_rotation_and_from_either_first_number() {
    let (puzzle, board) = (official::puzzle(Clues::None), official_board(3));
    let placements: Vec<_> = verify(&puzzle, &board).placements.into_iter().flatten().collect();
    for (first, zero, direction) in (0..16).map(|nth| (nth / 8, nth as u8 % 4, [1, 3][nth / 4 % 2])) {
        let words: Vec<_> =
            placements.iter().map(|at| format!("{}/{}", at.piece + first, (at.turns * direction + zero) % 4)).collect();
        let grid: String = words.chunks(16).map(|row| row.join(" ") + "\n").collect();
        assert_eq!(read_board(grid, None).unwrap(), board, "{first} {zero} {direction}");
    }
}

#[test]
fn an_official_grid_is_not_misread_by_a_shuffled_file() {
    let file = read_puzzle(list_text(disguise(4).rows)).unwrap();
    let board = official_board(4);
    for puzzle in [&official::puzzle(Clues::None), &file.puzzle] {
        assert_eq!(read_board(write(Format::Grid, puzzle, Some(&board)), Some(&file)).unwrap(), board);
    }
}

#[test]
fn the_rotation_code_of_hints_comes_from_the_clues_or_from_the_user() {
    let five = "5\n139 8 9 1\n208 3 3 2\n255 14 3 2\n181 3 14 2\n249 14 14 3\n";
    assert_eq!(read_puzzle(five).unwrap().puzzle, official::puzzle(Clues::Five));
    let inner = "1\n100 5 6 1\n";
    assert!(read_puzzle(inner).unwrap_err().to_string().contains("--rotation"));
    let choices = Choices { rotation: Some("2".parse().unwrap()), ..Choices::default() };
    let puzzle = document(inner, &choices).unwrap().puzzle(&mut Vec::new()).unwrap().puzzle;
    assert_eq!(puzzle.pins()[0].to_text(Size::OFFICIAL), "100@F5/3");
}

#[test]
fn another_set_is_read_in_the_one_way_that_makes_a_frame() {
    let made = generated(7, 5, 5);
    let pieces = || made.puzzle.pieces().iter().map(|quad| quad.0.map(i64::from));
    let reads_as_made = |text: String| {
        let file: PuzzleFile = read_puzzle(text).unwrap();
        assert_eq!((file.puzzle.size(), file.puzzle.pieces()), (made.puzzle.size(), made.puzzle.pieces()));
    };
    reads_as_made(list_text(pieces().map(|[up, right, down, left]| [up, down, left, right])));
    reads_as_made(list_text(pieces().map(|row| row.map(|colour| colour - 1))));
    reads_as_made(list_text(pieces().map(|row| row.map(|colour| if colour == 0 { 255 } else { colour }))));
    reads_as_made(
        "West,North,South,East\n".to_owned()
            + &list_text(pieces().map(|[up, right, down, left]| [left, up, down, right])),
    );
    let numbered: Vec<_> = list_text(pieces()).lines().zip(1..).map(|(line, id)| format!("{id} {line}\n")).collect();
    reads_as_made(numbered.into_iter().rev().collect());
}

#[test]
fn a_damaged_set_of_another_puzzle_is_not_sound() {
    let mut rows: Vec<_> = generated(6, 6, 6).puzzle.pieces().iter().map(|quad| quad.0).collect();
    let inner = rows.iter().position(|row| !row.contains(&0)).unwrap();
    rows[inner][0] = 1;
    let problems = check(&list_text(rows.clone())).problems;
    assert!(problems.len() == 1 && problems[0].contains("colours 1 and"), "{problems:?}");
    rows[inner][0] = 0;
    let report = check(&list_text(rows));
    assert!(report.file.is_none() && report.problems[0].contains("17 with one"), "{:?}", report.problems);
}
