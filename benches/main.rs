//! The speed targets. `cargo bench` runs them all, and `cargo bench -- NAME` one group.

mod editors;
mod endgames;
mod evaluator;
mod explaining;
mod graphs;
mod ladder;
mod language;
mod octal;
mod pairings;
mod partitions;
mod partizan;
mod rules;
mod scaling;
mod searches;
mod sources;
mod state;
mod support;
mod toric;
mod winners;

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let groups: &[(&str, fn())] = &[
        ("evaluator", evaluator::run),
        ("language", language::run),
        ("partitions", partitions::run),
        ("pairings", pairings::run),
        ("sources", sources::run),
        ("toric", toric::run),
        ("rules", rules::run),
        ("octal", octal::run),
        ("partizan", partizan::run),
        ("winners", winners::run),
        ("ladder", ladder::first),
        ("ladder2", ladder::second),
        ("endgames", endgames::run),
        ("certificates", ladder::certificates),
        ("explaining", explaining::run),
        ("graphs", graphs::run),
        ("conventions", graphs::conventions),
        ("state", state::run),
        ("searches", searches::run),
        ("editors", editors::run),
        ("scaling", scaling::run),
    ];
    for (name, run) in groups.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        println!("\n## {name}\n");
        run();
    }
}
