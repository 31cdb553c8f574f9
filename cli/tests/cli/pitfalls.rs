//! Slips of the hand and odd mixtures of files, each of which must get the true answer or cause.

use std::fs;
use std::process::Stdio;

use crate::support::Scratch;

const QUICK: &str = "solve --seed 1 --unit 0 --width 20 --json";

#[test]
fn a_closed_pipe_leaves_the_answer_in_the_exit_status() {
    let scratch = Scratch::new();
    let mut child = scratch.command(&["verify", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let link = format!("https://e2.bucas.name/#board_w=16&board_h=16&board_edges=abdaabda{}", "aaaa".repeat(254));
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), link.as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_mailed_file_is_merged_and_does_not_outvote_a_run_folder() {
    let scratch = Scratch::new();
    let five = scratch.eii(&format!("{QUICK} --out five")).with_status(0).json();
    let other = scratch.eii("solve --seed 2 --unit 0 --width 20 --json").with_status(0).json();
    scratch.write("link", other["best"]["url"].as_str().unwrap());
    let lone = scratch.eii("convert link --to eii").with_status(0).stdout;
    scratch.write(
        "mail.eii",
        format!("Ann wrote:\n{}", lone.lines().map(|line| format!("> {line}\n")).collect::<String>()),
    );
    let merged = scratch.eii("merge mail.eii five --out all --json").with_status(0).json();
    assert_eq!((&merged["nodes"], &merged["problems"]), (&five["nodes"], &serde_json::json!([])));
    assert_eq!(merged["added"], 2);

    scratch.write("newer.eii", "eii-boards 2\n");
    assert!(scratch.eii("merge newer.eii --out none").with_status(1).stderr.contains("version 2"));
}

#[test]
fn improved_boards_with_different_clues_share_a_report() {
    let scratch = Scratch::new();
    for clues in ["five", "one"] {
        scratch.eii(&format!("solve --seed 1 --unit 0 --width 2 --clues {clues} --out {clues}")).with_status(0);
        scratch.eii(&format!("improve {clues} --seed 1 --nodes 100k")).with_status(0);
    }
    assert_eq!(scratch.eii("report eii-improved --json").with_status(0).json()["problems"], serde_json::json!([]));
}

#[test]
fn every_command_takes_the_same_board_for_a_folders_best() {
    let scratch = Scratch::new();
    scratch.eii("solve --method clean --clues one --seed 1 --nodes 3M --keep 238 --out clean").with_status(0);
    let merged = scratch.eii("merge clean --out all --json").with_status(0).json();
    for source in ["clean", "all/boards-0001.eii"] {
        assert_eq!(scratch.eii(&format!("verify {source} --json")).json()["url"], merged["best"]["url"]);
    }
}

#[test]
fn ordinary_files_are_not_called_encrypted() {
    let scratch = Scratch::new();
    let best = &scratch.eii(QUICK).with_status(0).json()["best"];
    scratch.write("link", best["url"].as_str().unwrap());
    assert_eq!(scratch.eii("decode link --json").with_status(0).json()["boards"][0]["score"], best["score"]);
    scratch.eii("generate --size 4x4 --seed 1 --out puzzle.json").with_status(0);
    scratch.write("empty", "");
    for (file, expected) in [("puzzle.json", "`eii check`"), ("empty", "it is empty")] {
        assert!(scratch.eii(&format!("decode {file}")).with_status(1).stdout.contains(expected));
    }
}

#[test]
fn what_can_never_work_is_refused_with_its_own_cause() {
    let scratch = Scratch::new();
    scratch.write("quota.toml", "version = 1\n[quota]\npoints = [[10, 200]]");
    scratch.write(
        "mine.toml",
        "version = 1\n[[variant]]\nname = 'x'\nparent = 'row-major'\nnote = 'y'\nvalues = { colours = [200] }",
    );
    for (line, cause) in [
        ("solve --method clean --target 400", "256 pieces"),
        ("solve --method eii --constants quota.toml", "200 pieces cannot be among the first 10"),
        ("solve --method x --variants mine.toml", "no colour 200"),
        ("solve --pin 100@F5/7", "error: --pin: "),
        ("solve --pin 100@I8/0", "unless --clues none"),
        ("generate --out puzzle.json --solution absent/solution.eii", "there is no folder absent"),
    ] {
        let complaint = scratch.eii(line).with_status(2).stderr;
        assert!(complaint.contains(cause), "{complaint}");
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}
