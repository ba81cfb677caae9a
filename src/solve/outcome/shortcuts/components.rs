//! Components and free moves, in a plain Maker-Breaker position with Maker to move.
//!
//! Maker wins exactly if he wins in one component. If he wins in none, Breaker answers each move in the component
//! where it was made, and so is the second player in all of them.
//!
//! A free move is a threat whose answer lies in no other edge. The exchange gives Maker a vertex and costs him only
//! that one edge, so he loses nothing by making it at once.

use super::{Dominators, Shortcuts};
use crate::model::Vertex;
use crate::model::bits::{Bits, pace};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;

impl Goal {
    /// The vertex sets of the components, if there are several.
    #[inline(always)]
    pub fn components<const WORDS: usize>(&self, position: &Position<WORDS>) -> Vec<Bits<WORDS>> {
        debug_assert!(self.mover(position) == Some(self.attacker));
        let (mut components, mut rest) = (Vec::new(), position.free);
        if !self.allows(Shortcuts::COMPONENTS) || !position.is_plain() {
            return components;
        }
        while let Some(seed) = rest.first() {
            let (mut component, mut before) = (Bits::one(seed), Bits::EMPTY);
            while component != before && component != rest {
                before = component;
                for &edge in &position.winning_sets {
                    if edge.meets(component) {
                        component = component | edge;
                    }
                }
            }
            if component == position.free {
                break;
            }
            components.push(component);
            rest = rest - component;
        }
        components
    }

    /// An edge of two, as a threat and an answer that lies in no other edge.
    #[inline(always)]
    pub fn free_move<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        dominators: &Dominators<WORDS>,
    ) -> Option<[Vertex; 2]> {
        if !self.allows(Shortcuts::FREE_MOVES) || !position.is_plain() {
            return None;
        }
        let edges = &position.winning_sets;
        let is_only_in = |edge: Bits<WORDS>, end: Vertex| {
            pace::<WORDS>(1);
            dominators.of(end) == edge && edges.iter().filter(|other| other.has(end)).count() == 1
        };
        for &edge in edges.iter().filter(|edge| edge.rest().rest().is_empty()) {
            if let Some(answer) = edge.iter().find(|&end| is_only_in(edge, end))
                && let Some(threat) = edge.without(answer).first()
            {
                return Some([threat, answer]);
            }
        }
        None
    }
}
