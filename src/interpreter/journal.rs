//! The statements that were entered and succeeded, as a script that does the same again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;

use super::Interpreter;
use crate::builtins::PROMPT_MEMBERS;
use crate::eval::family::{as_family, is_endless};
use crate::eval::loader::canonical;
use crate::eval::module::{Role, Step};
use crate::eval::{Error, Machine, Result};
use crate::formats::output::write_atomically;
use crate::formats::text::cause;
use crate::model::Value;
use crate::syntax::{Span, scan};

/// A script prints a family in full, but the prompt showed only the start of a longer one.
const LONGEST_PRINTED_FAMILY: i64 = 10_000;

#[derive(Default)]
pub struct Journal {
    statements: Vec<Entered>,
    /// The files that it was saved as, which need no backup.
    saved_as: HashSet<PathBuf>,
}

struct Entered {
    span: Span,
    kind: Kind,
}

enum Kind {
    /// Its value became `ans`.
    Shown {
        is_too_long: bool,
    },
    Functions(Vec<Arc<str>>),
    Import {
        name: Span,
        file: PathBuf,
    },
    Other,
}

impl Entered {
    fn mentions(&self, name: &str) -> bool {
        scan::code_in(&self.span)
            .into_iter()
            .any(|token| token.kind == scan::Kind::Word && &self.span.source.text[token.bytes] == name)
    }

    fn functions(&self) -> &[Arc<str>] {
        if let Kind::Functions(names) = &self.kind { names } else { &[] }
    }

    /// The comment lines straight above it, which may be its doc comment.
    fn comments(&self) -> String {
        let before = self.span.source.text[..self.span.bytes.start].trim_end_matches([' ', '\t']);
        let above =
            before.lines().rev().take_while(|line| before.ends_with('\n') && line.trim_start().starts_with('#'));
        above.fold(String::new(), |below, line| format!("{line}\n{below}"))
    }

    /// Its code for a script in `folder`.
    fn code(&self, folder: &Path, is_read_as_ans: bool) -> String {
        let text = self.span.text();
        match &self.kind {
            Kind::Shown { is_too_long } => {
                let (naming, value) =
                    if is_read_as_ans { (format!("let ans = {text}\n"), "ans") } else { (String::new(), text) };
                if *is_too_long { format!("{naming}take({value}, {PROMPT_MEMBERS})") } else { naming + value }
            }
            // A library is looked for beside the file that imports it.
            Kind::Import { name, file } if folder_of(self.span.source.path.as_deref()) != folder => {
                let path = Value::from(file.strip_prefix(folder).unwrap_or(file).display().to_string());
                let (start, whole) = (self.span.bytes.start, &self.span.source.text);
                format!("{}{path}{}", &whole[start..name.bytes.start], &whole[name.bytes.end..self.span.bytes.end])
            }
            Kind::Import { .. } | Kind::Functions(_) | Kind::Other => text.to_owned(),
        }
    }
}

fn folder_of(file: Option<&Path>) -> PathBuf {
    canonical(&Path::new(".").join(file.and_then(Path::parent).unwrap_or(Path::new(""))))
}

fn is_too_long(machine: &mut Machine, value: &Value) -> bool {
    let is_long = |count: Value| count > Value::Int(LONGEST_PRINTED_FAMILY);
    as_family(value).is_some()
        && (is_endless(value) || machine.known_count(value).is_ok_and(|count| count.is_some_and(is_long)))
}

impl Journal {
    pub fn note(&mut self, step: &Step, machine: &mut Machine, value: &Value) {
        let first_cell = step.defines.first().and_then(|(_, binding)| binding.cell());
        let kind = match &step.role {
            Role::Import { name, file, .. } => {
                Kind::Import { name: name.clone(), file: file.path.as_deref().map(canonical).unwrap_or_default() }
            }
            _ if first_cell.is_some_and(|cell| cell.is_declared_by_fn()) => {
                Kind::Functions(step.defines.iter().map(|(name, _)| name.clone()).collect())
            }
            _ if matches!(value, Value::None) => Kind::Other,
            _ => Kind::Shown { is_too_long: is_too_long(machine, value) },
        };
        self.statements.push(Entered { span: step.whole.clone(), kind });
    }

    fn script(&self, folder: &Path) -> String {
        let (mut script, mut group_start) = (String::new(), 0);
        for (index, entered) in self.statements.iter().enumerate() {
            if would_capture_a_name(&self.statements[group_start..index], entered) {
                script += "none  # The functions above do not call those below.\n";
                group_start = index;
            } else if entered.functions().is_empty() {
                group_start = index + 1;
            }
            let is_read_as_ans = matches!(entered.kind, Kind::Shown { .. }) && self.reads_ans_after(index);
            script.extend([entered.comments(), entered.code(folder, is_read_as_ans), "\n".to_owned()]);
        }
        script
    }

    fn reads_ans_after(&self, index: usize) -> bool {
        let mut later = self.statements[index + 1..].iter();
        let reader_or_next = later.find(|later| matches!(later.kind, Kind::Shown { .. }) || later.mentions("ans"));
        reader_or_next.is_some_and(|later| later.mentions("ans"))
    }

    fn imports(&self, path: &Path) -> bool {
        let path = canonical(path);
        self.statements.iter().any(|entered| matches!(&entered.kind, Kind::Import { file, .. } if *file == path))
    }
}

/// In a script, adjacent functions see one another. At the prompt the earlier ones could not see the later.
fn would_capture_a_name(group: &[Entered], later: &Entered) -> bool {
    let is_in_the_group = |name| group.iter().any(|earlier| earlier.functions().contains(name));
    later.functions().iter().any(|name| !is_in_the_group(name) && group.iter().any(|earlier| earlier.mentions(name)))
}

impl Interpreter {
    /// Writes the statements that have succeeded in entries and loaded files as a script. If the file held something
    /// else, the result is the path of a copy of that.
    ///
    /// # Errors
    /// The file or its copy cannot be written, or the script imports that file.
    pub fn save_script(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        if self.journal.imports(path) {
            return Err(Error::new(format!("{} is a library that the script imports", path.display()))
                .advise("choose another name"));
        }
        let mut backup = None;
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !self.journal.saved_as.contains(path) {
            let copy = backup.insert(unused_backup_name(path));
            std::fs::copy(path, &copy)
                .map_err(|error| Error::new(format!("cannot write {}: {}", copy.display(), cause(&error))))?;
        }
        write_atomically(path, &self.journal.script(&folder_of(Some(path))))?;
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
