//! The constants that steer the search for patterns. They change what it finds and how soon, never what is true.
//!
//! The search has an allowance, and each move of the attacker's costs some of it: one for the move that looks best,
//! and more for any other.

use crate::solve::outcome::logarithm::{exp2, log2};

#[derive(Clone, Copy, Debug)]
pub struct PatternStyle {
    /// Each vertex that an edge lacks divides its weight by this. An edge that lacks two weighs one.
    pub decay: f32,
    /// What the defender's edges add to the weight of a vertex.
    pub opposing: f32,
    /// The cost of a move that weighs half as much as the best.
    pub gap: f32,
    /// The cost of each doubling of a move's rank.
    pub rank: f32,
    /// What the attacker gets back if the defence is forced.
    pub refund: f32,
    /// A move of this weight needs no allowance beyond its cost.
    pub ripe: f32,
    /// The allowance that each halving of that weight needs.
    pub unripe: f32,
    /// Against a pass, the attacker must win with this much less.
    pub pass: f32,
    /// The allowance grows by this from one try to the next.
    pub step: f32,
}

impl PatternStyle {
    /// No lighter move is within the allowance.
    #[inline(always)]
    pub fn least_weight(&self, allowance: f32) -> f32 {
        exp2(log2(self.ripe) - (allowance - 1.0) / self.unripe)
    }

    /// What an edge weighs by the number of vertices that it lacks. Those far longer than the `shortest` weigh
    /// nothing, which spares most of the work on a board with many long edges.
    pub fn weight_by_lack(&self, shortest: u32, allowance: f32) -> [f32; 256] {
        let horizon = shortest.max(4) as usize + 1 + (allowance / 12.0) as usize;
        let mut weight = self.decay * self.decay * self.decay;
        std::array::from_fn(|lacks| {
            weight /= self.decay;
            if lacks <= horizon { weight } else { 0.0 }
        })
    }
}
