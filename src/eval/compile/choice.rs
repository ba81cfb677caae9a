//! `match`: finding the first arm that fits.

use std::ops::Range;

use super::Compiler;
use super::operator::Condition;
use super::sequence::Sequence;
use crate::eval::answer::Answered;
use crate::eval::convert::describe;
use crate::eval::family::as_family;
use crate::eval::function::Env;
use crate::eval::node::{Failed, Node, Run};
use crate::eval::{Error, Machine};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{self, ExprKind, Match, Pattern};

/// A `match` without the bodies of its arms.
pub struct Choice {
    subject: Subject,
    /// The slots into which a tuple is taken apart, once for all arms; see [`Match::width`].
    columns: Option<Range<usize>>,
    arms: Vec<Arm>,
    /// That of the subject.
    span: Span,
}

enum Subject {
    Whole(Node),
    /// A tuple that is written out, and that no arm needs in one piece, so that it is never built.
    Members(Vec<Node>),
}

struct Arm {
    shape: Shape,
    guard: Option<Condition>,
}

enum Shape {
    /// The tests of some columns. A name needs none, because the column's slot is its own.
    Columns(Vec<(usize, Test)>),
    Whole(Test),
}

/// A compiled pattern that may not fit.
enum Test {
    Anything,
    Slot(usize),
    Literal(Value, Span),
    Sequence(Box<Sequence<Test>>),
}

impl Compiler<'_> {
    pub(super) fn match_expression(&mut self, written: &Match, span: &Span) -> Node {
        let (choice, bodies) = (self.choice(written, span), self.exprs(written.arms.iter().map(|arm| &arm.body)));
        Node::running(move |machine, env| bodies[choice.arm(machine, env)?].run(machine, env))
    }

    pub(super) fn choice(&mut self, written: &Match, span: &Span) -> Choice {
        let columns = written.width().map(|width| self.resolution.slots[span]..self.resolution.slots[span] + width);
        let arms: Vec<Arm> = written.arms.iter().map(|arm| self.arm(arm, columns.clone())).collect();
        let needs_the_whole =
            arms.iter().any(|arm| !matches!(arm.shape, Shape::Columns(_) | Shape::Whole(Test::Anything)));
        let subject = match &written.subject.kind {
            ExprKind::Tuple(members) if Some(members.len()) == written.width() && !needs_the_whole => {
                Subject::Members(self.exprs(members))
            }
            _ => Subject::Whole(self.expr(&written.subject)),
        };
        Choice { subject, columns, arms, span: written.subject.span.clone() }
    }

    fn arm(&mut self, arm: &ast::Arm, columns: Option<Range<usize>>) -> Arm {
        let shape = match (arm.pattern.as_tuple(), columns) {
            (Some(parts), Some(columns)) if parts.len() == columns.len() => {
                let tested = columns.zip(parts).filter(|(_, part)| !matches!(part, Pattern::Name(_)));
                Shape::Columns(tested.map(|(slot, part)| (slot, self.test(part))).collect())
            }
            _ => Shape::Whole(self.test(&arm.pattern)),
        };
        Arm { shape, guard: arm.guard.as_ref().map(|guard| self.truth(guard, "true or false for a guard")) }
    }

    fn test(&self, pattern: &Pattern) -> Test {
        match pattern {
            Pattern::Name(name) if &*name.text == "_" => Test::Anything,
            Pattern::Name(name) => Test::Slot(self.resolution.slots[&name.span]),
            Pattern::Literal(value, span) => Test::Literal(value.clone(), span.clone()),
            Pattern::Sequence(whole) => Test::Sequence(Box::new(Sequence::of(whole, |part| self.test(part)))),
        }
    }
}

impl Choice {
    /// The number of the first arm that fits, with its names bound.
    #[inline(always)]
    pub(super) fn arm(&self, machine: &mut Machine, env: &Env) -> Run<usize> {
        let (whole, has_columns) = match (&self.subject, &self.columns) {
            (Subject::Members(members), columns) => {
                for (slot, member) in columns.clone().unwrap_or_default().zip(members) {
                    let member = member.run(machine, env)?;
                    machine.set_local(slot, member);
                }
                (Value::None, true)
            }
            (Subject::Whole(subject), columns) => {
                let whole = subject.run(machine, env)?;
                let has_columns = columns.as_ref().is_some_and(|columns| fill(columns.clone(), machine, &whole));
                (whole, has_columns)
            }
        };
        for (number, Arm { shape, guard }) in self.arms.iter().enumerate() {
            let fits = match shape {
                Shape::Columns(tests) => has_columns && columns_fit(tests, machine)?,
                Shape::Whole(test) => test.fits(machine, &whole)?,
            };
            if fits && guard.as_ref().map_or(Ok(true), |guard| guard.holds(machine, env))? {
                whole.discard();
                return Ok(number);
            }
        }
        Err(self.no_arm_fits(machine, whole))
    }

    #[cold]
    fn no_arm_fits(&self, machine: &mut Machine, mut whole: Value) -> Failed {
        if let (Subject::Members(_), Some(columns)) = (&self.subject, &self.columns) {
            whole = Value::tuple(columns.clone().map(|slot| machine.local(slot).clone()));
        }
        let has_other_brackets = self.arms.iter().any(|arm| match &arm.shape {
            Shape::Columns(_) => !takes(false, &whole),
            Shape::Whole(Test::Sequence(sequence)) => !takes(sequence.is_list, &whole),
            Shape::Whole(_) => false,
        });
        let hint = match has_other_brackets {
            true => "a list needs a pattern in square brackets, and a tuple one in round brackets",
            false => "a last arm `_ -> ...` takes every other value",
        };
        machine
            .park(Error::new(format!("no arm of this `match` fits {}", describe(&whole))).advise(hint).at(&self.span))
    }
}

/// Whether a pattern in these brackets may try a value. Arms can tell lists from tuples. A set has no brackets of
/// its own here, so it fits both.
#[inline]
fn takes(is_list_pattern: bool, value: &Value) -> bool {
    if is_list_pattern {
        return !value.is_tuple();
    }
    !value.is_list() && !matches!(value, Value::Range(_)) && as_family(value).is_none()
}

/// Puts the members of a value into the columns, if a tuple pattern of that length would take it.
#[inline(always)]
fn fill(columns: Range<usize>, machine: &mut Machine, value: &Value) -> bool {
    if value.is_list() {
        return false;
    }
    let Some(members) = value.members() else {
        return value.is_multiset() && fill_from_multiset(columns, machine, value);
    };
    if members.len() != columns.len() {
        return false;
    }
    for (slot, member) in columns.zip(members) {
        machine.set_local(slot, member);
    }
    true
}

#[inline(never)]
fn fill_from_multiset(columns: Range<usize>, machine: &mut Machine, multiset: &Value) -> bool {
    let multiset = multiset.written_out();
    let entries = multiset.seq().map_or(&[][..], |entries| entries.entries());
    let repeats = |[member, weight]: &[Value; 2]| {
        std::iter::repeat_n(member.clone(), weight.as_int().map_or(usize::MAX, |times| times as usize))
    };
    let members = Value::tuple(entries.iter().flat_map(repeats).take(columns.len() + 1));
    fill(columns, machine, &members)
}

#[inline(always)]
fn columns_fit(tests: &[(usize, Test)], machine: &mut Machine) -> Run<bool> {
    for (slot, test) in tests {
        let fits = match (test, machine.local(*slot)) {
            (Test::Literal(Value::Int(wanted), _), Value::Int(found)) => wanted == found,
            (_, member) => {
                let member = member.clone();
                test.fits_owned(machine, member)?
            }
        };
        if !fits {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Test {
    /// A test that fails may have bound some names, which nothing then reads.
    #[inline(always)]
    fn fits(&self, machine: &mut Machine, value: &Value) -> Run<bool> {
        match (self, value) {
            (Self::Anything, _) => Ok(true),
            (Self::Literal(Value::Int(wanted), _), Value::Int(found)) => Ok(wanted == found),
            _ => self.fits_in_full(machine, value),
        }
    }

    fn fits_in_full(&self, machine: &mut Machine, value: &Value) -> Run<bool> {
        match self {
            Self::Anything => Ok(true),
            Self::Slot(slot) => {
                machine.set_local(*slot, value.clone());
                Ok(true)
            }
            // An answer must not slip past `true` or `Maker` into an arm that means no.
            Self::Literal(literal, span)
                if !matches!(literal, Value::None) && value.downcast::<Answered>().is_some() =>
            {
                let error = Error::new(format!("an answer cannot be compared with {}", literal.brief()));
                Err(machine.park(error.advise("match one of its fields, such as `.exists` or `.winner`").at(span)))
            }
            Self::Literal(literal, _) => Ok(literal == value),
            Self::Sequence(sequence) => {
                Ok(takes(sequence.is_list, value) && sequence.split(machine, value, Self::fits_owned)?)
            }
        }
    }

    fn fits_owned(&self, machine: &mut Machine, value: Value) -> Run<bool> {
        if let Self::Slot(slot) = self {
            machine.set_local(*slot, value);
            return Ok(true);
        }
        let fits = self.fits(machine, &value);
        value.discard();
        fits
    }
}
