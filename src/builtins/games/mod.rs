//! Making games, moving in them and asking about them.

mod counting;
mod explaining;
mod positional;
mod rule_game;
mod solving;

use crate::eval::convert::Ref;
use crate::eval::native::{Natives, natives};
use crate::eval::{Machine, Result};
use crate::games::{Game, GameRules};
use crate::model::Value;

pub fn register(table: &mut Natives) {
    positional::register(table);
    rule_game::register(table);
    counting::register(table);
    solving::register(table);
    explaining::register(table);
    natives!(table, after, moves, position, distinct);
}

fn after(machine: &mut Machine, game: Ref<Game>, moves: super::boards::Cells) -> Result<Game> {
    moves.0.iter().try_fold(Game::clone(&game), |game, chosen| game.after(machine, chosen))
}

fn moves(machine: &mut Machine, game: Ref<Game>) -> Result<Vec<Value>> {
    let mut listed = Vec::new();
    for (label, weight) in game.moves(machine)? {
        machine.extend(&mut listed, &Value::Multiset([label, weight].into()))?;
    }
    Ok(listed)
}

fn position(machine: &mut Machine, game: Ref<Game>) -> Result<Value> {
    if let Game::Infinite(game) = &*game {
        return Ok(game.position());
    }
    let rules = GameRules::new(machine, &game)?;
    Ok(rules.shown(&rules.start()))
}

/// Different moves of a positional game always give different positions.
fn distinct(_: &mut Machine, game: Ref<Game>) -> Result<Game> {
    Ok(if let Game::Rule(game) = &*game { Game::Rule(game.distinct()) } else { Game::clone(&game) })
}
