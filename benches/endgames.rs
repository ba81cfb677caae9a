//! Avoidance games and games of offers, beside plain minimax with a table. Couplet should be three times as fast.
//!
//! Both run in this process, since starting another would take longer than most of these searches.

use std::time::Instant;

use couplet::{Interpreter, Options};
use hashbrown::HashMap;

use crate::ladder::shuffled;
use crate::support::heading;

const BOARDS: [&str; 4] = ["mnk(4, 4, 4)", "cliques(6, 3)", "progressions(16, 4)", "progressions(18, 4)"];
const CONVENTIONS: [(&str, Rules); 4] = [
    ("avoidance", Rules::Avoidance),
    ("avoider_enforcer", Rules::AvoiderEnforcer),
    ("chooser_picker", Rules::Offers { chooser_builds: true }),
    ("picker_chooser", Rules::Offers { chooser_builds: false }),
];

#[derive(Clone, Copy)]
enum Rules {
    Avoidance,
    AvoiderEnforcer,
    Offers { chooser_builds: bool },
}

/// Values are for the first player, or for Chooser: 1 is a win, 0 a draw and -1 a loss. Sets are bits.
struct Minimax {
    rules: Rules,
    vertices: u32,
    edges: Vec<u32>,
    known: HashMap<[u32; 2], i8>,
}

fn members(set: u32) -> impl Iterator<Item = u32> {
    (0..32).map(|index| 1 << index).filter(move |bit| set & bit != 0)
}

impl Minimax {
    fn value(&mut self, held: [u32; 2]) -> i8 {
        if let Some(&value) = self.known.get(&held) {
            return value;
        }
        let owns = held.map(|stones| self.edges.iter().any(|edge| edge & !stones == 0));
        let free = self.vertices & !held[0] & !held[1];
        let value = match self.rules {
            Rules::Avoidance | Rules::AvoiderEnforcer if owns[0] => -1,
            Rules::Avoidance if owns[1] => 1,
            Rules::Avoidance if free == 0 => 0,
            Rules::AvoiderEnforcer if free == 0 => 1,
            Rules::Avoidance | Rules::AvoiderEnforcer => self.best_vertex(held, free),
            Rules::Offers { chooser_builds: true } if owns[0] => 1,
            Rules::Offers { chooser_builds: false } if owns[1] => -1,
            Rules::Offers { chooser_builds } if free == 0 => {
                if chooser_builds {
                    -1
                } else {
                    1
                }
            }
            Rules::Offers { .. } if free.count_ones() == 1 => self.value([held[0] | free, held[1]]),
            Rules::Offers { .. } => self.best_offer(held, free),
        };
        self.known.insert(held, value);
        value
    }

    fn best_vertex(&mut self, held: [u32; 2], free: u32) -> i8 {
        let mover = usize::from(held[0].count_ones() > held[1].count_ones());
        let (sign, mut best) = (if mover == 0 { 1 } else { -1 }, -1);
        for vertex in members(free) {
            let mut next = held;
            next[mover] |= vertex;
            best = best.max(sign * self.value(next));
            if best == 1 {
                break;
            }
        }
        sign * best
    }

    fn best_offer(&mut self, [chooser, picker]: [u32; 2], free: u32) -> i8 {
        for a in members(free) {
            for b in members(free & (a - 1)) {
                if self.value([chooser | a, picker | b]) < 0 && self.value([chooser | b, picker | a]) < 0 {
                    return -1;
                }
            }
        }
        1
    }
}

/// The edges of the board `h`, with the vertices numbered in order.
fn edges_in(interpreter: &mut Interpreter) -> Vec<u32> {
    let listing =
        "let bit = {v: 2^i for (i, v) in enumerate(h.vertices)}; print([sum(bit[v] for v in e) for e in h.edges])";
    serde_json::from_str(&interpreter.capture(listing).unwrap()).unwrap()
}

/// The result of some work, and its milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

pub fn run() {
    heading(&["Game", "Winner", "Couplet, ms", "Minimax, ms", "Ratio"]);
    for (convention, rules) in CONVENTIONS {
        for board in BOARDS {
            let mut interpreter = Interpreter::new(Options::default());
            interpreter.capture(&shuffled(convention, board, 1)).unwrap();
            let edges = edges_in(&mut interpreter);
            let vertices = edges.iter().fold(0, |all, edge| all | edge);
            let (printed, ours) = timed(|| interpreter.capture("winner(g)").unwrap());
            let (value, plain) = timed(|| Minimax { rules, vertices, edges, known: HashMap::new() }.value([0; 2]));
            let winner = printed.trim_end();
            let reported = match winner {
                "First" | "Avoider" | "Chooser" => 1,
                "Draw" => 0,
                _ => -1,
            };
            assert_eq!(reported, value, "{convention}({board})");
            println!("| `{convention}({board})` | {winner} | {ours:.1} | {plain:.1} | {:.1} |", plain / ours);
        }
    }
}
