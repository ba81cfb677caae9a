//! Declaring names, and linking each use to its definition.

use std::sync::Arc;

use super::{Meaning, Reference, Resolver, Sort};
use crate::eval::Error;
use crate::eval::module::Module;
use crate::eval::origin::Cell;
use crate::eval::scope::{Binding, Imported};
use crate::model::Player;
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Pattern};

impl Resolver<'_> {
    pub(super) fn declare(&mut self, name: &Name) {
        self.link_definition(name, || Sort::Value(None));
        let slot = self.frames.declare(name.clone());
        self.resolution.slots.insert(&name.span, slot);
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern) {
        for name in pattern.names() {
            self.declare(name);
        }
    }

    /// Resolves something whose local names end with it.
    pub(super) fn scoped(&mut self, resolve: impl FnOnce(&mut Self)) {
        let outer = self.frames.slots_in_use();
        resolve(self);
        self.frames.free_from(outer);
    }

    pub(super) fn name(&mut self, name: &str, span: &Span) {
        self.offer_locals(span);
        if let Some(variable) = self.frames.find(name) {
            self.link_variable(span, &variable.definition);
            self.lets.note_use(&variable.definition);
            return self.resolution.references.insert(span, Reference::Variable(variable));
        }
        if self.diagnostics.is_excused(name) {
            return;
        }
        let binding = self.scope.get(name);
        self.link(span, |_| Meaning::of(binding?));
        match binding {
            Some(Binding::Value { cell, import, .. }) => self.global(cell, import.as_deref(), span),
            Some(Binding::Library(..)) => self.not_a_value(span),
            Some(Binding::Private(_)) | None => match Player::named(name) {
                Some(player) => self.resolution.references.insert(span, Reference::Player(player)),
                None => self.missing(span),
            },
        }
    }

    fn global(&mut self, cell: &Cell, import: Option<&Imported>, span: &Span) {
        if let Some(import) = import {
            self.warn_of_a_rival(cell, import, span);
        }
        if !cell.is_shipped() {
            self.globals.push(cell.clone());
        }
        self.resolution.references.insert(span, Reference::Global(cell.clone()));
    }

    fn missing(&mut self, span: &Span) {
        if self.diagnostics.has_failed_import {
            return;
        }
        let error = if self.diagnostics.wants_suggestions() {
            self.scope.missing(span, &self.frames.definitions().map(|name| &*name.text).collect::<Vec<_>>())
        } else {
            self.scope.missing_without_suggestion(span)
        };
        self.diagnostics.report(error.at(span));
    }

    /// `owner.name`, which is a member if `owner` names a library. A value's fields are known only in the run.
    pub(super) fn field(&mut self, owner: &Expr, name: &Name) {
        let Some(library) = self.library_named(owner) else { return self.expr(owner) };
        let binding = self.export(&library, &library.exports(), name);
        self.link(&name.span, |_| Meaning::of(binding.as_ref()?));
        match binding {
            Some(Binding::Value { cell, import, .. }) => self.global(&cell, import.as_deref(), &name.span),
            Some(Binding::Library(..)) => self.not_a_value(&owner.span.to(&name.span)),
            Some(Binding::Private(_)) | None => {}
        }
    }

    /// The library behind an alias, or behind an alias that another library passes on.
    fn library_named(&mut self, expr: &Expr) -> Option<Arc<Module>> {
        let (binding, span) = match &expr.kind {
            ExprKind::Name(alias) if self.frames.find(alias).is_none() => (self.scope.get(alias)?.clone(), &expr.span),
            ExprKind::Field(owner, alias) => {
                let exports = self.library_named(owner)?.exports();
                (exports.into_iter().rfind(|(name, _)| *name == alias.text)?.1, &alias.span)
            }
            _ => return None,
        };
        let Binding::Library(library, _) = &binding else { return None };
        self.link(span, |_| Meaning::of(&binding));
        Some(library.clone())
    }

    fn not_a_value(&mut self, library: &Span) {
        let error = Error::new(format!("`{}` is a library, not a value", library.text()));
        self.diagnostics.report(error.hint(format!("write `{}.NAME`", library.text())).at(library));
    }
}
