//! The top-level statements that were parsed before. From one keystroke to the next, only one of them changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::pairs::Pairs;
use super::{Parsed, Span, on_a_parsing_stack, pairs_of};
use crate::budget::Budget;

/// Past so many bytes of text, all is forgotten.
const MOST_BYTES: usize = 2 << 20;
/// Less new text than this is not worth a thread.
const BYTES_FOR_A_THREAD: usize = 8 << 10;

#[derive(Default)]
pub struct Memory {
    known: HashMap<Box<str>, Arc<Pairs>>,
    bytes: usize,
    /// Its threads share the parsing of a large new text.
    budget: Budget,
}

impl Memory {
    pub fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    /// The pairs of each part of a text.
    pub(super) fn pairs_of(&mut self, parts: &[Span]) -> Vec<Parsed<Arc<Pairs>>> {
        if self.bytes > MOST_BYTES {
            (self.known, self.bytes) = Default::default();
        }
        let mut results: Vec<_> = parts.iter().map(|part| self.known.get(part.text()).cloned().map(Ok)).collect();
        let new: Vec<usize> = (0..parts.len()).filter(|&index| results[index].is_none()).collect();
        for (index, result) in self.parse_some(parts, &new) {
            if let Ok(pairs) = &result {
                self.known.insert(parts[index].text().into(), pairs.clone());
                self.bytes += parts[index].bytes.len();
            }
            results[index] = Some(result);
        }
        results.into_iter().flatten().collect()
    }

    fn parse_some(&self, parts: &[Span], chosen: &[usize]) -> Vec<(usize, Parsed<Arc<Pairs>>)> {
        let lengths = || chosen.iter().map(|&index| parts[index].bytes.len());
        let (longest, taken) = (lengths().max().unwrap_or(0), AtomicUsize::new(0));
        let threads = self.budget.threads().min(lengths().sum::<usize>() / BYTES_FOR_A_THREAD);
        let parse_the_next = || {
            let index = *chosen.get(taken.fetch_add(1, Relaxed))?;
            Some((index, pairs_of(&parts[index]).map(Arc::new)))
        };
        let share = |_| on_a_parsing_stack(longest, || std::iter::from_fn(parse_the_next).collect::<Vec<_>>());
        self.budget.with_threads(threads).on_all_threads(share).into_iter().flatten().collect()
    }
}
