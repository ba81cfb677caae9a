//! What an editor asks about a text. None of the user's code is run to answer.

mod cursor;
mod examples;
mod rename;
mod symbol;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use cursor::{OpenCall, Suggestion};
pub use symbol::{Symbol, SymbolKind};

use super::Interpreter;
use crate::eval::{Error, Links, Result, Sort};
use crate::syntax::{Doc, Source, format};

/// What can be known of a file without running it.
pub struct Analysis {
    errors: Vec<Error>,
    mentions: Vec<Mention>,
    links: Links,
}

/// A definition or a use of a name.
#[derive(Clone)]
#[non_exhaustive]
pub struct Mention {
    /// Where it is in the text.
    pub bytes: Range<usize>,
    /// What it stands for.
    pub symbol: Symbol,
}

/// A top-level definition, or a test.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// The name, or the test's title.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// A function's name with its parameters.
    pub signature: Option<String>,
    /// Where the name is.
    pub name_bytes: Range<usize>,
    /// Where the whole statement is.
    pub bytes: Range<usize>,
}

impl Interpreter {
    /// Analyses a file with this text.
    pub fn analyse(&mut self, path: &Path, text: &str) -> Analysis {
        let source = Arc::new(Source::of_file(path, text.to_owned()));
        let (errors, links) = self.loader.link(source, self.scope.clone(), None);
        Analysis::new(errors, links)
    }

    /// Code in the standard layout, with its comments and its meaning. Messages call it `name`.
    ///
    /// # Errors
    /// The code does not parse.
    pub fn format(&self, name: &str, code: &str) -> Result<String> {
        let (source, is_builtin) = (Arc::new(Source::new(name, code)), |name: &str| self.loader.is_builtin(name));
        let formatted = self.context.working(|| Ok(format::format(&source, format::WIDTH, &is_builtin)?))?;
        formatted.ok_or_else(|| Error::internal(&format!("formatting would change the meaning of {name}")))
    }
}

impl Analysis {
    fn new(errors: Vec<Error>, mut links: Links) -> Self {
        let found = links.mentions.drain(..).map(|(bytes, meaning)| Mention { bytes, symbol: Symbol(meaning) });
        let mut mentions: Vec<Mention> = found.collect();
        mentions.sort_by_key(|mention| mention.bytes.start);
        mentions.dedup_by_key(|mention| mention.bytes.start);
        Self { errors, mentions, links }
    }

    /// The errors and warnings, as [`Interpreter::review`] gives them.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// The names whose meaning is known, in the order of the text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The name that has this byte, or ends just before it.
    pub fn mention_at(&self, byte: usize) -> Option<&Mention> {
        let started = self.mentions.partition_point(|mention| mention.bytes.start <= byte);
        self.mentions[..started].last().filter(|mention| byte <= mention.bytes.end)
    }

    /// The top-level definitions and the tests, in the order of the text.
    pub fn outline(&self) -> Vec<Heading> {
        let mut headings = Vec::new();
        for meaning in &self.links.top_level {
            if let Sort::Function(Doc(whole), _) | Sort::Value(Some(Doc(whole))) = &meaning.sort {
                let symbol = Symbol(meaning.clone());
                headings.push(Heading {
                    name: symbol.name().to_owned(),
                    kind: symbol.kind(),
                    signature: symbol.signature(),
                    name_bytes: meaning.name.bytes.clone(),
                    bytes: whole.bytes.clone(),
                });
            }
        }
        for (title, whole) in &self.links.tests {
            headings.push(Heading {
                name: title.span.text().to_owned(),
                kind: SymbolKind::Test,
                signature: None,
                name_bytes: title.span.bytes.clone(),
                bytes: whole.bytes.clone(),
            });
        }
        headings.sort_by_key(|heading| heading.name_bytes.start);
        headings
    }
}
