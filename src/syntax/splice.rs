//! Brackets with `...` in them, which become a row of pieces to join.

use super::ast::{Enclosure, Expr, ExprKind, Name, Piece};
use super::brackets::{self, Entry, arguments, unnamed_after_named, unnamed_field};
use super::statement::distinct;
use super::{Parsed, SyntaxError};

pub(super) fn has_spread(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| entry.is_spread)
}

/// Each spread is a piece. So is each run of other entries that `belong_together`, which `literal` builds.
pub(super) fn pieces(
    entries: Vec<Entry>,
    belong_together: fn(&Entry, &Entry) -> bool,
    mut literal: impl FnMut(Vec<Entry>) -> Parsed<ExprKind>,
) -> Parsed<Vec<Piece>> {
    let (mut pieces, mut entries) = (Vec::new(), entries.into_iter().peekable());
    while let Some(first) = entries.next() {
        if first.is_spread {
            pieces.push(spread(first)?);
            continue;
        }
        let mut run = vec![first];
        while let Some(next) = entries.next_if(|next| !next.is_spread && belong_together(&run[0], next)) {
            run.push(next);
        }
        let span = run[0].span.to(&run[run.len() - 1].span);
        pieces.push(Piece { value: Expr { kind: literal(run)?, span }, is_spread: false });
    }
    Ok(pieces)
}

fn spread(Entry { item, separator, clauses, span, .. }: Entry) -> Parsed<Piece> {
    if clauses.is_some() {
        return Err(SyntaxError::new(&span, "`...` cannot be used in a comprehension")
            .hint("add a clause, as in `[x for xs in lists for x in xs]`, or use `flatten`"));
    }
    if separator.is_some() {
        return Err(SyntaxError::new(&span, "`...` stands before a whole collection, and takes no name or weight")
            .hint("write `{...m, key: value}` or `(...record, name: value)` for a changed copy"));
    }
    Ok(Piece { value: item.head, is_spread: true })
}

/// The entries without names become tuples, and those with names records.
pub(super) fn in_round_brackets(entries: Vec<Entry>) -> Parsed<Vec<Piece>> {
    let pieces = pieces(entries, |a, b| a.separator == b.separator, |run| brackets::tuple_or_record(arguments(run)?))?;
    let mut names: Vec<&Name> = Vec::new();
    for Piece { value, .. } in pieces.iter().filter(|piece| !piece.is_spread) {
        match &value.kind {
            ExprKind::Record(fields) => names.extend(fields.iter().map(|(name, _)| name)),
            _ if !names.is_empty() => return Err(unnamed_after_named(&value.span)),
            _ => {}
        }
    }
    distinct(names)?;
    Ok(pieces)
}

pub(super) fn tuple_or_record(entries: Vec<Entry>) -> Parsed<ExprKind> {
    let mut written = entries.iter().filter(|entry| !entry.is_spread);
    if written.clone().any(|entry| entry.separator.is_some())
        && let Some(unnamed) = written.find(|entry| entry.separator.is_none())
    {
        return Err(unnamed_field(&unnamed.span));
    }
    Ok(ExprKind::Spliced(Enclosure::Round, in_round_brackets(entries)?))
}
