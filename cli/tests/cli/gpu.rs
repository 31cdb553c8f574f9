//! `--method gpu-beam`, in builds with the feature and without.

use crate::support::{Scratch, golden};

#[test]
fn flags_of_the_other_beam_are_refused() {
    let scratch = Scratch::new();
    assert!(scratch.eii("solve --gpu 1").with_status(2).stderr.contains("--gpu is for --method gpu-beam"));
    let ran = scratch.eii("solve --method gpu-beam --kernel portable").with_status(2);
    assert!(ran.stderr.contains("--kernel is for --method beam"));
}

#[test]
fn a_job_script_is_written_where_there_is_no_card() {
    Scratch::new().eii("slurm --shards 2 -- --method gpu-beam --gpu absent").with_status(0);
}

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_it_says_how_to_get_it() {
    let scratch = Scratch::new();
    assert!(scratch.eii("solve --method gpu-beam").with_status(2).stderr.contains("--features gpu"));
    assert!(!scratch.path("eii-run").exists());
}

/// What the same units give on one thread and on two.
fn finds(flags: &str) -> String {
    let scratch = Scratch::new();
    let [one, two] = [1, 2].map(|threads| {
        let line = format!("solve --method gpu-beam --seed 1 --width 3k --nodes 800k --threads {threads} --json");
        let summary = scratch.eii(&format!("{line} --out {threads} {flags}")).with_status(0).json();
        format!("{}\n{}\n{}", summary["nodes"], summary["ladder"], summary["best"])
    });
    assert_eq!(one, two);
    one
}

#[test]
fn the_processor_finds_the_recorded_board_and_so_does_any_card() {
    let recorded = finds("--gpu none");
    golden!("solve_gpu_beam", &recorded);
    #[cfg(feature = "gpu")]
    {
        use std::io::Write;

        let refusal = Scratch::new().eii("solve --method gpu-beam --gpu absent").with_status(2).stderr;
        assert!(refusal.contains("--gpu none"), "{refusal}");
        if refusal.contains("no GPU with") && std::env::var_os("EII_NEEDS_GPU").is_none() {
            return std::io::stderr().write_all(b"skipped: there is no GPU\n").unwrap();
        }
        assert!(refusal.contains("no GPU is \"absent\"; there is 1: "), "{refusal}");
        assert_eq!(finds(""), recorded);
        assert_eq!(finds("--goal clean"), finds("--goal clean --gpu none"));
    }
}

#[test]
fn improve_betters_a_poor_board_keeps_its_clues_and_records_the_card() {
    let scratch = Scratch::new();
    scratch.eii("solve --seed 1 --unit 0 --width 2 --out poor").with_status(0);
    let summary =
        scratch.eii("improve poor --method gpu-beam --gpu none --seed 1 --nodes 1 --json").with_status(0).json();
    assert!(summary["best"]["score"].as_u64() > summary["start"]["score"].as_u64(), "{summary}");
    assert_eq!(summary["best"]["clues"], summary["start"]["clues"]);
    let saved = std::fs::read_to_string(scratch.path(summary["file"].as_str().unwrap())).unwrap();
    assert!(saved.lines().any(|line| line == "gpu none"), "{saved}");
}

#[test]
fn a_width_past_the_card_or_the_memory_is_refused_before_a_folder_is_made() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("--width 1e9", "past the limit of"),
        ("--width 100k --memory 64M", "than --memory"),
        ("--width 16M --threads 1000", "than this machine has free"),
    ] {
        let refusal = scratch.eii(&format!("solve --method gpu-beam --gpu none {flags}")).with_status(2).stderr;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!scratch.path("eii-run").exists());
}

#[test]
fn it_is_forecast_and_timed_but_tuned_as_the_other_beam() {
    let scratch = Scratch::new();
    let forecast =
        scratch.eii("estimate --method gpu-beam --gpu none --width 20 --nodes 1 --json").with_status(0).json();
    assert_eq!((&forecast["method"], &forecast["units"]), (&"gpu-beam".into(), &8.into()));
    let bench = scratch.eii("bench --method gpu-beam --gpu none --width 20 --units 1 --json").with_status(0).json();
    assert_eq!(bench["kernels"][0]["kernel"], "gpu-beam");
    assert!(scratch.eii("tune --method gpu-beam").with_status(2).stderr.contains("tune --method beam"));
}
