//! One hard game with a state folder: it resumes, is shared, and is handed to a cluster.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use crate::support::Folder;

/// One game for the proof-number search and one for the patterns. Each takes some 150,000 steps.
const GAMES: [(&str, &str); 2] = [("strong(mnk(7, 4, 4))", "Draw"), ("maker_breaker(mnk(13, 10, 5))", "Maker wins")];

/// The steps that a printed answer says it took.
pub fn steps(output: &str) -> u64 {
    output.split("took ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok()).expect(output)
}

fn logs(folder: &Folder) -> Vec<PathBuf> {
    let inside = |path: PathBuf| path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    inside(folder.path("st")).flat_map(inside).collect()
}

fn arguments(code: &str) -> [&str; 6] {
    ["--state", "st", "--threads", "1", "-e", code]
}

#[test]
fn a_rerun_takes_few_steps_and_its_certificate_verifies() {
    for (game, verdict) in GAMES {
        let (folder, code) = (Folder::new(), format!("let a = solve({game}); save(a, \"c.json\"); a"));
        let [first, again] = [(); 2].map(|()| folder.run(&arguments(&code)).succeeds());
        assert!(first.starts_with(verdict) && again.starts_with(verdict), "{first} {again}");
        assert!(2 * steps(&again) < steps(&first), "{first} {again}");
        folder.run(&["verify", "c.json"]).succeeds();
    }
}

#[test]
fn a_kill_and_damaged_notes_change_no_verdict() {
    for (game, verdict) in GAMES {
        let (folder, code) = (Folder::new(), format!("solve({game})"));
        let mut child = folder.command(&arguments(&code)).stdout(Stdio::null()).spawn().unwrap();
        while logs(&folder).is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(folder.run(&arguments(&code)).succeeds().starts_with(verdict));
        for log in logs(&folder) {
            let text = std::fs::read_to_string(&log).unwrap().replacen("\"disproved\"", "\"proved\"", 100);
            std::fs::write(log, &text[..text.len().saturating_sub(9)]).unwrap();
        }
        assert!(folder.run(&arguments(&code)).succeeds().starts_with(verdict));
    }
}

#[test]
fn shares_solve_a_game_and_go_on_to_the_sweep() {
    let (folder, (game, verdict)) = (Folder::new(), GAMES[0]);
    let code = format!("solve({game}); tabulate(1..4, n -> trace(n))");
    let share = |part| folder.run(&[&["--shard", part], &arguments(&code)[..]].concat());
    let [one, two] = std::thread::scope(|scope| {
        [scope.spawn(|| share("1/2")), scope.spawn(|| share("2/2"))].map(|run| run.join().unwrap())
    });
    assert_eq!([&one.errors, &two.errors], ["1\n3\n", "2\n4\n"]);
    assert_eq!([one.succeeds(), two.succeeds()], ["", ""]);
    let merged = folder.run(&arguments(&code));
    assert!(merged.errors.is_empty() && merged.output.starts_with(verdict), "{merged:?}");
    assert!(2 * steps(&merged.output) < steps(&folder.run(&["--threads", "1", "-e", &code]).output));
}

#[test]
fn short_searches_and_those_in_a_sweep_leave_no_notes() {
    let (folder, (game, _)) = (Folder::new(), GAMES[0]);
    folder.run(&arguments(&format!("winner(strong(tictactoe)); sweep([1], n -> winner({game}) == Draw)"))).succeeds();
    assert!(logs(&folder).iter().all(|log| !log.to_str().unwrap().contains("search-")));
}

#[test]
fn notes_that_cannot_be_kept_are_an_error() {
    let (folder, code) = (Folder::new(), format!("solve({})", GAMES[1].0));
    folder.run(&arguments(&code)).succeeds();
    let notes = logs(&folder)[0].parent().unwrap().to_owned();
    std::fs::remove_dir_all(&notes).unwrap();
    std::fs::write(notes, "").unwrap();
    assert_eq!(folder.run(&arguments(&code)).fails(1, "search-").output, "");
}
