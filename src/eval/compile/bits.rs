//! The places where `&` and `|` between integers would pass for bits, though something else is meant.

use super::Compiler;
use super::operands::{General, operation};
use crate::eval::Error;
use crate::eval::node::Node;
use crate::eval::ops::{self, quick};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Bracket, Comparison, Expr, ExprKind, Operator};

#[derive(Clone, Copy)]
pub(super) enum Mistake {
    /// `{1|-1}` is how the field writes a partizan game, and `{x | x in xs}` a set.
    InASet,
    /// In a string, the same braces would insert a number.
    InAString,
    /// `a > 1 & b < 2` is the chain `a > (1 & b) < 2`.
    BetweenConditions,
}

impl Compiler<'_> {
    /// Notes each `|` of a set literal's member, or of a value in a string, that is outside all brackets.
    pub(super) fn note_bare_unions(&mut self, member: &Expr, mistake: Mistake) {
        let mut pending = vec![member];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Binary(Operator::Union, left, right) => {
                    self.not_bits.entry(expr.span.bytes.clone()).or_insert(mistake);
                    pending.extend([&**left, right]);
                }
                ExprKind::Binary(_, left, right) | ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                    pending.extend([&**left, right]);
                }
                ExprKind::Compare(first, links) => pending.extend(links.iter().map(|(_, next)| next).chain([&**first])),
                ExprKind::If(condition, yes, no) => pending.extend([&**condition, yes, no]),
                ExprKind::Collection(Bracket::Set, items) if matches!(mistake, Mistake::InAString) => {
                    pending.extend(items.iter().map(|item| &item.head));
                }
                ExprKind::Not(inner) => pending.push(inner),
                _ => {}
            }
        }
    }

    /// Notes each `&` and `|` that has a comparison on both sides.
    pub(super) fn note_joined_conditions(&mut self, links: &[(Comparison, Expr)]) {
        for (_, middle) in links.iter().rev().skip(1) {
            if let ExprKind::Binary(Operator::Union | Operator::Intersect, ..) = middle.kind {
                self.not_bits.insert(middle.span.bytes.clone(), Mistake::BetweenConditions);
            }
        }
    }
}

impl Mistake {
    pub(super) fn refusing_numbers(self, operator: Operator, left: Node, right: Node, span: Span) -> Node {
        let general: General<Value> = Box::new(move |machine, a, b| {
            if a.is_number() && b.is_number() {
                return Err(self.error(operator, &span));
            }
            ops::binary_of_owned(machine, operator, a, b).map_err(|error| error.at(&span))
        });
        let on_sets = move |a: &Value, b: &Value| match operator {
            _ if a.is_integer() => None,
            Operator::Union => quick::union(a, b),
            _ => quick::intersection(a, b),
        };
        Node::Code(operation(left, right, on_sets, general))
    }

    fn error(self, operator: Operator, span: &Span) -> Error {
        let (message, hint) = match self {
            Self::InASet => (
                "in a set, `|` cannot stand between integers".to_owned(),
                "a game is `short_game(\"1|-1\")`, and a comprehension has `for`; to combine bits, add brackets",
            ),
            Self::InAString => (
                "braces in a string insert a value, and there `|` cannot stand between numbers".to_owned(),
                "write `\\{` and `\\}` for the braces of a game; to combine bits, add brackets",
            ),
            Self::BetweenConditions => (
                format!(
                    "this `{}` would combine the bits of the numbers beside it, not the conditions",
                    operator.symbol()
                ),
                "join conditions with `and` and `or`; to combine bits, put it in brackets of its own",
            ),
        };
        Error::new(message).advise(hint).with_corrected_line(span).at(span)
    }
}
