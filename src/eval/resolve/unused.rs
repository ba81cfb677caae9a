//! The warning for a `let` in a function whose name nothing uses.

use hashbrown::HashSet;

use super::Resolver;
use crate::syntax::ast::{Expr, Name, Pattern};

#[derive(Default)]
pub(super) struct Lets {
    /// How many functions enclose the code that is being resolved.
    functions: usize,
    defined: Vec<Name>,
    /// Where the definition starts of each variable that is used.
    used: HashSet<usize>,
}

impl Lets {
    pub fn note_use(&mut self, definition: &Name) {
        self.used.insert(definition.span.bytes.start);
    }
}

impl Resolver<'_> {
    pub(super) fn function_body(&mut self, body: &Expr) {
        self.lets.functions += 1;
        self.expr(body);
        self.lets.functions -= 1;
    }

    /// A `let`, as a statement or a clause.
    pub(super) fn binding(&mut self, pattern: &Pattern, value: &Expr) {
        self.expr(value);
        self.pattern(pattern);
        if self.lets.functions > 0 && self.diagnostics.is_review {
            self.lets.defined.extend(pattern.names().into_iter().cloned());
        }
    }

    pub(super) fn warn_of_unused_lets(&mut self) {
        for Name { text, span } in &self.lets.defined {
            if !text.starts_with('_') && !self.lets.used.contains(&span.bytes.start) {
                let hint = format!("remove it, or call it `_` or `_{text}` if that is meant");
                self.diagnostics.warn(span, format!("`{text}` is never used"), hint);
            }
        }
    }
}
