//! The patterns of `match`, which may not fit.

use std::sync::Arc;

use super::Compiler;
use super::sequence::Sequence;
use crate::eval::answer::Answered;
use crate::eval::family::as_family;
use crate::eval::node::Run;
use crate::eval::{Error, Machine};
use crate::model::{Player, Value};
use crate::syntax::Span;
use crate::syntax::ast::Pattern;

pub(super) enum Test {
    Anything,
    Slot(usize),
    Literal(Value, Span),
    Sequence(Box<Sequence<Test>>),
    Record(Vec<(Arc<str>, Test)>),
    /// A name in a `match` whose other arms are these players. It fits everything too.
    OtherPlayer(Vec<Player>, Span),
}

impl Compiler<'_> {
    pub(super) fn test(&self, pattern: &Pattern) -> Test {
        match pattern {
            Pattern::Name(name) if &*name.text == "_" => Test::Anything,
            Pattern::Name(name) => Test::Slot(self.resolution.slots[&name.span]),
            Pattern::Literal(value, span) => Test::Literal(value.clone(), span.clone()),
            Pattern::Record(fields, _) => {
                Test::Record(fields.iter().map(|(name, part)| (name.text.clone(), self.test(part))).collect())
            }
            Pattern::Sequence(whole) => Test::Sequence(Box::new(Sequence::of(whole, |part| self.test(part)))),
        }
    }
}

/// Whether a pattern in these brackets may try a value. Arms can tell lists from tuples. A set has no brackets of
/// its own here, so it fits both.
#[inline]
pub(super) fn takes(is_list_pattern: bool, value: &Value) -> bool {
    if is_list_pattern {
        return !value.is_tuple();
    }
    !value.is_list() && !matches!(value, Value::Range(_)) && as_family(value).is_none()
}

impl Test {
    /// A test that fails may have bound some names, which nothing then reads.
    #[inline(always)]
    pub fn fits_slot(&self, machine: &mut Machine, slot: usize) -> Run<bool> {
        match (self, machine.local(slot)) {
            (Self::Literal(Value::Int(wanted), _), Value::Int(found)) => Ok(wanted == found),
            (_, value) => {
                let value = value.clone();
                self.fits(machine, value)
            }
        }
    }

    fn fits(&self, machine: &mut Machine, value: Value) -> Run<bool> {
        let fits = match self {
            Self::Anything => true,
            Self::Slot(slot) => {
                machine.set_local(*slot, value);
                return Ok(true);
            }
            // An answer must not slip past `true` or `Maker` into an arm that means no.
            Self::Literal(literal, span)
                if !matches!(literal, Value::None) && value.downcast::<Answered>().is_some() =>
            {
                let error = Error::new(format!("an answer cannot be compared with {}", literal.brief()));
                return Err(
                    machine.park(error.advise("match one of its fields, such as `.exists` or `.winner`").at(span))
                );
            }
            Self::Literal(literal, _) => *literal == value,
            Self::Sequence(sequence) => {
                takes(sequence.is_list, &value) && sequence.split(machine, &value, Self::fits)?
            }
            Self::Record(fields) => fields_fit(fields, machine, &value)?,
            Self::OtherPlayer(named, span) => {
                warn_of_a_stranger(machine, &value, named, span);
                true
            }
        };
        value.discard();
        Ok(fits)
    }
}

fn fields_fit(tests: &[(Arc<str>, Test)], machine: &mut Machine, value: &Value) -> Run<bool> {
    let Value::Record(fields) = value else { return Ok(false) };
    for (name, test) in tests {
        match fields.named(name) {
            Some(field) if test.fits(machine, field.clone())? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// `match winner(g) { First -> ..., _ -> ... }` must not pass Maker off as a loss for the first player.
fn warn_of_a_stranger(machine: &Machine, value: &Value, named: &[Player], span: &Span) {
    if let Value::Player(player) = value
        && !named.iter().any(|other| other.shares_a_game_with(*player))
    {
        let message = format!("this arm takes {player}, who is from another kind of game than {}", named[0]);
        machine.host.warn(&Error::new(message).at(span).on_one_line());
    }
}
