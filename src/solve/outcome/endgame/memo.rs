//! The results of endgames. An entry is one word with its whole key, so threads share it without a lock, and no
//! position is ever taken for another.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, checkpoint};

const MAX_BYTES: usize = 1 << 29;

/// The first slot of each bucket keeps the greatest key, and the second the latest.
#[derive(Default)]
pub struct Memo(Vec<[AtomicU64; 2]>);

impl Memo {
    pub fn grow_to(&mut self, entries: u64, budget: &Budget) {
        let most = MAX_BYTES.min(budget.memory().room() / 4) / size_of::<[AtomicU64; 2]>();
        let buckets = (entries as usize / 2).min(most).max(16);
        if buckets <= 2 * self.0.len() {
            return;
        }
        let old = std::mem::replace(&mut self.0, (0..buckets).map(|_| Default::default()).collect());
        for entry in old.into_iter().flatten().map(AtomicU64::into_inner).filter(|&entry| entry != 0) {
            checkpoint(4);
            self.store(entry >> 1, entry & 1 == 1);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; 2] {
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.0[((u128::from(hash) * self.0.len() as u128) >> 64) as usize]
    }

    /// A key has 63 bits and is not zero.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<bool> {
        let mut entries = self.bucket(key).iter().map(|slot| slot.load(Relaxed));
        entries.find(|entry| entry >> 1 == key).map(|entry| entry & 1 == 1)
    }

    #[inline(always)]
    pub fn store(&self, key: u64, result: bool) {
        let ([greatest, latest], entry) = (self.bucket(key), key << 1 | u64::from(result));
        let old = greatest.load(Relaxed);
        greatest.store(old.max(entry), Relaxed);
        latest.store(old.min(entry), Relaxed);
    }
}
