//! What can be read off the graph of a game: its plays, its outcomes, and its values part by part.

mod outcomes;
mod parts;
mod plays;

pub use outcomes::{Standing, best_play, odds, possible_results, results, standings, winner_of};
pub use parts::{grundy_values, is_odd, lengths_by_parts};
pub use plays::{Lengths, count_plays, lengths};
