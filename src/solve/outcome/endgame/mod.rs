//! Endgames: where a vertex can hurt, the last vertices of a small board are searched depth first.
//!
//! Such games have few shortcuts, so nearly every play is followed to its end, and what counts is the cost of a
//! position. Here a position is three words, and [`subsets`] answers each question about edges by one look-up.
//! [`search`] is plain minimax but for the shortcuts that it names. A Picker who builds is left to the main search,
//! where the potential ends most plays early.

mod avoiding;
mod memo;
mod offering;
mod search;
mod subsets;

use super::goal::Goal;
use super::position::{Position, UNLIMITED};
use super::status::{Reason, Solution};
use crate::budget::{Budget, Limited, Meter};
use crate::model::bits::Bits;
use crate::model::{Move, Offer, Positional, Side, Vertex};
use memo::Memo;
use search::{Choice, Search, Stones};
use subsets::{Set, Subsets};

/// The tables have an entry for each subset of the live vertices.
const MAX_LIVE: usize = 24;
/// An endgame has at most so many free vertices. Before it, symmetries and proof numbers pay for their cost.
const MAX_FREE: u32 = 14;
/// Filling so many entries takes about as long as a step of the engine.
const ENTRIES_IN_A_STEP: u64 = 128;
/// A step of the search leaves about so many results to keep.
const RESULTS_OF_A_STEP: u64 = 2;

/// The endgames that can follow one position.
pub struct Endgames<const WORDS: usize> {
    /// The stones of that position.
    held: [Bits<WORDS>; 2],
    /// Its live vertices. The tables know each by its index here.
    live: Vec<Vertex>,
    last_movers: Vec<Option<Side>>,
    /// By side.
    subsets: [Subsets; 2],
    memo: Memo,
}

/// Who moves when so many vertices are free.
fn last_movers(game: &Positional) -> Vec<Option<Side>> {
    let (turns, mut clock) = (game.convention.turns(), game.state.clock);
    let mut movers = vec![None; MAX_FREE as usize + 1];
    for free in (1..=game.state.free().count()).rev() {
        if let Some(mover) = movers.get_mut(free) {
            *mover = turns.mover(clock, free, false);
        }
        clock = turns.next_clock(clock);
    }
    movers
}

impl<const WORDS: usize> Endgames<WORDS> {
    /// The endgames of the goal's game, if their tables fit and take no longer to fill than so many `steps`.
    pub fn new(goal: &Goal, steps: u64, budget: &Budget) -> Option<Self> {
        let game = &goal.game;
        let held = Side::BOTH.map(|side| Bits::<WORDS>::of(game.state.held(side)));
        let edges = Side::BOTH.map(|side| {
            let edges = game.edges_of(side).iter().map(|edge| Bits::of(edge.iter().copied()));
            edges.filter(|edge| !edge.meets(held[!side])).map(|edge| edge - held[side]).collect::<Vec<_>>()
        });
        let live: Vec<Vertex> = (Bits::union_of(&edges[0]) | Bits::union_of(&edges[1])).iter().collect();
        if live.len() > MAX_LIVE
            || (1 << live.len()) / ENTRIES_IN_A_STEP > steps
            || Subsets::bytes_for(live.len()) > budget.memory().room() / 4
        {
            return None;
        }
        let [one, two] = edges.map(|edges| edges.into_iter().map(|edge| indices(&live, edge)).collect::<Vec<_>>());
        let of_one = Subsets::new(live.len(), &one);
        let of_two = if one == two { of_one.clone() } else { Subsets::new(live.len(), &two) };
        Some(Self { held, live, last_movers: last_movers(game), subsets: [of_one, of_two], memo: Memo::default() })
    }

    /// Whether a game is at a position that can follow the one that the tables were made for.
    pub fn covers(&self, game: &Positional) -> bool {
        let mut movers = last_movers(game).into_iter().zip(&self.last_movers);
        Side::BOTH.into_iter().all(|side| self.held[side].is_within(Bits::of(game.state.held(side))))
            && movers.all(|(mover, &known)| mover.is_none() || mover == known)
    }

    /// Makes room for the results of so many steps.
    pub fn grow_to(&mut self, steps: u64, budget: &Budget) {
        self.memo.grow_to(steps.saturating_mul(RESULTS_OF_A_STEP), budget);
    }

    pub fn bytes(&self) -> usize {
        2 * Subsets::bytes_for(self.live.len()) + self.memo.bytes()
    }

    /// The solution of a position whose play goes on, if it is an endgame.
    pub fn solve(
        &self,
        goal: &Goal,
        position: &Position<WORDS>,
        meter: &mut Meter,
    ) -> Limited<Option<Solution<WORDS>>> {
        let Position { free, held, offer, limit, .. } = position;
        if !(2..=MAX_FREE).contains(&free.len()) || offer.is_some() || *limit != UNLIMITED {
            return Ok(None);
        }
        let stones = Stones {
            held: held.map(|stones| indices(&self.live, stones)),
            free: indices(&self.live, *free),
            left: free.len(),
        };
        let best = Search::new(goal, &self.subsets, &self.last_movers, &self.memo, meter).winning_move(stones)?;
        let mover_attacks = goal.mover(position) == Some(goal.attacker);
        let by = best.map_or(Reason::AllMoves, |taken| Reason::Move(self.as_move(taken, *free).into()));
        Ok(Some(match best.is_some() == mover_attacks {
            true => Solution::Proved { zone: *free, by },
            false => Solution::Disproved { zone: *free, by },
        }))
    }

    fn as_move(&self, taken: Choice, free: Bits<WORDS>) -> Move {
        let mut outside = (free - Bits::of(self.live.iter().copied())).iter();
        let mut vertex = |set: Set| match set {
            0 => outside.next().expect("an empty set stands for a vertex that the tables do not have"),
            _ => self.live[set.trailing_zeros() as usize],
        };
        match taken {
            Choice::Take(set) => Move::Take(vertex(set)),
            Choice::Offer([a, b]) => Move::Offer(Offer::pair(vertex(a), vertex(b))),
        }
    }
}

/// The indices of those `vertices` that are `live`.
fn indices<const WORDS: usize>(live: &[Vertex], vertices: Bits<WORDS>) -> Set {
    live.iter().enumerate().map(|(index, &vertex)| Set::from(vertices.has(vertex)) << index).sum()
}
