//! Finding members, keys and values.

use crate::eval::convert::{Collection, Data, expected};
use crate::eval::family::as_family;
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Flow, Machine, Result, ops};
use crate::model::Value;

pub fn register(table: &mut Natives) {
    natives!(table, last, index_of, multiplicity, keys, values);
}

fn last(machine: &mut Machine, Collection(items): Collection) -> Result<Value> {
    let mut found = None;
    if matches!(items, Value::Map(_)) || as_family(&items).is_some_and(|family| !family.is_indexed()) {
        machine.for_all(&items, |_, member| {
            found = Some(member);
            Ok(())
        })?;
    } else if let count = machine.count(&items)?
        && count != Value::Int(0)
    {
        found = Some(ops::index(machine, &items, count.integer_sum(&Value::Int(-1)))?);
    }
    found.ok_or_else(|| Error::new("an empty collection has no last member"))
}

fn index_of(machine: &mut Machine, Collection(items): Collection, Data(member): Data) -> Result<Value> {
    Ok(match &*items.written_out() {
        Value::Str(text) => {
            machine.meter.spend(text.len() / 64)?;
            text.find(ops::text_to_find(&member)?).map(|byte| text[..byte].chars().count()).into()
        }
        Value::Range(range) => member.to_bigint().filter(|_| range.contains(&member)).map(|n| n - &range.start).into(),
        Value::Set(members) => members.binary_search(&member).ok().into(),
        Value::Multiset(entries) if entries.lookup(&member).is_none() => Value::None,
        Value::Multiset(entries) => {
            machine.meter.spend(entries.len())?;
            let earlier = entries.entries().iter().take_while(|[other, _]| *other < member);
            earlier.fold(Value::Int(0), |sum, [_, weight]| sum.integer_sum(weight))
        }
        Value::Map(_) => return Err(expected("a collection in which members have indices", &items).advise(OF_A_MAP)),
        _ => {
            let mut passed = 0_u64;
            let flow = machine.each(&items, |machine, candidate| {
                passed += 1;
                Ok(Flow::until(machine.data(candidate)? == member))
            })?;
            (flow == Flow::Stop).then(|| passed - 1).into()
        }
    })
}

const OF_A_MAP: &str = "say whether you mean `keys(m)` or `values(m)`";

fn multiplicity(machine: &mut Machine, Collection(items): Collection, Data(member): Data) -> Result<Value> {
    Ok(match &*items.written_out() {
        Value::Str(text) => {
            machine.meter.spend(text.len() / 16)?;
            let letter = ops::text_to_find(&member)?;
            if letter.chars().count() != 1 {
                return Err(expected("one character to count in a string", &member));
            }
            text.matches(letter).count().into()
        }
        Value::Range(range) => u32::from(range.contains(&member)).into(),
        Value::Set(members) => u32::from(members.has(&member)).into(),
        Value::Multiset(entries) => entries.lookup(&member).cloned().unwrap_or(Value::Int(0)),
        Value::Map(_) => return Err(expected("a collection of plain members", &items).advise(OF_A_MAP)),
        _ => {
            let mut found = 0_u64;
            machine.for_all(&items, |machine, candidate| {
                found += u64::from(machine.data(candidate)? == member);
                Ok(())
            })?;
            found.into()
        }
    })
}

/// The first or the second value of each entry.
fn side_of_entries(map: &Value, side: usize) -> Result<Value> {
    match &*map.written_out() {
        Value::Map(entries) | Value::Record(entries) | Value::Multiset(entries) => {
            Ok(Value::list(entries.entries().iter().map(|entry| entry[side].clone())))
        }
        _ => Err(expected("a map, a record or a multiset", map)),
    }
}

fn keys(_: &mut Machine, map: Value) -> Result<Value> {
    side_of_entries(&map, 0)
}

fn values(_: &mut Machine, map: Value) -> Result<Value> {
    side_of_entries(&map, 1)
}
