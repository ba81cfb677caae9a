//! The depth-first search of an endgame. [`super::avoiding`] and [`super::offering`] have the two kinds of turn.

use smallvec::SmallVec;

use super::memo::Memo;
use super::subsets::{Set, Subsets, members};
use crate::budget::{Limited, Meter};
use crate::model::Side;
use crate::solve::outcome::goal::Goal;

/// With fewer free vertices, a search costs less than a look at the memo.
const LEAST_KEPT: u32 = 5;
/// The search of so many positions takes about as long as a step of the engine.
const POSITIONS_IN_A_STEP: usize = 8;

/// A position in which no edge is complete and no offer is open.
#[derive(Clone, Copy)]
pub struct Stones {
    /// By side.
    pub held: [Set; 2],
    pub free: Set,
    /// The number of free vertices, with those that the tables do not have.
    pub left: u32,
}

/// A move. Each set has one vertex, or is empty for one that the tables do not have.
#[derive(Clone, Copy)]
pub enum Choice {
    Take(Set),
    Offer([Set; 2]),
}

/// Vertices, each after its cost.
pub type Ranking = SmallVec<[(i32, Set); 16]>;

pub struct Search<'a> {
    pub attacker: Side,
    pub builder: Side,
    has_offers: bool,
    /// How many edges a threat is worth in the order of the moves.
    pub threat: i32,
    /// By side.
    pub subsets: &'a [Subsets; 2],
    /// By the number of free vertices.
    movers: &'a [Option<Side>],
    /// How many vertices are free at the builder's last turn, at the one before, and at the one before that.
    pub last_turns: [u32; 3],
    memo: &'a Memo,
    meter: &'a mut Meter,
    /// The positions that the meter has not counted yet.
    positions: usize,
}

impl Stones {
    #[inline(always)]
    pub fn after(mut self, side: Side, vertex: Set) -> Self {
        self.held[side] |= vertex;
        Self { free: self.free & !vertex, left: self.left - 1, ..self }
    }

    /// The free vertices that are not `live`.
    #[inline(always)]
    pub fn dead(self, live: Set) -> impl Iterator<Item = Set> {
        members(self.free & !live).chain(std::iter::repeat(0)).take((self.left - live.count_ones()) as usize)
    }
}

impl<'a> Search<'a> {
    pub fn new(
        goal: &Goal,
        subsets: &'a [Subsets; 2],
        movers: &'a [Option<Side>],
        memo: &'a Memo,
        meter: &'a mut Meter,
    ) -> Self {
        let Goal { attacker, builder, .. } = *goal;
        let mut turns = (0..movers.len()).filter(|&left| movers[left] == Some(builder));
        let last_turns = std::array::from_fn(|_| turns.next().unwrap_or(movers.len()) as u32);
        let (has_offers, threat) = (goal.turns().picker().is_some(), goal.heuristic.endgame_threat as i32);
        Self { attacker, builder, has_offers, threat, subsets, movers, last_turns, memo, meter, positions: 0 }
    }

    /// Who moves when so many vertices are free.
    #[inline(always)]
    pub fn mover(&self, left: u32) -> Side {
        self.movers[left as usize].unwrap_or(Side::One)
    }

    /// The free vertices that would complete an edge for a side.
    #[inline(always)]
    pub fn threats(&self, stones: Stones, side: Side) -> Set {
        self.subsets[side].completions(stones.held[side]) & stones.free
    }

    /// The vertices of a side's live edges, with those that he holds.
    #[inline(always)]
    pub fn covered(&self, stones: Stones, side: Side) -> Set {
        self.subsets[side].covered(stones.held[side] | stones.free)
    }

    #[inline(always)]
    fn live(&self, stones: Stones) -> Set {
        (self.covered(stones, Side::One) | self.covered(stones, Side::Two)) & stones.free
    }

    /// A side's live edges are those inside its set, so the other stones do not matter. Dead vertices count only by
    /// their number.
    #[inline(always)]
    fn key(&self, stones: Stones) -> u64 {
        let live = self.live(stones);
        let [one, two] = Side::BOTH.map(|side| u64::from(stones.held[side] & self.covered(stones, side) | live));
        ((u64::from(stones.left) << 1 | self.attacker as u64) << super::MAX_LIVE | one) << super::MAX_LIVE | two
    }

    /// Whether the attacker wins, if that takes no search.
    #[inline(always)]
    pub fn known(&mut self, stones: Stones) -> Option<bool> {
        self.positions += 1;
        let counted = if self.has_offers { self.count_for_chooser(stones) } else { self.count_for_avoider(stones) };
        match counted {
            Some(result) => Some(result),
            None if self.covered(stones, self.builder) == 0 => Some(false),
            None if stones.left < LEAST_KEPT => None,
            None => self.memo.find(self.key(stones)),
        }
    }

    /// A move with which the mover gets his way.
    #[inline(always)]
    pub fn winning_move(&mut self, stones: Stones) -> Limited<Option<Choice>> {
        let live = self.live(stones);
        if self.has_offers { self.winning_offer(stones, live) } else { self.winning_vertex(stones, live) }
    }
}

/// Searches a position that is not [`Search::known`].
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
pub fn attacker_wins(search: &mut Search<'_>, stones: Stones) -> Limited<bool> {
    let result = search.winning_move(stones)?.is_some() == (search.mover(stones.left) == search.attacker);
    if stones.left >= LEAST_KEPT {
        search.memo.store(search.key(stones), result);
        search.meter.spend(search.positions / POSITIONS_IN_A_STEP)?;
        search.positions %= POSITIONS_IN_A_STEP;
    }
    Ok(result)
}
