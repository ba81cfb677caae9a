//! A game that is given by a user's rules.

use std::sync::Arc;

use super::Game;
use super::halting::Cycles;
use super::next::reached;
use super::rule_set::{MovesFunction, RuleSet, ask, at_position, bag};
use crate::budget::{make_room, sort};
use crate::eval::convert::expected;
use crate::eval::{self, Function, Machine};
use crate::model::{Invalid, Player, Side, Value, invalid};
use crate::solve::rules::Winner;

#[derive(Clone)]
pub struct RuleGame {
    pub(super) rules: Arc<RuleSet>,
    pub(super) position: Value,
    /// Who is to move, where turns alternate.
    pub(super) mover: Side,
    pub(super) misere: bool,
    pub(super) result: Option<Function>,
    pub(super) turn: Option<Function>,
    /// The winner of endless play, if positions may recur.
    pub(super) repetition: Option<Winner>,
}

impl RuleGame {
    pub(super) fn new(rules: impl Into<Arc<RuleSet>>, position: Value) -> Self {
        Self {
            rules: rules.into(),
            position,
            mover: Side::One,
            misere: false,
            result: None,
            turn: None,
            repetition: None,
        }
    }

    /// A game whose `moves` gives the next positions.
    pub fn of_positions(start: Value, moves: MovesFunction) -> Self {
        Self::new(RuleSet::Whole(moves.starting_from(std::slice::from_ref(&start))), start)
    }

    /// A game whose `moves` gives the collections of parts that one part can become.
    pub fn of_parts(machine: &mut Machine, parts: Value, moves: MovesFunction) -> eval::Result<Self> {
        let parts = bag(machine, parts)?;
        Ok(Self::new(RuleSet::Parts(moves.starting_from(parts.seq().map_or(&[], |entries| entries))), parts))
    }

    /// This game with a winner of endless play, so that its positions may recur.
    pub fn with_repetition(self, repetition: Option<Winner>) -> Self {
        Self { repetition, ..self }
    }

    /// This game with functions that say how a play ends, and whose turn it is.
    pub fn judged_by(self, result: Option<Function>, turn: Option<Function>) -> Self {
        Self { result, turn, ..self }
    }

    /// Whether the last move wins, so that the parts of a position are games of their own.
    pub(super) fn has_independent_parts(&self) -> bool {
        self.rules.with_repeats().has_parts() && self.is_impartial() && !self.misere
    }

    /// This game with the other winner at the end of each play.
    pub fn reversed(&self) -> Result<Self, Invalid> {
        self.require_impartial("`misere`")?;
        Ok(Self { misere: !self.misere, ..self.clone() })
    }

    /// The disjunctive sum.
    pub(super) fn plus(&self, other: &Self) -> Result<Self, Invalid> {
        let (rules, positions): (Vec<_>, Vec<_>) = self.summands()?.into_iter().chain(other.summands()?).unzip();
        // A move in either summand passes the turn in the sum.
        let mover = Side::one_if(self.mover == other.mover);
        if self.repetition.zip(other.repetition).is_some_and(|(own, other)| own != other) {
            return Err(invalid!("these games differ in `repetition`, so endless play in their sum has no result"));
        }
        Ok(Self {
            mover,
            repetition: self.repetition.or(other.repetition),
            ..Self::new(RuleSet::Sum(rules), Value::tuple(positions))
        })
    }

    pub(super) fn cycles(&self) -> Cycles {
        if self.repetition.is_some() { Cycles::Judged } else { Cycles::Unjudged }
    }

    pub fn has_result(&self) -> bool {
        self.result.is_some()
    }

    /// Whether the rules are seen to give no numbers, so that nothing is better than a win. That some plays have
    /// ended without a number shows nothing about those that were not searched.
    pub(super) fn has_only_winners(&self) -> bool {
        self.result.as_ref().is_none_or(Function::gives_a_player)
    }

    /// Whether turns alternate, and the last move decides.
    pub(super) fn is_impartial(&self) -> bool {
        self.result.is_none() && self.turn.is_none()
    }

    pub(super) fn require_impartial(&self, what: &str) -> Result<(), Invalid> {
        if self.is_impartial() { Ok(()) } else { Err(invalid!("{what} needs a game without `result` or `turn`")) }
    }

    /// The game after a move, if that is legal.
    pub(super) fn after(&self, machine: &mut Machine, chosen: &Value) -> eval::Result<Option<Self>> {
        let next = reached(machine, &self.rules, &self.position, chosen)?;
        Ok(next.map(|position| self.moved_to(position)))
    }

    /// The game after a move that is known to be legal.
    pub(super) fn moved_to(&self, position: Value) -> Self {
        Self { position, mover: !self.mover, ..self.clone() }
    }

    /// The games after some legal moves, in their order and without repeats.
    pub(super) fn after_each(&self, mut moves: Vec<Value>) -> Vec<Self> {
        sort(&mut moves);
        moves.dedup();
        make_room(moves.len(), size_of::<Self>());
        moves.into_iter().map(|position| self.moved_to(position)).collect()
    }

    /// The games after all the moves.
    pub(super) fn options(&self, machine: &mut Machine) -> eval::Result<Vec<Self>> {
        let moves = Game::Rule(self.clone()).moves(machine)?;
        Ok(self.after_each(moves.into_iter().map(|(next, _)| next).collect()))
    }

    /// Whose turn it is, even if he has no move.
    pub(super) fn side_to_move(&self, machine: &mut Machine) -> eval::Result<Side> {
        Ok(self.turn_at(machine, &self.position)?.unwrap_or(self.mover))
    }

    pub(super) fn recipe(&self) -> Value {
        let flags = Value::tuple([self.mover == Side::One, self.misere]);
        let always =
            [self.rules.recipe(), self.position.clone(), flags, self.result.clone().into(), self.turn.clone().into()];
        // State folders know a game without `repetition:` by those alone.
        Value::tuple(
            always.into_iter().chain(self.repetition.map(|winner| winner.map(|side| side == Side::One).into())),
        )
    }

    /// The side to move at a position, if `turn:` says it.
    #[inline]
    pub(super) fn turn_at(&self, machine: &mut Machine, position: &Value) -> eval::Result<Option<Side>> {
        let Some(turn) = &self.turn else { return Ok(None) };
        match ask(machine, turn, "turn", position)? {
            Value::Player(player @ (Player::First | Player::Second)) => Ok(Some(Side::one_if(player == Player::First))),
            other => Err(at_position(expected("`turn` to give First or Second", &other), "turn", position)),
        }
    }

    /// How a play ends at a final position: with `First`, `Second`, `Draw` or a number.
    pub(super) fn ending_at(&self, machine: &mut Machine, position: &Value, to_move: Side) -> eval::Result<Value> {
        let Some(result) = &self.result else {
            return Ok(if (to_move == Side::One) == self.misere { Player::First } else { Player::Second }.into());
        };
        let ending = ask(machine, result, "result", position)?;
        if ending.is_number() || matches!(ending, Value::Player(Player::First | Player::Second | Player::Draw)) {
            return Ok(ending);
        }
        Err(at_position(expected("`result` to give First, Second, Draw or a number", &ending), "result", position))
    }

    pub fn has_show(&self) -> bool {
        self.rules.has_show()
    }

    /// A position as `show:` writes it, if the game has that.
    pub fn picture(&self, machine: &mut Machine) -> eval::Result<Option<String>> {
        self.has_show().then(|| self.rules.text(machine, &self.position)).transpose()
    }

    /// This game with the moves to positions that have one representative counted once, if it has `canonical:`.
    pub(super) fn up_to_symmetry(&self) -> Option<Self> {
        if self.rules.is_up_to_symmetry() {
            return Some(self.clone());
        }
        self.rules
            .has_canonical()
            .then(|| Self { rules: Arc::new(RuleSet::UpToSymmetry(self.rules.clone())), ..self.clone() })
    }

    /// This game with the moves to one position counted once.
    pub fn distinct(&self) -> Self {
        if matches!(*self.rules, RuleSet::Distinct(_)) {
            return self.clone();
        }
        Self { rules: Arc::new(RuleSet::Distinct(self.rules.clone())), ..self.clone() }
    }

    /// The rules and positions of the summands.
    pub(super) fn summands(&self) -> Result<Vec<(Arc<RuleSet>, Value)>, Invalid> {
        self.require_impartial("a sum")?;
        if self.misere {
            return Err(invalid!("a misère game cannot be a summand").hint("write `misere(g + h)`"));
        }
        Ok(match (&*self.rules, self.position.to_slice()) {
            (RuleSet::Sum(summands), Some(positions)) => {
                summands.iter().cloned().zip(positions.iter().cloned()).collect()
            }
            _ => vec![(self.rules.clone(), self.position.clone())],
        })
    }
}

/// An ending as a number, which side one wants high.
pub(super) fn score_of(ending: Value) -> Value {
    match ending {
        Value::Player(Player::First) => Value::Int(1),
        Value::Player(Player::Second) => Value::Int(-1),
        Value::Player(_) => Value::Int(0),
        number => number,
    }
}
