//! Grundy values, part by part, each computed once for all the searches that share a table.
//!
//! By Sprague and Grundy, the value of a sum is the exclusive or of its parts' values, and the value of a part is the
//! least number that none of its options has.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cycles::CycleWatch;
use super::parts::each_part;
use super::{LazyRules, Recall, Table};
use crate::budget::{before_growth, checkpoint, sort_by};
use crate::model::{Value, mex};
use crate::solve::count::is_odd;
use crate::solve::rules::{Halt, until_stopped};

/// A part whose options have been made.
struct Frame {
    part: Value,
    /// Where its options start in `sums`, and their unsolved parts in `waiting`.
    first_sum: usize,
    first_waiting: usize,
    /// The work that had been done when it was entered.
    started: u64,
}

/// A part of an option whose value was not known when the option was made.
struct Waiting {
    part: Value,
    /// The option's place in `sums`, unless it has an even number of such parts, which cancel.
    sum: Option<usize>,
}

pub struct GrundySearch<R> {
    rules: R,
    /// Whether a move gives a list or a multiset of parts, and not one position.
    splits: bool,
    recall: Recall,
    path: Vec<Frame>,
    /// For each option of each frame, the exclusive or of the values found so far.
    sums: Vec<u32>,
    waiting: Vec<Waiting>,
    cycles: CycleWatch,
    work: u64,
}

impl<R: LazyRules> GrundySearch<R> {
    pub fn new(rules: R, splits: bool, table: Arc<Table>) -> Self {
        let (path, sums, waiting) = Default::default();
        Self { rules, splits, recall: Recall::new(table), path, sums, waiting, cycles: CycleWatch::default(), work: 0 }
    }

    /// The value of a position, which is a collection of parts if moves split.
    pub fn value(&mut self, runner: &mut R::Runner, position: &Value) -> Result<u32, R::Error> {
        let budget = R::budget(runner).clone();
        until_stopped(&budget, R::stop_of, || self.search(runner, position))?.map_err(|stop| {
            self.rules.halted(Halt::Stopped { stop, positions: self.work as usize, depth: self.path.len() })
        })
    }

    fn search(&mut self, runner: &mut R::Runner, position: &Value) -> Result<u32, R::Error> {
        let Self { rules, splits, recall, sums, waiting, .. } = self;
        Options { rules, splits: *splits, recall, sums, waiting }.add(runner, position)?;
        loop {
            let first_waiting = self.path.last().map_or(0, |frame| frame.first_waiting);
            let value = match self.waiting[first_waiting..].last() {
                Some(Waiting { part, .. }) => self.recall.grundy_value(&self.rules, runner, part)?,
                None if self.path.is_empty() => return Ok(self.sums.pop().unwrap_or_default()),
                None => Some(self.leave(runner)?),
            };
            let Some(value) = value else {
                self.enter(runner)?;
                continue;
            };
            if let Some(Waiting { sum: Some(sum), .. }) = self.waiting.pop() {
                self.sums[sum] ^= value;
            }
        }
    }

    /// Puts the last waiting part on the path, and makes its options.
    fn enter(&mut self, runner: &mut R::Runner) -> Result<(), R::Error> {
        let Self { rules, splits, recall, path, sums, waiting, .. } = self;
        let (first_sum, first_waiting) = (sums.len(), waiting.len());
        let part = std::mem::take(&mut waiting[first_waiting - 1].part);
        let mut options = Options { rules, splits: *splits, recall, sums, waiting };
        rules.every_move(runner, &part, |runner: &mut R::Runner, option: Value| {
            options.add(runner, &option)?;
            option.discard();
            Ok(ControlFlow::Continue(()))
        })?;
        // The least parts tend to be nearest the end of the game. Taking them first keeps the path short.
        sort_by(&mut waiting[first_waiting..], |a, b| b.part.cmp(&a.part));
        before_growth(path.len(), path.capacity(), size_of::<Frame>());
        path.push(Frame { part, first_sum, first_waiting, started: self.work });
        self.work += 1;
        if self.work.is_multiple_of(1 << 10) {
            R::budget(runner).progress().note(|| format!("{} positions", self.work));
        }
        self.cycles.cycle_in(path, |frame| &frame.part).map_or(Ok(()), |cycle| Err(rules.halted(Halt::Cycle(cycle))))
    }

    /// Takes the last frame off the path, and records and returns its value.
    fn leave(&mut self, runner: &mut R::Runner) -> Result<u32, R::Error> {
        let Frame { part, first_sum, started, .. } = self.path.pop().expect("the path has a frame");
        checkpoint(32 + self.sums.len() - first_sum);
        let value = mex(self.sums.drain(first_sum..).map(|sum| sum as usize)) as u32;
        self.recall.keep_grundy_value(&self.rules, runner, &part, value, self.work - started)?;
        Ok(value)
    }
}

/// Where the options of a part go.
struct Options<'a, R> {
    rules: &'a R,
    splits: bool,
    recall: &'a mut Recall,
    sums: &'a mut Vec<u32>,
    waiting: &'a mut Vec<Waiting>,
}

impl<R: LazyRules> Options<'_, R> {
    #[inline]
    fn add(&mut self, runner: &mut R::Runner, option: &Value) -> Result<(), R::Error> {
        let mut sum = 0;
        each_part(option, self.splits, |part, copies| {
            sum ^= self.known_value(runner, part, is_odd(copies))?;
            Ok::<_, R::Error>(())
        })?;
        before_growth(self.sums.len(), self.sums.capacity(), size_of::<u32>());
        self.sums.push(sum);
        Ok(())
    }

    /// What a part adds to its option so far. Even parts that cancel are solved, since they must end.
    #[inline]
    fn known_value(&mut self, runner: &mut R::Runner, part: &Value, counts: bool) -> Result<u32, R::Error> {
        let known = self.recall.grundy_value(self.rules, runner, part)?;
        if known.is_none() {
            before_growth(self.waiting.len(), self.waiting.capacity(), size_of::<Waiting>());
            self.waiting.push(Waiting { part: part.clone(), sum: counts.then_some(self.sums.len()) });
        }
        Ok(known.filter(|_| counts).unwrap_or(0))
    }
}
