//! What the ways of solving positions have in common. [`super::engine::Engine::round`] lists them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::endgame::Endgames;
use super::goal::Goal;
use super::notes::Share;
use super::patterns::Library;
use super::position::Position;
use super::status::Solution;
use super::table::Table;
use crate::budget::{Budget, Limited, Meter};

/// Shorter rounds are not worth a thread.
const PARALLEL_ROUND: u64 = 6_000;

/// A position to solve.
#[derive(Clone, Copy)]
pub struct Task<'a, const WORDS: usize> {
    pub goal: &'a Goal,
    pub position: &'a Position<WORDS>,
    /// Whether the solution must have a move if the mover gets his way. No shortcut that hides it is used then.
    pub needs_move: bool,
}

/// What the methods have proved so far. Each may use what the others have found.
#[derive(Clone, Copy)]
pub struct Knowledge<'a, const WORDS: usize> {
    pub table: &'a Table<WORDS>,
    pub patterns: Option<&'a Library<WORDS>>,
    pub endgames: Option<&'a Endgames<WORDS>>,
}

/// One turn at the work. Methods are given steps and never seconds, so that a run on one thread can be repeated.
pub struct Round<'a> {
    pub budget: &'a Budget,
    /// How many steps each thread may take. A step is about the work on one position.
    pub steps: u64,
    pub threads: usize,
    /// There is one if other processes work on the same task.
    pub share: Option<Share>,
    /// The steps of all rounds once this one is over, for the size of a cache.
    pub planned: u64,
    /// A method adds the steps that it wants counted.
    pub work: &'a mut u64,
}

impl<'a> Round<'a> {
    pub fn new(steps: u64, share: Option<Share>, work: &'a mut u64, budget: &'a Budget) -> Self {
        let threads = if steps < PARALLEL_ROUND { 1 } else { budget.threads() };
        Self { budget, steps, threads, share, planned: steps.saturating_mul(threads as u64), work }
    }

    /// Runs a search on each thread, with a meter for its steps. The first to find something stops the rest.
    pub fn race<T: Send>(&mut self, search: impl Fn(&mut Meter) -> Limited<Option<T>> + Sync) -> Limited<Option<T>> {
        let is_found = Arc::new(AtomicBool::new(false));
        let budget = self.budget.with_threads(self.threads).cancelled_by(&is_found);
        let results = budget.on_all_threads(|_| {
            let mut meter = budget.meter();
            let found = budget.enforce(|| search(&mut meter)).flatten();
            is_found.fetch_or(matches!(found, Ok(Some(_))), Relaxed);
            (found, meter.work)
        });
        *self.work += results.iter().map(|(_, work)| work).sum::<u64>();
        let mut stopped = Ok(None);
        for (found, _) in results {
            match found {
                Ok(Some(found)) => return Ok(Some(found)),
                Ok(None) => {}
                Err(stop) => stopped = stopped.and(Err(stop)),
            }
        }
        stopped
    }
}

pub trait Method<const WORDS: usize> {
    /// Works on a task for one round, and gives `None` if that leaves it open. The next round is longer.
    fn advance(
        &mut self,
        task: Task<'_, WORDS>,
        known: Knowledge<'_, WORDS>,
        round: &mut Round<'_>,
    ) -> Limited<Option<Solution<WORDS>>>;
}
