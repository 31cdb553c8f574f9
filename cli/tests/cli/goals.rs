//! The linear goal, regions under each goal, and what is proved of small puzzles.

use serde_json::json;

use crate::support::{Scratch, shared_data};

#[test]
fn a_linear_hunt_counts_its_scan_everywhere() {
    let scratch = Scratch::new();
    let run =
        scratch.eii("solve --goal linear --clues one --seed 1 --width 5000 --nodes 3M --json").with_status(0).json();
    let (best, verdict) = (&run["goal"]["best"], scratch.eii("verify eii-run --json").with_status(0).json());
    assert!(best.as_u64() > Some(190), "{best}");
    assert_eq!([&run["best"]["placed"], &verdict["linear"], &verdict["clean_score"]], [best; 3]);
    assert!(scratch.eii("show eii-run").with_status(0).stdout.contains(&format!("row scan of {best} pieces ends on")));
    assert!(scratch.eii("report").with_status(0).stdout.contains(&format!("{best}/256 pieces in a row scan")));
    let improved = scratch.eii("improve eii-run --goal linear --seed 1 --nodes 200k --json").with_status(0).json();
    assert!(improved["best"]["placed"].as_u64() >= best.as_u64());
    // The folder's goal holds without the flag.
    assert_eq!(scratch.eii("solve --out eii-run --nodes 10k --json").with_status(0).json()["goal"]["name"], "linear");
}

#[test]
fn blackwoods_linear_record_is_230() {
    let Some(file) = shared_data("blackwood_230.url") else { return };
    assert_eq!(Scratch::new().run(&["verify", &file, "--json"]).with_status(0).json()["linear"], 230);
}

#[test]
fn the_inner_square_is_laid_in_the_order_that_suits_it() {
    // With the teeth of a whole board and no head, about two of these units get so far.
    let run = Scratch::new()
        .eii("solve --only inner --clues none --seed 1 --width 5k --nodes 8M --json")
        .with_status(0)
        .json();
    assert!(run["ladder"]["358"]["families"].as_u64() > Some(8), "{}", run["ladder"]);
}

#[test]
fn the_inner_square_stands_against_its_own_maximum_under_each_goal() {
    let scratch = Scratch::new();
    for (goal, most, unit, least) in [("score", 364, "joins", 348), ("clean", 196, "pieces", 188)] {
        let flags = format!("--only inner --clues none --goal {goal}");
        let run = scratch.eii(&format!("solve {flags} --seed 1 --nodes 500k --out {goal}")).with_status(0);
        let report = scratch.eii(&format!("report {goal} --json")).with_status(0).json();
        let best = report["goal"]["best"].as_u64().unwrap();
        assert!(
            best >= least && run.stdout.contains(&format!("Best: {best}/{most} {unit}, no clue")),
            "{}",
            run.stdout
        );
        let refusal = scratch.eii(&format!("solve {flags} --target {}", most + 1)).with_status(2).stderr;
        assert!(refusal.contains(&format!("{most} {unit}")), "{refusal}");
        let forecast =
            scratch.eii(&format!("estimate {flags} --target {best} --nodes 1M --json")).with_status(0).json();
        assert!(forecast["target"]["core_seconds"].is_f64(), "{forecast}");
    }
    let merged = scratch.eii("merge clean score --out both --json").with_status(0);
    assert_eq!(merged.json()["goal"]["name"], "clean");
    assert!(merged.stderr.contains("score: it is left out, as it holds a hunt for --goal score --only inner"));
}

#[test]
fn a_frame_whose_pins_rule_out_a_solution_gets_all_other_pieces() {
    let line = "solve --clues none --pin 5@A5/0,7@A7/0 --only frame --goal clean --seed 1 --nodes 100M --json";
    let run = Scratch::new().eii(line).with_status(0).json();
    assert_eq!(json!([run["best"]["placed"], run["bound"], run["stopped"]]), json!([59, 59, "exhausted"]));
}

#[test]
fn no_forecast_is_made_past_a_proved_bound() {
    let scratch = Scratch::new();
    // Each corner has two colours of its own, so nothing can match.
    scratch.write("none.txt", "2 2\n0 1 2 0\n0 3 4 0\n0 5 6 0\n0 7 8 0\n");
    let run = scratch.eii("solve none.txt --aim 4 --nodes 100k").with_status(0).stdout;
    assert!(
        run.starts_with("Nothing is left to search") && run.contains("none passes 0") && !run.contains("every"),
        "{run}"
    );
    let target = &scratch.eii("estimate none.txt --target 4 --nodes 100k --json").with_status(0).json()["target"];
    assert!(target["core_seconds"].is_null() && target["reason"].as_str().unwrap().contains("proved"), "{target}");
    let own = scratch.eii("solve none.txt --method row-major --nodes 100k --out own").with_status(0).stdout;
    assert!(own.starts_with("This method has tried all that its rules allow"), "{own}");
}

#[test]
fn a_forecast_asks_an_exact_search_where_its_beams_are_too_narrow_for_a_proof() {
    let scratch = Scratch::new();
    scratch.eii("generate --size 6x6 --seed 1 --out puzzle.json").with_status(0);
    let mut puzzle: serde_json::Value =
        serde_json::from_slice(&std::fs::read(scratch.path("puzzle.json")).unwrap()).unwrap();
    // One side gets a colour that nothing can match.
    let sides = puzzle["pieces"][20].as_array_mut().unwrap();
    *sides.iter_mut().find(|side| **side != 0).unwrap() = 40.into();
    scratch.write("none.json", puzzle.to_string());
    let target =
        &scratch.eii("estimate none.json --target 60 --width 5 --nodes 2k --json").with_status(0).json()["target"];
    assert!(target["reason"].as_str().is_some_and(|reason| reason.contains("proved")), "{target}");
}

#[test]
fn improving_a_tiny_board_keeps_to_its_nodes() {
    let scratch = Scratch::new();
    scratch.write("none.txt", "2 2\n0 1 2 0\n0 3 4 0\n0 5 6 0\n0 7 8 0\n");
    scratch.eii("solve none.txt --nodes 1k").with_status(0);
    assert!(scratch.eii("improve eii-run --nodes 200k").with_status(0).stdout.contains("No better board in 40 tries"));
}
