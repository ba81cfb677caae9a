//! Strategy stealing (Nash): on an empty board, the second player has no winning strategy.
//!
//! If he had one, the first player could take any vertex and then follow that strategy himself. That needs both sides
//! to have the same edges and the same turns, and an extra vertex never to hurt.

use super::Shortcuts;
use crate::solve::outcome::goal::Goal;

impl Goal {
    pub fn loses_to_strategy_stealing(&self) -> bool {
        let game = &self.game;
        self.allows(Shortcuts::STRATEGY_STEALING)
            && game.state.owners.iter().all(Option::is_none)
            && game.ending(&game.state).is_none()
            && game.mover(&game.state) == Some(!self.attacker)
    }
}
