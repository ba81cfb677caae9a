//! A shared run of values in one allocation, which knows how deeply it nests.

use std::ops::{Deref, Range};

use triomphe::{Arc, ThinArc};

use super::Value;
use super::edits::{Edits, Keys};
use crate::budget::{before_growth, checkpoint, deeper, make_room};

/// Nesting up to here fits on any stack, so recursion need not check for room.
const SHALLOW: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub depth: u32,
    pub is_data: bool,
    /// Whether the members are the rows `(x, f(x))` of a table. This only affects how it is shown.
    pub is_table: bool,
}

struct Header {
    summary: Summary,
    /// If present, they hold the members, and the allocation has nothing but the subject, if there is one.
    edits: Option<Box<Edits>>,
}

/// Empty only while it is being dropped.
#[derive(Clone)]
pub struct Seq(Option<ThinArc<Header, Value>>);

impl Seq {
    #[inline(always)]
    fn new(summary: Summary, members: impl ExactSizeIterator<Item = Value>) -> Self {
        Self(Some(ThinArc::from_header_and_iter(Header { summary, edits: None }, members)))
    }

    /// Moves `items[from..]` into a new sequence.
    #[inline]
    pub fn split_off(items: &mut Vec<Value>, from: usize) -> Self {
        Self::new(Summary::of(&items[from..]), items.drain(from..))
    }

    /// A copy with another member at one place.
    pub fn replaced(&self, place: usize, member: &Value) -> Self {
        let members = self.iter().enumerate().map(|(index, old)| if index == place { member } else { old });
        let mut summary = Summary::before(self.len());
        members.clone().for_each(|member| summary.include(member));
        Self::new(summary, members.cloned())
    }

    pub(super) fn of_integers(integers: &[i64]) -> Self {
        Self::new(Summary::before(integers.len()), integers.iter().map(|&integer| Value::Int(integer)))
    }

    #[inline]
    pub(super) fn summary(&self) -> Summary {
        self.0.as_ref().map_or(Summary::FLAT, |shared| shared.header.header.summary)
    }

    #[inline]
    fn edits(&self) -> Option<&Edits> {
        self.0.as_ref()?.header.header.edits.as_deref()
    }

    /// The edits that can answer a lookup by these keys, where that spares merging them.
    #[inline]
    pub(super) fn edits_by(&self, keys: Keys) -> Option<&Edits> {
        self.edits().filter(|edits| edits.serves(keys))
    }

    /// This sequence with a few changes, at a cost that does not grow with its length.
    pub fn edited(self, keys: Keys, change: impl FnOnce(&mut Edits)) -> Self {
        let mut edits = self.into_edits(keys);
        change(&mut edits);
        let header = Header { summary: edits.summary, edits: Some(edits) };
        Self(Some(ThinArc::from_header_and_iter(header, std::iter::empty())))
    }

    /// The entries of a map, which remember what they are about. This only affects how they are shown.
    pub fn about(self, subject: Value) -> Self {
        let edits = self.into_edits(Keys::Entries);
        let header = Header { summary: edits.summary, edits: Some(edits) };
        Self(Some(ThinArc::from_header_and_iter(header, std::iter::once(subject))))
    }

    pub fn subject(&self) -> Option<&Value> {
        self.edits().and(self.0.as_ref()?.slice.first())
    }

    /// The members at some places. It shares them with the whole, so that walking a list by its tails is linear.
    /// A small part is copied, so that it does not keep the whole in memory.
    pub fn part(&self, places: Range<usize>) -> Self {
        const LEAST_SHARE: usize = 4;
        if places.len() * LEAST_SHARE < self.edits().map_or_else(|| self.size(), Edits::held) {
            return places.filter_map(|place| self.at(place)).cloned().collect();
        }
        self.clone().edited(Keys::Places, |edits| edits.keep(places))
    }

    fn into_edits(mut self, keys: Keys) -> Box<Edits> {
        if self.edits().is_some_and(|edits| edits.can_continue(keys))
            && let Some(shared) = &mut self.0
            && let Some(unshared) = shared.with_arc_mut(|shared| Arc::get_mut(shared)?.header_mut().edits.take())
        {
            return unshared;
        }
        Box::new(match self.edits() {
            Some(edits) if edits.keys() == keys => edits.fork(),
            Some(edits) => Edits::of(edits.merged().clone(), keys),
            None => Edits::of(self, keys),
        })
    }

    /// The length, for which no edits are merged.
    #[inline]
    pub fn size(&self) -> usize {
        self.edits().map_or_else(|| self.len(), Edits::size)
    }

    #[inline]
    pub fn is_data(&self) -> bool {
        self.summary().is_data
    }

    pub fn table(rows: Vec<Value>) -> Self {
        Self::new(Summary { is_table: true, ..Summary::of(&rows) }, rows.into_iter())
    }

    pub fn is_table(&self) -> bool {
        self.summary().is_table
    }

    pub fn depth(&self) -> usize {
        self.edits().map_or(self, Edits::merged).summary().depth as usize
    }

    /// Runs work that recurses into the members, with enough stack for it. Shared parts can make such a walk
    /// astronomically long, so it is a checkpoint too.
    #[inline]
    pub fn descend<T>(&self, work: impl FnOnce() -> T) -> T {
        checkpoint(1 + self.len());
        if self.summary().depth > SHALLOW { deeper(work) } else { work() }
    }

    /// The entries of a multiset, a map or a record.
    #[inline]
    pub fn entries(&self) -> &[[Value; 2]] {
        self.as_chunks().0
    }

    #[cold]
    fn drop_deep(&mut self) {
        let items = self.0.take();
        deeper(|| drop(items));
    }
}

impl Summary {
    const FLAT: Self = Self { depth: 1, is_data: true, is_table: false };

    /// Every sequence is summed up just before it is allocated, so this is where the budget is asked.
    #[inline(always)]
    fn before(length: usize) -> Self {
        checkpoint(8 + length);
        make_room(length, size_of::<Value>());
        Self::FLAT
    }

    #[inline(always)]
    fn of(items: &[Value]) -> Self {
        let mut summary = Self::before(items.len());
        for item in items {
            summary.include(item);
        }
        summary
    }

    #[inline(always)]
    pub fn include(&mut self, member: &Value) {
        if let Value::Int(_) = member {
            return;
        }
        if let Some(inner) = member.seq().map(Seq::summary) {
            self.depth = self.depth.max(inner.depth.saturating_add(1));
            self.is_data &= inner.is_data;
        } else if let Some(set) = member.as_mask() {
            self.depth = self.depth.max(set.depth() + 1);
        } else if member.is_small_collection() {
            self.depth = self.depth.max(2);
        } else {
            self.is_data &= member.is_data();
        }
    }
}

impl Drop for Seq {
    #[inline]
    fn drop(&mut self) {
        if self.summary().depth > SHALLOW {
            self.drop_deep();
        }
    }
}

impl Deref for Seq {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        let Some(shared) = &self.0 else { return &[] };
        match &shared.header.header.edits {
            None => &shared.slice,
            Some(edits) => merged_members(edits),
        }
    }
}

#[cold]
#[inline(never)]
fn merged_members(edits: &Edits) -> &[Value] {
    edits.members()
}

impl From<Vec<Value>> for Seq {
    fn from(mut items: Vec<Value>) -> Self {
        Self::split_off(&mut items, 0)
    }
}

impl From<&[Value]> for Seq {
    fn from(items: &[Value]) -> Self {
        Self::new(Summary::of(items), items.iter().cloned())
    }
}

impl<const N: usize> From<[Value; N]> for Seq {
    #[inline]
    fn from(items: [Value; N]) -> Self {
        Self::new(Summary::of(&items), items.into_iter())
    }
}

impl FromIterator<Value> for Seq {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        gathered(items.into_iter()).into()
    }
}

/// Collects items, as far as the budget in force allows.
#[inline]
pub(super) fn gathered<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    const SHORT: usize = 1 << 12;
    let (least, most) = items.size_hint();
    if most.is_some_and(|most| most < SHORT) {
        return items.collect();
    }
    make_room(least, size_of::<T>());
    let mut all = Vec::with_capacity(least);
    for item in items {
        checkpoint(4);
        before_growth(all.len(), all.capacity(), size_of::<T>());
        all.push(item);
    }
    all
}
