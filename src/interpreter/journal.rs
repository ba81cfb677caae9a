//! The statements that were entered and succeeded, as a script that does the same again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;

use super::Interpreter;
use crate::eval::module::{Role, Step};
use crate::eval::{Error, Result};
use crate::formats::output::write_atomically;
use crate::formats::text::cause;
use crate::syntax::{Span, scan};

#[derive(Default)]
pub struct Journal {
    statements: Vec<Entered>,
    /// The files that it was saved as, which need no backup.
    saved_as: HashSet<PathBuf>,
}

struct Entered {
    span: Span,
    /// Whether its value became `ans`.
    is_ans: bool,
    /// The names that it defines, if it is a group of functions.
    functions: Vec<Arc<str>>,
}

impl Entered {
    fn mentions(&self, name: &str) -> bool {
        scan::code_in(&self.span)
            .into_iter()
            .any(|token| token.kind == scan::Kind::Word && &self.span.source.text[token.bytes] == name)
    }

    /// The comment lines straight above it, which may be its doc comment.
    fn comments(&self) -> String {
        let before = self.span.source.text[..self.span.bytes.start].trim_end_matches([' ', '\t']);
        let above =
            before.lines().rev().take_while(|line| before.ends_with('\n') && line.trim_start().starts_with('#'));
        above.fold(String::new(), |below, line| format!("{line}\n{below}"))
    }
}

impl Journal {
    pub fn note(&mut self, step: &Step, is_ans: bool) {
        let is_a_group = matches!(step.role, Role::Definition)
            && step
                .defines
                .first()
                .and_then(|(_, binding)| binding.cell())
                .is_some_and(|cell| cell.is_declared_by_fn());
        let functions =
            if is_a_group { step.defines.iter().map(|(name, _)| name.clone()).collect() } else { Vec::new() };
        self.statements.push(Entered { span: step.whole.clone(), is_ans, functions });
    }

    fn script(&self) -> String {
        let (mut script, mut group_start) = (String::new(), 0);
        for (index, entered) in self.statements.iter().enumerate() {
            if would_capture_a_name(&self.statements[group_start..index], entered) {
                script += "none  # The functions above do not call those below.\n";
                group_start = index;
            } else if entered.functions.is_empty() {
                group_start = index + 1;
            }
            script += &entered.comments();
            match entered.is_ans && self.is_read_as_ans(index) {
                true => script.extend(["let ans = ", entered.span.text(), "\nans\n"]),
                false => script.extend([entered.span.text(), "\n"]),
            }
        }
        script
    }

    fn is_read_as_ans(&self, index: usize) -> bool {
        let reader_or_next = self.statements[index + 1..].iter().find(|later| later.is_ans || later.mentions("ans"));
        reader_or_next.is_some_and(|later| later.mentions("ans"))
    }
}

/// In a script, adjacent functions see one another. At the prompt the earlier ones could not see the later.
fn would_capture_a_name(group: &[Entered], later: &Entered) -> bool {
    let is_in_the_group = |name| group.iter().any(|earlier| earlier.functions.contains(name));
    later.functions.iter().any(|name| !is_in_the_group(name) && group.iter().any(|earlier| earlier.mentions(name)))
}

impl Interpreter {
    /// The statements that have succeeded in entries and loaded files, as a script.
    pub fn script(&self) -> String {
        self.journal.script()
    }

    /// Writes [`Self::script`] to a file. If that held something else, the result is the path of a copy of it.
    ///
    /// # Errors
    /// The file or its copy cannot be written.
    pub fn save_script(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let mut backup = None;
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !self.journal.saved_as.contains(path) {
            let copy = backup.insert(unused_backup_name(path));
            std::fs::copy(path, &copy)
                .map_err(|error| Error::new(format!("cannot write {}: {}", copy.display(), cause(&error))))?;
        }
        write_atomically(path, &self.script())?;
        self.journal.saved_as.insert(path.to_owned());
        Ok(backup)
    }
}

fn unused_backup_name(path: &Path) -> PathBuf {
    let mut name = path.with_added_extension("old");
    while name.exists() {
        name.add_extension("old");
    }
    name
}
