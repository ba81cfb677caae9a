//! Canonical forms, part by part, each computed once for all the searches that share a table.
//!
//! The value of an option is the sum of the values of its parts, and the value of a part follows from those of its
//! options. The search keeps its own stack, so a game may be millions of moves deep.

use std::mem::take;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::copies_of;
use crate::budget::{before_growth, sort_by};
use crate::model::short::{Calculator, ShortGame};
use crate::model::{Side, Value};
use crate::solve::rules::{Halt, until_stopped};
use crate::solve::search::cycles::{CycleWatch, first_cycle};
use crate::solve::search::parts::each_part;
use crate::solve::search::{LazyRules, Recall, Table};

/// A part whose options have been made.
struct Frame {
    part: Value,
    key: Value,
    /// Where the options of each side start in `options`, and their unsolved parts in `waiting`.
    first_options: [usize; 2],
    first_waiting: usize,
    /// The work that had been done when it was entered.
    started: u64,
}

/// A part of an option whose value was not known when the option was made.
struct Waiting {
    part: Value,
    key: Value,
    copies: Value,
    /// The option's place in `options`.
    option: usize,
}

pub struct ValueSearch<R> {
    /// The moves of Left and those of Right. Both have the same representatives.
    pub(super) sides: [R; 2],
    /// Whether a move gives a list or a multiset of parts, and not one position.
    pub(super) splits: bool,
    pub(super) recall: Recall,
    path: Vec<Frame>,
    /// For each option of each frame, the sum of the values found so far.
    options: Vec<ShortGame>,
    waiting: Vec<Waiting>,
    /// The number of parts whose moves were made.
    work: u64,
}

/// A calculator, and the count of its steps at which the search gives up.
struct Allowance<'a> {
    calculator: &'a mut Calculator,
    deadline: u64,
    is_spent: bool,
}

impl Allowance<'_> {
    #[inline]
    fn add(&mut self, total: &mut ShortGame, value: ShortGame, copies: &Value) {
        let value = copies_of(self.calculator, value, copies);
        match self.calculator.sum_by(total, &value, self.deadline) {
            Some(sum) => *total = sum,
            None => self.is_spent = true,
        }
    }

    #[inline]
    fn step(&mut self) {
        self.calculator.step();
        self.is_spent |= self.calculator.steps() > self.deadline;
    }
}

impl<R: LazyRules> ValueSearch<R> {
    pub fn new(sides: [R; 2], splits: bool, table: Arc<Table>) -> Self {
        let (path, options, waiting) = Default::default();
        Self { sides, splits, recall: Recall::new(table), path, options, waiting, work: 0 }
    }

    /// The value of a position, which is a collection of parts if moves split.
    pub fn value(&mut self, runner: &mut R::Runner, position: &Value) -> Result<ShortGame, R::Error> {
        let (budget, splits) = (R::budget(runner).clone(), self.splits);
        let search = || Calculator::lend(|calculator| self.search(runner, calculator, (position, splits), u64::MAX));
        let value = until_stopped(&budget, R::stop_of, search)?.map_err(|stop| {
            self.sides[Side::One].halted(Halt::Stopped { stop, positions: self.work as usize, depth: self.path.len() })
        })?;
        Ok(value.expect("the steps cannot run out"))
    }

    /// The value of one part, if so many steps find it. What they have solved stays in the table.
    pub(super) fn value_within(
        &mut self,
        runner: &mut R::Runner,
        calculator: &mut Calculator,
        part: &Value,
        steps: u64,
    ) -> Result<Option<ShortGame>, R::Error> {
        let deadline = calculator.steps().saturating_add(steps);
        self.search(runner, calculator, (part, false), deadline)
    }

    /// What the table has a part under.
    #[inline]
    pub(super) fn key(&self, runner: &mut R::Runner, part: &Value) -> Result<Value, R::Error> {
        key(&self.sides, runner, part)
    }

    fn search(
        &mut self,
        runner: &mut R::Runner,
        calculator: &mut Calculator,
        (position, splits): (&Value, bool),
        deadline: u64,
    ) -> Result<Option<ShortGame>, R::Error> {
        let (mut allowance, mut cycles) = (Allowance { calculator, deadline, is_spent: false }, CycleWatch::default());
        let Self { sides, recall, options, waiting, .. } = self;
        Options { sides, splits, recall, options, waiting }.add(runner, &mut allowance, position)?;
        while !allowance.is_spent {
            let first_waiting = self.path.last().map_or(0, |frame| frame.first_waiting);
            let value = match self.waiting[first_waiting..].last() {
                Some(Waiting { key, .. }) => self.recall.short_game(key, R::budget(runner)),
                None if self.path.is_empty() => return Ok(self.options.pop()),
                None => Some(self.leave(runner, allowance.calculator)),
            };
            if let Some(value) = value {
                let Waiting { copies, option, .. } = self.waiting.pop().expect("this is the value of a waiting part");
                allowance.add(&mut self.options[option], value, &copies);
            } else {
                self.enter(runner, &mut allowance)?;
                self.refuse(cycles.cycle_in(&self.path, |frame| &frame.part))?;
            }
        }
        self.refuse(first_cycle(&self.path, |frame| &frame.part))?;
        self.path.clear();
        self.options.clear();
        self.waiting.clear();
        Ok(None)
    }

    fn refuse(&self, cycle: Option<Vec<Value>>) -> Result<(), R::Error> {
        cycle.map_or(Ok(()), |cycle| Err(self.sides[Side::One].halted(Halt::Cycle(cycle))))
    }

    /// Puts the last waiting part on the path, and makes its options.
    fn enter(&mut self, runner: &mut R::Runner, allowance: &mut Allowance<'_>) -> Result<(), R::Error> {
        let Self { sides, splits, recall, path, options, waiting, .. } = self;
        let (first_waiting, mut first_options) = (waiting.len(), [0; 2]);
        let (part, key) = (take(&mut waiting[first_waiting - 1].part), take(&mut waiting[first_waiting - 1].key));
        for side in Side::BOTH {
            first_options[side] = options.len();
            let mut options = Options { sides, splits: *splits, recall, options, waiting };
            sides[side].every_move(runner, &part, |runner: &mut R::Runner, option: Value| {
                options.add(runner, allowance, &option)?;
                option.discard();
                Ok(if allowance.is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        // The least parts tend to be nearest the end of the game. Taking them first keeps the path short.
        sort_by(&mut waiting[first_waiting..], |a, b| b.part.cmp(&a.part));
        before_growth(path.len(), path.capacity(), size_of::<Frame>());
        path.push(Frame { part, key, first_options, first_waiting, started: self.work });
        self.work += 1;
        if self.work.is_multiple_of(1 << 10) {
            R::budget(runner).progress().note(|| format!("{} positions", self.work));
        }
        Ok(())
    }

    /// Takes the last frame off the path, and records and returns its value.
    fn leave(&mut self, runner: &R::Runner, calculator: &mut Calculator) -> ShortGame {
        let Frame { key, first_options: [left, right], started, .. } = self.path.pop().expect("the path has a frame");
        let value = calculator.simplify([&self.options[left..right], &self.options[right..]]);
        self.options.truncate(left);
        self.recall.leave_if_unreliable(&self.sides[Side::One], runner);
        self.recall.keep_short_game(&key, &value, self.work - started, R::budget(runner));
        value
    }
}

#[inline]
fn key<R: LazyRules>(sides: &[R; 2], runner: &mut R::Runner, part: &Value) -> Result<Value, R::Error> {
    Ok(sides[Side::One].representative(runner, part)?.unwrap_or_else(|| part.clone()))
}

/// Where the options of a part go.
struct Options<'a, R> {
    sides: &'a [R; 2],
    splits: bool,
    recall: &'a mut Recall,
    options: &'a mut Vec<ShortGame>,
    waiting: &'a mut Vec<Waiting>,
}

impl<R: LazyRules> Options<'_, R> {
    #[inline]
    fn add(&mut self, runner: &mut R::Runner, allowance: &mut Allowance<'_>, option: &Value) -> Result<(), R::Error> {
        let mut total = ShortGame::default();
        each_part(option, self.splits, |part, copies| {
            let key = key(self.sides, runner, part)?;
            if let Some(value) = self.recall.short_game(&key, R::budget(runner)) {
                allowance.add(&mut total, value, copies);
            } else {
                before_growth(self.waiting.len(), self.waiting.capacity(), size_of::<Waiting>());
                self.waiting.push(Waiting {
                    part: part.clone(),
                    key,
                    copies: copies.clone(),
                    option: self.options.len(),
                });
            }
            Ok::<_, R::Error>(())
        })?;
        allowance.step();
        before_growth(self.options.len(), self.options.capacity(), size_of::<ShortGame>());
        self.options.push(total);
        Ok(())
    }
}
