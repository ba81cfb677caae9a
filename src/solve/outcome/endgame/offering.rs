//! The turns of an endgame in which Chooser wants an edge. `shortcuts/offers.rs` says why Picker's offers are forced.

use smallvec::SmallVec;

use super::search::{Choice, Ranking, Search, Stones, attacker_wins};
use super::subsets::{Set, members};
use crate::budget::Limited;

impl Search<'_> {
    /// Whether a leftover vertex goes to Picker, who then never has to offer it.
    #[inline(always)]
    fn picker_holds_one_back(&self, stones: Stones) -> bool {
        stones.left % 2 == 1 && self.mover(1) != self.builder
    }

    /// Whether Chooser wins, if counting the vertices that complete an edge tells.
    #[inline(always)]
    pub fn count_for_chooser(&self, stones: Stones) -> Option<bool> {
        let wins = self.threats(stones, self.builder).count_ones() > u32::from(self.picker_holds_one_back(stones));
        (wins || stones.left < 2).then_some(wins)
    }

    /// Picker tries first the pairs of vertices that are worth about the same.
    #[inline(always)]
    pub fn winning_offer(&mut self, stones: Stones, live: Set) -> Limited<Option<Choice>> {
        let mut ranking = Ranking::new();
        for vertex in members(live) {
            let partners = self.threats(stones.after(self.builder, vertex), self.builder);
            if !self.picker_holds_one_back(stones)
                && let Some(partner) = members(partners).next()
            {
                return self.try_offer(stones, [vertex, partner]);
            }
            // A degree on the whole board makes Chooser's choices repeat, so that fewer positions arise.
            let degree = self.subsets[self.builder].degree(Set::MAX, vertex);
            ranking.push((-self.threat * partners.count_ones() as i32 - degree, vertex));
        }
        ranking.sort_unstable();
        ranking.extend(stones.dead(live).take(2).map(|dead| (0, dead)));
        for gap in 1..ranking.len() {
            for (&(_, better), &(_, worse)) in ranking.iter().zip(&ranking[gap..]) {
                if let Some(offer) = self.try_offer(stones, [better, worse])? {
                    return Ok(Some(offer));
                }
            }
        }
        Ok(None)
    }

    /// The offer, if Picker wins whichever vertex Chooser keeps.
    #[inline(always)]
    fn try_offer(&mut self, stones: Stones, [a, b]: [Set; 2]) -> Limited<Option<Choice>> {
        if self.threats(stones, self.builder) & (a | b) != 0 {
            return Ok(None);
        }
        let mut open = SmallVec::<[Stones; 2]>::new();
        for [kept, declined] in [[a, b], [b, a]] {
            let next = stones.after(self.builder, kept).after(!self.builder, declined);
            match self.known(next) {
                Some(true) => return Ok(None),
                Some(false) => {}
                None => open.push(next),
            }
        }
        for next in open {
            if attacker_wins(self, next)? {
                return Ok(None);
            }
        }
        Ok(Some(Choice::Offer([a, b])))
    }
}
