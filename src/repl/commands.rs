//! The commands that start with a colon.

use std::path::Path;
use std::time::Instant;

use super::{Next, Repl, Result};
use crate::Error;

pub const COMMANDS: [&str; 9] = ["help", "vars", "edit", "save", "load", "reload", "time", "play", "quit"];

const OVERVIEW: &str = "\
Type an expression to see its value, or `let`, `fn` or a declaration to define a name.
`ans` is the last value. Tab completes, and Ctrl-C stops a computation.

  winner(strong(tictactoe))
  pairing(in_a_row(9))
  partition(differences([1, 1, 3, 3, 5], modulo: 10))
  count(plays(chocolate(3, 3)))

  :help NAME         what a name means, with an example
  :help some words   search the descriptions
  :help syntax       the words and signs of the language, such as `match` and `|>`
  :vars              list the definitions
  :edit [FILE]       change the last entry, or a file, in $EDITOR, and run it
  :save FILE         write the entries that succeeded as a script
  :load FILE         run a file, and keep its definitions
  :reload            load the files and libraries again
  :time EXPR         how long something takes
  :play GAME         play against the engine
  :quit              leave; Ctrl-D does too";

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<Next> {
        let (command, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim()));
        match (command, rest) {
            ("quit" | "q" | "exit", _) => return Ok(Next::Quit),
            ("help" | "h" | "?", "") => self.say(OVERVIEW)?,
            ("help" | "h" | "?", _) => self.say(&self.interpreter.borrow().help(rest)?)?,
            ("reload", _) => self.interpreter.borrow_mut().reload()?,
            ("load" | "save" | "time" | "play", "") => {
                return Err(Error::new(format!("`:{command}` needs something after it")).advise("see `:help`"));
            }
            ("load", _) => self.interpreter.borrow_mut().load(Path::new(rest.trim_matches('"')))?,
            ("save", _) => self.save(Path::new(rest.trim_matches('"')))?,
            ("edit", "") => self.edit_latest()?,
            ("edit", _) => self.edit_file(Path::new(rest.trim_matches('"')))?,
            ("vars", _) => self.list_definitions()?,
            ("play", _) => self.play(rest)?,
            ("time", _) => self.time(rest)?,
            _ => {
                let error = Error::new(format!("there is no command `:{command}`"));
                return Err(error.advise("see `:help`").suggest(command, COMMANDS));
            }
        }
        Ok(Next::Continue)
    }

    fn list_definitions(&self) -> Result<()> {
        let definitions = self.interpreter.borrow().definitions();
        let Some(width) = definitions.iter().map(|(name, _)| name.chars().count()).max() else {
            return self.say("Nothing is defined yet.");
        };
        definitions.iter().try_for_each(|(name, summary)| self.say(&format!("{name:width$}  {summary}")))
    }

    fn save(&self, path: &Path) -> Result<()> {
        let backup = self.interpreter.borrow_mut().save_script(path)?;
        let note = backup.map_or(String::new(), |backup| format!(" What it held before is in {}.", backup.display()));
        self.say(&format!("Saved as {}.{note}", path.display()))
    }

    fn time(&mut self, code: &str) -> Result<()> {
        let start = Instant::now();
        self.code(code)?;
        self.say(&format!("time: {:.3} s", start.elapsed().as_secs_f64()))
    }
}
