//! Canonical forms and winners of partizan games.
//!
//! The targets for Domineering are about half the times of cgt-tools. Plain rules are to be ten times as fast as the
//! same definitions in Python.

use crate::support::{best, couplet, heading, python};

/// The sides, the seconds that cgt-tools took on a machine of the kind in the manual, and the target.
const BOARDS: [(u32, u32, f64, f64); 6] =
    [(4, 5, 0.11, 0.1), (3, 8, 1.2, 0.6), (4, 6, 2.6, 1.3), (5, 5, 4.9, 2.5), (2, 16, 5.0, 2.5), (4, 7, 30.0, 15.0)];

const PLAIN: &str = "fn dominoes(step) = free -> [free - {cell, cell + step} for cell in free if cell + step in free]
game_value(partizan(start: set(cartesian(0..3, 0..4)), left: dominoes((1, 0)), right: dominoes((0, 1))))";

const OTHERS: [&str; 9] = [
    "temperature(domineering(3, 10))",
    "temperature(domineering(5, 6))",
    "winner(domineering(6, 6), first: Left)",
    "outcome(sum(domineering(2, n) for n in 1..14))",
    "birthday(clobber([\"xoxox\", \"oxoxo\", \"xoxox\"]))",
    "game_value(toads_and_frogs(\"TTTT......FFFF\"))",
    "game_value(snort(grid_graph(4, 4)))",
    "grundy(cram(4, 7))",
    "grundy(node_kayles(grid_graph(6, 6)))",
];

pub fn run() {
    heading(&["Board", "cgt-tools, s", "Target, s", "Couplet, s", "MB"]);
    for (rows, columns, theirs, target) in BOARDS {
        let run = best(couplet(&format!("game_value(domineering({rows}, {columns}))")));
        println!("| {rows} by {columns} | {theirs} | {target} | {:.2} | {:.0} |", run.seconds, run.megabytes);
    }
    let (ours, theirs) = (best(couplet(PLAIN)), best(python("partizan.py", "4x5")));
    assert_eq!(ours.output, theirs.output);
    let ratio = theirs.seconds / ours.seconds;
    println!(
        "\nPlain rules for 4 by 5 take {:.2} s, and Python {:.1} s: {ratio:.0} times.\n",
        ours.seconds, theirs.seconds
    );
    heading(&["Question", "Answer", "Seconds", "MB"]);
    for question in OTHERS {
        let run = best(couplet(question));
        println!("| `{question}` | `{}` | {:.2} | {:.0} |", run.output, run.seconds, run.megabytes);
    }
}
