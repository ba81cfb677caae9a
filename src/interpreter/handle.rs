//! Values that a front end holds between runs, and builds or takes apart one level at a time.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::eval::collect::check_length;
use crate::eval::ops::field_names;
use crate::eval::{Error, MAX_BITS, Result};
use crate::model::{Player, Range, Value, big};

/// A handle shows about so many bytes of its value.
const SHOWN_BYTES: usize = 1_200;

/// A value of the language. A clone is cheap, and any interpreter can use it.
///
/// Data is equal if its contents are. A function, a family, a game or an answer equals only itself.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Handle(pub(super) Value);

/// The outermost level of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// `none`.
    None,
    /// `true` or `false`.
    Bool(bool),
    /// An integer that fits a machine word.
    Integer(i64),
    /// A larger integer.
    BigInteger(BigInt),
    /// A numerator and a denominator.
    Fraction(BigInt, BigInt),
    /// A string.
    Text(String),
    /// A player, or `Draw`.
    Player(Player),
    /// The integers from the first up to the second, which is left out.
    Range(BigInt, BigInt),
    /// A tuple.
    Tuple(Vec<Handle>),
    /// A list.
    List(Vec<Handle>),
    /// A set.
    Set(Vec<Handle>),
    /// Each member of a multiset, with its number of copies.
    Multiset(Vec<(Handle, BigInt)>),
    /// Each key of a map, with its value.
    Map(Vec<(Handle, Handle)>),
    /// Each field of a record, with its value.
    Record(Vec<(String, Handle)>),
    /// An answer, a board, a game, a family, a function or the like, which only an interpreter can look into.
    Other(Handle),
}

impl Handle {
    /// The value with these contents.
    ///
    /// # Errors
    /// The language has no such value: a denominator is zero, say, or a member of a set is a function.
    pub fn new(contents: Contents) -> Result<Self> {
        Ok(Self(match contents {
            Contents::None => Value::None,
            Contents::Bool(truth) => truth.into(),
            Contents::Integer(number) => number.into(),
            Contents::BigInteger(number) if number.bits() > MAX_BITS => {
                return Err(Error::new(format!("an integer may have at most {MAX_BITS} bits")));
            }
            Contents::BigInteger(number) => number.into(),
            Contents::Fraction(_, below) if below.is_zero() => return Err(Error::new("division by zero")),
            Contents::Fraction(above, below) => big::fraction(&above, &below).into(),
            Contents::Text(text) => text.into(),
            Contents::Player(player) => player.into(),
            Contents::Range(start, end) => Value::Range(Arc::new(Range { start, end, inclusive: false })),
            Contents::Tuple(members) => Value::tuple(values(members)?),
            Contents::List(members) => values(members)?.into(),
            Contents::Set(members) => set(members)?,
            Contents::Multiset(entries) => multiset(entries)?,
            Contents::Map(entries) => map(entries)?,
            Contents::Record(fields) => record(&fields)?,
            Contents::Other(handle) => handle.0,
        }))
    }

    /// What it is made of. Sets, multisets and maps are in the order in which they print.
    pub fn contents(&self) -> Contents {
        let members = || self.0.members().into_iter().flatten().map(Self).collect();
        match &self.0 {
            Value::None => Contents::None,
            Value::False => Contents::Bool(false),
            Value::True => Contents::Bool(true),
            Value::Int(number) => Contents::Integer(*number),
            Value::Big(number) => Contents::BigInteger(BigInt::clone(number)),
            Value::Ratio(number) => Contents::Fraction(number.numer().clone(), number.denom().clone()),
            Value::Str(text) => Contents::Text(text.to_string()),
            Value::Player(player) => Contents::Player(*player),
            Value::Range(range) => Contents::Range(range.start.clone(), range.stop()),
            Value::Tuple(_) | Value::SmallTuple(_) | Value::TupleRow(_) => Contents::Tuple(members()),
            Value::List(_) | Value::ListRow(_) => Contents::List(members()),
            Value::Set(_) | Value::Chessboard(_) | Value::Mask(_) => Contents::Set(members()),
            Value::MultisetRow(_) => Self(self.0.written_out().into_owned()).contents(),
            Value::Multiset(entries) => {
                let entry =
                    |[member, copies]: &[Value; 2]| (Self(member.clone()), copies.to_bigint().unwrap_or_default());
                Contents::Multiset(entries.entries().iter().map(entry).collect())
            }
            Value::Map(entries) => {
                let entry = |[key, value]: &[Value; 2]| (Self(key.clone()), Self(value.clone()));
                Contents::Map(entries.entries().iter().map(entry).collect())
            }
            Value::Record(fields) => {
                let field = |[name, value]: &[Value; 2]| (name.to_bare_string(), Self(value.clone()));
                Contents::Record(fields.entries().iter().map(field).collect())
            }
            Value::Object(_) => Contents::Other(self.clone()),
        }
    }

    /// What the language's `kind` calls it.
    pub fn kind(&self) -> &'static str {
        self.0.bare_kind()
    }

    /// Whether it is compared by its contents, and so can be in a set.
    pub fn is_data(&self) -> bool {
        self.0.is_data()
    }

    /// The fields that can be read. An answer that is unknown has none for its verdict.
    pub fn field_names(&self) -> Vec<&str> {
        field_names(&self.0)
    }
}

/// One line, which is cut off if it is long. Nothing is computed for it.
impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.shortened(SHOWN_BYTES))
    }
}

fn values(members: Vec<Handle>) -> Result<Vec<Value>> {
    check_length(members.len())?;
    Ok(members.into_iter().map(|member| member.0).collect())
}

fn require_data(Handle(value): &Handle) -> Result<()> {
    if value.is_data() {
        return Ok(());
    }
    Err(Error::new(format!("{} is not data, so it cannot be a member of a set or a key of a map", value.brief())))
}

fn set(members: Vec<Handle>) -> Result<Value> {
    members.iter().try_for_each(require_data)?;
    Ok(Value::set(values(members)?))
}

fn multiset(entries: Vec<(Handle, BigInt)>) -> Result<Value> {
    for (member, copies) in &entries {
        require_data(member)?;
        if copies.is_negative() {
            return Err(Error::new(format!("a multiset cannot hold {copies} copies of {}", member.0.brief())));
        }
    }
    Ok(Value::multiset(entries.into_iter().map(|(member, copies)| (member.0, copies.into()))))
}

fn map(entries: Vec<(Handle, Handle)>) -> Result<Value> {
    entries.iter().try_for_each(|(key, _)| require_data(key))?;
    let keys = entries.len();
    let map = Value::map(entries.into_iter().map(|(key, value)| (key.0, value.0)));
    if map.seq().is_some_and(|flat| flat.entries().len() < keys) {
        return Err(Error::new("two keys of this map are equal as values of Couplet"));
    }
    Ok(map)
}

fn record(fields: &[(String, Handle)]) -> Result<Value> {
    if fields.is_empty() {
        return Err(Error::new("a record needs a field"));
    }
    let mut seen = hashbrown::HashSet::new();
    for (name, _) in fields {
        super::require_name(name)?;
        if !seen.insert(name) {
            return Err(Error::new(format!("`{name}` is given twice")));
        }
    }
    Ok(Value::record(fields.iter().map(|(name, value)| (name.as_str(), value.0.clone()))))
}
