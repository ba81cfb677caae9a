//! Virtual loss, as in parallel tree search: a child that other threads are in looks harder than it is. Threads then
//! part ways where the choice is close, and stay together where it is clear.
//!
//! It changes only the order of the search, and nothing of it is stored.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::children::Branch;

const SLOTS: usize = 1 << 12;
/// How much harder each thread in a child makes it look.
const ATTACKER_AVERSION: f32 = 0.3;
const DEFENDER_AVERSION: f32 = 0.5;

/// A count of threads for each hash of a position and a child. A collision only misleads a choice.
pub struct VirtualLoss([AtomicU8; SLOTS]);

impl VirtualLoss {
    pub fn new() -> Self {
        Self([const { AtomicU8::new(0) }; SLOTS])
    }

    #[inline(always)]
    fn slot(&self, place: u128, branch: Branch) -> &AtomicU8 {
        &self.0[branch.hash(place) as usize % SLOTS]
    }

    /// What the mover's work to win in a child is multiplied by.
    #[inline(always)]
    pub fn factor(&self, place: u128, branch: Branch, mover_attacks: bool) -> f32 {
        let aversion = if mover_attacks { ATTACKER_AVERSION } else { DEFENDER_AVERSION };
        1.0 + aversion * f32::from(self.slot(place, branch).load(Relaxed))
    }

    #[inline(always)]
    pub fn enter(&self, place: u128, branch: Branch) {
        self.slot(place, branch).fetch_add(1, Relaxed);
    }

    #[inline(always)]
    pub fn leave(&self, place: u128, branch: Branch) {
        self.slot(place, branch).fetch_sub(1, Relaxed);
    }
}
