//! Outlines, plots and the second checker.

use std::process::Command;

use crate::support::{best, couplet, couplet_with, heading};

const OUTLINES: [&str; 12] = [
    "maker_breaker(tictactoe)",
    "maker_breaker(mnk(4, 4, 4))",
    "maker_breaker(mnk(5, 5, 4))",
    "maker_breaker(hex(4))",
    "maker_breaker(hex(5))",
    "maker_breaker(mnk(15, 15, 4))",
    "maker_breaker(cliques(8, 4))",
    "strong(mnk(6, 5, 4))",
    "nim([3, 4, 5])",
    "chooser_picker(tictactoe)",
    "maker_breaker(mnk(7, 7, 5))",
    "maker_breaker(cube(4, 3))",
];

const CERTIFICATES: [&str; 3] = ["maker_breaker(mnk(7, 7, 5))", "strong(mnk(5, 5, 4))", "maker_breaker(cube(4, 3))"];

const MILLION: &str = "[(n, n * n % 1_000_003) for n in 1..10^6]";
const PLOTS: [(&str, &str); 4] = [
    ("line", MILLION),
    ("points", MILLION),
    ("bars", MILLION),
    ("grid", "[((m, n), m * n % 7) for m in 1..1000 for n in 1..1000]"),
];

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = |name: &str| folder.path().join(name).display().to_string();
    outlines();
    println!();
    plots(&[path("plot.svg"), path("plot.tex")]);
    println!();
    checkers(&path("proof.json"));
}

fn outlines() {
    heading(&["Game", "Cases", "Forced replies", "Seconds"]);
    for game in OUTLINES {
        let run =
            best(couplet(&format!("let s = strategy({game}); s.size; count(split(s.text, \"which forces\")) - 1")));
        let (cases, forced) = run.output.split_once('\n').expect("two numbers");
        println!("| `{game}` | {cases} | {forced} | {:.2} |", run.seconds);
    }
}

fn plots(files: &[String; 2]) {
    heading(&["A million values as", "SVG, s", "MB", "TikZ, s", "MB"]);
    for (kind, table) in PLOTS {
        let figures = files.each_ref().map(|file| {
            let run = best(couplet(&format!("save(plot({table}, kind: \"{kind}\"), {file:?})")));
            format!("{:.2} | {:.2}", run.seconds, std::fs::metadata(file).expect("a saved plot").len() as f64 / 1e6)
        });
        println!("| `\"{kind}\"` | {} |", figures.join(" | "));
    }
}

fn checkers(file: &str) {
    heading(&["Certificate of", "`couplet verify`, s", "`check_game.py`, s"]);
    for game in CERTIFICATES {
        best(couplet(&format!("save(solve({game}), {file:?})")));
        let mut second = Command::new("python3");
        second.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/checker/check_game.py")).arg(file);
        let runs = [couplet_with(&["verify", file]), second].map(best);
        assert!(runs.iter().all(|run| run.output.contains(": verified: ")), "{game}");
        println!("| `{game}` | {:.2} | {:.2} |", runs[0].seconds, runs[1].seconds);
    }
}
