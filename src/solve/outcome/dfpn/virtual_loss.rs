//! Virtual loss, as in parallel tree search: a child that other threads are in looks harder than it is. Threads then
//! part ways where the choice is close, and stay together where it is clear.
//!
//! It changes only the order of the search, and nothing of it is stored.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::children::{Branch, Child};

const SLOTS: usize = 1 << 12;
/// The aversion of each side where winning and losing look equally hard. Proof numbers run far below disproof numbers.
const ATTACKER_AVERSION: f32 = 2.0;
const DEFENDER_AVERSION: f32 = 0.1;
const MAX_AVERSION: f32 = 2.0;

/// How much harder each thread in one of these children makes it look. If the mover is lost, all children are needed,
/// so threads should part. If he wins, one is enough, and the second best often has a far larger proof.
#[inline(always)]
pub fn aversion(children: &[Child], mover_attacks: bool) -> f32 {
    let easiest_win = children.iter().fold(f32::INFINITY, |least, child| least.min(child.numbers.to_win));
    let all_losses: f32 = children.iter().map(|child| child.numbers.to_lose).sum();
    let at_even_odds = if mover_attacks { ATTACKER_AVERSION } else { DEFENDER_AVERSION };
    (at_even_odds * (easiest_win / all_losses).sqrt()).min(MAX_AVERSION)
}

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

    #[inline(always)]
    pub fn threads_in(&self, place: u128, branch: Branch) -> u8 {
        self.slot(place, branch).load(Relaxed)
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
