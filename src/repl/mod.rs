//! The prompt. It uses only what `lib.rs` exports, as any other front end would.

mod commands;
mod editing;
mod helper;
mod play;
pub mod terminal;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use crate::{Error, ErrorKind, Interpreter, Stop};
use helper::Helper;

const PROMPT: &str = ">>> ";
const CONTINUATION: &str = "... ";

type Result<T> = std::result::Result<T, Error>;

/// What a line asks the loop that read it to do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Continue,
    Quit,
}

struct Repl<'a> {
    /// The editor asks it for completions while a line is read.
    interpreter: &'a RefCell<Interpreter>,
    editor: Editor<Helper<'a>, FileHistory>,
    entries: usize,
    /// The entries of a pasted transcript that have not run yet.
    pasted: VecDeque<String>,
    /// The latest code that was entered, which `:edit` starts from.
    latest: String,
}

pub fn run(interpreter: &RefCell<Interpreter>) -> Result<()> {
    let config =
        Config::builder().completion_type(CompletionType::List).max_history_size(10_000).map_err(broken)?.build();
    let mut editor = Editor::with_config(config).map_err(broken)?;
    editor.set_helper(Some(Helper::new(interpreter)));
    let mut repl = Repl { interpreter, editor, entries: 0, pasted: VecDeque::new(), latest: String::new() };
    repl.say(&format!("Couplet {}. Type :help for help, :quit to leave.", env!("CARGO_PKG_VERSION")))?;
    repl.run()
}

fn broken(error: ReadlineError) -> Error {
    Error::new(format!("cannot read from the terminal: {error}"))
}

fn history_file() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("COUPLET_HISTORY").or_else(|| Some(std::env::home_dir()?.join(".couplet_history")))
}

impl Repl<'_> {
    fn run(&mut self) -> Result<()> {
        // A history that cannot be read or written is no reason to refuse work.
        let history = history_file();
        let _ = history.as_ref().map(|file| self.editor.load_history(file));
        while let Some(entry) = self.read_entry()? {
            let _ = self.editor.add_history_entry(&entry);
            let _ = history.as_ref().map(|file| self.editor.append_history(file));
            let result = self.working(|repl| match entry.trim().strip_prefix(':') {
                Some(command) => repl.command(command),
                None => repl.code(&entry).map(|()| Next::Continue),
            });
            match result {
                Ok(Next::Continue) => {}
                Ok(Next::Quit) => break,
                Err(error) if matches!(error.kind(), ErrorKind::Finished | ErrorKind::OutputClosed) => break,
                Err(error) => {
                    terminal::show_error(&error);
                    if error.kind() == ErrorKind::Stopped(Stop::Interrupted) {
                        self.pasted.clear();
                    }
                }
            }
        }
        Ok(())
    }

    /// Does work with a fresh budget and a progress line.
    fn working<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.interpreter.borrow().resume();
        terminal::begin_work();
        let result = work(self);
        terminal::hide_progress();
        result
    }

    /// The next entry that is not blank. The end of input gives `None`.
    fn read_entry(&mut self) -> Result<Option<String>> {
        loop {
            match self.pasted.pop_front() {
                Some(entry) if entry.trim().is_empty() => {}
                Some(entry) => return Ok(Some(entry)),
                None => match self.read_lines()? {
                    Some(text) => self.pasted.extend(crate::entries_in(&text)),
                    None => return Ok(None),
                },
            }
        }
    }

    /// Reads lines until they make whole statements. Ctrl-C drops them; the end of input gives `None`.
    fn read_lines(&mut self) -> Result<Option<String>> {
        let mut text = String::new();
        loop {
            match self.editor.readline(if text.is_empty() { PROMPT } else { CONTINUATION }) {
                Ok(line) => {
                    text += &line;
                    if !is_unfinished(&text) {
                        return Ok(Some(text));
                    }
                    text.push('\n');
                }
                Err(ReadlineError::Interrupted) => text.clear(),
                Err(ReadlineError::Eof) => return Ok((!text.is_empty()).then_some(text)),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    terminal::show_error(&Error::new("that line is not UTF-8 text"));
                }
                Err(error) => return Err(broken(error)),
            }
        }
    }

    /// What messages call the next piece of code.
    fn next_name(&mut self) -> String {
        self.entries += 1;
        format!("<entry {}>", self.entries)
    }

    fn code(&mut self, code: &str) -> Result<()> {
        code.clone_into(&mut self.latest);
        self.interpreter.borrow_mut().enter(&self.next_name(), code)
    }

    fn say(&self, line: &str) -> Result<()> {
        self.interpreter.borrow().print(line)
    }
}

fn is_unfinished(text: &str) -> bool {
    crate::entries_in(text).last().is_some_and(|entry| crate::is_unfinished(code_in(entry)))
}

/// An entry without its command. Only `:time` and `:play` take code.
fn code_in(entry: &str) -> &str {
    match entry.trim_start().strip_prefix(':') {
        Some(command) => command.strip_prefix("time ").or_else(|| command.strip_prefix("play ")).unwrap_or_default(),
        None => entry,
    }
}
