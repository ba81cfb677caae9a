//! Where the time of a run goes, by the user's functions and questions.
//!
//! Each machine keeps the row of the code that it is running in a gauge, which costs two stores a call. Another
//! thread reads the gauges about a thousand times a second.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use hashbrown::HashMap;

use crate::budget::lock;
use crate::syntax::Span;

const PERIOD: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Row(u32);

impl Row {
    /// No code is running.
    pub const IDLE: Self = Self(0);
}

/// What a row stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Statement,
    Function,
    /// A call of a shipped function that searches.
    Question,
}

#[derive(Default)]
pub(super) struct Gauge {
    row: AtomicU32,
    /// While some machines work for this one, it only waits.
    helpers: AtomicU32,
    helped: Option<Arc<Gauge>>,
}

impl Gauge {
    pub fn helping(helped: &Arc<Self>) -> Self {
        helped.helpers.fetch_add(1, Relaxed);
        Self { row: helped.row().0.into(), helpers: 0.into(), helped: Some(helped.clone()) }
    }

    #[inline(always)]
    pub fn row(&self) -> Row {
        Row(self.row.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, row: Row) {
        self.row.store(row.0, Relaxed);
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        if let Some(helped) = &self.helped {
            helped.helpers.fetch_sub(1, Relaxed);
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    pub part: Part,
    /// The statement, the name of the function, or the call.
    pub span: Span,
    /// Without the time of the other entries that it called.
    pub time: Duration,
}

#[derive(Default)]
struct Table {
    /// Row `n` is at index `n - 1`.
    entries: Vec<Entry>,
    /// By the address of the source and the place in it.
    rows: HashMap<(Part, usize, Range<usize>), Row>,
    gauges: Vec<Weak<Gauge>>,
}

#[derive(Default)]
pub struct Profile(Mutex<Table>);

impl Profile {
    /// A profile, with a thread that samples for as long as it lives.
    pub fn start() -> Arc<Self> {
        let profile = Arc::<Self>::default();
        let (weak, mut latest) = (Arc::downgrade(&profile), Instant::now());
        let sample_now_and_then = move || {
            while let Some(profile) = weak.upgrade() {
                let now = Instant::now();
                profile.sample(now - std::mem::replace(&mut latest, now));
                std::thread::sleep(PERIOD);
            }
        };
        // Without the thread the profile stays empty.
        drop(std::thread::Builder::new().spawn(sample_now_and_then));
        profile
    }

    pub(super) fn row(&self, part: Part, span: &Span) -> Row {
        let Table { entries, rows, .. } = &mut *lock(&self.0);
        *rows.entry((part, Arc::as_ptr(&span.source).addr(), span.bytes.clone())).or_insert_with(|| {
            entries.push(Entry { part, span: span.clone(), time: Duration::ZERO });
            Row(entries.len() as u32)
        })
    }

    pub(super) fn watch(&self, gauge: &Arc<Gauge>) {
        lock(&self.0).gauges.push(Arc::downgrade(gauge));
    }

    /// Shares some time among the machines that are working, so that the rows add up to the time on the clock.
    fn sample(&self, time: Duration) {
        let Table { entries, gauges, .. } = &mut *lock(&self.0);
        gauges.retain(|gauge| gauge.strong_count() > 0);
        let working = gauges.iter().filter_map(Weak::upgrade).filter(|gauge| gauge.helpers.load(Relaxed) == 0);
        let rows: Vec<Row> = working.map(|gauge| gauge.row()).filter(|row| *row != Row::IDLE).collect();
        for row in &rows {
            entries[row.0 as usize - 1].time += time / rows.len() as u32;
        }
    }

    /// The entries that took some time, the slowest first.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> =
            lock(&self.0).entries.iter().filter(|entry| !entry.time.is_zero()).cloned().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
        entries
    }
}
