//! What each name in a text stands for. Only an editor asks for this.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Diagnostics, Resolver};
use crate::eval::function::Signature;
use crate::eval::module::Module;
use crate::eval::origin::{Global, Origin};
use crate::eval::scope::{Binding, Definition, Scope};
use crate::syntax::ast::{Argument, Expr, ExprKind, Name, Statement};
use crate::syntax::{Doc, Span};

#[derive(Clone)]
pub struct Meaning {
    /// Where it got the name by which it is called here. After `as`, that is not its definition.
    pub name: Span,
    pub definition: Span,
    pub sort: Sort,
}

#[derive(Clone)]
pub enum Sort {
    Function(Doc, Arc<Signature>),
    Value(Option<Doc>),
    Parameter(Arc<Signature>),
    Library(Arc<Module>),
}

impl Meaning {
    pub fn of(binding: &Binding) -> Option<Self> {
        match binding {
            Binding::Value { cell, doc, import } => {
                let alias = import.as_ref().and_then(|import| import.alias.clone());
                let sort = match cell.signature() {
                    Some(signature) => Sort::Function(doc.clone(), signature.clone()),
                    None => Sort::Value(Some(doc.clone())),
                };
                Some(Self { name: alias.unwrap_or(cell.definition.clone()), definition: cell.definition.clone(), sort })
            }
            Binding::Library(module, alias) => Some(Self { name: alias.clone(), ..Self::of_library(module) }),
            Binding::Private(_) => None,
        }
    }

    pub(super) fn of_library(module: &Arc<Module>) -> Self {
        Self::defined_at(&Span::new(&module.source, 0..0), Sort::Library(module.clone()))
    }

    fn defined_at(name: &Span, sort: Sort) -> Self {
        Self { name: name.clone(), definition: name.clone(), sort }
    }

    /// A local name in the form of a top-level one.
    fn as_binding(&self) -> Binding {
        let (doc, signature) = match &self.sort {
            Sort::Function(doc, signature) => (Some(doc.clone()), Some(signature.clone())),
            Sort::Value(doc) => (doc.clone(), None),
            Sort::Parameter(_) | Sort::Library(_) => (None, None),
        };
        let cell = Global::declared(&self.name, signature, &Origin::new(self.name.clone()));
        Binding::own(cell, doc.unwrap_or(Doc(Span::new(&self.name.source, 0..0))))
    }
}

#[derive(Default)]
pub struct Links {
    /// Each definition and each use of a name, in no order.
    pub mentions: Vec<(Range<usize>, Meaning)>,
    /// What the text itself defines, by where the name starts.
    own: HashMap<usize, Meaning>,
    /// The titles of the tests, each with its whole statement.
    pub tests: Vec<(Name, Span)>,
    /// What the top-level statements define, but for imports.
    pub top_level: Vec<Meaning>,
    /// The names of the arguments of calls whose function is not known before the run.
    pub loose_arguments: Vec<Arc<str>>,
    /// The names of the fields of records, which become arguments if a call spreads them.
    pub fields: Vec<Arc<str>>,
    /// Whether a call with `...` has a function that is not known before the run.
    pub has_loose_spread: bool,
    /// The parameters of the functions that are known, and are called with `...`.
    pub spread_parameters: Vec<Span>,
    /// Whether a syntax error or a failed import hides some of the text.
    pub is_partial: bool,
    /// A place at which the names in scope are wanted.
    cursor: Option<usize>,
    /// Those names. The local ones are among them only if a name is written at the cursor.
    pub visible: Option<Scope>,
}

impl Links {
    pub fn with_cursor(cursor: Option<usize>) -> Self {
        Self { cursor, ..Self::default() }
    }

    /// That of a callee which has just been resolved, if it names a function.
    fn signature_of(&self, callee: &Expr) -> Option<Arc<Signature>> {
        let own_name = if let ExprKind::Field(_, member) = &callee.kind { &member.span } else { &callee.span };
        match self.mentions.last()? {
            (bytes, Meaning { sort: Sort::Function(_, signature), .. }) if *bytes == own_name.bytes => {
                Some(signature.clone())
            }
            _ => None,
        }
    }
}

impl Diagnostics {
    /// Keeps the scope of a top-level statement, if it is the first that does not end before the cursor.
    pub fn offer_scope(&mut self, scope: &Scope, statement_end: usize) {
        if let Some(Links { cursor: Some(cursor), visible: visible @ None, .. }) = &mut self.links
            && *cursor <= statement_end
        {
            *visible = Some(scope.clone());
        }
    }
}

impl Resolver<'_> {
    pub(super) fn link(&mut self, span: &Span, meaning: impl FnOnce(&Links) -> Option<Meaning>) {
        if let Some(links) = &mut self.diagnostics.links
            && let Some(meaning) = meaning(links)
        {
            links.mentions.push((span.bytes.clone(), meaning));
        }
    }

    /// The first description of a definition stands, so the fullest comes first.
    pub(super) fn link_definition(&mut self, name: &Name, sort: impl FnOnce() -> Sort) {
        if let Some(links) = &mut self.diagnostics.links
            && &*name.text != "_"
            && !links.own.contains_key(&name.span.bytes.start)
        {
            let meaning = Meaning::defined_at(&name.span, sort());
            links.own.insert(name.span.bytes.start, meaning.clone());
            links.mentions.push((name.span.bytes.clone(), meaning));
        }
    }

    pub(super) fn link_variable(&mut self, span: &Span, definition: &Name) {
        self.link(span, |links| links.own.get(&definition.span.bytes.start).cloned());
    }

    /// Links named arguments to parameters. The callee has just been resolved.
    pub(super) fn link_arguments(&mut self, callee: &Expr, arguments: &[Argument]) {
        let Some(links) = &mut self.diagnostics.links else { return };
        let signature = links.signature_of(callee);
        for name in arguments.iter().filter_map(|argument| argument.name.as_ref()) {
            let Some(signature) = &signature else {
                links.loose_arguments.push(name.text.clone());
                continue;
            };
            if let Some(parameter) = signature.parameters.iter().find(|parameter| parameter.name == name.text) {
                let meaning = Meaning::defined_at(&parameter.place, Sort::Parameter(signature.clone()));
                links.mentions.push((name.span.bytes.clone(), meaning));
            }
        }
    }

    /// Notes what could turn a record's fields into arguments. The callee of a call has just been resolved.
    pub(super) fn link_spread(&mut self, callee: &Expr) {
        let Some(links) = &mut self.diagnostics.links else { return };
        match links.signature_of(callee) {
            Some(signature) => links.spread_parameters.extend(signature.parameters.iter().map(|own| own.place.clone())),
            None => links.has_loose_spread = true,
        }
    }

    pub(super) fn link_fields(&mut self, fields: &[(Name, Expr)]) {
        if let Some(links) = &mut self.diagnostics.links {
            links.fields.extend(fields.iter().map(|(name, _)| name.text.clone()));
        }
    }

    pub(super) fn link_top_level(&mut self, statement: &Statement, defines: &[Definition]) {
        match (&mut self.diagnostics.links, statement) {
            (None, _) | (_, Statement::Use(_)) => {}
            (Some(links), Statement::Test { name, span, .. }) => links.tests.push((name.clone(), span.clone())),
            (Some(links), _) => links.top_level.extend(defines.iter().filter_map(|(_, binding)| Meaning::of(binding))),
        }
    }

    /// Adds the local names to those that are visible, if this use of a name is at the cursor.
    pub(super) fn offer_locals(&mut self, span: &Span) {
        let Some(Links { cursor: Some(cursor), visible: Some(visible), own, .. }) = &mut self.diagnostics.links else {
            return;
        };
        if span.bytes.contains(cursor) {
            for name in self.frames.definitions() {
                if let Some(meaning) = own.get(&name.span.bytes.start) {
                    visible.define(&[(name.text.clone(), meaning.as_binding())]);
                }
            }
        }
    }
}
