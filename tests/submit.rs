//! What `couplet submit` says to Slurm, heard by stand-ins that answer as Slurm's manual pages describe.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Folder, Ran, finish};

/// It prints no number if it is told to be quiet, and names the cluster if it is given some.
const SBATCH: &str = r#"[ "$1" = --usage ] && exit
echo "$* $SBATCH_ARRAY_INX" >>sbatch.log; cat >/dev/null
case " $* " in *" --quiet "* | *" -Q "*) exit ;; *--clusters*) echo "41;far" ;; *) echo 41 ;; esac"#;

/// The job is there only for someone who asks its cluster without a filter. Its status appears at the third
/// look, and its output only at the fifth.
const SQUEUE: &str = r#"echo "$* $SQUEUE_STATES" >>squeue.log; echo "CLUSTER: far"
case "$* $SQUEUE_STATES" in *"--clusters=far ") echo 41 ;; esac
[ "$(wc -l <squeue.log)" -ge 3 ] && { cd st/slurm/1; echo "5 0" >lengths; echo 0 >status; : >errors.txt; }
[ "$(wc -l <"$OLDPWD/squeue.log")" -ge 5 ] 2>/dev/null && echo late >output.txt; true"#;

const SCONTROL: &str = "echo 'MaxArraySize            = 101'; echo 'SchedulerParameters     = (null)'";

fn submit(folder: &Folder, own: &[&str], for_sbatch: &[&str]) -> Ran {
    finish(&mut submission(folder.write("s.cpl", "1"), own, for_sbatch), "")
}

fn submission(folder: &Folder, own: &[&str], for_sbatch: &[&str]) -> Command {
    for (name, script) in [("bin/sbatch", SBATCH), ("bin/squeue", SQUEUE), ("bin/scontrol", SCONTROL)] {
        folder.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = folder.command(&[&["submit", "--state", "st"], own, &["s.cpl", "--"], for_sbatch].concat());
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path("bin").display()));
    command.env("SQUEUE_STATES", "FAILED").env("SBATCH_ARRAY_INX", "1-4%3");
    command
}

#[test]
fn the_jobs_cluster_is_asked_without_filters_and_a_late_result_is_waited_for() {
    let folder = Folder::new();
    assert_eq!(submit(&folder, &["--jobs", "4", "--wait"], &["--clusters=near,far"]).succeeds(), "late\n");
    assert!(folder.read("sbatch.log").contains("--dependency=afterany:41 --clusters=far "));
    assert!(folder.read("squeue.log").lines().all(|line| line.ends_with("--jobs=41 --clusters=far ")));
}

#[test]
fn a_throttle_is_kept_and_the_merge_is_no_array() {
    for (options, array) in
        [(&["--array=1-4%2"][..], "1-4%2"), (&["-a", "%2"], "1-4%2"), (&["-a1-9%7"], "1-4%7"), (&[], "1-4%3")]
    {
        let folder = Folder::new();
        let ran = submit(&folder, &["--jobs", "4"], options);
        assert_eq!(ran.errors.contains("indices 1-9"), array == "1-4%7");
        ran.succeeds();
        let log = folder.read("sbatch.log");
        let [shares, merge] = log.lines().collect::<Vec<_>>()[..] else { panic!("{log}") };
        assert!(shares.ends_with(&format!(".log --array={array} --parsable ")), "{shares}");
        assert!(merge.ends_with(".log --dependency=afterany:41 --parsable "), "{merge}");
    }
}

#[test]
fn quiet_does_not_hide_the_job() {
    for option in ["--quiet", "-Q"] {
        submit(&Folder::new(), &["--jobs", "4"], &[option]).fails(0, "submitted the job array 41");
    }
}

#[test]
fn too_many_jobs_are_refused_before_anything_is_sent() {
    let folder = Folder::new();
    submit(&folder, &["--jobs", "101"], &[]).fails(1, "MaxArraySize allows 100 tasks");
    assert!(!folder.path("sbatch.log").exists());
    submit(&folder, &["--jobs", "100"], &[]).succeeds();
}

/// The game is far too hard to finish, so the merge must give up on it.
#[test]
fn a_merge_hands_a_hard_game_to_another_array() {
    let folder = Folder::new();
    folder.write("s.cpl", "winner(maker_breaker(mnk(9, 8, 5)))").write("st/slurm/1/output.txt", "");
    let mut merge = submission(&folder, &["--jobs", "4", "--threads", "1"], &[]);
    assert_eq!(finish(merge.env("COUPLET_JOB", "merge:0:1"), "").succeeds(), "");
    assert!(folder.read("sbatch.log").contains("--array=1-4") && !folder.path("st/slurm/1/status").exists());
}
