//! Who wins a game, with which moves, and how soon.

use std::time::Duration;

use super::partizan::Playable;
use super::positional::side_of;
use crate::builtins::boards::period;
use crate::certify::infinite::covers as tile_covers;
use crate::eval::convert::{Data, Ref};
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Machine, Result};
use crate::games::{Detail, Game, solving};
use crate::model::{Convention, Hypergraph, Lattice, LatticeGame, Player, Positional, Side, Value};

pub fn register(table: &mut Natives) {
    natives!(table, solve, winner, wins, best_moves, duration, covers, threshold_bias);
}

fn solve(
    machine: &mut Machine,
    game: Playable,
    tile: Option<Ref<Hypergraph>>,
    tile_period: Option<Data>,
    timeout: Option<Duration>,
    first: Option<Player>,
) -> Result<Value> {
    let game = game.started_by(first)?;
    let tile = match (&*game, tile, tile_period) {
        (_, None, None) => None,
        (Game::Infinite(LatticeGame { lattice, .. }), Some(tile), Some(given)) => {
            let period = period(machine, lattice, &given.0)?;
            if !machine.within(timeout, |machine| Ok(tile_covers(&tile, lattice, &period, machine.budget())?))? {
                return Err(Error::new("this tile does not cover the lattice with this period")
                    .advise("its translates must be disjoint, and put an edge inside every winning set"));
            }
            Some((Hypergraph::clone(&tile), period))
        }
        _ => return Err(Error::new("`tile` and `period` go together, and with a game on a lattice")),
    };
    solving::solve(machine, &game, timeout, tile, Detail::Score)
}

fn winner(machine: &mut Machine, game: Playable, timeout: Option<Duration>, first: Option<Player>) -> Result<Value> {
    solving::winner(machine, &*game.started_by(first)?, timeout, Detail::Winner)
}

fn covers(machine: &mut Machine, tile: Ref<Hypergraph>, lattice: Ref<Lattice>, Data(given): Data) -> Result<bool> {
    let period = period(machine, &lattice, &given)?;
    Ok(tile_covers(&tile, &lattice, &period, machine.budget())?)
}

fn wins(
    machine: &mut Machine,
    game: Playable,
    player: Player,
    timeout: Option<Duration>,
    first: Option<Player>,
) -> Result<bool> {
    let game = game.started_by(first)?;
    solving::wins(machine, &game, side_of(player, game.players()[0])?, timeout)
}

fn best_moves(
    machine: &mut Machine,
    game: Playable,
    timeout: Option<Duration>,
    first: Option<Player>,
) -> Result<Value> {
    let game = game.started_by(first)?;
    machine.within(timeout, |machine| solving::best_moves(machine, &game)).map(Value::set)
}

fn duration(machine: &mut Machine, game: Ref<Game>) -> Result<Option<usize>> {
    solving::duration(machine, &game)
}

/// More vertices never hurt Breaker, so he wins from some bias on, or with none.
fn threshold_bias(machine: &mut Machine, board: Ref<Hypergraph>, first: Player) -> Result<Option<u32>> {
    let (first, most) = (side_of(first, Player::Maker)?, board.size().max(1) as u32);
    let mut breaker_wins = |bias: u32| {
        let game = Positional::new(&board, Convention::MakerBreaker { bias: [1, bias] }, first);
        solving::wins(machine, &game.into(), Side::Two, None)
    };
    if !breaker_wins(most)? {
        return Ok(None);
    }
    let mut bias = 1;
    while bias < most && !breaker_wins(bias)? {
        bias += 1;
    }
    Ok(Some(bias))
}
