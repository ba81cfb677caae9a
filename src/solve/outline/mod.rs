//! A short strategy for a positional game, for a person to follow.
//!
//! The *prover* is the side whose strategy it is. A certificate's strategy is whatever the search proved first, while
//! this one is chosen for having few cases. Read the files in this order.
//!
//! 1. [`plan`] is the strategy, and [`follower`] plays by it.
//! 2. [`rules`] has the positions and moves, and [`reasons`] says where a plan may stop.
//! 3. [`replay`] tests a plan against every defence. The search groups replies by it, so no group rests on a theorem.
//! 4. [`search`] picks the prover's moves with the help of the [`oracle`], and [`cases`] answers the opponent's, of
//!    which [`orbits`] finds the symmetric ones.

mod cases;
mod follower;
mod oracle;
mod orbits;
mod plan;
mod reasons;
mod replay;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use follower::Follower;
pub use plan::{Aim, Fork, Link, Node, Plan, Reason};

use crate::budget::{Budget, Limit, Limited, Stop};
use crate::model::{Positional, Side};

const MAX_VERTICES: Limit = Limit::new(4_096, "vertices in the outline of a strategy");

/// Refuses a board that is too large for a plan, which is worth knowing before the game is solved.
pub fn admit(game: &Positional) -> Limited<()> {
    MAX_VERTICES.admit(game.board.size())
}

/// A plan that has been replayed against every defence. The prover must be able to reach his aim.
pub fn plan(game: &Positional, prover: Side, aim: Aim, budget: &Budget) -> Limited<Plan> {
    // On one thread the effort of each search, and so the plan, is the same in every run.
    let budget = &budget.with_threads(1);
    match game.board.size() {
        0..=64 => search::plan::<1>(game, prover, aim, budget),
        65..=256 => search::plan::<4>(game, prover, aim, budget),
        257..=4_096 => search::plan::<64>(game, prover, aim, budget),
        _ => Err(Stop::Beyond(&MAX_VERTICES)),
    }
}
