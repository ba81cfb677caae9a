//! A user's rules as the lazy searches ask them.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::RuleGame;
use super::halting::{Cycles, halted};
use super::move_generator::MoveGenerator;
use super::rule_set::{RULES, RuleSet, at_position, bag, unweighted};
use crate::budget::{Budget, Stop};
use crate::eval::family::as_family;
use crate::eval::{Error, Flow, Machine, Result};
use crate::model::{Side, Value};
use crate::solve::rules::{Halt, Moves};
use crate::solve::search::{LazyJudged, LazyRules, Mover, Table, Visit};

/// A longer range of moves is read as a family is.
const LONG_RANGE: u32 = 1 << 12;

pub struct Lazy<'a> {
    game: &'a RuleGame,
    /// Those of the game, or of one of its summands.
    rules: &'a RuleSet,
    /// Whether a position is one part of a game with `parts:`, and its moves are collections of parts.
    by_parts: bool,
    has_canonical: bool,
    cycles: Cycles,
    table: Arc<Table>,
    /// The machine's count when the search began.
    influences: u64,
    generator: RefCell<MoveGenerator>,
}

impl<'a> Lazy<'a> {
    /// The rules of whole positions.
    pub fn whole(machine: &Machine, game: &'a RuleGame, rules: &'a RuleSet, table: Arc<Table>) -> Self {
        let (rules, generator) = (rules.with_repeats(), RefCell::default());
        let has_canonical = rules.has_canonical();
        Self {
            game,
            rules,
            by_parts: false,
            has_canonical,
            cycles: game.cycles(),
            table,
            influences: machine.influences(),
            generator,
        }
    }

    /// These rules for single parts, if they have `parts:`.
    pub fn by_parts(self) -> Self {
        Self { by_parts: matches!(self.rules, RuleSet::Parts(_)), ..self }
    }

    /// These rules as those of one side in a partizan game.
    pub fn of_one_side(self) -> Self {
        Self { cycles: Cycles::Forbidden, ..self.by_parts() }
    }

    fn name(&self) -> &'static str {
        if let RuleSet::Whole(function) | RuleSet::Parts(function) = self.rules { function.name } else { "moves" }
    }

    /// Hands one member of what `moves` gives to a visitor.
    #[inline(always)]
    fn pass(&self, machine: &mut Machine, next: Value, visit: &mut impl Visit<Self>) -> Result<Flow> {
        let mut next = machine.data(next)?;
        if self.by_parts && !next.is_list() {
            next = bag(machine, next)?;
        }
        Ok(Flow::until(visit(machine, next)?.is_break()))
    }

    /// Visits the moves in a collection that `moves` has returned, unless that is to be read lazily.
    fn each_given(&self, machine: &mut Machine, given: Value, mut visit: impl Visit<Self>) -> Result<Option<Value>> {
        let moves = unweighted(self.name(), given)?;
        let is_long_range = matches!(&moves, Value::Range(range) if range.size() > LONG_RANGE.into());
        if is_long_range || as_family(&moves).is_some() {
            return Ok(Some(moves));
        }
        machine.each(&moves, |machine, next| self.pass(machine, next, &mut visit)).map(|_| None)
    }
}

impl LazyRules for Lazy<'_> {
    type Runner = Machine;
    type Error = Error;

    #[inline]
    fn budget(machine: &Machine) -> &Budget {
        machine.budget()
    }

    #[inline]
    fn each_move(&self, machine: &mut Machine, position: &Value, mut visit: impl Visit<Self>) -> Result<Option<Value>> {
        let function = match self.rules {
            RuleSet::Whole(function) => function,
            RuleSet::Parts(function) if self.by_parts => function,
            rules => {
                let mut moves = Moves::new();
                self.generator.borrow_mut().moves(machine, rules, position, &mut moves)?;
                let moves = moves.into_iter().map(|(next, _)| next);
                return machine.each_of(moves, |machine, next| self.pass(machine, next, &mut visit)).map(|_| None);
            }
        };
        function.at(machine, position, |machine| {
            match machine.call_visiting(&function.function, position, &mut |machine, next| {
                self.pass(machine, next, &mut visit)
            })? {
                Some(given) => self.each_given(machine, given, visit),
                None => Ok(None),
            }
        })
    }

    fn each_member(
        &self,
        machine: &mut Machine,
        position: &Value,
        family: &Value,
        mut visit: impl Visit<Self>,
    ) -> Result<()> {
        // A visitor searches on, so its errors belong to other positions.
        let mut failure = None;
        let mut visit = |machine: &mut Machine, next| {
            visit(machine, next).or_else(|error| {
                failure = Some(error);
                Ok(ControlFlow::Break(()))
            })
        };
        let read =
            machine.purely(RULES, |machine| machine.each(family, |machine, next| self.pass(machine, next, &mut visit)));
        read.map_err(|error| at_position(error, self.name(), position))?;
        failure.map_or(Ok(()), Err)
    }

    #[inline]
    fn representative(&self, machine: &mut Machine, position: &Value) -> Result<Option<Value>> {
        match self.rules {
            _ if !self.has_canonical => Ok(None),
            RuleSet::Parts(function) if self.by_parts => function.representative(machine, position).map(Some),
            rules => rules.representative(machine, position).map(Some),
        }
    }

    #[inline]
    fn may_share(&self, machine: &Machine) -> bool {
        machine.influences() == self.influences
    }

    fn stop_of(error: &Error) -> Option<Stop> {
        error.stop()
    }

    fn halted(&self, halt: Halt) -> Error {
        halted(halt, self.cycles, |position| Some(position.clone()))
    }
}

impl LazyJudged for Lazy<'_> {
    #[inline]
    fn mover(&self) -> Mover {
        match (&self.game.turn, &self.game.result) {
            (Some(_), _) => Mover::IsFixed,
            (None, Some(_)) => Mover::Matters,
            (None, None) => Mover::Negates,
        }
    }

    #[inline]
    fn turn(&self, machine: &mut Machine, position: &Value, alternating: Side) -> Result<Side> {
        Ok(self.game.turn_at(machine, position)?.unwrap_or(alternating))
    }

    fn score(&self, machine: &mut Machine, position: &Value, to_move: Side) -> Result<Value> {
        let ending = self.game.ending_at(machine, position, to_move)?;
        if !ending.is_number() {
            self.table.has_winners.store(true, Relaxed);
        }
        Ok(super::rule_game::score_of(ending))
    }
}
