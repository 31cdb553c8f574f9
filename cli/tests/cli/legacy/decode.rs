use eii_format::formats::eii;
use serde_json::json;

use crate::support::{Scratch, golden, shared_data};

const BOARDS: &str = include_str!("boards.eii");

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
fn every_command_reads_what_decode_reads() {
    let scratch = Scratch::new();
    scratch.write("old.bin", foreign(BOARDS));
    scratch.write("old.hex", String::from_iter(foreign(BOARDS).iter().map(|byte| format!("{byte:02x}"))));
    let listed = scratch.eii("decode old.bin --json").with_status(0).json()["boards"].take();
    for line in ["verify old.bin", "verify old.hex", "show old.bin", "sheet old.bin"] {
        let ran = scratch.eii(&format!("{line} --nth 2 --json")).with_status(0);
        assert!(ran.json()["url"] == listed[1]["url"] && ran.stderr.contains("16-bit"), "{ran:?}");
    }
    let improved = scratch.eii("improve old.bin --nodes 1k --seed 1 --json").with_status(0).json();
    assert_eq!(improved["start"]["url"], listed[0]["url"]);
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
fn a_file_past_the_limit_is_refused() {
    let scratch = Scratch::new();
    for (start, mebibytes, commands) in [("", 64, ["decode", "recover"]), (BOARDS, 1024, ["decode", "verify"])] {
        scratch.write("big", start);
        let file = std::fs::File::options().write(true).open(scratch.path("big")).unwrap();
        file.set_len((mebibytes << 20) + 1).unwrap();
        for command in commands {
            let ran = scratch.run(&[command, "big"]).with_status(2);
            assert!(ran.stdout.is_empty() && ran.stderr.contains(&format!("limit of {mebibytes} MiB")), "{ran:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_is_read_in_less_memory_than_its_size() {
    let scratch = Scratch::new();
    let records = BOARDS.strip_prefix(&eii::header()).unwrap();
    let copies = (9 << 20) / records.len();
    scratch.write("all.eii", eii::header() + &records.repeat(copies));
    let capped = |script: &str| scratch.shell(&format!("ulimit -d 8192; {script}")).with_status(0);
    assert_eq!(capped("eii decode . --json").json()["boards"].as_array().unwrap().len(), 2 * copies);
    assert_eq!(capped("eii decode - <all.eii").stdout.lines().count(), 1 + 4 * copies);
    for line in ["eii verify .", "eii verify all.eii"] {
        assert_eq!(capped(line).stdout, scratch.run_with_input(&["verify", "-"], BOARDS).stdout);
    }
}

#[test]
fn an_error_midway_still_gives_one_object() {
    let scratch = Scratch::new();
    scratch.write("a.eii", BOARDS);
    let early = scratch.eii("decode a.eii absent --json").with_status(2).json();
    assert_eq!(early, json!({"error": early["error"].as_str().unwrap()}));
    let late = scratch.run_with_input(&["decode", "a.eii", "-", "--json"], "eii-boards 99\n").with_status(2).json();
    assert!(late["boards"].as_array().unwrap().len() == 2 && late["error"].as_str().unwrap().contains("version 99"));
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_the_best_few_boards_first_unless_it_asks_for_all() {
    let scratch = Scratch::new();
    scratch.eii("solve --seed 1 --width 10 --nodes 20k --keep 400").with_status(0);
    let on_terminal = |args: &[&str]| {
        let (terminal, mut text) = (nix::pty::openpty(None, None).unwrap(), Vec::new());
        let mut child = scratch.command(args).stdout(terminal.slave).spawn().unwrap();
        // On Linux, reading a terminal that was closed ends in an error.
        let _ = std::io::Read::read_to_end(&mut std::fs::File::from(terminal.master), &mut text);
        assert!(child.wait().unwrap().success());
        String::from_utf8(text).unwrap().replace('\r', "")
    };
    let piped = scratch.eii("decode eii-run").with_status(0).stdout;
    assert_eq!(on_terminal(&["decode", "eii-run", "--all"]), piped);
    assert_eq!(on_terminal(&["decode", "eii-run", "--json"]), scratch.eii("decode eii-run --json").stdout);

    let lines = Vec::from_iter(piped.lines());
    let mut boards = Vec::from_iter(lines[1..].chunks(2));
    boards.sort_by_key(|board| std::cmp::Reverse(board[0].split([' ', '/']).nth(1)));
    assert!(boards[..3].concat() != lines[1..7]);
    let end = format!("These are the best 3 of {} boards; --all lists every one.", boards.len());
    assert_eq!(
        on_terminal(&["decode", "eii-run"]),
        format!("{}\n{}\n{end}\n", lines[0], boards[..3].concat().join("\n"))
    );
}

fn converted(scratch: &Scratch, board: &str, format: &str) -> String {
    let path = format!("{}/../golden/boards/{board}.eii", env!("CARGO_MANIFEST_DIR"));
    scratch.run(&["convert", &path, "--to", format]).with_status(0).stdout
}

fn listed_scores(ran: crate::support::Ran) -> Vec<u64> {
    let listing = ran.with_status(0).json();
    listing["boards"].as_array().unwrap().iter().map(|board| board["score"].as_u64().unwrap()).collect()
}

#[test]
fn a_links_colours_decide_over_its_piece_numbers() {
    let scratch = Scratch::new();
    let [worse, better] = ["five-clues-464", "five-clues-466"].map(|board| converted(&scratch, board, "bucas"));
    let [colours, numbers] = [&worse, &better].map(|link| link.split_once("&board_pieces").unwrap());
    scratch.write("link", format!("{}&board_pieces{}", colours.0, numbers.1));
    assert_eq!(listed_scores(scratch.eii("decode link --json")), [464]);
}

#[test]
fn every_board_of_a_known_format_is_listed() {
    let scratch = Scratch::new();
    for format in ["bucas", "dev-link", "blackwood", "grid"] {
        let boards = ["five-clues-466", "inner-360", "one-clue-468"].map(|board| converted(&scratch, board, format));
        scratch.write(format, boards.join("\n"));
        assert_eq!(listed_scores(scratch.eii(&format!("decode {format} --json"))), [466, 360, 468], "{format}");
    }
}

#[test]
fn numbers_in_a_layout_that_only_decode_knows_have_one_score_in_every_command() {
    let scratch = Scratch::new();
    let [grid, other] = ["five-clues-466", "one-clue-468"].map(|board| converted(&scratch, board, "numbers"));
    let to_and_fro = grid.lines().zip([false, true].iter().cycle()).map(|(row, &is_back)| {
        let mut numbers = Vec::from_iter(row.split_whitespace());
        numbers[..if is_back { 16 } else { 0 }].reverse();
        numbers.join(" ") + "\n"
    });
    let json: serde_json::Value = serde_json::from_str(&converted(&scratch, "five-clues-466", "board-json")).unwrap();
    let codes = String::from_iter(json["board"].as_array().unwrap().iter().map(|code| format!("{code} ")));
    for (text, flags) in [(String::from_iter(to_and_fro), ""), (codes, ""), (other + "\n" + &grid, "--nth 2")] {
        scratch.write("numbers", &text);
        assert_eq!(listed_scores(scratch.eii(&format!("decode numbers --json {flags}"))), [466], "{text}");
        assert_eq!(scratch.eii(&format!("verify numbers --json {flags}")).with_status(0).json()["score"], 466);
    }
}

#[test]
fn a_pipe_and_a_folder_of_shards_are_listed_like_a_file() {
    let scratch = Scratch::new();
    scratch.eii("solve --goal clean --nodes 30k --width 50 --keep 200 --seed 1 --out all/shard").with_status(0);
    let (file, listed) = ("all/shard/boards-0001.eii", |line: &str| listed_scores(scratch.eii(line)));
    assert_eq!(listed("decode all --json"), listed(&format!("decode {file} --json")));
    let text = std::fs::read(scratch.path(file)).unwrap();
    let piped = |args: &[&str]| scratch.run_with_input(&[&["decode", "-", "--json"], args].concat(), text.clone());
    assert_eq!(listed_scores(piped(&[file, "--min-score", "200"])), listed("decode all --json --min-score 200"));
    assert_eq!(piped(&["--families"]).json()["boards"][0]["file"], "-");
    // The goal counts pieces, of which no board has so many.
    piped(&["--min-score", "300"]).with_status(1);
}

#[test]
fn decode_and_verify_count_a_files_boards_alike() {
    let scratch = Scratch::new();
    let [first, poor, last] = ["five-clues-466", "inner-360", "one-clue-468"].map(|it| converted(&scratch, it, "grid"));
    scratch.write("grids", [&*first, &poor, &last].join("\n"));
    assert_eq!(scratch.eii("verify grids --nth 2 --json").json()["score"], 360);
    scratch.write("damaged", [&*first, &first.replace("139/", "140/"), &last].join("\n"));
    assert!(scratch.eii("decode damaged").with_status(0).stderr.contains("a board is skipped"));
    scratch.write("cut", converted(&scratch, "five-clues-464", "blackwood") + &last);
    for line in ["decode cut", "verify cut"] {
        assert!(scratch.eii(line).with_status(0).stderr.contains("do not pair up"));
    }
}

#[test]
fn a_grid_keeps_the_rotations_that_it_states() {
    let (scratch, turns) = (Scratch::new(), ["/1", "/2", "/3"]);
    let grid = converted(&scratch, "five-clues-466", "grid");
    let unturned = |cell: &str| turns.iter().fold(cell.to_owned(), |cell, turn| cell.replace(turn, "/0"));
    let is_inner = |cell: &str| cell.split('/').next().unwrap().parse::<u32>().unwrap() > 60;
    let row = |row: &str| {
        String::from_iter(
            row.split_whitespace().map(|it| if is_inner(it) { unturned(it) } else { it.to_owned() } + " "),
        )
    };
    scratch.write("grid", Vec::from_iter(grid.lines().map(row)).join("\n"));
    let score = scratch.eii("verify grid --json").json()["score"].as_u64().unwrap();
    assert!(score < 200 && listed_scores(scratch.eii("decode grid --json")) == [score]);
}

#[test]
fn files_of_different_goals_are_ranked_by_their_scores() {
    let scratch = Scratch::new();
    scratch.eii("solve --goal clean --nodes 10k --width 50 --seed 1 --out clean").with_status(0);
    scratch.write("link", converted(&scratch, "one-clue-468", "bucas"));
    for clean in ["clean", "clean/boards-0001.eii"] {
        assert_eq!(listed_scores(scratch.eii(&format!("decode {clean} link --min-score 460 --json"))), [468]);
    }
    let both = std::fs::read_to_string(scratch.path("clean/boards-0001.eii")).unwrap() + BOARDS;
    let ran = scratch.run_with_input(&["decode", "-", "--min-score", "400"], both).with_status(1);
    assert!(ran.stderr.starts_with("warning: -: "), "{ran:?}");
}
