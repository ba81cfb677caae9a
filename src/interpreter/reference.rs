//! Help and the reference, from the doc comments of definitions.

use std::fmt::Write;

use crate::eval::Function;
use crate::eval::module::Module;
use crate::eval::scope::{Binding, Scope};
use crate::syntax::Example;

/// What is documented about one name.
pub struct Entry {
    /// The signature of a function, or the bare name.
    pub heading: String,
    pub prose: String,
    pub examples: Vec<Example>,
}

impl Entry {
    pub fn of(name: &str, binding: &Binding) -> Self {
        let function = binding
            .value()
            .and_then(Function::of)
            .filter(|function| function.signature().name.as_deref() == Some(name));
        let (prose, examples) = binding.doc().map(crate::syntax::Doc::read).unwrap_or_default();
        Self {
            heading: function.map_or_else(|| name.to_owned(), |function| function.signature().to_string()),
            prose,
            examples,
        }
    }

    pub fn transcript(&self) -> String {
        self.examples
            .iter()
            .map(|example| format!(">>> {}\n{}", example.code.replace('\n', "\n... "), example.output))
            .collect()
    }

    /// The first sentence, on one line.
    pub fn summary(&self) -> String {
        let prose = self.prose.replace('\n', " ");
        prose.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
    }
}

/// The entries that hold all of the words, those with a word in their name first.
pub fn search(scope: &Scope, words: &str) -> Vec<(String, Entry)> {
    let words: Vec<String> =
        words.split_whitespace().map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect();
    let entries =
        scope.names().into_iter().filter_map(|name| Some((name.to_owned(), Entry::of(name, scope.get(name)?))));
    let mut found: Vec<_> = entries
        .filter(|(_, entry)| {
            let text = format!("{} {}", entry.heading, entry.prose).to_lowercase();
            words.iter().all(|word| text.contains(word))
        })
        .collect();
    found.sort_by_key(|(name, _)| !words.iter().any(|word| name.contains(word)));
    found
}

/// The Markdown reference of one file. Its opening `#` comment is the title and the introduction.
pub fn markdown(module: &Module) -> String {
    let opening = module
        .source
        .text
        .lines()
        .map_while(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(['#', '!'])));
    let mut opening = opening.map(str::trim);
    let title = opening.next().map_or(module.source.name.as_str(), |title| title.trim_end_matches('.'));
    let mut text = format!("## {}\n", closed(title));
    let introduction = opening.collect::<Vec<_>>().join("\n");
    if !introduction.trim().is_empty() {
        let _ = write!(text, "\n{}\n", closed(introduction.trim()));
    }
    for (name, binding) in module.definitions().filter(|(name, _)| !name.starts_with('_')) {
        let entry = Entry::of(name, binding);
        let _ = write!(text, "\n### {}\n", code_span(&entry.heading));
        if !entry.prose.is_empty() {
            let _ = write!(text, "\n{}\n", closed(&entry.prose));
        }
        if !entry.examples.is_empty() {
            let _ = write!(text, "\n{}\n", fenced("", &entry.transcript()));
        }
    }
    text
}

/// Code as a block of Markdown, whatever backticks it holds. No code gives no block.
pub fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_run(code).max(2) + 1);
    if code.is_empty() { String::new() } else { format!("{fence}{language}\n{}\n{fence}", code.trim_end_matches('\n')) }
}

/// The most backticks in a row.
fn longest_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

/// A signature as code on one line, whatever its defaults hold.
fn code_span(code: &str) -> String {
    let marks = "`".repeat(longest_run(code) + 1);
    format!("{marks}{}{marks}", code.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// Markdown in which a fence that is left open is closed, so that it cannot swallow the entries after it.
fn closed(prose: &str) -> String {
    let mut open: Option<&str> = None;
    for line in prose.lines().filter(|line| !line.starts_with("    ")).map(str::trim) {
        let Some(mark) = line.chars().next().filter(|mark| matches!(mark, '`' | '~')) else { continue };
        let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        match open {
            Some(opening) if fence.starts_with(opening) && rest.is_empty() => open = None,
            None if fence.len() >= 3 && !(mark == '`' && rest.contains('`')) => open = Some(fence),
            _ => {}
        }
    }
    open.map_or_else(|| prose.to_owned(), |fence| format!("{prose}\n{fence}"))
}
