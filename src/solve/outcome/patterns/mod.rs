//! The search for patterns, as a method of the engine. It finds the attacker's wins on boards that are too wide for
//! proof-number search, since its work follows the zones of the wins and not the size of the board.
//!
//! [`pattern`] says what a pattern is and why it wins, and [`search`] is the algorithm.

mod board;
mod failures;
mod library;
mod line;
mod pattern;
mod search;
mod style;
mod tally;

use std::sync::Mutex;

use super::goal::Goal;
use super::method::{Round, Task};
use super::notes::Share;
use super::position::Position;
use super::shortcuts::Shortcuts;
use super::status::{Reason, ShortMove, Solution};
use super::threats::near_completions;
use crate::budget::{Budget, Limited, Meter, lock};
use crate::model::bits::Bits;
use board::Board;
use failures::{Busy, Failures, MAX_ALLOWANCE};
pub use library::Library;
use line::Line;
pub use pattern::{Case, Holdings, Origin, Pattern, drop_needless};
use search::{Answer, Halt, Searcher, attack, defend};
pub use style::PatternStyle;

/// The most moves of the attacker's in a pattern. A margin fits into a byte.
const MAX_LENGTH: u32 = 120;
const MAX_BYTES: usize = 600 << 20;

/// What has been found for one attacker.
pub struct Patterns<const WORDS: usize> {
    pub library: Library<WORDS>,
    failures: Failures,
    /// The hash of the latest task, and the allowance that its search has reached.
    reached: (u64, f32),
    work: u64,
}

/// What the threads of one round have in common.
#[derive(Clone, Copy)]
struct Crew<'a> {
    busy: Option<&'a Busy>,
    share: Option<Share>,
    /// For each thread.
    steps: u64,
    /// The least allowance that has not failed.
    reached: &'a Mutex<f32>,
}

impl Goal {
    /// The position as patterns see it.
    #[inline(always)]
    pub fn holdings<const WORDS: usize>(&self, position: &Position<WORDS>) -> Holdings<WORDS> {
        Holdings {
            attacker: position.held[self.attacker],
            defender: position.held[!self.attacker],
            free: position.free,
            moves: self.builder_moves(position).min(MAX_LENGTH),
        }
    }
}

impl<const WORDS: usize> Library<WORDS> {
    /// What a pattern that holds makes of a position with the attacker to move.
    #[inline(always)]
    pub fn solution(&self, Case { pattern, spoilers }: &Case<WORDS>, position: &Position<WORDS>) -> Solution<WORDS> {
        // If he holds the first vertex already, any other does as well.
        let first = Some(pattern.first_move(&self.board)).filter(|&vertex| position.free.has(vertex));
        let by = first
            .or((pattern.zone & position.free).first())
            .map_or(Reason::Ended, |vertex| Reason::Pattern(ShortMove::take(vertex)));
        Solution::Proved { zone: (*spoilers | near_completions(&position.opponent_sets)) & position.free, by }
    }
}

impl<const WORDS: usize> Patterns<WORDS> {
    pub fn new(goal: &Goal) -> Self {
        Self { library: Library::new(Board::of(goal)), failures: Failures::default(), reached: (0, 0.0), work: 0 }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.library.bytes() + self.failures.bytes()
    }

    /// Collects for the notes whatever takes so much work, or nothing.
    pub fn note_from(&mut self, least_work: Option<u64>) {
        (self.library.news.least_work, self.failures.news.least_work) = (least_work, least_work);
    }

    pub fn new_failures(&self) -> Vec<u64> {
        self.failures.news.take()
    }

    /// Takes over the failures of another search, and makes room as for so many steps.
    pub fn adopt_failures(&mut self, failures: &[u64], steps: u64, budget: &Budget) {
        self.work += steps;
        self.failures.grow_to(2 * self.work, budget);
        for &entry in failures {
            self.failures.adopt(entry);
        }
    }

    /// Works on a task for one round. The failures that it has noted bring the next round back to where it was.
    pub fn advance(&mut self, task: Task<'_, WORDS>, round: &mut Round<'_>) -> Limited<Option<Solution<WORDS>>> {
        debug_assert!(task.goal.allows(Shortcuts::PATTERNS) && task.goal.ending(task.position).is_none());
        self.make_room(round);
        let (hash, work_before) = (task.goal.holdings(task.position).hash(), *round.work);
        let reached = Mutex::new(if self.reached.0 == hash { self.reached.1 } else { 0.0 });
        let busy = (round.threads > 1).then(|| Box::new(Busy::new()));
        let crew = Crew { busy: busy.as_deref(), share: round.share, steps: round.steps, reached: &reached };
        let solution = round.race(|meter| self.deepen(task, crew, meter));
        self.reached = (hash, *lock(&reached));
        self.work += *round.work - work_before;
        solution
    }

    /// One thread's part of a round: searches with growing allowances.
    fn deepen(&self, task: Task<'_, WORDS>, crew: Crew<'_>, meter: &mut Meter) -> Limited<Option<Solution<WORDS>>> {
        let mut allowance = *lock(crew.reached);
        while allowance < MAX_ALLOWANCE && meter.work < crew.steps {
            let mut searcher = self.searcher(task, allowance, crew, meter);
            let found = self.search(&mut searcher, task, allowance);
            meter.work += searcher.meter.work + 1 + (task.position.winning_sets.len() / 16) as u64;
            match found {
                Ok(None) => {
                    let mut reached = lock(crew.reached);
                    allowance = reached.max(allowance + task.goal.heuristic.patterns.step);
                    *reached = allowance;
                }
                Ok(solution) => return Ok(solution),
                Err(Halt::Paused) => break,
                Err(Halt::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(None)
    }

    fn make_room(&mut self, round: &Round<'_>) {
        self.failures.grow_to(2 * (self.work + round.steps * round.threads as u64), round.budget);
        if self.library.bytes() > MAX_BYTES.min(round.budget.memory().room()) {
            self.library.forget_short();
        }
    }

    fn searcher<'a>(
        &'a self,
        Task { goal, position, .. }: Task<'_, WORDS>,
        allowance: f32,
        Crew { busy, share, steps, .. }: Crew<'a>,
        spent: &Meter,
    ) -> Searcher<'a, WORDS> {
        let (style, shortest) = (goal.heuristic.patterns, position.winning_sets.iter().map(Bits::len).min());
        let weights = style.weight_by_lack(shortest.unwrap_or(0), allowance);
        let line = Line::new(&self.library.board, goal.holdings(position), weights);
        let (library, failures) = (&self.library, &self.failures);
        let (meter, pause) = (spent.budget.meter(), steps - spent.work);
        Searcher { line, style, library, failures, busy, share, free_at_first: position.free.len(), meter, pause }
    }

    fn search(
        &self,
        searcher: &mut Searcher<'_, WORDS>,
        Task { goal, position, .. }: Task<'_, WORDS>,
        allowance: f32,
    ) -> Result<Option<Solution<WORDS>>, Halt> {
        // The last patterns are always noted, since they may be cheap only with the whole library at hand.
        let note = |case: &Case<WORDS>| self.library.news.offer(u64::MAX, || case.pattern.clone());
        if goal.mover(position) == Some(goal.attacker) {
            let case = attack(searcher, allowance)?.and_then(|pattern| searcher.case_of(pattern));
            return Ok(case.inspect(note).map(|case| self.library.solution(&case, position)));
        }
        let Some(Answer::Cases(cases)) = defend(searcher, None, allowance)? else { return Ok(None) };
        cases.iter().for_each(note);
        Ok(Some(Solution::Proved { zone: position.free, by: Reason::AllMoves }))
    }
}
