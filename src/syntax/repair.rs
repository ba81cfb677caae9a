//! Finishing the statement that is being typed, so that the names in scope at the cursor can be found.

use std::sync::Arc;

use super::recovery::top_level_parts;
use super::scan::{self, Kind};
use super::{Source, parse};

/// It makes a name at the cursor, also out of half a word or a keyword.
const MARK: &str = "_x";
/// What an unfinished expression may still lack.
const ENDINGS: [&str; 4] = ["", " then 0 else 0", " else 0", " {}"];
/// Of the brackets that are open at the cursor, at most so many are taken to be newly typed.
const NEW_BRACKETS: usize = 3;

/// The text with a name at the cursor, and with the statement there made to parse if a few guesses can do it.
pub fn repaired(source: &Arc<Source>, cursor: usize) -> String {
    let text = &source.text;
    let part = top_level_parts(source).into_iter().rfind(|part| part.bytes.start <= cursor);
    let (start, end) = part.map_or((0, text.len()), |part| (part.bytes.start, part.bytes.end));
    let (head, tail) = (&text[start..cursor], &text[cursor..end]);
    let closers = closers_of(head);
    // The rest of the statement is kept if possible, since a comprehension defines its names there.
    let keeping = (0..=closers.len().min(NEW_BRACKETS)).map(|count| closers[..count].concat() + tail);
    for rest in keeping.chain([closers.concat() + "\n"]) {
        for ending in ENDINGS {
            let statement = [head, MARK, ending, &rest].concat();
            if parse(&Arc::new(Source::new("", &statement))).is_ok() {
                return [&text[..start], &statement, &text[end..]].concat();
            }
        }
    }
    text.clone()
}

/// What closes each bracket that is open at the end, innermost first.
fn closers_of(text: &str) -> Vec<String> {
    let tokens = scan::tokens(text);
    let closer = |index: usize| match tokens[index].kind {
        _ if text[tokens[index].bytes.start..].starts_with("{*") => Some(" *}".to_owned()),
        Kind::Open(closer) => Some(closer.to_string()),
        _ => None,
    };
    scan::unclosed(&tokens).into_iter().rev().filter_map(closer).collect()
}
