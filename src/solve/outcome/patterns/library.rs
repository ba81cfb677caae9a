//! The patterns found so far, indexed by their stones. All threads and both methods look them up here.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use smallvec::SmallVec;

use super::board::Board;
use super::pattern::{Case, Holdings, Pattern};
use crate::model::Vertex;
use crate::model::bits::Bits;
use crate::solve::outcome::notes::News;

/// Looking at so many zones takes about as long as a step.
const LOOKS_IN_A_STEP: u64 = 512;
/// So many images of any pattern are stored. Each further one must be paid for by a step of its search.
const FREE_IMAGES: u64 = 8;

pub struct Library<const WORDS: usize> {
    pub board: Board<WORDS>,
    /// A trie for each least stone, and a last one for the patterns without stones. Threads seldom wait for the same.
    tries: Vec<RwLock<Trie<WORDS>>>,
    bytes: AtomicUsize,
    pub news: News<Arc<Pattern<WORDS>>>,
}

/// The path to a pattern spells its other stones in order. The root comes first.
#[derive(Default)]
struct Trie<const WORDS: usize>(Vec<TrieNode<WORDS>>);

#[derive(Default)]
struct TrieNode<const WORDS: usize> {
    children: SmallVec<[(Vertex, u32); 2]>,
    /// Each with a copy of its zone, which rules most out without a look at the pattern.
    patterns: Vec<(Bits<WORDS>, Arc<Pattern<WORDS>>)>,
}

impl<const WORDS: usize> Library<WORDS> {
    pub fn new(board: Board<WORDS>) -> Self {
        let tries = (0..=board.vertices.end()).map(|_| RwLock::default()).collect();
        Self { board, tries, bytes: AtomicUsize::new(0), news: News::default() }
    }

    fn add(&self, pattern: Arc<Pattern<WORDS>>) {
        self.bytes.fetch_add(pattern.bytes() + 3 * size_of::<TrieNode<WORDS>>(), Relaxed);
        let least = pattern.stones.first().map_or(self.tries.len() - 1, |stone| stone as usize);
        self.tries[least].write().unwrap_or_else(PoisonError::into_inner).add(pattern);
    }

    /// Adds a pattern that took so much `work` to find, and its images under the symmetries if they take less to store.
    pub fn add_with_images(&self, pattern: &Arc<Pattern<WORDS>>, work: u64) {
        self.add(pattern.clone());
        if work.saturating_add(FREE_IMAGES) < self.board.symmetries.len() as u64 {
            return;
        }
        for symmetry in 0..self.board.symmetries.len() {
            let image = Pattern::image(pattern, symmetry, &self.board);
            if (image.stones, image.zone) != (pattern.stones, pattern.zone) {
                self.add(Arc::new(image));
            }
        }
    }

    /// A pattern that holds. A long look adds to the `work`.
    #[inline(always)]
    pub fn find(&self, at: &Holdings<WORDS>, work: &mut u64) -> Option<Case<WORDS>> {
        self.each_holding(at, work, Break).break_value()
    }

    /// Every pattern that holds.
    #[inline(always)]
    pub fn find_all(&self, at: &Holdings<WORDS>, work: &mut u64) -> Vec<Case<WORDS>> {
        let mut cases = Vec::new();
        let _: ControlFlow<()> = self.each_holding(at, work, |case| {
            cases.push(case);
            Continue(())
        });
        cases
    }

    #[inline(always)]
    fn each_holding<T>(
        &self,
        at: &Holdings<WORDS>,
        work: &mut u64,
        mut visit: impl FnMut(Case<WORDS>) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (usable, mut stack, mut looks) = (at.attacker | at.free, SmallVec::<[u32; 32]>::new(), 0);
        let mut lacks = None;
        for least in [self.tries.len() - 1].into_iter().chain(at.attacker.iter().map(|stone| stone as usize)) {
            let Trie(nodes) = &*self.tries[least].read().unwrap_or_else(PoisonError::into_inner);
            stack.extend((!nodes.is_empty()).then_some(0));
            while let Some(index) = stack.pop() {
                let node = &nodes[index as usize];
                looks += 4 + node.patterns.len() as u64;
                for (zone, pattern) in &node.patterns {
                    if zone.is_within(usable) {
                        let lacks = lacks.get_or_insert_with(|| at.lacks(&self.board));
                        looks += 8;
                        if let Some(spoilers) = pattern.spoilers_given(at, lacks, &self.board) {
                            visit(Case { pattern: pattern.clone(), spoilers })?;
                        }
                    }
                }
                for &(stone, child) in &node.children {
                    if at.attacker.has(stone) {
                        stack.push(child);
                    }
                }
            }
        }
        *work += looks / LOOKS_IN_A_STEP;
        Continue(())
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Makes room by forgetting the shorter half of the patterns, which are the cheapest to find again.
    pub fn forget_short(&mut self) {
        let mut patterns = Vec::new();
        for trie in &mut self.tries {
            let Trie(nodes) = std::mem::take(trie.get_mut().unwrap_or_else(PoisonError::into_inner));
            patterns.extend(nodes.into_iter().flat_map(|node| node.patterns).map(|(_, pattern)| pattern));
        }
        patterns.sort_by_key(|pattern| pattern.length);
        self.bytes.store(0, Relaxed);
        for pattern in patterns.split_off(patterns.len() / 2) {
            self.add(pattern);
        }
    }
}

impl<const WORDS: usize> Trie<WORDS> {
    fn add(&mut self, pattern: Arc<Pattern<WORDS>>) {
        let (nodes, mut index) = (&mut self.0, 0);
        nodes.resize_with(nodes.len().max(1), TrieNode::default);
        for stone in pattern.stones.rest().iter() {
            let (known, fresh) = (nodes[index].children.iter().find(|(other, _)| *other == stone), nodes.len());
            if let Some(&(_, child)) = known {
                index = child as usize;
            } else {
                nodes[index].children.push((stone, fresh as u32));
                nodes.push(TrieNode::default());
                index = fresh;
            }
        }
        nodes[index].patterns.push((pattern.zone, pattern));
    }
}
