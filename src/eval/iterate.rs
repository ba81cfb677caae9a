//! Reading any collection: walking it, counting it and listing it.

use num_bigint::BigUint;

use super::collect::{check_size, push};
use super::family::{Visit, as_family, is_endless, timeout_of};
use super::{Error, Machine, Result};
use crate::model::{Seq, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Stop,
}

impl Flow {
    pub fn until(done: bool) -> Self {
        if done { Self::Stop } else { Self::Next }
    }
}

impl Value {
    pub fn is_collection(&self) -> bool {
        match self {
            Self::Range(_) | Self::Str(_) => true,
            Self::Record(_) => false,
            _ => self.seq().is_some() || self.is_small_collection() || as_family(self).is_some(),
        }
    }
}

fn not_a_collection(value: &Value) -> Error {
    let hint = value.is_integer().then(|| format!("a range is written `1..{}`", value.brief()));
    Error::new(format!("expected a collection, but got {}", super::convert::describe(value))).hint(hint)
}

#[inline]
fn require_an_end(items: &Value) -> Result<()> {
    if is_endless(items) {
        return Err(Error::new("this family never ends, so it cannot be listed, counted or gone through in full")
            .advise("end it with `take(xs, n)`, or with `while`, as in `[x for x in xs while x < 100]`"));
    }
    Ok(())
}

impl Machine {
    #[inline]
    pub fn each_of(
        &mut self,
        members: impl Iterator<Item = Value>,
        mut visit: impl FnMut(&mut Self, Value) -> Result<Flow>,
    ) -> Result<Flow> {
        for member in members {
            self.tick()?;
            if visit(self, member)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Next)
    }

    /// Visits the members of a collection in order, until `visit` stops.
    #[inline]
    pub fn each(&mut self, items: &Value, mut visit: impl FnMut(&mut Self, Value) -> Result<Flow>) -> Result<Flow> {
        match items.members() {
            Some(members) => self.each_of(members, visit),
            None => self.each_from(items, &BigUint::ZERO, &mut visit),
        }
    }

    #[inline]
    fn each_integer(
        &mut self,
        range: std::ops::Range<i64>,
        visit: impl FnMut(&mut Self, Value) -> Result<Flow>,
    ) -> Result<Flow> {
        self.each_of(range.map(Value::Int), visit)
    }

    /// Visits every member of a collection.
    #[inline]
    pub fn for_all(&mut self, items: &Value, mut visit: impl FnMut(&mut Self, Value) -> Result<()>) -> Result<()> {
        require_an_end(items)?;
        self.each(items, |machine, member| visit(machine, member).map(|()| Flow::Next)).map(drop)
    }

    /// Visits the members from number `start` on.
    pub fn each_from(&mut self, items: &Value, start: &BigUint, visit: &mut Visit<'_>) -> Result<Flow> {
        let skip = usize::try_from(start).unwrap_or(usize::MAX);
        match items {
            Value::Tuple(members) | Value::List(members) | Value::Set(members) => {
                self.each_of(members.iter().skip(skip).cloned(), visit)
            }
            _ if let Some(small) = items.members() => self.each_of(small.skip(skip), visit),
            Value::MultisetRow(row) => self.each_of(row.integers().skip(skip).map(Value::Int), visit),
            Value::Range(range) => {
                let first = &range.start + num_bigint::BigInt::from(start.clone());
                let rest = crate::model::Range { start: first, end: range.end.clone(), inclusive: range.inclusive };
                match rest.to_machine() {
                    Some(small) => self.each_integer(small, visit),
                    None => self.each_of(rest.iter(), visit),
                }
            }
            Value::Map(entries) => self.each_of(
                entries.entries().iter().skip(skip).map(|[key, value]| Value::pair(key.clone(), value.clone())),
                visit,
            ),
            Value::Str(text) => self.each_of(text.chars().skip(skip).map(|letter| letter.to_string().into()), visit),
            Value::Multiset(entries) => {
                let mut to_skip = start.clone();
                let repeats = entries.entries().iter().flat_map(move |[member, weight]| {
                    let times = if to_skip == BigUint::ZERO {
                        weight.as_int().map_or(usize::MAX, |times| times as usize)
                    } else {
                        let weight = weight.to_bigint().unwrap_or_default().into_parts().1;
                        let skipped = weight.clone().min(to_skip.clone());
                        to_skip -= &skipped;
                        usize::try_from(weight - skipped).unwrap_or(usize::MAX)
                    };
                    std::iter::repeat_n(member, times).cloned()
                });
                self.each_of(repeats, visit)
            }
            _ => {
                let family = as_family(items).ok_or_else(|| not_a_collection(items))?;
                let walk = |machine: &mut Self| match skip {
                    0 => family.walk(machine, visit),
                    _ => family.walk_from(machine, start, visit),
                };
                self.nested(|machine| machine.within(timeout_of(items), walk))
            }
        }
    }

    /// The number of members, where it is known without a walk or a search.
    pub fn known_count(&mut self, items: &Value) -> Result<Option<Value>> {
        if as_family(items).is_some_and(|family| !family.is_indexed()) { Ok(None) } else { self.count(items).map(Some) }
    }

    pub fn count(&mut self, items: &Value) -> Result<Value> {
        Ok(match items {
            _ if let Some(length) = items.length() => length.into(),
            Value::MultisetRow(row) => row.len().into(),
            Value::Range(range) => range.size().into(),
            Value::Map(entries) => (entries.size() / 2).into(),
            Value::Str(text) => {
                self.meter.spend(text.len() / 256)?;
                text.chars().count().into()
            }
            Value::Multiset(entries) => {
                self.meter.spend(entries.len() / 16)?;
                entries.entries().iter().fold(Value::Int(0), |sum, [_, weight]| sum.integer_sum(weight))
            }
            _ => {
                let family = as_family(items).ok_or_else(|| not_a_collection(items))?;
                require_an_end(items)?;
                self.nested(|machine| machine.within(timeout_of(items), |machine| family.count(machine)))?.into()
            }
        })
    }

    /// Appends the members of a collection.
    pub fn extend(&mut self, list: &mut Vec<Value>, items: &Value) -> Result<()> {
        if let Some(count) = self.known_count(items)? {
            check_size(self, &count.integer_sum(&list.len().into()))?;
            list.reserve(count.as_int().map_or(0, |count| count as usize));
        }
        self.for_all(items, |_, member| push(list, member))
    }

    /// The first members of a collection: so many, or all if it has fewer.
    pub fn leading(&mut self, items: &Value, count: usize) -> Result<Vec<Value>> {
        let mut members = Vec::new();
        if count > 0 {
            self.each(items, |_, member| push(&mut members, member).map(|()| Flow::until(members.len() == count)))?;
        }
        Ok(members)
    }

    /// The members of a collection, in order.
    pub fn items(&mut self, items: &Value) -> Result<Seq> {
        if let Value::Tuple(members) | Value::List(members) | Value::Set(members) = items {
            return Ok(members.clone());
        }
        if let Some(small) = items.members() {
            return Ok(small.collect());
        }
        let mut list = Vec::new();
        self.extend(&mut list, items)?;
        Ok(list.into())
    }

    /// The same value with every family in it written out as a list.
    pub fn settle(&mut self, value: Value) -> Result<Value> {
        if value.is_data() {
            return Ok(value);
        }
        self.tick()?;
        let (rebuild, members): (fn(Seq) -> Value, Seq) = match &value {
            Value::Tuple(members) => (Value::Tuple, members.clone()),
            Value::List(rows) if rows.is_table() => return Ok(value),
            Value::List(members) => (Value::List, members.clone()),
            Value::Map(members) => (Value::Map, members.clone()),
            Value::Record(members) => (Value::Record, members.clone()),
            _ if as_family(&value).is_some() => (Value::List, self.items(&value)?),
            _ => return Ok(value),
        };
        if members.is_data() {
            return Ok(rebuild(members));
        }
        self.nested(|machine| {
            Ok(rebuild(members.iter().map(|member| machine.settle(member.clone())).collect::<Result<_>>()?))
        })
    }

    /// A value that can be compared, sorted and kept in a set.
    #[inline]
    pub fn data(&mut self, value: Value) -> Result<Value> {
        if value.is_data() { Ok(value) } else { self.settled_data(value) }
    }

    fn settled_data(&mut self, value: Value) -> Result<Value> {
        let settled = self.settle(value)?;
        let mut culprit = &settled;
        while let Some(inner) = culprit.seq().and_then(|members| members.iter().find(|member| !member.is_data())) {
            culprit = inner;
        }
        if culprit.is_data() {
            return Ok(settled);
        }
        let (what, hint) = match culprit {
            Value::Object(object) => (object.exact_kind(), object.advice_on_comparing().map(str::to_owned)),
            _ => (culprit.kind(), None),
        };
        Err(Error::new(format!("{what} is not data: it cannot be compared, or kept in a set")).hint(hint))
    }
}
