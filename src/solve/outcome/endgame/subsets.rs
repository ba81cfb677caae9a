//! What one side's edges make of every set of vertices, worked out for all sets at once.

use std::sync::Arc;

use crate::budget::checkpoint;

/// Vertices, with a bit for each.
pub type Set = u32;

/// The members of a set, each as a set of its own.
#[inline(always)]
pub fn members(mut set: Set) -> impl Iterator<Item = Set> {
    std::iter::from_fn(move || {
        let least = set & set.wrapping_neg();
        set ^= least;
        (least != 0).then_some(least)
    })
}

/// Each table is indexed by a set. A side without edges has one entry, which stands for all.
#[derive(Clone)]
pub struct Subsets {
    completions: Arc<[Set]>,
    covered: Arc<[Set]>,
    edge_counts: Arc<[u16]>,
}

impl Subsets {
    pub fn bytes_for(vertices: usize) -> usize {
        (2 * size_of::<Set>() + size_of::<u16>()) << vertices
    }

    pub fn new(vertices: usize, edges: &[Set]) -> Self {
        let size = if edges.is_empty() { 1 } else { 1 << vertices };
        let (mut completions, mut covered, mut edge_counts) = (vec![0; size], vec![0; size], vec![0_u16; size]);
        for &edge in edges {
            checkpoint(vertices);
            for vertex in members(edge) {
                completions[(edge ^ vertex) as usize] |= vertex;
            }
            (covered[edge as usize], edge_counts[edge as usize]) = (edge, 1);
        }
        Self {
            completions: gathered(completions, |a, b| a | b),
            covered: gathered(covered, |a, b| a | b),
            edge_counts: gathered(edge_counts, u16::saturating_add),
        }
    }

    /// The vertices that complete an edge for a side that holds this set.
    #[inline(always)]
    pub fn completions(&self, held: Set) -> Set {
        look_up(&self.completions, held)
    }

    /// The union of the edges inside a set.
    #[inline(always)]
    pub fn covered(&self, set: Set) -> Set {
        look_up(&self.covered, set)
    }

    /// About how many edges inside a set hold a vertex.
    #[inline(always)]
    pub fn degree(&self, set: Set, vertex: Set) -> i32 {
        i32::from(look_up(&self.edge_counts, set)) - i32::from(look_up(&self.edge_counts, set & !vertex))
    }
}

#[inline(always)]
fn look_up<T: Copy>(table: &[T], set: Set) -> T {
    table[set as usize & (table.len() - 1)]
}

/// Joins into each entry those of all its subsets, one vertex at a time (Yates's algorithm).
fn gathered<T: Copy>(mut table: Vec<T>, join: impl Fn(T, T) -> T) -> Arc<[T]> {
    for vertex in 0..table.len().ilog2() {
        checkpoint(table.len() / 8);
        for block in table.chunks_exact_mut(2 << vertex) {
            let (without, with) = block.split_at_mut(1 << vertex);
            for (superset, &subset) in with.iter_mut().zip(&*without) {
                *superset = join(*superset, subset);
            }
        }
    }
    table.into()
}
