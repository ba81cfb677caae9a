//! Zones: how a win against one move rules out others. Hex solvers call this the must-play region.
//!
//! A win of either side comes with a zone, the vertices that it depends on. A move outside the zone loses to the same
//! strategy, so only the vertices that lie in every zone so far remain to be tried. The zone of a pairing is its
//! pairs, so one pairing refutes every attack that leaves them whole.
//!
//! Where the defender has edges of his own, the attacker's zone also holds each vertex with which the defender could
//! make a threat. That allows for one extra vertex of his but not for two, so the zone is not passed on through a free
//! choice of his. A defence that uses those edges has all free vertices as its zone.

use super::children::{Branch, Children};
use super::node::Node;
use crate::model::bits::Bits;
use crate::model::{Move, Vertex};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::{Position, UNLIMITED};
use crate::solve::outcome::shortcuts::Shortcuts;
use crate::solve::outcome::status::{Solution, Status};
use crate::solve::outcome::threats::{completions, near_completions};

/// The twins that were paired off in a position. The table has the zones of what remained.
#[derive(Clone, Copy)]
pub struct Twins<const WORDS: usize> {
    vertices: Bits<WORDS>,
    /// All free vertices if the defender had edges, since an extra twin could then give him a threat.
    risky: Bits<WORDS>,
}

impl<const WORDS: usize> Twins<WORDS> {
    #[inline(always)]
    pub fn of(position: &Position<WORDS>) -> Self {
        Self { vertices: Bits::EMPTY, risky: position.free.only_if(!position.opponent_sets.is_empty()) }
    }

    #[inline(always)]
    pub fn add(&mut self, [a, b]: [Vertex; 2]) {
        self.vertices = self.vertices.with(a).with(b);
    }

    /// The zone of a win in what remained, as that of the position with its twins.
    #[inline(always)]
    pub fn widened(&self, zone: Bits<WORDS>, attacker_wins: bool) -> Bits<WORDS> {
        zone | if attacker_wins { self.risky.only_if(!self.vertices.is_empty()) } else { self.vertices }
    }

    #[inline(always)]
    pub fn restored(&self, solution: Solution<WORDS>) -> Solution<WORDS> {
        match solution {
            Solution::Proved { zone, by } => Solution::Proved { zone: self.widened(zone, true), by },
            Solution::Disproved { zone, by } => Solution::Disproved { zone: self.widened(zone, false), by },
        }
    }

    #[inline(always)]
    pub fn restored_in(&self, status: Status<WORDS>) -> Status<WORDS> {
        status.solution().map_or(status, |solution| Status::Solved(self.restored(solution)))
    }
}

impl<const WORDS: usize> Position<WORDS> {
    /// The zone of a defence that has reached its end. He needs nothing more if every winning set is blocked.
    #[inline(always)]
    pub fn zone_at_the_end(&self) -> Bits<WORDS> {
        self.free.only_if(!self.winning_sets.is_empty())
    }
}

impl Goal {
    /// Whether a win against one of the mover's moves refutes those outside its zone.
    #[inline(always)]
    pub fn uses_zones<const WORDS: usize>(&self, position: &Position<WORDS>, mover_attacks: bool) -> bool {
        if mover_attacks {
            // An extra vertex could bring a winning set that was dropped back within reach.
            return self.allows(Shortcuts::DEFENCE_ZONES) && position.limit == UNLIMITED;
        }
        self.allows(Shortcuts::ZONES)
            && (self.allows(Shortcuts::ZONES_AGAINST_EDGES) || position.opponent_sets.is_empty())
    }

    /// The zone before the attacker's winning move. A move that the win does not use stays out of it.
    #[inline(always)]
    pub fn zone_before<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        chosen: Move,
        after: Bits<WORDS>,
    ) -> Bits<WORDS> {
        let Position { winning_sets, opponent_sets, free, .. } = position;
        let (Move::Take(vertex), true) = (chosen, self.uses_zones(position, false)) else { return *free };
        let is_used = !opponent_sets.is_empty()
            || winning_sets.iter().any(|edge| edge.has(vertex) && edge.without(vertex).is_within(after));
        if is_used { after.with(vertex) | near_completions(opponent_sets) } else { after }
    }
}

impl<const WORDS: usize> Node<'_, WORDS> {
    #[inline(always)]
    pub fn uses_zones(&self) -> bool {
        self.goal.uses_zones(self.position, self.attacks())
    }

    /// Rules out the defences that lose to a threat sequence. Returns whether a pass would.
    #[inline(always)]
    pub fn rule_out_by_sequences(&self, children: &mut Children<WORDS>, defences: &[Move]) -> bool {
        let Some(mut threats) = self.goal.threat_search(self.position, self.goal.attacker) else { return false };
        if !completions(&self.position.winning_sets).is_empty() {
            return false;
        }
        let Some(against_a_pass) = threats.sequence(Bits::EMPTY) else { return false };
        self.rule_out(children, against_a_pass.zone);
        for &defence in defences {
            if let Move::Take(vertex) = defence
                && children.must_play.has(vertex)
                && let Some(sequence) = threats.sequence(Bits::one(vertex))
            {
                self.rule_out(children, sequence.zone.without(vertex));
            }
        }
        true
    }

    /// Drops the moves outside a zone. A move stands for its symmetric images, so their zones apply too.
    #[inline(always)]
    pub fn rule_out(&self, children: &mut Children<WORDS>, zone: Bits<WORDS>) {
        debug_assert!(self.uses_zones());
        let images = self.stabiliser.iter().map(|&index| zone.permuted(&self.goal.symmetries[index]));
        for image in [zone].into_iter().chain(images) {
            if !children.must_play.is_within(image) {
                children.must_play = children.must_play & image;
                children.zone = children.zone | image;
            }
        }
        let must_play = children.must_play;
        children.open.retain(|child| matches!(child.branch, Branch::Move(Move::Take(vertex)) if must_play.has(vertex)));
    }

    /// The zone of a position in which every move has lost. If zones did not refute them all, it is every vertex.
    #[inline(always)]
    pub fn whole_zone(&self, children: &Children<WORDS>) -> Bits<WORDS> {
        let Position { opponent_sets, free, .. } = self.position;
        if self.attacks() {
            // An attacker's forced move is forced by an edge of the defender's.
            let is_covered = self.uses_zones() && children.must_play.is_empty() && self.forced.is_none();
            return if is_covered { children.zone & *free } else { *free };
        }
        let can_be_passed_on = opponent_sets.is_empty() || self.forced.is_some();
        if self.uses_zones() && children.must_play.is_empty() && can_be_passed_on {
            (children.zone | near_completions(opponent_sets)) & *free
        } else {
            *free
        }
    }
}
