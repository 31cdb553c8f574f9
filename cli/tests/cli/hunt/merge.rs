//! `eii merge`.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use super::{contents, copy, short_run, text};
use crate::solve::{assert_agrees, boards, saved};
use crate::support::{Scratch, golden};

fn merge(scratch: &Scratch, line: &str) -> Value {
    scratch.eii(&format!("merge {line} --json")).with_status(0).json()
}

#[test]
fn boards_are_kept_once_with_their_finders_and_the_work_adds_up() {
    let scratch = Scratch::new();
    let ada = short_run(&scratch, "--seed 1 --finder Ada --out ada");
    let other = short_run(&scratch, "--seed 2 --out mail/unpacked/other");
    copy(&scratch, "ada", "again");
    let summary = merge(&scratch, "ada mail again ada --out all");

    let (all, adas) = (saved(&scratch, "all"), saved(&scratch, "ada"));
    assert_agrees(&summary, &all);
    assert_eq!(all[..adas.len()], adas);
    assert_eq!(boards(&all[adas.len()..]), boards(&saved(&scratch, "mail/unpacked/other")));
    assert_eq!(all.last().unwrap().origin.get("from"), Some("other"));
    assert_eq!((&summary["duplicates"], &summary["problems"]), (&json!(adas.len()), &json!([])));
    assert_eq!(summary["finders"]["Ada"]["best"], ada["best"]["score"]);
    assert_eq!(summary["nodes"], ada["nodes"].as_u64().unwrap() + other["nodes"].as_u64().unwrap());
}

#[test]
fn merging_twice_changes_nothing() {
    let scratch = Scratch::new();
    short_run(&scratch, "--seed 1 --out hunt/a");
    short_run(&scratch, "--seed 2 --out hunt/b");
    let first = merge(&scratch, "hunt --out hunt/all");
    let before = contents(&scratch, "hunt/all");
    for line in ["hunt", "hunt/b hunt/a", "hunt/all"] {
        let again = merge(&scratch, &format!("{line} --out hunt/all"));
        assert_eq!(contents(&scratch, "hunt/all"), before);
        assert!(["best", "ladder", "nodes", "seconds", "finders"].iter().all(|&key| again[key] == first[key]));
    }
    merge(&scratch, "hunt/all --out copy");
    assert_eq!(contents(&scratch, "copy"), before);
}

#[test]
fn what_is_damaged_or_forged_is_named_and_the_rest_is_merged() {
    let scratch = Scratch::new();
    let honest = short_run(&scratch, "--seed 1 --out honest");
    let boaster = short_run(&scratch, "--seed 2 --out bad");
    short_run(&scratch, "--seed 3 --clues one --out easier");
    let good = saved(&scratch, "bad");
    let (file, record) = (text(&scratch, "bad/boards-0001.eii"), good[0].to_text());

    // A forger who knows the format mends the checksum.
    let forged = |from: &str, to: &str| {
        let body = record.trim_start_matches("\nboard\n").rsplit_once("end ").unwrap().0.replacen(from, to, 1);
        format!("eii-boards 1\nboard\n{body}end {:08x}\n", crc32fast::hash(body.as_bytes()))
    };
    let inner = |cell: usize| good[0].board.board().cells()[cell].unwrap().to_string();
    scratch.write("bad/claim.eii", forged(&format!("score {}", good[0].board.score()), "score 480"));
    scratch.write("bad/repeat.eii", forged(&inner(17), &inner(18)));
    scratch.write("bad/boards-0001.eii", file.replacen("row a", "row b", 1));
    scratch.write("bad/cut.eii", &file[..300]);
    scratch.write("bad/noise.eii", [0x89, 0, 0, 0, 7, 0, 0, 1]);
    scratch.write("bad/newer.eii", "eii-boards 99\n");
    let nodes = format!("\"nodes\":{}", boaster["nodes"]);
    scratch.write("bad/hunt.json", text(&scratch, "bad/hunt.json").replace(&nodes, "\"nodes\":18446744073709551615"));

    let ran = scratch.eii("merge easier bad honest --out all --json").with_status(0);
    golden!("merge_problems", without_figures(&ran.stderr));
    let (summary, all) = (ran.json(), saved(&scratch, "all"));
    assert_eq!(boards(&all), [boards(&good[1..]), boards(&saved(&scratch, "honest"))].concat());
    assert_eq!((&summary["nodes"], &summary["best"]["clues"]), (&honest["nodes"], &json!(5)));
}

/// The warnings without the figures that depend on how well the search does.
fn without_figures(warnings: &str) -> String {
    let cut = |line: &str| {
        let ends = [", but has", "piece ", "with pins"].iter().filter_map(|sign| Some(line.find(sign)? + sign.len()));
        line[..ends.min().unwrap_or(line.len())].replace('\\', "/").trim_end().to_owned()
    };
    warnings.lines().map(cut).collect::<Vec<_>>().join("\n")
}

#[test]
fn files_that_mail_or_an_editor_has_saved_again_merge_alike() {
    let scratch = Scratch::new();
    let run = short_run(&scratch, "--seed 1");
    for (name, wide) in [("crlf", false), ("utf16", true)] {
        fs::create_dir(scratch.path(name)).unwrap();
        for (from, to) in [("boards-0001.eii", "BOARDS.EII"), ("hunt.json", "hunt.json")] {
            let text =
                format!("\u{feff}{}", text(&scratch, &format!("eii-run/{from}")).trim_end().replace('\n', "\r\n"));
            let bytes = if wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
            scratch.write(&format!("{name}/{to}"), bytes);
        }
        let summary = merge(&scratch, &format!("{name} --out {name}-merged"));
        assert_eq!((&summary["ladder"], &summary["nodes"]), (&run["ladder"], &run["nodes"]));
    }
}

#[test]
fn a_file_of_many_chunks_is_read_whole_and_its_damage_is_placed() {
    let scratch = Scratch::new();
    scratch.eii("solve --seed 1 --width 500 --nodes 9M --keep 300").with_status(0);
    let (file, all) = (text(&scratch, "eii-run/boards-0001.eii"), saved(&scratch, "eii-run"));
    assert!(file.len() > 2 << 20, "{}", file.len());
    let last = file.rfind("\nboard\n").unwrap();
    scratch.write("eii-run/boards-0001.eii", &file[..last + 100]);
    let summary = merge(&scratch, "eii-run --out all");
    let line = file[..=last].lines().count() + 1;
    assert!(summary["problems"][0].as_str().unwrap().ends_with(&format!("line {line} is cut short")), "{summary}");
    let merged = saved(&scratch, "all");
    assert_eq!(boards(&merged), boards(&all[..all.len() - 1]));
    assert_eq!(boards(&merged).into_iter().collect::<HashSet<_>>().len(), merged.len());
}

#[test]
fn nothing_to_merge_is_a_no_and_a_missing_folder_an_error() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("empty")).unwrap();
    assert_eq!(scratch.eii("merge empty --out all --json").with_status(1).json()["best"], Value::Null);
    assert!(scratch.eii("merge empty lost --out all").with_status(2).stderr.contains("cannot open lost"));
    assert!(!scratch.path("all").exists());
}

const TINY: &str = "--nodes 30k --width 50 --seed 1 --json";

#[test]
fn what_was_proved_among_kept_cells_does_not_hold_for_the_hunt_that_it_is_merged_into() {
    let scratch = Scratch::new();
    scratch.eii(&format!("solve {TINY} --out whole")).with_status(0);
    let part = scratch.eii(&format!("solve {TINY} --from whole --free A1-B4 --out part")).with_status(0).json();
    assert!(part["bound"].is_u64());
    for (sources, out) in [("whole part", "a"), ("part whole", "b")] {
        scratch.eii(&format!("merge {sources} --out {out}")).with_status(0);
        assert!(scratch.eii(&format!("report {out} --json")).json()["extrapolation"].is_object());
        let run = scratch.eii(&format!("solve {TINY} --out {out}")).with_status(0).json();
        assert!(run["bound"].is_null() && run["stopped"] == "nodes", "{run}");
    }
}

#[test]
fn a_folder_with_no_board_cannot_give_a_merge_its_region() {
    let scratch = Scratch::new();
    scratch.eii("solve --goal perfect --only inner --nodes 10k --out empty");
    scratch.eii(&format!("solve {TINY} --out whole")).with_status(0);
    assert!(scratch.eii("merge empty whole --out all").with_status(0).stderr.contains("empty: it is left out"));
    scratch.eii("verify all").with_status(0);
}

#[test]
fn a_folder_of_merged_lone_boards_can_be_hunted_in() {
    let scratch = Scratch::new();
    scratch.eii(&format!("solve {TINY} --out whole")).with_status(0);
    for (sources, out) in [(&["whole/boards-0001.eii"][..], "a"), (&["whole/boards-0001.eii", "whole"], "b")] {
        sources.iter().for_each(|source| drop(scratch.eii(&format!("merge {source} --out {out}")).with_status(0)));
        scratch.eii(&format!("solve --nodes 1k --out {out}")).with_status(0);
    }
}

#[test]
fn a_counted_board_takes_its_region_along() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 4x4 --seed 1 --out p.json").with_status(0);
    scratch.eii("count p.json --only inner --out counted").with_status(0);
    assert_eq!(scratch.eii("merge counted/boards-0001.eii --out all --json").json()["goal"]["most"], 4);
}
