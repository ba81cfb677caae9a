//! The formatter. It changes only blank space, line breaks and separators.
//!
//! It walks pest's pairs, since the tree has lost `|>` and declarations, and follows them through the text to find the
//! comments. A comment stays between the same two tokens. The text had a line break there, so the grammar allows one.
//!
//! Most of the author's line breaks are kept. A second run therefore knows of some breaks that the first had to find,
//! and every choice here treats "has a break" and "is too long" alike, so that both runs agree.

mod brackets;
mod expression;
mod gap;
mod layout;
mod statement;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use pretty::{Arena, DocBuilder};

use super::{Pair, Parsed, Rule, Source, Span, on_a_parsing_stack, pairs_of, statements_of};

/// The length that lines are kept to, where there is a place to break them.
pub const WIDTH: usize = 120;
const INDENT: isize = 2;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

struct Printer<'a> {
    arena: &'a Arena<'a>,
    text: &'a str,
    /// The end of what has been read of the text.
    at: usize,
    width: usize,
}

/// The text laid out anew. There is none if that would be another program, which would be a fault here.
///
/// A function may lack a body if `is_builtin` knows its name, as in the shipped library.
pub fn format(source: &Arc<Source>, width: usize, is_builtin: &dyn Fn(&str) -> bool) -> Parsed<Option<String>> {
    on_a_parsing_stack(source.text.len(), || {
        let whole = Span::whole(source);
        let before = pairs_of(&whole)?;
        // Some errors show only when the tree is built.
        statements_of(&whole, &before, is_builtin)?;
        let formatted = laid_out(&source.text, &before.root(&source.text), width);
        let after = pairs_of(&Span::whole(&Arc::new(Source::new(&source.name, &formatted))));
        let is_the_same =
            after.is_ok_and(|after| have_one_structure(&before.root(&source.text), &after.root(&formatted)));
        Ok(is_the_same.then_some(formatted))
    })
}

fn laid_out(text: &str, program: &Pair<'_>, width: usize) -> String {
    let arena = Arena::new();
    let doc = Printer { arena: &arena, text, at: 0, width }.program(program);
    doc.pretty(width).to_string()
}

fn have_one_structure(a: &Pair<'_>, b: &Pair<'_>) -> bool {
    let (inside_a, inside_b) = (children(a), children(b));
    a.as_rule() == b.as_rule()
        && inside_a.len() == inside_b.len()
        && inside_a.iter().zip(&inside_b).all(|(a, b)| have_one_structure(a, b))
}

/// The children that are printed where they stand. Commas and closing brackets are the work of their list.
fn children<'i>(pair: &Pair<'i>) -> Vec<Pair<'i>> {
    use Rule::{EOI, close_brace, close_bracket, close_multiset, close_paren, comma};
    let is_printed = |child: &Pair<'_>| {
        !matches!(child.as_rule(), comma | close_paren | close_bracket | close_brace | close_multiset | EOI)
    };
    pair.inner().filter(is_printed).collect()
}

impl<'a> Printer<'a> {
    fn node(&mut self, pair: &Pair<'_>) -> Doc<'a> {
        use Rule::*;
        crate::budget::checkpoint(16);
        match pair.as_rule() {
            expr | guard => self.run(&children(pair)),
            attempt | guard_attempt => self.attempt(&children(pair)),
            index => self.index(&children(pair)),
            parens | list | multiset | braces | arguments | parameters | selection => self.bracket(pair),
            tuple_pattern | list_pattern | tuple_case | list_case => self.pattern(pair),
            item => self.item(&children(pair)),
            parameter | field | field_pattern | field_case | rest_pattern => self.labelled(&children(pair)),
            number_case => self.joined(&children(pair), "/"),
            kind => self.joined(&children(pair), "."),
            block => self.block(&[], &children(pair)),
            choice | declaration => self.with_members(&children(pair)),
            assertion => self.assertion(&children(pair)),
            binding | function | arm | import | selected | test | loop_statement | clauses | for_clause | if_clause
            | while_clause => self.spaced(&children(pair)),
            // A name, a sign, a number or a string, which stays as it is written.
            _ => self.word(pair.as_str()),
        }
    }
}
