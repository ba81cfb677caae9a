//! Top-level names, and what is said about one that is missing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hashbrown::HashMap;

use super::module::Module;
use super::origin::Cell;
use super::{Error, nearest};
use crate::model::{Player, Value};
use crate::syntax::{Doc, Span, habits};

#[derive(Clone)]
pub enum Binding {
    Value {
        cell: Cell,
        doc: Doc,
        /// Present if a `use` brought it here.
        import: Option<Arc<Imported>>,
    },
    /// From `use ... as name`, with the place of that name.
    Library(Arc<Module>, Span),
    /// A name of the library with this file name that is private, or that its `use` did not take. It is kept to
    /// explain why it cannot be used.
    Private(String),
}

pub struct Imported {
    /// The name in the definition of an earlier import, which this one hides.
    pub hides: Option<Span>,
    /// The name after `as`, where it is called otherwise than in its definition.
    pub alias: Option<Span>,
    pub has_warned: AtomicBool,
}

impl Imported {
    pub(super) fn new(hides: Option<Span>, alias: Option<Span>) -> Arc<Self> {
        Arc::new(Self { hides, alias, has_warned: false.into() })
    }
}

impl Binding {
    pub fn own(cell: Cell, doc: Doc) -> Self {
        Self::Value { cell, doc, import: None }
    }

    pub fn doc(&self) -> Option<&Doc> {
        if let Self::Value { doc, .. } = self { Some(doc) } else { None }
    }

    pub fn cell(&self) -> Option<&Cell> {
        if let Self::Value { cell, .. } = self { Some(cell) } else { None }
    }

    pub fn value(&self) -> Option<&Value> {
        self.cell()?.value.get()
    }
}

pub type Definition = (Arc<str>, Binding);

#[derive(Clone, Default)]
pub struct Scope {
    names: HashMap<Arc<str>, Binding>,
    outer: Option<Arc<Scope>>,
}

impl Scope {
    pub fn inside(outer: &Arc<Self>) -> Self {
        Self { names: HashMap::new(), outer: Some(outer.clone()) }
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.names.get(name).or_else(|| self.outer.as_ref()?.get(name))
    }

    pub fn define(&mut self, definitions: &[Definition]) {
        for (name, binding) in definitions {
            if !matches!(binding, Binding::Private(_)) || self.get(name).is_none() {
                self.names.insert(name.clone(), binding.clone());
            }
        }
    }

    /// Forgets one of its own names, so that an outer one shows again.
    pub fn remove(&mut self, name: &str) {
        self.names.remove(name);
    }

    /// The usable names that are not from an outer scope, sorted.
    pub fn own_names(&self) -> Vec<&str> {
        let usable = self.names.iter().filter(|(_, binding)| !matches!(binding, Binding::Private(_)));
        let mut names: Vec<&str> = usable.map(|(name, _)| &**name).collect();
        names.sort_unstable();
        names
    }

    /// Every name that can be used, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names = self.own_names();
        names.extend(self.outer.iter().flat_map(|outer| outer.names()));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The error for a name that is neither here nor among `locals`.
    pub(super) fn missing(&self, name: &Span, locals: &[&str]) -> Error {
        let error = self.missing_without_suggestion(name);
        if error.0.hint.is_some() {
            return error;
        }
        let candidates = self.names().into_iter().chain(locals.iter().copied()).chain(Player::ALL.map(Player::name));
        error.hint(nearest(name.text(), candidates))
    }

    /// The same error, without the search for a name that is spelt alike.
    pub(super) fn missing_without_suggestion(&self, span: &Span) -> Error {
        let name = span.text();
        match self.get(name) {
            Some(Binding::Private(library)) if name.starts_with('_') => {
                Error::new(format!("`{name}` is private to {library}"))
                    .advise("names that start with `_` stay in their library")
            }
            Some(Binding::Private(library)) => Error::new(format!("`{name}` is not defined"))
                .hint(format!("{library} has it, so add `{name}` to the names in brackets after `use`")),
            _ => Error::new(format!("`{name}` is not defined")).hint(habits::of_name(span)),
        }
    }
}
