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

pub(super) fn check(part: &Span) -> Parsed<()> {
    let (mut enclosing, mut open, mut follows_an_operand) = (Vec::<Open>::new(), Open::default(), false);
    for token in scan::code_in(part).into_iter().filter(|token| token.kind != Kind::Newline) {
        let span = || Span::new(&part.source, token.bytes.clone());
        let text = &part.source.text[token.bytes.clone()];
        if ends_the_expression(token.kind, text, follows_an_operand) {
            open = Open { has_try: false, ..enclosing.last().copied().unwrap_or_default() };
        }
        match (token.kind, text) {
            (Kind::Open(_), _) if enclosing.len() == MAX_NESTING => {
                return Err(SyntaxError::new(&span(), format!("brackets are nested more than {MAX_NESTING} deep")));
            }
            (Kind::Open(_), _) => enclosing.push(open),
            (Kind::Close(_), _) => open = enclosing.pop().unwrap_or(open),
            (Kind::Word, "if" | "try" | "match") if open.count == MAX_DEPTH => {
                return Err(SyntaxError::too_deep(&span()));
            }
            (Kind::Word, "if" | "match") => open.count += 1,
            (Kind::Word, "try") => open = Open { count: open.count + 1, has_try: true },
            (Kind::Word, "else") if !open.has_try => open.count = open.count.saturating_sub(1),
            _ => {}
        }
        follows_an_operand = scan::ends_an_operand(token.kind, text);
    }
    Ok(())
}

/// Two operands in a row belong to two statements, arms or clauses.
fn ends_the_expression(kind: Kind, text: &str, follows_an_operand: bool) -> bool {
    match kind {
        Kind::Symbol => matches!(text, "," | ";"),
        Kind::Word => follows_an_operand && !matches!(text, "then" | "else" | "and" | "or" | "in" | "not"),
        Kind::Number | Kind::Open('"') => follows_an_operand,
        _ => false,
    }
}
