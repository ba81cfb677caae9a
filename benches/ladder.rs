//! The hard boards with their vertices shuffled, beside DepQBF on the small ones, and their certificates.
//!
//! Each board has a target below. On a solve of over two seconds, two threads should gain a factor of 1.2, and 1.6 on
//! average. Saving a certificate should take at most twice as long as the solve.

use std::process::Command;

use crate::support::{Run, best, couplet, couplet_with, heading, once};

/// Convention, board, winner, and the target in seconds.
type Rung = (&'static str, &'static str, &'static str, f64);

const FIRST_LADDER: [Rung; 13] = [
    ("strong", "mnk(4, 4, 4)", "Draw", 0.05),
    ("maker_breaker", "mnk(6, 5, 4)", "Maker", 0.14),
    ("maker_breaker", "mnk(7, 4, 4)", "Breaker", 0.24),
    ("maker_breaker", "mnk(8, 4, 4)", "Maker", 0.37),
    ("maker_breaker", "mnk(6, 6, 5)", "Breaker", 0.087),
    ("maker_breaker", "mnk(7, 7, 5)", "Breaker", 2.5),
    ("strong", "mnk(8, 4, 4)", "Draw", 10.0),
    ("strong", "mnk(9, 4, 4)", "First", f64::INFINITY),
    ("strong", "cube(4, 3)", "First", 60.0),
    ("maker_breaker", "seven_tile(12)", "Maker", 2.0),
    ("maker_breaker", "seven_tile(13)", "Maker", 20.0),
    ("maker_breaker", "seven_tile(14)", "Maker", 300.0),
    ("maker_breaker", "hex(5)", "Maker", 10.0),
];
const SECOND_LADDER: [Rung; 7] = [
    ("maker_breaker", "progressions(50, 5)", "Maker", 0.1),
    ("maker_breaker", "progressions(200, 5)", "Maker", 1.0),
    ("maker_breaker", "progressions(100, 6)", "Maker", f64::INFINITY),
    ("maker_breaker", "hex(6)", "Maker", 1.0),
    ("maker_breaker", "mnk(15, 15, 5)", "Maker", 3.0),
    ("maker_breaker", "mnk(8, 7, 5)", "Breaker", 5.0),
    ("race", "cube(4, 3)", "Black", 4.0),
];
/// Questions that take more than a board and a convention. Each has its answer and its target.
const CLIFFS: [(&str, &str, f64); 7] = [
    ("winner(after(maker_breaker(hex(6)), [(0, 0)]))", "Breaker", f64::INFINITY),
    ("winner(maker_breaker(in_a_row(5)))", "Maker", 10.0),
    ("winner(strong(hypergraph(pairs)))", "Draw", 1.0),
    ("winner(maker_breaker(hypergraph(list(small.edges) ++ pairs)))", "Breaker", 1.0),
    ("winner(maker_breaker(hypergraph(small.edges, vertices: small.vertices | dead)))", "Breaker", 2.0),
    ("winner(strong(hypergraph(small.edges, vertices: small.vertices | dead)))", "Draw", 2.0),
    ("pairing(mnk(16, 16, 9)).exists", "true", 3.0),
];
const CLIFF_PARTS: &str =
    "let small = mnk(7, 4, 4); let pairs = [{2 * i, 2 * i + 1} for i in 0..<100]; let dead = set(1..1000)";
const PEER_SECONDS: &str = "20";

/// Code that calls the game `g`. The vertices are renamed, in an order that the seed scrambles.
pub fn shuffled(convention: &str, board: &str, seed: u64) -> String {
    let mut names: Vec<u32> = (0..256).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut names);
    let boards = if convention == "race" { "h, h" } else { "h" };
    format!(
        "let b = {board}; let names = {names:?}; let name = {{v: names[i] for (i, v) in enumerate(b.vertices)}}
        let h = hypergraph([map(edge, v -> name[v]) for edge in b.edges]); let g = {convention}({boards})\n"
    )
}

fn shown(target: f64) -> String {
    if target.is_finite() { target.to_string() } else { String::new() }
}

fn timed(threads: &str, code: &str) -> Run {
    once(&mut couplet_with(&["--threads", threads, "--timeout", "900", "--memory", "2G", "-e", code])).unwrap()
}

fn depqbf(game: &str, folder: &std::path::Path) -> String {
    let file = folder.join("game.qdimacs");
    timed("1", &format!("{game}save(g, {file:?})"));
    match once(Command::new("depqbf").arg(format!("--max-secs={PEER_SECONDS}")).arg(file)) {
        Some(run) if run.output.ends_with("SAT") => format!("{:.2}", run.seconds),
        Some(_) => format!("over {PEER_SECONDS}"),
        None => "not installed".to_owned(),
    }
}

pub fn first() {
    climb(&FIRST_LADDER);
}

pub fn second() {
    climb(&SECOND_LADDER);
    println!();
    heading(&["Question", "Target, s", "Seconds"]);
    for (question, answer, target) in CLIFFS {
        let run = timed("1", &format!("{CLIFF_PARTS}; {question}"));
        assert_eq!(run.output, answer);
        println!("| `{}` | {} | {:.2} |", question.replace('|', "\\|"), shown(target), run.seconds);
    }
}

fn climb(ladder: &[Rung]) {
    let folder = tempfile::tempdir().unwrap();
    heading(&["Game", "Winner", "Target, s", "Three shuffles, s", "MB", "Gain of 2 threads", "DepQBF, s"]);
    for &(convention, board, winner, target) in ladder {
        let games = [1, 2, 3].map(|seed| shuffled(convention, board, seed));
        let solve = |threads| games.each_ref().map(|game| timed(threads, &format!("{game}winner(g)")));
        let total = |runs: &[Run; 3]| runs.iter().map(|run| run.seconds).sum::<f64>();
        let runs = solve("1");
        assert!(runs.iter().all(|run| run.output == winner || run.output.is_empty()), "{board} has another winner");
        let seconds = runs
            .each_ref()
            .map(|run| if run.output.is_empty() { "unknown".to_owned() } else { format!("{:.2}", run.seconds) });
        let gain = if total(&runs) > 3.0 { format!("{:.1}", total(&runs) / total(&solve("2"))) } else { String::new() };
        let peer = if target < 1.0 { depqbf(&games[0], folder.path()) } else { String::new() };
        let (target, megabytes) = (shown(target), runs.iter().map(|run| run.megabytes).fold(0.0, f64::max));
        println!(
            "| `{convention}({board})` | {winner} | {target} | {} | {megabytes:.0} | {gain} | {peer} |",
            seconds.join(", ")
        );
    }
}

/// The time for saving is what it adds to a run that only solves.
pub fn certificates() {
    let folder = tempfile::tempdir().unwrap();
    heading(&["Game", "Solve, s", "Save, s", "MB", "Verify, s"]);
    for (convention, board, ..) in FIRST_LADDER.into_iter().chain(SECOND_LADDER) {
        let (game, file) = (shuffled(convention, board, 1), folder.path().join("proof.json"));
        let run = |code: &str| best(couplet(&format!("{game}{code}"))).seconds;
        let (solving, both) = (run("winner(g)"), run(&format!("save(solve(g), {file:?})")));
        let checked = once(&mut couplet_with(&["verify", file.to_str().unwrap()])).unwrap();
        assert!(checked.output.contains("verified"));
        let (saving, megabytes) = ((both - solving).max(0.0), file.metadata().unwrap().len() as f64 / 1e6);
        println!("| `{convention}({board})` | {solving:.2} | {saving:.2} | {megabytes:.2} | {:.2} |", checked.seconds);
    }
}
