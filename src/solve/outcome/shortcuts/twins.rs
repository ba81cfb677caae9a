//! Twins: vertices that lie in the same live edges.
//!
//! Swapping two twins changes nothing, so under any rules it is enough to try one of them.
//!
//! Where the sides alternate and an extra vertex never hurts, both can be removed, together with their edges. Whoever
//! gets his way in what remains answers one twin with the other. That blocks those edges, costs him no turn and gives
//! his opponent nothing. It fails with a bias, and where edges lose or turns are offers.

use super::{Dominators, Shortcuts};
use crate::budget::make_room;
use crate::model::bits::{Bits, pace};
use crate::model::{Move, Offer, Vertex};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::{Position, UNLIMITED};

impl Goal {
    /// Removes twins with their edges until none is left, and tells `paired` of each pair. Returns the dominators of
    /// what remains.
    #[inline(always)]
    pub fn pair_off_twins<const WORDS: usize>(
        &self,
        position: &mut Position<WORDS>,
        mut paired: impl FnMut([Vertex; 2]),
    ) -> Dominators<WORDS> {
        let applies = self.allows(Shortcuts::TWIN_PAIRS) && position.limit == UNLIMITED;
        loop {
            let (dominators, mut gone) = (Dominators::new(position), Bits::EMPTY);
            if !applies {
                return dominators;
            }
            for vertex in position.free.iter() {
                let mut others = (dominators.of(vertex) - gone).without(vertex).iter();
                if !gone.has(vertex)
                    && let Some(twin) = others.find(|&other| dominators.dominates(vertex, other))
                {
                    gone = gone.with(vertex).with(twin);
                    paired([vertex, twin]);
                }
            }
            if gone.is_empty() {
                return dominators;
            }
            position.winning_sets.retain(|edge| !edge.meets(gone));
            position.opponent_sets.retain(|edge| !edge.meets(gone));
            position.free = position.live();
        }
    }

    /// The legal moves, with one to stand for all that differ only by twins. No offer is open.
    pub fn moves_up_to_twins<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        dominators: &Dominators<WORDS>,
    ) -> Vec<Move> {
        debug_assert!(position.offer.is_none());
        let live = position.live();
        let twins_of = |vertex: Vertex| {
            if !self.allows(Shortcuts::TWIN_MOVES) {
                Bits::one(vertex)
            } else if live.has(vertex) {
                Bits::of(dominators.of(vertex).iter().filter(|&other| dominators.dominates(vertex, other)))
            } else {
                position.free - live
            }
        };
        let leaders =
            Bits::<WORDS>::of(position.free.iter().filter(|&vertex| twins_of(vertex).first() == Some(vertex)));
        if !self.awaits_offer(position) || position.free.rest().is_empty() {
            return leaders.iter().map(Move::Take).collect();
        }
        make_room((leaders.len() as usize).pow(2) / 2, size_of::<Move>());
        let mut offers = Vec::new();
        for leader in leaders.iter() {
            pace::<WORDS>(leaders.len() as usize);
            let partners = leaders | Bits::of(twins_of(leader).rest().first());
            offers.extend(
                partners.iter().filter(|&other| other > leader).map(|other| Move::Offer(Offer::pair(leader, other))),
            );
        }
        offers
    }
}
