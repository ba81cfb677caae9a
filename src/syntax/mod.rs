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
mod nesting;
mod pattern;
mod recovery;
mod repair;
mod rewrite;
pub mod scan;
mod source;
mod splice;
mod statement;

use std::ops::Range;
use std::sync::Arc;

use pest::Parser as _;

pub use docs::{Doc, Example};
pub use errors::SyntaxError;
pub use recovery::{Recovered, parse_all};
pub use repair::repaired;
pub use source::{Source, Span};

use grammar::{Grammar, Rule};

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

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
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
        let start = self.offset + pair.as_span().start();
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
    pair.into_inner().filter(is_content).collect::<Vec<_>>().into_iter()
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
    parse_part(&Span::new(source, 0..source.text.len()))
}

fn parse_part(part: &Span) -> Parsed<Vec<ast::Statement>> {
    with_pairs(part, &|_| part.source.is_shipped, |mut builder, program| builder.statements(program))
}

/// Parses a text, and hands over its pairs on a stack that is deep enough for them.
fn with_pairs<T>(
    part: &Span,
    is_builtin: &dyn Fn(&str) -> bool,
    work: impl FnOnce(Builder<'_>, Pair<'_>) -> Parsed<T>,
) -> Parsed<T> {
    let Span { source, bytes: Range { start, end } } = part;
    nesting::check(part)?;
    // Each character can open a level, but the shipped library is known to be shallow.
    let levels = if source.is_shipped { 0 } else { (end - start).min(MAX_DEPTH) };
    crate::budget::on_large_stack((2 << 20) + levels * STACK_PER_LEVEL, || {
        let mut pairs = Grammar::parse(Rule::program, part.text()).map_err(|error| errors::explain(part, &error))?;
        work(Builder { source, offset: *start, depth: 0, is_in_loop: false, is_builtin }, next(&mut pairs))
    })
}
