//! Games in which Left and Right have different moves, and whoever cannot move loses.

mod game;
mod solving;

pub use game::PartizanGame;
pub use solving::{best_moves, good_move, likely_move, value, winner};
