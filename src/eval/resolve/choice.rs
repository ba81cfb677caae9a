//! The scopes of a `match`, and the slots that its arms look at.

use super::{Layout, Place, Resolver, Sort};
use crate::syntax::Span;
use crate::syntax::ast::{Arm, Expr, ExprKind, Match, Name, Pattern};

impl Resolver<'_> {
    pub(super) fn choice(&mut self, choice: &Match, span: &Span) {
        self.scoped(|resolver| {
            // The slots come first, because some are filled while the subject is still being computed.
            let layout = resolver.layout(choice);
            resolver.expr(&choice.subject);
            for arm in &choice.arms {
                resolver.arm(arm, &layout);
            }
            resolver.resolution.layouts.insert(span, layout);
        });
        self.warn_of_unreachable_arms(&choice.arms);
        self.note_names_like_players(&choice.arms);
    }

    fn layout(&mut self, Match { subject, arms }: &Match) -> Layout {
        let first_own_slot = self.frames.slots_in_use();
        let width = arms.iter().find_map(|arm| arm.pattern.as_tuple()).map(<[Pattern]>::len);
        let needs_no_whole = |Arm { pattern, .. }: &Arm| match pattern {
            Pattern::Name(name) => &*name.text == "_",
            _ => pattern.as_tuple().is_some_and(|parts| Some(parts.len()) == width),
        };
        match &subject.kind {
            ExprKind::Tuple(members) if Some(members.len()) == width && arms.iter().all(needs_no_whole) => {
                let columns = Some(members.iter().map(|member| self.slot_for(member)).collect());
                Layout { whole: None, columns, first_own_slot }
            }
            _ => {
                let whole = Some(self.slot_for(subject));
                let columns =
                    width.map(|width| (0..width).map(|_| self.frames.declare(Name::blank(&subject.span))).collect());
                Layout { whole, columns, first_own_slot }
            }
        }
    }

    /// A local variable is tested where it lies.
    fn slot_for(&mut self, expr: &Expr) -> usize {
        if let ExprKind::Name(name) = &expr.kind
            && let Some(Place::Local(slot)) = self.frames.find(name).map(|variable| variable.place)
        {
            return slot;
        }
        self.frames.declare(Name::blank(&expr.span))
    }

    fn arm(&mut self, arm: &Arm, layout: &Layout) {
        let mut aliases = Vec::new();
        self.scoped(|resolver| {
            for (slot, pattern) in layout.tests_of(&arm.pattern) {
                if let Pattern::Name(name) = pattern {
                    resolver.link_definition(name, || Sort::Value(None));
                    resolver.frames.alias(name, slot);
                    aliases.push(name);
                } else {
                    resolver.pattern(pattern);
                }
            }
            resolver.exprs(&arm.guard);
            resolver.expr(&arm.body);
        });
        aliases.into_iter().for_each(|name| self.frames.forget(name));
    }
}
