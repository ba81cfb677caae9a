//! Domination: a vertex is not tried if another lies in every live edge through it.
//!
//! It is sound where an extra vertex never hurts. Swap the two vertices in any line of play: the side that now holds
//! the dominator blocks all that it blocked before, and completes all that it completed. The same swap
//! shows that Chooser does well to keep a dominator.
//!
//! Where edges lose, the swap favours the side that gets the dominated vertex, so there the dominator is not tried
//! (Gledel and Oijid, 2023). In particular, a dead vertex is the best move whenever there is one.

use super::Shortcuts;
use crate::model::bits::Bits;
use crate::model::{Offer, Vertex};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;

/// For each free vertex, the vertices that lie in every live edge through it, itself included. For a dead vertex
/// that is all free ones.
#[derive(Default)]
pub struct Dominators<const WORDS: usize>(Vec<Bits<WORDS>>);

impl<const WORDS: usize> Dominators<WORDS> {
    #[inline(always)]
    pub fn new(position: &Position<WORDS>) -> Self {
        let mut dominators = vec![position.free; position.free.end()];
        for edge in position.live_edges() {
            for vertex in edge.iter() {
                dominators[vertex as usize] = dominators[vertex as usize] & edge;
            }
        }
        Self(dominators)
    }

    #[inline(always)]
    pub fn of(&self, vertex: Vertex) -> Bits<WORDS> {
        debug_assert!(self.0[vertex as usize].has(vertex));
        self.0[vertex as usize]
    }

    /// Whether `one` lies in every live edge through `other`.
    #[inline(always)]
    pub fn dominates(&self, one: Vertex, other: Vertex) -> bool {
        self.0[other as usize].has(one)
    }

    /// The vertices that no other is at least as good as. Of vertices that dominate each other, the first stays.
    #[inline(always)]
    pub fn undominated(&self, free: Bits<WORDS>) -> Bits<WORDS> {
        let is_kept = |&vertex: &Vertex| {
            self.of(vertex).without(vertex).iter().all(|other| other > vertex && self.dominates(vertex, other))
        };
        Bits::of(free.iter().filter(is_kept))
    }

    /// The vertices that dominate no other. Of vertices that dominate each other, the first stays.
    #[inline(always)]
    pub fn undominating(&self, free: Bits<WORDS>) -> Bits<WORDS> {
        let mut kept = free;
        for vertex in free.iter() {
            if kept.has(vertex) {
                kept = (kept - self.of(vertex)).with(vertex);
            }
        }
        kept
    }
}

impl Goal {
    /// The vertices that are worth taking.
    #[inline(always)]
    pub fn undominated<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        dominators: &Dominators<WORDS>,
    ) -> Bits<WORDS> {
        if self.allows(Shortcuts::DOMINATION) {
            dominators.undominated(position.free)
        } else if self.allows(Shortcuts::REVERSE_DOMINATION) {
            dominators.undominating(position.free)
        } else {
            position.free
        }
    }

    /// The vertices of an open offer that are worth keeping.
    #[inline(always)]
    pub fn choices<const WORDS: usize>(&self, offer: Offer, dominators: &Dominators<WORDS>) -> Bits<WORDS> {
        match offer.as_pair() {
            [a, b] if self.allows(Shortcuts::CHOSEN_DOMINATION) && dominators.dominates(a, b) => Bits::one(a),
            [a, b] if self.allows(Shortcuts::CHOSEN_DOMINATION) && dominators.dominates(b, a) => Bits::one(b),
            pair => Bits::of(pair),
        }
    }
}
