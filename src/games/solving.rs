//! Who wins a game, with which moves, and how soon.

use std::time::{Duration, Instant};

use super::{Detail, Game, GameRules, Outcome, Solved, best_play, on_board, partizan};
use crate::eval::answer::{Answered, search, search_budget, within_the_run};
use crate::eval::{Machine, Result};
use crate::model::{Hypergraph, LatticeGame, Period, Player, Side, Value};
use crate::solve::infinite;

/// The answer to "who wins?". On a lattice, `tile` is a board whose translates cover it, to be tried first.
pub fn solve(
    machine: &mut Machine,
    game: &Game,
    timeout: Option<Duration>,
    tile: Option<(Hypergraph, Period)>,
    detail: Detail,
) -> Result<Value> {
    let start = Instant::now();
    let finding = match game {
        Game::Positional { game, .. } => {
            on_board::solve(machine, game, &search_budget(machine, timeout, false), detail)?
        }
        Game::Rule(_) | Game::Partizan(_) => best_play::solve(machine, game, timeout, detail)?,
        Game::Infinite(game) => {
            search(machine, timeout, true, |budget| infinite::solve(game, tile, budget)).map(Outcome::by)
        }
    };
    let effort = start.elapsed().saturating_mul(u32::try_from(machine.budget().threads()).unwrap_or(1));
    Ok(machine.answer(Solved::new(game.clone(), within_the_run(finding)?).after_search(timeout, effort)))
}

/// Whether a side can force a win.
pub fn wins(machine: &mut Machine, whole: &Game, side: Side, timeout: Option<Duration>) -> Result<bool> {
    if let Game::Positional { game, .. } = whole {
        return machine.within(timeout, |machine| on_board::wins(machine, game, side));
    }
    Ok(winner(machine, whole, timeout, Detail::WinOf(side))? == whole.name(Some(side)).into())
}

/// The field `.winner` of the answer of [`solve`].
pub fn winner(machine: &mut Machine, game: &Game, timeout: Option<Duration>, detail: Detail) -> Result<Value> {
    let answer = solve(machine, game, timeout, None, detail)?;
    answer.downcast::<Answered>().expect("`solve` gives an answer").read(machine, "winner").map(Value::from)
}

/// `First` if the player to move wins a game with one function `moves`, and `Second` if he loses.
pub fn impartial_outcome(machine: &mut Machine, whole: &Game) -> Result<Player> {
    let game = whole.by_rules("`outcome`")?;
    game.require_impartial("`outcome`")?;
    Ok(match winner(machine, whole, None, Detail::Winner)? {
        Value::Player(Player::Draw) => Player::Draw,
        winner if winner == whole.name(Some(game.mover)).into() => Player::First,
        _ => Player::Second,
    })
}

/// A move that keeps the result. It is the same on any number of threads.
pub fn good_move(machine: &mut Machine, game: &Game) -> Result<Option<Value>> {
    match game {
        Game::Positional { game, .. } => Ok(on_board::good_move(machine, game)?.map(|chosen| game.move_value(&chosen))),
        Game::Rule(_) => best_play::good_move(machine, game),
        Game::Partizan(game) => partizan::good_move(machine, game),
        Game::Infinite(game) => move_on_a_lattice(machine, game),
    }
}

/// The winner's move in the finite game that settles a game on a lattice, if it is his turn there and here.
fn move_on_a_lattice(machine: &mut Machine, game: &LatticeGame) -> Result<Option<Value>> {
    let budget = machine.budget().with_threads(1);
    let finding = infinite::solve(game, None, &budget);
    finding.stop().map_or(Ok(()), Err)?;
    let Some(route) = finding.witness().filter(|route| route.winner() == game.mover()) else { return Ok(None) };
    let Some(finite) = route.finite_game(game, &budget)? else { return Ok(None) };
    Ok(good_move(machine, &finite.into())?.filter(|chosen| game.after(chosen).is_some()))
}

/// The move that looks best without a search.
pub fn likely_move(machine: &mut Machine, whole: &Game) -> Result<Option<Value>> {
    match whole {
        Game::Positional { game, .. } => {
            Ok(on_board::likely_move(machine, game)?.map(|chosen| game.move_value(&chosen)))
        }
        Game::Rule(_) => best_play::likely_move(machine, whole),
        Game::Partizan(game) => partizan::likely_move(machine, game),
        Game::Infinite(_) => Ok(None),
    }
}

/// The moves that keep the result.
pub fn best_moves(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    let (game, symmetric) = match whole {
        Game::Positional { game, symmetric, .. } => (game, symmetric),
        Game::Partizan(game) => return partizan::best_moves(machine, game),
        Game::Infinite(_) | Game::Rule(_) => return best_play::best_moves(machine, whole),
    };
    let mut best: Vec<Value> =
        on_board::best_moves(machine, game)?.iter().map(|chosen| game.move_value(chosen)).collect();
    if *symmetric {
        let mut rules = GameRules::new(machine, whole)?;
        let listed = rules.labelled_moves(&rules.start())?;
        best.retain(|chosen| listed.iter().any(|(label, ..)| label == chosen));
    }
    Ok(best)
}

/// The number of moves when the winner hurries and the loser stalls. A draw has none.
pub fn duration(machine: &mut Machine, game: &Game) -> Result<Option<usize>> {
    match game {
        Game::Positional { game, .. } => on_board::duration(machine, game),
        Game::Infinite { .. } | Game::Rule(_) | Game::Partizan(_) => best_play::duration(machine, game),
    }
}
