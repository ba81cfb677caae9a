//! Why a game has its result.

use super::positional::side_of;
use crate::builtins::boards::Cells;
use crate::eval::convert::Ref;
use crate::eval::native::{Natives, natives};
use crate::eval::{Machine, Result};
use crate::games::Game;
use crate::games::explaining::{self, Strategy};
use crate::model::{Player, Value};

pub fn register(table: &mut Natives) {
    natives!(table, main_line, move_values, strategy, reply);
}

fn main_line(machine: &mut Machine, game: Ref<Game>) -> Result<Vec<Value>> {
    explaining::main_line(machine, &game)
}

fn move_values(machine: &mut Machine, game: Ref<Game>) -> Result<Value> {
    explaining::move_values(machine, &game)
}

fn strategy(machine: &mut Machine, game: Ref<Game>, player: Option<Player>) -> Result<Value> {
    let side = player.map(|player| side_of(player, game.players()[0])).transpose()?;
    Strategy::find(machine, &game, side).map(Value::object)
}

fn reply(machine: &mut Machine, strategy: Ref<Strategy>, moves: Cells) -> Result<Option<Value>> {
    strategy.reply(machine, &moves.0)
}
