//! Games of every kind as values of the language, and the questions that they all answer.
//!
//! A [`Game`] is positional, on a lattice, or given by a user's rules, which may be partizan. Running those rules needs
//! the evaluator, which is why this layer lies above it, and the solvers below.

mod archive;
mod best_play;
mod certificate;
pub mod counting;
pub mod explaining;
pub mod families;
mod game;
mod game_rules;
pub mod grundy;
mod halting;
mod latest_solver;
mod lazy;
mod minimax;
mod move_generator;
mod next;
mod on_board;
pub mod partizan;
mod parts;
pub mod repetition;
mod rule_game;
mod rule_set;
mod solved;
pub mod solving;
mod tables;

pub use best_play::Detail;
pub use game::{Game, needs_a_finite_board};
pub use game_rules::GameRules;
pub use partizan::PartizanGame;
pub use rule_game::RuleGame;
pub use rule_set::MovesFunction;
pub use solved::{Outcome, Solved};
