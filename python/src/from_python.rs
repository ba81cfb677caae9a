//! Python data as values of the language.

use couplet::model::Player;
use couplet::{Budget, Contents, Error, Handle};
use num_bigint::BigInt;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFrozenSet, PyInt, PyList, PyRange, PySet, PyString, PyTuple};

use crate::classes::{Classes, Value, refusal};
use crate::tally::{Tally, bytes_of, deeper};

pub fn from_python(session: &Bound<'_, PyAny>, object: &Bound<'_, PyAny>, budget: &Budget) -> PyResult<Handle> {
    Reader { session, classes: Classes::get(session.py())?, tally: Tally::new(budget) }.value(object)
}

struct Reader<'a, 'py> {
    session: &'a Bound<'py, PyAny>,
    classes: &'static Classes,
    tally: Tally<'a>,
}

impl Reader<'_, '_> {
    fn value(&mut self, object: &Bound<'_, PyAny>) -> PyResult<Handle> {
        self.tally.enter(object.py())?;
        let contents = deeper(|| self.contents(object))?;
        self.tally.spend(object.py(), bytes_of(&contents))?;
        self.tally.leave();
        Handle::new(contents).map_err(|error| refusal(object.py(), &error))
    }

    fn contents(&mut self, object: &Bound<'_, PyAny>) -> PyResult<Contents> {
        // A Boolean is an integer too, so it comes first.
        Ok(if let Ok(truth) = object.cast::<PyBool>() {
            Contents::Bool(truth.is_true())
        } else if object.is_instance_of::<PyInt>() {
            object.extract().map(Contents::Integer).or_else(|_| object.extract().map(Contents::BigInteger))?
        } else if object.is_none() {
            Contents::None
        } else if let Ok(text) = object.cast::<PyString>() {
            let unpaired = |_| refusal(object.py(), &Error::new("this string has a surrogate, which is no character"));
            Contents::Text(text.to_str().map_err(unpaired)?.to_owned())
        } else if object.is_instance_of::<PyTuple>() {
            Contents::Tuple(self.members(object)?)
        } else if object.is_instance_of::<PyList>() {
            Contents::List(self.members(object)?)
        } else if object.is_instance_of::<PySet>() || object.is_instance_of::<PyFrozenSet>() {
            Contents::Set(self.members(object)?)
        } else if let Ok(entries) = object.cast::<PyDict>() {
            self.map_or_multiset(entries)?
        } else {
            self.of_another_class(object)?
        })
    }

    fn of_another_class(&mut self, object: &Bound<'_, PyAny>) -> PyResult<Contents> {
        let py = object.py();
        let integer = |name: &str| object.getattr(name)?.extract::<BigInt>();
        if object.is_instance(self.classes.handle.bind(py))? {
            return Ok(Contents::Other(object.getattr(intern!(py, "_value"))?.cast::<Value>()?.get().0.clone()));
        }
        if object.is_instance(self.classes.player.bind(py))?
            && let Some(player) = Player::named(object.getattr(intern!(py, "value"))?.extract()?)
        {
            return Ok(Contents::Player(player));
        }
        if object.get_type().is(&self.classes.fraction) {
            return Ok(Contents::Fraction(integer("numerator")?, integer("denominator")?));
        }
        if object.is_instance_of::<PyRange>() {
            if integer("step")? == BigInt::from(1) {
                return Ok(Contents::Range(integer("start")?, integer("stop")?));
            }
            return self.members(object).map(Contents::List);
        }
        self.value(&self.session.call_method1(intern!(py, "_simplified"), (object,))?).map(Contents::Other)
    }

    fn members(&mut self, collection: &Bound<'_, PyAny>) -> PyResult<Vec<Handle>> {
        // The length of a range may not fit a machine word.
        let length = collection.len().unwrap_or(usize::MAX);
        self.tally.require_room(collection.py(), length)?;
        let mut members = Vec::with_capacity(length);
        for member in collection.try_iter()? {
            members.push(self.value(&member?)?);
        }
        Ok(members)
    }

    fn map_or_multiset(&mut self, dict: &Bound<'_, PyDict>) -> PyResult<Contents> {
        let mut entries = Vec::with_capacity(dict.len());
        // Python code may run meanwhile and change the dict, so a copy of its entries is read.
        for entry in dict.items() {
            entries.push((self.value(&entry.get_item(0)?)?, self.value(&entry.get_item(1)?)?));
        }
        if !dict.is_instance(self.classes.counter.bind(dict.py()))? {
            return Ok(Contents::Map(entries));
        }
        let with_copies = |(member, count): (Handle, Handle)| match count.contents() {
            Contents::Integer(copies) => Ok((member, copies.into())),
            Contents::BigInteger(copies) => Ok((member, copies)),
            _ => Err(refusal(dict.py(), &Error::new(format!("a count must be an integer, unlike {count:?}")))),
        };
        entries.into_iter().map(with_copies).collect::<PyResult<_>>().map(Contents::Multiset)
    }
}
