//! Where printed values go, and in which style.

use std::any::Any;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::present::present;
use super::views::{shown, views};
use super::{Output, Style};
use crate::budget::lock;
use crate::eval::answer::Answered;
use crate::eval::profile::Profile;
use crate::eval::{Error, ErrorKind, Host, Machine, Result};
use crate::formats::text::cause;
use crate::model::{Value, escaped};

use crate::state::State;

type Receiver = Box<dyn FnMut(Output) -> io::Result<()> + Send>;

pub struct Session {
    style: Mutex<Style>,
    receiver: Mutex<Receiver>,
    /// While this is present, text goes here and not to the receiver.
    captured: Mutex<Option<String>>,
    printed_unknown: AtomicBool,
    state: OnceLock<Arc<State>>,
    profile: Option<Arc<Profile>>,
    latest_search: Mutex<Option<Box<dyn Any + Send>>>,
    solved_positions: Mutex<Option<Box<dyn Any + Send>>>,
    /// When the current statement first found that nobody reads the output.
    unread_since: Mutex<Option<Instant>>,
    /// Each warning is given once.
    warnings: Mutex<hashbrown::HashSet<String>>,
}

impl Session {
    pub fn new(style: Style, profile: Option<Arc<Profile>>) -> Self {
        Self {
            style: Mutex::new(style),
            profile,
            receiver: Mutex::new(Box::new(|output| output.write_to(&mut io::stdout()))),
            captured: Mutex::default(),
            printed_unknown: false.into(),
            state: OnceLock::new(),
            latest_search: Mutex::default(),
            solved_positions: Mutex::default(),
            unread_since: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    pub(super) fn of(machine: &Machine) -> Arc<Self> {
        let host: Arc<dyn Any + Send + Sync> = machine.host.clone();
        host.downcast().expect("builtins run only under a session")
    }

    pub(super) fn style(&self) -> Style {
        *lock(&self.style)
    }

    pub fn set_style(&self, style: Style) {
        *lock(&self.style) = style;
    }

    pub fn send_to(&self, receiver: Receiver) {
        *lock(&self.receiver) = receiver;
    }

    /// Does work, and returns also the text that it printed.
    pub fn capturing<T>(&self, work: impl FnOnce() -> T) -> (T, String) {
        let outer = lock(&self.captured).replace(String::new());
        let result = work();
        (result, std::mem::replace(&mut *lock(&self.captured), outer).unwrap_or_default())
    }

    /// Records the outermost sweeps and searches from now on.
    pub fn keep_state(&self, state: State) {
        self.state.get_or_init(|| Arc::new(state));
    }

    fn is_share(&self) -> bool {
        self.state().is_some_and(|state| state.is_share())
    }

    pub fn printed_unknown(&self) -> bool {
        self.printed_unknown.load(Relaxed) && !self.is_share()
    }

    /// Allows each warning again, for a new entry at the prompt.
    pub fn forget_warnings(&self) {
        lock(&self.warnings).clear();
    }

    /// Writes a line, with nothing in it that a terminal would obey. A script may still ask for a return.
    pub fn write_line(&self, line: &str) -> Result<()> {
        let mut shown = line.split('\r').map(escaped).collect::<Vec<_>>().join("\r");
        shown.push('\n');
        self.send(Output::Text(shown))
    }

    pub fn send(&self, output: Output) -> Result<()> {
        let is_result = !matches!(output, Output::Trace(_) | Output::Warning(_) | Output::Progress(_));
        // A share leaves its results in the state folder.
        if is_result && self.is_share() {
            return Ok(());
        }
        if let (Output::Text(text), Some(captured)) = (&output, &mut *lock(&self.captured)) {
            captured.push_str(text);
            return Ok(());
        }
        match lock(&self.receiver)(output) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.go_on_unread(),
            written => written.map_err(|error| Error::new(format!("cannot write the output: {}", cause(&error)))),
        }
    }

    /// Lets a short statement reach its true end with nobody reading, and ends one that goes on printing.
    fn go_on_unread(&self) -> Result<()> {
        const PATIENCE: Duration = Duration::from_millis(500);
        if lock(&self.unread_since).get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return Err(Error::of_kind(ErrorKind::OutputClosed, "the output is closed"));
        }
        Ok(())
    }

    pub fn begin_statement(&self) {
        *lock(&self.unread_since) = None;
    }
}

impl Host for Session {
    fn show(&self, machine: &mut Machine, value: Value) -> Result<()> {
        match self.style() {
            Style::Data => views(machine, value)?.into_iter().try_for_each(|view| self.send(view)),
            Style::Notebook => self.send(Output::Shown(shown(machine, value)?)),
            style @ (Style::Script | Style::Prompt | Style::Json) => self.write_line(&present(machine, value, style)?),
        }
    }

    fn notice(&self, value: &Value) {
        if value.downcast::<Answered>().is_some_and(|answer| !answer.0.is_known()) {
            self.printed_unknown.store(true, Relaxed);
        } else if let Some(members) = value.seq().filter(|members| !members.is_data()) {
            members.descend(|| members.iter().for_each(|member| self.notice(member)));
        }
    }

    fn warn(&self, warning: &str) {
        if lock(&self.warnings).insert(warning.to_owned()) {
            // A warning that cannot be shown is no reason to end the run.
            drop(self.send(Output::Warning(escaped(warning).into_owned())));
        }
    }

    fn latest_search(&self) -> &Mutex<Option<Box<dyn Any + Send>>> {
        &self.latest_search
    }

    fn solved_positions(&self) -> &Mutex<Option<Box<dyn Any + Send>>> {
        &self.solved_positions
    }

    fn state(&self) -> Option<&Arc<State>> {
        self.state.get()
    }

    fn profile(&self) -> Option<&Profile> {
        self.profile.as_deref()
    }
}
