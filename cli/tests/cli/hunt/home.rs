//! A hunt that shares a computer with its owner.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::support::Scratch;

/// Starts a hunt, and returns it with its log up to a line that has these words.
fn run_until(scratch: &Scratch, flags: &str, words: &str) -> (Child, String) {
    let line = format!("solve --width 200 --threads 1 --json {flags}");
    let mut command = scratch.command(&Vec::from_iter(line.split(' ')));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut lines, mut log) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !log.contains(words) {
        assert!(lines.read_line(&mut log).unwrap() > 0, "{log}");
    }
    (child, log)
}

/// Whether all its threads have the lowest priority, or `None` where that cannot be told.
#[cfg(unix)]
fn is_lowest(child: &Child) -> Option<bool> {
    use rustix::process::{Pid, getpriority_process};

    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).into_iter().flatten().flatten();
    let mut ids = threads.map(|it| it.file_name().to_str().unwrap().parse().unwrap()).chain([child.id() as i32]);
    (getpriority_process(None) != Ok(19))
        .then(|| ids.all(|id| getpriority_process(Pid::from_raw(id)).unwrap_or(19) == 19))
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn is_lowest(child: &Child) -> Option<bool> {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Threading::{GetPriorityClass, IDLE_PRIORITY_CLASS};

    // SAFETY: the handle is open for as long as the child is borrowed.
    Some(unsafe { GetPriorityClass(child.as_raw_handle()) } == IDLE_PRIORITY_CLASS)
}

#[test]
fn only_a_long_run_lowers_its_priority() {
    for (flags, is_long) in [("forever", true), ("11m", true), ("10m", false), ("forever --full-priority", false)] {
        let scratch = Scratch::new();
        let (mut child, log) = run_until(&scratch, &format!("--time {flags}"), " best ");
        let is_lowest = is_lowest(&child);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!((is_lowest.unwrap_or(is_long), log.contains("lowest priority")), (is_long, is_long), "{log}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_lowers_a_session_of_its_own_and_no_other() {
    use std::io::Write;

    let Ok(ours) = std::fs::read_to_string("/proc/self/autogroup") else {
        return writeln!(std::io::stderr(), "skipped: the priority of a session, as this kernel has none").unwrap();
    };
    let session_of_hunt = |launcher: &str| {
        let hunt = format!("{launcher} \"$0\" solve --time 1h --width 50 --threads 1 2>log &");
        let wait = "until grep -q 'lowest priority' log; do kill -0 $! || exit 1; sleep 0.1; done";
        Scratch::new().shell(&format!("{hunt} {wait}; cat /proc/$!/autogroup; kill -9 $!")).with_status(0).stdout
    };
    assert!(session_of_hunt("setsid").ends_with("nice 19\n"));
    assert_eq!(session_of_hunt(""), ours);
}

#[cfg(unix)]
#[test]
fn the_time_that_a_process_is_stopped_does_not_count() {
    let (scratch, began) = (Scratch::new(), std::time::Instant::now());
    let (child, _) = run_until(&scratch, "--time 1s", "seed");
    scratch.shell(&format!("kill -STOP {0}; sleep 4; kill -CONT {0}", child.id())).with_status(0);
    let summary: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert!(began.elapsed().as_secs() >= 5);
    assert!(["seconds", "total_core_seconds"].iter().all(|key| summary[key].as_f64() < Some(4.0)), "{summary}");
}

#[cfg(unix)]
#[test]
fn a_hunt_waits_for_its_hours_and_does_not_count_the_wait() {
    use std::time::{Instant, SystemTime, UNIX_EPOCH};

    let (scratch, began) = (Scratch::new(), Instant::now());
    // In this time zone it is four seconds to ten in the evening.
    let behind = (SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + 2 * 3600 + 4) % 86_400;
    let zone = format!("TZ=XXX{}:{:02}:{:02}", behind / 3600, behind / 60 % 60, behind % 60);
    let solve = |flags| scratch.shell(&format!("export {zone}; eii solve --out hunt --json {flags}")).with_status(0);
    let ran = solve("--hours 22-7 --time 0.2s --width 50 --threads 1");
    let (resting, best) = (ran.stderr.find("Resting outside").unwrap(), ran.stderr.find(" best ").unwrap());
    assert!((resting..best).contains(&ran.stderr.find("Searching again").unwrap()), "{}", ran.stderr);
    assert!(began.elapsed().as_secs() >= 3 && ran.json()["seconds"].as_f64() < Some(2.0));
    assert!(solve("").stderr.contains("--hours 22:00-7:00"));
}

#[test]
fn a_share_of_the_card_slows_the_search_and_changes_no_board() {
    let scratch = Scratch::new();
    let solve = |share| {
        let flags = "--method gpu-beam --gpu none --seed 1 --width 100 --nodes 50k --json";
        scratch.eii(&format!("solve {flags} --threads 1 --gpu-share {share} --out {share}")).with_status(0).json()
    };
    let (whole, part) = (solve(100), solve(5));
    assert_eq!((&whole["best"], &whole["nodes"]), (&part["best"], &part["nodes"]));
    assert!(part["seconds"].as_f64().unwrap() > 2.0 * whole["seconds"].as_f64().unwrap(), "{whole} {part}");
    assert!(scratch.eii("solve --gpu-share 50").with_status(2).stderr.contains("is for --method gpu-beam"));
}

#[test]
fn a_board_as_good_as_the_best_known_is_called_out() {
    let golden = |name: &str| format!("{}/../golden/boards/{name}.eii", env!("CARGO_MANIFEST_DIR"));
    for (board, flags, known) in [
        ("five-clues-466", "", Some("466/480 with all five clues (Jef")),
        ("five-clues-465", "", None),
        ("one-clue-468", "--clues one", None),
        (
            "one-clue-clean-249",
            "--clues one --goal clean",
            Some("249/256 pieces with the starter (Louis Verhaard, 2009). This project has a 250."),
        ),
    ] {
        let scratch = Scratch::new();
        assert!(scratch.eii(&format!("solve {flags} --nodes 1k --json")).with_status(0).json()["best_known"].is_null());
        std::fs::copy(golden(board), scratch.path("eii-run/found.eii")).unwrap();
        let text = scratch.eii("solve --out eii-run").with_status(0).stdout;
        assert_eq!(text.contains("equals the best known") && text.contains("groups.io"), known.is_some(), "{text}");
        assert!(text.contains(known.unwrap_or_default()), "{text}");
    }
    let (scratch, record) = (Scratch::new(), golden("five-clues-466"));
    let ran = scratch.run(&["solve", "--from", &record, "--free", "H7-H8", "--nodes", "1k", "--json"]).with_status(0);
    assert!(
        ran.json()["best"]["score"] == 466 && ran.json()["best_known"].is_null() && !ran.stderr.contains("best known")
    );
}

#[test]
fn one_command_starts_a_hunt_and_its_page() {
    use std::io::{Read, Write};

    let scratch = Scratch::new();
    let (mut child, log) = run_until(&scratch, "--time 5m --finder Ada --serve --port 0", " best ");
    let address = log.split_once("http://").unwrap().1.split_once('/').unwrap().0;
    let (mut stream, mut answer) = (std::net::TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET /api/hunt HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    let second = scratch.eii(&format!("solve --serve --port {} --out second", address.split_once(':').unwrap().1));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(address.starts_with("127.0.0.1:") && answer.contains("Ada"), "{answer}");
    assert!(second.with_status(2).stderr.contains("cannot listen") && !scratch.path("second").exists());
}
