//! What a cache has learnt since the latest page of notes.

use std::sync::Mutex;

use crate::budget::lock;

pub struct News<T> {
    /// Nothing is collected without it.
    pub least_work: Option<u64>,
    items: Mutex<Vec<T>>,
}

impl<T> Default for News<T> {
    fn default() -> Self {
        Self { least_work: None, items: Mutex::default() }
    }
}

impl<T> News<T> {
    /// Collects an item if its `work` is worth a note.
    #[inline(always)]
    pub fn offer(&self, work: u64, item: impl FnOnce() -> T) {
        if self.least_work.is_some_and(|least| work >= least) {
            lock(&self.items).push(item());
        }
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut lock(&self.items))
    }
}
