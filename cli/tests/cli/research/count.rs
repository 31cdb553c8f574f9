//! `eii count`.

use super::{assert_refused, with_puzzle};
use crate::support::{Scratch, golden, shared_data};

#[test]
fn owens_small_puzzles_have_their_known_counts() {
    for (size, solutions) in [("06x04", 4), ("06x06", 65), ("07x05", 16)] {
        let Some(path) = shared_data(&format!("owen_pieces_{size}.txt")) else { return };
        assert_eq!(Scratch::new().run(&["count", &path, "--json"]).with_status(0).json()["solutions"], solutions);
    }
}

/// Two backtrackers once "proved" a solvable benchmark unsolvable.
#[test]
fn every_exact_method_gives_one_count_on_any_threads() {
    let scratch = with_puzzle("--size 5x4 --frame-colours 2 --inner-colours 4");
    let count = |flags: &str| scratch.eii(&format!("count puzzle.json --json {flags}")).with_status(0).json();
    let expected = count("--method plain --threads 1");
    assert!(expected["solutions"].as_u64() > Some(1));
    assert_eq!(count("--method row-major --threads 3")["nodes"], expected["nodes"]);
    for method in ["spiral-out", "mcgavin-frame", "most-constrained", "mrv-forward", "mrv-supply", "csp-comb-rare"] {
        assert_eq!(count(&format!("--method {method}"))["solutions"], expected["solutions"], "{method}");
    }
}

#[test]
fn a_puzzle_with_no_solution_is_a_clear_no() {
    let scratch = Scratch::new();
    scratch.write("odd.txt", "2 2\n0 0 1 1\n0 0 1 1\n0 0 1 1\n0 0 1 2\n");
    assert_eq!(scratch.eii("count odd.txt --json").with_status(1).json()["solutions"], 0);
}

#[test]
fn the_theory_is_near_a_real_count() {
    let scratch = with_puzzle("--size 5x5 --frame-colours 2 --inner-colours 5");
    let nodes = scratch.eii("count puzzle.json --json").with_status(0).json()["nodes"].as_f64().unwrap();
    let expected = scratch.eii("count puzzle.json --estimate --json").with_status(0).json();
    // The count pins one of the four corners, and the theory does not.
    let ratio = 10f64.powf(expected["log10_nodes"].as_f64().unwrap()) / (4.0 * nodes);
    assert!((0.3..3.0).contains(&ratio), "{ratio}");
    golden!("count_estimate", scratch.eii("count --estimate --clues one --method bottom-up").with_status(0).stdout);
}

#[test]
fn a_count_that_would_be_wrong_or_endless_is_refused() {
    let scratch = with_puzzle("--size 4x4");
    assert_refused(&scratch, "count", "--estimate gives the expected solutions");
    assert_refused(&scratch, "count puzzle.json --method blackwood", "needs an exact search");
    assert_refused(&scratch, "count puzzle.json --estimate --method most-constrained", "needs a fixed path");
}
