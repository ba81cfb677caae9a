//! Whether a user's rules lead from one position to a given other, without making all the other moves.

use super::rule_set::{MovesFunction, RuleSet, bag, canonical_options, unweighted};
use crate::eval::ops::{self, Operator};
use crate::eval::{Flow, Machine, Result};
use crate::model::Value;

/// The next position as the rules write it, if `wanted` is one.
pub fn reached(machine: &mut Machine, rules: &RuleSet, position: &Value, wanted: &Value) -> Result<Option<Value>> {
    match rules {
        RuleSet::Whole(moves) => {
            first_option(machine, moves, position, |machine, next| Ok(machine.data(next.clone())? == *wanted))
        }
        RuleSet::Parts(moves) => Ok(replaces_a_part(machine, moves, position, wanted)?.then(|| wanted.clone())),
        RuleSet::Distinct(inner) | RuleSet::UpToSymmetry(inner) => {
            machine.nested(|machine| reached(machine, inner, position, wanted))
        }
        RuleSet::Options(side) => Ok(canonical_options(position, *side).find(|option| option == wanted)),
        RuleSet::Sum(summands) => {
            let (Some(now), Some(then)) = (position.to_slice(), wanted.to_slice().filter(|_| wanted.is_tuple())) else {
                return Ok(None);
            };
            if now.len() != then.len() {
                return Ok(None);
            }
            let changed: Vec<usize> = (0..now.len()).filter(|&index| now[index] != then[index]).collect();
            // With no change to go by, any summand may have a move that leaves it as it is.
            for index in (0..now.len()).filter(|&index| changed.is_empty() || changed == [index]) {
                if let Some(next) =
                    machine.nested(|machine| reached(machine, &summands[index], &now[index], &then[index]))?
                {
                    let mut whole = now.to_vec();
                    whole[index] = next;
                    return Ok(Some(Value::tuple(whole)));
                }
            }
            Ok(None)
        }
    }
}

fn replaces_a_part(machine: &mut Machine, moves: &MovesFunction, position: &Value, wanted: &Value) -> Result<bool> {
    if !wanted.is_multiset() {
        return Ok(false);
    }
    // A part that is gone must be the one that moved. If none is gone, the option holds the part itself.
    let gone = ops::binary(machine, Operator::Subtract, position, wanted)?;
    let candidates = match machine.count(&gone)? {
        Value::Int(0) => position,
        Value::Int(1) => &gone,
        _ => return Ok(false),
    };
    for [part, _] in candidates.written_out().seq().map_or(&[][..], |parts| parts.entries()) {
        let others =
            ops::binary(machine, Operator::Subtract, position, &Value::Multiset([part.clone(), Value::Int(1)].into()))?;
        let option = ops::binary(machine, Operator::Subtract, wanted, &others)?;
        if first_option(machine, moves, part, |machine, parts| Ok(bag(machine, parts.clone())? == option))?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first of the results of `moves` that passes a test. A lazy family is read no further.
fn first_option(
    machine: &mut Machine,
    moves: &MovesFunction,
    position: &Value,
    test: impl Fn(&mut Machine, &Value) -> Result<bool>,
) -> Result<Option<Value>> {
    let mut found = None;
    moves.at(machine, position, |machine| {
        let options = unweighted(moves.name, machine.call(&moves.function, [position.clone()])?)?;
        machine.each(&options, |machine, option| {
            if test(machine, &option)? {
                found = Some(machine.data(option)?);
            }
            Ok(Flow::until(found.is_some()))
        })
    })?;
    Ok(found)
}
