//! The engine for the conventions in which a move is a set of vertices, or edges are counted.
//!
//! Their positions have very many moves or no early end, so estimates of the work to come help little. What counts is
//! the cost of a position and the moves that need not be tried, and the search is plain alpha-beta with a table.
//!
//! 1. [`position`] is what is left of a board.
//! 2. [`rules`] says what the search needs to know of a convention, with its shortcuts: [`offers`], [`avoiding`] and
//!    [`scoring`] say that for the winner, and [`timed`] for the length of the play.
//! 3. [`search`] finds whether a value can be reached, and [`table`] remembers it.
//! 4. [`solver`] turns each question into such searches, and [`certificate`] writes one down for the checker.

mod avoiding;
mod certificate;
#[cfg(test)]
mod counterexamples;
mod offers;
mod position;
mod rules;
mod scoring;
mod search;
mod solver;
mod table;
#[cfg(test)]
mod tests;
mod timed;

pub use solver::{AnySolver, solver_for};
