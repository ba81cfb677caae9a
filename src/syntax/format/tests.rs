//! Formatting keeps the tree and the comments of random programs, and a second run changes nothing.

use std::sync::Arc;

use super::format;
use crate::solve::testing::seeds;
use crate::syntax::scan::{self, Kind};
use crate::syntax::testing::program;
use crate::syntax::{Source, parse};

/// The tree without its places, which print between two `@`.
fn tree(text: &str) -> Option<String> {
    let statements = parse(&Arc::new(Source::new("", text))).ok()?;
    Some(format!("{statements:?}").split('@').step_by(2).collect())
}

fn comments(text: &str) -> Vec<&str> {
    let tokens = scan::tokens(text).into_iter().filter(|token| token.kind == Kind::Comment);
    tokens.map(|token| text[token.bytes].trim_end()).collect()
}

fn formatted(text: &str, width: usize) -> String {
    let result = format(&Arc::new(Source::new("", text)), width, &|_| false);
    result.ok().flatten().unwrap_or_else(|| panic!("this cannot be formatted to {width}:\n{text}"))
}

#[test]
fn random_programs_keep_their_trees_and_comments_and_settle_at_once() {
    let (mut programs, mut valid) = (0, 0);
    for (seed, rng) in seeds(3_000).enumerate() {
        let text = program(rng);
        programs += 1;
        let Some(expected) = tree(&text) else { continue };
        valid += 1;
        let width = [20, 45, 80, super::WIDTH][seed % 4];
        let once = formatted(&text, width);
        assert!(tree(&once) == Some(expected), "seed {seed} changes the tree of\n{text}\nto that of\n{once}");
        assert_eq!(comments(&once), comments(&text), "seed {seed}");
        let twice = formatted(&once, width);
        assert!(once == twice, "seed {seed} gives at the width {width}\n{once}\nand then\n{twice}");
        assert!(once.lines().all(|line| line == line.trim_end()), "seed {seed} leaves blank space in\n{once}");
    }
    assert!(valid > programs * 3 / 4, "only {valid} of {programs} programs parse");
}
