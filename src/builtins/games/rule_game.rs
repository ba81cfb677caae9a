//! Making games from rules.

use crate::eval::convert::{Data, FromValue, Ref, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Function, Machine, Result};
use crate::games::{Game, MovesFunction, RuleGame};
use crate::model::{Invalid, Player, Side, Value};

pub fn register(table: &mut Natives) {
    natives!(table, game, misere);
}

/// The winner of endless play, or `None` for a draw.
struct Repetition(Option<Side>);

impl FromValue for Repetition {
    fn from_value(_: &mut Machine, value: Value) -> Result<Self> {
        match value {
            Value::Player(Player::First) => Ok(Self(Some(Side::One))),
            Value::Player(Player::Second) => Ok(Self(Some(Side::Two))),
            Value::Player(Player::Draw) => Ok(Self(None)),
            other => Err(expected("Draw, First or Second", &other)),
        }
    }
}

#[expect(clippy::too_many_arguments, reason = "they are those of the declaration")]
fn game(
    machine: &mut Machine,
    start: Option<Data>,
    moves: Option<Function>,
    parts: Option<Value>,
    result: Option<Function>,
    turn: Option<Function>,
    repetition: Option<Repetition>,
    canonical: Option<Function>,
    show: Option<Function>,
) -> Result<Game> {
    let moves = moves.ok_or_else(|| Error::new("`game` needs `moves`, a function from a position to the next ones"))?;
    let moves = MovesFunction::new("moves", moves, canonical, show);
    let game = from_start_or_parts(machine, "game", start.map(|Data(start)| start), parts, moves)?;
    Ok(Game::Rule(game.judged_by(result, turn).with_repetition(repetition.map(|Repetition(winner)| winner))))
}

/// `maker` is the function that was given the two.
pub(super) fn from_start_or_parts(
    machine: &mut Machine,
    maker: &str,
    start: Option<Value>,
    parts: Option<Value>,
    moves: MovesFunction,
) -> Result<RuleGame> {
    match (start, parts) {
        (Some(start), None) => Ok(RuleGame::of_positions(start, moves)),
        (None, Some(parts)) => RuleGame::of_parts(machine, parts, moves),
        _ => Err(Error::new(format!("`{maker}` needs either `start` or `parts`"))),
    }
}

fn misere(_: &mut Machine, game: Ref<Game>) -> Result<Game> {
    let advised = |why: Invalid| {
        if game.is_partizan() { why } else { why.hint("the misère form of a strong game is `avoidance(board)`") }
    };
    let game = game.by_rules("`misere`").map_err(advised)?;
    Ok(Game::Rule(game.reversed()?))
}
