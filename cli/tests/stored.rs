//! The files that release 0.1.0 wrote still open whole, and its hunts and studies go on.
//!
//! Nothing here depends on which boards a search finds today. `golden/stored/README.md` says how the
//! files were made.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Each run folder, with the boards and the stints in it.
const FOLDERS: [(&str, usize, usize); 9] = [
    ("beam", 3, 1),
    ("gpu-beam", 3, 1),
    ("backtracker", 7, 1),
    ("own-settings", 2, 1),
    ("own-lessons", 4, 1),
    ("own-constants", 3, 1),
    ("own-variant", 1, 1),
    ("improved", 1, 0),
    ("merged", 13, 3),
];

const BEAM: &str = "--seed 1 --width 100 --nodes 200k";

/// A scratch copy of the release's files.
struct Stored(TempDir);

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

impl Stored {
    fn new() -> Stored {
        let scratch = TempDir::new().unwrap();
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/stored/0.1.0"), scratch.path());
        Stored(scratch)
    }

    /// Runs a command that must succeed with no needless warning, and gives its JSON and its standard error.
    #[track_caller]
    fn eii(&self, line: &str) -> (Value, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eii"));
        let ran = command.current_dir(&self.0).args(line.split(' ')).arg("--json").output().unwrap();
        let log = String::from_utf8(ran.stderr).unwrap();
        // The hash of a user's settings covers the defaults under them, which have changed.
        let expected = usize::from(line.contains("--out own-settings") || line.contains("--out own-lessons"));
        assert!(ran.status.success() && log.matches("warning").count() == expected, "eii {line}: {log}");
        (serde_json::from_slice(&ran.stdout).unwrap(), log)
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn stints(&self, folder: &str) -> Vec<Value> {
        let ledger: Value = serde_json::from_str(&self.text(&format!("{folder}/hunt.json"))).unwrap();
        ledger["stints"].as_object().unwrap().values().cloned().collect()
    }

    /// The links of a folder's boards, all of which must be valid.
    fn boards(&self, folder: &str) -> Vec<Value> {
        let (listing, _) = self.eii(&format!("decode {folder}"));
        let boards = listing["boards"].as_array().unwrap();
        assert!(boards.iter().all(|board| board["valid"] == true), "{listing}");
        boards.iter().map(|board| board["url"].clone()).collect()
    }

    /// Takes a hunt up again after `units` units, checks that nothing is lost, and gives the new nodes.
    #[track_caller]
    fn resume(&self, folder: &str, flags: &str, units: u64) -> u64 {
        let (stints, boards) = (self.stints(folder), self.boards(folder));
        let (summary, log) = self.eii(&format!("solve {flags} --threads 2 --out {folder}"));
        assert!(log.contains(&format!("Going on after {units} units")), "{log}");
        let nodes = summary["nodes"].as_u64().unwrap();
        assert_eq!(summary["total_nodes"], total_nodes(&stints) + nodes);

        let (stints_now, boards_now) = (self.stints(folder), self.boards(folder));
        assert!(boards.iter().all(|board| boards_now.contains(board)));
        let ladder = summary["ladder"].as_object().unwrap().values();
        assert_eq!(ladder.map(|rung| rung["boards"].as_u64().unwrap()).sum::<u64>(), boards_now.len() as u64);
        assert_eq!(total_nodes(&stints_now), total_nodes(&stints) + nodes);
        let is_further = |stint: &Value| stint["seed"] == summary["seed"] && stint["units"].as_u64() > Some(units);
        assert_eq!(stints_now.iter().any(is_further), nodes > 0, "{stints_now:?}");
        nodes
    }
}

fn total_nodes(stints: &[Value]) -> u64 {
    stints.iter().map(|stint| stint["nodes"].as_u64().unwrap()).sum()
}

#[test]
fn every_run_folder_opens_whole() {
    let stored = Stored::new();
    for (folder, boards, stints) in FOLDERS {
        assert_eq!(stored.boards(folder).len(), boards, "{folder}");
        let (merged, _) = stored.eii(&format!("merge {folder} --out again-{folder}"));
        assert_eq!((&merged["added"], &merged["problems"]), (&boards.into(), &Value::Array(vec![])), "{folder}");
        assert_eq!(merged["nodes"], total_nodes(&stored.stints(folder)), "{folder}");
        assert_eq!(stored.stints(&format!("again-{folder}")).len(), stints, "{folder}");
        assert_eq!(stored.eii(&format!("report {folder}")).0["best"], merged["best"], "{folder}");
    }
}

#[test]
fn a_hunt_of_the_beam_goes_on() {
    assert!(Stored::new().resume("beam", BEAM, 2) > 0);
}

#[test]
fn a_hunt_of_the_gpu_beam_goes_on() {
    assert!(Stored::new().resume("gpu-beam", "--method gpu-beam --gpu none --width 100 --nodes 60k", 3) > 0);
}

#[test]
fn a_hunt_of_a_backtracker_goes_on() {
    let first_unit = 1 << 26;
    assert_eq!(Stored::new().resume("backtracker", "--method eii --nodes 90M --keep 470", 1), 90_000_000 - first_unit);
}

#[test]
fn a_hunt_with_its_own_settings_goes_on() {
    assert!(Stored::new().resume("own-settings", "--constants settings.toml --width 100 --nodes 200k", 1) > 0);
}

#[test]
fn a_hunt_with_lessons_from_tune_goes_on() {
    let flags = "puzzle.json --constants lessons.toml --width 100 --nodes 100k";
    assert!(Stored::new().resume("own-lessons", flags, 4) > 0);
}

#[test]
fn finished_hunts_with_constant_and_variant_files_are_recognised_and_take_new_seeds() {
    let stored = Stored::new();
    for (folder, flags) in [
        ("own-constants", "puzzle.json --method eii --constants groups.toml --constants tuned.toml --nodes 200k"),
        ("own-variant", "puzzle.json --method early --variants variants.toml --nodes 200k"),
    ] {
        assert_eq!(stored.resume(folder, flags, 1), 0, "{folder}");
        let (summary, _) = stored.eii(&format!("solve {flags} --seed 100 --out {folder}"));
        assert_eq!(summary["total_nodes"], 400_000, "{folder}");
    }
}

#[test]
fn a_merged_folder_knows_its_parts_and_goes_on() {
    let stored = Stored::new();
    let nodes = total_nodes(&stored.stints("merged"));
    let (merged, _) = stored.eii("merge beam gpu-beam backtracker --out merged");
    assert_eq!([&merged["added"], &merged["duplicates"], &merged["nodes"]], [0, 13, nodes]);
    assert!(stored.resume("merged", BEAM, 2) > 0);
}

#[test]
fn the_folder_of_improve_takes_more_boards() {
    let stored = Stored::new();
    let before = stored.boards("improved");
    stored.eii("solve --seed 1 --unit 0 --width 1 --out poor");
    assert_eq!(stored.eii("improve poor --seed 1 --width 500 --nodes 300k --out improved").0["improved"], true);
    let after = stored.boards("improved");
    assert!(after.len() > before.len() && after.contains(&before[0]));
}

#[test]
fn a_study_runs_only_what_is_missing() {
    let stored = Stored::new();
    let before = stored.text("study/results.jsonl");
    let study = "study puzzle.json --variants variants.toml --methods row-major,eii,long-teeth,early --nodes 3k";
    assert_eq!(stored.eii(&format!("{study} --out study")).0["runs"], 4);
    assert_eq!(stored.text("study/results.jsonl"), before);

    assert_eq!(stored.eii(&format!("{study} --seeds 2 --out study")).0["runs"], 8);
    let after = stored.text("study/results.jsonl");
    let seed = |line: &str| serde_json::from_str::<Value>(line).unwrap()["seed"].clone();
    assert_eq!(after.strip_prefix(&before).unwrap().lines().map(seed).collect::<Vec<_>>(), [2; 4]);
}
