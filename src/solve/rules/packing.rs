//! A position as a few bytes. Equal values pack to equal bytes, and unequal ones to unequal bytes.
//!
//! Whatever is large, deep or unusual is kept whole, once, and named by its number.

use crate::budget::checkpoint;
use crate::model::short::ShortGame;
use crate::model::{HashIndex, Player, Row, Seq, SmallSet, Value};

/// At each level of nesting, a collection with more members than this is kept whole.
const MOST_MEMBERS: [usize; 4] = [4_096, 128, 32, 8];
/// So many shapes of records are remembered.
const MOST_SHAPES: usize = 8;

/// Each value starts with a number, whose lowest bits are one of these tags. The rest is its size or its kind.
const TAG_BITS: u32 = 3;
const INTEGER: u64 = 0;
const NEGATIVE: u64 = 1;
const TUPLE: u64 = 2;
const LIST: u64 = 3;
const SET: u64 = 4;
const MULTISET: u64 = 5;
const MAP: u64 = 6;
const OTHER: u64 = 7;

/// The kinds under `OTHER`.
const NONE: u64 = 0;
const FALSE: u64 = 1;
const TRUE: u64 = 2;
const PLAYER: u64 = 3;
const TEXT: u64 = 4;
const RECORD: u64 = 5;
const WHOLE: u64 = 6;
/// The kind is this plus the number of bytes in the mask.
const MASK: u64 = 7;
const TUPLE_ROW: u64 = MASK + 9;
const LIST_ROW: u64 = TUPLE_ROW + 1;
const MULTISET_ROW: u64 = TUPLE_ROW + 2;

/// The values that are kept whole.
#[derive(Default)]
pub struct Wholes {
    values: Vec<Value>,
    index: HashIndex,
    /// The number of the first value.
    first: u64,
    bytes: usize,
}

impl Wholes {
    pub fn number(&mut self, value: &Value) -> u64 {
        let hash = value.hash_code();
        let place = self.index.find(hash, |place| self.values[place] == *value).unwrap_or_else(|| {
            self.bytes += size_of::<Value>() * (6 + value.seq().map_or(0, Seq::size))
                + value.as_str().map_or(0, str::len)
                + value.downcast().map_or(0, ShortGame::bytes);
            self.index.insert(hash, self.values.len() as u32);
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        });
        self.first + u64::from(place)
    }

    pub fn get(&self, number: u64) -> &Value {
        &self.values[(number - self.first) as usize]
    }

    /// The same, unless it has been forgotten.
    #[inline]
    pub fn find(&self, number: u64) -> Option<&Value> {
        self.values.get(number.checked_sub(self.first)? as usize)
    }

    /// About how much memory they hold.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Forgets them all. No number is given again, so old bytes can never stand for a new value.
    pub fn forget(&mut self) {
        *self = Self { first: self.first + self.values.len() as u64, ..Self::default() };
    }

    /// Frees what only [`Self::number`] needs.
    pub fn close(&mut self) {
        self.index = HashIndex::default();
    }
}

/// Gives the number of a value that is kept whole.
pub trait Numbering: FnMut(&Value) -> u64 {}

impl<F: FnMut(&Value) -> u64> Numbering for F {}

/// The names of a record's fields, which are packed once for all such records.
struct Shape {
    /// A record with these fields in this order, and no values.
    blank: Seq,
    number: u64,
    order: std::sync::Arc<[usize]>,
}

/// The places of a record's fields, in the order of their names.
fn order_of(record: &Seq) -> Vec<usize> {
    let mut order: Vec<usize> = (0..record.entries().len()).collect();
    order.sort_by_key(|&place| &record.entries()[place][0]);
    order
}

#[derive(Default)]
pub struct Packer {
    pub bytes: Vec<u8>,
    shapes: Vec<Shape>,
}

impl Packer {
    /// Appends a position to the bytes.
    #[inline]
    pub fn pack(&mut self, position: &Value, wholes: &mut impl Numbering) {
        self.pack_at(position, 0, wholes);
    }

    /// Seven bits to a byte, the lowest first.
    #[inline(always)]
    fn put_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    #[inline(always)]
    fn put(&mut self, tag: u64, content: u64) {
        self.put_number(content << TAG_BITS | tag);
    }

    #[inline(always)]
    fn put_integer(&mut self, number: i64) {
        self.put(if number < 0 { NEGATIVE } else { INTEGER }, number.unsigned_abs());
    }

    #[inline(always)]
    fn put_mask(&mut self, set: SmallSet) {
        let (frame, bits) = set.normalised().parts();
        let unused = bits.leading_zeros() as usize / 8;
        let tag = (MASK + 8 - unused as u64) << TAG_BITS | OTHER;
        self.bytes.extend_from_slice(&[tag as u8, frame]);
        self.bytes.extend_from_slice(&bits.to_le_bytes());
        self.bytes.truncate(self.bytes.len() - unused);
    }

    /// A short tuple or list takes fewer bytes member by member.
    #[inline]
    fn put_row(&mut self, value: &Value, row: Row) {
        let (tag, kind) = if value.is_tuple() { (TUPLE, TUPLE_ROW) } else { (LIST, LIST_ROW) };
        if value.is_multiset() || row.is_longer_than_a_small_tuple() {
            self.put(OTHER, if value.is_multiset() { MULTISET_ROW } else { kind });
            return self.bytes.extend_from_slice(&row.word().to_le_bytes());
        }
        self.put(tag, row.len() as u64);
        row.integers().for_each(|member| self.put_integer(member));
    }

    #[inline(always)]
    fn pack_at(&mut self, value: &Value, level: usize, wholes: &mut impl Numbering) {
        match *value {
            Value::Int(number) if number.unsigned_abs() >> (64 - TAG_BITS) == 0 => self.put_integer(number),
            _ if let Some(set) = value.as_mask() => self.put_mask(set),
            _ => self.pack_other(value, level, wholes),
        }
    }

    fn pack_other(&mut self, value: &Value, level: usize, wholes: &mut impl Numbering) {
        let fits = |length: usize| MOST_MEMBERS.get(level).is_some_and(|&most| length <= most);
        let (tag, members) = match value {
            _ if let Some(tuple) = value.as_small_tuple() => {
                self.put(TUPLE, tuple.len() as u64);
                return (0..tuple.len())
                    .filter_map(|index| tuple.get(index))
                    .for_each(|member| self.put_integer(member));
            }
            _ if let Some(row) = value.as_row() => return self.put_row(value, row),
            Value::Tuple(members) => (TUPLE, members),
            Value::List(members) => (LIST, members),
            Value::Set(_) if let Some(set) = value.as_small_set() => return self.put_mask(set),
            Value::Set(members) => (SET, members),
            Value::Multiset(members) => (MULTISET, members),
            Value::Map(members) => (MAP, members),
            Value::Record(fields) if fits(fields.len()) => return self.pack_record(fields, level, wholes),
            // A range equals the list of its members.
            Value::Range(range)
                if usize::try_from(range.size()).is_ok_and(|size| size <= Row::LONGEST || fits(size)) =>
            {
                return self.pack_other(&Value::list(range.iter()), level, wholes);
            }
            _ => return self.pack_atom(value, wholes),
        };
        if !fits(members.size()) {
            return self.pack_atom(value, wholes);
        }
        checkpoint(members.len());
        self.put(tag, members.len() as u64);
        for member in members.iter() {
            self.pack_at(member, level + 1, wholes);
        }
    }

    fn pack_atom(&mut self, value: &Value, wholes: &mut impl Numbering) {
        match value {
            Value::None => self.put(OTHER, NONE),
            Value::False => self.put(OTHER, FALSE),
            Value::True => self.put(OTHER, TRUE),
            Value::Player(player) => {
                self.put(OTHER, PLAYER);
                self.put_number(*player as u64);
            }
            Value::Str(text) if text.len() <= MOST_MEMBERS[1] => {
                self.put(OTHER, TEXT);
                self.put_number(text.len() as u64);
                self.bytes.extend_from_slice(text.as_bytes());
            }
            _ => {
                self.put(OTHER, WHOLE);
                self.put_number(wholes(value));
            }
        }
    }

    fn pack_record(&mut self, fields: &Seq, level: usize, wholes: &mut impl Numbering) {
        let Shape { number, order, .. } = self.shape_of(fields, wholes);
        let (number, order) = (*number, order.clone());
        self.put(OTHER, RECORD);
        self.put_number(number);
        for &place in order.iter() {
            self.pack_at(&fields.entries()[place][1], level + 1, wholes);
        }
    }

    fn shape_of(&mut self, fields: &Seq, wholes: &mut impl Numbering) -> &Shape {
        let same_name = |([known, _], [name, _]): (&[Value; 2], &[Value; 2])| known.as_str() == name.as_str();
        let is_same = |shape: &Shape| {
            shape.blank.len() == fields.len() && shape.blank.entries().iter().zip(fields.entries()).all(same_name)
        };
        let place = self.shapes.iter().position(is_same).unwrap_or_else(|| {
            let blank: Seq = fields.entries().iter().flat_map(|[name, _]| [name.clone(), Value::None]).collect();
            let number = wholes(&Value::Record(blank.clone()));
            self.shapes.truncate(MOST_SHAPES - 1);
            self.shapes.push(Shape { order: order_of(&blank).into(), blank, number });
            self.shapes.len() - 1
        });
        &self.shapes[place]
    }
}

/// Reads back what a [`Packer`] wrote.
pub struct Unpacker<'a> {
    pub bytes: &'a [u8],
    pub wholes: &'a Wholes,
    /// The members of the collections that are being read.
    pub members: &'a mut Vec<Value>,
}

impl<'a> Unpacker<'a> {
    #[inline(always)]
    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = self.bytes.split_off_first() {
            number |= u64::from(byte & 0x7F) << shift;
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    fn take(&mut self, count: u64) -> &'a [u8] {
        self.bytes.split_off(..count as usize).unwrap_or_default()
    }

    #[inline(always)]
    pub fn value(&mut self) -> Value {
        let number = self.number();
        match (number % (1 << TAG_BITS), number >> TAG_BITS) {
            (INTEGER, content) => Value::Int(content.cast_signed()),
            (NEGATIVE, content) => Value::Int(-content.cast_signed()),
            (OTHER, kind) => self.other(kind),
            (tag, length) => self.collection(tag, length),
        }
    }

    fn collection(&mut self, tag: u64, length: u64) -> Value {
        let first = self.members.len();
        for _ in 0..length {
            self.value().push_onto(self.members);
        }
        let wrap = match tag {
            TUPLE => return Value::tuple_split_off(self.members, first),
            LIST => return Value::list_split_off(self.members, first),
            SET => Value::Set,
            MULTISET => Value::Multiset,
            _ => Value::Map,
        };
        wrap(Seq::split_off(self.members, first))
    }

    fn other(&mut self, kind: u64) -> Value {
        match kind {
            NONE => Value::None,
            FALSE => Value::False,
            TRUE => Value::True,
            PLAYER => Player::ALL[self.number() as usize].into(),
            TEXT => {
                let length = self.number();
                String::from_utf8_lossy(self.take(length)).into_owned().into()
            }
            TUPLE_ROW => Value::TupleRow(self.row()),
            LIST_ROW => Value::ListRow(self.row()),
            MULTISET_ROW => Value::MultisetRow(self.row()),
            RECORD => self.record(),
            WHOLE => self.wholes.get(self.number()).clone(),
            _ => {
                let frame = self.number() as u8;
                let bits = self.take(kind - MASK).iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
                SmallSet::from_parts(frame, bits).into()
            }
        }
    }

    fn row(&mut self) -> Row {
        Row::from_word(self.take(8).first_chunk().copied().map_or(0, u64::from_le_bytes))
    }

    fn record(&mut self) -> Value {
        let blank = self.wholes.get(self.number()).seq().expect("the shape of a record is a record");
        let mut fields = blank.to_vec();
        for place in order_of(blank) {
            fields[2 * place + 1] = self.value();
        }
        Value::Record(fields.into())
    }
}
