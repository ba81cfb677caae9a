//! The patterns of `let`, `for` and `x ->`, which take a value apart into slots or fail.

use super::Compiler;
use super::sequence::{Sequence, is_unlisted};
use crate::eval::node::Run;
use crate::eval::{Error, Machine, Result, ops};
use crate::model::{Members, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Name, Pattern};

/// A compiled pattern.
pub(super) enum Target {
    Ignore,
    Slot(usize),
    /// The commonest kind of sequence: round brackets without `...`.
    Tuple(Vec<Target>, Span),
    Sequence(Box<Sequence<Target>>),
    Record(Vec<(Name, Target)>, Span),
}

impl Compiler<'_> {
    pub(super) fn target(&self, pattern: &Pattern) -> Target {
        match pattern {
            Pattern::Name(name) if &*name.text == "_" => Target::Ignore,
            Pattern::Name(name) => Target::Slot(self.resolution.slots[&name.span]),
            Pattern::Sequence(whole) => match pattern.as_tuple() {
                Some(parts) => Target::Tuple(parts.iter().map(|part| self.target(part)).collect(), whole.span.clone()),
                None => Target::Sequence(Box::new(Sequence::of(whole, |part| self.target(part)))),
            },
            Pattern::Record(fields, span) => Target::Record(
                fields.iter().map(|(name, part)| (name.clone(), self.target(part))).collect(),
                span.clone(),
            ),
            Pattern::Literal(..) => unreachable!("only `match` has literals"),
        }
    }
}

impl Target {
    #[inline(always)]
    pub fn bind(&self, machine: &mut Machine, value: Value) -> Run<()> {
        match self {
            Self::Ignore => value.discard(),
            Self::Slot(slot) => machine.set_local(*slot, value),
            Self::Tuple(parts, span) => {
                bind_tuple(parts, span, machine, &value)?;
                value.discard();
            }
            Self::Sequence(sequence) => return bind_sequence(sequence, machine, &value),
            Self::Record(fields, span) => return bind_record(fields, span, machine, &value),
        }
        Ok(())
    }

    /// The same for a value that stays where it is. Only the parts that get names are copied.
    #[inline(always)]
    pub fn bind_copy(&self, machine: &mut Machine, value: &Value) -> Run<()> {
        match self {
            Self::Ignore => {}
            Self::Slot(slot) => machine.set_local(*slot, value.clone()),
            Self::Tuple(parts, span) => return bind_tuple(parts, span, machine, value),
            Self::Sequence(sequence) => return bind_sequence(sequence, machine, value),
            Self::Record(fields, span) => return bind_record(fields, span, machine, value),
        }
        Ok(())
    }
}

fn bind_tuple(parts: &[Target], span: &Span, machine: &mut Machine, value: &Value) -> Run<()> {
    match value.members().filter(|members| members.len() == parts.len()) {
        Some(Members::Listed(members)) => {
            parts.iter().zip(members).try_for_each(|(part, member)| part.bind_copy(machine, member))
        }
        Some(small) => parts.iter().zip(small).try_for_each(|(part, member)| part.bind(machine, member)),
        None => {
            let listed = listed(machine, value, parts.len(), span).map_err(|error| machine.park(error))?;
            bind_tuple(parts, span, machine, &listed)
        }
    }
}

/// A range, a multiset or a family as a list, if it has exactly `count` members.
#[cold]
fn listed(machine: &mut Machine, value: &Value, count: usize, span: &Span) -> Result<Value> {
    if is_unlisted(value) {
        let members = machine.leading(value, count + 1).map_err(|error| error.at(span))?;
        if members.len() == count {
            return Ok(members.into());
        }
    }
    let hint =
        (value.length().is_some_and(|length| length > count)).then(|| "`...rest` takes the other members".to_owned());
    Err(misfit(&format!("a tuple of {count}"), value, span).hint(hint))
}

#[inline(never)]
fn bind_sequence(sequence: &Sequence<Target>, machine: &mut Machine, value: &Value) -> Run<()> {
    if sequence.split(machine, value, |part, machine, member| part.bind(machine, member).map(|()| true))? {
        return Ok(());
    }
    Err(machine.park(misfit(&sequence.wanted(), value, &sequence.span)))
}

#[inline(never)]
fn bind_record(fields: &[(Name, Target)], span: &Span, machine: &mut Machine, value: &Value) -> Run<()> {
    if !matches!(value, Value::Record(_)) {
        return Err(machine.park(misfit("a record", value, span)));
    }
    for (name, target) in fields {
        let field = ops::field(machine, value, &name.text).map_err(|error| machine.park(error.at(&name.span)))?;
        target.bind(machine, field)?;
    }
    Ok(())
}

#[cold]
fn misfit(wanted: &str, value: &Value, span: &Span) -> Error {
    let hint = match value {
        Value::Str(_) => Some("`characters(text)` is the list of a string's characters"),
        Value::Record(_) => Some("a record is taken apart by the names of its fields, as in `(size: n)`"),
        _ if value.is_collection() => Some("`match` can try several patterns in turn"),
        _ => None,
    };
    let error = Error::new(format!("this pattern needs {wanted}, but got {}", value.brief()));
    error.hint(hint.map(str::to_owned)).at(span)
}
