//! What must hold on every system and processor. `.ci/checks` runs these under Wine and qemu too.

use crate::support::{Scratch, golden};

/// `bench` also fails if this processor's kernels disagree with the plain one.
#[test]
fn the_bench_signatures_are_those_of_every_processor() {
    let scratch = Scratch::new();
    let signature = |flags: &&str| {
        let bench = scratch.eii(&format!("bench --json --units 2 {flags}")).with_status(0).json();
        format!("{flags}: {} nodes, {}\n", bench["nodes"], bench["signature"])
    };
    let work = [
        "--width 6000",
        "--width 2000 --goal clean",
        "--method gpu-beam --gpu none --width 1000",
        "--method eii --nodes 500k",
        "--method verhaard --nodes 500k",
        "--method blackwood --nodes 500k",
    ];
    golden!("bench_signatures", String::from_iter(work.iter().map(signature)));
}

#[cfg(target_arch = "aarch64")]
#[test]
fn arm_runs_the_neon_kernel() {
    let bench = Scratch::new().eii("bench --json --units 1 --width 100").with_status(0).json();
    assert_eq!(bench["kernels"][1]["kernel"], "neon");
}

#[test]
fn paths_may_hold_spaces_and_accents() {
    let scratch = Scratch::new();
    let (run, all, puzzle) = ("Zoë's hunt/été 1", "alle Bretter ü", "mon casse-tête.json");
    scratch.run(&["generate", "--size", "9x9", "--out", puzzle]).with_status(0);
    let solve = || scratch.run(&["solve", puzzle, "--nodes", "50k", "--out", run, "--json"]).with_status(0).json();
    let (first, resumed) = (solve(), solve());
    assert_eq!((&resumed["nodes"], &resumed["best"]), (&0.into(), &first["best"]));
    assert!(scratch.path(first["file"].as_str().unwrap()).is_file());
    let merged = scratch.run(&["merge", "Zoë's hunt", "--out", all, "--json"]).with_status(0).json();
    assert_eq!(merged["best"]["score"], first["best"]["score"]);
    scratch.run(&["show", all, "--out", "planche à voir.png"]).with_status(0);
    assert!(scratch.path("planche à voir.png").is_file());
}

/// Windows stops at 260 characters unless it is asked in the right way.
#[test]
fn a_path_may_be_long() {
    let (scratch, folder) = (Scratch::new(), vec!["d".repeat(70); 4].join("/"));
    for seed in [1, 2] {
        scratch.eii(&format!("solve --width 50 --nodes 50k --seed {seed} --out {folder}")).with_status(0);
        scratch.eii(&format!("show {folder} --out {folder}/best.svg --force")).with_status(0);
    }
    assert!(scratch.path(&folder).join("best.svg").is_file());
}

#[test]
fn a_link_that_cmd_has_cut_gets_advice() {
    let ran = Scratch::new().run(&["verify", "'https://e2.bucas.name/#puzzle=Joshua_Blackwood_470"]).with_status(2);
    assert!(ran.stderr.contains("double quotes"), "{}", ran.stderr);
}

/// A virus scanner opens a file without allowing it to be replaced.
#[cfg(windows)]
#[test]
fn a_hunt_outlives_a_scanner_that_holds_its_ledger() {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;

    const FILE_SHARE_READ: u32 = 1;
    let (scratch, line) = (Scratch::new(), "solve --width 50 --nodes 50k --json --seed");
    scratch.eii(&format!("{line} 1")).with_status(0);
    let ledger = scratch.path("eii-run/hunt.json");
    let held = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(ledger).unwrap();
    let summary = std::thread::scope(|scope| {
        let hunt = scope.spawn(|| scratch.eii(&format!("{line} 2")));
        while !scratch.path("eii-run/hunt.draft").exists() && !hunt.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(200));
        assert!(!hunt.is_finished(), "the ledger was not held, or the hunt gave up");
        drop(held);
        hunt.join().unwrap().with_status(0).json()
    });
    assert!(summary["total_nodes"].as_u64() > summary["nodes"].as_u64());
}
