//! What has gone wrong for people who run solvers.

use eii_format::generate::planted;
use eii_format::official::{self, CLUES, Clues};
use eii_format::{Board, Side, Size};
use serde_json::{Value, json};

use super::{foreign_list, link, official_board, piece_list};
use crate::support::Scratch;

fn problems(found: &Value) -> Vec<&str> {
    found["problems"].as_array().unwrap().iter().map(|problem| problem.as_str().unwrap()).collect()
}

#[test]
fn repeated_and_missing_pieces_are_named_256_included() {
    let (last, mut board) = (official::pieces()[255], official_board());
    let home = board.placed().find(|(_, quad)| quad.canonical() == last).unwrap().0;
    let verified = |board: &Board| Scratch::new().run(&["verify", &link(board), "--json"]).with_status(1).json();
    let mut without = board.clone();
    without.set(home, board.cells()[17]);
    assert_eq!(problems(&verified(&without)), ["piece 61 is repeated, on B2, O15", "piece 256 is missing"]);
    (17..21).for_each(|cell| board.set(cell, Some(last)));
    let found = verified(&board);
    assert_eq!(found["valid"], false);
    assert_eq!(problems(&found)[0], "piece 256 is repeated, on B2, B3, B4, B5, O15");
    assert_eq!(problems(&found)[1..], [61, 62, 63, 64].map(|piece| format!("piece {piece} is missing")));
}

#[test]
fn a_480_of_pieces_that_do_not_exist_is_no_solution() {
    let (scratch, fake) = (Scratch::new(), planted(Size::OFFICIAL, 5, 17, 1).unwrap().solution);
    scratch.write("link", link(&fake));
    scratch.eii("convert link --to editor --out model").with_status(1);
    for file in ["link", "model"] {
        let found = scratch.run(&["verify", file, "--json"]).with_status(1).json();
        assert_eq!([&found["score"], &found["valid"], &found["solution"]], [&json!(480), &json!(false), &json!(false)]);
        let text = scratch.run(&["verify", file]).with_status(1).stdout;
        assert!(text.contains("480/480, no clue, INVALID") && !text.contains("solution"), "{text}");
    }
}

#[test]
fn a_perfect_board_from_two_boxes_is_no_solution() {
    // With one colour in the frame and one inside, the board is three kinds of piece, many times over.
    let scratch = Scratch::new();
    let plain = planted(Size::new(4, 4).unwrap(), 1, 1, 1).unwrap().solution;
    let mut owned = plain.clone();
    for (cell, side) in [(5, Side::Right), (6, Side::Left)] {
        let mut quad = owned.cells()[cell].unwrap();
        quad.0[side as usize] = 3;
        owned.set(cell, Some(quad));
    }
    scratch.write("box", link(&owned));
    let found = scratch.run(&["verify", &link(&plain), "--puzzle", "box", "--json"]).with_status(1).json();
    assert_eq!([&found["score"], &found["solution"]], [&json!(24), &json!(false)]);
    assert!(problems(&found)[0].contains("is repeated"));
}

#[test]
fn a_piece_file_is_recognised_and_one_changed_digit_is_found() {
    let scratch = Scratch::new();
    scratch.write("sound", foreign_list());
    scratch.write("damaged", foreign_list().replacen("4 2 1 1\n", "4 2 1 7\n", 1));
    crate::support::golden!("check_foreign", scratch.eii("check sound").with_status(0).stdout);
    let found = scratch.eii("check damaged --json").with_status(1).json();
    assert_eq!(found["official"], false);
    assert_eq!(
        problems(&found),
        ["piece 1 (line 1) is not in the official set: its right side (fourth colour) is 7 and should probably be 1"]
    );
    assert!(scratch.eii("convert damaged --to json").with_status(2).stderr.contains("--as-written"));
    scratch.eii("convert damaged --to json --as-written --sides udlr").with_status(0);
}

#[test]
fn a_turned_clue_is_told_from_an_absent_one() {
    let (scratch, puzzle) = (Scratch::new(), official::puzzle(Clues::Five));
    for (nth, clue) in CLUES.into_iter().enumerate() {
        for (turns, state) in [(Some(1), "turned"), (Some(2), "turned"), (Some(3), "turned"), (None, "absent")] {
            let mut board = puzzle.pinned_board();
            board.set(clue.cell, turns.map(|turns| puzzle.pinned_quad(clue).turned(turns)));
            let found = scratch.run(&["verify", &link(&board), "--json"]).with_status(0).json();
            let told = &found["clue_states"][nth];
            assert_eq!(
                [&found["clues"], &told["state"], &told["turns_off"]],
                [&json!(4), &json!(state), &json!(turns.unwrap_or(0))]
            );
        }
    }
    let grid = scratch.eii("convert --clues none --pin 139@I8/1 --to grid").with_status(0);
    assert!(grid.stderr.contains("differs from the official clue, 139@I8/0, by a quarter turn"));
    assert!(scratch.run_with_input(&["verify", "-"], grid.stdout).stdout.contains("clue 139 on I8: turned"));
}

#[test]
fn numbers_mean_the_lines_of_the_users_own_file() {
    let scratch = Scratch::new();
    scratch.write("mine", foreign_list());
    scratch.write("board", link(&official_board()));
    let found = scratch.eii("verify board --puzzle mine --json").with_status(0).json();
    assert_eq!([&found["clues"], &found["clue_states"][0]["piece"]], [5, 257 - 139]);
    let url = found["url"].as_str().unwrap();
    assert!(url.contains("puzzle=Eternity2_renumbered") && url.contains("&board_pieces=256"), "{url}");
    assert!(scratch.run(&["verify", url]).with_status(0).stderr.contains("not in this puzzle's numbering"));
    let grid = scratch.eii("convert board --puzzle mine --to grid").with_status(0);
    assert!(grid.stdout.starts_with("256/1") && grid.stderr.contains("those of your piece file"), "{grid:?}");
    assert_eq!(scratch.eii("convert mine --clues one --to pins").stdout, "118@I8/0\n");
}

#[test]
fn people_read_139_for_the_starter() {
    let scratch = Scratch::new();
    scratch.eii("convert --clues one --to json --out starter").with_status(0);
    for line in ["verify starter", "check starter", "show starter --numbers", "convert starter --to grid"] {
        let text = scratch.eii(line).with_status(0).stdout;
        assert!(text.contains("139") && !text.contains("138"), "{text}");
    }
}

#[test]
fn separators_and_mail_change_nothing() {
    let (scratch, list) = (Scratch::new(), piece_list(&official::puzzle(Clues::None)));
    for separator in ["\t", ",", ";"] {
        let saved = list.replace(' ', separator).replace('\n', "\r\n");
        assert_eq!(
            scratch.run_with_input(&["convert", "-", "--to", "pieces"], saved.trim_end()).with_status(0).stdout,
            list
        );
    }
    let link = link(&official_board());
    let mail: String =
        link.as_bytes().chunks(72).map(|line| format!("> {}\r\n", String::from_utf8_lossy(line))).collect();
    assert_eq!(
        scratch.run_with_input(&["verify", "-"], mail.clone()).with_status(0).stdout,
        scratch.run(&["verify", &link]).stdout
    );
    scratch.run(&["verify", &mail]).with_status(0);
}
