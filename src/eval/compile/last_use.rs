//! Which variables an operation is the last to read. Clearing them lets it change a collection in place.
//!
//! This looks only at the expression in which a function ends, where no loop can come round again. Missing a last
//! use costs a little time, and never changes a result.

use super::Compiler;
use crate::eval::node::Node;
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind};

impl Compiler<'_> {
    /// Notes the operations in an ending after which only the code to their right runs, and no operand is pending.
    pub(super) fn note_last_operations(&mut self, ending: &Expr) {
        let mut pending = vec![ending];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Parens(inner) => pending.push(inner),
                ExprKind::If(_, yes, no) => pending.extend([&**yes, no]),
                ExprKind::Tuple(items) => pending.extend(items),
                ExprKind::Record(fields) => pending.extend(fields.iter().map(|(_, value)| value)),
                ExprKind::Binary(_, left, _) => pending.push(left),
                _ => {}
            }
            self.ends_after.insert(expr.span.bytes.clone(), ending.span.bytes.end);
        }
    }

    /// The slots of those `operands` of the operation at `span` that are variables which nothing reads later.
    pub(super) fn spent_slots<const N: usize>(&self, span: &Span, operands: [(&Expr, &Node); N]) -> Vec<usize> {
        let rest = self.ends_after.get(&span.bytes).and_then(|&end| span.source.text.get(span.bytes.end..end));
        let mut slots = Vec::new();
        for operand in operands {
            if let (Expr { kind: ExprKind::Name(name), .. }, Node::Local(slot)) = operand
                && !self.aliased_slots.contains(slot)
                && rest.is_some_and(|rest| rest.len() < LONGEST_REST && !may_mention(rest, name))
            {
                slots.push(*slot);
            }
        }
        slots
    }
}

/// More text is not searched, so that a huge literal compiles in linear time.
const LONGEST_REST: usize = 1 << 10;

/// A name that is followed by a letter is part of another name.
fn may_mention(code: &str, name: &str) -> bool {
    code.match_indices(name)
        .any(|(start, _)| !code[start + name.len()..].starts_with(|next: char| next.is_ascii_alphabetic()))
}
