//! Source files, and places in them.

use std::fmt;
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub text: String,
    /// The file that it came from; `use` looks beside it.
    pub path: Option<PathBuf>,
    /// Part of the shipped library.
    pub is_shipped: bool,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), path: None, is_shipped: false }
    }

    pub fn of_file(path: &Path, text: String) -> Self {
        Self { name: path.display().to_string(), text, path: Some(path.to_owned()), is_shipped: false }
    }
}

#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}:{:?}@", self.source.name, self.bytes)
    }
}

impl Span {
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: source.clone(), bytes }
    }

    pub fn whole(source: &Arc<Source>) -> Self {
        Self::new(source, 0..source.text.len())
    }

    /// From the start of this span to the end of `last`.
    pub fn to(&self, last: &Self) -> Self {
        Self::new(&self.source, self.bytes.start..last.bytes.end)
    }

    pub fn holds(&self, inner: &Self) -> bool {
        Arc::ptr_eq(&self.source, &inner.source)
            && self.bytes.start <= inner.bytes.start
            && inner.bytes.end <= self.bytes.end
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// Its text on one line, cut off where it is too long for a message or a table.
    pub fn brief(&self) -> String {
        const LONGEST: usize = 60;
        let mut characters =
            self.text().split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
        let start: String = characters.by_ref().take(LONGEST).collect();
        if characters.next().is_some() { start + "…" } else { start }
    }

    /// If this is a string that is written out, the place of some bytes of its value.
    pub fn inside_its_quotes(&self, bytes: Range<usize>) -> Option<Self> {
        let written = self.text().strip_prefix('"')?.strip_suffix('"')?;
        // For each byte of the value, and for its end, the offset in what is written.
        let (mut offsets, mut is_escaped) = (Vec::new(), false);
        for (offset, byte) in written.bytes().enumerate() {
            match (take(&mut is_escaped), byte) {
                (true, b'u') | (false, b'{' | b'"') => return None,
                (true, _) => {}
                (false, _) => {
                    is_escaped = byte == b'\\';
                    offsets.push(offset);
                }
            }
        }
        offsets.push(written.len());
        let place = |index: usize| offsets.get(index).map(|offset| self.bytes.start + 1 + offset);
        let (start, end) = (place(bytes.start)?, place(bytes.end)?);
        Some(Self::new(&self.source, start..end.max(start + 1)))
    }

    /// The whole line on which it starts.
    pub fn line_text(&self) -> &str {
        let (text, start) = (&self.source.text, self.bytes.start);
        let first = text[..start].rfind('\n').map_or(0, |at| at + 1);
        text[first..].lines().next().unwrap_or_default()
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.bytes.start].matches('\n').count() + 1
    }
}
