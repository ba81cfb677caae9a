//! How near one side is to each of his edges, kept up to date as moves are made and taken back.
//!
//! A move touches only the edges through its vertex, so its cost does not grow with the rest of the board.

use super::board::Edges;
use crate::budget::checkpoint;
use crate::model::Vertex;
use crate::model::bits::Bits;

/// An edge that lacks more is left out. No pattern is long enough for it to matter.
const MOST_LACKED: u32 = 250;

pub struct Tally<'a, const WORDS: usize> {
    edges: &'a Edges<WORDS>,
    /// How many vertices each live edge lacks.
    lacks: Vec<u8>,
    /// What an edge weighs, by what it lacks.
    weight_by_lack: [f32; 256],
    /// A bit for each edge that the other side has not touched. There is a copy for each move made.
    live: Vec<u64>,
    /// The weight of the live edges through each vertex. There is a copy for each move made.
    weights: Vec<f32>,
    /// The edges that have come to lack at most two, of which some are no longer live.
    near: Vec<u32>,
    /// The length of `near` before each move.
    marks: Vec<usize>,
    /// Where the latest copies start.
    live_at: usize,
    weights_at: usize,
}

/// The indices of the edges in a word of a bit set.
#[inline(always)]
fn indices(word: usize, bits: u64) -> impl Iterator<Item = usize> {
    Bits::<1>::of_word(bits).iter().map(move |bit| 64 * word + bit as usize)
}

impl<'a, const WORDS: usize> Tally<'a, WORDS> {
    pub fn new(edges: &'a Edges<WORDS>, held: Bits<WORDS>, free: Bits<WORDS>, weight_by_lack: [f32; 256]) -> Self {
        let mut tally = Self {
            edges,
            lacks: vec![0; edges.sets.len()],
            weight_by_lack,
            live: vec![0; edges.sets.len().div_ceil(64)],
            weights: vec![0.0; edges.through.len()],
            near: Vec::new(),
            marks: Vec::new(),
            live_at: 0,
            weights_at: 0,
        };
        for (index, &edge) in edges.sets.iter().enumerate() {
            checkpoint(WORDS);
            let lacks = edge.count_shared(&free);
            if lacks <= MOST_LACKED && edge.is_within(held | free) {
                tally.lacks[index] = lacks as u8;
                tally.live[index / 64] |= 1 << (index % 64);
                tally.add_weight(index, weight_by_lack[lacks as usize], free);
                tally.near.extend((lacks <= 2).then_some(index as u32));
            }
        }
        tally
    }

    /// By vertex. Only those of the free vertices mean anything.
    #[inline(always)]
    pub fn weights(&self) -> &[f32] {
        &self.weights[self.weights_at..]
    }

    /// The live edges that lack exactly so many vertices, which is one or two, each with its index.
    #[inline(always)]
    pub fn lacking(&self, count: u8) -> impl Iterator<Item = (u32, Bits<WORDS>)> {
        let is_live = |index: u32| self.live[self.live_at + index as usize / 64] >> (index % 64) & 1 == 1;
        let matching = self.near.iter().filter(move |&&index| self.lacks[index as usize] == count && is_live(index));
        matching.map(|&index| (index, self.edges.sets[index as usize]))
    }

    /// This side takes a vertex, which leaves `free`.
    #[inline(always)]
    pub fn gain(&mut self, vertex: Vertex, free: Bits<WORDS>) {
        self.copy();
        for &(word, through) in &self.edges.through[vertex as usize] {
            for index in indices(word, through & self.live[self.live_at + word]) {
                let lacks = usize::from(self.lacks[index]) - 1;
                self.lacks[index] = lacks as u8;
                self.add_weight(index, self.weight_by_lack[lacks] - self.weight_by_lack[lacks + 1], free);
                if lacks == 2 {
                    self.near.push(index as u32);
                }
            }
        }
    }

    /// The other side takes a vertex, which leaves `free`.
    #[inline(always)]
    pub fn lose(&mut self, vertex: Vertex, free: Bits<WORDS>) {
        self.copy();
        for &(word, through) in &self.edges.through[vertex as usize] {
            for index in indices(word, through & self.live[self.live_at + word]) {
                self.add_weight(index, -self.weight_by_lack[usize::from(self.lacks[index])], free);
            }
            self.live[self.live_at + word] &= !through;
        }
    }

    /// Takes back the latest move, whoever made it. After the other side's, no live edge holds the vertex.
    #[inline(always)]
    pub fn take_back(&mut self, vertex: Vertex) {
        for &(word, through) in &self.edges.through[vertex as usize] {
            for index in indices(word, through & self.live[self.live_at + word]) {
                self.lacks[index] += 1;
            }
        }
        self.live.truncate(self.live_at);
        self.weights.truncate(self.weights_at);
        self.live_at -= self.edges.sets.len().div_ceil(64);
        self.weights_at -= self.edges.through.len();
        self.near.truncate(self.marks.pop().unwrap_or_default());
    }

    #[inline(always)]
    fn copy(&mut self) {
        let (live_at, weights_at) = (self.live.len(), self.weights.len());
        self.live.extend_from_within(self.live_at..);
        self.weights.extend_from_within(self.weights_at..);
        (self.live_at, self.weights_at) = (live_at, weights_at);
        self.marks.push(self.near.len());
    }

    #[inline(always)]
    fn add_weight(&mut self, edge: usize, weight: f32, free: Bits<WORDS>) {
        if weight != 0.0 {
            let weights = &mut self.weights[self.weights_at..];
            for vertex in (self.edges.sets[edge] & free).iter() {
                weights[vertex as usize] += weight;
            }
        }
    }
}
