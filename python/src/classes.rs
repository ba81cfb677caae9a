//! The classes on both sides of the crossing, and errors as exceptions.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use couplet::{Error, ErrorKind, Handle, Stop};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// The exit status that the command has for an unknown verdict and for a limit.
const UNKNOWN: u8 = 3;

/// What a `couplet.Handle` holds.
#[pyclass(frozen, module = "couplet._native")]
pub struct Value(pub Handle);

#[pymethods]
impl Value {
    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    /// Only data has one.
    fn content_hash(&self) -> Option<u64> {
        self.0.is_data().then(|| BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.0))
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
