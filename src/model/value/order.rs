//! The total order of values, and a hash that agrees with it.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

use super::{Handle, Seq, SmallTuple, Value};
use crate::budget::checkpoint;
use crate::model::big;

/// A range hashes like its list, so only this many members of either take part.
const HASHED_MEMBERS: usize = 1 << 16;

impl Value {
    fn rank(&self) -> u8 {
        match self {
            Self::None => 0,
            Self::False | Self::True => 1,
            Self::Int(_) | Self::Big(_) | Self::Ratio(_) => 2,
            Self::Player(_) => 3,
            Self::Str(_) => 4,
            Self::Tuple(_) | Self::SmallTuple(_) | Self::TupleRow(_) => 5,
            Self::List(_) | Self::ListRow(_) | Self::Range(_) => 6,
            Self::Set(_) | Self::Chessboard(_) | Self::Mask(_) => 7,
            Self::Multiset(_) | Self::MultisetRow(_) => 8,
            Self::Map(_) => 9,
            Self::Record(_) => 10,
            Self::Object(_) => 11,
        }
    }

    /// Whether the two are of one sort, so that `<` between them means something.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }

    fn compare(&self, other: &Self) -> Ordering {
        use Value::{Big, False, List, Map, Multiset, Object, Player, Range, Record, Set, Str, True, Tuple};
        match (self, other) {
            (Tuple(a), Tuple(b)) | (List(a), List(b)) | (Set(a), Set(b)) | (Map(a), Map(b)) => {
                if std::ptr::eq(&a[..], &b[..]) { Ordering::Equal } else { a.descend(|| compare_members(a, b)) }
            }
            (False | True, False | True) => self.as_bool().cmp(&other.as_bool()),
            (Player(a), Player(b)) => a.cmp(b),
            (Str(a), Str(b)) => {
                checkpoint(1 + a.len() / 32);
                a.cmp(b)
            }
            (Big(a), Big(b)) => {
                checkpoint(1 + (a.bits() / 256) as usize);
                a.cmp(b)
            }
            (Multiset(a), Multiset(b)) => a.descend(|| compare_multisets(a.entries(), b.entries())),
            (Record(a), Record(b)) => a.descend(|| by_name(a).cmp(&by_name(b))),
            (Range(a), Range(b)) => {
                let key =
                    |range: &super::Range| (range.start < range.stop()).then(|| (range.start.clone(), range.stop()));
                key(a).cmp(&key(b))
            }
            (Range(a), List(b)) => b.descend(|| a.iter().cmp(b.iter().cloned())),
            (List(a), Range(b)) => a.descend(|| a.iter().cloned().cmp(b.iter())),
            (Object(a), Object(b)) => compare_objects(a, b),
            _ if (self.is_small_collection() || other.is_small_collection()) && self.rank() == other.rank() => {
                self.compare_small(other)
            }
            _ if self.is_integer() && other.is_integer() => self.to_bigint().cmp(&other.to_bigint()),
            _ if self.is_number() && other.is_number() => {
                let [a, b] = [self, other].map(|number| number.to_ratio().unwrap_or_default());
                big::product(a.numer(), b.denom()).cmp(&big::product(b.numer(), a.denom()))
            }
            _ => self.rank().cmp(&other.rank()),
        }
    }

    /// Compares two collections of one kind, of which one at least is small.
    fn compare_small(&self, other: &Self) -> Ordering {
        use Value::{ListRow, MultisetRow, TupleRow};
        match (self, other) {
            (TupleRow(a) | ListRow(a) | MultisetRow(a), TupleRow(b) | ListRow(b) | MultisetRow(b)) => {
                a.integers().cmp(b.integers())
            }
            _ if let Some(order) = self.as_mask().zip(other.as_mask()).and_then(|(a, b)| a.compare_in_frame(b)) => {
                order
            }
            _ if let (Some(a), Some(b)) = (self.members(), other.members()) => a.cmp(b),
            _ => self.written_out().compare(&other.written_out()),
        }
    }

    /// Unequal lengths settle it without merging any edits.
    fn equals(&self, other: &Self) -> bool {
        if let (Some(a), Some(b)) = (self.as_mask(), other.as_mask()) {
            return a.equals(b);
        }
        let size = |value: &Self| value.seq().map(Seq::size).or_else(|| value.length());
        size(self).zip(size(other)).is_none_or(|(a, b)| a == b) && self.compare(other).is_eq()
    }

    /// A hash that is the same in every process.
    #[inline]
    pub fn hash_code(&self) -> u64 {
        match self {
            Self::Int(n) => mix(1, n.cast_unsigned()),
            _ => self.compound_hash(),
        }
    }

    fn compound_hash(&self) -> u64 {
        if let Some(tuple) = self.as_small_tuple() {
            return hash_of_small(tuple);
        }
        if let Some((frame, bits)) = self.as_small_set().map(|set| set.normalised().parts()) {
            return mix(mix(self.rank().into(), frame.into()), bits);
        }
        if let Some(row) = self.as_row() {
            return mix(self.rank().into(), row.word());
        }
        let hasher = FixedState::default();
        let content = match self {
            Self::None | Self::False | Self::Int(_) => 0,
            Self::SmallTuple(_)
            | Self::Chessboard(_)
            | Self::Mask(_)
            | Self::TupleRow(_)
            | Self::ListRow(_)
            | Self::MultisetRow(_) => unreachable!("a collection in one word has been hashed"),
            Self::True => 1,
            Self::Player(player) => *player as u64,
            Self::Big(n) => {
                checkpoint((n.bits() / 256) as usize);
                hasher.hash_one(n)
            }
            Self::Ratio(n) => hasher.hash_one((n.numer(), n.denom())),
            Self::Str(text) => {
                checkpoint(text.len() / 32);
                hasher.hash_one(text)
            }
            Self::List(items) => items.descend(|| hash_items(&items[..items.len().min(HASHED_MEMBERS)])),
            Self::Range(range) => return Self::list(range.iter().take(HASHED_MEMBERS)).compound_hash(),
            Self::Tuple(items) | Self::Set(items) | Self::Multiset(items) | Self::Map(items) => {
                items.descend(|| hash_items(items))
            }
            Self::Record(fields) => {
                fields.descend(|| fields.entries().iter().map(|field| hash_items(field)).fold(0, u64::wrapping_add))
            }
            Self::Object(object) if object.is_data() => crate::budget::deeper(|| object.content_hash()),
            Self::Object(object) => object.address() as u64,
        };
        mix(self.rank().into(), content)
    }
}

#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state.rotate_left(23) ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

#[inline]
fn hash_of_small(tuple: SmallTuple) -> u64 {
    mix(5, tuple.0)
}

#[inline]
pub fn hash_items(items: &[Value]) -> u64 {
    items.iter().fold(items.len() as u64, |state, item| match item {
        Value::Int(n) => mix(state, n.cast_unsigned()),
        Value::SmallTuple(tuple) => mix(state, hash_of_small(*tuple)),
        _ => mix(state, item.compound_hash()),
    })
}

#[inline]
fn compare_members(a: &[Value], b: &[Value]) -> Ordering {
    for (x, y) in a.iter().zip(b) {
        let order = x.cmp(y);
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len())
}

/// Compares as the sorted lists would, without writing them out.
fn compare_multisets(a: &[[Value; 2]], b: &[[Value; 2]]) -> Ordering {
    for (index, ([x, x_weight], [y, y_weight])) in a.iter().zip(b).enumerate() {
        match (x.cmp(y), x_weight.cmp(y_weight)) {
            (Ordering::Equal, Ordering::Equal) => {}
            // The shorter run is followed by the end, which is less, or by a greater member.
            (Ordering::Equal, Ordering::Less) if index + 1 == a.len() => return Ordering::Less,
            (Ordering::Equal, Ordering::Greater) if index + 1 == b.len() => return Ordering::Greater,
            (Ordering::Equal, weights) => return weights.reverse(),
            (members, _) => return members,
        }
    }
    a.len().cmp(&b.len())
}

fn by_name(record: &Seq) -> Vec<&[Value; 2]> {
    let mut fields: Vec<_> = record.entries().iter().collect();
    fields.sort_by(|a, b| a[0].cmp(&b[0]));
    fields
}

fn compare_objects(a: &Handle, b: &Handle) -> Ordering {
    let by_address = a.address().cmp(&b.address());
    if by_address.is_eq() {
        return by_address;
    }
    let by_content = || if a.is_data() { crate::budget::deeper(|| a.compare(&**b)) } else { by_address };
    (a.kind(), a.is_data()).cmp(&(b.kind(), b.is_data())).then_with(by_content)
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::SmallTuple(a), Self::SmallTuple(b)) => a.cmp(b),
            _ => self.compare(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::SmallTuple(a), Self::SmallTuple(b)) => a == b,
            _ => self.equals(other),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash_code());
    }
}
