//! Subsumption: an edge that holds another edge of the same side is dropped.
//!
//! It is sound because play stops at the first completed edge, and the larger edge is never completed before the
//! smaller one. It would be wrong in a game that counts edges. SAT solvers use the same rule, by the same name.

use super::Shortcuts;
use crate::model::bits::{Bits, pace};
use crate::solve::outcome::goal::Goal;

/// Comparing all pairs of more edges than this would take longer than it saves.
const MOST_COMPARED: usize = 4_096;

impl Goal {
    /// The edges, smallest first, without those that are found to hold another.
    pub fn minimal_edges<const WORDS: usize>(&self, mut edges: Vec<Bits<WORDS>>) -> Vec<Bits<WORDS>> {
        edges.sort_by_cached_key(Bits::len);
        if !self.allows(Shortcuts::SUBSUMPTION) {
            return edges;
        }
        let mut minimal: Vec<Bits<WORDS>> = Vec::new();
        for edge in edges {
            pace::<WORDS>(minimal.len().min(MOST_COMPARED));
            if minimal.len() > MOST_COMPARED || !minimal.iter().any(|small| small.is_within(edge)) {
                minimal.push(edge);
            }
        }
        minimal
    }

    /// Adds the `unchanged` edges to those that a move has just shrunk. Only a shrunk one can be newly inside another.
    #[inline(always)]
    pub fn add_unless_subsumed<'a, const WORDS: usize>(
        &self,
        edges: &mut Vec<Bits<WORDS>>,
        unchanged: impl Iterator<Item = &'a Bits<WORDS>>,
    ) {
        let shrunk = if self.allows(Shortcuts::SUBSUMPTION) { edges.len() } else { 0 };
        let reach = Bits::union_of(edges);
        for &edge in unchanged {
            pace::<WORDS>(shrunk);
            if !edge.meets(reach) || !edges[..shrunk].iter().any(|small| small.is_within(edge)) {
                edges.push(edge);
            }
        }
    }
}
