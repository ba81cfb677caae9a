//! The common cases of the operators, which cannot fail and need no machine. `None` leaves a case to the full rules.

use std::cmp::Ordering;

pub use super::quick_sequence::{Numbers, join, replace, slice, sorted, sum, to_list, to_tuple};
use super::quick_sequence::{SHORT, by_component, scaled};
use crate::model::{SmallSet, Value};

#[inline(always)]
fn masks(a: &Value, b: &Value) -> Option<(SmallSet, SmallSet)> {
    a.as_mask().zip(b.as_mask())
}

#[inline(always)]
pub fn add(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.checked_add(*b).map(Value::Int),
        (Value::SmallTuple(a), Value::SmallTuple(b)) => a.checked_add(*b).map(Value::SmallTuple),
        _ => by_component(a, b, i64::checked_add),
    }
}

#[inline(always)]
pub fn subtract(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.checked_sub(*b).map(Value::Int),
        (Value::SmallTuple(a), Value::SmallTuple(b)) => a.checked_sub(*b).map(Value::SmallTuple),
        _ if let Some((a, b)) = masks(a, b) => Some(a.difference(b).into()),
        _ => subtract_other(a, b),
    }
}

fn subtract_other(a: &Value, b: &Value) -> Option<Value> {
    match b {
        Value::Set(members) if members.size() <= SHORT => {
            Some(members.iter().fold(a.as_mask()?, SmallSet::without).into())
        }
        _ => by_component(a, b, i64::checked_sub),
    }
}

#[inline(always)]
pub fn multiply(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.checked_mul(*b).map(Value::Int),
        (Value::Int(factor), tuple) | (tuple, Value::Int(factor)) => scaled(tuple, *factor),
        _ => None,
    }
}

#[inline(always)]
pub fn floor_divide(a: &Value, b: &Value) -> Option<Value> {
    Some(Value::Int(a.as_int()?.div_euclid(b.as_int().filter(|&b| b > 0)?)))
}

#[inline(always)]
pub fn remainder(a: &Value, b: &Value) -> Option<Value> {
    Some(Value::Int(a.as_int()?.rem_euclid(b.as_int().filter(|&b| b > 0)?)))
}

#[inline(always)]
pub fn power(a: &Value, b: &Value) -> Option<Value> {
    a.as_int()?.checked_pow(b.as_int()?.try_into().ok()?).map(Value::Int)
}

#[inline(always)]
pub fn union(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(Value::Int(a | b)),
        _ => masks(a, b).and_then(|(a, b)| a.union(b)).map(Value::from),
    }
}

#[inline(always)]
pub fn intersection(a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(Value::Int(a & b)),
        _ => masks(a, b).map(|(a, b)| a.intersection(b).into()),
    }
}

#[inline(always)]
pub fn equal(a: &Value, b: &Value) -> Option<bool> {
    order(a, b).map(Ordering::is_eq).or_else(|| masks(a, b).map(|(a, b)| a.equals(b)))
}

#[inline(always)]
pub fn less(a: &Value, b: &Value) -> Option<bool> {
    order(a, b).map(Ordering::is_lt).or_else(|| masks(a, b).map(|(a, b)| a.is_subset(b) && !a.equals(b)))
}

#[inline(always)]
pub fn at_most(a: &Value, b: &Value) -> Option<bool> {
    order(a, b).map(Ordering::is_le).or_else(|| masks(a, b).map(|(a, b)| a.is_subset(b)))
}

#[inline(always)]
fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::SmallTuple(a), Value::SmallTuple(b)) => Some(a.cmp(b)),
        _ => None,
    }
}

#[inline(always)]
pub fn is_in(member: &Value, items: &Value) -> Option<bool> {
    match items {
        _ if !member.owns_nothing() => None,
        _ if let Some(set) = items.as_mask() => Some(set.contains(member)),
        _ => is_in_other(member, items),
    }
}

fn is_in_other(member: &Value, items: &Value) -> Option<bool> {
    match items {
        Value::Set(members) => Some(members.has(member)),
        Value::TupleRow(row) | Value::ListRow(row) | Value::MultisetRow(row) => {
            Some(member.as_int().is_some_and(|wanted| row.integers().any(|member| member == wanted)))
        }
        Value::Tuple(members) | Value::List(members) if members.size() <= SHORT && members.is_data() => {
            Some(members.contains(member))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn index(items: &Value, index: &Value) -> Option<Value> {
    match (items, index) {
        (Value::SmallTuple(tuple), Value::Int(place)) => tuple.get(usize::try_from(*place).ok()?).map(Value::Int),
        (Value::Tuple(members) | Value::List(members) | Value::Set(members), Value::Int(place)) => {
            members.at(usize::try_from(*place).ok()?).cloned()
        }
        (Value::TupleRow(row) | Value::ListRow(row), Value::Int(place)) => {
            row.get(usize::try_from(*place).ok()?).map(Value::Int)
        }
        (Value::Map(entries), key) => entries.lookup(key).cloned(),
        _ => None,
    }
}

#[inline(always)]
pub fn unequal(a: &Value, b: &Value) -> Option<bool> {
    equal(a, b).map(|same| !same)
}

#[inline(always)]
pub fn greater(a: &Value, b: &Value) -> Option<bool> {
    less(b, a)
}

#[inline(always)]
pub fn at_least(a: &Value, b: &Value) -> Option<bool> {
    at_most(b, a)
}

#[inline(always)]
pub fn is_not_in(member: &Value, items: &Value) -> Option<bool> {
    is_in(member, items).map(|found| !found)
}

#[inline(always)]
pub fn abs(x: &Value) -> Option<Value> {
    x.as_int()?.checked_abs().map(Value::Int)
}

#[inline(always)]
pub fn count(items: &Value) -> Option<Value> {
    items.length().map(|length| Value::Int(length as i64))
}

#[inline(always)]
pub fn min(a: &Value, b: &Value) -> Option<Value> {
    Some(Value::Int(a.as_int()?.min(b.as_int()?)))
}

#[inline(always)]
pub fn max(a: &Value, b: &Value) -> Option<Value> {
    Some(Value::Int(a.as_int()?.max(b.as_int()?)))
}
