//! Keeps a conversion within the limits of the language and of the session, and lets Ctrl-C end it.

use couplet::{Budget, Contents, Error};
use pyo3::prelude::*;

use crate::classes::{exception, refusal};

/// Python compares and prints by recursion, with a limit of 1,000 calls.
const MAX_DEPTH: usize = 500;
/// A small value with shared parts can stand for any number of them.
const MAX_VALUES: usize = 100_000_000;
/// About what a member takes while it is held on both sides.
const BYTES_PER_VALUE: usize = 56;
/// So many bytes are made between two looks at the signals and the memory.
const INTERVAL: usize = 4 << 20;
/// Python's threads may have small stacks. With less than this left, a conversion goes on in a new one.
const RED_ZONE: usize = 64 << 10;
const STACK: usize = 2 << 20;

pub struct Tally<'a> {
    budget: &'a Budget,
    depth: usize,
    values: usize,
    /// Those made since the last look.
    bytes: usize,
}

pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, STACK, work)
}

/// The size of what is copied beside the members.
pub fn bytes_of(contents: &Contents) -> usize {
    match contents {
        Contents::Text(text) => text.len(),
        Contents::BigInteger(number) => (number.bits() / 8) as usize,
        Contents::Fraction(above, below) => ((above.bits() + below.bits()) / 8) as usize,
        _ => 0,
    }
}

impl<'a> Tally<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, depth: 0, values: 0, bytes: 0 }
    }

    pub fn enter(&mut self, py: Python<'_>) -> PyResult<()> {
        self.depth += 1;
        self.values += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("this value holds itself, or is nested more than {MAX_DEPTH} deep");
            return Err(refusal(py, &Error::new(message)));
        }
        self.spend(py, BYTES_PER_VALUE)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn spend(&mut self, py: Python<'_>, bytes: usize) -> PyResult<()> {
        self.bytes += bytes;
        if self.bytes < INTERVAL {
            return Ok(());
        }
        self.bytes = 0;
        py.check_signals()?;
        self.require_room(py, 0)?;
        self.budget.reserve(1, INTERVAL).map_err(|stop| exception(py, &stop.into()))
    }

    /// Refuses a collection before it is built.
    pub fn require_room(&self, py: Python<'_>, members: usize) -> PyResult<()> {
        if self.values.saturating_add(members) > MAX_VALUES {
            return Err(refusal(py, &Error::new(format!("this value has more than {MAX_VALUES} members in all"))));
        }
        if members * BYTES_PER_VALUE < INTERVAL {
            return Ok(());
        }
        self.budget.reserve(members, BYTES_PER_VALUE).map_err(|stop| exception(py, &stop.into()))
    }
}
