//! What is left of a board: the vertices that each live edge still lacks.
//!
//! Nothing else bears on the rest of the play, so positions that differ only in dead vertices are one.

use crate::model::Offer;
use crate::model::bits::Bits;

/// As a limit on the moves: none.
pub const UNLIMITED: u32 = u32::MAX;

#[derive(Clone)]
pub struct Position<const WORDS: usize> {
    /// The builder's edges that the other side has not touched. The attacker wins if one of them is completed first.
    pub winning_sets: Vec<Bits<WORDS>>,
    /// The same for the other side. Completing one of them ends the game against the attacker.
    pub opponent_sets: Vec<Bits<WORDS>>,
    pub free: Bits<WORDS>,
    /// By side. Only symmetries look at this.
    pub held: [Bits<WORDS>; 2],
    /// Two biases can add up to more than 32 bits.
    pub clock: usize,
    pub offer: Option<Offer>,
    /// The moves that may still be made.
    pub limit: u32,
    /// Whether the attacker has won, once an edge is complete.
    pub over: Option<bool>,
}

impl<const WORDS: usize> Position<WORDS> {
    #[inline(always)]
    pub fn live_edges(&self) -> impl Iterator<Item = Bits<WORDS>> {
        self.winning_sets.iter().chain(&self.opponent_sets).copied()
    }

    /// The vertices in some live edge.
    #[inline(always)]
    pub fn live(&self) -> Bits<WORDS> {
        self.live_edges().fold(Bits::EMPTY, |all, edge| all | edge)
    }

    #[inline(always)]
    pub fn offered(&self) -> Bits<WORDS> {
        self.offer.map_or(Bits::EMPTY, |offer| Bits::of(offer.vertices()))
    }

    /// The game's `key`, told apart by its free vertices too. Whatever lists moves is kept under this, since equal
    /// games can differ in which dead vertices are free.
    #[inline(always)]
    pub fn place(&self, key: u128) -> u128 {
        key.wrapping_add(self.free.scrambled(1))
    }

    /// The same position with only the winning sets inside a zone.
    pub fn within(&self, zone: Bits<WORDS>) -> Self {
        debug_assert!(self.opponent_sets.is_empty());
        let winning_sets: Vec<_> = self.winning_sets.iter().copied().filter(|edge| edge.is_within(zone)).collect();
        Self { free: Bits::union_of(&winning_sets), winning_sets, ..self.clone() }
    }

    /// The invariant of every position.
    pub fn is_consistent(&self) -> bool {
        (self.live() | self.offered()).is_within(self.free) && !self.free.meets(self.held[0] | self.held[1])
    }
}
