//! The moves worth searching in a position.

use crate::model::Move;
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;
use crate::solve::outcome::shortcuts::{Dominators, Shortcuts};

impl Goal {
    /// Legal moves, in order, such that every other is no better than one of them.
    #[inline(always)]
    pub fn candidates<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        dominators: &Dominators<WORDS>,
        stabiliser: &[usize],
    ) -> Vec<Move> {
        let mut moves: Vec<Move> = if let Some(offer) = position.offer {
            self.choices(offer, dominators).iter().map(Move::Take).collect()
        } else if self.extra_vertex_never_hurts() || self.allows(Shortcuts::REVERSE_DOMINATION) {
            self.undominated(position, dominators).iter().map(Move::Take).collect()
        } else if let Some(offer) = self.forced_offer(position) {
            vec![offer]
        } else {
            self.moves_up_to_twins(position, dominators)
        };
        self.drop_symmetric_moves::<WORDS>(&mut moves, stabiliser);
        debug_assert!(!moves.is_empty());
        moves
    }
}
