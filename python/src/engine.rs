//! What a `couplet.Session` holds. Each method takes that session, which gets the output and owns the handles.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use couplet::{
    Budget, Completion, Contents, Error, ErrorKind, Handle, Interpreter, Options, Output, Shown, Stop, Style,
};
use pyo3::exceptions::PyStopIteration;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch::Batch;
use crate::classes::{exception, refusal};
use crate::from_python::from_python;
use crate::to_python::to_python;
use crate::worker::{Worker, lock};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "couplet._native")]
pub struct Engine {
    worker: Mutex<Worker>,
    budget: Budget,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        threads: Option<usize>,
        timeout: Option<f64>,
        memory: Option<usize>,
        seed: u64,
        path: Vec<PathBuf>,
    ) -> PyResult<Self> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let budget = Budget::default().with_threads(threads.unwrap_or_else(cores)).with_seed(seed);
        let mut options = Options::default();
        options.budget = budget.clone();
        options.timeout = timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        options.search_path = path;
        let interpreter = py.detach(|| Interpreter::new(options));
        Ok(Self { worker: Mutex::new(Worker::start(interpreter, budget.clone(), memory)?), budget })
    }

    fn eval<'py>(&self, session: &Object<'py>, name: String, code: String) -> PyResult<Object<'py>> {
        self.compute(session, move |interpreter| interpreter.value_of(&name, &code))
    }

    fn run(&self, session: &Object<'_>, name: String, code: String) -> PyResult<()> {
        self.work(session, move |interpreter| interpreter.run(&name, &code))
    }

    /// Runs a notebook's cell.
    fn enter(&self, session: &Object<'_>, name: String, code: String) -> PyResult<()> {
        self.work(session, move |interpreter| {
            interpreter.set_style(Style::Notebook);
            let result = interpreter.enter(&name, &code);
            interpreter.set_style(Style::Script);
            result
        })
    }

    fn load(&self, session: &Object<'_>, path: PathBuf) -> PyResult<()> {
        self.work(session, move |interpreter| interpreter.load(&path))
    }

    fn reload(&self, session: &Object<'_>) -> PyResult<()> {
        self.work(session, Interpreter::reload)
    }

    fn define(&self, session: &Object<'_>, name: String, value: &Object<'_>) -> PyResult<()> {
        let value = from_python(session, value, &self.budget)?;
        self.work(session, move |interpreter| interpreter.define(&name, value))
    }

    fn get<'py>(&self, session: &Object<'py>, name: String) -> PyResult<Object<'py>> {
        self.compute(session, move |interpreter| interpreter.get(&name))
    }

    fn is_defined(&self, session: &Object<'_>, name: String) -> PyResult<bool> {
        self.work(session, move |interpreter| Ok(interpreter.get(&name).is_ok()))
    }

    fn get_shipped<'py>(&self, session: &Object<'py>, name: String) -> PyResult<Object<'py>> {
        let missing = Error::new(format!("`{name}` is not shipped"));
        self.compute(session, move |interpreter| interpreter.get_shipped(&name).ok_or(missing))
    }

    /// `function` is a handle or a name.
    fn call<'py>(
        &self,
        session: &Object<'py>,
        function: &Object<'py>,
        arguments: Vec<Object<'py>>,
        named: &Bound<'py, PyDict>,
    ) -> PyResult<Object<'py>> {
        let function = from_python(session, function, &self.budget)?;
        let arguments =
            arguments.iter().map(|argument| from_python(session, argument, &self.budget)).collect::<PyResult<_>>()?;
        let named = self.named_values(session, named)?;
        self.compute(session, move |interpreter| match function.contents() {
            Contents::Text(name) => interpreter.call(&interpreter.get(&name)?, arguments, named),
            _ => interpreter.call(&function, arguments, named),
        })
    }

    fn record<'py>(&self, session: &Object<'py>, fields: &Bound<'py, PyDict>) -> PyResult<Object<'py>> {
        let record = Handle::new(Contents::Record(self.named_values(session, fields)?));
        to_python(session, &record.map_err(|error| refusal(session.py(), &error))?, &self.budget)
    }

    fn field<'py>(&self, session: &Object<'py>, owner: &Object<'py>, name: String) -> PyResult<Object<'py>> {
        let owner = from_python(session, owner, &self.budget)?;
        self.compute(session, move |interpreter| interpreter.field(&owner, &name))
    }

    /// Some members from the place `start` on, at most `most`, and whether they are known to be the last.
    fn members<'py>(
        &self,
        session: &Object<'py>,
        of: &Object<'py>,
        start: u64,
        most: usize,
    ) -> PyResult<(Object<'py>, bool)> {
        let (py, family) = (session.py(), from_python(session, of, &self.budget)?);
        let (batch, mut is_cut_short) = (Arc::new(Mutex::new(Batch::start())), false);
        let listen = |output| {
            deliver(session, output)?;
            is_cut_short = lock(&batch).is_due();
            if is_cut_short { Err(PyStopIteration::new_err(())) } else { Ok(()) }
        };
        let filled = batch.clone();
        let ending = self.worker(py)?.run(py, listen, move |interpreter| {
            interpreter.each_member(&family, start, |member| lock(&filled).add(member) < most)
        });
        let members = std::mem::take(&mut lock(&batch).members);
        let is_last = match ending {
            Ok(Ok(())) => members.len() < most,
            Err(exception) if is_cut_short && exception.is_instance_of::<PyStopIteration>(py) => false,
            Err(exception) => return Err(exception),
            // The members before the faulty one are still due. The next batch meets it again.
            Ok(Err(error)) if !members.is_empty() && error.kind() != ErrorKind::Stopped(Stop::Interrupted) => false,
            Ok(Err(error)) => return Err(exception(py, &error)),
        };
        let list = Handle::new(Contents::List(members)).map_err(|error| refusal(py, &error))?;
        Ok((to_python(session, &list, &self.budget)?, is_last))
    }

    fn show<'py>(&self, session: &Object<'py>, value: &Object<'py>) -> PyResult<Object<'py>> {
        let value = from_python(session, value, &self.budget)?;
        shown_in_python(session.py(), self.work(session, move |interpreter| interpreter.show(&value))?)
    }

    /// The character at which the last word of `code` starts, and what it could be. In a string there is no answer.
    fn complete(&self, session: &Object<'_>, code: String) -> PyResult<Option<(usize, Vec<String>)>> {
        self.work(session, move |interpreter| match interpreter.complete(&code) {
            Completion::Words { start, words, .. } => Ok(Some((code[..start].chars().count(), words))),
            _ => Ok(None),
        })
    }

    fn help(&self, session: &Object<'_>, topic: String) -> PyResult<String> {
        self.work(session, move |interpreter| interpreter.help(&topic))
    }

    fn definitions(&self, session: &Object<'_>) -> PyResult<Vec<(String, String)>> {
        self.work(session, |interpreter| Ok(interpreter.definitions()))
    }

    fn interrupt(&self) {
        self.budget.interrupt();
    }
}

impl Engine {
    fn work<T: Send + 'static>(
        &self,
        session: &Object<'_>,
        work: impl FnOnce(&mut Interpreter) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let py = session.py();
        self.worker(py)?.run(py, |output| deliver(session, output), work)?.map_err(|error| exception(py, &error))
    }

    fn worker(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Worker>> {
        // The session makes other threads wait, so it is a callback of the running call that finds it locked.
        let busy = |_| exception(py, &Error::new("this session cannot be used while it reports output or progress"));
        self.worker.try_lock().map_err(busy)
    }

    fn compute<'py>(
        &self,
        session: &Object<'py>,
        work: impl FnOnce(&mut Interpreter) -> Result<Handle, Error> + Send + 'static,
    ) -> PyResult<Object<'py>> {
        to_python(session, &self.work(session, work)?, &self.budget)
    }

    fn named_values(&self, session: &Object<'_>, named: &Bound<'_, PyDict>) -> PyResult<Vec<(String, Handle)>> {
        named.iter().map(|(name, value)| Ok((name.extract()?, from_python(session, &value, &self.budget)?))).collect()
    }
}

fn deliver(session: &Object<'_>, output: Output) -> PyResult<()> {
    let listener = session.getattr("_listener")?;
    match output {
        Output::Text(text) => listener.call_method1("write", ("stdout", text))?,
        Output::Trace(text) => listener.call_method1("write", ("stderr", text))?,
        Output::Warning(warning) => listener.call_method1("write", ("stderr", format!("warning: {warning}\n")))?,
        Output::Progress(progress) => {
            let class = session.py().import("couplet._output")?.getattr("Progress")?;
            listener.call_method1("progress", (class.call1((progress.note, progress.done, progress.total))?,))?
        }
        Output::Shown(shown) => listener.call_method1("show", (shown_in_python(session.py(), shown)?,))?,
        _ => return Ok(()),
    };
    Ok(())
}

fn shown_in_python(py: Python<'_>, shown: Shown) -> PyResult<Object<'_>> {
    let Shown { text, svg, caption, columns, rows, more_rows, .. } = shown;
    py.import("couplet._output")?.getattr("Shown")?.call1((text, svg, caption, columns, rows, more_rows))
}
