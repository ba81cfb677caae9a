//! Syntax errors in the user's words. pest's own messages would name grammar rules.

use std::sync::Arc;

use pest::error::{Error, ErrorVariant, InputLocation};

use super::habits::with_corrected_line;
use super::scan::{self, KEYWORDS, Kind, RESERVED_FOR_LATER, Token};
use super::{MAX_DEPTH, Rule, Source, Span};

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub hint: Option<String>,
    pub span: Span,
    /// More text could mend it, so the prompt reads on.
    pub is_unfinished: bool,
}

impl SyntaxError {
    pub(super) fn new(span: &Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { message: message.into(), hint: None, span: span.clone(), is_unfinished: false })
    }

    pub(super) fn hint(mut self: Box<Self>, hint: impl Into<String>) -> Box<Self> {
        self.hint = Some(hint.into());
        self
    }

    /// This error with advice on a form from another language, and the line as Couplet would have it.
    pub(super) fn habit(self: Box<Self>, advice: &str) -> Box<Self> {
        let hint = with_corrected_line(advice, &self.span);
        self.hint(hint)
    }

    pub(super) fn too_deep(span: &Span) -> Box<Self> {
        Self::new(span, format!("this expression is nested more than {MAX_DEPTH} deep"))
            .hint("name its parts with `let`")
    }
}

pub(super) fn explain(part: &Span, error: &Error<Rule>) -> Box<SyntaxError> {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let (source, position, tokens) = (&part.source, part.bytes.start + offset, scan::code_in(part));
    let at = tokens.partition_point(|token| token.bytes.end <= position);
    let place = Place { source, tokens: &tokens, at };
    let ends_here = tokens[at..].iter().all(|token| token.kind == Kind::Newline);
    let error = place.bracket_error(ends_here).unwrap_or_else(|| place.unexpected(expected, ends_here));
    match place.habit().filter(|_| !error.is_unfinished) {
        Some(advice) => error.hint(with_corrected_line(advice, &place.span(at.min(tokens.len() - 1)))),
        None => error,
    }
}

/// The token at which parsing failed, among its neighbours.
pub(super) struct Place<'a> {
    source: &'a Arc<Source>,
    pub tokens: &'a [Token],
    pub at: usize,
}

impl Place<'_> {
    fn span(&self, index: usize) -> Span {
        Span::new(self.source, self.tokens.get(index).map_or(0..0, |token| token.bytes.clone()))
    }

    pub fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.source.text[token.bytes.clone()])
    }

    pub fn previous(&self) -> usize {
        self.tokens[..self.at].iter().rposition(|token| token.kind != Kind::Newline).unwrap_or(usize::MAX)
    }

    fn bracket_error(&self, ends_here: bool) -> Option<Box<SyntaxError>> {
        let open = scan::unclosed(&self.tokens[..self.at]);
        let is_quote = |index: &&usize| matches!(self.tokens[**index].kind, Kind::Open('"' | '”'));
        let found = self.tokens.get(self.at).map(|token| token.kind);
        if let Some(&quote) = open.iter().rfind(is_quote) {
            let error = SyntaxError::new(&self.span(quote), "this string is not closed");
            return Some(match open.last() {
                Some(&last) if last == quote && open.iter().filter(is_quote).count() == 1 => {
                    error.hint("close it with `\"` on the same line; a line break is written `\\n`")
                }
                _ => SyntaxError::new(
                    &self.span(quote + 1).to(&self.span(self.at.min(self.tokens.len() - 1))),
                    "braces in a string must hold an expression",
                )
                .hint("write `\\{` for a brace itself"),
            });
        }
        match (open.last().map(|&index| (index, self.tokens[index].kind)), found) {
            (Some((index, _)), _) if ends_here => {
                let mut error =
                    SyntaxError::new(&self.span(index), format!("this `{}` is never closed", self.text(index)));
                error.is_unfinished = true;
                Some(error)
            }
            (Some((index, Kind::Open(wanted))), Some(Kind::Close(found))) if wanted != found => {
                let message =
                    format!("`{found}` cannot close the `{}` of line {}", self.text(index), self.span(index).line());
                Some(SyntaxError::new(&self.span(self.at), message).hint(format!("close it with `{wanted}`")))
            }
            (None, Some(Kind::Close(found))) => {
                Some(SyntaxError::new(&self.span(self.at), format!("this `{found}` closes nothing")))
            }
            _ => None,
        }
    }

    fn unexpected(&self, expected: &[Rule], ends_here: bool) -> Box<SyntaxError> {
        const WANTED: [(&[Rule], &str); 15] = [
            (&[Rule::kw_then], "`then`"),
            (&[Rule::kw_else], "`else`"),
            (&[Rule::kw_in], "`in`"),
            (&[Rule::equals], "`=`"),
            (&[Rule::arrow], "`->`"),
            (&[Rule::arm, Rule::number_case], "a pattern"),
            (&[Rule::EOI], "an operator or the end of the statement"),
            (&[Rule::expr, Rule::guard, Rule::number, Rule::item, Rule::program], "a value"),
            (&[Rule::name, Rule::parameter, Rule::field, Rule::library, Rule::selected], "a name"),
            (&[Rule::close_paren], "`,` or `)`"),
            (&[Rule::close_bracket], "`,` or `]`"),
            (&[Rule::close_multiset], "`,` or `*}`"),
            (&[Rule::close_brace], "`}`"),
            (&[Rule::block, Rule::open_brace], "`{`"),
            (&[Rule::parameters, Rule::open_paren], "`(`"),
        ];
        // The `else` of a `try` may be left out, and then something else could come here too.
        let could_end = [Rule::EOI, Rule::comma, Rule::close_brace].iter().any(|rule| expected.contains(rule));
        let is_wanted = |rule: &Rule| expected.contains(rule) && !(could_end && *rule == Rule::kw_else);
        let wanted = WANTED.iter().find(|(rules, _)| rules.iter().any(is_wanted));
        let wanted = wanted.map_or("something else", |(_, words)| words);
        let found = self.text(self.at);
        if ends_here || found == "\n" {
            let message = format!("expected {wanted} after `{}`", self.text(self.previous()));
            let mut error = SyntaxError::new(&self.span(self.previous()), message);
            error.is_unfinished =
                ends_here && self.habit().is_none() && matches!(wanted, "a value" | "`then`" | "`else`");
            return self.with_advice_on(wanted, error);
        }
        let error = SyntaxError::new(
            &self.span(self.at),
            format!(
                "expected {wanted}, found `{}`",
                found.escape_debug().to_string().replace("\\'", "'").replace("\\\"", "\"")
            ),
        );
        if RESERVED_FOR_LATER.contains(&found) || (KEYWORDS.contains(&found) && wanted == "a name") {
            return error.hint(format!("`{found}` is a reserved word; choose another name"));
        }
        self.with_advice_on(wanted, error)
    }

    /// A hint that leaves a statement unfinished, since the next line may yet mend it.
    fn with_advice_on(&self, wanted: &str, error: Box<SyntaxError>) -> Box<SyntaxError> {
        let last = self.previous();
        match wanted {
            "`else`" if self.span(last).line_text().contains("try ") => {
                error.hint("`try` takes the nearest `else`; put it in brackets to leave that to the `if`")
            }
            "a value" if self.text(last) == "." && self.text(last.wrapping_sub(1)) == "." => {
                error.hint("a range needs an end; `iterate(1, n -> n + 1)` has none")
            }
            _ => error,
        }
    }
}
