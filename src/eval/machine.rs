//! The state of one thread of evaluation.

use std::any::Any;
use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::node::{Failed, Run};
use super::origin::{Origin, Running};
use super::profile::{Gauge, Profile, Row};
use super::{Error, Result};
use crate::budget::{Budget, Meter, with_in_force};
use crate::model::Value;
use crate::state::State;

/// Larger buffers, and more of them, are freed after use.
const LARGEST_BUFFER: usize = 1 << 10;
const MOST_BUFFERS: usize = 32;

/// What the evaluator needs from the layers above it.
pub trait Host: Any + Send + Sync {
    /// Prints the value of a statement.
    fn show(&self, machine: &mut Machine, value: Value) -> Result<()>;

    /// Is told of a value that becomes text, since printing an unknown verdict sets the exit status.
    fn notice(&self, value: &Value);

    /// Warns the user, once for each text.
    fn warn(&self, warning: &str);

    /// Where a search may leave its tables for the next question.
    fn latest_search(&self) -> &Mutex<Option<Box<dyn Any + Send>>>;

    /// Where games given by rules keep the positions that they have solved.
    fn solved_positions(&self) -> &Mutex<Option<Box<dyn Any + Send>>>;

    /// The state folder of the run, if it has one.
    fn state(&self) -> Option<&Arc<State>>;

    /// Where the time is added up, if someone wants to know.
    fn profile(&self) -> Option<&Profile>;
}

pub struct Machine {
    pub(super) stack: Vec<Value>,
    /// Where the current frame starts.
    pub(super) base: usize,
    pub(super) depth: usize,
    /// The error behind the latest [`Failed`].
    parked: Option<Error>,
    buffers: Vec<Vec<Value>>,
    pub(crate) meter: Meter,
    pub host: Arc<dyn Host>,
    /// The kind of code that is running, if it is one that must not print or save.
    pure: Option<&'static str>,
    /// How many unknown answers have been made. Nothing that saw one is memoised.
    pub unknowns: u64,
    /// How often it has come upon something that may differ in another run: an unknown answer, or a witness.
    pub variations: u64,
    /// A file may change between two readings.
    pub files_read: u64,
    pub statement: Option<Running>,
    pub(super) gauge: Arc<Gauge>,
}

impl Machine {
    pub fn new(host: Arc<dyn Host>, budget: &Budget) -> Self {
        Self::with_gauge(host, budget, Gauge::default())
    }

    fn with_gauge(host: Arc<dyn Host>, budget: &Budget, gauge: Gauge) -> Self {
        let gauge = Arc::new(gauge);
        if let Some(profile) = host.profile() {
            profile.watch(&gauge);
        }
        Self {
            gauge,
            stack: Vec::new(),
            base: 0,
            depth: 0,
            parked: None,
            buffers: Vec::new(),
            meter: budget.meter(),
            host,
            pure: None,
            unknowns: 0,
            variations: 0,
            files_read: 0,
            statement: None,
        }
    }

    /// A machine for another thread of a sweep.
    pub fn fork(&self, budget: &Budget) -> Self {
        Self {
            depth: self.depth,
            pure: self.pure,
            ..Self::with_gauge(self.host.clone(), budget, Gauge::helping(&self.gauge))
        }
    }

    /// Runs work whose time belongs to a row of the profile.
    #[inline(always)]
    pub fn charging<T>(&mut self, row: Row, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.gauge.row();
        self.gauge.set(row);
        let result = work(self);
        self.gauge.set(outer);
        result
    }

    pub fn budget(&self) -> &Budget {
        &self.meter.budget
    }

    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        Ok(self.meter.tick()?)
    }

    /// Runs work under another budget, which its checkpoints obey too.
    pub fn with_budget<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = mem::replace(&mut self.meter.budget, budget.clone());
        let result = with_in_force(Some(budget), || self.guarded(work));
        self.meter.budget = outer;
        result
    }

    /// Runs work within a time limit of its own, if there is one.
    #[inline]
    pub fn within<T>(&mut self, timeout: Option<Duration>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        match timeout {
            Some(limit) => self.with_budget(self.budget().with_timeout(limit), work),
            None => work(self),
        }
    }

    /// Runs work from outside the evaluator, with this machine's budget in force.
    pub fn enforcing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.with_budget(self.budget().clone(), work)
    }

    /// Runs work that may unwind, which becomes an error. After any error the machine is as it was before.
    ///
    /// A call that fails leaves its arguments on the stack, so code that goes on after an error needs this.
    #[inline]
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (height, base, depth, pure) = (self.stack.len(), self.base, self.depth, self.pure);
        Error::catching(|| work(self)).inspect_err(|_| {
            self.stack.truncate(height);
            (self.base, self.depth, self.pure) = (base, depth, pure);
        })
    }

    /// Runs a top-level statement, and notes whether what it defines varies.
    pub(super) fn in_statement(
        &mut self,
        origin: &Arc<Origin>,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let outer = self.statement.replace(Running { origin: origin.clone(), variations: self.variations, sweeps: 0 });
        self.variations += u64::from(origin.inherits_variation());
        let result = self.enforcing(work);
        if self.statement_varies() {
            origin.set_varying();
        }
        self.statement = outer;
        result
    }

    /// Whether the running statement may have taken another course in another run.
    pub fn statement_varies(&self) -> bool {
        self.statement.as_ref().is_none_or(|statement| statement.variations != self.variations)
    }

    /// A count that stays the same while code runs that would give the same result at any other time.
    #[inline]
    pub fn influences(&self) -> u64 {
        self.variations + self.files_read
    }

    /// Counts something that ended unknown.
    pub fn note_unknown(&mut self) {
        self.unknowns += 1;
        self.variations += 1;
    }

    /// Runs code that may be repeated, skipped or reordered, and so must have no effects.
    #[inline]
    pub fn purely<T>(&mut self, inside: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pure.replace(inside);
        let result = work(self);
        self.pure = outer;
        result
    }

    pub fn is_pure(&self) -> bool {
        self.pure.is_some()
    }

    pub fn allow_effect(&self, effect: &str) -> Result<()> {
        self.pure.map_or(Ok(()), |inside| {
            Err(Error::new(format!("{effect} is not allowed inside {inside}"))
                .advise("`trace(x)` shows a value anywhere"))
        })
    }

    pub fn show(&mut self, value: Value) -> Result<()> {
        if matches!(value, Value::None) {
            return Ok(());
        }
        self.allow_effect("printing")?;
        self.host.clone().show(self, value)
    }

    /// [`Self::tick`] for compiled code.
    #[inline(always)]
    pub(super) fn step(&mut self) -> Run<()> {
        if self.meter.tick_unless_due() { Ok(()) } else { self.step_that_is_due() }
    }

    #[cold]
    fn step_that_is_due(&mut self) -> Run<()> {
        self.tick().map_err(|error| self.park(error))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn park(&mut self, error: Error) -> Failed {
        self.parked = Some(error);
        Failed
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unpark(&mut self, _: Failed) -> Error {
        self.parked.take().expect("a failure has parked its error")
    }

    #[cold]
    #[inline(never)]
    pub(super) fn change_error(&mut self, failed: Failed, change: impl FnOnce(Error) -> Error) -> Failed {
        let error = self.unpark(failed);
        self.park(change(error))
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: Value) {
        value.push_onto(&mut self.stack);
    }

    #[inline(always)]
    pub(super) fn local(&self, slot: usize) -> &Value {
        &self.stack[self.base + slot]
    }

    #[inline(always)]
    pub(super) fn set_local(&mut self, slot: usize, value: Value) {
        mem::replace(&mut self.stack[self.base + slot], value).discard();
    }

    #[inline]
    pub(super) fn take_local(&mut self, slot: usize) -> Value {
        mem::take(&mut self.stack[self.base + slot])
    }

    pub(super) fn clear_locals(&mut self, slots: &[usize]) {
        slots.iter().for_each(|&slot| self.set_local(slot, Value::None));
    }

    /// Lends an empty list that has some room already.
    #[inline(always)]
    pub(super) fn with_buffer<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Value>) -> T) -> T {
        let mut buffer = self.buffers.pop().unwrap_or_default();
        let result = work(self, &mut buffer);
        if buffer.is_empty() && buffer.capacity() <= LARGEST_BUFFER && self.buffers.len() < MOST_BUFFERS {
            self.buffers.push(buffer);
        }
        result
    }
}
