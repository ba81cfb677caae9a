//! Entries: code that is typed at a prompt, or into a cell of a notebook.

use std::sync::Arc;

use super::{Interpreter, define};
use crate::budget::deeper;
use crate::eval::Result;
use crate::eval::module::Step;
use crate::model::Value;
use crate::syntax::{Source, parse};

impl Interpreter {
    /// Runs an entry, which messages call `name`, statement by statement, so that an error keeps what came before
    /// it. The last value is then called `ans`, and an entry that starts with `|>` goes on from it.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn enter(&mut self, name: &str, code: &str) -> Result<()> {
        self.working(|interpreter| {
            interpreter.run_statements(source_of(name, code), |interpreter, step| interpreter.loaded.note(step))
        })
    }

    /// `ran` is told of each statement that has run.
    pub(super) fn run_statements(&mut self, source: Source, mut ran: impl FnMut(&mut Self, &Step)) -> Result<()> {
        let mut machine = self.machine();
        deeper(|| {
            for statement in parse(&Arc::new(source))? {
                let step = self.loader.compile_statement(statement, &self.scope)?;
                self.show_warnings();
                let value = self.run_step(&step, &mut machine)?;
                self.journal.note(&step, &mut machine, &value);
                ran(self, &step);
                if !matches!(value, Value::None) {
                    define(&mut self.scope, "ans", value);
                }
            }
            Ok(())
        })
    }
}

pub(super) fn source_of(name: &str, code: &str) -> Source {
    if code.trim_start().starts_with("|>") {
        Source::new(name, &format!("ans {code}"))
    } else {
        Source::new(name, code)
    }
}

/// Whether an entry needs another line: it ends inside a statement, or with a doc comment.
pub fn is_unfinished(code: &str) -> bool {
    let ends_with_doc = code.lines().next_back().is_some_and(|line| line.trim_start().starts_with("##"));
    (ends_with_doc && !code.ends_with('\n'))
        || parse(&source_of("", code).into()).is_err_and(|error| error.is_unfinished)
}

/// The entries in some text that was pasted. A transcript, whose lines start with `>>>` and `...`, loses these
/// prompts and its output. Any other text is one entry.
pub fn entries_in(text: &str) -> Vec<String> {
    fn after<'a>(prompt: &str, line: &'a str) -> Option<&'a str> {
        let rest = line.trim_start().strip_prefix(prompt)?;
        rest.strip_prefix(' ').or((rest.is_empty() || prompt == ">>>").then_some(rest))
    }
    let lines = || text.trim_start().lines().filter(|line| !line.starts_with("```"));
    let first = lines().next().unwrap_or_default();
    if after(">>>", first).or(after("...", first)).is_none() {
        return vec![text.to_owned()];
    }
    let (mut entries, mut is_in_output) = (Vec::<String>::new(), false);
    for line in lines() {
        match (after(">>>", line), after("...", line), entries.last_mut()) {
            (Some(code), ..) | (None, Some(code), None) => {
                entries.push(code.to_owned());
                is_in_output = false;
            }
            (None, Some(code), Some(entry)) if !is_in_output => entry.extend(["\n", code]),
            (None, None, Some(entry)) if !is_in_output && is_unfinished(entry) => entry.extend(["\n", line]),
            _ => is_in_output = true,
        }
    }
    entries
}
