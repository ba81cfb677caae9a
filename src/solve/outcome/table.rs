//! The transposition table, which all methods and threads share. Its size is bounded, and it keeps the entries
//! that took the most work.

use std::sync::Mutex;

use super::notes::News;
use super::status::{ProofNumbers, Status};
use crate::budget::{Budget, checkpoint, lock};

const ENTRIES_IN_A_BUCKET: usize = 4;
const STEPS_FOR_AN_ENTRY: u64 = 2;
const MAX_BYTES: usize = 1 << 30;

#[derive(Clone, Copy)]
pub struct Entry<const WORDS: usize> {
    /// A `u128` would be aligned to 16 bytes.
    pub key: [u64; 2],
    pub status: Status<WORDS>,
    /// The steps that the status cost. It is zero in an empty slot.
    pub work: u32,
}

// The number of entries that fit is what limits the hardest searches.
const _: () = assert!(size_of::<Entry<1>>() <= 40);

#[inline(always)]
fn halves(key: u128) -> [u64; 2] {
    [key as u64, (key >> 64) as u64]
}

fn whole([low, high]: [u64; 2]) -> u128 {
    u128::from(low) | u128::from(high) << 64
}

type Bucket<const WORDS: usize> = Mutex<[Entry<WORDS>; ENTRIES_IN_A_BUCKET]>;

#[derive(Default)]
pub struct Table<const WORDS: usize> {
    buckets: Vec<Bucket<WORDS>>,
    pub news: News<u128>,
}

impl<const WORDS: usize> Table<WORDS> {
    const EMPTY: Entry<WORDS> =
        Entry { key: [0; 2], status: Status::Open(ProofNumbers { proof: 1.0, disproof: 1.0 }), work: 0 };

    /// Grows to hold the results of so many steps, as far as the memory allows.
    pub fn grow_for(&mut self, steps: u64, budget: &Budget) {
        let most = MAX_BYTES.min(budget.memory().room() / 2) / size_of::<Bucket<WORDS>>();
        let buckets = ((steps / STEPS_FOR_AN_ENTRY) as usize / ENTRIES_IN_A_BUCKET).min(most).max(16);
        if buckets <= self.buckets.len() + self.buckets.len() / 4 {
            return;
        }
        let fresh = |_| {
            checkpoint(size_of::<Bucket<WORDS>>() / 8);
            Mutex::new([Self::EMPTY; ENTRIES_IN_A_BUCKET])
        };
        let old = std::mem::replace(&mut self.buckets, (0..buckets).map(fresh).collect());
        for entry in old.iter().flat_map(|bucket| *lock(bucket)).filter(|entry| entry.work > 0) {
            checkpoint(32);
            self.insert(entry);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.buckets[..])
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket<WORDS> {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn find(&self, key: u128) -> Option<Entry<WORDS>> {
        if self.buckets.is_empty() {
            return None;
        }
        let key = halves(key);
        lock(self.bucket(key[0])).iter().find(|entry| entry.key == key && entry.work > 0).copied()
    }

    #[inline(always)]
    pub fn store(&self, key: u128, status: Status<WORDS>, work: u64) {
        debug_assert!(!matches!(status, Status::Open(numbers) if !numbers.are_positive()));
        self.insert(Entry { key: halves(key), status, work: work.clamp(1, u32::MAX.into()) as u32 });
        self.news.offer(work, || key);
    }

    /// The entries that are worth a note and have changed since the last call.
    pub fn take_news(&self) -> Vec<Entry<WORDS>> {
        let mut keys = self.news.take();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().filter_map(|key| self.find(key)).collect()
    }

    /// Takes over another search's entry, unless it is open and this search has looked further.
    pub fn adopt(&self, entry: Entry<WORDS>) {
        checkpoint(32);
        let own = self.find(whole(entry.key));
        if matches!(entry.status, Status::Solved(_)) || own.is_none_or(|own| own.work < entry.work) {
            self.insert(entry);
        }
    }

    /// Replaces the entry of the same position, or else the cheapest of its bucket.
    #[inline(always)]
    fn insert(&self, entry: Entry<WORDS>) {
        let mut bucket = lock(self.bucket(entry.key[0]));
        let worth = |old: &&mut Entry<WORDS>| if old.key == entry.key { 0 } else { 1 + u64::from(old.work) };
        let Some(slot) = bucket.iter_mut().min_by_key(worth) else { return };
        // Another thread may have solved it meanwhile.
        let is_settled = slot.key == entry.key && matches!(slot.status, Status::Solved(_));
        if !is_settled {
            *slot = entry;
        }
    }
}
