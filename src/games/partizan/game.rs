//! A partizan game as a value of the language: a sum of games that are given by rules, and of short games.

use std::sync::Arc;

use crate::eval::{self, Error, Machine};
use crate::games::rule_set::RuleSet;
use crate::games::{Game, RuleGame};
use crate::model::short::ShortGame;
use crate::model::{Invalid, Player, Side, Value, invalid};

/// In a multiple.
const MOST_SUMMANDS: u64 = 100_000;

#[derive(Clone)]
pub struct PartizanGame {
    pub(super) summands: Arc<[Summand]>,
    /// Each side's moves in the whole.
    rules: [Arc<RuleSet>; 2],
    /// That of the only summand, or else the tuple of those of all.
    pub position: Value,
    /// Who is to move, if that has been said.
    mover: Option<Side>,
}

#[derive(Clone)]
pub(super) struct Summand {
    /// Those of Left and of Right as they were written. In an impartial game they are one.
    pub rules: [Arc<RuleSet>; 2],
    /// Whether each side makes the moves of the other.
    pub is_negated: bool,
}

impl Summand {
    pub fn rules_of(&self, side: Side) -> &Arc<RuleSet> {
        &self.rules[if self.is_negated { !side } else { side }]
    }

    fn negated_if(&self, condition: bool) -> Self {
        Self { is_negated: self.is_negated != condition, ..self.clone() }
    }

    pub fn is_impartial(&self) -> bool {
        Arc::ptr_eq(&self.rules[Side::One], &self.rules[Side::Two])
    }
}

impl PartizanGame {
    pub const PLAYERS: [Player; 2] = [Player::Left, Player::Right];

    /// The game in which each side moves as in one of two games, which start alike.
    pub fn new([left, right]: [RuleGame; 2]) -> Self {
        Self::of_summands(vec![(Summand { rules: [left.rules, right.rules], is_negated: false }, left.position)])
    }

    fn of_summands(summands: Vec<(Summand, Value)>) -> Self {
        let (summands, mut positions): (Vec<Summand>, Vec<Value>) = summands.into_iter().unzip();
        let rules = Side::BOTH.map(|side| match &summands[..] {
            [only] => only.rules_of(side).clone(),
            _ => Arc::new(RuleSet::Sum(summands.iter().map(|summand| summand.rules_of(side).clone()).collect())),
        });
        let position = if positions.len() == 1 { positions.remove(0) } else { Value::tuple(positions) };
        Self { summands: summands.into(), rules, position, mover: None }
    }

    /// A partizan game, an impartial one or a short game as a partizan game; `None` for any other kind of value.
    /// `what` needs one.
    pub fn of(value: &Value, what: &str) -> Option<Result<Self, Invalid>> {
        Some(match value.downcast() {
            Some(Game::Partizan(game)) => Ok(game.clone()),
            Some(game) => Self::of_an_impartial_game(game, what),
            None => ShortGame::of(value)?.map(|_| {
                let rules = Side::BOTH.map(|side| Arc::new(RuleSet::Options(side)));
                Self::of_summands(vec![(Summand { rules, is_negated: false }, value.clone())])
            }),
        })
    }

    fn of_an_impartial_game(whole: &Game, what: &str) -> Result<Self, Invalid> {
        let game = whole.by_rules(what)?;
        game.require_impartial(what)?;
        if game.misere {
            return Err(invalid!("{what} needs a game in normal play, and this game is misère"));
        }
        let for_both = |(rules, position): (Arc<RuleSet>, Value)| {
            (Summand { rules: [rules.clone(), rules], is_negated: false }, position)
        };
        Ok(Self::of_summands(game.summands()?.into_iter().map(for_both).collect()))
    }

    /// The sum or the difference, in which nobody is to move yet. `-g` is `0 - g`, so the number 0 is left out.
    pub fn sum(left: &Value, right: &Value, is_a_difference: bool) -> Option<Result<Self, Invalid>> {
        let mut summands = Vec::new();
        for (operand, is_negated) in [(left, false), (right, is_a_difference)] {
            if *operand == Value::Int(0) {
                continue;
            }
            let game = match Self::of(operand, "a sum")? {
                Ok(game) => game,
                Err(why) => return Some(Err(why)),
            };
            for (summand, position) in game.with_positions() {
                summands.push((summand.negated_if(is_negated), position));
            }
        }
        Some(Ok(Self::of_summands(summands)))
    }

    /// The sum of so many copies, or of so many of its negative.
    pub(in crate::games) fn times(&self, factor: &Value) -> Result<Self, Invalid> {
        let fits = |copies: &i64| copies.unsigned_abs().saturating_mul(self.summands.len() as u64) <= MOST_SUMMANDS;
        let Some(copies) = factor.as_int().filter(fits) else {
            return Err(invalid!("a multiple of a game needs an integer, and has at most {MOST_SUMMANDS} summands")
                .hint("the multiples of `game_value(game)` have no such limit"));
        };
        let once = || self.with_positions().map(|(summand, position)| (summand.negated_if(copies < 0), position));
        Ok(Self::of_summands((0..copies.unsigned_abs()).flat_map(|_| once()).collect()))
    }

    /// Each summand with its position.
    pub(super) fn with_positions(&self) -> impl Iterator<Item = (&Summand, Value)> {
        let position_of = |place: usize| match self.summands.len() {
            1 => self.position.clone(),
            _ => self.position.member(place).expect("each summand has a position"),
        };
        self.summands.iter().enumerate().map(move |(place, summand)| (summand, position_of(place)))
    }

    pub fn started_by(&self, side: Side) -> Self {
        Self { mover: Some(side), ..self.clone() }
    }

    pub fn mover(&self) -> eval::Result<Side> {
        self.mover.ok_or_else(|| {
            Error::new("this question needs to know who starts the partizan game").advise(
                "ask it of `starting(game, Left)`; `winner`, `best_moves`, `moves` and `after` also take `first:`",
            )
        })
    }

    pub(in crate::games) fn rules_of(&self, side: Side) -> &RuleSet {
        &self.rules[side]
    }

    /// The game in which only one side ever moves.
    pub(super) fn played_by(&self, side: Side) -> RuleGame {
        RuleGame::new(self.rules[side].clone(), self.position.clone())
    }

    /// The game after a move, if that is legal.
    pub(in crate::games) fn after(&self, machine: &mut Machine, chosen: &Value) -> eval::Result<Option<Self>> {
        let mover = self.mover()?;
        Ok(self.played_by(mover).after(machine, chosen)?.map(|next| self.moved_to(next.position, mover)))
    }

    /// The games after all the moves, in their order and without repeats.
    pub(in crate::games) fn options(&self, machine: &mut Machine) -> eval::Result<Vec<Self>> {
        let mover = self.mover()?;
        let options = self.played_by(mover).options(machine)?;
        machine.budget().reserve(options.len(), size_of::<Self>())?;
        Ok(options.into_iter().map(|next| self.moved_to(next.position, mover)).collect())
    }

    fn moved_to(&self, position: Value, mover: Side) -> Self {
        Self { position, ..self.started_by(!mover) }
    }

    /// This game with the moves to one position counted once. A sum with it counts them all again.
    pub fn distinct(&self) -> Self {
        Self { rules: Side::BOTH.map(|side| self.played_by(side).distinct().rules), ..self.clone() }
    }

    pub(in crate::games) fn has_show(&self) -> bool {
        self.rules[Side::One].has_show()
    }

    /// The summands as `show:` writes them, one below another with their signs, if any has that.
    pub(in crate::games) fn picture(&self, machine: &mut Machine) -> eval::Result<Option<String>> {
        if !self.has_show() {
            return Ok(None);
        }
        let mut lines = Vec::new();
        for (summand, position) in self.with_positions() {
            if summand.is_negated || !lines.is_empty() {
                lines.push(if summand.is_negated { "-" } else { "+" }.to_owned());
            }
            lines.push(summand.rules[Side::One].text(machine, &position)?);
        }
        Ok(Some(lines.join("\n")))
    }

    pub(in crate::games) fn describe(&self) -> String {
        let what = match &*self.summands {
            [only] if only.is_negated => "the negative of a partizan game",
            _ => "a partizan game",
        };
        let mover = self.mover.map(|side| format!(", with {} to move", Self::PLAYERS[side]));
        format!("{what} at the position {}{}", self.position, mover.unwrap_or_default())
    }

    pub(in crate::games) fn recipe(&self) -> Value {
        let [left, right] = self.rules.each_ref().map(|rules| rules.recipe());
        let mover = self.mover.map(|side| Self::PLAYERS[side]);
        Value::tuple(["partizan".into(), left, right, self.position.clone(), mover.into()])
    }
}
