use eii_format::formats::eii;
use serde_json::json;

use crate::support::{Scratch, golden, shared_data};

const BOARDS: &str = include_str!("../../../../eii-format/tests/foreign/boards.eii");

/// The boards of an .eii text as 16-bit words under a mask, bottom row first, each after a heading.
fn foreign(own: &str) -> Vec<u8> {
    let record = |record: eii::Record| {
        let rows: Vec<_> = record.board.verdict().placements.chunks(16).rev().flatten().flatten().copied().collect();
        let words =
            rows.into_iter().flat_map(|placed| (placed.piece as u16 * 4 + u16::from(placed.turns)).to_le_bytes());
        b"RES".iter().copied().chain(words).map(|byte| byte ^ 0x21)
    };
    eii::read(own).unwrap().flatten().flat_map(record).collect()
}

#[test]
fn own_files_are_read_up_to_a_torn_end_however_they_were_saved() {
    let scratch = Scratch::new();
    let torn = BOARDS[..BOARDS.len() - 200].replace('\n', "\r\n");
    scratch.write("a.eii", BOARDS);
    scratch.write("b.eii", format!("\u{feff}{torn}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let listing = scratch.eii("decode . --json").with_status(0).json();
    let urls: Vec<_> = listing["boards"].as_array().unwrap().iter().map(|board| &board["url"]).collect();
    assert!(urls.len() == 3 && urls[0] == urls[2] && urls[0] != urls[1]);
    assert!(listing["problems"][0].as_str().unwrap().contains("cut short"));
    scratch.write("newer.eii", "eii-boards 99\n");
    assert!(scratch.eii("decode newer.eii").with_status(2).stderr.contains("version 99"));
}

#[test]
fn a_foreign_file_gives_links_grids_and_pictures() {
    let scratch = Scratch::new();
    scratch.write("old.eii", foreign(BOARDS));
    golden!("decode_foreign", scratch.eii("decode old.eii").with_status(0).stdout);
    let url = |ran: crate::support::Ran| ran.with_status(0).json()["boards"][1]["url"].take();
    assert_eq!(
        url(scratch.eii("decode old.eii --json")),
        url(scratch.run_with_input(&["decode", "-", "--json"], BOARDS))
    );
    let grids = scratch.eii("decode old.eii --to grid --svg out --png out").with_status(0).stdout;
    assert_eq!((grids.lines().count(), grids.matches("139/2").count()), (32, 2));
    assert_eq!(std::fs::read_dir(scratch.path("out")).unwrap().count(), 4);
    assert!(scratch.eii("decode old.eii --png out").with_status(2).stderr.contains("exists"));
}

#[test]
fn real_record_boards_come_back_from_their_piece_numbers_alone() {
    for (name, score) in
        [("verhaard_467.url", 467), ("verhaard_467c.url", 467), ("blackwood_470.url", 470), ("riotte_464.url", 464)]
    {
        let (Some(path), scratch) = (shared_data(name), Scratch::new()) else { continue };
        scratch.write("466.txt", scratch.run(&["convert", &path, "--to", "numbers"]).with_status(0).stdout);
        let board = scratch.eii("decode 466.txt --json").with_status(0).json()["boards"][0].take();
        assert_eq!((&board["score"], &board["rotations_stored"]), (&json!(score), &json!(false)), "{name}");
    }
}

#[test]
fn a_file_that_nothing_reads_is_described() {
    let scratch = Scratch::new();
    let mut state = 1u64;
    let mut noise = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    scratch.write("secret.eii", (0..5200).map(|at| if at % 520 < 12 { b'E' } else { noise() }).collect::<Vec<_>>());
    scratch.write("empty.eii", "");
    golden!("decode_unread", scratch.eii("decode secret.eii empty.eii").with_status(1).stdout);
    let listing = scratch.eii("decode secret.eii --json").with_status(1).json();
    assert_eq!((&listing["boards"], &listing["unread"][0]["record_length"]), (&json!([]), &json!(520)));
}

#[test]
fn a_file_past_the_limit_is_refused_by_both_commands() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("big")).unwrap().set_len((64 << 20) + 1).unwrap();
    for command in ["decode big", "recover big"] {
        assert!(scratch.eii(command).with_status(2).stderr.contains("64 MiB"));
    }
}
