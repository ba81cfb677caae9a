//! Small changes to a long sequence, kept beside it so that each costs O(log n) and not a copy of the whole.
//!
//! The changes are in a persistent tree, which is updated in place where it is not shared. They are merged with the
//! sequence once, when something first needs all its members in a row. A slice is a change too: it moves the two
//! ends, and needs no merging.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use imbl::OrdMap;

use super::seq::Summary;
use super::{Seq, Value};
use crate::budget::{checkpoint, make_room};

/// How the members of a sequence are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    /// By their places, as in a list or a tuple.
    Places,
    /// By themselves, as in a set.
    Members,
    /// By the first value of each pair, as in a map or a multiset.
    Entries,
}

pub struct Edits {
    /// It has no edits of its own.
    base: Seq,
    keys: Keys,
    /// The new value of each key, or `None` for a key that is gone. A place counts from the start of `base`.
    changes: OrdMap<Value, Option<Value>>,
    /// The place of the first member, which is negative once some have been put in front, and positive in a slice.
    first_place: i64,
    /// The number of keys.
    count: usize,
    /// Its depth may be too large, after a removal.
    pub(super) summary: Summary,
    reads: AtomicUsize,
    merged: OnceLock<Seq>,
}

impl Edits {
    /// No changes yet.
    pub(super) fn of(base: Seq, keys: Keys) -> Self {
        let count = if keys == Keys::Entries { base.len() / 2 } else { base.len() };
        let summary = Summary { is_table: false, ..base.summary() };
        Self {
            base,
            keys,
            changes: OrdMap::new(),
            first_place: 0,
            count,
            summary,
            reads: 0.into(),
            merged: OnceLock::new(),
        }
    }

    /// A copy to make further changes in.
    pub(super) fn fork(&self) -> Self {
        if let Some(merged) = self.merged.get() {
            return Self::of(merged.clone(), self.keys);
        }
        Self {
            base: self.base.clone(),
            changes: self.changes.clone(),
            reads: 0.into(),
            merged: OnceLock::new(),
            ..*self
        }
    }

    /// Whether changes by these keys can be added.
    pub(super) fn can_continue(&self, keys: Keys) -> bool {
        self.keys == keys && self.merged.get().is_none()
    }

    pub(super) fn keys(&self) -> Keys {
        self.keys
    }

    /// The length that the merged sequence has.
    pub(super) fn size(&self) -> usize {
        if self.keys == Keys::Entries { 2 * self.count } else { self.count }
    }

    /// Whether one more lookup by these keys is better made here than in the merged sequence. Merging pays once the
    /// lookups have cost as much.
    pub(super) fn serves(&self, keys: Keys) -> bool {
        self.can_continue(keys) && self.reads.fetch_add(1, Relaxed) < self.count / 4
    }

    /// The member at a place, the member of a set, or the value of a key.
    pub fn get(&self, key: &Value) -> Option<&Value> {
        let Keys::Places = self.keys else { return self.stored(key) };
        let index = key.as_int().filter(|&index| (0..self.count as i64).contains(&index))?;
        self.stored(&Value::Int(self.first_place + index))
    }

    fn stored(&self, key: &Value) -> Option<&Value> {
        match self.changes.get(key) {
            Some(changed) => changed.as_ref(),
            None => self.in_base(key),
        }
    }

    fn in_base(&self, key: &Value) -> Option<&Value> {
        match self.keys {
            Keys::Places => self.base.get(usize::try_from(key.as_int()?).ok()?),
            Keys::Members => self.base.binary_search(key).ok().map(|index| &self.base[index]),
            Keys::Entries => self.base.lookup(key),
        }
    }

    /// Gives a key of a set, a map or a multiset a new value, or removes it.
    pub fn put(&mut self, key: Value, value: Option<Value>) {
        let (is_in_base, stays) = (self.in_base(&key).is_some(), value.is_some());
        if let Some(value) = &value {
            self.summary.include(&key);
            self.summary.include(value);
        }
        let earlier = if stays || is_in_base { self.changes.insert(key, value) } else { self.changes.remove(&key) };
        let was_there = earlier.map_or(is_in_base, |earlier| earlier.is_some());
        self.count = self.count + usize::from(stays) - usize::from(was_there);
    }

    /// Changes a member of a list.
    pub fn replace(&mut self, index: usize, member: Value) {
        self.summary.include(&member);
        self.changes.insert(Value::Int(self.first_place + index as i64), Some(member));
    }

    pub fn push_back(&mut self, member: Value) {
        self.count += 1;
        self.replace(self.count - 1, member);
    }

    pub fn push_front(&mut self, member: Value) {
        self.count += 1;
        self.first_place -= 1;
        self.replace(0, member);
    }

    /// Keeps only some places of a list.
    pub(super) fn keep(&mut self, places: Range<usize>) {
        let is_data = |edits: &Self, index: usize| edits.get(&index.into()).is_none_or(Value::is_data);
        let mut dropped = (0..places.start).chain(places.end..self.count);
        if !self.summary.is_data && !dropped.all(|index| is_data(self, index)) {
            self.summary.is_data = places.clone().all(|index| is_data(self, index));
        }
        self.first_place += places.start as i64;
        self.count = places.len();
        while let Some(place) = self.changed_place_outside() {
            checkpoint(16);
            self.changes.remove(&place);
        }
    }

    fn changed_place_outside(&self) -> Option<Value> {
        let inside = Value::Int(self.first_place)..Value::Int(self.first_place + self.count as i64);
        let ends = [self.changes.get_min()?, self.changes.get_max()?];
        ends.into_iter().map(|(place, _)| place).find(|place| !inside.contains(place)).cloned()
    }

    /// How many values it keeps in memory.
    pub(super) fn held(&self) -> usize {
        self.base.len() + self.changes.len()
    }

    /// All the members in a row.
    pub(super) fn members(&self) -> &[Value] {
        if self.keys == Keys::Places && self.changes.is_empty() && self.count > 0 {
            return &self.base[self.first_place as usize..][..self.count];
        }
        self.merged()
    }

    #[cold]
    pub(super) fn merged(&self) -> &Seq {
        self.merged.get_or_init(|| {
            make_room(self.size(), 2 * size_of::<Value>());
            let mut members = Vec::with_capacity(self.size());
            match self.keys {
                Keys::Places => self.merge_by_place(&mut members),
                Keys::Members => self.merge_by_key(1, &mut members),
                Keys::Entries => self.merge_by_key(2, &mut members),
            }
            members.into()
        })
    }

    fn merge_by_place(&self, members: &mut Vec<Value>) {
        let (in_front, skipped) = ((-self.first_place).max(0) as usize, self.first_place.max(0) as usize);
        members.resize(in_front.min(self.count), Value::None);
        members.extend(self.base.iter().skip(skipped).take(self.count - members.len()).cloned());
        members.resize(self.count, Value::None);
        for (place, member) in &self.changes {
            checkpoint(4);
            if let (Value::Int(place), Some(member)) = (place, member) {
                members[(place - self.first_place) as usize] = member.clone();
            }
        }
    }

    /// `width` is the number of values that a key takes in the sequence.
    fn merge_by_key(&self, width: usize, members: &mut Vec<Value>) {
        let mut unchanged = self.base.chunks(width).peekable();
        for (key, value) in &self.changes {
            checkpoint(4);
            while let Some(entry) = unchanged.next_if(|entry| entry[0] < *key) {
                members.extend_from_slice(entry);
            }
            unchanged.next_if(|entry| entry[0] == *key);
            if let Some(value) = value {
                members.extend((width == 2).then(|| key.clone()));
                members.push(value.clone());
            }
        }
        members.extend(unchanged.flatten().cloned());
    }
}
