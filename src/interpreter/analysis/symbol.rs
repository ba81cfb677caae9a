//! What a name stands for.

use std::ops::Range;
use std::path::Path;

use crate::eval::loader::canonical;
use crate::eval::{Meaning, Sort};
use crate::interpreter::reference::{self, Entry};
use crate::syntax::{Doc, Span};

/// Something that has a name: a function, a value, a parameter or a library.
///
/// Two are equal if they got their name at the same place in the same file, even in different analyses.
#[derive(Clone)]
pub struct Symbol(pub(super) Meaning);

/// The sorts of things that an editor lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// What `fn` defines, or a declaration with parameters.
    Function,
    /// What `let` or a pattern defines.
    Value,
    /// A parameter, or the name of an argument.
    Parameter,
    /// A library, or its name after `as`.
    Library,
    /// A `test` block.
    Test,
    /// A field of a value.
    Field,
    /// A word of the language.
    Keyword,
    /// A player, or `Draw`.
    Player,
}

impl Symbol {
    /// Its name. A library that is not called by a name after `as` has an empty one.
    pub fn name(&self) -> &str {
        self.0.name.text()
    }

    /// What it is.
    pub fn kind(&self) -> SymbolKind {
        match self.0.sort {
            Sort::Function(..) => SymbolKind::Function,
            Sort::Value(_) => SymbolKind::Value,
            Sort::Parameter(_) => SymbolKind::Parameter,
            Sort::Library(_) => SymbolKind::Library,
        }
    }

    /// The file and the bytes of the name in its definition. What is shipped has no file.
    pub fn definition(&self) -> Option<(&Path, Range<usize>)> {
        Some((self.0.definition.source.path.as_deref()?, self.0.definition.bytes.clone()))
    }

    /// Whether both have one definition, whatever `as` has called them.
    pub fn is_defined_with(&self, other: &Self) -> bool {
        let (own, other) = (&self.0.definition, &other.0.definition);
        own.bytes == other.bytes && is_in_the_same_file(own, other)
    }

    /// A function's name with its parameters.
    pub fn signature(&self) -> Option<String> {
        if let Sort::Function(_, signature) = &self.0.sort { Some(signature.to_string()) } else { None }
    }

    /// The prose of its doc comment, in Markdown.
    pub fn prose(&self) -> String {
        self.entry().prose
    }

    /// Its heading, its doc comment and its examples, in Markdown.
    pub fn description(&self) -> String {
        if let Sort::Library(module) = &self.0.sort {
            return reference::markdown(module);
        }
        let entry = self.entry();
        let code = |code: &str| reference::fenced("couplet", code);
        let parts = [code(&entry.heading), entry.prose.clone(), code(&entry.transcript())];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn entry(&self) -> Entry {
        let name = self.0.definition.text().to_owned();
        let (heading, (prose, examples)) = match &self.0.sort {
            Sort::Function(doc, signature) => (signature.to_string(), doc.read()),
            Sort::Value(Some(doc @ Doc(statement))) if !statement.bytes.is_empty() => (statement.brief(), doc.read()),
            Sort::Parameter(signature) if signature.name.is_some() => {
                (signature.to_string(), (format!("`{name}` is a parameter of this function."), Vec::new()))
            }
            Sort::Value(_) | Sort::Parameter(_) | Sort::Library(_) => (name, Default::default()),
        };
        Entry { heading, prose, examples }
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.0.name.bytes == other.0.name.bytes && is_in_the_same_file(&self.0.name, &other.0.name)
    }
}

pub(super) fn is_in_the_same_file(a: &Span, b: &Span) -> bool {
    match (&a.source.path, &b.source.path) {
        (Some(a), Some(b)) => a == b || canonical(a) == canonical(b),
        _ => a.source.name == b.source.name,
    }
}
