//! `--on-find`, with shell scripts, or batch files on Windows.

use serde_json::Value;

use super::{contents, text};
use crate::solve::saved;
use crate::support::{Ran, Scratch};

const HUNT: &str = "solve --seed 11 --width 50 --nodes 150k --threads 1 --aim 448 --out hunt --json --on-find";

/// Writes a program, and gives its name.
fn program(scratch: &Scratch, name: &str, shell: &str, batch: &str) -> String {
    let (name, script) = match cfg!(windows) {
        true => (format!("{name}.bat"), format!("@echo off\r\n{batch}\r\n")),
        false => (name.to_owned(), format!("#!/bin/sh\n{shell}\n")),
    };
    scratch.write(&name, script);
    #[cfg(unix)]
    std::fs::set_permissions(scratch.path(&name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    name
}

fn hunt(scratch: &Scratch, program: &str) -> Ran {
    scratch.run(&Vec::from_iter(HUNT.split(' ').chain([program]))).with_status(0)
}

#[test]
fn it_hears_of_each_aimed_or_best_board_once_it_is_saved_whatever_its_name() {
    let (scratch, name) = (Scratch::new(), if cfg!(windows) { "Ada's own" } else { "Ada's \"own\" $(x); y" });
    // Together, the shell's calls outlast the 5 seconds that a run would wait for one that hangs.
    let shell = "cat >told$$; grep -c '^end' hunt/boards-0001.eii >>counts; echo noise; sleep 0.8";
    // Calls overlap on a busy computer, and Windows lets only one of them write to a file.
    let batch = ":next\r\nset /a n+=1\r\nif exist told%n% goto next\r\nfind \"url\" >told%n%";
    let ran = hunt(&scratch, &program(&scratch, name, shell, batch));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    let names = std::fs::read_dir(scratch.path("")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let lines =
        names.filter(|name| name.starts_with("told")).map(|name| text(&scratch, &name).replace(['\r', '\n'], ""));
    let told = Vec::from_iter(lines.map(|line| serde_json::from_str::<Value>(&line).unwrap()));
    let aimed = saved(&scratch, "hunt").iter().filter(|record| record.board.score() >= 448).count();
    assert!(aimed > 6 && told.iter().filter(|find| find["reaches_aim"] == true).count() == aimed, "{told:?}");
    assert!(told.iter().all(|find| find["reaches_aim"] == true || find["new_best"] == true));
    let best = told.iter().filter(|find| find["new_best"] == true).max_by_key(|find| find["merit"].as_u64()).unwrap();
    assert_eq!((&best["url"], &best["file"]), (&ran.json()["best"]["url"], &ran.json()["file"]));
    if cfg!(unix) {
        assert!(text(&scratch, "counts").lines().zip(1..).all(|(count, nth)| count.parse::<u32>().unwrap() >= nth));
    }
    assert!(contents(&scratch, "hunt").values().all(|bytes| !String::from_utf8_lossy(bytes).contains("Ada's")));
}

#[test]
fn one_that_fails_or_is_missing_is_reported_once() {
    for (name, fault) in [(None, "out of paper"), (Some("absent --loud"), "is not found")] {
        let scratch = Scratch::new();
        let failing = program(&scratch, "fails", "echo out of paper >&2; exit 3", "echo out of paper 1>&2\r\nexit 3");
        let ran = hunt(&scratch, name.unwrap_or(&failing));
        assert!(ran.stderr.matches("warning").count() == 1 && ran.stderr.contains(fault), "{}", ran.stderr);
        assert_eq!(ran.json()["stopped"], "nodes");
    }
}

#[test]
fn one_that_hangs_holds_up_neither_the_hunt_nor_later_finds() {
    let scratch = Scratch::new();
    // It hangs until the test lets it go, or says after two minutes that the hunt has waited for it.
    let shell = "echo told >>told; for _ in $(seq 120); do [ -e hold ] || exit; sleep 1; done; echo >waited";
    let pause = "for /l %%i in (1,1,24) do if exist hold ping -n 6 127.0.0.1 >nul";
    let batch = format!("echo told >>told\r\n{pause}\r\nif exist hold echo waited >waited");
    scratch.write("hold", "");
    let ran = hunt(&scratch, &program(&scratch, "hangs", shell, &batch));
    std::fs::remove_file(scratch.path("hold")).unwrap();
    assert!(!scratch.path("waited").exists() && ran.json()["stopped"] == "nodes");
    assert!(ran.stderr.matches("warning").count() == 1 && ran.stderr.contains("left running"), "{}", ran.stderr);
    assert!(text(&scratch, "told").lines().count() > 1);
}
