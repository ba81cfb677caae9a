//! The certificate of a solved game.

use super::latest_solver::with_solver;
use super::{Game, Outcome, on_board};
use crate::certify::Claim;
use crate::certify::infinite::{Argument, Core};
use crate::eval::{Error, Machine, Result};
use crate::model::{LatticeGame, Player, Positional, policy};
use crate::solve::infinite::{Defence, Route};
use crate::solve::outcome::Solver;
use crate::solve::positional::Method;

pub fn claim(machine: &Machine, whole: &Game, outcome: &Outcome) -> Result<Claim> {
    let result = whole.name(outcome.winner);
    match (whole, &outcome.route) {
        (Game::Positional { game, .. }, _) => on_a_board(machine, game, result),
        (Game::Infinite(game), Some(route)) => Ok(match game.as_plain() {
            Some((first, bias)) => {
                let argument = argument(machine, game, route, |game| with_solver(machine, game, Solver::strategies))?;
                Claim::Lattice { lattice: game.lattice.clone(), first, bias, result, argument }
            }
            None => {
                let argument =
                    argument(machine, game, route, |game| on_board::argument(machine, game, &Method::by_list(game)))?;
                Claim::LatticeGame { game: game.clone(), result, argument }
            }
        }),
        (Game::Infinite(_), None) => Err(Error::internal("a game on a lattice was won by no route")),
        (Game::Rule(_) | Game::Partizan(_), _) => {
            Err(Error::new("a game given by rules has no certificate, because a checker would have to run those rules")
                .advise("save `.winner`, or another result, as plain data"))
        }
    }
}

/// A board that was searched by its list is stored as that list, so that a checker needs to know no definitions.
fn on_a_board(machine: &Machine, game: &Positional, result: Player) -> Result<Claim> {
    let method = Method::of(game, machine.budget())?;
    let argument = on_board::argument(machine, game, &method)?;
    let board = if matches!(method, Method::Search(_)) { game.board.listed() } else { game.board.clone() };
    let game = Positional { board, ..game.clone() };
    Ok(match argument {
        policy::Argument::Strategies(strategies) => Claim::Game { game, result, strategies },
        argument => Claim::Argued { game, result, argument },
    })
}

/// `prove` gives the evidence for a finite game.
fn argument<Proof>(
    machine: &Machine,
    game: &LatticeGame,
    route: &Route,
    prove: impl Fn(&Positional) -> Result<Proof>,
) -> Result<Argument<Proof>> {
    let proof = route.finite_game(game, machine.budget())?.map(|finite| prove(&finite)).transpose()?;
    let core = |radius, proof: Option<Proof>| proof.map(|strategies| Core { radius, strategies });
    Ok(match (route, proof) {
        (&Route::Window(side), Some(strategies)) => Argument::Window { side, strategies },
        (&Route::Near(radius), Some(strategies)) => Argument::Near { radius, strategies },
        (Route::Defended(Defence::Pairing(found), radius), proof) => Argument::Pairing {
            period: found.period.as_deref().cloned(),
            pairs: found.parts(),
            core: core(*radius, proof),
        },
        (Route::Defended(Defence::Tile(tile, period), radius), proof) => {
            let strategies = prove(&game.afresh(tile))?;
            Argument::Tile { tile: tile.clone(), period: period.clone(), strategies, core: core(*radius, proof) }
        }
        (Route::Window(_) | Route::Near(_), None) => return Err(Error::internal("a window has no game")),
    })
}
