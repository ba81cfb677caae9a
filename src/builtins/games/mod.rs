//! Making games, moving in them and asking about them.

mod counting;
mod explaining;
mod partizan;
mod positional;
mod rule_game;
mod solving;

use crate::eval::convert::Ref;
use crate::eval::native::{Natives, natives};
use crate::eval::{Machine, Result};
use crate::games::{Game, GameRules};
use crate::model::{Player, Value};
use partizan::Playable;

pub fn register(table: &mut Natives) {
    positional::register(table);
    rule_game::register(table);
    partizan::register(table);
    counting::register(table);
    solving::register(table);
    explaining::register(table);
    natives!(table, after, moves, position, distinct);
}

fn after(machine: &mut Machine, game: Playable, moves: super::boards::Cells, first: Option<Player>) -> Result<Game> {
    moves.0.iter().try_fold(game.started_by(first)?.into_owned(), |game, chosen| game.after(machine, chosen))
}

fn moves(machine: &mut Machine, game: Playable, first: Option<Player>) -> Result<Vec<Value>> {
    let mut listed = Vec::new();
    for (label, weight) in game.started_by(first)?.moves(machine)? {
        machine.extend(&mut listed, &Value::Multiset([label, weight].into()))?;
    }
    Ok(listed)
}

fn position(machine: &mut Machine, game: Ref<Game>) -> Result<Value> {
    match &*game {
        Game::Infinite(game) => return Ok(game.position()),
        Game::Partizan(game) => return Ok(game.position.clone()),
        Game::Positional { .. } | Game::Rule(_) => {}
    }
    let rules = GameRules::new(machine, &game)?;
    Ok(rules.shown(&rules.start()))
}

/// Different moves of a positional game always give different positions.
fn distinct(_: &mut Machine, game: Ref<Game>) -> Result<Game> {
    Ok(match &*game {
        Game::Rule(game) => Game::Rule(game.distinct()),
        Game::Partizan(game) => Game::Partizan(game.distinct()),
        other => other.clone(),
    })
}
