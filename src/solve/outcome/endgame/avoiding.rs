//! The turns of an endgame in which edges lose. A vertex is safe for a side if it completes no edge of his.

use super::search::{Choice, Ranking, Search, Stones, attacker_wins};
use super::subsets::{Set, members};
use crate::budget::Limited;

impl Search<'_> {
    /// Whether the attacker wins, if counting the builder's unsafe vertices tells. The spare vertices are those that
    /// are taken after the builder's last turn, so he can leave that many unsafe ones alone.
    #[inline(always)]
    pub fn count_for_avoider(&self, stones: Stones) -> Option<bool> {
        let [last, second_last, third_last] = self.last_turns;
        if stones.left < last {
            return Some(false);
        }
        let (threats, spare) = (self.threats(stones, self.builder), last - 1);
        if threats.count_ones() > spare {
            // An attacker who has nothing to fear takes the safe vertices away.
            return (self.covered(stones, self.attacker) == 0).then_some(true);
        }
        if stones.left < second_last {
            return Some(false);
        }
        if stones.left >= third_last {
            return None;
        }
        // The builder has two turns. He survives if the attacker cannot take every vertex that leaves few unsafe.
        let threats_after = |vertex| self.threats(stones.after(self.builder, vertex), self.builder).count_ones();
        let good = members(stones.free & !threats).filter(|&vertex| threats_after(vertex) <= spare).count();
        (good as u32 > stones.left - second_last).then_some(false)
    }

    /// A dead vertex is the best move, by reverse domination. Otherwise the mover tries first the vertices that do
    /// the least for any edge.
    #[inline(always)]
    pub fn winning_vertex(&mut self, stones: Stones, live: Set) -> Limited<Option<Choice>> {
        let mover = self.mover(stones.left);
        let attacks = mover == self.attacker;
        let mut ranking = Ranking::new();
        let dead = stones.dead(live).next();
        let safe = if dead.is_some() { 0 } else { live & !self.threats(stones, mover) };
        for vertex in dead.into_iter().chain(members(safe)) {
            match self.known(stones.after(mover, vertex)) {
                Some(result) if result == attacks => return Ok(Some(Choice::Take(vertex))),
                Some(_) => {}
                None => ranking.push((self.harm(stones, safe, vertex), vertex)),
            }
        }
        ranking.sort_unstable();
        for (_, vertex) in ranking {
            if attacker_wins(self, stones.after(mover, vertex))? == attacks {
                return Ok(Some(Choice::Take(vertex)));
            }
        }
        Ok(None)
    }

    /// How much a vertex adds to the mover's edges, and takes from those of his opponent.
    #[inline(always)]
    fn harm(&self, stones: Stones, safe: Set, vertex: Set) -> i32 {
        let mover = self.mover(stones.left);
        let opposing = self.threats(stones, !mover);
        let threats = self.threats(stones.after(mover, vertex), mover) & safe | opposing & vertex;
        self.threat * threats.count_ones() as i32
            + self.subsets[mover].degree(stones.held[mover] | safe, vertex)
            + self.subsets[!mover].degree(stones.held[!mover] | stones.free & !opposing, vertex)
    }
}
