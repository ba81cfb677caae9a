//! The opponent's turn: each of his moves is answered, or is no better than one that is.

use hashbrown::HashSet;

use super::replay::{Replay, follow};
use super::residue::Residue;
use crate::certify::{Checked, require};
use crate::model::bits::{Bits, pace};
use crate::model::tactics::Link;
use crate::model::{Move, Offer, Side, Vertex};

impl<const WORDS: usize> Replay<'_, WORDS> {
    #[inline(always)]
    pub fn replies(
        &mut self,
        link: Link,
        passes: &[Link],
        replies: &[(Move, Link)],
        mover: Side,
        at: &Residue<WORDS>,
    ) -> Checked<Bits<WORDS>> {
        require!(mover != self.prover, "step {link} waits out of turn");
        if self.rules.shortcuts.extra_vertex_never_hurts {
            return self.replies_with_zones(link, passes, replies, at);
        }
        let mut listed = Vec::new();
        for &(chosen, next) in replies {
            if self.rules.allows(at, chosen) {
                follow(self, next, self.rules.after(at, mover, chosen))?;
                listed.push(chosen);
            }
        }
        let are_enough =
            if self.rules.is_offer_due(at) { self.cover_offers(&listed, at) } else { self.cover_vertices(&listed, at) };
        require!(are_enough, "step {link} has no answer to some move");
        Ok(at.free)
    }

    /// Where an extra vertex never hurts, the answer to one move serves against any other outside its zone.
    #[inline(always)]
    fn replies_with_zones(
        &mut self,
        link: Link,
        passes: &[Link],
        replies: &[(Move, Link)],
        at: &Residue<WORDS>,
    ) -> Checked<Bits<WORDS>> {
        // The attacker's extra vertices could bring an edge that was counted out back within reach.
        let has_zones = self.strategy.succeeds || !self.rules.shortcuts.turn_count;
        let (mut open, mut whole, mut listed) = (at.free, Bits::EMPTY, Bits::EMPTY);
        let after_passes = passes.iter().map(|&next| (None, next));
        for (chosen, next) in after_passes.chain(replies.iter().map(|&(chosen, next)| (Some(chosen), next))) {
            let position = match chosen {
                None => self.rules.after_pass(at.clone()),
                Some(Move::Take(vertex)) => {
                    listed.insert(vertex);
                    self.rules.after(at, !self.prover, Move::Take(vertex))
                }
                Some(Move::Offer(_)) => continue,
            };
            let zone = follow(self, next, position)?;
            (open, whole) = (if has_zones { open & zone } else { open } - listed, whole | zone);
        }
        let threats = self.threats_to_block(at);
        let left = match threats.len() {
            0 => open,
            1 => open & threats,
            _ => Bits::EMPTY,
        };
        // A vertex that lies in every edge through another serves the mover at least as well.
        let is_dominated = |vertex: Vertex| !at.dominators(vertex).is_within(open);
        require!(left.iter().all(is_dominated), "step {link} has no answer to some move");
        if !self.strategy.succeeds {
            return Ok(if open.is_empty() && has_zones { whole } else { at.free });
        }
        // A free choice and an extra vertex would give a defender with edges two vertices that a zone does not expect.
        let is_forced = threats.len() > 1 || threats.meets(listed);
        let is_passed_on = left.is_empty() && (at.edges[!self.prover].is_empty() || is_forced);
        Ok(if is_passed_on { whole | Bits::of(threats.iter().take(2)) } else { at.free })
    }

    /// The vertices with which the prover wins on the next move, unless the opponent can win now.
    #[inline(always)]
    fn threats_to_block(&self, at: &Residue<WORDS>) -> Bits<WORDS> {
        let turns = self.rules.turns;
        let moves_next = turns.side_at(turns.next_clock(at.clock)) == Some(self.prover);
        at.completions(self.prover).only_if(moves_next && at.completions(!self.prover).is_empty())
    }

    /// Swapping two vertices, of which one lies in every edge through the other, shows which is the better to hold.
    fn cover_vertices(&self, listed: &[Move], at: &Residue<WORDS>) -> bool {
        let listed = Bits::of(listed.iter().flat_map(|chosen| chosen.vertices()));
        match at.offer {
            // Chooser either wants edges or wants to block them.
            Some(offer) => offer.vertices().all(|vertex| at.dominators(vertex).meets(listed)),
            None if self.rules.shortcuts.extra_vertex_never_helps => {
                at.free.is_within(listed.iter().fold(listed, |covered, vertex| covered | at.dominators(vertex)))
            }
            None => at.free.is_within(listed),
        }
    }

    /// Twins lie in the same edges, so an offer stands for all that differ from it only by twins.
    fn cover_offers(&self, listed: &[Move], at: &Residue<WORDS>) -> bool {
        let is_edge = |offer: &Move| at.edges[self.rules.builder].contains(&Bits::of(offer.vertices()));
        if self.rules.shortcuts.forced_offers && self.rules.held_back(at) == 0 && listed.iter().any(is_edge) {
            return true;
        }
        let free: Vec<Vertex> = at.free.iter().collect();
        let (mut dominators, mut least_twin) = (vec![Bits::EMPTY; at.free.end()], vec![0; at.free.end()]);
        for &vertex in &free {
            pace::<WORDS>(free.len() + at.edges[0].len());
            dominators[vertex as usize] = at.dominators(vertex);
            let twin = dominators[vertex as usize].iter().find(|&other| dominators[other as usize].has(vertex));
            least_twin[vertex as usize] = twin.unwrap_or(vertex);
        }
        let kind = |offer: Move| Bits::<WORDS>::of(offer.vertices().map(|vertex| least_twin[vertex as usize]));
        let kinds: HashSet<Bits<WORDS>> = listed.iter().map(|&offer| kind(offer)).collect();
        Offer::all(&free).all(|offer| {
            pace::<WORDS>(1);
            kinds.contains(&kind(Move::Offer(offer)))
        })
    }
}
