//! The potential of Erdős and Selfridge (1973): the sum of 2^-size over the winning sets.
//!
//! A completed set weighs 1. A defender who answers each vertex with the heaviest free one keeps the sum from growing,
//! so the builder completes nothing if it is below 1 on the defender's move, or below 1/2 on his own. A Chooser who
//! keeps the heavier vertex of each offer does the same to a Picker who builds, but for a leftover vertex.

use super::Shortcuts;
use crate::model::bits::Bits;
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;

/// The weight of a completed set.
const ONE: u64 = 1 << 32;

impl Goal {
    #[inline(always)]
    pub fn potential_stops<const WORDS: usize>(&self, position: &Position<WORDS>) -> bool {
        let builder_is_ahead = if self.allows(Shortcuts::POTENTIAL) {
            self.mover(position) == Some(self.builder)
        } else if self.allows(Shortcuts::CHOSEN_POTENTIAL) && self.awaits_offer(position) {
            self.builder_gets_leftover(position)
        } else {
            return false;
        };
        // Very large edges are rounded up.
        let weight = |edge: &Bits<WORDS>| ONE >> edge.len().min(ONE.ilog2());
        let potential: u64 = position.winning_sets.iter().map(weight).sum();
        potential < if builder_is_ahead { ONE / 2 } else { ONE }
    }
}
