//! What a `use` defines.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Meaning, Resolver};
use crate::eval::loader::canonical;
use crate::eval::module::Module;
use crate::eval::origin::{Cell, Global, Origin};
use crate::eval::scope::{Binding, Definition, Imported};
use crate::eval::{Error, nearest};
use crate::syntax::ast::{Import, Name, Selected, Taken};
use crate::syntax::{Doc, Span};

impl Resolver<'_> {
    pub(super) fn import(&mut self, import: &Import) {
        match self.loader.import(&import.library, import.is_path) {
            Ok(module) => {
                self.link(&import.library.span, |_| Some(Meaning::of_library(&module)));
                self.resolution.libraries.insert(&import.library.span, module);
            }
            Err(error) => self.failed_import(error, import),
        }
    }

    /// Reports a `use`, and keeps the names that it would have given from being reported too.
    pub(super) fn failed_import(&mut self, error: Error, import: &Import) {
        self.diagnostics.report(error.at(&import.library.span));
        self.diagnostics.is_partial = true;
        self.diagnostics.has_failed_import |= matches!(import.taken, Taken::Everything);
        written_names(import).into_iter().for_each(|name| self.declare(name));
    }

    pub(super) fn imported(&mut self, import: &Import, origin: &Arc<Origin>) -> Vec<Definition> {
        // As a plain value, a name that could not be imported allows any call and any field.
        let stand_in = |name: &Name| {
            (name.text.clone(), Binding::own(Global::declared(&name.span, None, origin), Doc(import.span.clone())))
        };
        let Some(library) = self.resolution.libraries.get(&import.library.span).cloned() else {
            return written_names(import).into_iter().map(stand_in).collect();
        };
        let exports = library.exports();
        let definitions = match &import.taken {
            Taken::Alias(alias) => {
                let binding = Binding::Library(library, alias.span.clone());
                self.link(&alias.span, |_| Meaning::of(&binding));
                vec![(alias.text.clone(), binding)]
            }
            Taken::Everything => exports,
            Taken::Only(selection) => {
                let withheld = |(name, _): &Definition| (name.clone(), Binding::Private(library.source.name.clone()));
                let is_selected = |name: &str| selection.iter().any(|selected| &*selected.name.text == name);
                let mut definitions: Vec<_> =
                    exports.iter().filter(|(name, _)| !is_selected(name)).map(withheld).collect();
                for selected @ Selected { name, alias } in selection {
                    let found = self.export(&library, &exports, name).map(|binding| self.selected(binding, selected));
                    definitions.push(found.map_or_else(|| stand_in(alias), |binding| (alias.text.clone(), binding)));
                }
                definitions
            }
        };
        definitions.into_iter().map(|definition| self.marked_as_imported(definition)).collect()
    }

    /// A binding under the name that `as` gives it, if there is one.
    fn selected(&mut self, binding: Binding, Selected { name, alias }: &Selected) -> Binding {
        self.link(&name.span, |_| Meaning::of(&binding));
        if alias.span.bytes == name.span.bytes {
            return binding;
        }
        let renamed = match binding {
            Binding::Value { cell, doc, import } => {
                let hides = import.and_then(|import| import.hides.clone());
                Binding::Value { cell, doc, import: Some(Imported::new(hides, Some(alias.span.clone()))) }
            }
            Binding::Library(library, _) => Binding::Library(library, alias.span.clone()),
            private @ Binding::Private(_) => private,
        };
        self.link(&alias.span, |_| Meaning::of(&renamed));
        renamed
    }

    /// What a library offers under a name. If nothing, that is reported.
    pub(super) fn export(&mut self, library: &Module, exports: &[Definition], name: &Name) -> Option<Binding> {
        let complaint = match exports.iter().rfind(|(export, _)| *export == name.text) {
            Some((_, Binding::Private(_))) => "is private to",
            Some((_, binding)) => return Some(binding.clone()),
            None => "is not defined in",
        };
        let mut error = Error::new(format!("`{}` {complaint} {}", name.text, library.source.name));
        if library.scope.own_names().contains(&&*name.text) && !name.text.starts_with('_') {
            error = error.advise("that library imports it, but only `pub use` passes a name on");
        } else if self.diagnostics.wants_suggestions() {
            let public = exports.iter().map(|(export, _)| &**export).filter(|export| !export.starts_with('_'));
            error = error.hint(nearest(&name.text, public));
        }
        self.diagnostics.report(error.at(&name.span));
        None
    }

    /// Notes which other import a definition hides. The same library may come by two ways, or be read again.
    fn marked_as_imported(&self, (name, binding): Definition) -> Definition {
        let Binding::Value { cell, doc, import } = binding else { return (name, binding) };
        let hidden_here = match self.scope.get(&name) {
            Some(Binding::Value { cell: earlier, import: Some(_), .. }) if !is_the_same(earlier, &cell) => {
                Some(earlier.definition.clone())
            }
            _ => None,
        };
        let alias = import.as_ref().and_then(|import| import.alias.clone());
        let hides = hidden_here.or_else(|| import?.hides.clone());
        (name, Binding::Value { cell, doc, import: Some(Imported::new(hides, alias)) })
    }

    pub(super) fn warn_of_a_rival(&mut self, cell: &Cell, import: &Imported, name: &Span) {
        let Some(hidden) = &import.hides else { return };
        if import.has_warned.swap(true, Relaxed) {
            return;
        }
        let (earlier, later) = (&hidden.source.name, &cell.definition.source.name);
        self.diagnostics.warn(
            name,
            format!("both {earlier} and {later} define `{}`, and this is the one of {later}", name.text()),
            "choose with `use library (names)`, or with `use library as name`".to_owned(),
        );
    }
}

fn written_names(import: &Import) -> Vec<&Name> {
    match &import.taken {
        Taken::Everything => Vec::new(),
        Taken::Alias(alias) => vec![alias],
        Taken::Only(selection) => selection.iter().map(|selected| &selected.alias).collect(),
    }
}

fn is_the_same(a: &Cell, b: &Cell) -> bool {
    let file = |cell: &Cell| cell.definition.source.path.as_deref().map(canonical);
    Arc::ptr_eq(a, b) || (a.definition.text() == b.definition.text() && file(a) == file(b))
}
