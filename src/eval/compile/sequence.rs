//! Taking a collection apart by a pattern in brackets, which may have a rest.

use crate::eval::family::{as_family, stays_lazy, without_first};
use crate::eval::node::Run;
use crate::eval::{Machine, Result};
use crate::model::{Value, counted};
use crate::syntax::Span;
use crate::syntax::ast::{self, Pattern};

pub struct Sequence<Part> {
    pub is_list: bool,
    front: Vec<Part>,
    rest: Rest<Part>,
    /// The parts after the rest.
    back: Vec<Part>,
    pub span: Span,
}

enum Rest<Part> {
    Absent,
    Skipped,
    Named(Part),
}

/// Whether a pattern can take this apart, though its members are not stored in a row.
pub(super) fn is_unlisted(value: &Value) -> bool {
    value.is_multiset() || matches!(value, Value::Range(_)) || as_family(value).is_some()
}

impl<Part> Sequence<Part> {
    pub(super) fn of(pattern: &ast::Sequence, compile: impl Fn(&Pattern) -> Part) -> Self {
        let (front, from_the_rest) = pattern.parts.split_at(pattern.rest.unwrap_or(pattern.parts.len()));
        let (rest, back) = match from_the_rest {
            [] => (Rest::Absent, from_the_rest),
            [rest, back @ ..] if rest.names().is_empty() => (Rest::Skipped, back),
            [rest, back @ ..] => (Rest::Named(compile(rest)), back),
        };
        let [front, back] = [front, back].map(|parts| parts.iter().map(&compile).collect());
        Self { is_list: pattern.is_list, front, rest, back, span: pattern.span.clone() }
    }

    /// What fits, for a message.
    pub(super) fn wanted(&self) -> String {
        let (kind, least) = (if self.is_list { "a list" } else { "a tuple" }, self.front.len() + self.back.len());
        match self.rest {
            Rest::Absent => format!("{kind} of {}", counted(least, "member")),
            _ if least == 0 => kind.to_owned(),
            _ => format!("{kind} of at least {}", counted(least, "member")),
        }
    }

    /// Gives each part its share of a value, until `fits` refuses one. It is false too for the wrong length.
    #[inline]
    pub(super) fn split(
        &self,
        machine: &mut Machine,
        value: &Value,
        fits: fn(&Part, &mut Machine, Value) -> Run<bool>,
    ) -> Run<bool> {
        let Some(length) = value.length() else { return self.split_unlisted(machine, value, fits) };
        let least = self.front.len() + self.back.len();
        if length < least || (length > least && matches!(self.rest, Rest::Absent)) {
            return Ok(false);
        }
        let middle = self.front.len()..length - self.back.len();
        for (place, part) in (0..).zip(&self.front).chain((middle.end..).zip(&self.back)) {
            if !fits(part, machine, value.member(place).unwrap_or_default())? {
                return Ok(false);
            }
        }
        match &self.rest {
            Rest::Named(rest) => fits(rest, machine, value.part(middle, !self.is_list)),
            Rest::Absent | Rest::Skipped => Ok(true),
        }
    }

    #[inline(never)]
    fn split_unlisted(
        &self,
        machine: &mut Machine,
        value: &Value,
        fits: fn(&Part, &mut Machine, Value) -> Run<bool>,
    ) -> Run<bool> {
        if !is_unlisted(value) {
            return Ok(false);
        }
        let (needed, lazy_rest) =
            self.members_needed(machine, value).map_err(|error| machine.park(error.at(&self.span)))?;
        if !self.split(machine, &needed, fits)? {
            return Ok(false);
        }
        match (&self.rest, lazy_rest) {
            (Rest::Named(part), Some(rest)) => fits(part, machine, rest),
            _ => Ok(true),
        }
    }

    /// The list of as few members as decide the matter. A rest that stays lazy comes beside it, and then takes the
    /// place of the empty one that the list gives.
    fn members_needed(&self, machine: &mut Machine, value: &Value) -> Result<(Value, Option<Value>)> {
        let least = self.front.len();
        Ok(match self.rest {
            Rest::Absent => (machine.leading(value, least + 1)?.into(), None),
            Rest::Skipped if self.back.is_empty() => (machine.leading(value, least)?.into(), None),
            Rest::Skipped if let Some(count) = machine.known_count(value)?.and_then(|count| count.to_bigint()) => {
                let back_start = (count - self.back.len()).max(least.into()).into_parts().1;
                let (mut ends, back) = (machine.leading(value, least)?, without_first(machine, value, back_start)?);
                machine.extend(&mut ends, &back)?;
                (ends.into(), None)
            }
            Rest::Named(_) if self.back.is_empty() && self.is_list && stays_lazy(value) => {
                (machine.leading(value, least)?.into(), Some(without_first(machine, value, least.into())?))
            }
            Rest::Skipped | Rest::Named(_) => (Value::List(machine.items(value)?), None),
        })
    }
}
