//! Renaming. The renamed files are analysed again, and each name in them must still mean what it did.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::symbol::is_in_the_same_file;
use super::{Analysis, Mention, Symbol, SymbolKind};
use crate::eval::loader::{Sources, canonical};
use crate::eval::{Error, ErrorKind, Result};
use crate::interpreter::{Interpreter, require_name};
use crate::syntax::Span;
use crate::syntax::scan::{self, Kind};

/// A file that the change may concern.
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
    /// examples in the doc comments. Nothing is written.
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
        let own = symbol.0.name.source.path.as_deref().map(canonical).unwrap_or_default();
        let mut files = vec![self.file_to_change(own.clone(), self.read(&own)?, symbol, name)];
        if is_a_local_variable(symbol, &files[0].analysis) {
            return Ok(files);
        }
        let mut seen = hashbrown::HashSet::<PathBuf>::from([own]);
        for path in others.iter().map(|path| canonical(path)).filter(|path| seen.insert(path.clone())) {
            // What cannot be read cannot be run either.
            let Ok(text) = self.read(&path) else { continue };
            let may_spread = symbol.kind() == SymbolKind::Parameter && text.contains("...");
            if may_spread || text.contains(symbol.name()) || text.contains(name) {
                files.push(self.file_to_change(path, text, symbol, name));
            }
        }
        Ok(files)
    }

    fn file_to_change(&mut self, path: PathBuf, text: String, symbol: &Symbol, name: &str) -> File {
        let analysis = self.analyse_with_examples(&path, &text, [symbol.name(), name]);
        let uses = analysis.mentions.iter().filter(|mention| mention.symbol == *symbol);
        let edits = uses.map(|mention| mention.bytes.clone()).collect();
        File { path, text, analysis, edits }
    }

    fn require_same_meanings(&mut self, old: &str, new: &str, files: &[File]) -> Result<()> {
        let texts: Vec<_> = files.iter().map(|file| (file.path.clone(), file.renamed(new))).collect();
        let others = self.loader.sources.clone();
        self.loader.sources = Some(Arc::new(Renamed { texts: texts.clone(), others: others.clone() }));
        let analyses: Vec<Analysis> =
            texts.iter().map(|(path, text)| self.analyse_with_examples(path, text, [old, new])).collect();
        self.loader.sources = others;
        let moved = |name: &Span| {
            let file = files.iter().find(|file| name.source.path.as_ref().is_some_and(|path| file.is_at(path)));
            let earlier = file.map_or(0, |file| file.edits.partition_point(|edit| edit.start < name.bytes.start));
            name.bytes.start + earlier * new.len() - earlier * old.len()
        };
        for (file, after) in files.iter().zip(&analyses) {
            let before = &file.analysis;
            let is_unchanged = |(was, is): (&Mention, &Mention)| {
                let (was, is) = (&was.symbol.0.name, &is.symbol.0.name);
                moved(was) == is.bytes.start && is_in_the_same_file(was, is)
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

fn has_word(text: &str, word: &str) -> bool {
    scan::tokens(text).into_iter().any(|token| token.kind == Kind::Word && text[token.bytes] == *word)
}

/// Whether no other file can see it.
fn is_a_local_variable(symbol: &Symbol, own_file: &Analysis) -> bool {
    let is_an_alias =
        symbol.0.name.text() != symbol.0.definition.text() || symbol.0.name.bytes != symbol.0.definition.bytes;
    let is_top_level = own_file.links.top_level.iter().any(|meaning| meaning.name.bytes == symbol.0.name.bytes);
    symbol.kind() == SymbolKind::Value && !is_an_alias && !is_top_level
}

fn require_all_uses(symbol: &Symbol, files: &[File]) -> Result<()> {
    let name = symbol.name();
    let has_loose_spread = files.iter().any(|file| file.analysis.links.has_loose_spread);
    for (place, File { path, text, analysis: Analysis { links, .. }, .. }) in files.iter().enumerate() {
        let path = path.display();
        if links.is_partial && has_word(text, name) && (place == 0 || has_word(text, "use")) {
            let message = format!("an error in {path} may hide a use of `{name}`");
            return Err(Error::new(message).advise("correct that file first"));
        }
        let has = |names: &[Arc<str>]| names.iter().any(|other| **other == *name);
        let is_own =
            |parameter: &Span| parameter.bytes == symbol.0.name.bytes && is_in_the_same_file(parameter, &symbol.0.name);
        let may_be_passed = has(&links.loose_arguments)
            || (has_loose_spread && has(&links.fields))
            || links.spread_parameters.iter().any(is_own);
        if symbol.kind() == SymbolKind::Parameter && may_be_passed {
            return Err(Error::new(format!("only the run can tell whether {path} passes `{name}:` to this function")));
        }
    }
    Ok(())
}
