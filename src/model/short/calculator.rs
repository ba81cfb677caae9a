//! What one thread remembers of its comparisons and sums, in bounded memory.

use std::cell::Cell;
use std::hash::Hash;

use hashbrown::HashMap;

use super::{Dyadic, ShortGame};
use crate::budget::{Budget, checkpoint, in_force};

/// A cache takes at most this part of the memory limit on all threads together, and at most so many bytes.
const MEMORY_SHARE: usize = 8;
const MOST_BYTES: usize = 1 << 30;
/// Below this size it may always grow.
const FEW_BYTES: usize = 1 << 16;

thread_local! {
    static IDLE: Cell<Option<Box<Calculator>>> = const { Cell::new(None) };
}

/// Shapes are named by their identities.
#[derive(Default)]
pub struct Calculator {
    /// Whether one shape is at most another plus a number.
    pub(super) comparisons: Cache<(i64, i64, Dyadic), bool>,
    pub(super) sums: Cache<(i64, i64), ShortGame>,
    pub(super) negatives: Cache<i64, ShortGame>,
    steps: u64,
}

impl Calculator {
    /// Runs work with this thread's calculator. If a limit ends the work, all that it remembered is freed.
    pub fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut calculator = IDLE.take().unwrap_or_default();
        let result = work(&mut calculator);
        IDLE.set(Some(calculator));
        result
    }

    /// Frees what this thread remembers.
    pub fn forget() {
        IDLE.take();
    }

    /// A measure of all the work that it has done.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts a step, which takes about as long as making a move.
    #[inline]
    pub fn step(&mut self) {
        self.steps += 1;
        checkpoint(16);
    }
}

/// A map that starts again when it may not grow.
pub(super) struct Cache<K, V>(HashMap<K, V>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).cloned()
    }

    #[inline]
    pub fn insert(&mut self, key: K, value: V) {
        if self.0.len() == self.0.capacity() && !may_grow_to(2 * self.0.allocation_size()) {
            self.0.clear();
        }
        self.0.insert(key, value);
    }
}

/// A sum keeps its result alive, which the size of the cache does not show. So the memory must have room too.
#[cold]
fn may_grow_to(bytes: usize) -> bool {
    let has_room = |budget: Budget| {
        let memory = budget.memory();
        memory.limit().is_none_or(|limit| bytes < limit / MEMORY_SHARE / budget.threads() && memory.room() > limit / 3)
    };
    bytes < FEW_BYTES || (bytes < MOST_BYTES && in_force().is_none_or(has_room))
}
