//! The evaluator beside CPython on the same three programs, and the time to start.
//!
//! The target is three times the speed of CPython.

use crate::support::{best, couplet, heading, python};

pub const PROGRAMS: [(&str, &str); 3] = [
    ("calls", "fn fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nfib(35)"),
    (
        "comprehensions",
        "fn lines(n) = {{(x + i * dx, y + i * dy) for i in 0..<4} for x in 0..<n for y in 0..<n for (dx, dy) in [(1, 0), (0, 1), (1, 1)]}
         fn score(n) = sum(count([(x, y) for (x, y) in line if (x + y) % 3 == 0]) for line in lines(n))
         sum(score(n) for n in 1..80)",
    ),
    (
        "memo",
        "memo fn ways(n, k) = if n == 0 then 1 else if k == 0 then 0 else (ways(n, k - 1) + (if k <= n then ways(n - k, k) else 0)) % 1000003
         ways(2000, 2000)",
    ),
];

pub fn run() {
    heading(&["Program", "Couplet, s", "CPython, s", "Ratio"]);
    for (name, code) in PROGRAMS {
        let (ours, theirs) = (best(couplet(code)), best(python("evaluator.py", name)));
        assert_eq!(ours.output, theirs.output);
        println!("| {name} | {:.3} | {:.3} | {:.1} |", ours.seconds, theirs.seconds, theirs.seconds / ours.seconds);
    }
    println!("\n`couplet -e 1` takes {:.0} ms.", 1000.0 * best(couplet("1")).seconds);
}
