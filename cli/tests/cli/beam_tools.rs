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
fn a_comparison_measures_the_stronger_side_with_a_range() {
    let scratch = Scratch::new();
    let compare = |against| {
        let with = "--width 300 --nodes 200k";
        scratch.run(&["bench", "--with", with, "--against", against, "--time", "1ms", "--json"])
    };
    assert!(compare("--clues six").with_status(2).stderr.contains("six"));
    assert!(compare("--goal clean").with_status(2).stderr.contains("do not compare"));

    let (with, against) = ("--width 300 --nodes 400k", "--width 20 --nodes 100k");
    let line = ["bench", "--with", with, "--against", against, "--score", "453", "--time", "1h", "--json"];
    let report = scratch.run(&line).with_status(0).json();
    let [low, ratio, high] = ["low", "ratio", "high"].map(|key| report[key].as_f64().unwrap());
    assert!(1.0 < low && low < ratio && ratio < high, "{report}");
    let families = &report["scores"]["453"]["families"];
    assert!(families[0].as_u64() > families[1].as_u64(), "{report}");
}

#[test]
fn training_helps_and_goes_on_from_its_file() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 10x10 --seed 1 --out puzzle.json").with_status(0);
    // A poor start leaves a gain that a short training can confirm.
    scratch.write("poor.toml", "version = 1\n[beam]\nweight_share = [[0, 0.0]]\nlookahead = 0.0\nteeth = 0\n");
    let line = "tune puzzle.json --constants poor.toml --nodes 25M --width 200 --out beam.toml --json";
    let gain = scratch.eii(line).with_status(0).json();
    assert!(gain["ratio"]["low"].as_f64() > Some(1.0), "{}", gain["ratio"]);
    let trained = std::fs::read_to_string(scratch.path("beam.toml")).unwrap();
    golden!(
        "tune_beam",
        format!(
            "{}\nsha256 {}",
            gain["ratio"]["mean"].as_f64().unwrap().round(),
            eii_constants::sha256(trained.as_bytes())
        )
    );

    // Too small a budget leaves the lessons as they were.
    let again = scratch.eii("tune puzzle.json --nodes 1k --out beam.toml").with_status(0);
    assert!(again.stdout.contains("too little to learn"), "{}", again.stdout);
    let lessons = |text: &str| eii_constants::Constants::from_toml(text).unwrap().beam_lessons.unwrap().lesson;
    assert_eq!(lessons(&std::fs::read_to_string(scratch.path("beam.toml")).unwrap()), lessons(&trained));
    let ran = scratch.eii("solve puzzle.json --constants beam.toml --nodes 10k").with_status(0);
    assert!(ran.stderr.contains("beam.toml"), "{}", ran.stderr);
}

#[test]
fn lessons_alone_help_with_the_named_colours_and_their_file_is_trained_on() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 16x16 --seed 11 --out puzzle.json").with_status(0);
    let line = "tune puzzle.json --fresh --run-out 7,9,12 --lessons-only --width 200 --refine 16 --out lessons.toml --json --nodes";
    let gain = scratch.eii(&format!("{line} 1e9")).with_status(0).json();
    assert!(gain["ratio"]["low"].as_f64() > Some(1.0), "{}", gain["ratio"]);
    let tables = |json: serde_json::Value| eii_constants::Constants::from_toml(json["constants"].as_str().unwrap());
    let [first, again] = [gain, scratch.eii(&format!("{line} 1k")).with_status(0).json()].map(|it| tables(it).unwrap());
    assert!(first.beam.is_none() && again.beam.is_none());
    let lessons = first.beam_lessons.unwrap().lesson;
    assert_eq!(lessons, again.beam_lessons.unwrap().lesson);

    let puzzle = eii_format::generate::planted(eii_format::Size::new(16, 16).unwrap(), 5, 17, 11).unwrap().puzzle;
    let weight = |colour| {
        let pieces = puzzle.pieces().iter().zip(&lessons[0].pieces);
        pieces.filter(|(piece, _)| piece.0.contains(&colour)).map(|(_, weight)| weight).sum::<f64>()
    };
    let mut colours = Vec::from_iter(6..=22);
    colours.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    assert!([7, 9, 12].iter().all(|named| colours[..3].contains(named)), "{colours:?}");
    assert!(scratch.eii("tune --fresh --run-out 7,23").with_status(2).stderr.contains("no colour 23"));
}

#[test]
fn with_no_method_the_beam_is_meant_unless_a_flag_is_for_a_backtracker() {
    let scratch = Scratch::new();
    for (line, method) in [("estimate --nodes 100k", "beam"), ("tune --nodes 1k", "beam")] {
        assert_eq!(scratch.eii(&format!("{line} --json")).with_status(0).json()["method"], method);
    }
    assert!(scratch.eii("estimate --constants published --nodes 100").with_status(2).stderr.contains("more nodes"));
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
