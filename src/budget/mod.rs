//! Time, memory, interruption and progress: the one budget that the evaluator and every solver obey.

mod checkpoint;
mod memory;
mod progress;
mod threads;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) use checkpoint::{before_growth, checkpoint, in_force, make_room, sort, sort_by, stop_in, with_in_force};
pub(crate) use memory::{default_limit, group_limit};
pub(crate) use progress::Progress;
pub(crate) use threads::{deeper, lock, on_large_stack};

/// Why a computation ended before it had its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The user pressed Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// The whole run is out of time.
    #[error("the run reached its time limit")]
    RunTimeout,
    /// The process holds, or would need, more memory than it may.
    #[error("the run reached its memory limit")]
    Memory,
    /// One search is out of time; the run goes on.
    #[error("the search reached its time limit")]
    Timeout,
    /// Another thread has made this work needless.
    #[error("the search was cancelled")]
    Cancelled,
    /// The problem is beyond a fixed limit of the method.
    #[error("the problem is too large for this method")]
    TooLarge,
    /// The same, where the limit can be named. The public solvers say [`Self::TooLarge`] instead.
    #[error("the problem is too large for this method: the limit is {} {}", .0.most, .0.what)]
    Beyond(&'static Limit),
}

impl Stop {
    /// Whether the size of the problem is the cause, so that more time or memory would not help.
    pub(crate) fn is_too_large(self) -> bool {
        matches!(self, Self::TooLarge | Self::Beyond(_))
    }
}

/// A fixed limit of a method.
#[derive(Debug, PartialEq, Eq)]
pub struct Limit {
    pub(crate) most: u64,
    /// What is counted, in the plural.
    what: &'static str,
}

impl Limit {
    pub(crate) const fn new(most: u64, what: &'static str) -> Self {
        Self { most, what }
    }

    /// Refuses an amount above the limit.
    pub(crate) fn admit(&'static self, amount: impl TryInto<u64>) -> Limited<()> {
        if amount.try_into().is_ok_and(|amount| amount <= self.most) { Ok(()) } else { Err(Stop::Beyond(self)) }
    }

    /// The same for code that cannot return an error. It unwinds as a checkpoint does.
    #[inline]
    pub(crate) fn insist(&'static self, amount: u64) {
        if let Err(stop) = self.admit(amount) {
            std::panic::resume_unwind(Box::new(stop));
        }
    }
}

/// The result of work that a [`Budget`] can end.
pub type Limited<T> = Result<T, Stop>;

#[derive(Default)]
struct Run {
    interrupted: AtomicBool,
    memory: memory::Gauge,
    progress: Progress,
}

/// What a computation may spend. Clones share the interrupt flag and the memory limit.
#[derive(Clone)]
pub struct Budget {
    run: Arc<Run>,
    run_deadline: Option<Instant>,
    deadline: Option<Instant>,
    cancellers: Vec<Arc<AtomicBool>>,
    threads: usize,
    seed: u64,
}

impl Default for Budget {
    /// One thread, seed 0 and no limits.
    fn default() -> Self {
        Self { run: Arc::default(), run_deadline: None, deadline: None, cancellers: Vec::new(), threads: 1, seed: 0 }
    }
}

impl Budget {
    /// This budget with a number of threads.
    #[must_use]
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self.clone() }
    }

    /// This budget with a seed for the randomised searches.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// This budget with a limit on one search, counted from now. An earlier limit still holds.
    #[must_use]
    pub fn with_timeout(&self, limit: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(limit)].into_iter().flatten().min();
        Self { deadline, ..self.clone() }
    }

    /// Limits the resident memory of the whole process, and starts the thread that watches it.
    pub fn limit_memory(&self, bytes: usize) {
        self.run.memory.set_limit(bytes);
        self.run.memory.poll();
        let run = Arc::downgrade(&self.run);
        let watch = move || {
            while let Some(pause) = run.upgrade().map(|run| run.memory.watch()) {
                std::thread::sleep(pause);
            }
        };
        // Without the thread, large allocations are still refused beforehand.
        drop(std::thread::Builder::new().spawn(watch));
    }

    /// Limits the memory to what the process holds now, and three quarters of what is still free.
    pub fn limit_memory_to_what_is_free(&self) {
        let (held, free) = (memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem), default_limit());
        // Zero is no limit.
        self.limit_memory(if free == 0 { 0 } else { held + free });
    }

    /// Asks all work under this budget to stop.
    pub fn interrupt(&self) {
        self.run.interrupted.store(true, Relaxed);
    }

    pub(crate) fn with_run_timeout(&self, limit: Option<Duration>) -> Self {
        Self { run_deadline: limit.and_then(|limit| Instant::now().checked_add(limit)), ..self.clone() }
    }

    pub(crate) fn cancelled_by(&self, flag: &Arc<AtomicBool>) -> Self {
        let mut child = self.clone();
        child.cancellers.push(flag.clone());
        child
    }

    pub(crate) fn has_deadline(&self) -> bool {
        self.run_deadline.is_some() || self.deadline.is_some()
    }

    /// Whether the search has a time limit apart from the run's.
    pub(crate) fn has_own_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// Forgets an interruption or a full memory, so that work can start again.
    pub fn resume(&self) {
        self.run.interrupted.store(false, Relaxed);
        self.run.memory.resume();
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed)
    }

    pub(crate) fn memory(&self) -> &memory::Gauge {
        &self.run.memory
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.run.progress
    }

    pub(crate) fn check(&self) -> Limited<()> {
        let passed = |deadline: Option<Instant>| deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if self.run.interrupted.load(Relaxed) {
            Err(Stop::Interrupted)
        } else if self.run.memory.is_exceeded() {
            Err(Stop::Memory)
        } else if passed(self.run_deadline) {
            Err(Stop::RunTimeout)
        } else if passed(self.deadline) {
            Err(Stop::Timeout)
        } else if self.cancellers.iter().any(|flag| flag.load(Relaxed)) {
            Err(Stop::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Refuses `count` items of `size` bytes before they are allocated, if they cannot fit.
    ///
    /// # Errors
    /// The process would then be past the limit on its memory.
    pub fn reserve(&self, count: usize, size: usize) -> Limited<()> {
        if self.run.memory.has_room_for(count.saturating_mul(size)) { Ok(()) } else { Err(Stop::Memory) }
    }

    pub(crate) fn meter(&self) -> Meter {
        Meter { budget: self.clone(), work: 0 }
    }
}

/// Counts work in a hot loop, and looks at the budget only now and then.
pub(crate) struct Meter {
    pub budget: Budget,
    pub work: u64,
}

impl Meter {
    const INTERVAL: u64 = 1 << 10;

    #[inline]
    pub fn tick(&mut self) -> Limited<()> {
        self.work += 1;
        if self.work.is_multiple_of(Self::INTERVAL) { self.budget.check() } else { Ok(()) }
    }

    /// Counts a step and returns true, unless it is the one at which [`Self::tick`] must look at the budget.
    #[inline]
    pub fn tick_unless_due(&mut self) -> bool {
        if (self.work + 1).is_multiple_of(Self::INTERVAL) {
            return false;
        }
        self.work += 1;
        true
    }

    /// Counts a step that costs as much as `ticks` cheap ones.
    #[inline]
    pub fn spend(&mut self, ticks: usize) -> Limited<()> {
        let before = self.work / Self::INTERVAL;
        self.work += ticks as u64;
        if self.work / Self::INTERVAL == before { Ok(()) } else { self.budget.check() }
    }
}
