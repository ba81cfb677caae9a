//! Where the search for patterns has found nothing, and where its threads are now.
//!
//! Positions are told apart by a short hash. A collision can hide a win from this search, and never makes one up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, checkpoint};
use crate::solve::outcome::notes::News;

const MAX_BYTES: usize = 256 << 20;
/// The low bits of an entry hold an allowance, in sixteenths, and the others a part of the hash.
const ALLOWANCE: u64 = 0xffff;
const PARTS: f32 = 16.0;
pub const MAX_ALLOWANCE: f32 = ALLOWANCE as f32 / PARTS;
const BUSY_SLOTS: usize = 1 << 10;

/// The greatest allowance with which each position has failed. The latest position gets the slot.
#[derive(Default)]
pub struct Failures {
    slots: Vec<AtomicU64>,
    pub news: News<u64>,
}

impl Failures {
    /// Grows to hold about so many positions, as far as the memory allows.
    pub fn grow_to(&mut self, positions: u64, budget: &Budget) {
        let most = MAX_BYTES.min(budget.memory().room() / 8) / size_of::<AtomicU64>();
        let slots = (positions as usize).min(most).max(64);
        if slots < 2 * self.slots.len() {
            return;
        }
        let old = std::mem::replace(&mut self.slots, (0..slots).map(|_| AtomicU64::new(0)).collect());
        for entry in old.into_iter().map(AtomicU64::into_inner) {
            checkpoint(1);
            self.slot(entry).store(entry, Relaxed);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.slots[((u128::from(hash & !ALLOWANCE) * self.slots.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn has_failed(&self, hash: u64, allowance: f32) -> bool {
        let entry = self.slot(hash).load(Relaxed);
        entry & !ALLOWANCE == hash & !ALLOWANCE && entry & ALLOWANCE >= (allowance * PARTS) as u64
    }

    /// Notes a failure that took so much `work`.
    #[inline(always)]
    pub fn add(&self, hash: u64, allowance: f32, work: u64) {
        let entry = hash & !ALLOWANCE | ((allowance * PARTS) as u64).min(ALLOWANCE);
        self.slot(hash).store(entry, Relaxed);
        self.news.offer(work, || entry);
    }

    /// Takes over another search's entry, unless the position has failed here with a greater allowance.
    pub fn adopt(&self, entry: u64) {
        if !self.has_failed(entry, (entry & ALLOWANCE) as f32 / PARTS) {
            self.slot(entry).store(entry, Relaxed);
        }
    }
}

/// The positions that some thread is searching. The others put them off, as in Weill's ABDADA (1996).
pub struct Busy([AtomicU64; BUSY_SLOTS]);

impl Busy {
    pub fn new() -> Self {
        Self([const { AtomicU64::new(0) }; BUSY_SLOTS])
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[hash as usize % BUSY_SLOTS]
    }

    #[inline(always)]
    pub fn has(&self, hash: u64) -> bool {
        self.slot(hash).load(Relaxed) == hash
    }

    #[inline(always)]
    pub fn enter(&self, hash: u64) {
        self.slot(hash).store(hash, Relaxed);
    }

    #[inline(always)]
    pub fn leave(&self, hash: u64) {
        self.slot(hash).store(0, Relaxed);
    }
}
