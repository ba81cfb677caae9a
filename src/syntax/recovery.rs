//! Going on after a syntax error, with the next top-level statement.

use std::sync::Arc;

use super::ast::Statement;
use super::scan::{self, Kind, Token};
use super::statement::grouped;
use super::{Memory, Source, Span, SyntaxError, on_a_parsing_stack, statements_of};

/// All that can be read of a text.
#[derive(Default)]
pub struct Recovered {
    pub statements: Vec<Statement>,
    /// The first error of each statement that does not parse.
    pub errors: Vec<SyntaxError>,
    /// The names that those statements seem to define.
    pub lost_names: Vec<Arc<str>>,
    /// Whether one of them seems to be a `use`.
    pub has_lost_import: bool,
}

/// If every part parses, so does the whole, and to the same statements: none can start with a word that continues
/// the one before.
pub fn parse_all(source: &Arc<Source>, memory: &mut Memory) -> Recovered {
    let (parts, mut recovered) = (top_level_parts(source), Recovered::default());
    let longest = parts.iter().map(|part| part.bytes.len()).max().unwrap_or(0);
    on_a_parsing_stack(longest, || {
        for (part, pairs) in parts.iter().zip(memory.pairs_of(&parts)) {
            match pairs.and_then(|pairs| statements_of(part, &pairs, &|_| false)) {
                Ok(statements) => recovered.statements.extend(statements),
                Err(error) => {
                    recovered.errors.push(*error);
                    recovered.note_lost(part);
                }
            }
        }
    });
    Recovered { statements: grouped(recovered.statements), ..recovered }
}

impl Recovered {
    fn note_lost(&mut self, part: &Span) {
        let tokens = scan::code_in(part);
        let text = |token: &Token| &part.source.text[token.bytes.clone()];
        for statement in tokens.split(|token| text(token) == ";") {
            let heading = statement.iter().take_while(|token| !matches!(text(token), "=" | "{" | ":"));
            let words: Vec<&str> = heading.filter(|token| token.kind == Kind::Word).map(text).collect();
            let names = match &words[..] {
                ["use" | "import" | "from", ..] | ["pub", "use", ..] => {
                    self.has_lost_import = true;
                    continue;
                }
                ["let", names @ ..] => names,
                ["memo" | "pub", "fn", _, ..] => &words[2..3],
                // An assignment, a function or a declaration.
                [_] => &words[..],
                [_, _, ..] if statement.get(1).is_some_and(|second| second.kind == Kind::Word) => &words[1..2],
                _ => continue,
            };
            self.lost_names.extend(names.iter().map(|&name| name.into()));
        }
    }
}

/// The text in pieces, each of which ends where a top-level statement does. Where brackets do not match, a line
/// that is not indented is taken to start a statement.
pub(super) fn top_level_parts(source: &Arc<Source>) -> Vec<Span> {
    let tokens = scan::code_in(&Span::whole(source));
    let mut never_closed = scan::unclosed(&tokens).into_iter().peekable();
    let (mut starts, mut depth, mut previous) = (vec![0], 0_usize, None);
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind != Kind::Newline) {
        if depth == 0 && previous.is_some_and(|previous| starts_a_statement(&source.text, previous, token)) {
            starts.push(token.bytes.start);
        }
        match token.kind {
            Kind::Open(_) if never_closed.next_if_eq(&index).is_none() => depth += 1,
            Kind::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = Some(token);
    }
    starts.push(source.text.len());
    starts.windows(2).map(|bounds| Span::new(source, bounds[0]..bounds[1])).collect()
}

fn starts_a_statement(text: &str, previous: &Token, token: &Token) -> bool {
    let (before, own) = (&text[previous.bytes.clone()], &text[token.bytes.clone()]);
    if !text[..token.bytes.start].ends_with('\n') {
        return false;
    }
    match (token.kind, own) {
        (Kind::Word, "let" | "fn" | "assert" | "for") => true,
        (Kind::Close(_), _) | (_, "then" | "else" | "elif" | "|") => false,
        _ => scan::ends_an_operand(previous.kind, before) || matches!(previous.kind, Kind::Text) || before == ";",
    }
}
