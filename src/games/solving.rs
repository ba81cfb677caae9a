//! Who wins a game, with which moves, and how soon.

use std::time::{Duration, Instant};

use super::latest_solver::{with_fresh_solver, with_lone_solver, with_solver};
use super::{Detail, Game, GameRules, Outcome, Solved, best_play};
use crate::budget::Budget;
use crate::eval::answer::{Answered, search, search_budget, within_the_run};
use crate::eval::{Machine, Result};
use crate::model::{Finding, Hypergraph, Lattice, Period, Positional, Side, Value, counted};
use crate::solve::outcome::Solver;
use crate::solve::outcome::infinite::{self, Route};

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
        Game::Positional { game, .. } => on_board(machine, game, &search_budget(machine, timeout, false))?,
        Game::Rule(_) => best_play::solve(machine, game, timeout, detail)?,
        Game::Infinite { lattice, bias, .. } => {
            search(machine, timeout, true, |budget| infinite::solve(lattice, *bias, tile, budget)).map(Outcome::by)
        }
    };
    let effort = start.elapsed().saturating_mul(u32::try_from(machine.budget().threads()).unwrap_or(1));
    Ok(machine.answer(Solved::new(game.clone(), within_the_run(finding)?).after_search(timeout, effort)))
}

fn on_board(machine: &Machine, game: &Positional, budget: &Budget) -> Result<Finding<Outcome, ()>> {
    let settle = |solver: &mut Solver, budget: &Budget| {
        let winner = solver.winner(budget)?;
        let reason = match game.ending(&game.state) {
            Some(_) => "the game is over".to_owned(),
            None => format!("a search of {} took {}", game.convention.describe(), counted(solver.work(), "step")),
        };
        Ok(Finding::found(Outcome::of(winner), reason))
    };
    let settled = with_fresh_solver(machine, game, budget, settle)?;
    Ok(Finding::or_unknown(settled, || "the search was not finished".to_owned()))
}

/// Whether a side can force a win.
pub fn wins(machine: &mut Machine, whole: &Game, side: Side, timeout: Option<Duration>) -> Result<bool> {
    if let Game::Positional { game, .. } = whole {
        return machine
            .within(timeout, |machine| with_solver(machine, game, |solver, budget| solver.wins(side, budget)));
    }
    Ok(winner(machine, whole, timeout, Detail::WinOf(side))? == whole.name(Some(side)).into())
}

/// The field `.winner` of the answer of [`solve`].
pub fn winner(machine: &mut Machine, game: &Game, timeout: Option<Duration>, detail: Detail) -> Result<Value> {
    let answer = solve(machine, game, timeout, None, detail)?;
    answer.downcast::<Answered>().expect("`solve` gives an answer").read(machine, "winner").map(Value::from)
}

/// A move that keeps the result. It is the same on any number of threads.
pub fn good_move(machine: &mut Machine, game: &Game) -> Result<Option<Value>> {
    match game {
        Game::Positional { game, .. } => {
            let chosen = with_lone_solver(machine, game, Solver::good_move)?;
            Ok(chosen.map(|chosen| game.move_value(chosen)))
        }
        Game::Rule(_) => best_play::good_move(machine, game),
        Game::Infinite { lattice, first: Side::One, bias } => move_in_a_window(machine, lattice, *bias),
        Game::Infinite { .. } => Ok(None),
    }
}

/// Maker's first move in the window on which Maker wins, if there is one.
fn move_in_a_window(machine: &mut Machine, lattice: &Lattice, bias: [u32; 2]) -> Result<Option<Value>> {
    let budget = machine.budget().with_threads(1);
    let finding = infinite::solve(lattice, bias, None, &budget);
    finding.stop().map_or(Ok(()), Err)?;
    let Some(Route::Window(side)) = finding.witness() else { return Ok(None) };
    let window = lattice.cut(&vec![*side; lattice.dimension()], false, &budget)?;
    good_move(machine, &infinite::game_on(&window, bias).into())
}

/// The move that looks best without a search.
pub fn likely_move(machine: &mut Machine, whole: &Game) -> Result<Option<Value>> {
    let game = match whole {
        Game::Positional { game, .. } => game,
        Game::Rule(_) => return best_play::likely_move(machine, whole),
        Game::Infinite { .. } => return Ok(None),
    };
    let chosen = Solver::new(game).likely_move(machine.budget())?;
    Ok(chosen.map(|chosen| game.move_value(chosen)))
}

/// The moves that keep the result.
pub fn best_moves(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    let Game::Positional { game, symmetric } = whole else { return best_play::best_moves(machine, whole) };
    let best = with_solver(machine, game, Solver::best_moves)?;
    let mut best: Vec<Value> = best.into_iter().map(|chosen| game.move_value(chosen)).collect();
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
        Game::Positional { game, .. } => with_solver(machine, game, Solver::duration),
        Game::Infinite { .. } | Game::Rule(_) => best_play::duration(machine, game),
    }
}
