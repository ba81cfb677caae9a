//! Threats: edges that lack one vertex.
//!
//! Where an extra vertex never hurts, a side that can complete an edge does so and wins. If it cannot, and the other
//! side moves next, it must block that side's threat, and it loses to two.

mod sequences;

use std::ops::ControlFlow::{self, Break, Continue};

use super::goal::Goal;
use super::position::Position;
use super::shortcuts::Shortcuts;
use super::status::{Reason, ShortMove, Solution};
use crate::model::bits::Bits;
use crate::model::{Side, Vertex};
pub use sequences::{Sequence, SequenceEffort};

/// The vertices that complete one of these edges.
#[inline(always)]
pub fn completions<const WORDS: usize>(edges: &[Bits<WORDS>]) -> Bits<WORDS> {
    edges.iter().fold(Bits::EMPTY, |all, &edge| if edge.rest().is_empty() { all | edge } else { all })
}

/// The vertices of the edges that lack at most two. Taking one makes a threat, or completes an edge.
#[inline(always)]
pub fn near_completions<const WORDS: usize>(edges: &[Bits<WORDS>]) -> Bits<WORDS> {
    edges.iter().fold(Bits::EMPTY, |all, &edge| if edge.rest().rest().is_empty() { all | edge } else { all })
}

impl Goal {
    /// Breaks if a threat decides the position. Otherwise it gives the one move that does not lose at once, if the
    /// mover is under a threat. Where a move is needed, a lost mover is given one too.
    #[inline(always)]
    pub fn threats<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        mover: Side,
        needs_move: bool,
    ) -> ControlFlow<Solution<WORDS>, Option<Vertex>> {
        if !self.extra_vertex_never_hurts() {
            if !needs_move && self.chooser_completes(position) {
                return Break(Solution::Proved { zone: position.free, by: Reason::UnmetThreats });
            }
            return Continue(None);
        }
        let [own, enemy] = self.edges_of(mover, position);
        // One more vertex for the defender could make a threat of his own.
        let proved = |needed, by| Solution::Proved { zone: needed | near_completions(&position.opponent_sets), by };
        if let Some(vertex) = completions(own).first() {
            let by = Reason::Move(ShortMove::take(vertex));
            return Break(if mover == self.attacker {
                proved(Bits::one(vertex), by)
            } else {
                Solution::Disproved { zone: position.free, by }
            });
        }
        if !self.allows(Shortcuts::FORCED_REPLIES) || self.next_mover(position) != Some(!mover) {
            return Continue(None);
        }
        let (threats, by) = (completions(enemy), Reason::UnmetThreats);
        match (threats.first(), threats.rest().first()) {
            (forced, _) if needs_move => Continue(forced),
            (Some(_), Some(_)) if mover == self.attacker => Break(Solution::Disproved { zone: position.free, by }),
            (Some(one), Some(other)) => Break(proved(Bits::one(one).with(other), by)),
            (forced, _) => Continue(forced),
        }
    }
}
