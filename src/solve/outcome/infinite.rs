//! Maker-Breaker on a lattice: Maker wins on a finite window, and Breaker by a pairing or a tile.
//!
//! A win on a window is a win on the lattice, because more cells and winning sets never hurt Maker. A pairing or a
//! tile splits the lattice into finite games that Breaker wins as the second player, and he answers in the one where
//! Maker plays. Neither search need end, so they take turns with growing effort.

use super::Solver;
use crate::budget::{Budget, Limited, Stop};
use crate::model::{Blocking, Board, Convention, Finding, Hypergraph, Lattice, Period, Placement, Positional, Side};
use crate::solve::pairing::PairSearch;

/// How many areas the search for a pairing gets in each round.
const AREAS: usize = 4;
const FIRST_EFFORT: u64 = 20_000;

/// How the game is won.
#[derive(Clone)]
pub enum Route {
    /// Maker wins on the box with this side, moving first.
    Window(i64),
    Pairing(Placement),
    /// Breaker wins on a tile that covers the lattice, moving second.
    Tile(Hypergraph, Period),
}

impl Route {
    pub fn winner(&self) -> Side {
        Side::one_if(matches!(self, Self::Window(_)))
    }
}

/// The game on a finite board with Maker first.
pub fn game_on(board: &Hypergraph, bias: [u32; 2]) -> Positional {
    Positional::new(board, Convention::MakerBreaker { bias }, Side::One)
}

/// `tile` is known to cover the lattice. Who starts makes no difference: Breaker's first turn spoils only some
/// of many disjoint windows, and his defences need no first move.
pub fn solve(
    lattice: &Lattice,
    bias: [u32; 2],
    tile: Option<(Hypergraph, Period)>,
    budget: &Budget,
) -> Finding<Route, ()> {
    let mut tried = Vec::new();
    let finding = budget.enforce(|| decide(lattice, bias, tile, &mut tried, budget)).flatten();
    Finding::or_unknown(finding, || if tried.is_empty() { "nothing was decided".to_owned() } else { tried.join("; ") })
}

fn decide(
    lattice: &Lattice,
    bias: [u32; 2],
    tile: Option<(Hypergraph, Period)>,
    tried: &mut Vec<String>,
    budget: &Budget,
) -> Limited<Finding<Route, ()>> {
    let is_answered = bias[0] == 1;
    if !is_answered {
        tried.push("pairings and tiles prove nothing when Maker takes more than one cell a turn".to_owned());
    } else if let Some((tile, period)) = tile {
        if Solver::new(&game_on(&tile, bias)).wins(Side::Two, budget)? {
            return Ok(Finding::found(
                Route::Tile(tile, period),
                "Breaker wins on the tile, and answers in the copy where Maker plays",
            ));
        }
        tried.push("Maker wins on the tile".to_owned());
    }
    let problem = Blocking::pairing(Board::Lattice(lattice.clone()), None);
    let mut pairs = is_answered.then_some(PairSearch::new(&problem, lattice, budget)?);
    // Breaker wins on every window below `open`.
    let (mut open, mut effort, fixed) = (lattice.extent().into_iter().min().unwrap_or(1), FIRST_EFFORT, tried.len());
    for round in 1.. {
        budget.check()?;
        for _ in 0..AREAS {
            match pairs
                .as_mut()
                .map_or(Ok(None), PairSearch::step)?
                .map(|finding| (finding.witness().cloned(), finding.reason))
            {
                Some((Some(pairing), reason)) => {
                    return Ok(Finding::found(Route::Pairing(pairing), format!("Breaker has a pairing; {reason}")));
                }
                Some((None, _)) => pairs = None,
                None => {}
            }
        }
        // Maker's win is often easier to find on a larger window than on the least one.
        let sides = open..open + 2 + round;
        for side in sides {
            let game =
                lattice.cut(&vec![side; lattice.dimension()], false, budget).map(|window| game_on(&window, bias));
            match game.and_then(|game| Solver::new(&game).wins_within(Side::One, effort, budget)) {
                Ok(Some(true)) => {
                    return Ok(Finding::found(
                        Route::Window(side),
                        format!(
                            "Maker wins on a window of side {side}, and there is always one that Breaker has not touched"
                        ),
                    ));
                }
                Ok(Some(false)) => open = side + 1,
                Ok(None) => {}
                // Every later window is larger still, so only a pairing could settle the game.
                Err(stop @ Stop::Beyond(_)) if side == open && pairs.is_none() => return Err(stop),
                Err(stop) if stop.is_too_large() => {}
                Err(stop) => return Err(stop),
            }
            tried.truncate(fixed);
            tried.extend(
                is_answered.then(|| pairs.as_ref().map_or("there is no pairing".to_owned(), PairSearch::progress)),
            );
            tried.push(format!("Breaker wins on the windows of side below {open}"));
        }
        effort = effort.saturating_mul(3);
    }
    unreachable!("only a verdict or a limit ends the search")
}
