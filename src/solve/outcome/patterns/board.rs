//! The whole edges of a game, as the search for patterns needs them. A pattern speaks of these, and so holds in any
//! position, while the rest of the engine sees only what is left of them.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use crate::budget::checkpoint;
use crate::model::Vertex;
use crate::model::bits::Bits;
use crate::solve::outcome::goal::Goal;
use crate::solve::permutations::Permutation;

/// How many steps away the edges count towards a vertex's centrality.
const CENTRALITY_STEPS: usize = 6;

pub struct Board<const WORDS: usize> {
    pub vertices: Bits<WORDS>,
    /// The attacker's edges, and the defender's, in the order of the game.
    pub winning: Edges<WORDS>,
    pub opposing: Edges<WORDS>,
    pub symmetries: Arc<[Permutation]>,
    /// Between 0 and 1. Of moves that look equally good, the most central is tried first.
    pub centrality: Vec<f32>,
    opposing_images: Vec<OnceLock<Vec<u32>>>,
}

/// The edges of one side.
pub struct Edges<const WORDS: usize> {
    pub sets: Vec<Bits<WORDS>>,
    /// The edges through each vertex, as the words of a bit set that are not zero, each with its index.
    pub through: Vec<Vec<(usize, u64)>>,
}

impl<const WORDS: usize> Board<WORDS> {
    pub fn of(goal: &Goal) -> Self {
        let size = goal.game.board.size();
        let [winning, opposing] = [goal.builder, !goal.builder].map(|side| goal.game.edges_of(side));
        Self {
            vertices: Bits::of(0..size as Vertex),
            winning: Edges::new(winning, size),
            opposing: Edges::new(opposing, size),
            symmetries: goal.symmetries.clone(),
            centrality: centrality(winning, size),
            opposing_images: vec![OnceLock::new(); goal.symmetries.len()],
        }
    }

    /// Where a symmetry takes each edge of the defender's.
    pub fn opposing_images(&self, symmetry: usize) -> &[u32] {
        self.opposing_images[symmetry].get_or_init(|| {
            let sets = &self.opposing.sets;
            let indices: HashMap<Bits<WORDS>, u32> = sets.iter().copied().zip(0..).collect();
            sets.iter().map(|set| indices[&set.permuted(&self.symmetries[symmetry])]).collect()
        })
    }
}

impl<const WORDS: usize> Edges<WORDS> {
    fn new(edges: &[Vec<Vertex>], size: usize) -> Self {
        let mut through: Vec<Vec<(usize, u64)>> = vec![Vec::new(); size];
        for (index, edge) in edges.iter().enumerate() {
            checkpoint(edge.len() + WORDS);
            for &vertex in edge {
                match through[vertex as usize].last_mut() {
                    Some((word, bits)) if *word == index / 64 => *bits |= 1 << (index % 64),
                    _ => through[vertex as usize].push((index / 64, 1 << (index % 64))),
                }
            }
        }
        Self { sets: edges.iter().map(|edge| Bits::of(edge.iter().copied())).collect(), through }
    }
}

/// A vertex is central if it shares many edges with central vertices.
fn centrality(edges: &[Vec<Vertex>], size: usize) -> Vec<f32> {
    let mut scores = vec![1.0_f32; size];
    for _ in 0..CENTRALITY_STEPS {
        let mut next = vec![0.0_f32; size];
        for edge in edges {
            checkpoint(edge.len());
            let total: f32 = edge.iter().map(|&vertex| scores[vertex as usize]).sum();
            for &vertex in edge {
                next[vertex as usize] += total;
            }
        }
        let greatest = next.iter().fold(f32::MIN_POSITIVE, |greatest, &score| greatest.max(score));
        scores = next.into_iter().map(|score| score / greatest).collect();
    }
    scores
}
