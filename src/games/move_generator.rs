//! The moves from a whole position of a game that is given by rules.

use std::sync::Arc;

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};

use super::rule_set::{MovesFunction, RuleSet, at_position, bag, canonical_options, not_moves};
use crate::eval::{Flow, FunctionKey, Machine, Result};
use crate::model::{Seq, Value};
use crate::solve::rules::Moves;

const ONE: Value = Value::Int(1);

/// Generates moves, and remembers the options of each part.
#[derive(Default)]
pub struct MoveGenerator {
    options: HashMap<FunctionKey, HashMap<Value, Moves>>,
    /// Empty between uses; it spares an allocation for each move.
    scratch: Vec<Value>,
}

impl MoveGenerator {
    /// Appends the moves from a position.
    pub fn moves(&mut self, machine: &mut Machine, rules: &RuleSet, position: &Value, moves: &mut Moves) -> Result<()> {
        match rules {
            RuleSet::Whole(function) => ask_moves(machine, function, position, moves).map(drop),
            RuleSet::Parts(function) => {
                self.in_each_part(machine, function, position.written_out().seq().map_or(&[], |members| members), moves)
            }
            RuleSet::Sum(summands) => {
                self.in_each_summand(machine, summands, &position.to_slice().unwrap_or_default(), moves)
            }
            RuleSet::Options(side) => {
                moves.extend(canonical_options(position, *side).map(|option| (option, ONE)));
                Ok(())
            }
            RuleSet::Distinct(inner) | RuleSet::UpToSymmetry(inner) => {
                let (mut all, mut seen) = (Moves::new(), HashSet::new());
                self.moves(machine, inner, position, &mut all)?;
                for (next, _) in all {
                    let class = if let RuleSet::Distinct(_) = rules {
                        next.clone()
                    } else {
                        inner.representative(machine, &next)?
                    };
                    if seen.insert(class) {
                        moves.push((next, ONE));
                    }
                }
                Ok(())
            }
        }
    }

    /// `members` are those of a multiset: each part, and then its number of copies.
    fn in_each_part(
        &mut self,
        machine: &mut Machine,
        function: &MovesFunction,
        members: &[Value],
        moves: &mut Moves,
    ) -> Result<()> {
        let known = self.options.entry(function.key().clone()).or_default();
        for (index, [part, copies]) in members.as_chunks().0.iter().enumerate() {
            let options = match known.entry(part.clone()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(options_of(machine, function, part)?),
            };
            machine.meter.spend(options.len() * members.len() / 8)?;
            for (option, weight) in options {
                moves.push((exchanged(members, index, option, &mut self.scratch), weight.integer_product(copies)));
            }
        }
        Ok(())
    }

    fn in_each_summand(
        &mut self,
        machine: &mut Machine,
        summands: &[Arc<RuleSet>],
        positions: &[Value],
        moves: &mut Moves,
    ) -> Result<()> {
        for (index, (summand, own)) in summands.iter().zip(positions).enumerate() {
            let first = moves.len();
            machine.nested(|machine| self.moves(machine, summand, own, moves))?;
            for (next, _) in &mut moves[first..] {
                let mut whole = positions.to_vec();
                whole[index] = std::mem::take(next);
                *next = Value::tuple_split_off(&mut whole, 0);
            }
        }
        Ok(())
    }
}

/// Appends the moves that a function gives, and returns whether it gave them as a set.
fn ask_moves(machine: &mut Machine, function: &MovesFunction, position: &Value, moves: &mut Moves) -> Result<bool> {
    function.at(machine, position, |machine| {
        let given = machine.call_visiting(&function.function, position, &mut |machine, next| {
            crate::budget::before_growth(moves.len(), moves.capacity(), 2 * size_of::<Value>());
            moves.push((machine.data(next)?, ONE));
            Ok(Flow::Next)
        })?;
        let is_set = given.as_ref().is_some_and(Value::is_set);
        given.map_or(Ok(()), |given| weighted(machine, function.name, given, moves)).map(|()| is_set)
    })
}

/// Appends the members of what `moves` returned, with their weights.
pub fn weighted(machine: &mut Machine, name: &str, next: Value, moves: &mut Moves) -> Result<()> {
    match &*machine.data(next)?.written_out() {
        Value::Multiset(entries) => moves.extend(entries.entries().iter().map(|entry| entry.clone().into())),
        next @ (Value::List(_) | Value::Set(_) | Value::Range(_)) => {
            let members = machine.items(next)?;
            crate::budget::make_room(members.len(), 2 * size_of::<Value>());
            moves.extend(members.iter().map(|next| (next.clone(), ONE)));
        }
        other => return Err(not_moves(name, other)),
    }
    Ok(())
}

/// A part's options, each as a multiset.
pub fn options_of(machine: &mut Machine, function: &MovesFunction, part: &Value) -> Result<Moves> {
    let mut options = Moves::new();
    let counts_once = ask_moves(machine, function, part, &mut options)?;
    for (option, _) in &mut options {
        *option = bag(machine, std::mem::take(option)).map_err(|error| at_position(error, function.name, part))?;
    }
    if counts_once {
        crate::budget::sort(&mut options);
        options.dedup();
    }
    Ok(options)
}

/// A multiset with one copy of its member number `index` replaced by the parts of `option`.
fn exchanged(members: &[Value], index: usize, option: &Value, result: &mut Vec<Value>) -> Value {
    let mut added = option.seq().map_or(&[][..], Seq::entries).iter().peekable();

    for (at, [part, copies]) in members.as_chunks().0.iter().enumerate() {
        let mut copies = if at == index { copies.integer_sum(&Value::Int(-1)) } else { copies.clone() };
        while let Some([new, more]) = added.peek() {
            match new.cmp(part) {
                std::cmp::Ordering::Less => result.extend([new.clone(), more.clone()]),
                std::cmp::Ordering::Equal => copies = copies.integer_sum(more),
                std::cmp::Ordering::Greater => break,
            }
            added.next();
        }
        if !matches!(copies, Value::Int(0)) {
            result.extend([part.clone(), copies]);
        }
    }
    result.extend(added.flatten().cloned());
    Value::Multiset(Seq::split_off(result, 0))
}
