//! One face for every finite game: its start, its moves, whose turn it is and how a play ends.

use super::move_generator::MoveGenerator;
use super::rule_game::score_of;
use super::rule_set::RuleSet;
use super::{Game, RuleGame, needs_a_finite_board};
use crate::budget::Stop;
use crate::eval::{Error, Machine, Result};
use crate::model::{Positional, Side, Value};
use crate::solve::permutations::Permutation;
use crate::solve::rules::{Graph, Halt, Judged, Moves, PositionalRules, Rules, Survey, pack, unpack};
use crate::solve::symmetry::Structure;

enum Kind<'a> {
    Positional(&'a Positional, Box<PositionalRules<'a>>),
    Rule(&'a RuleGame, MoveGenerator),
}

pub struct GameRules<'a> {
    pub machine: &'a mut Machine,
    kind: Kind<'a>,
    /// Whether some final position was given a number, and not only a winner.
    pub(super) has_scores: bool,
    by_representatives: bool,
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
                Ok(Self { machine, kind, has_scores: false, by_representatives })
            }
            Game::Infinite { .. } => Err(needs_a_finite_board()),
        }
    }

    /// A positional game in which positions that these symmetries connect count as one.
    pub(super) fn on_board(machine: &'a mut Machine, game: &'a Positional, symmetries: Vec<Permutation>) -> Self {
        let rules = Box::new(PositionalRules::new(game, symmetries, machine.budget()));
        Self { machine, kind: Kind::Positional(game, rules), has_scores: false, by_representatives: false }
    }

    pub fn start(&self) -> Value {
        match &self.kind {
            Kind::Positional(game, _) => pack(&game.state),
            Kind::Rule(game, _) => game.position.clone(),
        }
    }

    /// Who moves first.
    pub fn mover(&mut self) -> Result<Side> {
        let alternating = if let Kind::Rule(game, _) = self.kind { game.mover } else { Side::One };
        Ok(self.turn(&self.start())?.unwrap_or(alternating))
    }

    /// A position as the user knows it.
    pub fn shown(&self, position: &Value) -> Value {
        if let Kind::Positional(game, _) = &self.kind {
            game.position(&unpack(game, position))
        } else {
            position.clone()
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
        Ok(moves.into_iter().map(|(next, weight)| (next.clone(), next, weight)).collect())
    }

    fn true_moves(&mut self, position: &Value, moves: &mut Moves) -> Result<()> {
        match &mut self.kind {
            Kind::Positional(_, rules) => Ok(rules.moves(position, moves)?),
            Kind::Rule(game, generator) => generator.moves(self.machine, &game.rules, position, moves),
        }
    }

    /// These rules with a graph in which each position is replaced by the one that `canonical:` gives for it.
    pub(super) fn by_representatives(self) -> Self {
        Self { by_representatives: matches!(self.kind, Kind::Rule(game, _) if game.rules.has_canonical()), ..self }
    }

    /// The position that a graph has for this one.
    fn node(&mut self, position: Value) -> Result<Value> {
        match self.kind {
            Kind::Rule(game, _) if self.by_representatives => game.rules.representative(self.machine, &position),
            _ => Ok(position),
        }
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
        self.true_moves(position, moves)?;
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
        halted(halt, self.may_repeat(), |position| Some(self.shown(position)))
    }
}

impl Judged for GameRules<'_> {
    fn turn(&mut self, position: &Value) -> Result<Option<Side>> {
        match &mut self.kind {
            Kind::Positional(_, rules) => Ok(rules.turn(position)),
            Kind::Rule(game, _) => game.turn_at(self.machine, position),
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
        }
    }
}

/// The error for a search that could not be finished. The game `may_repeat` if it has `repetition:`, and `shown`
/// gives the positions as the user knows them.
pub fn halted(halt: Halt, may_repeat: bool, shown: impl Fn(&Value) -> Option<Value>) -> Error {
    match halt {
        Halt::Cycle(positions) => {
            let mut steps: Vec<String> = positions.iter().filter_map(shown).map(|position| position.brief()).collect();
            if steps.len() < 2 || steps.first() != steps.last() {
                steps.extend(steps.first().cloned());
            }
            if steps.len() > 12 {
                steps.splice(6..steps.len() - 5, ["…".to_owned()]);
            }
            let hint = match may_repeat {
                true => "`repetition:` says who wins endless play, but such play has no count, score or Grundy value",
                false => "give the game `repetition: Draw`, `First` or `Second` to say who wins endless play",
            };
            Error::new(format!("this game has a cycle, so a play need not end: {}", steps.join(" -> "))).advise(hint)
        }
        Halt::Stopped { stop, positions, depth } => Error::from(stop)
            .note(|| format!("{positions} positions were found, and the current play was {depth} moves long")),
    }
}
