//! `improve`, the comparing side of `bench`, and `tune` and `estimate` for the beam.

use crate::support::{Scratch, golden, shared_data};

#[test]
fn a_poor_board_is_bettered_and_keeps_its_clues() {
    let scratch = Scratch::new();
    let poor = scratch.eii("solve --seed 1 --unit 0 --width 10 --json").with_status(0).json();
    let summary = scratch.eii("improve eii-run --seed 1 --nodes 500k --width 500 --json").with_status(0).json();
    assert_eq!(summary["start"], poor["best"]);
    assert!(summary["best"]["score"].as_u64() > poor["best"]["score"].as_u64());
    let saved = scratch.eii("verify eii-improved --json").with_status(0).json();
    assert_eq!((&saved["score"], saved["clues"].as_u64()), (&summary["best"]["score"], Some(5)));
}

#[test]
fn a_record_is_never_made_worse_and_a_board_with_holes_is_filled() {
    for (name, least_score, clues) in
        [("mcgavin_469.url", 469, 1), ("riotte_464.url", 464, 5), ("blackwood_230.url", 440, 0)]
    {
        let Some(file) = shared_data(name) else { return };
        let summary =
            Scratch::new().run(&["improve", &file, "--seed", "1", "--nodes", "100k", "--json"]).with_status(0).json();
        assert!(
            summary["best"]["score"].as_u64() >= Some(least_score) && summary["best"]["clues"].as_u64() >= Some(clues),
            "{summary}"
        );
        assert_eq!(summary["best"]["placed"], 256);
    }
}

#[test]
fn an_invalid_board_is_not_improved() {
    let link = format!("https://e2.bucas.name/#board_w=16&board_h=16&board_edges=abdaabda{}", "aaaa".repeat(254));
    assert!(Scratch::new().run(&["improve", &link]).with_status(1).stdout.contains("piece 1 is repeated"));
}

#[test]
fn a_comparison_counts_the_families_of_both_sides() {
    let scratch = Scratch::new();
    let compare = |against| {
        scratch.run(&["bench", "--with", "--width 300 --unit 0", "--against", against, "--score", "448", "--json"])
    };
    let report = compare("--width 1 --unit 0").with_status(0).json();
    assert_eq!(report["scores"]["448"]["families"], serde_json::json!([1, 0]));
    assert!(compare("--clues six").with_status(2).stderr.contains("six"));
}

#[test]
fn learned_lessons_are_as_recorded_and_steer_a_run() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 5x5 --seed 1 --out puzzle.json").with_status(0);
    scratch.eii("tune puzzle.json --method beam --nodes 500k --out beam.toml").with_status(0);
    let file = std::fs::read_to_string(scratch.path("beam.toml")).unwrap();
    let first_lines = file.lines().take(24).collect::<Vec<_>>().join("\n");
    golden!("tune_beam", format!("{first_lines}\n…\nsha256 {}", eii_constants::sha256(file.as_bytes())));
    let ran = scratch.eii("solve puzzle.json --constants beam.toml --nodes 10k").with_status(0);
    assert!(
        ran.stderr.contains("beam_lessons: beam.toml, made here (eii tune puzzle.json --method beam"),
        "{}",
        ran.stderr
    );
}

#[test]
fn refining_moves_the_lessons_given_and_is_for_the_beam_alone() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 5x5 --seed 1 --out puzzle.json").with_status(0);
    scratch.write("given.toml", "version = 1\n[[beam_lessons.lesson]]\npieces = [5.0]\n");
    let line = "tune puzzle.json --method beam --constants given.toml --nodes 500k --refine 16";
    let refined = scratch.eii(line).with_status(0);
    assert!(refined.stderr.contains("in 16 rounds"), "{}", refined.stderr);
    let lessons = eii_constants::Constants::from_toml(&refined.stdout).unwrap().beam_lessons.unwrap().lesson;
    assert!(lessons[0].pieces[1..].iter().any(|&weight| weight != 0.0));
    // No state of a board this small is valued in the last epoch.
    assert_eq!(lessons.last().unwrap().pieces[0], 5.0);
    assert!(scratch.eii("tune --method beam --refine 15").with_status(2).stderr.contains("16..=1000"));
    assert!(scratch.eii("tune --target 460 --refine 16").with_status(2).stderr.contains("--method beam"));
}

#[test]
fn the_forecast_is_near_the_units_seen() {
    let report = Scratch::new().eii("estimate --method beam --width 400 --nodes 2M --json").with_status(0).json();
    let (units, rungs) = (report["units"].as_f64().unwrap(), report["ladder"].as_object().unwrap());
    let hourly_units =
        3600.0 * report["nodes_per_second"].as_f64().unwrap() / report["nodes"].as_f64().unwrap() * units;
    assert!(rungs.len() > 3);
    for rung in rungs.values() {
        let forecast = rung["families_per_hour"].as_f64().unwrap() / hourly_units;
        assert!((forecast - rung["seen"].as_f64().unwrap() / units).abs() < 0.15, "{report}");
    }
}
