//! Refusing text that would exhaust the parser's stack, before it is parsed.

use super::scan::{self, Kind};
use super::{MAX_DEPTH, MAX_NESTING, Parsed, Span, SyntaxError};

/// An upper bound on the `if`, `try` and `match` that the parser is inside.
#[derive(Clone, Copy, Default)]
struct Open {
    count: usize,
    /// An `else` may then be that of a `try`, which it does not end.
    has_try: bool,
}

/// What a bracket holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    /// Statements, fields or arms, which a newline can end.
    Lines,
    Items,
    Text,
}

/// What came before a token.
#[derive(Clone, Copy, Default)]
struct Before {
    operand: bool,
    newline: bool,
    keyword_do: bool,
}

pub(super) fn check(part: &Span) -> Parsed<()> {
    let (mut enclosing, mut open, mut before) = (Vec::<(Open, Inside)>::new(), Open::default(), Before::default());
    for token in scan::code_in(part) {
        if token.kind == Kind::Newline {
            before.newline = true;
            continue;
        }
        let span = || Span::new(&part.source, token.bytes.clone());
        let text = &part.source.text[token.bytes.clone()];
        let (outer, inside) = enclosing.last().copied().unwrap_or((Open::default(), Inside::Lines));
        if ends_the_expression(token.kind, text, before, inside) {
            open = Open { has_try: false, ..outer };
        }
        match (token.kind, text) {
            (Kind::Open(_), _) if enclosing.len() == MAX_NESTING => {
                return Err(SyntaxError::new(&span(), format!("brackets are nested more than {MAX_NESTING} deep")));
            }
            (Kind::Open(closer), _) => enclosing.push((open, opened_by(closer, before, inside))),
            (Kind::Close(_), _) => open = enclosing.pop().map_or(open, |(outer, _)| outer),
            (Kind::Word, "if" | "try" | "match") if open.count == MAX_DEPTH => {
                return Err(SyntaxError::too_deep(&span()));
            }
            (Kind::Word, "if" | "match") => open.count += 1,
            (Kind::Word, "try") => open = Open { count: open.count + 1, has_try: true },
            (Kind::Word, "else") if !open.has_try => open.count = open.count.saturating_sub(1),
            _ => {}
        }
        before = Before { operand: scan::ends_an_operand(token.kind, text), newline: false, keyword_do: text == "do" };
    }
    Ok(())
}

fn opened_by(closer: char, before: Before, outer: Inside) -> Inside {
    match closer {
        '"' | '”' => Inside::Text,
        '}' if outer != Inside::Text && !before.newline && (before.operand || before.keyword_do) => Inside::Lines,
        _ => Inside::Items,
    }
}

/// Two operands in a row belong to two statements, arms or clauses.
fn ends_the_expression(kind: Kind, text: &str, before: Before, inside: Inside) -> bool {
    match (kind, text) {
        (Kind::Symbol, "," | ";") => true,
        (_, "then" | "else" | "and" | "or" | "in" | "not" | "|") => false,
        (Kind::Word, _) => before.operand,
        _ => before.operand && before.newline && inside == Inside::Lines,
    }
}
