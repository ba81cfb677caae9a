//! What running code sends to a front end.

use std::io::{self, Write};

use super::Data;
use crate::budget::Budget;

/// How the value of a statement is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// As text that reads back where it can.
    #[default]
    Script,
    /// As text in which long values are shortened, and boards and tables are drawn.
    Prompt,
    /// As one line of JSON.
    Json,
    /// As [`Output::Data`], and then as a table or a figure if it is one.
    Data,
    /// As [`Output::Shown`].
    Notebook,
}

/// One piece of output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Text for standard output, with its line ends.
    Text(String),
    /// The value of a statement.
    Data(Data),
    /// The value just sent, where it is a list of records or the result of `tabulate`.
    #[non_exhaustive]
    Table {
        /// The name of each column.
        columns: Vec<String>,
        /// The text of each cell.
        rows: Vec<Vec<String>>,
    },
    /// The value just sent, where it can be drawn.
    #[non_exhaustive]
    Figure {
        /// The drawing as an SVG document.
        svg: String,
    },
    /// Text for standard error, such as that of `trace`, with its line ends.
    Trace(String),
    /// Something that the user should know, though the run goes on.
    Warning(String),
    /// What the running code is doing. It comes ten times a second, from another thread.
    Progress(Progress),
    /// The value of a statement, for a notebook.
    Shown(Shown),
}

/// A value in each form that a notebook can show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown {
    /// What the prompt prints for it.
    pub text: String,
    /// Its drawing as an SVG document, if it has one.
    pub svg: Option<String>,
    /// The lines that go above the drawing, such as an answer's verdict and reason.
    pub caption: Vec<String>,
    /// If it is a table, the name of each column.
    pub columns: Vec<String>,
    /// The text of each cell in the first rows of that table.
    pub rows: Vec<Vec<String>>,
    /// How many rows come after those.
    pub more_rows: usize,
}

/// What a computation says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// A few words from the running search, or none.
    pub note: String,
    /// While a sweep runs, how many of its cases are done.
    pub done: Option<u64>,
    /// How many cases that sweep has, if this is known.
    pub total: Option<u64>,
}

impl Progress {
    /// What the work under a budget says now.
    pub fn of(budget: &Budget) -> Self {
        let status = budget.progress().status();
        let (done, total) = status.cases.unzip();
        Self { note: status.note, done, total: total.flatten() }
    }
}

impl Output {
    /// Writes text to `stream`, and traces and warnings to standard error. Any other output is dropped.
    ///
    /// # Errors
    /// `stream` cannot be written. If standard error is closed, there is nobody left to tell.
    pub fn write_to(&self, stream: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Text(text) => return stream.write_all(text.as_bytes()).and_then(|()| stream.flush()),
            Self::Trace(text) => drop(io::stderr().write_all(text.as_bytes())),
            Self::Warning(warning) => drop(io::stderr().write_all(format!("warning: {warning}\n").as_bytes())),
            Self::Data(_) | Self::Table { .. } | Self::Figure { .. } | Self::Progress(_) | Self::Shown(_) => {}
        }
        Ok(())
    }
}
