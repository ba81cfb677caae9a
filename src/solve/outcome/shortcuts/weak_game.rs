//! The weak game: the same attack against a defender who has no edges of his own.
//!
//! Where an extra vertex never hurts, his edges can only end the play in his favour. So a defence that holds without
//! them holds with them, and it is far cheaper to find, since pairings, zones and components then work in full.

use super::Shortcuts;
use crate::model::Convention;
use crate::solve::outcome::dfpn::Heuristic;
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;

impl Goal {
    /// The goal and the position of the weak game, unless this is one already.
    pub fn weak_game<const WORDS: usize>(&self, position: &Position<WORDS>) -> Option<(Self, Position<WORDS>)> {
        if !self.allows(Shortcuts::WEAK_GAME) || position.opponent_sets.is_empty() || position.over.is_some() {
            return None;
        }
        let mut weak = Position { opponent_sets: Vec::new(), ..position.clone() };
        weak.free = weak.live();
        let heuristic = Heuristic::of(&Convention::MakerBreaker { bias: [1, 1] });
        Some((self.without(Shortcuts::PATTERNS).steered_by(heuristic), weak))
    }
}
