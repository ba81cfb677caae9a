//! The constants that steer the search. They change its speed, never its result.
//!
//! `benches/tuner.rs` fits them by simultaneous perturbation (SPSA), and prints them in the form below.
//! `docs/measurements.md` lists the boards that each group was fitted on.

use crate::model::Convention;
use crate::solve::outcome::patterns::PatternStyle;
use crate::solve::outcome::shortcuts::PairingStyle;
use crate::solve::outcome::threats::SequenceEffort;

/// The features of a move, in order:
///
/// 1. the constant 1;
/// 2. the log of the potential of the winning sets after it;
/// 3. how far its merit falls short of the best;
/// 4. the log of the number of moves;
/// 5. the log of the number of winning sets;
/// 6. whether it makes a threat;
/// 7. whether the defender is pressed;
/// 8. the log of the potential of the opponent sets after it.
pub const FEATURES: usize = 8;

/// How one side's moves are judged.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// What crossing edges add to a vertex's merit.
    pub crossing: f32,
    /// What the opponent sets add to it.
    pub opponent: f32,
    /// The share of its siblings' work that a child does not repeat.
    pub overlap: f32,
    /// A child is searched until it looks this many times as hard as the next.
    pub one_plus_epsilon: f32,
    /// The log of the work to prove a move is the sum of its features times these.
    pub proof: [f32; FEATURES],
    pub disproof: [f32; FEATURES],
}

#[derive(Clone, Copy, Debug)]
pub struct Heuristic {
    /// Each vertex that an edge lacks divides its weight by this.
    pub decay: f32,
    pub pairings: PairingStyle,
    pub patterns: PatternStyle,
    pub sequences: SequenceEffort,
    /// In an endgame, a threat counts as so many edges.
    pub endgame_threat: f32,
    pub attacker: Weights,
    pub defender: Weights,
}

impl Heuristic {
    /// Larger edges weigh as much as the last of so many sizes.
    pub const SIZES: usize = 48;

    /// Any heuristic is sound, so a convention without one of its own gets the general one.
    pub fn of(convention: &Convention) -> Self {
        match convention {
            Convention::MakerBreaker { bias: [1, 1] } => MAKER_BREAKER,
            Convention::Strong | Convention::Race { .. } => STRONG,
            _ => GENERAL,
        }
    }

    #[inline(always)]
    pub fn weights(&self, mover_attacks: bool) -> &Weights {
        if mover_attacks { &self.attacker } else { &self.defender }
    }

    /// What an edge weighs, by the number of vertices that it lacks. One that lacks three always weighs 1/8.
    pub fn weight_by_size(&self) -> [f32; Self::SIZES] {
        let mut weight = self.decay * self.decay * self.decay * self.decay / 8.0;
        std::array::from_fn(|_| {
            weight /= self.decay;
            weight
        })
    }
}

const MAKER_BREAKER: Heuristic = Heuristic {
    decay: 1.75,
    pairings: PairingStyle { steps: 30.0, patience: 10000.0, served: 16.0, habit: 16.0, trouble: 6.0 },
    patterns: PatternStyle {
        decay: 2.71,
        opposing: 0.26,
        gap: 2.89,
        rank: 1.24,
        refund: 0.73,
        ripe: 2.05,
        unripe: 3.87,
        pass: 4.28,
        step: 3.35,
    },
    sequences: SequenceEffort { steps: 187, free_threats: 2, is_thorough: false },
    endgame_threat: 12.0,
    attacker: Weights {
        crossing: -0.58,
        opponent: 0.43,
        overlap: 0.33,
        one_plus_epsilon: 1.43,
        proof: [2.21, -3.94, 8.39, 0.34, 1.88, 1.68, -0.03, 0.98],
        disproof: [0.54, 3.35, -3.81, 0.15, 0.98, -0.61, -1.48, -0.05],
    },
    defender: Weights {
        crossing: 0.79,
        opponent: 0.79,
        overlap: 0.28,
        one_plus_epsilon: 1.3,
        proof: [-0.03, -1.52, -4.39, 0.59, 1.12, -0.4, -1.63, 0.17],
        disproof: [1.49, 0.97, 7.08, 0.92, 0.34, 0.04, 0.86, 0.82],
    },
};

const STRONG: Heuristic = Heuristic {
    decay: 2.05,
    pairings: PairingStyle { steps: 20.0, patience: 500.0, served: 16.0, habit: 16.0, trouble: 6.0 },
    patterns: PatternStyle {
        decay: 4.25,
        opposing: 0.26,
        gap: 3.13,
        rank: 1.12,
        refund: 0.66,
        ripe: 1.54,
        unripe: 3.23,
        pass: 3.76,
        step: 2.54,
    },
    sequences: SequenceEffort { steps: 376, free_threats: 8, is_thorough: true },
    endgame_threat: 12.0,
    attacker: Weights {
        crossing: 0.44,
        opponent: 0.65,
        overlap: 0.61,
        one_plus_epsilon: 1.56,
        proof: [2.16, -2.94, 4.02, 0.34, 0.17, 1.42, 0.34, 0.58],
        disproof: [-0.29, 2.11, -2.63, -0.48, 0.64, 0.94, 0.19, -0.92],
    },
    defender: Weights {
        crossing: 0.31,
        opponent: 0.62,
        overlap: 0.58,
        one_plus_epsilon: 1.54,
        proof: [0.14, -2.15, -0.1, 0.31, 1.03, 1.23, -0.49, -0.23],
        disproof: [0.8, 3.38, 6.44, 0.63, 0.79, -0.34, -0.75, -0.62],
    },
};

const GENERAL: Heuristic = Heuristic {
    decay: 2.0,
    pairings: PairingStyle { steps: 20.0, patience: 500.0, served: 16.0, habit: 16.0, trouble: 6.0 },
    patterns: MAKER_BREAKER.patterns,
    sequences: SequenceEffort { steps: 60, free_threats: 1, is_thorough: false },
    endgame_threat: 12.0,
    attacker: Weights {
        crossing: 0.0,
        opponent: 0.5,
        overlap: 0.5,
        one_plus_epsilon: 2.0,
        proof: [2.0, -2.0, 5.0, 0.5, 0.5, 0.0, 0.0, 0.0],
        disproof: [0.0, 2.0, -3.0, 0.0, 0.5, 0.0, 0.0, 0.0],
    },
    defender: Weights {
        crossing: 0.0,
        opponent: 0.5,
        overlap: 0.5,
        one_plus_epsilon: 2.0,
        proof: [0.0, -2.0, -3.0, 0.0, 0.5, 0.0, 0.0, 0.0],
        disproof: [2.0, 2.0, 5.0, 0.5, 0.5, 0.0, 0.0, 0.0],
    },
};
