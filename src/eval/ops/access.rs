//! Indexing, slicing and fields.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::eval::answer::Answered;
use crate::eval::collect::{check_size, push};
use crate::eval::convert::{describe, expected};
use crate::eval::family::without_first;
use crate::eval::{Error, Flow, Machine, Result, nearest};
use crate::model::polynomial::Polynomial;
use crate::model::short::{Dyadic, ShortGame};
use crate::model::{Object, Range, Value};
use crate::syntax::ast::Bound;
use crate::syntax::habits::NO_NEGATIVE_INDEX;

pub fn index(machine: &mut Machine, items: &Value, index: Value) -> Result<Value> {
    if let Some(found) = super::quick::index(items, &index) {
        return Ok(found);
    }
    if let Value::Map(entries) = items {
        let key = machine.data(index)?;
        return entries.lookup(&key).cloned().ok_or_else(|| {
            Error::new(format!("this map has no key {}", key.brief()))
                .advise("`get(map, key, default)` allows for a missing key")
        });
    }
    if !items.is_collection() {
        return Err(expected("a collection to index", items));
    }
    if let Value::Range(range) = &index {
        return slice(machine, items, range)?.map_or_else(|| out_of_range(machine, items, &index), Ok);
    }
    let position = index.to_bigint().ok_or_else(|| expected("an integer or a range as an index", &index))?;
    let mut found = None;
    if let Ok(position) = BigUint::try_from(position) {
        machine.each_from(items, &position, &mut |_, member| {
            found = Some(member);
            Ok(Flow::Stop)
        })?;
    }
    found.map_or_else(|| out_of_range(machine, items, &index), Ok)
}

fn out_of_range(machine: &mut Machine, items: &Value, index: &Value) -> Result<Value> {
    let size = machine.known_count(items)?.map_or(String::new(), |count| format!(" of length {}", count.brief()));
    let is_negative = index.is_integer() && *index < Value::Int(0);
    let hint = match index {
        _ if is_negative => NO_NEGATIVE_INDEX,
        Value::Range(_) => "indices start at 0; `take(xs, n)` and `drop(xs, n)` allow for a short collection",
        _ => "indices start at 0",
    };
    Err(Error::new(format!("index {} is out of range for {}{size}", index.brief(), items.kind())).advise(hint))
}

/// `items[i..]`, `items[..i]` or `items[..<i]`.
pub fn open_slice(machine: &mut Machine, items: &Value, bound: Bound, written: &Value) -> Result<Value> {
    if !items.is_collection() || matches!(items, Value::Map(_)) {
        return Err(expected("a list, a tuple, a string or a family to slice", items));
    }
    let place = written.to_bigint().ok_or_else(|| expected("an integer for the bound of a slice", written))?;
    let Ok(edge) = BigUint::try_from(&place + u8::from(bound == Bound::Through)) else {
        return out_of_range(machine, items, written);
    };
    if bound != Bound::From {
        let range = Range { start: BigInt::ZERO, end: place, inclusive: bound == Bound::Through };
        return index(machine, items, Value::Range(Arc::new(range)));
    }
    let start = usize::try_from(&edge).unwrap_or(usize::MAX);
    match (items, items.length()) {
        (Value::Str(text), _) => {
            machine.meter.spend(text.len() / 64)?;
            Ok(text.char_indices().nth(start).map_or("", |(byte, _)| &text[byte..]).into())
        }
        (_, Some(length)) => Ok(items.part(start.min(length)..length, items.is_tuple())),
        (_, None) => without_first(machine, items, edge),
    }
}

fn slice(machine: &mut Machine, items: &Value, range: &Range) -> Result<Option<Value>> {
    if let (Some(length), Ok(start), Ok(stop)) =
        (items.length(), usize::try_from(&range.start), range.stop().try_into())
        && start < stop
    {
        return Ok((stop <= length).then(|| items.part(start..stop, items.is_tuple())));
    }
    let wanted = check_size(machine, &range.size().into())?;
    let mut members = Vec::new();
    if wanted > 0
        && let Ok(start) = BigUint::try_from(&range.start)
    {
        machine.each_from(items, &start, &mut |_, member| {
            push(&mut members, member).map(|()| Flow::until(members.len() == wanted))
        })?;
    }
    Ok((members.len() == wanted).then(|| match items {
        _ if items.is_tuple() => Value::tuple(members),
        Value::Str(_) => members.iter().filter_map(Value::as_str).collect::<String>().into(),
        _ => members.into(),
    }))
}

pub fn field_names(owner: &Value) -> Vec<&str> {
    match owner.downcast::<Answered>() {
        Some(answer) => [&answer.readable(), answer.0.problem_names()].concat(),
        None => owner.field_names(),
    }
}

/// A polynomial that is constant is a number, and so is many a short game. Each keeps its fields.
fn field_of_a_number(number: &Value, name: &str) -> Option<Value> {
    Polynomial::constant(number.to_ratio()?).field(name).or_else(|| ShortGame::from(Dyadic::of(number)?).field(name))
}

pub fn field(machine: &mut Machine, owner: &Value, name: &str) -> Result<Value> {
    let found = match owner.downcast::<Answered>() {
        Some(answer) => answer.read(machine, name)?,
        None => owner.field(name).or_else(|| field_of_a_number(owner, name)),
    };
    found.ok_or_else(|| {
        let names = field_names(owner);
        let listed = match names.is_empty() {
            true if name == "items" => "a map is gone through as pairs: write `for (key, value) in m`".to_owned(),
            true if name == "append" => "values never change: a longer copy is `[...xs, x]`".to_owned(),
            true if matches!(name, "left" | "right") && owner.bare_kind() == "game" => {
                format!("its value has options: write `game_value(game).{name}`")
            }
            true => format!("there are no methods: write `{name}(x)` or `x |> {name}`"),
            false => format!("its fields are {}", names.join(", ")),
        };
        Error::new(format!("{} has no field `{name}`", describe(owner))).hint(nearest(name, names).or(Some(listed)))
    })
}
