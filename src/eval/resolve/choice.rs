//! The scopes of a `match`.

use super::Resolver;
use crate::syntax::Span;
use crate::syntax::ast::{Arm, Match, Name, Pattern};

impl Resolver<'_> {
    pub(super) fn choice(&mut self, choice: &Match, span: &Span) {
        self.scoped(|resolver| {
            // The columns come first, because some are filled while the subject is still being computed.
            let (first_column, width) = (resolver.frames.slots_in_use(), choice.width());
            resolver.resolution.slots.insert(span, first_column);
            for _ in 0..width.unwrap_or(0) {
                resolver.frames.declare(Name::blank(span));
            }
            resolver.expr(&choice.subject);
            for arm in &choice.arms {
                match arm.pattern.as_tuple() {
                    Some(parts) if Some(parts.len()) == width => resolver.arm_on_columns(arm, parts, first_column),
                    _ => resolver.arm(arm, [&arm.pattern]),
                }
            }
        });
        self.warn_of_unreachable_arms(&choice.arms);
    }

    /// The names directly in the tuple are those of the columns, for as long as the arm lasts.
    fn arm_on_columns(&mut self, arm: &Arm, parts: &[Pattern], first_column: usize) {
        for (slot, part) in (first_column..).zip(parts) {
            if let Pattern::Name(name) = part {
                self.frames.rename(slot, name.clone());
            }
        }
        self.arm(arm, parts.iter().filter(|part| !matches!(part, Pattern::Name(_))));
        for (slot, part) in (first_column..).zip(parts) {
            self.frames.rename(slot, Name::blank(part.span()));
        }
    }

    /// The names in `patterns` get slots of their own.
    fn arm<'p>(&mut self, arm: &Arm, patterns: impl IntoIterator<Item = &'p Pattern>) {
        self.scoped(|resolver| {
            patterns.into_iter().for_each(|pattern| resolver.pattern(pattern));
            resolver.exprs(&arm.guard);
            resolver.expr(&arm.body);
        });
    }
}
