//! The classes on both sides of the crossing, and errors as exceptions.

use couplet::{Error, ErrorKind, Handle, Stop};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// The exit status that the command has for an unknown verdict and for a limit.
const UNKNOWN: u8 = 3;

/// What a `couplet.Handle` holds.
#[pyclass(frozen, eq, hash, module = "couplet._native")]
#[derive(PartialEq, Hash)]
pub struct Value(pub Handle);

#[pymethods]
impl Value {
    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn field_names(&self) -> Vec<&str> {
        self.0.field_names()
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// The Python classes that stand for values.
pub struct Classes {
    pub counter: Py<PyAny>,
    pub fraction: Py<PyAny>,
    pub frozen_counter: Py<PyAny>,
    pub frozen_dict: Py<PyAny>,
    pub frozen_list: Py<PyAny>,
    pub handle: Py<PyAny>,
    pub player: Py<PyAny>,
}

impl Classes {
    pub fn get(py: Python<'_>) -> PyResult<&'static Self> {
        static CLASSES: PyOnceLock<Classes> = PyOnceLock::new();
        let class = |module: &str, name: &str| py.import(module)?.getattr(name).map(Bound::unbind);
        CLASSES.get_or_try_init(py, || {
            Ok(Self {
                counter: class("collections", "Counter")?,
                fraction: class("fractions", "Fraction")?,
                frozen_counter: class("couplet._data", "FrozenCounter")?,
                frozen_dict: class("couplet._data", "FrozenDict")?,
                frozen_list: class("couplet._data", "FrozenList")?,
                handle: class("couplet._handle", "Handle")?,
                player: class("couplet._data", "Player")?,
            })
        })
    }
}

pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    if error.kind() == ErrorKind::Stopped(Stop::Interrupted) {
        return PyKeyboardInterrupt::new_err(());
    }
    raised(py, if error.exit_status() == UNKNOWN { "Unknown" } else { "Error" }, error)
}

/// The exception for a value that cannot cross.
pub fn refusal(py: Python<'_>, error: &Error) -> PyErr {
    raised(py, "ConversionError", error)
}

fn raised(py: Python<'_>, class: &str, error: &Error) -> PyErr {
    let diagnostic = error.diagnostic();
    let (file, line) = diagnostic.places.first().map(|place| (&place.file, place.line)).unzip();
    let parts = (&diagnostic.message, &diagnostic.hint, file, line, error.render(false));
    let built = py.import("couplet._errors").and_then(|errors| errors.getattr(class)?.call1(parts));
    built.map_or_else(|failure| failure, PyErr::from_value)
}

/// Keeps a conversion within the limits of the language, and lets Ctrl-C end it.
#[derive(Default)]
pub struct Tally {
    depth: usize,
    values: usize,
}

impl Tally {
    /// Python compares and prints by recursion, with a limit of 1,000 calls.
    const MAX_DEPTH: usize = 500;
    /// A small value with shared parts can stand for any number of them.
    pub const MAX_VALUES: usize = 100_000_000;
    const SIGNAL_INTERVAL: usize = 1 << 16;

    pub fn enter(&mut self, py: Python<'_>) -> PyResult<()> {
        self.depth += 1;
        self.values += 1;
        if self.depth > Self::MAX_DEPTH {
            let message = format!("this value holds itself, or is nested more than {} deep", Self::MAX_DEPTH);
            return Err(refusal(py, &Error::new(message)));
        }
        if self.values.is_multiple_of(Self::SIGNAL_INTERVAL) {
            py.check_signals()?;
            self.require_room(py, 0)?;
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn require_room(&self, py: Python<'_>, members: usize) -> PyResult<()> {
        if self.values.saturating_add(members) > Self::MAX_VALUES {
            let message = format!("this value has more than {} members in all", Self::MAX_VALUES);
            return Err(refusal(py, &Error::new(message)));
        }
        Ok(())
    }
}
