//! Best play in a game given by rules: which method a game needs, and the questions that they all answer.

use std::time::Duration;

use super::counting::{impartial_with_parts, judged, lengths, winner_by_length};
use super::grundy::Valuer;
use super::lazy::Lazy;
use super::minimax::Minimax;
use super::repetition::{Analysis, Need};
use super::tables::{Subject, table, tidily};
use super::{Game, Outcome, RuleGame, partizan};
use crate::budget::Stop;
use crate::eval::{Machine, Result};
use crate::model::{Finding, Side, Value};
use crate::solve::count::best_play;
use crate::solve::search::AlphaBeta;

/// How much of the result is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only whether this side wins. Any other result may be given as a draw.
    WinOf(Side),
    Winner,
    /// The score too, which can cost far more.
    Score,
}

/// The rule game, if the Grundy values of its parts decide it.
fn by_grundy_values(whole: &Game) -> Option<&RuleGame> {
    let Game::Rule(game) = whole else { return None };
    game.has_independent_parts().then_some(game)
}

/// Puts a question to the lazy search.
fn searched<T>(
    machine: &mut Machine,
    whole: &Game,
    question: impl FnOnce(&mut Machine, Minimax<'_>) -> Result<T>,
) -> Result<T> {
    let game = whole.by_rules("this search")?;
    let table = table(machine, Subject::bounds(game));
    let rules = Lazy::whole(machine, game, &game.rules, table.clone());
    let mover = game.side_to_move(machine)?;
    question(machine, Minimax { game, rules: &rules, search: AlphaBeta::new(&rules, table.clone()), table, mover })
}

pub fn solve(
    machine: &mut Machine,
    game: &Game,
    timeout: Option<Duration>,
    detail: Detail,
) -> Result<Finding<Outcome, ()>> {
    // The script goes on after a time limit, so `enforcing` must put the machine back as it was.
    let decided = tidily(machine, |machine| {
        machine.enforcing(|machine| machine.within(timeout, |machine| decide(machine, game, detail)))
    });
    decided.or_else(|error| match error.stop() {
        Some(Stop::Timeout) => Ok(Finding::stopped(Stop::Timeout, error.progress())),
        _ => Err(error),
    })
}

fn decide(machine: &mut Machine, whole: &Game, detail: Detail) -> Result<Finding<Outcome, ()>> {
    if let Game::Partizan(game) = whole {
        let winner = Outcome::of(Some(partizan::winner(machine, game)?));
        return Ok(Finding::found(winner, "an alpha-beta search with the values of the small parts"));
    }
    if let Some(analysis) =
        Analysis::of(machine, whole, if detail == Detail::Score { Need::Score } else { Need::Winner })?
    {
        return Ok(Finding::found(Outcome::of(analysis.winner()), "a retrograde analysis of the positions"));
    }
    if let Some(game) = by_grundy_values(whole) {
        let value = Valuer::new(machine, game).value(machine, &game.position)?;
        let winner = if value == 0 { !game.mover } else { game.mover };
        return Ok(Finding::found(Outcome::of(Some(winner)), format!("the Grundy value is {value}")));
    }
    if let Some(winner) = winner_of_all_plays(machine, whole)? {
        return Ok(Finding::found(Outcome::of(Some(winner)), "the lengths of all plays have one parity"));
    }
    let outcome = searched(machine, whole, |machine, mut minimax| minimax.outcome(machine, detail))?;
    Ok(Finding::found(outcome, "an alpha-beta search of the positions"))
}

/// In a game of parts the lengths of the plays are cheap to find, and they may leave no choice.
fn winner_of_all_plays(machine: &mut Machine, whole: &Game) -> Result<Option<Side>> {
    let Some(game) = impartial_with_parts(whole) else { return Ok(None) };
    let mut winners: Vec<Side> =
        lengths(machine, whole)?.into_keys().map(|length| winner_by_length(game, length)).collect();
    winners.dedup();
    Ok(if let [winner] = winners[..] { Some(winner) } else { None })
}

fn moves_of(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    Ok(whole.moves(machine)?.into_iter().map(|(next, _)| next).collect())
}

pub fn best_moves(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    tidily(machine, |machine| {
        let moves = moves_of(machine, whole)?;
        if let Some(analysis) = Analysis::of(machine, whole, Need::Moves)? {
            return Ok(moves
                .into_iter()
                .zip(analysis.delays())
                .filter_map(|(next, delay)| delay.map(|_| next))
                .collect());
        }
        match by_grundy_values(whole) {
            Some(game) => to_value_zero(machine, game, moves),
            None => searched(machine, whole, |machine, mut minimax| minimax.best_of(machine, moves)),
        }
    })
}

/// The moves to the Grundy value 0, or all of them if there is none.
fn to_value_zero(machine: &mut Machine, game: &RuleGame, moves: Vec<Value>) -> Result<Vec<Value>> {
    let (mut valuer, mut winning) = (Valuer::new(machine, game), Vec::new());
    for next in &moves {
        if valuer.value(machine, next)? == 0 {
            winning.push(next.clone());
        }
    }
    Ok(if winning.is_empty() { moves } else { winning })
}

/// The least move that keeps the result and, where positions may recur, makes progress.
pub fn good_move(machine: &mut Machine, whole: &Game) -> Result<Option<Value>> {
    tidily(machine, |machine| {
        if let Some(analysis) = Analysis::of(machine, whole, Need::Duration)? {
            let moves = analysis.delays().zip(moves_of(machine, whole)?);
            return Ok(moves.filter(|(delay, _)| delay.is_some()).min().map(|(_, next)| next));
        }
        if by_grundy_values(whole).is_some() {
            return Ok(best_moves(machine, whole)?.into_iter().min());
        }
        searched(machine, whole, |machine, mut minimax| minimax.good_move(machine))
    })
}

/// A move that earlier searches have shown to be good, or at least have not refuted.
pub fn likely_move(machine: &mut Machine, whole: &Game) -> Result<Option<Value>> {
    let moves = moves_of(machine, whole)?;
    tidily(machine, |machine| searched(machine, whole, |machine, mut minimax| minimax.likeliest_of(machine, moves)))
}

pub fn duration(machine: &mut Machine, game: &Game) -> Result<Option<usize>> {
    if let Some(analysis) = Analysis::of(machine, game, Need::Duration)? {
        return Ok(analysis.duration());
    }
    if impartial_with_parts(game).is_some()
        && let [length] = lengths(machine, game)?.into_keys().collect::<Vec<_>>()[..]
    {
        return Ok(Some(length));
    }
    let best = judged(machine, game, |graph, rules, mover, budget| best_play(graph, rules, mover, budget))?;
    Ok(best.winner().map(|_| best.duration))
}
