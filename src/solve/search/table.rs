//! What has been proved about positions, in bounded memory, for any number of threads.
//!
//! Keys are kept in full, so a lookup never mistakes one position for another. A table that may not grow forgets
//! the entries that took the least work, which costs time and changes no result.

use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::heaps::{Heap, Heaps};
use crate::budget::{Budget, lock};
use crate::model::short::ShortGame;
use crate::model::{HashIndex, Value};
use crate::solve::rules::Wholes;

const SHARDS: usize = 16;
/// A record starts with the length of its key, its two numbers, and the logarithm of the work behind it.
const HEADER: usize = 13;
const NUMBERS_AT: usize = 4;
const EFFORT_AT: usize = 12;
/// Records are found by 32-bit offsets.
const LARGEST_SHARD: usize = 1 << 31;
const SMALLEST_SHARD: usize = 1 << 8;
/// The index takes up to so many bytes for each record.
const INDEX_BYTES: usize = 20;

/// Two numbers, whose meaning is up to the search.
pub type Entry = [i32; 2];

/// Stands for a number that is not known.
pub const UNKNOWN: i32 = i32::MIN;

#[derive(Default)]
pub struct Table {
    shards: [Mutex<Shard>; SHARDS],
    pub(super) heaps: Heaps,
    /// The parts of positions that keys name by number, and the short games that entries do.
    wholes: Mutex<Wholes>,
    /// The scores that are too large for an entry, or no integers.
    pub(super) scores: Mutex<Wholes>,
    bytes: AtomicUsize,
    /// A bound on the bytes, beside the one that the memory limit sets.
    most_bytes: Option<usize>,
    /// Whether some play has ended with a winner or a draw, and not in a number.
    pub has_winners: AtomicBool,
}

#[derive(Default)]
struct Shard {
    index: HashIndex,
    records: Vec<u8>,
    count: usize,
}

#[inline]
fn hash_of(key: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(key)
}

impl Table {
    #[cfg(test)]
    pub fn of_at_most(bytes: usize) -> Self {
        Self { most_bytes: Some(bytes), ..Self::default() }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline]
    fn shard(&self, hash: u64) -> &Mutex<Shard> {
        &self.shards[(hash >> 40) as usize % SHARDS]
    }

    #[inline]
    pub(super) fn get(&self, key: &[u8]) -> Option<Entry> {
        let hash = hash_of(key);
        let shard = lock(self.shard(hash));
        let start = shard.find(hash, key)?;
        Some([0, 4].map(|offset| shard.word(start + NUMBERS_AT + offset).cast_signed()))
    }

    /// Records the numbers that are known, and that it took `work` to find them.
    pub(super) fn put(&self, key: &[u8], entry: Entry, work: u64, budget: &Budget) {
        let hash = hash_of(key);
        let shard = &mut *lock(self.shard(hash));
        let start = shard.find(hash, key).unwrap_or_else(|| {
            if shard.records.len() + HEADER + key.len() > shard.records.capacity() {
                self.make_room(shard, budget);
            }
            shard.append(hash, key)
        });
        for (number, at) in entry.into_iter().zip([start + NUMBERS_AT, start + NUMBERS_AT + 4]) {
            if number != UNKNOWN {
                shard.records[at..at + 4].copy_from_slice(&number.to_le_bytes());
            }
        }
        let effort = &mut shard.records[start + EFFORT_AT];
        *effort = (*effort).max(work.max(1).ilog2() as u8);
    }

    pub(super) fn put_heap(&self, heap: Heap, value: u32) {
        self.bytes.fetch_add(self.heaps.put(heap, value), Relaxed);
    }

    #[cold]
    fn make_room(&self, shard: &mut Shard, budget: &Budget) {
        let capacity = shard.records.capacity();
        if capacity >= SMALLEST_SHARD && (capacity >= LARGEST_SHARD || !self.may_grow(budget)) {
            return shard.evict();
        }
        let added = (capacity / 2).max(SMALLEST_SHARD);
        shard.records.reserve_exact(capacity + added - shard.records.len());
        let records = added * shard.count / shard.records.len().max(1);
        self.bytes.fetch_add(added + INDEX_BYTES * records, Relaxed);
    }

    /// A small table may always grow. A larger one takes up to a third of the memory limit, if others leave as much.
    fn may_grow(&self, budget: &Budget) -> bool {
        let (bytes, memory) = (self.bytes(), budget.memory());
        let has_room = |limit: usize| bytes < limit / 32 || (bytes < limit / 3 && memory.room() > limit / 3);
        self.most_bytes.is_none_or(|most| bytes < most) && memory.limit().is_none_or(has_room)
    }

    /// The number by which keys name a large or unusual part of a position.
    pub(super) fn number_of(&self, whole: &Value, budget: &Budget) -> u64 {
        let mut wholes = lock(&self.wholes);
        let before = wholes.bytes();
        if before > self.bytes() / 2 && !self.may_grow(budget) {
            wholes.forget();
        }
        let number = wholes.number(whole);
        self.bytes.fetch_add(wholes.bytes().wrapping_sub(before), Relaxed);
        number
    }

    /// The short game that [`Self::number_of`] gave this number, unless it has been forgotten.
    #[inline]
    pub(super) fn short_game(&self, number: u64) -> Option<ShortGame> {
        ShortGame::of(lock(&self.wholes).find(number)?)?.ok()
    }
}

impl Shard {
    #[inline]
    fn word(&self, at: usize) -> u32 {
        self.records[at..].first_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    #[inline]
    fn key(&self, start: usize) -> &[u8] {
        &self.records[start + HEADER..][..self.word(start) as usize]
    }

    #[inline]
    fn find(&self, hash: u64, key: &[u8]) -> Option<usize> {
        self.index.find(hash, |start| self.key(start) == key).map(|start| start as usize)
    }

    /// Adds a record in which nothing is known, and returns its start.
    fn append(&mut self, hash: u64, key: &[u8]) -> usize {
        let start = self.records.len();
        for word in [key.len() as u32, UNKNOWN.cast_unsigned(), UNKNOWN.cast_unsigned()] {
            self.records.extend_from_slice(&word.to_le_bytes());
        }
        self.records.push(0);
        self.records.extend_from_slice(key);
        self.index.insert(hash, start as u32);
        self.count += 1;
        start
    }

    /// Frees half of the bytes: the records of the least effort, and of those the oldest.
    fn evict(&mut self) {
        let mut to_free = self.bytes_to_free();
        let (mut start, mut kept) = (0, 0);
        self.index.clear();
        while start < self.records.len() {
            let size = HEADER + self.key(start).len();
            let quota = &mut to_free[usize::from(self.records[start + EFFORT_AT])];
            if *quota > 0 {
                *quota = quota.saturating_sub(size);
                self.count -= 1;
            } else {
                self.index.insert(hash_of(self.key(start)), kept as u32);
                self.records.copy_within(start..start + size, kept);
                kept += size;
            }
            start += size;
        }
        self.records.truncate(kept);
    }

    /// For each effort, how many bytes of such records are in the cheaper half.
    fn bytes_to_free(&self) -> [usize; 64] {
        let (mut bytes, mut start) = ([0; 64], 0);
        while start < self.records.len() {
            let size = HEADER + self.key(start).len();
            bytes[usize::from(self.records[start + EFFORT_AT])] += size;
            start += size;
        }
        let mut left = self.records.len().div_ceil(2);
        bytes.map(|of_this_effort| {
            let freed = of_this_effort.min(left);
            left -= freed;
            freed
        })
    }
}
