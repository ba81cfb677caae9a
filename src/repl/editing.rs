//! `:edit`: changing code in the user's own editor.

use std::io;
use std::path::Path;
use std::process::Command;

use super::{Repl, Result, terminal};
use crate::Error;

impl Repl<'_> {
    pub(super) fn edit_latest(&mut self) -> Result<()> {
        let unusable = |error: io::Error| Error::new(format!("cannot use a temporary file for the editor: {error}"));
        let file = tempfile::Builder::new().prefix("entry-").suffix(".cpl").tempfile().map_err(unusable)?;
        let line_end = if self.latest.is_empty() { "" } else { "\n" };
        std::fs::write(file.path(), format!("{}{line_end}", self.latest)).map_err(unusable)?;
        self.run_editor(file.path())?;
        let edited = self.interpreter.borrow().read(file.path())?;
        let code = edited.trim_end();
        // A history that cannot take it is no reason to refuse work.
        let _ = self.editor.add_history_entry(code);
        self.code(code)
    }

    pub(super) fn edit_file(&mut self, path: &Path) -> Result<()> {
        self.run_editor(path)?;
        self.interpreter.borrow_mut().load(path)
    }

    fn run_editor(&self, path: &Path) -> Result<()> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let editor = variable("EDITOR").or_else(|| variable("VISUAL")).unwrap_or_else(|| "vi".to_owned());
        let failure = |what: String| Error::new(format!("the editor `{editor}` {what}"));
        let words = shlex::split(&editor).unwrap_or_default();
        let [program, options @ ..] = &words[..] else { return Err(failure("is not a command".to_owned())) };
        terminal::hide_progress();
        let status = Command::new(program).args(options).arg(path).status();
        // A Ctrl-C in the editor was meant for the editor.
        self.interpreter.borrow().resume();
        terminal::begin_work();
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(_) => Err(failure("ended with a failure, so nothing was run".to_owned())),
            Err(error) => Err(failure(format!("cannot be started: {error}"))
                .advise("name yours in the environment variable EDITOR, as in `EDITOR=nano couplet`")),
        }
    }
}
