//! Values of the language as Python data.

use couplet::{Budget, Contents, Error, Handle};
use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyList, PyTuple};

use crate::classes::{Classes, Value, refusal};
use crate::tally::{Tally, bytes_of, deeper};

pub fn to_python<'py>(session: &Bound<'py, PyAny>, value: &Handle, budget: &Budget) -> PyResult<Bound<'py, PyAny>> {
    let py = session.py();
    Writer { py, session, classes: Classes::get(py)?, tally: Tally::new(budget) }.object(value, Role::Plain)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plain,
    /// In a set or a key, where Python needs a hash.
    Key,
}

struct Writer<'a, 'py> {
    py: Python<'py>,
    session: &'a Bound<'py, PyAny>,
    classes: &'static Classes,
    tally: Tally<'a>,
}

impl<'py> Writer<'_, 'py> {
    fn object(&mut self, value: &Handle, role: Role) -> PyResult<Bound<'py, PyAny>> {
        self.tally.enter(self.py)?;
        let object = deeper(|| self.outermost(value, role))?;
        self.tally.leave();
        Ok(object)
    }

    fn outermost(&mut self, value: &Handle, role: Role) -> PyResult<Bound<'py, PyAny>> {
        let (py, classes, contents) = (self.py, self.classes, value.contents());
        self.tally.spend(py, bytes_of(&contents))?;
        Ok(match contents {
            Contents::None => py.None().into_bound(py),
            Contents::Bool(truth) => truth.into_bound_py_any(py)?,
            Contents::Integer(number) => number.into_bound_py_any(py)?,
            Contents::BigInteger(number) => number.into_bound_py_any(py)?,
            Contents::Fraction(above, below) => classes.fraction.bind(py).call1((above, below))?,
            Contents::Text(text) => text.into_bound_py_any(py)?,
            Contents::Player(player) => classes.player.bind(py).call1((player.to_string(),))?,
            Contents::Range(start, stop) => self.range(&start, &stop, role)?,
            Contents::Tuple(members) => PyTuple::new(py, self.objects(&members, role)?)?.into_any(),
            Contents::List(members) => self.list(&members, role)?,
            Contents::Set(members) => self.set(value, &members)?,
            Contents::Multiset(entries) => self.multiset(value, entries, role)?,
            Contents::Map(entries) => self.map(value, &entries, role)?,
            _ => classes.handle.bind(py).call1((self.session, Value(value.clone())))?,
        })
    }

    fn objects(&mut self, members: &[Handle], role: Role) -> PyResult<Vec<Bound<'py, PyAny>>> {
        members.iter().map(|member| self.object(member, role)).collect()
    }

    fn list(&mut self, members: &[Handle], role: Role) -> PyResult<Bound<'py, PyAny>> {
        let list = PyList::new(self.py, self.objects(members, role)?)?.into_any();
        if role == Role::Key { self.classes.frozen_list.bind(self.py).call1((list,)) } else { Ok(list) }
    }

    /// A range equals the list of its members, and so arrives as one.
    fn range(&mut self, start: &BigInt, stop: &BigInt, role: Role) -> PyResult<Bound<'py, PyAny>> {
        let length = if stop <= start { 0 } else { usize::try_from(stop - start).unwrap_or(usize::MAX) };
        self.tally.require_room(self.py, length)?;
        let member = |offset: usize| Handle::new(Contents::BigInteger(start + offset));
        let members = (0..length).map(member).collect::<Result<Vec<_>, _>>();
        self.list(&members.map_err(|error| refusal(self.py, &error))?, role)
    }

    fn set(&mut self, whole: &Handle, members: &[Handle]) -> PyResult<Bound<'py, PyAny>> {
        let set = PyFrozenSet::new(self.py, self.objects(members, Role::Key)?)?;
        self.require_all(whole, members.len(), set.len())?;
        Ok(set.into_any())
    }

    fn multiset(&mut self, whole: &Handle, entries: Vec<(Handle, BigInt)>, role: Role) -> PyResult<Bound<'py, PyAny>> {
        let (counts, length) = (PyDict::new(self.py), entries.len());
        for (member, copies) in entries {
            counts.set_item(self.object(&member, Role::Key)?, copies)?;
        }
        self.require_all(whole, length, counts.len())?;
        let class = if role == Role::Key { &self.classes.frozen_counter } else { &self.classes.counter };
        class.bind(self.py).call1((counts,))
    }

    fn map(&mut self, whole: &Handle, entries: &[(Handle, Handle)], role: Role) -> PyResult<Bound<'py, PyAny>> {
        let dict = PyDict::new(self.py);
        for (key, value) in entries {
            dict.set_item(self.object(key, Role::Key)?, self.object(value, role)?)?;
        }
        self.require_all(whole, entries.len(), dict.len())?;
        if role == Role::Key { self.classes.frozen_dict.bind(self.py).call1((dict,)) } else { Ok(dict.into_any()) }
    }

    /// Python would silently merge members that differ in the language.
    fn require_all(&self, whole: &Handle, members: usize, kept: usize) -> PyResult<()> {
        if kept == members {
            return Ok(());
        }
        let error = Error::new(format!("Python takes two members of {whole:?} for one, as it does 1 and True"));
        Err(refusal(self.py, &error.advise("ask for `list(...)` of it")))
    }
}
