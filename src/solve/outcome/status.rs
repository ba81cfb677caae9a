//! What is known of a position: who gets his way and why, or how hard that looks to find out.

use serde::{Deserialize, Serialize};

use crate::model::bits::Bits;
use crate::model::{Move, Offer, Vertex};

#[derive(Clone, Copy, Debug)]
pub enum Status<const WORDS: usize> {
    Open(ProofNumbers),
    Solved(Solution<WORDS>),
}

/// The estimated work to prove that the attacker wins, and that he does not. Both are positive.
#[derive(Clone, Copy, Debug)]
pub struct ProofNumbers {
    pub proof: f32,
    pub disproof: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Solution<const WORDS: usize> {
    /// The attacker wins, and the win depends only on the vertices of `zone`.
    Proved { zone: Bits<WORDS>, by: Reason },
    /// The defender wins, even if the attacker holds every vertex outside `zone`.
    Disproved { zone: Bits<WORDS>, by: Reason },
}

/// The first step of the argument that solves a position. State folders store it, so no variant changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Play has stopped, or the builder has no winning set left.
    Ended,
    /// The mover gets his way with this move.
    Move(ShortMove),
    /// The mover gets his way by a sequence of threats, which starts with this move.
    ThreatSequence(ShortMove),
    /// The attacker wins by a pattern, which starts with this move.
    Pattern(ShortMove),
    /// The mover cannot meet all the threats against him.
    UnmetThreats,
    /// Each move fails, or stands for one that does.
    AllMoves,
    Pairing,
    Potential,
    /// The defender gets his way even without edges of his own.
    WeakGame,
}

/// A move in half the room, so that a reason fits into the padding of a table entry. A vertex that is taken is
/// written twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShortMove([u16; 2]);

impl ProofNumbers {
    #[inline(always)]
    pub fn reach(self, thresholds: Self) -> bool {
        self.proof >= thresholds.proof || self.disproof >= thresholds.disproof
    }

    pub fn are_positive(self) -> bool {
        self.proof > 0.0 && self.disproof > 0.0
    }
}

impl<const WORDS: usize> Status<WORDS> {
    pub fn solution(self) -> Option<Solution<WORDS>> {
        match self {
            Self::Open(_) => None,
            Self::Solved(solution) => Some(solution),
        }
    }
}

impl<const WORDS: usize> Solution<WORDS> {
    pub fn attacker_wins(&self) -> bool {
        matches!(self, Self::Proved { .. })
    }

    pub fn zone(&self) -> Bits<WORDS> {
        let (Self::Proved { zone, .. } | Self::Disproved { zone, .. }) = self;
        *zone
    }

    pub fn reason(&self) -> Reason {
        let (Self::Proved { by, .. } | Self::Disproved { by, .. }) = self;
        *by
    }

    /// The move with which the mover gets his way, if the argument starts with one.
    pub fn winning_move(&self) -> Option<Move> {
        match self.reason() {
            Reason::Move(chosen) | Reason::ThreatSequence(chosen) | Reason::Pattern(chosen) => Some(chosen.into()),
            Reason::Ended
            | Reason::UnmetThreats
            | Reason::AllMoves
            | Reason::Pairing
            | Reason::Potential
            | Reason::WeakGame => None,
        }
    }
}

impl ShortMove {
    #[inline(always)]
    pub fn take(vertex: Vertex) -> Self {
        Move::Take(vertex).into()
    }
}

impl From<Move> for ShortMove {
    #[inline(always)]
    fn from(chosen: Move) -> Self {
        let vertices = match chosen {
            Move::Take(vertex) => [vertex; 2],
            Move::Offer(offer) => offer.as_pair(),
        };
        Self(vertices.map(|vertex| u16::try_from(vertex).expect("the engine takes no board that large")))
    }
}

impl From<ShortMove> for Move {
    fn from(ShortMove(vertices): ShortMove) -> Self {
        let [a, b] = vertices.map(Vertex::from);
        if a == b { Self::Take(a) } else { Self::Offer(Offer::pair(a, b)) }
    }
}
