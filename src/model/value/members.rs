//! Collections in either of their forms: in one word where they are small, and else as a [`Seq`].
//!
//! The forms of a value are equal and hash alike, so the choice never shows in the language.

use std::borrow::Cow;
use std::ops::Range;

use super::row::Integers;
use super::{Row, Seq, SmallSet, SmallTuple, Value};

/// The members of a tuple, a list or a set.
pub enum Members<'a> {
    Listed(std::slice::Iter<'a, Value>),
    Tuple(SmallTuple),
    Row(Integers),
    Set(SmallSet),
}

impl Iterator for Members<'_> {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Listed(members) => members.next().cloned(),
            Self::Tuple(rest) => rest.pop_front().map(Value::Int),
            Self::Row(rest) => rest.next().map(Value::Int),
            Self::Set(rest) => rest.pop_first(),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let length = match self {
            Self::Listed(members) => members.len(),
            Self::Tuple(rest) => rest.len(),
            Self::Row(rest) => rest.len(),
            Self::Set(rest) => rest.len(),
        };
        (length, Some(length))
    }
}

impl ExactSizeIterator for Members<'_> {}

impl Value {
    #[inline(always)]
    pub fn members(&self) -> Option<Members<'_>> {
        match self {
            Self::Tuple(seq) | Self::List(seq) | Self::Set(seq) => Some(Members::Listed(seq.iter())),
            Self::SmallTuple(tuple) => Some(Members::Tuple(*tuple)),
            Self::TupleRow(row) | Self::ListRow(row) => Some(Members::Row(row.integers())),
            _ => self.as_mask().map(Members::Set),
        }
    }

    /// The members of a tuple, a list or a set.
    pub fn to_slice(&self) -> Option<Cow<'_, [Self]>> {
        match self.members()? {
            Members::Listed(members) => Some(Cow::Borrowed(members.as_slice())),
            small => Some(Cow::Owned(small.collect())),
        }
    }

    /// The number of members of a tuple, a list or a set.
    #[inline(always)]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Tuple(seq) | Self::List(seq) | Self::Set(seq) => Some(seq.size()),
            _ => self.members().map(|members| members.len()),
        }
    }

    /// The member at a place of a tuple, a list or a set.
    #[inline]
    pub fn member(&self, place: usize) -> Option<Self> {
        match self {
            Self::Tuple(seq) | Self::List(seq) | Self::Set(seq) => seq.at(place).cloned(),
            _ => self.members()?.nth(place),
        }
    }

    /// The tuple or the list of the members at some places of a tuple, a list or a set.
    pub fn part(&self, places: Range<usize>, as_tuple: bool) -> Self {
        // A shorter one may have a form in one word.
        const SHORT: usize = 32;
        match self.seq() {
            Some(seq) if places.len() > SHORT && as_tuple => Self::Tuple(seq.part(places)),
            Some(seq) if places.len() > SHORT => Self::List(seq.part(places)),
            _ => {
                let mut members = places.filter_map(|place| self.member(place)).collect();
                if as_tuple { Self::tuple_split_off(&mut members, 0) } else { Self::list_split_off(&mut members, 0) }
            }
        }
    }

    /// This value with a [`Seq`] if it is a collection in one word, for code that need not be quick.
    pub fn written_out(&self) -> Cow<'_, Self> {
        let members = || self.members().into_iter().flatten().collect();
        Cow::Owned(match self {
            Self::SmallTuple(_) | Self::TupleRow(_) => Self::Tuple(members()),
            Self::ListRow(_) => Self::List(members()),
            Self::Chessboard(_) | Self::Mask(_) => Self::Set(members()),
            Self::MultisetRow(row) => Self::multiset(row.integers().map(|member| (Self::Int(member), Self::Int(1)))),
            _ => return Cow::Borrowed(self),
        })
    }

    #[inline]
    pub fn is_tuple(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::SmallTuple(_) | Self::TupleRow(_))
    }

    /// A range is none, though it equals one.
    #[inline]
    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::ListRow(_))
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_) | Self::Chessboard(_) | Self::Mask(_))
    }

    #[inline]
    pub fn is_multiset(&self) -> bool {
        matches!(self, Self::Multiset(_) | Self::MultisetRow(_))
    }

    /// The small form of a tuple, whichever form it is in.
    #[inline]
    pub fn as_small_tuple(&self) -> Option<SmallTuple> {
        match self {
            Self::SmallTuple(tuple) => Some(*tuple),
            Self::Tuple(members) => SmallTuple::of(members),
            _ => None,
        }
    }

    /// The small form of a set, whichever form it is in.
    #[inline]
    pub fn as_small_set(&self) -> Option<SmallSet> {
        if let Self::Set(members) = self { SmallSet::of(members) } else { self.as_mask() }
    }

    /// The row of a tuple, a list or a multiset, whichever form it is in. Ask [`Self::as_small_tuple`] first.
    #[inline]
    pub fn as_row(&self) -> Option<Row> {
        match self {
            Self::TupleRow(row) | Self::ListRow(row) | Self::MultisetRow(row) => Some(*row),
            Self::Tuple(members) | Self::List(members) => Row::of(members),
            Self::Multiset(members) if members.first().is_none_or(Self::is_integer) => {
                Row::of_entries(members.entries())
            }
            _ => None,
        }
    }

    /// The tuple in one word, if these members have such a form.
    #[inline(always)]
    pub fn tuple_in_a_word(members: impl ExactSizeIterator<Item = Option<i64>> + Clone) -> Option<Self> {
        match SmallTuple::of_integers(members.clone()) {
            Some(small) => Some(Self::SmallTuple(small)),
            None => Row::of_integers(members).map(Self::TupleRow),
        }
    }

    pub fn tuple_of(members: Seq) -> Self {
        Self::tuple_in_a_word(members.iter().map(Self::as_int)).unwrap_or(Self::Tuple(members))
    }

    /// Moves `items[from..]` into a tuple.
    #[inline]
    pub fn tuple_split_off(items: &mut Vec<Self>, from: usize) -> Self {
        let Some(small) = Self::tuple_in_a_word(items[from..].iter().map(Self::as_int)) else {
            return Self::Tuple(Seq::split_off(items, from));
        };
        items.drain(from..).for_each(std::mem::forget); // Integers own nothing.
        small
    }

    /// Moves `items[from..]` into a list.
    #[inline]
    pub fn list_split_off(items: &mut Vec<Self>, from: usize) -> Self {
        let Some(row) = Row::of(&items[from..]) else { return Self::List(Seq::split_off(items, from)) };
        items.drain(from..).for_each(std::mem::forget); // Integers own nothing.
        Self::ListRow(row)
    }

    /// The set of members that are sorted, and without repeats.
    pub fn sorted_set(members: Seq) -> Self {
        SmallSet::of(&members).map_or(Self::Set(members), Self::from)
    }
}
