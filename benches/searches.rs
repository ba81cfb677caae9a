//! One hard game with a state folder: what the notes cost, and what resuming and sharing save.

use std::path::Path;

use crate::ladder::shuffled;
use crate::support::{Run, couplet, couplet_with, heading, once};

const GAMES: [(&str, &str); 4] = [
    ("strong", "mnk(8, 4, 4)"),
    ("maker_breaker", "mnk(8, 7, 5)"),
    ("maker_breaker", "progressions(100, 6)"),
    ("maker_breaker", "seven_tile(15)"),
];

fn with_state(folder: &Path, options: &[&str], code: &str) -> Run {
    let arguments = [&["--threads", "1", "--state", folder.to_str().unwrap(), "-e", code], options].concat();
    once(&mut couplet_with(&arguments)).unwrap()
}

fn bytes_in(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

pub fn run() {
    heading(&[
        "Game",
        "Plain, s",
        "With a folder, s",
        "Its MB",
        "Once more, s",
        "After half of it, s",
        "Two shares, s",
    ]);
    for (convention, board) in GAMES {
        let (code, folders) = (format!("{}winner(g)", shuffled(convention, board, 1)), tempfile::tempdir().unwrap());
        let [whole, halved, shared] = ["whole", "halved", "shared"].map(|name| folders.path().join(name));
        let (plain, noted) = (once(&mut couplet(&code)).unwrap(), with_state(&whole, &[], &code));
        let (megabytes, again) = (bytes_in(&whole) as f64 / 1e6, with_state(&whole, &[], &code));
        with_state(&halved, &["--timeout", &(noted.seconds / 2.0).to_string()], &code);
        let resumed = with_state(&halved, &[], &code);
        let sharing = std::thread::scope(|scope| {
            let other = scope.spawn(|| with_state(&shared, &["--shard", "2/2"], &code));
            with_state(&shared, &["--shard", "1/2"], &code).seconds.min(other.join().unwrap().seconds)
        });
        let merged = with_state(&shared, &[], &code);
        assert!([&noted, &again, &resumed, &merged].iter().all(|run| run.output == plain.output));
        println!(
            "| `{convention}({board})` | {:.1} | {:.1} | {megabytes:.0} | {:.1} | {:.1} | {sharing:.1} |",
            plain.seconds, noted.seconds, again.seconds, resumed.seconds
        );
    }
}
