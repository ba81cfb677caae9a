//! The questions about a positional game on a finite board, each put to the method that suits the game.

use super::latest_solver::{with_fresh_solver, with_lone_solver, with_solver};
use super::{Detail, Outcome};
use crate::budget::{Budget, Limited};
use crate::eval::{Machine, Result};
use crate::model::policy::Argument;
use crate::model::unlisted::TooManyEdges;
use crate::model::{Action, Connection, Convention, Finding, Positional, Searched, Side, Turns, counted};
use crate::solve::depth_first::solver_for;
use crate::solve::lehman;
use crate::solve::outcome::Solver;
use crate::solve::positional::Method;

const IN_THE_DUAL: &str = "in the dual game, ";

type Found = Finding<Outcome, ()>;

fn connection(game: &Positional) -> Connection<'_> {
    Connection::of(game).expect("Lehman's method is chosen only for a game of connection")
}

/// A game with the same winner. Maker's score is positive exactly if he completes an edge.
fn for_its_winner(game: &Positional) -> Positional {
    match game.convention {
        Convention::ScoringMakerBreaker { bias } => {
            Positional { convention: Convention::MakerBreaker { bias }, ..game.clone() }
        }
        _ => game.clone(),
    }
}

fn unknown(stop: crate::budget::Stop) -> Found {
    Finding::stopped(stop, "the search was not finished".to_owned())
}

pub fn solve(machine: &Machine, game: &Positional, budget: &Budget, detail: Detail) -> Result<Found> {
    let game = if detail == Detail::Score { game } else { &for_its_winner(game) };
    match budget.enforce(|| Method::of(game, budget)).flatten() {
        Ok(method) => solve_by(machine, game, &method, budget, detail),
        Err(stop) => Ok(unknown(stop)),
    }
}

fn solve_by(machine: &Machine, game: &Positional, method: &Method, budget: &Budget, detail: Detail) -> Result<Found> {
    let reason = |work| match game.ending(&game.state) {
        Some(_) => "the game is over".to_owned(),
        None => format!("a search of {} took {}", game.convention.describe(), counted(work, "step")),
    };
    let found: Limited<Found> = match method {
        Method::Search(Searched::ByProofNumbers) => with_fresh_solver(machine, game, budget, |solver, budget| {
            Ok(Finding::found(Outcome::of(solver.winner(budget)?), reason(solver.work())))
        })?,
        Method::Search(Searched::DepthFirst) => budget
            .enforce(|| {
                let mut solver = solver_for(game, budget)?;
                let wants_score = game.convention.has_score() && detail == Detail::Score;
                let score = if wants_score { Some(solver.value()?.into()) } else { None };
                Ok(Finding::found(Outcome { score, ..Outcome::of(solver.winner()?) }, reason(solver.work())))
            })
            .flatten(),
        Method::Lehman => budget.enforce(|| lehman::decide(connection(game), budget)).flatten().map(|proof| {
            Finding::found(
                Outcome::of(Some(lehman::winner_by(&proof))),
                "Lehman's theorem on two disjoint spanning trees",
            )
        }),
        Method::Dual(dual, method) => {
            let found = solve_by(machine, dual, method, budget, detail)?;
            let found = found.map(|outcome| Outcome::of(outcome.winner.map(|winner| game.dual_winner(dual, winner))));
            // The dual of the dual is on the edges themselves again.
            let reason =
                found.reason.strip_prefix(IN_THE_DUAL).map_or(format!("{IN_THE_DUAL}{}", found.reason), str::to_owned);
            Ok(Finding { reason: reason.into(), ..found })
        }
        Method::Sample(sample) => {
            let (winner, edges) =
                (game.convention.winner_by_edge(Side::One), counted(sample.board.edges().len(), "edge"));
            Ok(Finding::found(Outcome::of(Some(winner)), format!("a search of {edges} that the board's test gave")))
        }
        Method::Refused(refusal) => Ok(Finding::stopped(TooManyEdges::STOP, refusal.to_string())),
    };
    Ok(found.unwrap_or_else(unknown))
}

/// Whether a side can force a win.
pub fn wins(machine: &Machine, game: &Positional, side: Side) -> Result<bool> {
    let game = &for_its_winner(game);
    wins_by(machine, game, &Method::of(game, machine.budget())?, side)
}

fn wins_by(machine: &Machine, game: &Positional, method: &Method, side: Side) -> Result<bool> {
    Ok(match method {
        Method::Search(Searched::ByProofNumbers) => {
            with_solver(machine, game, |solver, budget| solver.wins(side, budget))?
        }
        Method::Search(Searched::DepthFirst) => solver_for(game, machine.budget())?.winner()? == Some(side),
        Method::Lehman => lehman::winner_by(&lehman::decide(connection(game), machine.budget())?) == side,
        Method::Dual(dual, method) => {
            wins_by(machine, dual, method, Side::one_if(game.dual_winner(dual, Side::One) == side))?
        }
        Method::Sample(_) => game.convention.winner_by_edge(Side::One) == side,
        Method::Refused(refusal) => return Err(refusal.clone().into()),
    })
}

/// A move that keeps the result, unless the game is over. It is the same on any number of threads.
pub fn good_move(machine: &Machine, game: &Positional) -> Result<Option<Action>> {
    good_move_by(machine, game, &Method::of(game, machine.budget())?)
}

fn good_move_by(machine: &Machine, game: &Positional, method: &Method) -> Result<Option<Action>> {
    Ok(match method {
        Method::Search(Searched::ByProofNumbers) => {
            with_lone_solver(machine, game, Solver::good_move)?.map(Action::from)
        }
        Method::Search(Searched::DepthFirst) => solver_for(game, machine.budget())?.good_move()?,
        Method::Lehman => lehman::good_move(connection(game), machine.budget())?,
        Method::Dual(dual, method) => from_the_dual(game, good_move_by(machine, dual, method)?),
        Method::Sample(sample) => good_move(machine, sample)?,
        Method::Refused(refusal) => return Err(refusal.clone().into()),
    })
}

/// The move that stands for one of the dual game. Where that has none, any will do.
fn from_the_dual(game: &Positional, chosen: Option<Action>) -> Option<Action> {
    let mut legal = game.each_move(&game.state);
    let chosen = match (&game.convention, chosen) {
        // There the vertex that is kept goes to Waiter.
        (Convention::WaiterClient { .. }, Some(Action::Take(kept))) => {
            game.state.offered().find(|&other| other != kept).map(Action::Take)
        }
        (_, chosen) => chosen,
    };
    chosen.filter(|chosen| game.legal_move(&game.move_value(chosen)).is_some()).or_else(|| legal.next())
}

/// The move that looks best without a search, if there is a way to tell.
pub fn likely_move(machine: &Machine, game: &Positional) -> Result<Option<Action>> {
    if Connection::of(game).is_some() {
        return good_move(machine, game);
    } else if game.board.definition().is_some() && !Method::is_short(&game.board) {
        let dual = game.dual().filter(|dual| Method::prefers(game, dual));
        let chosen = dual.map(|dual| likely_move(machine, &dual)).transpose()?.flatten();
        return Ok(from_the_dual(game, chosen));
    }
    Ok(match game.convention.searched() {
        Searched::ByProofNumbers => Solver::new(game).likely_move(machine.budget())?.map(Action::from),
        Searched::DepthFirst => solver_for(game, machine.budget())?.likely_move()?,
    })
}

/// The moves that keep the result, or the score.
pub fn best_moves(machine: &Machine, game: &Positional) -> Result<Vec<Action>> {
    best_moves_by(machine, game, &Method::for_all_moves(game, machine.budget())?)
}

fn best_moves_by(machine: &Machine, game: &Positional, method: &Method) -> Result<Vec<Action>> {
    let is_open = |game: &Positional| game.ending(&game.state).is_none();
    Ok(match method {
        Method::Search(Searched::ByProofNumbers) => {
            with_solver(machine, game, Solver::best_moves)?.into_iter().map(Action::from).collect()
        }
        Method::Search(Searched::DepthFirst) => solver_for(game, machine.budget())?.best_moves()?,
        Method::Lehman => lehman::best_moves(connection(game), machine.budget())?,
        // Only Waiter's and Client's moves are not those of the dual game.
        Method::Dual(dual, method)
            if is_open(game) && is_open(dual) && !matches!(game.convention.turns(), Turns::Bundles { .. }) =>
        {
            best_moves_by(machine, dual, method)?
        }
        Method::Dual(..) | Method::Sample(_) | Method::Refused(_) => {
            let (mover, mut best) = (game.mover(&game.state).unwrap_or(Side::One), Vec::new());
            let is_lost = !wins_by(machine, game, method, mover)?;
            for chosen in game.moves(&game.state) {
                if is_lost || wins(machine, &game.played(chosen.clone()), mover)? {
                    best.push(chosen);
                }
            }
            best
        }
    })
}

/// The number of moves when the winner hurries and the loser stalls. A draw has none.
pub fn duration(machine: &Machine, game: &Positional) -> Result<Option<usize>> {
    if let Some(connection) = Connection::of(game)
        && let Some(moves) = lehman::duration(connection, machine.budget())?
    {
        return Ok(Some(moves));
    }
    // Only for Maker and Breaker does the count stop alike in both games: once either has an edge of his own.
    if let Convention::MakerBreaker { .. } = game.convention
        && game.board.definition().is_some()
        && let Some(dual) = game.dual().filter(|dual| Method::prefers(game, dual))
    {
        return duration(machine, &Positional { board: Method::to_search(game, &dual), ..dual });
    }
    match game.convention.searched() {
        Searched::ByProofNumbers => with_solver(machine, game, Solver::duration),
        Searched::DepthFirst => Ok(solver_for(game, machine.budget())?.duration()?),
    }
}

/// Whether a side can force a win within so many moves, as [`duration`] counts them.
pub fn wins_in(machine: &Machine, game: &Positional, side: Side, moves: usize) -> Result<bool> {
    if game.board.definition().is_none() && game.convention.searched() == Searched::ByProofNumbers {
        return with_solver(machine, game, |solver, budget| solver.wins_in(side, moves, budget));
    }
    Ok(wins(machine, game, side)? && duration(machine, game)?.is_some_and(|duration| duration <= moves))
}

/// The evidence for the result that a method finds.
pub fn argument(machine: &Machine, game: &Positional, method: &Method) -> Result<Argument> {
    Ok(match method {
        Method::Search(Searched::ByProofNumbers) => {
            Argument::Strategies(with_solver(machine, game, Solver::strategies)?)
        }
        Method::Search(Searched::DepthFirst) => Argument::Policies(solver_for(game, machine.budget())?.policies()?),
        Method::Lehman => Argument::Lehman(lehman::decide(connection(game), machine.budget())?),
        Method::Dual(dual, method) => Argument::Dual(Box::new(argument(machine, dual, method)?)),
        Method::Sample(sample) => {
            let argument = Box::new(argument(machine, sample, &Method::by_list(sample))?);
            Argument::Sample { edges: sample.board.edges().to_vec(), argument }
        }
        Method::Refused(refusal) => return Err(refusal.clone().into()),
    })
}
