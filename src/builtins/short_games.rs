//! The values of games, and what can be read off them.

use num_bigint::BigInt;

use crate::eval::convert::{FromValue, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Machine, Result};
use crate::games::{Game, PartizanGame, partizan, solving};
use crate::model::short::{Calculator, Dyadic, ShortGame, ThermographFigure};
use crate::model::{Invalid, Player, Side, Value};

const WANTED: &str = "a partizan game, an impartial game or a short game";
/// So many characters of a bad notation are shown before the fault, and so many from it on.
const CONTEXT: usize = 30;

pub fn register(table: &mut Natives) {
    natives!(table, game_value, short_game, confused, outcome, stops, mean, temperature, birthday, thermograph);
}

/// A short game or a dyadic number as it is, and a game by its value.
impl FromValue for ShortGame {
    fn from_value(machine: &mut Machine, value: Value) -> Result<Self> {
        if let Some(game) = Self::of(&value) {
            return Ok(game?);
        }
        let game = PartizanGame::of(&value, "a value").ok_or_else(|| not_a_game(&value))??;
        partizan::value(machine, &game)
    }
}

fn not_a_game(value: &Value) -> Error {
    expected(WANTED, value).hint(value.as_str().map(|_| "`short_game(text)` reads the notation".to_owned()))
}

/// The search is left to the body, so that its errors are not blamed on the argument.
struct Subject(Value);

impl FromValue for Subject {
    fn from_value(_: &mut Machine, value: Value) -> Result<Self> {
        let is_a_game = value.downcast::<Game>().is_some() || ShortGame::of(&value).transpose()?.is_some();
        if is_a_game { Ok(Self(value)) } else { Err(not_a_game(&value)) }
    }
}

impl Subject {
    fn value(self, machine: &mut Machine) -> Result<ShortGame> {
        ShortGame::from_value(machine, self.0)
    }
}

fn game_value(machine: &mut Machine, game: Subject) -> Result<ShortGame> {
    game.value(machine)
}

fn short_game(
    _: &mut Machine,
    text: Option<String>,
    left: Option<Vec<ShortGame>>,
    right: Option<Vec<ShortGame>>,
) -> Result<ShortGame> {
    match (text, left, right) {
        (Some(text), None, None) => ShortGame::parse(&text).map_err(|why| bad_notation(&text, why)),
        (Some(_), ..) | (None, None, None) => {
            Err(Error::new("`short_game` needs either a text, or `left` and `right`"))
        }
        (None, left, right) => {
            let [left, right] = [left, right].map(Option::unwrap_or_default);
            Ok(Calculator::lend(|calculator| calculator.simplify([&left, &right])))
        }
    }
}

/// The text may have been computed, so the error quotes it too.
fn bad_notation(text: &str, why: Invalid) -> Error {
    let bytes = why.bytes.clone().unwrap_or_default();
    let (before, rest) = text.split_at(bytes.start);
    let place = before.chars().count();
    let shown: String = before.chars().skip(place.saturating_sub(CONTEXT)).chain(rest.chars().take(CONTEXT)).collect();
    let [opening, closing] =
        [place > CONTEXT, rest.chars().nth(CONTEXT).is_some()].map(|is_cut| if is_cut { "…" } else { "" });
    let shown = Value::from(format!("{opening}{shown}{closing}"));
    Error::from(why).note(|| format!("at character {} of {shown}", place + 1)).of_argument(0, Some(bytes))
}

fn confused(machine: &mut Machine, a: Subject, b: Subject) -> Result<bool> {
    let (a, b) = (a.value(machine)?, b.value(machine)?);
    Ok(Calculator::lend(|calculator| calculator.compare(&a, &b)).is_none())
}

fn outcome(machine: &mut Machine, Subject(game): Subject) -> Result<Player> {
    if let Some(whole @ Game::Rule(_)) = game.downcast() {
        return solving::impartial_outcome(machine, whole);
    }
    let game = PartizanGame::of(&game, "`outcome`").expect("the value was checked on conversion")?;
    let mut wins_first = |side| partizan::winner(machine, &game.started_by(side)).map(|winner| winner == side);
    Ok(match (wins_first(Side::One)?, wins_first(Side::Two)?) {
        (true, true) => Player::First,
        (true, false) => Player::Left,
        (false, true) => Player::Right,
        (false, false) => Player::Second,
    })
}

fn stops(machine: &mut Machine, game: Subject) -> Result<Value> {
    let value = game.value(machine)?;
    Ok(Value::tuple(Side::BOTH.map(|side| value.stop(side))))
}

fn mean(machine: &mut Machine, game: Subject) -> Result<Dyadic> {
    Ok(game.value(machine)?.mean())
}

fn temperature(machine: &mut Machine, game: Subject) -> Result<Dyadic> {
    Ok(game.value(machine)?.temperature())
}

fn birthday(machine: &mut Machine, game: Subject) -> Result<BigInt> {
    Ok(game.value(machine)?.birthday())
}

fn thermograph(machine: &mut Machine, game: Subject) -> Result<Value> {
    Ok(Value::object(ThermographFigure(game.value(machine)?)))
}
