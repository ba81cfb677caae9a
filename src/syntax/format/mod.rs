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

use pest::Token;
use pretty::{Arena, DocBuilder};

use super::{Pair, Parsed, Rule, Source, Span, with_pairs};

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
    let whole = |source: &Arc<Source>| Span::new(source, 0..source.text.len());
    let (formatted, before) = with_pairs(&whole(source), is_builtin, |mut builder, program| {
        builder.statements(program.clone())?;
        Ok((laid_out(&source.text, &program, width), structure(program)))
    })?;
    if formatted == source.text {
        return Ok(Some(formatted));
    }
    let result = whole(&Arc::new(Source::new(&source.name, &formatted)));
    let after = with_pairs(&result, is_builtin, |_, program| Ok(structure(program)));
    Ok(after.is_ok_and(|after| after == before).then_some(formatted))
}

fn laid_out(text: &str, program: &Pair<'_>, width: usize) -> String {
    let arena = Arena::new();
    let doc = Printer { arena: &arena, text, at: 0, width }.program(program);
    doc.pretty(width).to_string()
}

/// Where each rule starts (`true`) and ends among the others.
fn structure(program: Pair<'_>) -> Vec<(Rule, bool)> {
    let bounds = program.tokens().map(|token| match token {
        Token::Start { rule, .. } => (rule, true),
        Token::End { rule, .. } => (rule, false),
    });
    bounds.filter(|(rule, _)| *rule != Rule::comma).collect()
}

/// The children that are printed where they stand. Commas and closing brackets are the work of their list.
fn children<'i>(pair: &Pair<'i>) -> Vec<Pair<'i>> {
    use Rule::{EOI, close_brace, close_bracket, close_multiset, close_paren, comma};
    let is_printed = |child: &Pair<'_>| {
        !matches!(child.as_rule(), comma | close_paren | close_bracket | close_brace | close_multiset | EOI)
    };
    pair.clone().into_inner().filter(is_printed).collect()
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
