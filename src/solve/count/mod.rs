//! What can be read off the graph of a game: its plays, its outcomes, and its values part by part.

mod outcomes;
mod parts;
mod plays;

use smallvec::{SmallVec, smallvec};

pub use outcomes::{Standing, best_play, odds, possible_results, results, standings, winner_of};
pub use parts::{grundy_values, is_odd, lengths_by_parts};
pub use plays::{Lengths, count_plays, lengths};

/// The least number that is not among these.
pub fn mex(numbers: impl Iterator<Item = usize>) -> usize {
    let numbers: SmallVec<[usize; 32]> = numbers.collect();
    // It is at most their count.
    let mut occurs: SmallVec<[bool; 64]> = smallvec![false; numbers.len()];
    for number in numbers {
        if let Some(occurs) = occurs.get_mut(number) {
            *occurs = true;
        }
    }
    occurs.iter().take_while(|&&occurs| occurs).count()
}
