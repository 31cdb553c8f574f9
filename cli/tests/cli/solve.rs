//! `solve` and `bench`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use eii_format::formats::eii::{self, Record};
use eii_format::generate::planted;
use eii_format::{Board, Puzzle, Size};
use serde_json::{Value, json};

use crate::support::{Scratch, golden, shared_data};

/// The boards of a run folder, each of which must be sound.
pub fn saved(scratch: &Scratch, folder: &str) -> Vec<Record> {
    let mut files: Vec<_> = fs::read_dir(scratch.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "eii"));
    files.sort();
    let read = |file| eii::read(&fs::read_to_string(file).unwrap()).unwrap().map(Result::unwrap).collect::<Vec<_>>();
    files.into_iter().flat_map(read).collect()
}

pub fn boards(records: &[Record]) -> Vec<&Board> {
    records.iter().map(|record| record.board.board()).collect()
}

fn puzzle_json(puzzle: &Puzzle, hints: &Value) -> String {
    let pieces: Vec<_> = puzzle.pieces().iter().map(|quad| quad.0).collect();
    json!({"name": "test", "width": puzzle.size().width(), "height": puzzle.size().height(), "pieces": pieces, "hints": hints})
        .to_string()
}

/// Starts an endless run and returns once it has printed a score, with that score.
pub fn run_until_a_score(scratch: &Scratch) -> (Child, u32) {
    let mut command = scratch.command(&["solve", "--time", "forever", "--width", "500", "--seed", "1", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let score = lines.find_map(|line| line.split_once("best ")?.1.split_once('/')?.0.parse().ok());
    (child, score.unwrap())
}

#[test]
fn a_seeded_run_is_as_recorded() {
    let scratch = Scratch::new();
    for clues in ["five", "one"] {
        let ran = scratch.eii(&format!("solve --clues {clues} --seed 1 --nodes 2M --out {clues}")).with_status(0);
        let timeless =
            ran.stdout.split_once(" in ").unwrap().0.to_owned() + "\n" + ran.stdout.split_once('\n').unwrap().1;
        let lines: Vec<_> = timeless
            .lines()
            .map(|line| line.split(" every ").next().unwrap().split(" take ").next().unwrap())
            .collect();
        golden!(format!("solve_{clues}_summary"), lines.join("\n").replace('\\', "/"));
    }
    let file = fs::read_to_string(scratch.path("five/boards-0001.eii")).unwrap();
    let first_board =
        file.lines().take_while(|line| !line.starts_with("end ")).filter(|line| !line.starts_with("found "));
    golden!("solve_file", first_board.collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_help_is_as_recorded() {
    let help = |line: &str| Scratch::new().eii(line).with_status(0).stdout.replace("eii.exe [", "eii [");
    golden!("help", help("--help"));
    golden!("solve_help", help("solve --help"));
    golden!("short_help", help("-h") + &help("solve -h"));
    assert!(["-h", "solve -h", "verify -h"].iter().all(|line| help(line).lines().count() <= 24));
    assert!(help("verify --help").contains("--palette") && !help("verify -h").contains("--palette"));
}

#[test]
fn the_bench_signature_is_as_recorded() {
    let report = Scratch::new().eii("bench --width 3000 --units 2 --json").with_status(0).json();
    golden!("bench_signature", format!("nodes {}\nsignature {}", report["nodes"], report["signature"]));
}

#[test]
fn threads_and_kernels_change_no_board() {
    let scratch = Scratch::new();
    let run = |flags: &str, out: &str| {
        let summary =
            scratch.eii(&format!("solve --seed 5 --nodes 1.5M --json {flags} --out {out}")).with_status(0).json();
        (summary["nodes"].clone(), saved(&scratch, out))
    };
    let (nodes, plain) = run("--threads 1 --kernel portable", "a");
    let (other_nodes, other) = run("--threads 5", "b");
    assert!(plain.len() > 1);
    assert_eq!((nodes, boards(&plain)), (other_nodes, boards(&other)));
}

#[test]
fn seed_unit_and_width_reproduce_a_board_of_a_timed_run() {
    let scratch = Scratch::new();
    scratch.eii("solve --time 1h --target 456 --threads 2").with_status(0);
    let record = saved(&scratch, "eii-run").pop().unwrap();
    let [seed, unit, width] = ["seed", "unit", "width"].map(|key| record.origin.get(key).unwrap());
    scratch
        .eii(&format!("solve --seed {seed} --unit {unit} --width {width} --keep {} --out again", record.board.score()))
        .with_status(0);
    assert!(boards(&saved(&scratch, "again")).contains(&record.board.board()));
}

#[test]
fn a_second_run_adds_to_the_folder_and_drops_duplicates() {
    let scratch = Scratch::new();
    scratch.eii("solve --seed 1 --width 300 --nodes 300k").with_status(0);
    let (first, count) = (fs::read(scratch.path("eii-run/boards-0001.eii")).unwrap(), saved(&scratch, "eii-run").len());
    scratch.eii("solve --seed 1 --width 300 --unit 0").with_status(0);
    assert_eq!(saved(&scratch, "eii-run").len(), count);
    let summary = scratch.eii("solve --seed 2 --width 300 --nodes 300k --json").with_status(0).json();
    let all = saved(&scratch, "eii-run");
    assert!(all.len() > count);
    assert_eq!(fs::read(scratch.path("eii-run/boards-0001.eii")).unwrap(), first);
    assert_agrees(&summary, &all);
}

pub fn assert_agrees(summary: &Value, saved: &[Record]) {
    assert_eq!(summary["best"]["score"], saved.iter().map(|record| record.board.score()).max().unwrap());
    let rungs = summary["ladder"].as_object().unwrap();
    for (score, rung) in rungs {
        assert_eq!(rung["boards"], saved.iter().filter(|record| record.board.score().to_string() == *score).count());
    }
    assert_eq!(rungs.values().map(|rung| rung["boards"].as_u64().unwrap()).sum::<u64>(), saved.len() as u64);
}

#[test]
fn a_score_is_on_the_disk_by_the_time_it_is_printed() {
    let scratch = Scratch::new();
    let (mut child, score) = run_until_a_score(&scratch);
    child.kill().unwrap();
    child.wait().unwrap();
    let text = fs::read_to_string(scratch.path("eii-run/boards-0001.eii")).unwrap();
    assert!(eii::read(&text).unwrap().flatten().any(|record| record.board.score() == score));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_a_true_summary() {
    for signal in ["INT", "TERM"] {
        let scratch = Scratch::new();
        let (child, _) = run_until_a_score(&scratch);
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &summary["stopped"]), (Some(0), &json!("interrupted")));
        assert_agrees(&summary, &saved(&scratch, "eii-run"));
    }
}

#[test]
fn a_hint_from_each_turning_of_a_solution_is_solved() {
    let (scratch, planted) = (Scratch::new(), planted(Size::new(6, 6).unwrap(), 3, 6, 11).unwrap());
    for turns in 0..4 {
        let placement = eii_format::verify(&planted.puzzle, &planted.solution.turned(turns)).placements[8].unwrap();
        let hints = json!([{"pos": 8, "piece": placement.piece, "rot": placement.turns}]);
        scratch.write("puzzle.json", puzzle_json(&planted.puzzle, &hints));
        let summary =
            scratch.eii(&format!("solve puzzle.json --seed 1 --nodes 50M --json --out {turns}")).with_status(0).json();
        assert_eq!((&summary["best"]["score"], &summary["stopped"]), (&json!(60), &json!("solved")));
        let solution = saved(&scratch, &turns.to_string()).pop().unwrap();
        assert_eq!(solution.board.verdict().placements[8], Some(placement));
    }
}

#[test]
fn a_target_stops_the_run() {
    let summary =
        Scratch::new().eii("solve --seed 1 --time forever --width 300 --target 452 --json").with_status(0).json();
    assert_eq!(summary["stopped"], "target");
    assert!(summary["best"]["score"].as_u64().unwrap() >= 452);
    assert_eq!(summary["best"]["clues"], 5);
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    let scratch = Scratch::new();
    scratch.write("file", "");
    scratch.write(
        "pin.json",
        puzzle_json(
            &planted(Size::new(3, 3).unwrap(), 2, 2, 1).unwrap().puzzle,
            &json!([{"pos": 9, "piece": 0, "rot": 0}]),
        ),
    );
    scratch.write("beam.toml", "version = 1\n[beam]\nunmatched = 99.0\n");
    for (flags, cause) in [
        ("pin.json", "off the 3x3 board"),
        ("--pin 1@H8/0", "impossible pin"),
        ("--clues seven", "possible values: five, one, none"),
        ("--method magic", "magic"),
        ("--time soon", "such as 60s"),
        ("--threads 0", "--threads"),
        ("--kernel quantum", "portable"),
        ("--width 900G", "MiB of memory"),
        ("--target 481", "480"),
        ("--unit 3", "--width"),
        ("--constants beam.toml", "beam.unmatched"),
        ("--out file/run", "cannot write to the run folder"),
    ] {
        let ran = scratch.eii(&format!("solve {flags}")).with_status(2);
        assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
    assert!(!scratch.path("eii-run").exists());
}

#[test]
fn a_shuffled_piece_file_gets_the_same_search_under_its_own_numbers() {
    let scratch = Scratch::new();
    let line = |quad: &eii_format::Quad| quad.0.map(|colour| colour.to_string()).join(" ") + "\n";
    scratch.write("mine.txt", eii_format::official::pieces().iter().rev().map(line).collect::<String>());
    scratch.eii("solve --seed 1 --unit 0 --width 200 --out official").with_status(0);
    scratch.eii("solve mine.txt --seed 1 --unit 0 --width 200 --out mine").with_status(0);
    let (official, mine) = (saved(&scratch, "official"), saved(&scratch, "mine"));
    assert_eq!(boards(&official), boards(&mine));
    // The starter is line 139 of the official list, and so line 118 of the reversed one.
    assert_eq!(mine[0].board.verdict().placements[135].unwrap().piece + 1, 118);
}

#[test]
fn pins_and_partial_boards_stay_in_place() {
    let scratch = Scratch::new();
    scratch.eii("solve --pin 1@A1/3 --seed 1 --unit 0 --width 200 --out pinned").with_status(0);
    let record = saved(&scratch, "pinned").remove(0);
    assert_eq!(record.board.board().cells()[0].unwrap().to_string(), "abda");
    assert!(record.board.verdict().label().ends_with("all five clues, 6 of 6 pins"));

    let top = Board::from_fn(Size::OFFICIAL, |cell| record.board.board().cells()[cell].filter(|_| cell < 100));
    let link = eii_format::formats::bucas::link("top", &top, &eii_format::verify(&record.puzzle, &top));
    scratch.run(&["solve", "--from", &link, "--nodes", "100k", "--out", "from"]).with_status(0);
    assert!(boards(&saved(&scratch, "from")).iter().all(|board| board.cells()[..100] == top.cells()[..100]));
}

#[test]
fn the_first_clue_puzzle_is_solved() {
    let Some(file) = shared_data("anjou_clue1.json") else { return };
    let summary =
        Scratch::new().run(&["solve", &file, "--seed", "1", "--nodes", "10M", "--json"]).with_status(0).json();
    assert_eq!(summary["best"]["score"], 60);
}
