//! The thread that runs a session's code. Python's own thread stays free to take signals and output.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use couplet::{Budget, Interpreter, Output, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often a waiting caller looks for signals, and reports progress.
const PERIOD: Duration = Duration::from_millis(50);
/// Waking a thread takes longer than a small call does, so each side keeps looking for this long before it sleeps.
const EAGERNESS: Duration = Duration::from_micros(100);
/// With less, the interpreter would map a stack of its own for each call.
const STACK: usize = 32 << 20;
/// A run that prints faster than Python takes it waits when so many pieces are unread.
const BACKLOG: usize = 256;

type Job = Box<dyn FnOnce(&mut Interpreter) + Send>;

enum Event {
    Output(Box<Output>),
    Done,
}

pub struct Worker {
    interpreter: Arc<Mutex<Interpreter>>,
    budget: Budget,
    /// In bytes. Without it, the limit depends on what is free.
    memory: Option<usize>,
    channels: Option<Channels>,
    /// Whether the latest job has yet to end.
    is_working: bool,
}

struct Channels {
    jobs: Sender<Job>,
    events: Receiver<Event>,
    /// The process that has the thread.
    process: u32,
}

impl Worker {
    pub fn start(interpreter: Interpreter, budget: Budget, memory: Option<usize>) -> io::Result<Self> {
        let interpreter = Arc::new(Mutex::new(interpreter));
        let mut worker = Self { interpreter, budget, memory, channels: None, is_working: false };
        worker.start_threads()?;
        Ok(worker)
    }

    /// Does work on the thread, and meanwhile gives `listen` its output and progress. An exception from `listen` or
    /// from a signal handler interrupts the work.
    pub fn run<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        mut listen: impl FnMut(Output) -> PyResult<()>,
        work: impl FnOnce(&mut Interpreter) -> T + Send + 'static,
    ) -> PyResult<T> {
        self.start_threads()?;
        self.stop(py)?;
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        self.send(Box::new(move |interpreter| {
            let value = work(interpreter);
            *lock(&slot) = Some(value);
        }))?;
        if let Err(exception) = self.wait(py, &mut listen) {
            self.stop(py)?;
            return Err(exception);
        }
        lock(&result).take().ok_or_else(lost)
    }

    /// A process that was forked, as by `multiprocessing`, has none of its parent's threads.
    fn start_threads(&mut self) -> io::Result<()> {
        if self.channels.as_ref().is_some_and(|channels| channels.process == process::id()) {
            return Ok(());
        }
        match self.memory {
            Some(bytes) => self.budget.limit_memory(bytes),
            None => self.budget.limit_memory_to_what_is_free(),
        }
        let ((jobs, queue), (sender, events)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let (interpreter, outputs) = (self.interpreter.clone(), sender.clone());
        lock(&interpreter)
            .send_to(move |output| outputs.send(Event::Output(Box::new(output))).map_err(io::Error::other));
        lock(&interpreter).withhold_progress();
        thread::Builder::new().stack_size(STACK).spawn(move || serve(&interpreter, &queue, &sender))?;
        self.channels = Some(Channels { jobs, events, process: process::id() });
        Ok(())
    }

    fn send(&mut self, job: Job) -> PyResult<()> {
        self.channels.as_ref().and_then(|channels| channels.jobs.send(job).ok()).ok_or_else(lost)?;
        self.is_working = true;
        Ok(())
    }

    fn wait(&mut self, py: Python<'_>, listen: &mut impl FnMut(Output) -> PyResult<()>) -> PyResult<()> {
        let mut reported = Instant::now();
        while self.is_working {
            let events = &mut self.channels.as_mut().ok_or_else(lost)?.events;
            match eagerly(events).map_or_else(|| py.detach(move || receive(events)), Ok) {
                Ok(Event::Done) => self.is_working = false,
                Ok(Event::Output(output)) => listen(*output)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(lost()),
            }
            if self.is_working && reported.elapsed() >= PERIOD {
                py.check_signals()?;
                listen(Output::Progress(Progress::of(&self.budget)))?;
                reported = Instant::now();
            }
        }
        Ok(())
    }

    /// Ends the latest job, and drops its output. A second Ctrl-C leaves that to the next call.
    fn stop(&mut self, py: Python<'_>) -> PyResult<()> {
        if !self.is_working {
            return Ok(());
        }
        let budget = self.budget.clone();
        budget.interrupt();
        // A job that had not begun has forgotten the first interruption.
        self.wait(py, &mut |_| {
            budget.interrupt();
            Ok(())
        })
    }
}

/// Locks a mutex whose data stays whole even if a holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(interpreter: &Mutex<Interpreter>, jobs: &Receiver<Job>, events: &SyncSender<Event>) {
    // It is not locked between jobs, so that a forked process finds it free.
    while let Some(job) = eagerly(jobs).or_else(|| jobs.recv().ok()) {
        lock(interpreter).resume();
        // After a panic the job has no result, which its caller reports.
        drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job(&mut lock(interpreter)))));
        if events.send(Event::Done).is_err() {
            return;
        }
    }
}

/// A receiver may move to another thread but not be shared, so releasing Python's lock needs it borrowed in full.
fn receive(events: &mut Receiver<Event>) -> Result<Event, RecvTimeoutError> {
    events.recv_timeout(PERIOD)
}

fn eagerly<T>(receiver: &Receiver<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < EAGERNESS {
        if let Ok(message) = receiver.try_recv() {
            return Some(message);
        }
        thread::yield_now();
    }
    None
}

fn lost() -> PyErr {
    PyRuntimeError::new_err("internal error: the session's thread gave no result; please report this")
}
