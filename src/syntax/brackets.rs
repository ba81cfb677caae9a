//! Literals, and what stands between brackets: tuples, records, collections and arguments.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::ast::{Argument, Bracket, Clause, Comparison, Enclosure, Expr, ExprKind, Item, Name, Operator};
use super::splice::{self, has_spread};
use super::statement::distinct;
use super::{Builder, Pair, Parsed, Rule, Span, SyntaxError, next, parts};
use crate::model::Value;

/// Reading digits takes quadratic time.
const MAX_DIGITS: usize = 200_000;

/// One item of any bracket, before we know that the bracket allows it.
pub(super) struct Entry {
    pub item: Item,
    /// Whether `...` comes before it.
    pub is_spread: bool,
    /// `:` or `^^`.
    pub separator: Option<Rule>,
    pub clauses: Option<Vec<Clause>>,
    pub span: Span,
}

impl Builder<'_> {
    pub(super) fn primary(&mut self, pair: Pair<'_>) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(pair.as_str().into()),
            Rule::number => ExprKind::Literal(number(&span)?),
            Rule::constant => ExprKind::Literal(pair.as_str().parse::<bool>().ok().into()),
            Rule::string => self.string(pair)?,
            Rule::block => ExprKind::Block(self.statements(pair)?),
            Rule::choice => ExprKind::Match(Box::new(self.choice(pair)?)),
            Rule::parens => self.parens(pair)?,
            Rule::list => collection(Bracket::List, self.entries(pair)?)?,
            Rule::multiset => collection(Bracket::Multiset, self.entries(pair)?)?,
            _ if pair.inner().any(|part| part.as_rule() == Rule::colon) => {
                ExprKind::Collection(Bracket::Map, Vec::new())
            }
            _ => {
                let entries = self.entries(pair)?;
                let first = entries.iter().find(|entry| !entry.is_spread);
                let is_map = first.is_some_and(|entry| entry.separator == Some(Rule::colon));
                collection(if is_map { Bracket::Map } else { Bracket::Set }, entries)?
            }
        };
        Ok(Expr { kind, span })
    }

    fn entries(&mut self, pair: Pair<'_>) -> Parsed<Vec<Entry>> {
        let mut entries = Vec::new();
        for item in parts(pair) {
            let span = self.span(&item);
            let mut inner = parts(item).peekable();
            let is_spread = inner.next_if(|part| part.as_rule() == Rule::rest).is_some();
            let head = self.expr(next(&mut inner))?;
            let separator = inner.next_if(|part| part.as_rule() != Rule::clauses).map(|part| part.as_rule());
            let tail = separator.map(|_| self.expr(next(&mut inner))).transpose()?;
            let clauses = inner.next().map(|clauses| self.clauses(clauses)).transpose()?;
            entries.push(Entry { item: Item { head, tail }, is_spread, separator, clauses, span });
        }
        Ok(entries)
    }

    fn parens(&mut self, pair: Pair<'_>) -> Parsed<ExprKind> {
        let has_comma = pair.inner().any(|part| part.as_rule() == Rule::comma);
        let entries = self.entries(pair)?;
        if has_spread(&entries) {
            return splice::tuple_or_record(entries);
        }
        let mut arguments = arguments(entries)?;
        match arguments.pop_if(|only| !has_comma && only.name.is_none()) {
            Some(only) => Ok(ExprKind::Parens(Box::new(only.value))),
            None => tuple_or_record(arguments),
        }
    }

    pub(super) fn call(&mut self, callee: Box<Expr>, pair: Pair<'_>) -> Parsed<ExprKind> {
        let entries = self.entries(pair)?;
        if has_spread(&entries) {
            return Ok(ExprKind::SplicedCall(callee, splice::in_round_brackets(entries)?));
        }
        Ok(ExprKind::Call(callee, arguments(entries)?))
    }

    fn string(&mut self, pair: Pair<'_>) -> Parsed<ExprKind> {
        let span = self.span(&pair);
        let literal = |text: String| Expr { kind: ExprKind::Literal(text.into()), span: span.clone() };
        let (mut pieces, mut text) = (Vec::new(), String::new());
        for part in parts(pair) {
            match (part.as_rule(), part.as_str()) {
                (Rule::interpolation, _) => {
                    pieces.push(literal(std::mem::take(&mut text)));
                    pieces.push(self.expr(next(&mut parts(part)))?);
                }
                (Rule::escape, "\\n") => text.push('\n'),
                (Rule::escape, "\\t") => text.push('\t'),
                (Rule::escape, "\\r") => text.push('\r'),
                (Rule::escape, escape @ ("\\{" | "\\}" | "\\\"" | "\\\\")) => text.push_str(&escape[1..]),
                (Rule::escape, escape) if let Some(character) = by_number(escape) => text.push(character),
                (Rule::escape, escape) => {
                    return Err(SyntaxError::new(
                        &self.span(&part),
                        format!("`{}` is not an escape", escape.trim_end()),
                    )
                    .hint("write `\\\\` for a backslash; the other escapes are `\\{ \\} \\\" \\n \\t \\r \\u{1b}`"));
                }
                (_, plain) => text.push_str(plain),
            }
        }
        if pieces.is_empty() {
            return Ok(ExprKind::Literal(text.into()));
        }
        pieces.push(literal(text));
        Ok(ExprKind::Text(pieces))
    }
}

pub(super) fn arguments(entries: Vec<Entry>) -> Parsed<Vec<Argument>> {
    let positional = entries.iter().filter(|entry| entry.separator.is_none()).count();
    let mut arguments: Vec<Argument> = Vec::new();
    for Entry { item, separator, clauses, span, .. } in entries {
        arguments.push(match (separator, clauses, item) {
            (Some(Rule::weight), ..) => return Err(misplaced_weight(&span)),
            (None, ..) if arguments.last().is_some_and(|earlier| earlier.name.is_some()) => {
                return Err(unnamed_after_named(&span));
            }
            (None, None, item) => Argument { name: None, value: item.head },
            (None, Some(clauses), item) if positional == 1 => {
                let kind = ExprKind::Comprehension(Bracket::Lazy, Box::new(item), clauses);
                Argument { name: None, value: Expr { kind, span } }
            }
            (_, Some(_), _) => {
                return Err(SyntaxError::new(&span, "a bare comprehension must be the only positional argument")
                    .hint("put it in brackets: `[... for x in xs]`"));
            }
            (_, None, Item { head: Expr { kind: ExprKind::Name(text), span }, tail: Some(value) }) => {
                Argument { name: Some(Name { text, span }), value }
            }
            (_, None, item) => return Err(SyntaxError::new(&item.head.span, "expected a name before `:`")),
        });
    }
    distinct(arguments.iter().filter_map(|argument| argument.name.as_ref()))?;
    Ok(arguments)
}

pub(super) fn unnamed_after_named(span: &Span) -> Box<SyntaxError> {
    SyntaxError::new(span, "a value without a name cannot follow a named one")
}

pub(super) fn tuple_or_record(arguments: Vec<Argument>) -> Parsed<ExprKind> {
    if arguments.iter().all(|argument| argument.name.is_none()) {
        return Ok(ExprKind::Tuple(arguments.into_iter().map(|argument| argument.value).collect()));
    }
    let field = |Argument { name, value }| match name {
        Some(name) => Ok((name, value)),
        None => Err(unnamed_field(&value.span)),
    };
    Ok(ExprKind::Record(arguments.into_iter().map(field).collect::<Parsed<_>>()?))
}

pub(super) fn unnamed_field(span: &Span) -> Box<SyntaxError> {
    SyntaxError::new(span, "every field of a record needs a name").hint("write `(name: value, ...)`")
}

/// The character of an escape such as `\u{1b}`.
fn by_number(escape: &str) -> Option<char> {
    let digits = escape.strip_prefix("\\u{")?.strip_suffix('}')?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn collection(bracket: Bracket, entries: Vec<Entry>) -> Parsed<ExprKind> {
    let is_alone = entries.len() == 1;
    if !has_spread(&entries) {
        return written_collection(bracket, entries, is_alone);
    }
    let enclosure = match bracket {
        Bracket::List | Bracket::Lazy => Enclosure::Square,
        Bracket::Set | Bracket::Map => Enclosure::Braces,
        Bracket::Multiset => Enclosure::Multiset,
    };
    let pieces = splice::pieces(entries, |_, _| true, |run| written_collection(bracket, run, false))?;
    Ok(ExprKind::Spliced(enclosure, pieces))
}

fn written_collection(bracket: Bracket, entries: Vec<Entry>, is_alone: bool) -> Parsed<ExprKind> {
    let mut items = Vec::new();
    for Entry { item, separator, clauses, span, .. } in entries {
        if is_haskell_comprehension(&item.head) {
            let error = SyntaxError::new(&span, "a comprehension is written with `for`");
            return Err(error.habit("each `x <- xs` becomes `for x in xs`, and each condition follows an `if`"));
        }
        match (bracket, separator) {
            (Bracket::Map, Some(Rule::colon)) | (Bracket::Multiset, Some(Rule::weight)) => {}
            (_, Some(Rule::weight)) => return Err(misplaced_weight(&span)),
            (Bracket::Map, _) => return Err(SyntaxError::new(&span, "every entry of a map is `key: value`")),
            (_, Some(_)) => {
                return Err(
                    SyntaxError::new(&span, "only a map has entries `key: value`").hint("write `{key: value, ...}`")
                );
            }
            (_, None) => {}
        }
        match clauses {
            Some(clauses) if is_alone => return Ok(ExprKind::Comprehension(bracket, Box::new(item), clauses)),
            Some(_) => {
                return Err(SyntaxError::new(&span, "a comprehension must be alone in its brackets")
                    .hint("for tuples write `[(a, b) for ...]`; join lists with `++`"));
            }
            None => items.push(item),
        }
    }
    Ok(ExprKind::Collection(bracket, items))
}

/// Whether this is `e | x <- xs`, which parses as `(e | x) < -xs`.
fn is_haskell_comprehension(head: &Expr) -> bool {
    let ExprKind::Compare(first, links) = &head.kind else { return false };
    let mut left = &**first;
    for (comparison, right) in links {
        let from_the_sign = &head.span.source.text[right.span.bytes.start..];
        let is_arrow = *comparison == Comparison::Less
            && head.span.source.text[..right.span.bytes.start].ends_with('<')
            && from_the_sign
                .strip_prefix('-')
                .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
        if is_arrow && matches!(left.kind, ExprKind::Binary(Operator::Union, ..)) {
            return true;
        }
        left = right;
    }
    false
}

fn misplaced_weight(span: &Span) -> Box<SyntaxError> {
    SyntaxError::new(span, "`^^` belongs in a multiset").hint("write `{* 1^^3 *}` for three 1s, or `2^3` for a power")
}

pub(super) fn number(span: &Span) -> Parsed<Value> {
    let text = span.text().replace('_', "");
    if let Ok(small) = text.parse::<i64>() {
        return Ok(small.into());
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let digits = (text.len() <= MAX_DIGITS).then(|| [whole, fraction].concat().parse::<BigInt>().ok()).flatten();
    let digits = digits
        .ok_or_else(|| SyntaxError::new(span, format!("this number is too large: it has over {MAX_DIGITS} digits")))?;
    if fraction.is_empty() {
        return Ok(digits.into());
    }
    Ok(BigRational::new(digits, BigInt::from(10).pow(fraction.len() as u32)).into())
}
