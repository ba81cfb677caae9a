//! From text to a tree with spans, and syntax errors in the user's words.

pub mod ast;
mod brackets;
mod docs;
mod errors;
mod expression;
pub mod format;
pub mod habits;
mod import;
mod line;
mod memory;
mod nesting;
mod pairs;
mod pattern;
mod recovery;
mod repair;
mod rewrite;
pub mod scan;
mod source;
mod splice;
mod statement;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use pest::Parser as _;

pub use docs::{Doc, Example};
pub use errors::SyntaxError;
pub use memory::Memory;
pub use recovery::{Recovered, parse_all};
pub use repair::repaired;
pub use source::{Source, Span};

use grammar::{Grammar, Rule};
use pairs::{Pair, Pairs};

mod grammar {
    #![allow(missing_docs)]

    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/couplet.pest"]
    pub struct Grammar;
}

/// How deeply brackets may nest.
pub const MAX_NESTING: usize = 256;
/// How deep the tree of one expression may be; each operator of a chain adds a level.
pub const MAX_DEPTH: usize = 2_000;
const STACK_PER_LEVEL: usize = 32 << 10;

type Parsed<T> = Result<T, Box<SyntaxError>>;

/// Turns pest's pairs into the tree.
struct Builder<'a> {
    source: &'a Arc<Source>,
    /// Where in the source the text starts that pest was given.
    offset: usize,
    depth: usize,
    /// Whether the statements being built are the body of a `for`.
    is_in_loop: bool,
    /// Whether a function with this name may lack a body.
    is_builtin: &'a dyn Fn(&str) -> bool,
}

impl Builder<'_> {
    fn span(&self, pair: &Pair<'_>) -> Span {
        let start = self.offset + pair.start();
        Span::new(self.source, start..start + pair.as_str().trim_end().len())
    }

    fn name(&self, pair: &Pair<'_>) -> ast::Name {
        ast::Name { text: pair.as_str().into(), span: self.span(pair) }
    }
}

/// The children that carry content, without keywords and punctuation.
fn parts(pair: Pair<'_>) -> std::vec::IntoIter<Pair<'_>> {
    use Rule::*;
    let is_content = |child: &Pair<'_>| {
        !matches!(
            child.as_rule(),
            kw_let | kw_fn | kw_do | kw_if | kw_then | kw_else | kw_for | kw_in | kw_assert | kw_use | kw_as | kw_test
        ) && !matches!(child.as_rule(), kw_while | kw_match | kw_try | arrow)
            && !matches!(
                child.as_rule(),
                equals | comma | close_paren | close_bracket | close_brace | close_multiset | EOI
            )
    };
    pair.inner().filter(is_content).collect::<Vec<_>>().into_iter()
}

/// The next child, which the grammar guarantees.
fn next<'a>(pairs: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    pairs.next().expect("the grammar has this part")
}

/// Whether a definition can have this name.
pub fn is_name(word: &str) -> bool {
    word != "_" && Grammar::parse(Rule::name, word).is_ok_and(|read| read.as_str() == word)
}

pub fn parse(source: &Arc<Source>) -> Parsed<Vec<ast::Statement>> {
    // The shipped library is known to be shallow.
    let length = if source.is_shipped { 0 } else { source.text.len() };
    let whole = Span::whole(source);
    on_a_parsing_stack(length, || statements_of(&whole, &pairs_of(&whole)?, &|_| source.is_shipped))
}

/// Runs work on a stack that is deep enough for a text of some length, of which each character can open a level.
fn on_a_parsing_stack<T>(length: usize, work: impl FnOnce() -> T) -> T {
    let bytes = (2 << 20) + length.min(MAX_DEPTH) * STACK_PER_LEVEL;
    crate::budget::on_large_stack(bytes, work)
}

fn pairs_of(part: &Span) -> Parsed<Pairs> {
    nesting::check(part)?;
    Grammar::parse(Rule::program, part.text()).map(Pairs::of).map_err(|error| errors::explain(part, &error))
}

/// `is_builtin` says which functions may lack a body.
fn statements_of(part: &Span, pairs: &Pairs, is_builtin: &dyn Fn(&str) -> bool) -> Parsed<Vec<ast::Statement>> {
    let mut builder =
        Builder { source: &part.source, offset: part.bytes.start, depth: 0, is_in_loop: false, is_builtin };
    builder.statements(pairs.root(part.text()))
}
