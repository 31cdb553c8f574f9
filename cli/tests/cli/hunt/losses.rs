//! Nothing that is found or given is dropped in silence, and each claim is true.

use std::collections::HashSet;

use super::{copy, text};
use crate::support::Scratch;

fn notes(scratch: &Scratch, folder: &str, key: &str) -> HashSet<String> {
    let records = eii_hunt::board_files(&scratch.path(folder)).unwrap().into_iter().flat_map(|file| {
        Vec::from_iter(eii_format::formats::eii::read(&std::fs::read_to_string(file).unwrap()).unwrap())
    });
    records.filter_map(|record| Some(record.unwrap().origin.get(key)?.to_owned())).collect()
}

#[test]
fn every_unit_that_reaches_the_aim_is_saved() {
    let scratch = Scratch::new();
    let run = scratch.eii("solve --aim 400 --seed 11 --width 50 --nodes 300k --json").with_status(0).json();
    assert!(run["ladder"].as_object().unwrap().len() > 4);
    assert_eq!(notes(&scratch, "eii-run", "unit").len(), run["forecast"]["units"]);
}

#[test]
fn any_board_is_merged_or_the_status_says_no() {
    let scratch = Scratch::new();
    let best = concat!(env!("CARGO_MANIFEST_DIR"), "/../golden/boards/one-clue-468.eii");
    let link = scratch.run(&["verify", best, "--json"]).with_status(0).json()["url"].as_str().unwrap().to_owned();
    scratch.write("best.url", &link);
    scratch.eii("solve --clues one --nodes 1k --out one").with_status(0);
    for (nth, source) in ["best.url", &link].into_iter().enumerate() {
        assert_eq!(
            scratch.eii(&format!("merge one {source} --out {nth} --json")).with_status(0).json()["best"]["score"],
            468
        );
    }
    scratch.eii("solve --nodes 1k --out five").with_status(0);
    let refused = scratch.eii("merge five best.url --out all").with_status(1);
    assert!(refused.stderr.contains("best.url: a board is of another puzzle"), "{}", refused.stderr);
}

#[test]
fn a_copy_does_new_work_under_its_own_finder() {
    let scratch = Scratch::new();
    let solve =
        |flags| scratch.eii(&format!("solve --time 0.5s --width 50 --aim 400 --threads 1 {flags}")).with_status(0);
    solve("--finder Ada --out home");
    copy(&scratch, "home", "away");
    let shared = notes(&scratch, "home", "unit");
    solve("--out home");
    solve("--out away");
    assert_eq!(&notes(&scratch, "home", "unit") & &notes(&scratch, "away", "unit"), shared);
    let finders =
        |folder| scratch.eii(&format!("merge {folder} --out {folder}-again --json")).json()["finders"].clone();
    assert!(finders("home").get("unnamed").is_none() && finders("away").get("unnamed").is_some());
}

#[test]
fn a_new_series_keeps_the_folders_finder() {
    let scratch = Scratch::new();
    for flags in ["--width 50 --finder Ada", "--width 40"] {
        scratch.eii(&format!("solve --out home --nodes 20k --aim 400 {flags}")).with_status(0);
    }
    let finders = scratch.eii("merge home --out again --json").with_status(0).json()["finders"].take();
    assert_eq!(Vec::from_iter(finders.as_object().unwrap().keys()), ["Ada"]);
}

#[test]
fn an_improved_board_takes_its_goal_along_when_it_leaves_its_folder() {
    let scratch = Scratch::new();
    scratch.eii("solve --width 30 --nodes 10k --seed 1").with_status(0);
    for (flags, name, most) in [("--only inner", "score", 364), ("--goal clean", "clean", 256)] {
        scratch.eii(&format!("improve eii-run {flags} --nodes 10k --seed 1 --out {name}")).with_status(0);
        let goal =
            scratch.eii(&format!("report {name}/boards-0001.eii --out {name}.html --json")).json()["goal"].take();
        assert!(goal["name"] == name && goal["most"] == most, "{goal}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_named_in_the_report() {
    let scratch = Scratch::new();
    scratch.eii("solve --aim 400 --seed 1 --width 50 --nodes 50k").with_status(0);
    let file = text(&scratch, "eii-run/boards-0001.eii");
    scratch.write("eii-run/boards-0001.eii", &file[..file.len() - 200]);
    assert!(scratch.eii("report").with_status(0).stderr.contains("is cut short"));
    assert!(text(&scratch, "eii-run/report.html").contains("Left out"));
}

#[test]
fn a_reworked_board_is_not_credited_as_found() {
    let scratch = Scratch::new();
    scratch.eii("solve --nodes 10k --out given").with_status(0);
    let run = scratch.eii("solve --from given --free 9-16 --finder Me --nodes 10k").with_status(0);
    assert!(run.stdout.contains("the given board or a relative"), "{}", run.stdout);
    let merged = scratch.eii("merge eii-run --out all").with_status(0).stdout;
    assert!(merged.contains("Made by Me, from a given board") && !merged.contains("Found by"), "{merged}");
}

#[test]
fn a_folder_of_shards_is_read_as_its_best_board() {
    let scratch = Scratch::new();
    for shard in 1..=2 {
        scratch.eii(&format!("solve --seed 1 --shard {shard}/2 --nodes 10k --out hunt/{shard}")).with_status(0);
    }
    let best = scratch.eii("report hunt --json").with_status(0).json()["best"]["url"].clone();
    assert_eq!(scratch.eii("show hunt --json").with_status(0).json()["url"], best);
    scratch.eii("sheet hunt").with_status(0);
}

#[test]
fn a_study_keeps_its_puzzles_apart_and_pairs_its_runs() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 10x10 --seed 1 --out small.json").with_status(0);
    scratch.eii("generate --size 16x16 --seed 1 --out large.json").with_status(0);
    let study = scratch.eii("study small.json large.json --methods row-major,blackwood --seeds 3 --nodes 200k --json");
    let rows = study.with_status(0).json()["variants"].as_array().unwrap().clone();
    let row = |variant, puzzle| rows.iter().find(|row| row["variant"] == variant && row["puzzle"] == puzzle).unwrap();
    let mean = |variant, puzzle| row(variant, puzzle)["score"]["mean"].as_f64().unwrap();
    assert!(rows.len() == 4 && mean("row-major", "small.json") <= 180.0 && mean("row-major", "large.json") > 300.0);
    // Without his quota, which is for the official colours, Blackwood's search gets as far as a row scan.
    assert!(mean("blackwood", "large.json") > 300.0, "{rows:?}");
    let paired = rows.iter().find(|row| row["puzzle"] == "large.json" && row["difference"].is_object()).unwrap();
    let gap = mean("blackwood", "large.json") - mean("row-major", "large.json");
    assert!((paired["difference"]["mean"].as_f64().unwrap().abs() - gap.abs()).abs() < 1e-9, "{paired}");
}

#[test]
fn a_variant_cannot_take_the_name_of_a_method() {
    let scratch = Scratch::new();
    for name in ["exact", "gpu-beam"] {
        scratch.write(
            "mine.toml",
            format!(
                "version = 1\n[[variant]]\nname = '{name}'\nparent = 'row-major'\nnote = 'mine'\nkernel = 'plain'\n"
            ),
        );
        assert!(scratch.eii("study --variants mine.toml --nodes 1k").with_status(2).stderr.contains("name is taken"));
    }
}
