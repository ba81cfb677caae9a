//! Depth-first proof-number search, as a method of the engine. [`search`] is the algorithm.

mod children;
mod heuristic;
mod moves;
mod node;
mod search;
mod virtual_loss;
mod weights;
mod zones;

use super::method::{Knowledge, Method, Round, Task};
use super::shortcuts::PairingSearch;
use super::status::Solution;
use crate::budget::Limited;
use children::ChildCache;
pub use children::MoverNumbers;
use search::{Arrival, Searcher, UNBOUNDED, search};
use virtual_loss::VirtualLoss;
pub use weights::Heuristic;
pub use zones::Twins;

#[derive(Default)]
pub struct Dfpn<const WORDS: usize> {
    cache: ChildCache<WORDS>,
}

impl<const WORDS: usize> Dfpn<WORDS> {
    pub fn bytes(&self) -> usize {
        self.cache.bytes()
    }
}

impl<const WORDS: usize> Method<WORDS> for Dfpn<WORDS> {
    /// Every thread searches from the same position. They share the table.
    fn advance(
        &mut self,
        task: Task<'_, WORDS>,
        Knowledge { table, patterns, endgames }: Knowledge<'_, WORDS>,
        round: &mut Round<'_>,
    ) -> Limited<Option<Solution<WORDS>>> {
        self.cache.grow_to(round.planned / 4, task.position.free.len() as usize, round.budget);
        let virtual_loss = (round.threads > 1).then(|| Box::new(VirtualLoss::new()));
        let arrival = if task.needs_move { Arrival::Root } else { Arrival::Fresh };
        let (pause, share) = (round.steps, round.share);
        round.race(|meter| {
            let mut searcher = Searcher {
                goal: task.goal,
                table,
                patterns,
                endgames,
                cache: &self.cache,
                meter,
                pairings: PairingSearch::default(),
                pause,
                virtual_loss: virtual_loss.as_deref(),
                share,
            };
            Ok(search(&mut searcher, task.position.clone(), UNBOUNDED, arrival)?.solution())
        })
    }
}
