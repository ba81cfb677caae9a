//! Why a game has its result: a strategy in words, one best play, and the winner after each move.

mod answers;
mod by_rules;
mod main_line;
mod wording;

use std::fmt;

pub use main_line::{main_line, move_values};

use super::game::not_for_a_partizan_game;
use super::{Detail, Game, Outcome, best_play, needs_a_finite_board, on_board};
use crate::eval::convert::Wanted;
use crate::eval::{Error, Machine, Result};
use crate::model::outline::Outline;
use crate::model::{Object, Positional, Side, Value, counted};
use crate::solve::outline::{self, Aim, Follower, Plan};
use answers::Answers;

/// How a player gets the result of a game.
pub struct Strategy {
    game: Game,
    prover: Side,
    method: Method,
    pub outline: Outline,
}

enum Method {
    OnBoard(Positional, Plan),
    ByRules(Answers),
}

impl Strategy {
    /// The strategy of a side, or else of the winner, or in a draw of the side to move.
    pub fn find(machine: &mut Machine, whole: &Game, side: Option<Side>) -> Result<Self> {
        if let Game::Positional { game, .. } = whole {
            outline::admit(game)?;
            game.board.list()?;
        }
        if whole.is_partizan() {
            return Err(not_for_a_partizan_game("`strategy`").into());
        }
        let outcome = outcome(machine, whole)?;
        let prover = match side.or(outcome.winner) {
            Some(side) => side,
            None => whole.mover(machine)?.unwrap_or(Side::One),
        };
        if outcome.score.is_none() && outcome.winner == Some(!prover) {
            let [loser, winner] = [prover, !prover].map(|side| whole.name(Some(side)));
            return Err(Error::new(format!("{loser} has no strategy in this game, because {winner} wins it"))
                .advise("leave out `player:` to see how"));
        }
        let claim = claim(whole, prover, &outcome);
        let (method, outline) = match whole {
            Game::Positional { game, .. } => {
                let aim = match (outcome.score.as_ref().and_then(Value::as_int), outcome.winner) {
                    (Some(score), _) => Aim::Score(score),
                    (None, Some(_)) => Aim::Win,
                    (None, None) => Aim::Draw,
                };
                let plan = outline::plan(game, prover, aim, machine.budget())?;
                let outline = wording::outline(claim, game, &plan);
                (Method::OnBoard(game.clone(), plan), outline)
            }
            Game::Rule(game) => {
                let (answers, outline) = by_rules::explain(machine, game, prover, &outcome, claim)?;
                (Method::ByRules(answers), outline)
            }
            Game::Infinite(_) | Game::Partizan(_) => unreachable!("these have been refused"),
        };
        Ok(Self { game: whole.clone(), prover, method, outline })
    }

    /// The next move after some moves of both sides, unless the game is then over.
    pub fn reply(&self, machine: &mut Machine, moves: &[Value]) -> Result<Option<Value>> {
        let mut game = self.game.clone();
        let mut follower = match &self.method {
            Method::OnBoard(start, plan) => Player::OnBoard(start, Box::new(Follower::new(plan, start))),
            Method::ByRules(answers) => Player::ByRules(answers),
        };
        for (chosen, number) in moves.iter().zip(1..) {
            let next = game.after(machine, chosen)?;
            if game.mover(machine)? == Some(self.prover) {
                let own = follower.next_move(machine, &game)?;
                if own != *chosen {
                    let [own, chosen] = [&own, chosen].map(Value::brief);
                    return Err(Error::new(format!("move {number} of this strategy is {own}, not {chosen}"))
                        .advise("`strategy(after(game, moves))` starts from any position"));
                }
            }
            follower.note(&game, chosen);
            game = next;
        }
        match game.mover(machine)? {
            None => Ok(None),
            Some(side) if side == self.prover => follower.next_move(machine, &game).map(Some),
            Some(_) => {
                let [own, other] = [self.prover, !self.prover].map(|side| game.name(Some(side)));
                Err(Error::new(format!("this strategy is {own}'s, and after these moves it is {other}'s turn"))
                    .advise("list the moves of both players, from the first"))
            }
        }
    }
}

/// A strategy in the course of one play.
enum Player<'a> {
    OnBoard(&'a Positional, Box<Follower<'a>>),
    ByRules(&'a Answers),
}

impl Player<'_> {
    fn next_move(&self, machine: &mut Machine, game: &Game) -> Result<Value> {
        match self {
            Self::OnBoard(start, follower) => Ok(start.move_value(&follower.next_move())),
            Self::ByRules(answers) => answers.next_move(machine, game.by_rules("this strategy")?),
        }
    }

    /// Notes a legal move in a position.
    fn note(&mut self, game: &Game, chosen: &Value) {
        if let (Self::OnBoard(_, follower), Game::Positional { game, .. }) = (self, game) {
            follower.play(&game.legal_move(chosen).expect("the move is legal"));
        }
    }
}

/// The result with its score, or the error of the limit that left it unknown.
fn outcome(machine: &mut Machine, whole: &Game) -> Result<Outcome> {
    let finding = match whole {
        Game::Positional { game, .. } => on_board::solve(machine, game, machine.budget(), Detail::Score)?,
        Game::Rule(_) | Game::Partizan(_) => best_play::solve(machine, whole, None, Detail::Score)?,
        Game::Infinite(_) => return Err(needs_a_finite_board()),
    };
    match finding.stop() {
        Some(stop) => Err(Error::from(stop).note(|| finding.reason.to_string())),
        None => Ok(finding.witness().expect("a game has a result").clone()),
    }
}

fn claim(game: &Game, prover: Side, outcome: &Outcome) -> String {
    let deed = match (&outcome.score, outcome.winner) {
        (Some(score), _) => format!("keeps the score at {score} or {} in", ["more", "less"][prover]),
        (None, Some(_)) => "wins".to_owned(),
        (None, None) => "does not lose".to_owned(),
    };
    format!("{} {deed} {}.", game.name(Some(prover)), game.describe())
}

impl Object for Strategy {
    fn kind(&self) -> &'static str {
        "a strategy"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (player, cases) = (self.game.name(Some(self.prover)), counted(self.outline.size(), "case"));
        write!(f, "<a strategy for {player} with {cases}>")
    }

    fn recipe(&self) -> Value {
        Value::pair(self.game.clone(), self.game.name(Some(self.prover)))
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["player", "size", "text"]
    }

    fn field(&self, name: &str) -> Option<Value> {
        match name {
            "player" => Some(self.game.name(Some(self.prover)).into()),
            "size" => Some(self.outline.size().into()),
            "text" => Some(self.outline.to_text().into()),
            _ => None,
        }
    }
}

impl Wanted for Strategy {
    const WANTED: &'static str = "a strategy, such as `strategy(game)`";
}
