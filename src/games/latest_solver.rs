//! The solver of the latest question about a positional game, kept so that the next can use its proofs.
//!
//! Proofs are about positions, so they hold for every question on the same board under the same rules. Only
//! results that do not depend on the course of the search may use them: a step count or a single best move must
//! be the same whatever was asked before.

use crate::budget::{Budget, Limited, lock};
use crate::eval::Machine;
use crate::model::Positional;
use crate::solve::outcome::Solver;

/// A solver that holds more than this part of the memory limit is not kept, since other work may need the room.
const MEMORY_SHARE: usize = 8;

/// Asks a question whose result is the same with any earlier proofs.
pub fn with_solver<T>(
    machine: &Machine,
    game: &Positional,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Limited<T> {
    let solver = match take(machine).and_then(|latest| latest.moved_to(game)) {
        Some(solver) => solver,
        None => Solver::new(game),
    };
    ask(machine, solver, machine.budget(), question)
}

/// Asks a question whose result shows the course of the search.
pub fn with_fresh_solver<T>(
    machine: &Machine,
    game: &Positional,
    budget: &Budget,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Limited<T> {
    // The new tables need the room of the old ones.
    drop(take(machine));
    ask(machine, Solver::new(game), budget, question)
}

fn take(machine: &Machine) -> Option<Box<Solver>> {
    lock(machine.host.latest_search()).take()?.downcast().ok()
}

fn ask<T>(
    machine: &Machine,
    mut solver: Solver,
    budget: &Budget,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Limited<T> {
    let result = question(&mut solver, budget)?;
    // The threads of a sweep would only take each other's solvers away.
    if !machine.is_pure() && budget.memory().limit().is_none_or(|limit| solver.bytes() <= limit / MEMORY_SHARE) {
        *lock(machine.host.latest_search()) = Some(Box::new(solver));
    }
    Ok(result)
}
