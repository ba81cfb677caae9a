//! Making partizan games, and saying who starts them.

use std::borrow::Cow;

use super::positional::side_of;
use super::rule_game::from_start_or_parts;
use crate::eval::convert::{Data, FromValue, Wanted, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Function, Machine, Result};
use crate::games::{Game, MovesFunction, PartizanGame};
use crate::model::short::ShortGame;
use crate::model::{Player, Value};

pub fn register(table: &mut Natives) {
    natives!(table, partizan, starting);
}

/// A game, or a short game, which can be played once it is said who starts.
pub struct Playable(Value);

impl FromValue for Playable {
    fn from_value(_: &mut Machine, value: Value) -> Result<Self> {
        let is_playable = value.downcast::<Game>().is_some() || ShortGame::of(&value).is_some();
        if is_playable { Ok(Self(value)) } else { Err(expected(Game::WANTED, &value)) }
    }
}

impl Playable {
    /// With `first`, an impartial game becomes one between Left and Right too.
    pub fn started_by(&self, first: Option<Player>) -> Result<Cow<'_, Game>> {
        match (self.0.downcast(), first) {
            (Some(game), None) => return Ok(Cow::Borrowed(game)),
            (None, None) if self.0.is_number() => return Err(expected(Game::WANTED, &self.0).of_argument(0, None)),
            (Some(Game::Positional { .. } | Game::Infinite(_)), Some(_)) => {
                return Err(Error::new("a positional game already says who starts")
                    .advise("choose that where the game is made, as in `maker_breaker(board, first: Breaker)`"));
            }
            _ => {}
        }
        let game = PartizanGame::of(&self.0, "`first`").expect("the value was checked on conversion")?;
        Ok(Cow::Owned(Game::Partizan(match first {
            Some(first) => game.started_by(side_of(first, Player::Left)?),
            None => game,
        })))
    }
}

fn partizan(
    machine: &mut Machine,
    start: Option<Data>,
    left: Option<Function>,
    right: Option<Function>,
    parts: Option<Value>,
    canonical: Option<Function>,
    show: Option<Function>,
) -> Result<Game> {
    let start = start.map(|Data(start)| start);
    let parts = parts.map(|parts| machine.settle(parts)).transpose()?;
    let mut side = |name: &'static str, moves: Option<Function>| {
        let missing = || Error::new(format!("`partizan` needs `{name}`, a function from a position to the next ones"));
        let moves = MovesFunction::new(name, moves.ok_or_else(missing)?, canonical.clone(), show.clone());
        from_start_or_parts(machine, "partizan", start.clone(), parts.clone(), moves)
    };
    Ok(Game::Partizan(PartizanGame::new([side("left", left)?, side("right", right)?])))
}

fn starting(_: &mut Machine, game: Playable, player: Player) -> Result<Game> {
    game.started_by(Some(player)).map(Cow::into_owned)
}
