//! The solver of the latest question about a positional game, kept so that the next can use its proofs.
//!
//! Proofs are about positions, so they hold for every question on the same board under the same rules. Only
//! results that do not depend on the course of the search may use them: a step count or a single best move must
//! be the same whatever was asked before.

use super::archive::StateArchive;
use crate::budget::{Budget, Limited, lock};
use crate::eval::{Machine, Result};
use crate::model::Positional;
use crate::solve::outcome::Solver;

/// A solver that holds more than this part of the memory limit is not kept, since other work may need the room.
const MEMORY_SHARE: usize = 8;

/// Asks a question whose result is the same with any earlier proofs.
pub fn with_solver<T>(
    machine: &Machine,
    game: &Positional,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Result<T> {
    let solver = match take(machine).and_then(|latest| latest.moved_to(game)) {
        Some(solver) => solver,
        None => Solver::new(game),
    };
    Ok(ask_with_notes(machine, solver, machine.budget(), question)??)
}

/// Asks a question whose result may show the course of the search, but not the questions before it.
pub fn with_fresh_solver<T>(
    machine: &Machine,
    game: &Positional,
    budget: &Budget,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Result<Limited<T>> {
    ask_with_notes(machine, fresh(machine, game), budget, question)
}

/// Asks a question whose result is the same in every run: on one thread, and without the notes of other searches.
pub fn with_lone_solver<T>(
    machine: &Machine,
    game: &Positional,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Limited<T> {
    ask(machine, fresh(machine, game), &machine.budget().with_threads(1), question)
}

fn take(machine: &Machine) -> Option<Box<Solver>> {
    lock(machine.host.latest_search()).take()?.downcast().ok()
}

fn fresh(machine: &Machine, game: &Positional) -> Solver {
    // The new tables need the room of the old ones.
    drop(take(machine));
    Solver::new(game)
}

/// The outer error comes from the state folder, and the inner one from the budget.
fn ask_with_notes<T>(
    machine: &Machine,
    mut solver: Solver,
    budget: &Budget,
    question: impl FnOnce(&mut Solver, &Budget) -> Limited<T>,
) -> Result<Limited<T>> {
    let archive = StateArchive::of(machine);
    solver.keep_notes_in(archive.clone().map(|archive| archive as _));
    let result = budget.enforce(|| ask(machine, solver, budget, question)).flatten();
    archive.map_or(Ok(()), |archive| archive.check())?;
    Ok(result)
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
