//! What `...` does in a literal. The pieces are joined by `++`, `|` or `+`, so a long one is edited and not copied.

use super::{Operator, binary_of_owned, quick};
use crate::budget::checkpoint;
use crate::eval::collect::{to_multiset, to_set};
use crate::eval::convert::{describe, expected};
use crate::eval::{Error, Machine, Result};
use crate::model::{Seq, Value};
use crate::syntax::ast::Enclosure;

/// What a literal makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    List,
    Tuple,
    Record,
    Set,
    Map,
    Multiset,
}

impl Kind {
    /// `has_keys` is known if some items are written out. Otherwise the first piece decides.
    pub fn of(enclosure: Enclosure, has_keys: Option<bool>, first: &Value) -> Self {
        match enclosure {
            Enclosure::Square => Self::List,
            Enclosure::Multiset => Self::Multiset,
            Enclosure::Round if has_keys.unwrap_or(matches!(first, Value::Record(_))) => Self::Record,
            Enclosure::Round => Self::Tuple,
            Enclosure::Braces if has_keys.unwrap_or(matches!(first, Value::Map(_))) => Self::Map,
            Enclosure::Braces => Self::Set,
        }
    }

    /// A piece as a value of this kind.
    pub fn convert(self, machine: &mut Machine, piece: Value) -> Result<Value> {
        match (self, &piece) {
            (Self::Record, Value::Record(_)) | (Self::Map, Value::Map(_)) => Ok(piece),
            (Self::Record, _) => Err(misplaced(&piece, "a record", "only a record has fields to copy")),
            (Self::Map, _) => Err(misplaced(&piece, "a map", "for a map of pairs write `{k: v for (k, v) in pairs}`")),
            (Self::Set, Value::Map(_)) => Err(misplaced(&piece, "a set", "spread `keys(m)` or `values(m)`")),
            (_, Value::Record(_)) => {
                Err(expected("a collection after `...`", &piece).advise("a record is copied as `(...r, name: value)`"))
            }
            _ if !piece.is_collection() => {
                Err(expected("a collection after `...`", &piece).advise("one member needs no `...`"))
            }
            (Self::List, _) if piece.is_list() => Ok(piece),
            (Self::Tuple, _) if piece.is_tuple() => Ok(piece),
            (Self::List, _) => machine.items(&piece).map(Value::List),
            (Self::Tuple, _) => machine.items(&piece).map(Value::tuple_of),
            (Self::Set, _) => to_set(machine, piece),
            (Self::Multiset, _) => to_multiset(machine, piece),
        }
    }

    /// `whole` is of this kind already.
    pub fn join(self, machine: &mut Machine, whole: Value, piece: Value) -> Result<Value> {
        let piece = self.convert(machine, piece)?;
        let (operator, quick) = match (self, &whole, &piece) {
            (_, Value::Record(old), Value::Record(new)) => return Ok(changed_record(old, new)),
            (Self::List | Self::Tuple, ..) => (Operator::Join, quick::join(&whole, &piece)),
            (Self::Multiset, ..) => (Operator::Add, None),
            _ => (Operator::Union, quick::union(&whole, &piece)),
        };
        quick.map_or_else(|| binary_of_owned(machine, operator, whole, piece), Ok)
    }
}

fn misplaced(piece: &Value, whole: &str, hint: &str) -> Error {
    Error::new(format!("{} cannot be spread into {whole}", describe(piece))).advise(hint)
}

/// A field that both have keeps its place, and new ones come last.
fn changed_record(old: &Seq, new: &Seq) -> Value {
    let mut fields = old.entries().to_vec();
    for [name, value] in new.entries() {
        checkpoint(fields.len());
        match fields.iter_mut().find(|[known, _]| known == name) {
            Some([_, own]) => *own = value.clone(),
            None => fields.push([name.clone(), value.clone()]),
        }
    }
    Value::Record(fields.into_flattened().into())
}
