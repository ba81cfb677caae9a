//! The names in the examples of doc comments.

use std::path::Path;
use std::sync::Arc;

use super::{Analysis, Interpreter};
use crate::syntax::Source;
use crate::syntax::scan::{self, Kind};

impl Interpreter {
    /// An analysis that also covers those examples of a file that have one of some words.
    pub(super) fn analyse_with_examples(&mut self, path: &Path, text: &str, words: [&str; 2]) -> Analysis {
        let source = |text: String| Arc::new(Source::of_file(path, text));
        let (mut errors, mut links) = self.loader.link(source(text.to_owned()), self.scope.clone(), Some(usize::MAX));
        // Examples run among the names at the end of their file.
        let scope = links.visible.take().unwrap_or_default();
        for (start, code) in examples_in(text) {
            if words.iter().any(|word| code.contains(word)) {
                let (own_errors, own) = self.loader.link(source(" ".repeat(start) + &code), scope.clone(), None);
                errors.extend(own_errors);
                links.mentions.extend(own.mentions);
            }
        }
        Analysis::new(errors, links)
    }
}

/// The code of each doc comment, with the byte at which it starts. Blanks keep each line of it in its place.
fn examples_in(text: &str) -> Vec<(usize, String)> {
    let (mut examples, mut is_in_a_comment) = (Vec::<(usize, String)>::new(), false);
    for token in scan::tokens(text).into_iter().filter(|token| token.kind != Kind::Newline) {
        let line = text[token.bytes.clone()].strip_prefix("##").filter(|_| token.kind == Kind::Comment);
        let Some(line) = line.map(str::trim_start) else {
            is_in_a_comment = false;
            continue;
        };
        let Some(code) = line.strip_prefix(">>>").or_else(|| line.strip_prefix("... ")) else { continue };
        let place = token.bytes.end - code.len();
        match examples.last_mut() {
            Some((start, earlier)) if is_in_a_comment => {
                let blanks = " ".repeat(place - *start - earlier.len() - 1);
                earlier.extend(["\n", &blanks, code]);
            }
            _ => examples.push((place, code.to_owned())),
        }
        is_in_a_comment = true;
    }
    examples
}
