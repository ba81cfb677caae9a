//! The error for bad input, in the layers that know nothing of the language.

use std::fmt;
use std::ops::Range;
use std::path::Path;

/// Input that describes no board, game or problem, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub(crate) message: String,
    /// The line at fault, from 1, if the input is a text.
    pub(crate) line: Option<usize>,
    /// The bytes at fault, if the input is a string.
    pub(crate) bytes: Option<Range<usize>>,
    pub(crate) hint: Option<String>,
}

impl Invalid {
    pub(crate) fn new(message: String) -> Self {
        Self { message, line: None, bytes: None, hint: None }
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn within(self, bytes: Range<usize>) -> Self {
        Self { bytes: Some(bytes), ..self }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Puts the name of a file before the line and the message.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        let separator = if self.line.is_some() { ',' } else { ':' };
        Self { message: format!("{}{separator} {self}", path.display()), line: None, bytes: None, hint: self.hint }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Invalid {}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::model::Invalid::new(format!($($message)*)) };
}
pub(crate) use invalid;
