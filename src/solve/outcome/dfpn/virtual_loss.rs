//! Virtual loss, as in parallel tree search: a child that other threads are in looks harder than it is. Threads then
//! part ways where the choice is close, and stay together where it is clear. The first thread takes no notice, so that
//! it always makes the choices of a search without helpers.
//!
//! It changes only the order of the search, and nothing of it is stored.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::children::{Branch, Child};

const SLOTS: usize = 1 << 12;
/// How much harder each thread in a child makes it look, if the mover seems lost. All children are needed then.
const LOSER_AVERSION: f32 = 2.0;
/// The same for a defender who may hold. An attacker who may win has no aversion, since his second-best move often
/// leads to a far larger proof.
const DEFENDER_AVERSION: f32 = 0.8;

/// How much harder each thread in one of these children makes it look.
#[inline(always)]
pub fn aversion(children: &[Child], mover_attacks: bool) -> f32 {
    let easiest_win = children.iter().fold(f32::INFINITY, |least, child| least.min(child.numbers.to_win));
    let all_losses: f32 = children.iter().map(|child| child.numbers.to_lose).sum();
    if all_losses < 2.0 * easiest_win {
        LOSER_AVERSION
    } else if mover_attacks {
        0.0
    } else {
        DEFENDER_AVERSION
    }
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
