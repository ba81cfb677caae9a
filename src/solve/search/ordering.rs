//! Which move to try first, learnt during the search. It affects only the speed.
//!
//! Nothing is known about the game, so a move is named by the *change* that it makes to the position, such as the
//! cells that it takes. The same change in another position is likely to be good or bad for the same reasons. This
//! is Schaeffer's history heuristic (1989). Beside that, a smaller position is likely to be quicker to solve.

use crate::model::{Members, Seq, SmallSet, Value};

/// Changes share so many records.
const SLOTS: usize = 1 << 12;
/// How much a smaller position counts for, beside a rate of success between 0 and 1.
const SIZE_WEIGHT: f32 = 3.0;
/// How much a move's own work counts when it fails.
const FAILURE_WEIGHT: f32 = 0.5;
/// Positions are compared down to this depth, and in so many members of a collection.
const LEVELS: u32 = 3;
const MEMBERS: usize = 256;
/// In a tuple or record of up to so many values, a set or a cell may have moved to another place.
const FEW: usize = 8;

/// The work below a change when it was tried, and when it succeeded.
#[derive(Clone, Copy, Default)]
struct Record {
    tried: f32,
    succeeded: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Change(u16);

/// Empty until something has been learnt, so that a tiny search does not pay for it.
#[derive(Default)]
pub(super) struct History(Vec<Record>);

impl History {
    /// The change that a move makes, and how promising it is. `scale` is from [`scale_of`].
    #[inline]
    pub fn judge(&self, position: &Value, scale: f32, next: &Value, salt: u64) -> (Change, f32) {
        let slot = (mix(salt, change(position, next, LEVELS)) >> 40) as usize % SLOTS;
        let Record { tried, succeeded } = self.0.get(slot).copied().unwrap_or_default();
        (Change(slot as u16), (succeeded + 0.5) / (tried + 1.0) - scale * size(next, LEVELS) as f32)
    }

    #[inline]
    fn record(&mut self, change: Change) -> &mut Record {
        if self.0.is_empty() {
            self.0.resize(SLOTS, Record::default());
        }
        &mut self.0[usize::from(change.0)]
    }

    pub fn note_failure(&mut self, change: Change, work: u64) {
        self.record(change).tried += FAILURE_WEIGHT * work as f32;
    }

    /// `earlier` are the changes that were tried in vain before this one.
    pub fn note_success(&mut self, change: Change, earlier: impl Iterator<Item = Change>, work: u64) {
        self.record(change).succeeded += work as f32;
        for tried in earlier.chain([change]) {
            self.record(tried).tried += work as f32;
        }
    }
}

/// What one unit of size counts for in the positions after this one.
pub(super) fn scale_of(position: &Value) -> f32 {
    SIZE_WEIGHT / (size(position, LEVELS) as f32 + 1.0)
}

/// The members of the sets in a value, and the sizes of the numbers in it, added up.
#[inline]
fn size(value: &Value, levels: u32) -> u64 {
    match value {
        Value::Int(number) => number.unsigned_abs().min(1 << 40),
        _ if let Some(set) = value.as_mask() => set.len() as u64,
        _ => size_of_other(value, levels),
    }
}

fn size_of_other(value: &Value, levels: u32) -> u64 {
    match value {
        Value::SmallTuple(tuple) => {
            Members::Tuple(*tuple).filter_map(|member| member.as_int()).map(i64::unsigned_abs).sum()
        }
        Value::TupleRow(row) | Value::ListRow(row) | Value::MultisetRow(row) => {
            row.integers().map(i64::unsigned_abs).sum()
        }
        Value::Set(members) => members.size() as u64,
        _ if let Some(members) = value.seq().filter(|_| levels > 0) => {
            let has_cells = members.len() <= FEW && members.iter().any(Value::is_set);
            let amounts = members.iter().take(MEMBERS).filter(|member| !(has_cells && is_cell(member)));
            amounts.map(|member| size(member, levels - 1)).sum()
        }
        _ => 0,
    }
}

/// Beside a set, such a value is most likely the place of a piece, and no amount.
#[inline]
fn is_cell(value: &Value) -> bool {
    matches!(value, Value::SmallTuple(_))
}

#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    (product >> 64) as u64 ^ product as u64
}

/// A hash of what differs between two values, or 0 if nothing does. A number counts by its step.
#[inline]
fn change(old: &Value, new: &Value, levels: u32) -> u64 {
    match (old, new) {
        (Value::Int(old), Value::Int(new)) => new.wrapping_sub(*old).cast_unsigned(),
        _ if let (Some(old), Some(new)) = (old.as_mask(), new.as_mask()) => change_of_mask(old, new),
        _ => change_of_other(old, new, levels),
    }
}

#[inline]
fn change_of_mask(old: SmallSet, new: SmallSet) -> u64 {
    let ((_, gone), (_, come)) = (old.difference(new).parts(), new.difference(old).parts());
    gone ^ come.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn change_of_other(old: &Value, new: &Value, levels: u32) -> u64 {
    match (old, new) {
        (Value::SmallTuple(old), Value::SmallTuple(new)) if let Some(step) = new.checked_sub(*old) => {
            if old == new {
                0
            } else {
                Value::SmallTuple(step).hash_code()
            }
        }
        (Value::TupleRow(old), Value::TupleRow(new)) | (Value::ListRow(old), Value::ListRow(new)) => {
            new.word().wrapping_sub(old.word())
        }
        (Value::MultisetRow(old), Value::MultisetRow(new)) => {
            let [old, new] = [old, new]
                .map(|row| row.integers().fold(0_u64, |sum, member| sum.wrapping_add(mix(1, member.cast_unsigned()))));
            new.wrapping_sub(old)
        }
        _ if levels == 0 => 0,
        (Value::Set(old), Value::Set(new)) => change_of_sorted(old, new, 1),
        (Value::Multiset(old), Value::Multiset(new)) | (Value::Map(old), Value::Map(new)) => {
            change_of_sorted(old, new, 2)
        }
        _ if let (Some(old), Some(new)) = (old.seq(), new.seq()) => change_by_place(old, new, levels - 1),
        _ if old == new => 0,
        _ => new.hash_code(),
    }
}

fn change_by_place(old: &Seq, new: &Seq, levels: u32) -> u64 {
    let (old, new, mut total) = (&old[..], &new[..], old.len().abs_diff(new.len()) as u64);
    if std::ptr::eq(old, new) {
        return 0;
    }
    for (place, (before, after)) in old.iter().zip(new).take(MEMBERS).enumerate() {
        // Rules often write what the mover owns first, so that two values change places at every move.
        let changed = match old.len() <= FEW {
            true if after.is_set() => change(nearest_set(old, before, after), after, levels),
            true if is_cell(after) && old.contains(after) => 0,
            true if is_cell(after) => after.hash_code(),
            _ => change(before, after, levels),
        };
        if changed != 0 {
            total = total.wrapping_add(mix(place as u64, changed));
        }
    }
    total
}

#[inline]
fn nearest_set<'a>(old: &'a [Value], in_its_place: &'a Value, new: &Value) -> &'a Value {
    let (mut nearest, mut least) = (in_its_place, distance(in_its_place, new));
    for other in old {
        let distance = distance(other, new);
        if distance < least {
            (nearest, least) = (other, distance);
        }
    }
    nearest
}

/// The number of members that only one of two sets has.
#[inline]
fn distance(old: &Value, new: &Value) -> usize {
    match (old, new) {
        _ if let (Some(old), Some(new)) = (old.as_mask(), new.as_mask()) => old.distance(new),
        (Value::Set(old), Value::Set(new)) => unshared(old, new, 1).count(),
        _ => usize::MAX,
    }
}

fn change_of_sorted(old: &[Value], new: &[Value], width: usize) -> u64 {
    unshared(old, new, width).map(crate::model::hash_items).fold(0, u64::wrapping_add)
}

/// The entries of `width` values that only one of two sorted sequences has.
fn unshared<'a>(old: &'a [Value], new: &'a [Value], width: usize) -> impl Iterator<Item = &'a [Value]> {
    let [mut old, mut new] = [old, new].map(|entries| entries.chunks(width).take(MEMBERS).peekable());
    std::iter::from_fn(move || {
        while old.peek().is_some() && old.peek() == new.peek() {
            old.next();
            new.next();
        }
        let is_old_first = new.peek().is_none_or(|new| old.peek().is_some_and(|old| old < new));
        if is_old_first { old.next() } else { new.next() }
    })
}
