//! Reading a text in parts agrees with reading it whole.

use std::sync::Arc;

use super::testing::program;
use super::{Memory, Source, parse, parse_all};
use crate::solve::testing::seeds;

#[test]
fn a_text_read_statement_by_statement_has_the_tree_of_the_whole() {
    let mut memory = Memory::default();
    for rng in seeds(500) {
        // Without indentation, every line could be taken for the start of a statement.
        let text = program(rng).lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
        let source = Arc::new(Source::new("", &text));
        let recovered = parse_all(&source, &mut memory);
        let statements = recovered.errors.is_empty().then(|| format!("{:?}", recovered.statements));
        assert_eq!(statements, parse(&source).ok().map(|whole| format!("{whole:?}")), "{text}");
    }
}
