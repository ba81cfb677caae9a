//! The one lossless serde form of plain data.
//!
//! `none`, Booleans, strings, lists and integers below 2^53 are themselves. Everything else is an
//! object with one key, which names its type: `{"tuple": [1, 2]}`.

use std::sync::Arc;

use num_traits::Zero;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value as Json;

use super::{Range, Seq, Value};
use crate::model::polynomial::Polynomial;
use crate::model::short::ShortGame;
use crate::model::{Differences, Hypergraph, Lattice, Patterns, Player, big};

/// JSON readers refuse deep nesting, and what is written must be read again.
const MAX_DEPTH: usize = 32;
/// Other programs read larger JSON numbers as floats.
const MAX_EXACT_BITS: u64 = 53;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn tagged<S: Serializer>(serializer: S, tag: &str, content: impl Serialize) -> Result<S::Ok, S::Error> {
            serializer.collect_map([(tag, content)])
        }
        crate::budget::checkpoint(8);
        if self.seq().is_some_and(|seq| seq.depth() > MAX_DEPTH) {
            return Err(ser::Error::custom(format!("data nested more than {MAX_DEPTH} deep cannot be stored")));
        }
        match self {
            Self::None => serializer.serialize_unit(),
            Self::False | Self::True => serializer.serialize_bool(matches!(self, Self::True)),
            Self::SmallTuple(_)
            | Self::Chessboard(_)
            | Self::Mask(_)
            | Self::TupleRow(_)
            | Self::ListRow(_)
            | Self::MultisetRow(_) => self.written_out().serialize(serializer),
            Self::Int(n) if self.bits() <= MAX_EXACT_BITS => serializer.serialize_i64(*n),
            Self::Int(_) | Self::Big(_) | Self::Ratio(_) => tagged(serializer, "number", self.to_string()),
            Self::Player(player) => tagged(serializer, "player", player),
            Self::Str(text) => serializer.serialize_str(text),
            Self::List(items) => items[..].serialize(serializer),
            Self::Range(range) => {
                let bounds = [range.start.clone().into(), range.end.clone().into(), Self::from(range.inclusive)];
                tagged(serializer, "range", bounds)
            }
            Self::Tuple(items) => tagged(serializer, "tuple", &items[..]),
            Self::Set(items) => tagged(serializer, "set", &items[..]),
            Self::Multiset(items) => tagged(serializer, "multiset", items.entries()),
            Self::Map(items) => tagged(serializer, "map", items.entries()),
            Self::Record(items) => tagged(serializer, "record", items.entries()),
            _ if let Some(board) = self.downcast::<Hypergraph>() => tagged(serializer, "hypergraph", board),
            _ if let Some(lattice) = self.downcast::<Lattice>() => tagged(serializer, "lattice", lattice),
            _ if let Some(problem) = self.downcast::<Differences>() => tagged(serializer, "differences", problem),
            _ if let Some(problem) = self.downcast::<Patterns>() => tagged(serializer, "patterns", problem),
            _ if let Some(polynomial) = self.downcast::<Polynomial>() => tagged(serializer, "polynomial", polynomial),
            _ if let Some(game) = self.downcast::<ShortGame>() => tagged(serializer, "short_game", game.to_data()),
            Self::Object(object) => {
                Err(ser::Error::custom(format!("{} is not plain data; save its fields instead", object.kind())))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        read(&json).ok_or_else(|| de::Error::custom("this is not a stored Couplet value"))
    }
}

fn read(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => big::from_decimal(number.as_str())?.into(),
        Json::String(text) => text.as_str().into(),
        Json::Array(_) => Value::List(read_items(json)?),
        Json::Object(fields) if fields.len() == 1 => {
            fields.iter().find_map(|(tag, content)| read_tagged(tag, content))?
        }
        Json::Object(_) => return None,
    })
}

fn read_tagged(tag: &str, content: &Json) -> Option<Value> {
    Some(match tag {
        "number" => {
            let text = content.as_str()?;
            let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
            let denominator = big::from_decimal(denominator).filter(|n| !n.is_zero())?;
            big::fraction(&big::from_decimal(numerator)?, &denominator).into()
        }
        "player" => Player::named(content.as_str()?)?.into(),
        "range" => {
            let [start, end, inclusive] = &read_items(content)?[..] else { return None };
            Value::Range(Arc::new(Range {
                start: start.to_bigint()?,
                end: end.to_bigint()?,
                inclusive: inclusive.as_bool()?,
            }))
        }
        "hypergraph" => Value::object(Hypergraph::deserialize(content).ok()?),
        "lattice" => Value::object(Lattice::deserialize(content).ok()?),
        "differences" => Value::object(Differences::deserialize(content).ok()?),
        "patterns" => Value::object(Patterns::deserialize(content).ok()?),
        "polynomial" => Polynomial::deserialize(content).ok()?.into(),
        "short_game" => ShortGame::from_data(&read(content)?)?.into(),
        "tuple" => Value::tuple_of(read_items(content)?),
        "set" => Value::set(read_items(content)?.iter().cloned()),
        "map" => Value::map(read_entries(content)?),
        "multiset" => {
            let entries = read_entries(content)?;
            let weighted = entries.iter().all(|(_, weight)| weight.is_integer() && *weight > Value::Int(0));
            weighted.then(|| Value::multiset(entries))?
        }
        "record" => {
            let entries = read_entries(content)?;
            let names: Option<std::collections::BTreeSet<_>> = entries.iter().map(|(name, _)| name.as_str()).collect();
            let well_named = names?.len() == entries.len() && !entries.is_empty();
            well_named.then(|| Value::Record(entries.into_iter().flat_map(<[Value; 2]>::from).collect()))?
        }
        _ => return None,
    })
}

fn read_items(json: &Json) -> Option<Seq> {
    json.as_array()?.iter().map(read).collect()
}

fn read_entries(json: &Json) -> Option<Vec<(Value, Value)>> {
    let entry = |json: &Json| match json.as_array()?.as_slice() {
        [key, value] => Some((read(key)?, read(value)?)),
        _ => None,
    };
    json.as_array()?.iter().map(entry).collect()
}
