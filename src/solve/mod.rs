//! The solvers. They know nothing of the language.

pub(crate) mod chance;
pub(crate) mod count;
pub(crate) mod depth_first;
pub(crate) mod generation;
pub(crate) mod infinite;
pub(crate) mod lehman;
pub(crate) mod linear;
pub(crate) mod measure;
pub(crate) mod modular;
pub(crate) mod octal;
pub(crate) mod outcome;
pub(crate) mod outline;
pub(crate) mod pairing;
pub(crate) mod partition;
pub(crate) mod periodicity;
pub(crate) mod permutations;
pub(crate) mod polynomial;
pub(crate) mod positional;
pub(crate) mod primes;
mod proof_log;
pub(crate) mod recurrence;
mod refinement;
mod renaming;
pub(crate) mod rules;
mod sampling;
pub(crate) mod sat;
pub(crate) mod search;
pub(crate) mod symmetry;
pub(crate) mod vector_classes;

#[cfg(test)]
pub(crate) mod testing;

#[cfg(any(test, feature = "tuning"))]
#[doc(hidden)]
pub use outcome::tuning;

use crate::budget::{Budget, Limited, Stop};
use crate::model::{Differences, Player, Positional, Searched};

/// The winner under best play, or [`Player::Draw`].
///
/// # Errors
/// The budget ended the search, so the answer is unknown.
pub fn winner(game: &Positional, budget: &Budget) -> Limited<Player> {
    let winner = for_callers(budget, || match game.convention.searched() {
        Searched::ByProofNumbers => outcome::Solver::new(game).winner(budget),
        Searched::DepthFirst => depth_first::solver_for(game, budget)?.winner(),
    })?;
    Ok(game.name(winner))
}

/// Disjoint pairs `(a, a + d)`, one for each difference and in their order, or `None` if there are none.
///
/// # Errors
/// The budget ended the search, so the answer is unknown.
pub fn find_pairs(problem: &Differences, budget: &Budget) -> Limited<Option<Vec<(i64, i64)>>> {
    let finding = for_callers(budget, || {
        let finding = partition::partition(problem, budget);
        finding.stop().map_or(Ok(finding), Err)
    })?;
    Ok(finding
        .witness()
        .map(|starts| starts.iter().enumerate().map(|(index, &start)| (start, problem.end(start, index))).collect()))
}

/// Runs a public search with its budget in force. Callers match on [`Stop::TooLarge`] for every fixed limit.
fn for_callers<T>(budget: &Budget, search: impl FnOnce() -> Limited<T>) -> Limited<T> {
    budget.enforce(search).flatten().map_err(|stop| if stop.is_too_large() { Stop::TooLarge } else { stop })
}
