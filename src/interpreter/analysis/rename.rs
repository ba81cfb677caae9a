//! Renaming. The renamed files are analysed again, and each name in them must still mean what it did.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Analysis, Symbol, SymbolKind};
use crate::eval::loader::{Sources, canonical};
use crate::eval::{Error, ErrorKind, Result};
use crate::interpreter::{Interpreter, require_name};
use crate::syntax::Span;
use crate::syntax::scan::{self, Kind};

/// A file that has the old name or the new one.
struct File {
    path: PathBuf,
    text: String,
    analysis: Analysis,
    /// The places that get the new name, in order.
    edits: Vec<Range<usize>>,
}

/// The renamed texts, in front of the editor's.
struct Renamed {
    texts: Vec<(PathBuf, String)>,
    others: Option<Arc<dyn Sources>>,
}

impl Sources for Renamed {
    fn unsaved(&self, path: &Path) -> Option<String> {
        let key = canonical(path);
        let own = self.texts.iter().find(|(file, _)| *file == key).map(|(_, text)| text.clone());
        own.or_else(|| self.others.as_ref()?.unsaved(path))
    }
}

impl Symbol {
    /// Says why it cannot get another name, if it cannot.
    ///
    /// # Errors
    /// It is shipped, or it is a file.
    pub fn require_renamable(&self) -> Result<()> {
        if self.name().is_empty() {
            return Err(Error::new("a library has the name of its file").advise("rename the file"));
        }
        if self.0.name.source.path.is_none() {
            return Err(Error::new(format!("`{}` is part of Couplet, so it cannot be renamed", self.name())));
        }
        Ok(())
    }
}

impl Interpreter {
    /// The places that must change for a symbol to get a new name, in its own file and in `files`. They include the
    /// examples in the doc comments of its own file. Nothing is written.
    ///
    /// # Errors
    /// The change could alter what some code means, or not all uses can be found.
    pub fn rename(
        &mut self,
        symbol: &Symbol,
        name: &str,
        files: &[PathBuf],
    ) -> Result<Vec<(PathBuf, Vec<Range<usize>>)>> {
        symbol.require_renamable()?;
        require_name(name)?;
        let files = self.files_concerned(symbol, name, files)?;
        require_all_uses(symbol, &files)?;
        self.require_same_meanings(symbol.name(), name, &files)?;
        Ok(files.into_iter().filter(|file| !file.edits.is_empty()).map(|file| (file.path, file.edits)).collect())
    }

    /// The symbol's own file comes first.
    fn files_concerned(&mut self, symbol: &Symbol, name: &str, others: &[PathBuf]) -> Result<Vec<File>> {
        let (mut files, mut seen) = (Vec::<File>::new(), hashbrown::HashSet::new());
        for path in symbol.0.name.source.path.iter().chain(others).map(|path| canonical(path)) {
            if !seen.insert(path.clone()) {
                continue;
            }
            let (text, is_own) = (self.read(&path)?, files.is_empty());
            let words = words_in(&text);
            if !is_own && !(words.contains(&"use") && (words.contains(&symbol.name()) || words.contains(&name))) {
                continue;
            }
            let analysis = self.analyse(&path, &text);
            let uses = analysis.mentions.iter().filter(|mention| mention.symbol == *symbol);
            let mut edits: Vec<_> = uses.map(|mention| mention.bytes.clone()).collect();
            let is_top_level = analysis.links.top_level.iter().any(|meaning| Symbol(meaning.clone()) == *symbol);
            if is_top_level {
                edits.extend(uses_in_examples(&text, symbol.name()));
                edits.sort_by_key(|bytes| bytes.start);
            }
            files.push(File { path, text, analysis, edits });
            // No other file can see a variable inside a statement.
            if is_own
                && !is_top_level
                && symbol.kind() == SymbolKind::Value
                && symbol.0.name.bytes == symbol.0.definition.bytes
            {
                break;
            }
        }
        Ok(files)
    }

    fn require_same_meanings(&mut self, old: &str, new: &str, files: &[File]) -> Result<()> {
        let texts: Vec<_> = files.iter().map(|file| (file.path.clone(), file.renamed(new))).collect();
        let others = self.loader.sources.clone();
        self.loader.sources = Some(Arc::new(Renamed { texts: texts.clone(), others: others.clone() }));
        let analyses: Vec<Analysis> = texts.iter().map(|(path, text)| self.analyse(path, text)).collect();
        self.loader.sources = others;
        let moved = |name: &Span| {
            let file = files.iter().find(|file| name.source.path.as_ref().is_some_and(|path| file.is_at(path)));
            let earlier = file.map_or(0, |file| file.edits.partition_point(|edit| edit.start < name.bytes.start));
            name.bytes.start + earlier * new.len() - earlier * old.len()
        };
        for (file, after) in files.iter().zip(&analyses) {
            let before = &file.analysis;
            let is_unchanged = |(was, is): (&super::Mention, &super::Mention)| {
                let (was, is) = (&was.symbol.0.name, &is.symbol.0.name);
                moved(was) == is.bytes.start && super::symbol::is_in_the_same_file(was, is)
            };
            let keeps_names = before.mentions.len() == after.mentions.len()
                && before.mentions.iter().zip(&after.mentions).all(is_unchanged);
            if !keeps_names || mistakes(after) > mistakes(before) {
                let message = format!("calling it `{new}` would change what the code in {} means", file.path.display());
                return Err(Error::new(message).advise("choose a name that is not in use there"));
            }
        }
        Ok(())
    }
}

impl File {
    fn is_at(&self, path: &Path) -> bool {
        self.path == path || self.path == canonical(path)
    }

    fn renamed(&self, name: &str) -> String {
        let (mut text, mut end) = (String::new(), 0);
        for edit in &self.edits {
            text.extend([&self.text[end..edit.start], name]);
            end = edit.end;
        }
        text + &self.text[end..]
    }
}

fn mistakes(analysis: &Analysis) -> usize {
    analysis.errors.iter().filter(|error| error.kind() != ErrorKind::Warning).count()
}

fn words_in(text: &str) -> Vec<&str> {
    scan::tokens(text).into_iter().filter(|token| token.kind == Kind::Word).map(|token| &text[token.bytes]).collect()
}

fn require_all_uses(symbol: &Symbol, files: &[File]) -> Result<()> {
    let name = symbol.name();
    let has_spread_call = files.iter().any(|file| file.analysis.links.has_spread_call);
    for File { path, text, analysis: Analysis { links, .. }, .. } in files {
        if links.is_partial && words_in(text).contains(&name) {
            let message = format!("an error in {} may hide a use of `{name}`", path.display());
            return Err(Error::new(message).advise("correct that file first"));
        }
        let has = |names: &[Arc<str>]| names.iter().any(|other| **other == *name);
        let may_be_passed = has(&links.loose_arguments) || (has_spread_call && has(&links.fields));
        if symbol.kind() == SymbolKind::Parameter && may_be_passed {
            return Err(Error::new(format!(
                "{} passes `{name}:` to a function that only the run can tell, which may be this one",
                path.display()
            )));
        }
    }
    Ok(())
}

/// Where the code of doc comments has a name, other than as a field or before a colon.
fn uses_in_examples(text: &str, name: &str) -> Vec<Range<usize>> {
    let mut uses = Vec::new();
    for comment in scan::tokens(text).into_iter().filter(|token| token.kind == Kind::Comment) {
        let Some(line) = text[comment.bytes.clone()].strip_prefix("##").map(str::trim_start) else { continue };
        let Some(code) = line.strip_prefix(">>>").or_else(|| line.strip_prefix("... ")) else { continue };
        let offset = comment.bytes.end - code.len();
        for word in scan::tokens(code).into_iter().filter(|token| token.kind == Kind::Word) {
            let (before, after) = (&code[..word.bytes.start], &code[word.bytes.end..]);
            let is_field = before.ends_with('.') && !before.ends_with("..");
            if code[word.bytes.clone()] == *name && !is_field && !after.starts_with(':') {
                uses.push(offset + word.bytes.start..offset + word.bytes.end);
            }
        }
    }
    uses
}
