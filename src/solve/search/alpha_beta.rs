//! Alpha-beta search with a null window: each search settles one [`Goal`], and a score takes several.
//!
//! One move with which the mover succeeds settles a position, so the others are cut off. The search keeps its own
//! stack, so a game may be millions of moves deep.

use std::mem::take;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::cycles::CycleWatch;
use super::glance::glance;
use super::goal::{Gap, improve};
use super::ordering::{Change, History, scale_of};
use super::{Goal, LazyJudged, Mover, Recall, Table};
use crate::budget::{before_growth, checkpoint, deeper, sort_by};
use crate::model::{Side, Value};
use crate::solve::rules::{Halt, until_stopped};

/// Reading a family of moves takes the machine's own stack. Below so many of them, they are listed instead.
const MOST_OPEN_FAMILIES: usize = 1_000;
/// The first glance comes after so many positions, and makes one move for each `GLANCE_SHARE` of them.
const FIRST_GLANCE: u64 = 1 << 12;
const GLANCE_SHARE: u64 = 16;

/// A position on the current play.
struct Frame {
    position: Value,
    mover: Side,
    /// Where its moves start among the candidates, and the next to be tried.
    first: usize,
    next: usize,
    /// The mover's best bound so far.
    best: Option<Value>,
    /// The work that had been done when it was entered.
    started: u64,
}

/// A move whose result the table does not have.
struct Candidate {
    /// It is taken when the move is tried.
    position: Value,
    change: Change,
    promise: f32,
}

pub struct AlphaBeta<'a, R> {
    rules: &'a R,
    recall: Recall,
    history: History,
    goal: Goal,
    path: Vec<Frame>,
    /// Those of each frame, one frame after another.
    candidates: Vec<Candidate>,
    cycles: CycleWatch,
    open_families: usize,
    /// The number of positions whose moves were made.
    work: u64,
    next_glance: u64,
    /// The bound of the start, once a glance has found it. The search then unwinds, and records nothing more.
    glimpsed: Option<Value>,
}

impl<'a, R: LazyJudged> AlphaBeta<'a, R> {
    pub fn new(rules: &'a R, table: Arc<Table>) -> Self {
        Self {
            rules,
            recall: Recall::new(table),
            history: History::default(),
            goal: Goal::winning(Side::One),
            path: Vec::new(),
            candidates: Vec::new(),
            cycles: CycleWatch::default(),
            open_families: 0,
            work: 0,
            next_glance: FIRST_GLANCE,
            glimpsed: None,
        }
    }

    /// A bound that settles a goal at a position, where `alternating` is to move if turns alternate.
    pub fn bound(
        &mut self,
        runner: &mut R::Runner,
        position: &Value,
        alternating: Side,
        goal: Goal,
    ) -> Result<Value, R::Error> {
        (self.goal, self.cycles, self.next_glance) = (goal, CycleWatch::default(), FIRST_GLANCE);
        let budget = R::budget(runner).clone();
        let searched = until_stopped(&budget, R::stop_of, || self.search(runner, position.clone(), alternating))?;
        let bound = searched.map_err(|stop| {
            self.rules.halted(Halt::Stopped { stop, positions: self.work as usize, depth: self.path.len() })
        })?;
        self.path.clear();
        self.candidates.clear();
        Ok(self.glimpsed.take().unwrap_or(bound))
    }

    /// What the table says about a goal at a position, without a search.
    pub fn known_bound(
        &mut self,
        runner: &mut R::Runner,
        position: &Value,
        alternating: Side,
        goal: &Goal,
    ) -> Result<Option<Value>, R::Error> {
        self.recall.bound(self.rules, runner, (position, alternating), goal)
    }

    /// The score under best play.
    pub fn score(&mut self, runner: &mut R::Runner, position: &Value, alternating: Side) -> Result<Value, R::Error> {
        let mut gap = Gap::default();
        let mut goal = Goal::winning(Side::One);
        loop {
            let bound = self.bound(runner, position, alternating, goal.clone())?;
            match gap.narrow(goal.favours(&bound), bound) {
                ControlFlow::Continue(next) => goal = next,
                ControlFlow::Break(score) => return Ok(score),
            }
        }
    }

    /// Settles a position, above whatever is on the path already.
    fn search(&mut self, runner: &mut R::Runner, position: Value, alternating: Side) -> Result<Value, R::Error> {
        let floor = self.path.len();
        let mut started = self.work;
        let mut settled = self.enter(runner, position, alternating, true)?;
        while self.glimpsed.is_none() {
            if let Some(bound) = settled.take() {
                if self.path.len() == floor {
                    return Ok(bound);
                }
                self.take_result(bound, self.work - started + 1);
            }
            let frame = self.path.last_mut().expect("a position that is not settled is on the path");
            let is_cut = frame.best.as_ref().is_some_and(|best| self.goal.favours(best) == frame.mover);
            if let Some(candidate) = self.candidates.get_mut(frame.next).filter(|_| !is_cut) {
                // The table had nothing on the first move a moment ago.
                let (next, alternating, may_be_known) =
                    (take(&mut candidate.position), !frame.mover, frame.next > frame.first);
                frame.next += 1;
                started = self.work;
                settled = self.enter(runner, next, alternating, may_be_known)?;
            } else {
                started = frame.started;
                settled = Some(self.leave(runner)?);
            }
        }
        Ok(Value::None)
    }

    /// Gives the last frame the bound of the move that it has just tried, at this cost.
    fn take_result(&mut self, bound: Value, work: u64) {
        let frame = self.path.last_mut().expect("a move was tried from some position");
        if let [earlier @ .., tried] = &self.candidates[frame.first..frame.next]
            && self.candidates.len() > frame.first + 1
        {
            if self.goal.favours(&bound) == frame.mover {
                self.history.note_success(tried.change, earlier.iter().map(|candidate| candidate.change), work);
            } else {
                self.history.note_failure(tried.change, work);
            }
        }
        improve(&mut frame.best, bound, frame.mover);
    }

    /// Returns the bound of a position if the table has it, and otherwise puts the position on the path.
    fn enter(
        &mut self,
        runner: &mut R::Runner,
        position: Value,
        alternating: Side,
        may_be_known: bool,
    ) -> Result<Option<Value>, R::Error> {
        if may_be_known
            && let Some(bound) = self.recall.bound(self.rules, runner, (&position, alternating), &self.goal)?
        {
            position.discard();
            return Ok(Some(bound));
        }
        let (mover, first) = (self.rules.turn(runner, &position, alternating)?, self.candidates.len());
        before_growth(self.path.len(), self.path.capacity(), size_of::<Frame>());
        self.path.push(Frame { position, mover, first, next: first, best: None, started: self.work });
        self.work += 1;
        if let Some(cycle) = self.cycles.cycle_in(&self.path, |frame| &frame.position) {
            return Err(self.rules.halted(Halt::Cycle(cycle)));
        }
        if self.work.is_multiple_of(FIRST_GLANCE) {
            self.look_up(runner)?;
        }
        match self.list_moves(runner, None)? {
            Some(family) if self.open_families < MOST_OPEN_FAMILIES => self.try_members(runner, &family)?,
            Some(family) => drop(self.list_moves(runner, Some(&family))?),
            None => {}
        }
        Ok(None)
    }

    /// Reports the progress, and takes a glance from the start if one is due.
    #[cold]
    fn look_up(&mut self, runner: &mut R::Runner) -> Result<(), R::Error> {
        R::budget(runner).progress().note(|| format!("{} positions", self.work));
        let start = &self.path[0];
        let work = self.work - start.started;
        if work >= self.next_glance {
            self.next_glance *= 4;
            self.glimpsed =
                glance(self.rules, runner, (&start.position, start.mover), &self.goal, work / GLANCE_SHARE)?;
        }
        Ok(())
    }

    /// Makes the moves of the last frame, or reads them from its family, until the table shows a cut-off. The open
    /// ones become its candidates, the most promising first. A family that it meets is returned.
    #[inline(always)]
    fn list_moves(&mut self, runner: &mut R::Runner, family: Option<&Value>) -> Result<Option<Value>, R::Error> {
        let Self { rules, recall, goal, candidates, .. } = self;
        let Frame { position, mover, first, best, .. } = self.path.last_mut().expect("a position was just entered");
        let (mover, first, mut is_cut) = (*mover, *first, false);
        let visit = |runner: &mut R::Runner, next: Value| {
            let Some(bound) = recall.bound(*rules, runner, (&next, !mover), goal)? else {
                before_growth(candidates.len(), candidates.capacity(), size_of::<Candidate>());
                candidates.push(Candidate { position: next, change: Change::default(), promise: 0.0 });
                return Ok(ControlFlow::Continue(()));
            };
            next.discard();
            is_cut = goal.favours(&bound) == mover;
            improve(best, bound, mover);
            Ok(if is_cut { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let unread = match family {
            Some(family) => rules.each_member(runner, position, family, visit).map(|()| None)?,
            None => rules.each_move(runner, position, visit)?,
        };
        if !is_cut && candidates.len() > first + 1 {
            // In an impartial game a change is as good for one side as for the other.
            let (scale, salt) = (scale_of(position), u64::from(rules.mover() != Mover::Negates && mover == Side::Two));
            for candidate in &mut candidates[first..] {
                (candidate.change, candidate.promise) = match rules.promise(runner, &candidate.position)? {
                    Some(promise) => (Change::default(), promise),
                    None => self.history.judge(position, scale, &candidate.position, salt),
                };
            }
            sort_by(&mut candidates[first..], |a, b| b.promise.total_cmp(&a.promise));
        }
        Ok(unread)
    }

    /// Searches each move of the last frame as soon as its family gives it, and reads nothing after a cut-off.
    #[inline(never)]
    fn try_members(&mut self, runner: &mut R::Runner, family: &Value) -> Result<(), R::Error> {
        let (rules, depth) = (self.rules, self.path.len() - 1);
        let (position, mover) = (self.path[depth].position.clone(), self.path[depth].mover);
        self.open_families += 1;
        rules.each_member(runner, &position, family, |runner: &mut R::Runner, next: Value| {
            let bound = deeper(|| self.search(runner, next, !mover))?;
            let is_over = self.glimpsed.is_some() || self.goal.favours(&bound) == mover;
            improve(&mut self.path[depth].best, bound, mover);
            Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.open_families -= 1;
        Ok(())
    }

    /// Takes the last frame off the path, and records and returns its bound.
    fn leave(&mut self, runner: &mut R::Runner) -> Result<Value, R::Error> {
        let Frame { position, mover, first, best, started, .. } = self.path.pop().expect("the path has a frame");
        self.candidates.drain(first..).for_each(|candidate| candidate.position.discard());
        // No rules run on the way back from a deep play, so nothing else looks at the budget.
        checkpoint(32);
        let holder = best.as_ref().map(|best| self.goal.favours(best));
        let bound = best.map_or_else(|| self.rules.score(runner, &position, mover), Ok)?;
        self.recall.keep_bound(self.rules, runner, (&position, mover), (&bound, holder), self.work - started)?;
        position.discard();
        Ok(bound)
    }
}
