//! What the line editor asks of us: highlighting, and completion.

use std::borrow::Cow;
use std::cell::RefCell;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::{Context, Hinter, Validator};

use super::commands::COMMANDS;
use super::terminal;
use crate::{Completion, Highlight, Interpreter, highlight};

#[derive(rustyline::Helper, Hinter, Validator)]
pub struct Helper<'a> {
    interpreter: &'a RefCell<Interpreter>,
    has_color: bool,
}

impl<'a> Helper<'a> {
    pub fn new(interpreter: &'a RefCell<Interpreter>) -> Self {
        Self { interpreter, has_color: terminal::has_color(&std::io::stdout()) }
    }
}

impl Completer for Helper<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, context: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (typed, pair) =
            (&line[..position], |word: &str| Pair { display: word.to_owned(), replacement: word.to_owned() });
        if let Some(word) = typed.trim_start().strip_prefix(':')
            && word.chars().all(char::is_alphanumeric)
        {
            let mut commands: Vec<&str> = COMMANDS.into_iter().filter(|command| command.starts_with(word)).collect();
            commands.sort_unstable();
            return Ok((position - word.len(), commands.into_iter().map(pair).collect()));
        }
        match self.interpreter.borrow().complete(typed) {
            Completion::Words { start, words, .. } if !takes_a_file(typed) => {
                Ok((start, words.iter().map(|word| pair(word)).collect()))
            }
            _ => FilenameCompleter::new().complete(line, position, context),
        }
    }
}

fn takes_a_file(line: &str) -> bool {
    [":load ", ":save ", ":edit "].iter().any(|command| line.trim_start().starts_with(command))
}

impl Highlighter for Helper<'_> {
    fn highlight<'l>(&self, line: &'l str, _position: usize) -> Cow<'l, str> {
        if !self.has_color {
            return line.into();
        }
        let (mut colored, mut written) = (String::new(), 0);
        for (bytes, kind) in highlight(line) {
            let color = match kind {
                Highlight::Comment => "2",
                Highlight::Text => "32",
                Highlight::Number => "36",
                Highlight::Keyword => "35",
                Highlight::Player => "33",
                #[allow(unreachable_patterns)] // Outside this crate, the list of kinds is open.
                _ => continue,
            };
            colored.extend([&line[written..bytes.start], "\x1b[", color, "m", &line[bytes.clone()], "\x1b[0m"]);
            written = bytes.end;
        }
        (colored + &line[written..]).into()
    }

    fn highlight_char(&self, _line: &str, _position: usize, kind: CmdKind) -> bool {
        self.has_color && kind != CmdKind::MoveCursor
    }
}
