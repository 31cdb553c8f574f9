//! `eii slurm`. A real job array runs in `.ci/checks/slurm.sh`.

use crate::support::Scratch;

#[cfg(unix)]
#[test]
fn a_task_runs_its_shard_on_its_cores_and_users_text_stays_text() {
    let (scratch, finder) = (Scratch::new(), "O'Neil $(touch ran) `touch ran`");
    let solve = ["--", "--width", "50", "--nodes", "30k", "--finder", finder];
    let args = [&["slurm", "--shards", "3", "--out", "my $hunt's", "--json"][..], &solve].concat();
    let written = scratch.run(&args).with_status(0).json();
    let mut task = std::process::Command::new("bash");
    task.arg(scratch.path(written["script"].as_str().unwrap())).env_remove("SLURM_JOB_END_TIME");
    let ran = task.envs([("SLURM_ARRAY_TASK_ID", "2"), ("SLURM_CPUS_PER_TASK", "3")]).output().unwrap();
    let log = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && log.contains(&format!("seed {}, threads 3", written["seed"])), "{log}");
    for record in crate::solve::saved(&scratch, "my $hunt's/shard-2") {
        assert_eq!(record.origin.get("finder"), Some(finder));
        assert_eq!(record.origin.parsed::<u64>("unit").unwrap() % 3, 1);
    }
    assert!(!scratch.path("ran").exists());
}

#[test]
fn a_mistake_is_refused_before_anything_is_written() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("-- --threads 4", "--threads cannot come after --"),
        ("-- --clues seven", "seven"),
        ("-- --method magic", "magic"),
        ("-- lost.json", "lost.json"),
        ("-- -", "standard input"),
        ("--out 100%", "choose an --out"),
        ("--time 2years", "limit of a year"),
        ("--time forever", "such as 60s"),
    ] {
        let ran = scratch.eii(&format!("slurm --shards 2 {flags}")).with_status(2);
        assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
}
