//! A game whose position falls into independent parts, as rules over single parts.

use super::halting::{Cycles, halted};
use super::move_generator::{MoveGenerator, options_of, weighted};
use super::rule_set::RuleSet;
use crate::budget::Stop;
use crate::eval::{Error, Machine, Result};
use crate::model::Value;
use crate::solve::rules::{Halt, Moves, Rules};

/// The graph of parts and options. A part is `(summand, part)`, and an option a multiset of those.
pub struct ByParts<'a> {
    machine: &'a mut Machine,
    summands: Vec<&'a RuleSet>,
    generator: MoveGenerator,
    cycles: Cycles,
}

impl<'a> ByParts<'a> {
    pub fn new(machine: &'a mut Machine, rules: &'a RuleSet, cycles: Cycles) -> Self {
        let summands = if let RuleSet::Sum(summands) = rules {
            summands.iter().map(|summand| &**summand).collect()
        } else {
            vec![rules]
        };
        Self { machine, summands, generator: MoveGenerator::default(), cycles }
    }

    /// A whole position as an option.
    pub fn split(&self, position: &Value) -> Value {
        let own = if self.summands.len() == 1 {
            std::slice::from_ref(position).into()
        } else {
            position.to_slice().unwrap_or_default()
        };
        Value::multiset(own.iter().enumerate().flat_map(|(summand, position)| self.parts(summand, position)))
    }

    fn parts(&self, summand: usize, position: &Value) -> Moves {
        match (self.summands[summand], position.written_out().seq()) {
            (RuleSet::Parts(_), Some(parts)) => parts
                .entries()
                .iter()
                .map(|[part, copies]| (Value::pair(summand, part.clone()), copies.clone()))
                .collect(),
            _ => vec![(Value::pair(summand, position.clone()), Value::Int(1))],
        }
    }
}

/// The part that a node is, unless it is an option.
pub fn part_of(node: &Value) -> Option<Value> {
    node.members()?.nth(1)
}

impl Rules for ByParts<'_> {
    type Error = Error;

    fn moves(&mut self, node: &Value, moves: &mut Moves) -> Result<()> {
        let pair = node.to_slice();
        let Some([Value::Int(summand), part]) = pair.as_deref() else {
            return weighted(self.machine, "moves", node.clone(), moves);
        };
        let summand = *summand as usize;
        match self.summands[summand] {
            RuleSet::Parts(function) => *moves = options_of(self.machine, function, part)?,
            rules => self.generator.moves(self.machine, rules, part, moves)?,
        }
        moves.iter_mut().for_each(|(next, _)| *next = Value::multiset(self.parts(summand, next)));
        Ok(())
    }

    fn stop_of(error: &Error) -> Option<Stop> {
        error.stop()
    }

    fn halted(&self, halt: Halt) -> Error {
        halted(halt, self.cycles, part_of)
    }
}
