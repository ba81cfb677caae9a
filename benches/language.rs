//! `match`, list patterns, the profile and linear algebra.
//!
//! The targets: `match` on tuples takes at most 1.2 times as long as the same chain of `if`, a walk by
//! `[head, ...tail]` is linear, `--profile` costs under 10%, and a 200 by 200 integer matrix takes under a second.

use crate::evaluator::PROGRAMS;
use crate::support::{best, couplet, couplet_with, heading, side_by_side};

/// Each has a function `f` by `match`, the same by `if`, and the code that calls it.
const CHOICES: [(&str, [&str; 2], &str); 5] = [
    (
        "a pair in a variable",
        [
            "fn f(p) = match p { (0, 0) -> 0, (0, y) -> y, (x, 0) -> x, (x, y) if x < y -> 1, _ -> 2 }",
            "fn f(p) { let (x, y) = p; if x == 0 and y == 0 then 0 else if x == 0 then y else if y == 0 then x else if x < y then 1 else 2 }",
        ],
        "let pairs = list(tuples(0..4, 2)); sum(f(p) for _ in 1..400_000 for p in pairs)",
    ),
    (
        "a pair, against indices",
        [
            "fn f(p) = match p { (0, _) -> 1, (_, 0) -> 2, (1, 1) -> 3, _ -> 4 }",
            "fn f(p) = if p[0] == 0 then 1 else if p[1] == 0 then 2 else if p == (1, 1) then 3 else 4",
        ],
        "let pairs = list(tuples(0..4, 2)); sum(f(p) for _ in 1..400_000 for p in pairs)",
    ),
    (
        "two arguments of a recursion",
        [
            "fn f(m, n) = match (m, n) { (0, _) -> 1, (_, 0) -> 1, (a, b) -> f(a - 1, b) + f(a, b - 1) }",
            "fn f(m, n) = if m == 0 then 1 else if n == 0 then 1 else f(m - 1, n) + f(m, n - 1)",
        ],
        "f(13, 13)",
    ),
    (
        "two computed members",
        [
            "fn f(n) = match (n % 3, n % 5) { (0, 0) -> 15, (0, _) -> 3, (_, 0) -> 5, _ -> n }",
            "fn f(n) = if n % 3 == 0 and n % 5 == 0 then 15 else if n % 3 == 0 then 3 else if n % 5 == 0 then 5 else n",
        ],
        "sum(f(n) for n in 1..10^7)",
    ),
    (
        "a word, a player and a cell",
        [
            "fn f(t) = match t { (\"pass\", _, _) -> 0, (_, First, (0, c)) -> c, (_, _, (r, c)) -> r + c }",
            "fn f(t) { let (word, who, (r, c)) = t; if word == \"pass\" then 0 else if who == First and r == 0 then c else r + c }",
        ],
        "let all = list(cartesian([\"pass\", \"put\"], [First, Second], tuples(0..2, 2))); sum(f(t) for _ in 1..10^5 for t in all)",
    ),
];

const WALKS: [(&str, &str); 3] = [
    ("a sum, by `[head, ...tail]`", "fn f(xs) = match xs { [] -> 0, [x, ...rest] -> x + f(rest) }"),
    (
        "a copy, by `[x, ...f(rest)]`",
        "fn g(xs) = match xs { [] -> [], [x, ...rest] -> [x, ...g(rest)] }\nfn f(xs) = count(g(xs))",
    ),
    ("a queue", "fn f(xs) = first(fold(xs, xs, ([head, ...tail], _) -> [...tail, head]))"),
];

const PROFILED: [(&str, &str); 4] = [
    (
        "two functions that call each other",
        "fn a(n) = if n < 2 then n else b(n - 1) + b(n - 2)\nfn b(n) = if n < 2 then 1 else a(n - 1) + a(n - 2)\na(34)",
    ),
    ("a function given to `fold`", "fold(1..10^7, 0, (total, n) -> total + n)"),
    ("a rule game", "winner(chomp(10, 12))"),
    ("a sweep", "sweep(1..10^7, n -> n > 0).holds"),
];

pub fn run() {
    choices();
    walks();
    profiles();
    matrices();
}

fn choices() {
    heading(&["Subject", "`match`, s", "`if`, s", "Ratio"]);
    for (name, functions, calls) in CHOICES {
        let [by_match, by_if] = side_by_side(functions.map(|function| couplet(&format!("{function}\n{calls}"))));
        assert!(by_match.output == by_if.output && !by_if.output.is_empty());
        println!(
            "| {name} | {:.3} | {:.3} | {:.2} |",
            by_match.seconds,
            by_if.seconds,
            by_match.seconds / by_if.seconds
        );
    }
}

fn walks() {
    println!();
    heading(&["A million members in lists of", "1,000, s", "10,000, s", "100,000, s"]);
    for (name, function) in WALKS {
        let seconds = [1_000, 10_000, 100_000].map(|length| {
            let run =
                best(couplet(&format!("{function}\nlet xs = [1..{length}]; sum(f(xs) for _ in 1..10^6 // {length})")));
            assert!(!run.output.is_empty());
            format!("{:.3}", run.seconds)
        });
        println!("| {name} | {} |", seconds.join(" | "));
    }
}

fn profiles() {
    println!();
    heading(&["Program", "Plain, s", "With `--profile`, s", "Ratio"]);
    for (name, code) in PROGRAMS.into_iter().chain(PROFILED) {
        let [plain, profiled] =
            side_by_side([couplet(code), couplet_with(&["--threads", "1", "--profile", "-e", code])]);
        assert!(plain.output == profiled.output && !plain.output.is_empty());
        println!(
            "| {name} | {:.3} | {:.3} | {:.2} |",
            plain.seconds,
            profiled.seconds,
            profiled.seconds / plain.seconds
        );
    }
}

fn matrices() {
    println!();
    heading(&["Entries of a 200 by 200 matrix", "`determinant`, s", "`rank`, s", "`rank` with a repeated row, s"]);
    for (name, bound) in [("up to 100", "100"), ("up to 10^9", "10^9"), ("up to 10^18", "10^18")] {
        let matrix = format!("let m = [sample(-{bound}..{bound}, 200, seed: row) for row in 1..200]");
        let seconds = ["determinant(m) != 0", "rank(m) == 200", "rank(replace(m, 0, m[1])) == 199"].map(|question| {
            let run = best(couplet(&format!("{matrix}\n{question}")));
            assert_eq!(run.output, "true");
            format!("{:.3}", run.seconds)
        });
        println!("| {name} | {} |", seconds.join(" | "));
    }
}
