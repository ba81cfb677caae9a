//! The one interpreter under every front end.

mod analysis;
mod complete;
mod context;
mod entry;
mod exchange;
mod handle;
mod help;
mod highlight;
mod journal;
mod loading;
mod play;
mod profile;
pub(crate) mod reference;
mod shipped;
pub(crate) mod testing;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use analysis::{Analysis, Heading, Mention, OpenCall, Suggestion, Symbol, SymbolKind};
pub use complete::Completion;
pub use entry::{entries_in, is_unfinished};
pub use handle::{Contents, Handle};
pub use highlight::{Highlight, highlight};
pub use play::{Move, Moves, Position, Reply, Turn};

use crate::budget::{Budget, Stop, deeper};
use crate::builtins::{self, Data, Output, Session, Style};
use crate::eval::loader::{Loader, Sources};
use crate::eval::module::{Module, Role, Step};
use crate::eval::origin::{Global, Origin};
use crate::eval::profile::Profile;
use crate::eval::scope::{Binding, Scope};
use crate::eval::{Error, ErrorKind, Host, Machine, Result};
use crate::model::Value;
use crate::state::{Computation, Duty, State};
use crate::syntax::{Doc, Memory, Source, Span, is_name};
use context::Context;
use journal::Journal;
use loading::Loaded;

/// How an [`Interpreter`] runs.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Threads, seed, memory and interruption.
    pub budget: Budget,
    /// The bound on each run.
    pub timeout: Option<Duration>,
    /// Print each value as one line of JSON, whatever `style` says.
    pub json: bool,
    /// How the value of a statement is shown.
    pub style: Style,
    /// The folders in which `use` looks for libraries.
    pub search_path: Vec<PathBuf>,
    /// What the script sees as `args`.
    pub arguments: Vec<String>,
    /// Measure where the time goes, for [`Interpreter::profile`].
    pub profile: bool,
    /// The state folder, and the run's part in it.
    pub(crate) state: Option<(PathBuf, Duty)>,
}

/// Runs Couplet code, and keeps its definitions from one run to the next.
pub struct Interpreter {
    options: Options,
    loader: Loader,
    scope: Scope,
    context: Arc<Context>,
    shipped: Vec<Module>,
    loaded: Loaded,
    journal: Journal,
}

impl Interpreter {
    /// An interpreter with the shipped library, which prints to standard output.
    pub fn new(options: Options) -> Self {
        let style = if options.json { Style::Json } else { options.style };
        let profile = options.profile.then(Profile::start);
        let session = Arc::new(Session::new(style, profile.clone()));
        let mut loader = Loader::new(builtins::natives(), options.search_path.clone());
        loader.profile = profile;
        loader.parsed = Memory::new(options.budget.clone());
        let shipped = deeper(|| shipped::load(&mut loader, &mut Machine::new(session.clone(), &Budget::default())));
        let arguments =
            Value::list(options.arguments.iter().map(|argument| crate::formats::text::number_or_text(argument)));
        define(Arc::make_mut(&mut loader.prelude), "args", arguments);
        let context = Arc::new(Context::new(session, options.budget.clone(), options.timeout));
        Self {
            scope: Scope::inside(&loader.prelude),
            options,
            loader,
            context,
            shipped,
            loaded: Loaded::default(),
            journal: Journal::default(),
        }
    }

    /// Sends what is printed to `output` instead. Traces and warnings still go to standard error.
    pub fn print_to(&mut self, mut output: impl Write + Send + 'static) {
        self.session().send_to(Box::new(move |piece| piece.write_to(&mut output)));
        self.context.report_progress(false);
    }

    /// Sends all output to `receiver`, which any thread of a run may call. Its error ends the run.
    pub fn send_to(&mut self, receiver: impl FnMut(Output) -> io::Result<()> + Send + 'static) {
        self.session().send_to(Box::new(receiver));
        self.context.report_progress(true);
    }

    /// Looks in `sources` before it reads a script or a library from a file.
    pub fn read_from(&mut self, sources: impl Sources + 'static) {
        self.loader.sources = Some(Arc::new(sources));
    }

    /// Sends a line of the front end's own to the output, with nothing in it that a terminal would obey.
    ///
    /// # Errors
    /// The output cannot be written.
    pub fn print(&self, line: &str) -> Result<()> {
        self.session().write_line(line)
    }

    /// Runs code, which messages call `name`.
    ///
    /// # Errors
    /// The first error in the code, or the limit that ended it.
    pub fn run(&mut self, name: &str, code: &str) -> Result<()> {
        self.run_source(Source::new(name, code))
    }

    /// Runs a script.
    ///
    /// # Errors
    /// As for [`Self::run`], or the file cannot be read.
    pub fn run_file(&mut self, path: &Path) -> Result<()> {
        self.run_source(self.loader.read(path)?)
    }

    /// Runs code, and returns what it printed.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn capture(&mut self, code: &str) -> Result<String> {
        let (result, printed) = self.capturing(|interpreter| interpreter.run("<code>", code));
        result.map(|()| printed)
    }

    /// The value of one expression, which prints nothing of its own accord.
    ///
    /// # Errors
    /// As for [`Self::run`], or the code is not one expression.
    pub fn evaluate(&mut self, code: &str) -> Result<Data> {
        self.with_value_of(Source::new("<code>", code), |machine, value| Data::of(machine, &value))
    }

    /// All the errors that show in a file with this text, without running it. A top-level statement has at most one
    /// syntax error.
    pub fn check(&mut self, path: &Path, text: &str) -> Vec<Error> {
        let mut errors = self.review(path, text);
        errors.retain(|error| error.kind() != ErrorKind::Warning);
        errors
    }

    /// The same errors, and among them the warnings, whose kind is [`ErrorKind::Warning`].
    pub fn review(&mut self, path: &Path, text: &str) -> Vec<Error> {
        self.loader.review(Arc::new(Source::of_file(path, text.to_owned())), self.scope.clone())
    }

    /// Gets ready for more work after [`Budget::interrupt`] or a full memory. Each warning may then come again.
    pub fn resume(&self) {
        self.context.budget.resume();
        self.session().forget_warnings();
    }

    fn capturing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, String) {
        self.context.clone().session.capturing(|| work(self))
    }

    /// Sends no progress, for a caller that reads it with [`Progress::of`](builtins::Progress::of). That saves a thread
    /// in each run.
    pub fn withhold_progress(&mut self) {
        self.context.report_progress(false);
    }

    /// Shows the values of later statements in another style.
    pub fn set_style(&mut self, style: Style) {
        self.session().set_style(style);
    }

    /// Does work while its progress is sent to the output.
    fn reporting<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.context.clone().reporting(|| work(self))
    }

    /// The same, for work that must obey an interruption outside its statements too.
    fn working<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.context.clone().working(|| work(self))
    }

    pub(crate) fn machine(&self) -> Machine {
        self.context.machine()
    }

    pub(crate) fn session(&self) -> &Session {
        &self.context.session
    }

    pub(crate) fn shipped(&self) -> &[Module] {
        &self.shipped
    }

    /// Parses a source and resolves its names, without running it.
    pub(crate) fn compile(&mut self, source: Source) -> Result<Module> {
        let compiled = Error::catching(|| deeper(|| self.loader.compile(Arc::new(source), self.scope.clone())));
        self.show_warnings();
        compiled
    }

    fn show_warnings(&mut self) {
        for warning in self.loader.warnings.drain(..) {
            self.context.session.warn(&warning.on_one_line());
        }
    }

    fn run_source(&mut self, source: Source) -> Result<()> {
        self.reporting(|interpreter| interpreter.run_script(source))
    }

    /// Runs nothing unless the whole script compiles.
    fn run_script(&mut self, source: Source) -> Result<()> {
        let (module, mut machine) = (self.compile(source)?, self.machine());
        self.open_state(&module)?;
        for step in &module.steps {
            match deeper(|| self.run_step(step, &mut machine)) {
                // The rest of the script still decides the exit status, and may save files.
                Err(error) if error.kind() == ErrorKind::OutputClosed && step.only_prints() => {}
                result => drop(result?),
            }
            self.loaded.note(step);
        }
        Ok(())
    }

    /// Opens the state folder, if there is one, for this script.
    pub(crate) fn open_state(&mut self, script: &Module) -> Result<()> {
        if let Some((folder, duty)) = self.options.state.take() {
            let libraries = self.loader.libraries().map(|library| library.source.text.as_str()).collect();
            let computation = Computation::new(&script.source.text, libraries, &self.options.arguments);
            self.session().keep_state(State::open(&folder, &computation, duty)?);
        }
        Ok(())
    }

    /// Runs a step and keeps its definitions; returns the value that it printed.
    fn run_step(&mut self, step: &Step, machine: &mut Machine) -> Result<Value> {
        if matches!(step.role, Role::Test(_)) {
            return Ok(Value::None);
        }
        self.session().begin_statement();
        let value = step.run(machine)?;
        self.scope.define(&step.defines);
        match machine.charging(step.row, |machine| machine.enforcing(|machine| machine.show(value.clone()))) {
            // The statement has done all its work.
            Err(error) if error.kind() == ErrorKind::OutputClosed => {}
            shown => shown.map_err(|error| error.called_at(&step.span))?,
        }
        machine.budget().progress().clear();
        Ok(value)
    }

    /// Computes one expression, and makes something of its value within the same run.
    fn with_value_of<T>(
        &mut self,
        source: Source,
        convert: impl FnOnce(&mut Machine, Value) -> Result<T>,
    ) -> Result<T> {
        self.working(|interpreter| match &interpreter.compile(source)?.steps[..] {
            [step] if matches!(step.role, Role::Shown) => deeper(|| {
                let mut machine = interpreter.machine();
                let value = step.run(&mut machine)?;
                machine.enforcing(|machine| convert(machine, value))
            }),
            _ => Err(Error::new("expected one expression")),
        })
    }

    /// The exit status of a run that had no error.
    pub(crate) fn status(&self) -> u8 {
        if self.session().printed_unknown() {
            Error::of_kind(ErrorKind::Unknown(Stop::Timeout), "").exit_status()
        } else {
            0
        }
    }
}

/// Refuses a word that `let` could not define.
fn require_name(word: &str) -> Result<()> {
    if is_name(word) { Ok(()) } else { Err(Error::new(format!("`{word}` cannot be a name"))) }
}

fn define(scope: &mut Scope, name: &str, value: Value) {
    let nowhere = Span::new(&Arc::new(Source::new(name, "")), 0..0);
    let cell = Global::new(value, &Origin::new(nowhere.clone()));
    scope.define(&[(name.into(), Binding::own(cell, Doc(nowhere)))]);
}
