//! One face for every finite game: its start, its moves, whose turn it is and how a play ends.

use hashbrown::HashMap;

use super::halting::{Cycles, halted};
use super::move_generator::MoveGenerator;
use super::rule_game::score_of;
use super::rule_set::RuleSet;
use super::{Game, PartizanGame, RuleGame, needs_a_finite_board};
use crate::budget::{Stop, before_growth};
use crate::eval::{Error, Machine, Result};
use crate::model::{Positional, Side, Value};
use crate::solve::permutations::Permutation;
use crate::solve::rules::{Graph, Halt, Judged, Moves, PositionalRules, Rules, Survey, pack, unpack};
use crate::solve::symmetry::Structure;

enum Kind<'a> {
    Positional(&'a Positional, Box<PositionalRules<'a>>),
    Rule(&'a RuleGame, MoveGenerator),
    /// A position is paired with whether Left is to move in it. The side is the one that starts.
    Partizan(&'a PartizanGame, Side, MoveGenerator),
}

pub struct GameRules<'a> {
    pub machine: &'a mut Machine,
    kind: Kind<'a>,
    /// Whether some final position was given a number, and not only a winner.
    pub(super) has_scores: bool,
    by_representatives: bool,
    /// A true position for each representative of a game with parts, where that may be a mere key.
    represented: HashMap<Value, Value>,
}

impl<'a> GameRules<'a> {
    pub fn new(machine: &'a mut Machine, game: &'a Game) -> Result<Self> {
        match game {
            Game::Positional { game, symmetric: false, .. } => Ok(Self::on_board(machine, game, Vec::new())),
            Game::Positional { game, symmetric: true, .. } => {
                let symmetries = Structure::of_game(game).generators(machine.budget())?;
                Ok(Self::on_board(machine, game, symmetries))
            }
            Game::Rule(game) => {
                let (kind, by_representatives) =
                    (Kind::Rule(game, MoveGenerator::default()), game.rules.is_up_to_symmetry());
                Ok(Self { by_representatives, ..Self::of_kind(machine, kind) })
            }
            Game::Partizan(game) => {
                Ok(Self::of_kind(machine, Kind::Partizan(game, game.mover()?, MoveGenerator::default())))
            }
            Game::Infinite { .. } => Err(needs_a_finite_board()),
        }
    }

    /// A positional game in which positions that these symmetries connect count as one.
    pub(super) fn on_board(machine: &'a mut Machine, game: &'a Positional, symmetries: Vec<Permutation>) -> Self {
        let rules = Box::new(PositionalRules::new(game, symmetries, machine.budget()));
        Self::of_kind(machine, Kind::Positional(game, rules))
    }

    fn of_kind(machine: &'a mut Machine, kind: Kind<'a>) -> Self {
        Self { machine, kind, has_scores: false, by_representatives: false, represented: HashMap::new() }
    }

    pub fn start(&self) -> Value {
        match &self.kind {
            Kind::Positional(game, _) => pack(&game.state),
            Kind::Rule(game, _) => game.position.clone(),
            Kind::Partizan(game, first, _) => with_mover(game.position.clone(), *first),
        }
    }

    /// Who moves first.
    pub fn mover(&mut self) -> Result<Side> {
        let alternating = if let Kind::Rule(game, _) = self.kind { game.mover } else { Side::One };
        Ok(self.turn(&self.start())?.unwrap_or(alternating))
    }

    /// A position as the user knows it.
    pub fn shown(&self, position: &Value) -> Value {
        match &self.kind {
            Kind::Positional(game, _) => game.position(&unpack(game, position)),
            Kind::Rule(..) => position.clone(),
            Kind::Partizan(..) => {
                let (position, mover) = without_mover(position);
                Value::record([("position", position), ("turn", PartizanGame::PLAYERS[mover].into())])
            }
        }
    }

    /// Each move as the user names it, with the position that it really leads to, and its weight.
    pub fn labelled_moves(&mut self, position: &Value) -> Result<Vec<(Value, Value, Value)>> {
        if let Kind::Positional(game, rules) = &mut self.kind {
            let state = unpack(game, position);
            let label = |(chosen, _)| (game.move_value(&chosen), pack(&game.after(&state, &chosen)), Value::Int(1));
            return Ok(rules.distinct_moves(&state)?.into_iter().map(label).collect());
        }
        let mut moves = Moves::new();
        self.true_moves(position, &mut moves)?;
        let label =
            |next: &Value| if let Kind::Partizan(..) = self.kind { without_mover(next).0 } else { next.clone() };
        Ok(moves.into_iter().map(|(next, weight)| (label(&next), next, weight)).collect())
    }

    fn true_moves(&mut self, position: &Value, moves: &mut Moves) -> Result<()> {
        match &mut self.kind {
            Kind::Positional(_, rules) => Ok(rules.moves(position, moves)?),
            Kind::Rule(game, generator) => generator.moves(self.machine, &game.rules, position, moves),
            Kind::Partizan(game, _, generator) => {
                let ((position, mover), first) = (without_mover(position), moves.len());
                generator.moves(self.machine, game.rules_of(mover), &position, moves)?;
                for (next, _) in &mut moves[first..] {
                    *next = with_mover(std::mem::take(next), !mover);
                }
                Ok(())
            }
        }
    }

    /// These rules with a graph in which each position is replaced by the one that `canonical:` gives for it.
    pub(super) fn by_representatives(self) -> Self {
        Self { by_representatives: matches!(self.kind, Kind::Rule(game, _) if game.rules.has_canonical()), ..self }
    }

    /// The position that a graph has for this one.
    fn node(&mut self, position: Value) -> Result<Value> {
        let (Kind::Rule(game, _), true) = (&self.kind, self.by_representatives) else { return Ok(position) };
        let representative = game.rules.representative(self.machine, &position)?;
        if game.rules.with_repeats().has_parts() {
            before_growth(self.represented.len(), self.represented.capacity(), 4 * size_of::<Value>());
            self.represented.entry(representative.clone()).or_insert(position);
        }
        Ok(representative)
    }

    /// Whether the sides take turns, whatever the position.
    pub(super) fn alternates(&self) -> bool {
        matches!(self.kind, Kind::Rule(RuleGame { turn: None, .. }, _))
    }

    fn may_repeat(&self) -> bool {
        matches!(self.kind, Kind::Rule(RuleGame { repetition: Some(_), .. }, _))
    }

    /// The graph of the positions, in which a cycle is an error.
    pub(super) fn graph(&mut self) -> Result<Graph> {
        let (start, budget) = (self.node(self.start())?, self.machine.budget().clone());
        Graph::explore(self, start, &budget)
    }

    /// The graph of the positions, with cycles if the game allows them.
    pub(super) fn graph_with_cycles(&mut self) -> Result<Graph> {
        if !self.may_repeat() {
            return self.graph();
        }
        let (start, budget) = (self.node(self.start())?, self.machine.budget().clone());
        Survey::graph_of(self, &start, &budget)
    }
}

impl Rules for GameRules<'_> {
    type Error = Error;

    fn moves(&mut self, position: &Value, moves: &mut Moves) -> Result<()> {
        let first = moves.len();
        let true_position = self.represented.get(position).cloned();
        self.true_moves(true_position.as_ref().unwrap_or(position), moves)?;
        if self.by_representatives {
            for (next, _) in &mut moves[first..] {
                *next = self.node(std::mem::take(next))?;
            }
        }
        Ok(())
    }

    fn moves_with_repeats(&mut self, position: &Value, moves: &mut Moves) -> Result<bool> {
        if let Kind::Rule(game, generator) = &mut self.kind
            && let RuleSet::Distinct(inner) = &*game.rules
            && !self.by_representatives
        {
            return generator.moves(self.machine, inner, position, moves).map(|()| true);
        }
        self.moves(position, moves).map(|()| false)
    }

    fn stop_of(error: &Error) -> Option<Stop> {
        error.stop()
    }

    fn halted(&self, halt: Halt) -> Error {
        let cycles = match self.kind {
            Kind::Rule(game, _) => game.cycles(),
            Kind::Positional(..) | Kind::Partizan(..) => Cycles::Forbidden,
        };
        halted(halt, cycles, |position| Some(self.shown(position)))
    }
}

impl Judged for GameRules<'_> {
    fn turn(&mut self, position: &Value) -> Result<Option<Side>> {
        match &mut self.kind {
            Kind::Positional(_, rules) => Ok(rules.turn(position)),
            Kind::Rule(game, _) => game.turn_at(self.machine, position),
            Kind::Partizan(..) => Ok(Some(without_mover(position).1)),
        }
    }

    fn score(&mut self, position: &Value, to_move: Side) -> Result<Value> {
        match &mut self.kind {
            Kind::Positional(_, rules) => Ok(rules.score(position)),
            Kind::Rule(game, _) => {
                let ending = game.ending_at(self.machine, position, to_move)?;
                self.has_scores |= ending.is_number();
                Ok(score_of(ending))
            }
            Kind::Partizan(..) => Ok(Value::Int([-1, 1][without_mover(position).1])),
        }
    }
}

fn with_mover(position: Value, mover: Side) -> Value {
    Value::pair(position, mover == Side::One)
}

fn without_mover(pair: &Value) -> (Value, Side) {
    (pair.member(0).unwrap_or_default(), Side::one_if(pair.member(1) == Some(Value::True)))
}
