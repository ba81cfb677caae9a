//! Solving a game from its rules without listing its positions.
//!
//! A game implements [`LazyRules`]. [`AlphaBeta`] finds winners and scores, and [`GrundySearch`] finds Grundy values.
//! Games in which each side has its own moves are in [`partizan`].
//! All keep what they have proved in a [`Table`], which other searches under the same rules may share.

mod alpha_beta;
mod cycles;
mod glance;
mod goal;
mod grundy;
mod heaps;
mod ordering;
pub mod partizan;
mod parts;
mod recall;
mod table;
#[cfg(test)]
mod tests;

pub use alpha_beta::AlphaBeta;
pub use goal::Goal;
pub use grundy::GrundySearch;
pub use recall::Recall;
pub use table::Table;

use std::ops::ControlFlow;

use super::rules::Halt;
use crate::budget::{Budget, Stop};
use crate::model::{Side, Value};

/// What is done with each next position, until it breaks off.
pub trait Visit<R: LazyRules>: FnMut(&mut R::Runner, Value) -> Result<ControlFlow<()>, R::Error> {}

impl<R: LazyRules, F: FnMut(&mut R::Runner, Value) -> Result<ControlFlow<()>, R::Error>> Visit<R> for F {}

/// Rules that make the moves of a position one at a time.
pub trait LazyRules: Sized {
    /// What runs the rules. A visitor gets it too, so that it can ask them more.
    type Runner;
    type Error: From<Stop>;

    fn budget(runner: &Self::Runner) -> &Budget;

    /// Visits the next positions. If they are a family, which may be endless, it returns that unread.
    fn each_move(
        &self,
        runner: &mut Self::Runner,
        position: &Value,
        visit: impl Visit<Self>,
    ) -> Result<Option<Value>, Self::Error>;

    /// Visits the members of the family that [`Self::each_move`] returned.
    fn each_member(
        &self,
        runner: &mut Self::Runner,
        position: &Value,
        family: &Value,
        visit: impl Visit<Self>,
    ) -> Result<(), Self::Error>;

    /// A position with the same value and the same mover, if the rules name one to stand for this.
    fn representative(&self, runner: &mut Self::Runner, position: &Value) -> Result<Option<Value>, Self::Error>;

    /// Whether all that the rules have said so far would be the same for any other search.
    fn may_share(&self, runner: &Self::Runner) -> bool;

    /// The limit behind an error, if it is one.
    fn stop_of(error: &Self::Error) -> Option<Stop>;

    fn halted(&self, halt: Halt) -> Self::Error;

    /// Visits all the next positions, those of a family too.
    fn every_move(
        &self,
        runner: &mut Self::Runner,
        position: &Value,
        mut visit: impl Visit<Self>,
    ) -> Result<(), Self::Error> {
        match self.each_move(runner, position, &mut visit)? {
            Some(family) => self.each_member(runner, position, &family, visit),
            None => Ok(()),
        }
    }
}

/// How the value of a position depends on who is to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mover {
    /// The other mover has the opposite score.
    Negates,
    /// Each mover may have any score.
    Matters,
    /// The position says who moves.
    IsFixed,
}

/// Lazy rules that say who moves, and how a play ends.
pub trait LazyJudged: LazyRules {
    fn mover(&self) -> Mover;

    /// The side to move, where `alternating` would if turns alternate.
    fn turn(&self, runner: &mut Self::Runner, position: &Value, alternating: Side) -> Result<Side, Self::Error>;

    /// The score of a final position, which side one wants high.
    fn score(&self, runner: &mut Self::Runner, position: &Value, to_move: Side) -> Result<Value, Self::Error>;

    /// How good a move to this position looks, if the rules can guess. Otherwise the search learns an order.
    fn promise(&self, _runner: &mut Self::Runner, _next: &Value) -> Result<Option<f32>, Self::Error> {
        Ok(None)
    }
}
