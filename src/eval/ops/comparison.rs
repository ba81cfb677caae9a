//! Equality, order, inclusion and membership.

use std::cmp::Ordering;

use crate::eval::convert::{describe, expected};
use crate::eval::{Error, Flow, Machine, Result};
use crate::model::Value;
use crate::model::short::{Calculator, ShortGame};
use crate::syntax::ast::Comparison;

pub fn compare(machine: &mut Machine, comparison: Comparison, a: &Value, b: &Value) -> Result<bool> {
    match comparison {
        Comparison::Equal => equal(machine, a, b),
        Comparison::NotEqual => equal(machine, a, b).map(|same| !same),
        Comparison::Less => precedes(machine, a, b, false),
        Comparison::AtMost => precedes(machine, a, b, true),
        Comparison::Greater => precedes(machine, b, a, false),
        Comparison::AtLeast => precedes(machine, b, a, true),
        Comparison::In => contains(machine, b, a),
        Comparison::NotIn => contains(machine, b, a).map(|found| !found),
    }
}

fn equal(machine: &mut Machine, a: &Value, b: &Value) -> Result<bool> {
    match (a, b) {
        (Value::Player(a), Value::Player(b)) if !a.shares_a_game_with(*b) => Err(Error::new(format!(
            "{a} and {b} belong to different conventions, so comparing them could only mislead"
        ))
        .hint((*a != a.opponent()).then(|| format!("the opponent of {a} is {}", a.opponent())))),
        // Anything may be tested against `none`, which is how a default is recognised.
        (Value::None, other) | (other, Value::None) => Ok(matches!(other, Value::None)),
        _ if a.is_data() && b.is_data() => {
            machine.meter.spend(a.seq().map_or(0, |items| items.size() / 8))?;
            Ok(a == b)
        }
        _ => Ok(machine.data(a.clone())? == machine.data(b.clone())?),
    }
}

fn precedes(machine: &mut Machine, a: &Value, b: &Value, or_equal: bool) -> Result<bool> {
    let included = match (a, b) {
        (Value::Int(a), Value::Int(b)) => return Ok(a < b || (or_equal && a == b)),
        _ if a.is_set() && b.is_set() => a.members().into_iter().flatten().all(|member| set_has(b, &member)),
        (Value::Multiset(small), Value::Multiset(large)) => {
            small.entries().iter().all(|[member, weight]| large.lookup(member).is_some_and(|most| weight <= most))
        }
        _ if a.is_multiset() && b.is_multiset() => {
            return precedes(machine, &a.written_out(), &b.written_out(), or_equal);
        }
        _ => {
            let (a, b) = (machine.data(a.clone())?, machine.data(b.clone())?);
            if !a.is_comparable_with(&b) && ShortGame::both(&a, &b).is_none() {
                return Err(Error::new(format!("cannot order {} against {}", describe(&a), describe(&b))));
            }
            return Ok(order(&a, &b)?.is_some_and(|order| order.is_lt() || (or_equal && order.is_eq())));
        }
    };
    machine.meter.spend(a.seq().map_or(0, |items| items.len()))?;
    Ok(included && (or_equal || a != b))
}

/// What `<`, `min` and `max` see of two pieces of data. Short games may be confused, and have no order then. Tuples and
/// lists go by their first members that differ.
#[inline(always)]
pub fn order(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    let may_hold_a_game = |value: &Value| matches!(value, Value::Object(_) | Value::Tuple(_) | Value::List(_));
    if may_hold_a_game(a) || may_hold_a_game(b) { order_with_games(a, b) } else { Ok(Some(a.cmp(b))) }
}

fn order_with_games(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    if let (Value::Tuple(a), Value::Tuple(b)) | (Value::List(a), Value::List(b)) = (a, b) {
        return a.descend(|| order_of_members(a, b));
    }
    if let Some(games) = ShortGame::both(a, b) {
        let [a, b] = games?;
        return Ok(Calculator::lend(|calculator| calculator.compare(&a, &b)));
    }
    // One of the two may be in its small form.
    let are_sequences = (a.is_tuple() && b.is_tuple()) || (a.is_list() && b.is_list());
    match a.seq().or(b.seq()).filter(|_| are_sequences) {
        Some(whole) => {
            whole.descend(|| order_of_members(&a.to_slice().unwrap_or_default(), &b.to_slice().unwrap_or_default()))
        }
        None => Ok(Some(a.cmp(b))),
    }
}

fn order_of_members(a: &[Value], b: &[Value]) -> Result<Option<Ordering>> {
    if !std::ptr::eq(a, b) {
        for (x, y) in a.iter().zip(b) {
            let found = order(x, y)?;
            if found != Some(Ordering::Equal) {
                return Ok(found);
            }
        }
    }
    Ok(Some(a.len().cmp(&b.len())))
}

fn set_has(set: &Value, member: &Value) -> bool {
    match set {
        Value::Set(members) => members.has(member),
        _ => set.as_mask().is_some_and(|set| set.contains(member)),
    }
}

pub fn text_to_find(member: &Value) -> Result<&str> {
    member.as_str().ok_or_else(|| expected("a string to look for in a string", member))
}

fn contains(machine: &mut Machine, items: &Value, member: &Value) -> Result<bool> {
    if !member.is_data() {
        let member = machine.data(member.clone())?;
        return contains(machine, items, &member);
    }
    Ok(match items {
        _ if items.is_set() => set_has(items, member),
        Value::Multiset(entries) | Value::Map(entries) => entries.lookup(member).is_some(),
        Value::Range(range) => range.contains(member),
        Value::Str(text) => text.contains(text_to_find(member)?),
        _ => {
            machine.each(items, |machine, candidate| Ok(Flow::until(machine.data(candidate)? == *member)))?
                == Flow::Stop
        }
    })
}
