//! The clauses `for`, `if`, `while` and `let`, which comprehensions and the `for` statement share.

use std::iter::from_fn;

use super::Compiler;
use super::operator::Condition;
use super::pattern::Target;
use super::shortcut::Shipped;
use crate::budget::deeper;
use crate::eval::function::Env;
use crate::eval::node::{Node, Run};
use crate::eval::{Flow, Machine, ops};
use crate::model::{Members, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Clause, Expr, ExprKind, Operator, Pattern};

/// So many loops inside one another fit on the stack that a call has made sure of.
const UNCHECKED_LOOPS: usize = 3;

enum Step {
    If(Condition),
    While(Condition),
    Let(Target, Node),
}

/// What follows one round of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Next,
    /// All the loops end.
    Stop,
    /// A `while` ends this loop, and those around it go on.
    Last,
}

/// What a `for` goes through.
enum Source {
    Items(Node),
    /// A range that is never built.
    Count(Node, Operator, Node),
    /// `enumerate(items)` into a pattern of two parts, whose pairs are never built.
    Enumerated(Node, Shipped),
}

/// A `for`, with the other clauses after it.
struct Level {
    target: Target,
    source: Source,
    span: Span,
    steps: Vec<Step>,
}

pub(super) struct Loop {
    /// The clauses before any `for`.
    steps: Vec<Step>,
    levels: Vec<Level>,
}

impl Compiler<'_> {
    pub(super) fn clauses(&mut self, clauses: &[Clause]) -> Loop {
        let mut whole = Loop { steps: Vec::new(), levels: Vec::new() };
        for clause in clauses {
            let step = match clause {
                Clause::For(pattern, items) => {
                    let (target, source) = (self.target(pattern), self.source(pattern, items));
                    whole.levels.push(Level { target, source, span: items.span.clone(), steps: Vec::new() });
                    continue;
                }
                Clause::If(condition) => Step::If(self.condition(condition)),
                Clause::While(condition) => Step::While(self.condition(condition)),
                Clause::Let(pattern, value) => Step::Let(self.target(pattern), self.expr(value)),
            };
            whole.levels.last_mut().map_or(&mut whole.steps, |level| &mut level.steps).push(step);
        }
        whole
    }

    fn source(&mut self, pattern: &Pattern, items: &Expr) -> Source {
        match &items.kind {
            ExprKind::Binary(operator @ (Operator::Through | Operator::Until), start, end) => {
                Source::Count(self.expr(start), *operator, self.expr(end))
            }
            ExprKind::Call(callee, arguments)
                if pattern.as_tuple().is_some_and(|parts| parts.len() == 2)
                    && let [only] = &arguments[..]
                    && let Some(("enumerate", function)) = self.shipped(callee, arguments, &items.span) =>
            {
                Source::Enumerated(self.expr(&only.value), function)
            }
            _ => Source::Items(self.expr(items)),
        }
    }
}

/// What is done for each binding of a loop's names.
pub(super) trait Body: FnMut(&mut Machine) -> Run<Flow> {}

impl<F: FnMut(&mut Machine) -> Run<Flow>> Body for F {}

impl Loop {
    /// Runs `body` for each binding of the names, until it stops.
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, env: &Env, mut body: impl FnMut(&mut Machine) -> Run<Flow>) -> Run<Flow> {
        proceed(&self.steps, &self.levels, machine, env, &mut body).map(|round| Flow::until(round == Round::Stop))
    }
}

/// Runs some steps and, unless one of them fails, all that is inside.
#[inline(always)]
fn proceed(steps: &[Step], levels: &[Level], machine: &mut Machine, env: &Env, body: &mut impl Body) -> Run<Round> {
    for step in steps {
        match step {
            Step::If(test) => {
                if !test.holds(machine, env)? {
                    return Ok(Round::Next);
                }
            }
            Step::While(test) => {
                if !test.holds(machine, env)? {
                    return Ok(Round::Last);
                }
            }
            Step::Let(target, value) => {
                let value = value.run(machine, env)?;
                target.bind(machine, value)?;
            }
        }
    }
    let flow = match levels {
        [] => body(machine),
        [level, inner @ ..] if inner.len() < UNCHECKED_LOOPS => level.run(inner, machine, env, body),
        [level, inner @ ..] => level.run_deeper(inner, machine, env, body),
    };
    Ok(if flow? == Flow::Stop { Round::Stop } else { Round::Next })
}

impl Level {
    #[inline(never)]
    fn run_deeper(&self, inner: &[Self], machine: &mut Machine, env: &Env, body: &mut impl Body) -> Run<Flow> {
        deeper(|| self.run(inner, machine, env, body))
    }

    #[inline(never)]
    fn run(&self, inner: &[Self], machine: &mut Machine, env: &Env, body: &mut impl Body) -> Run<Flow> {
        let bind = |machine: &mut Machine, member| self.target.bind(machine, member);
        let flow = match &self.source {
            Source::Items(items) => items.with(machine, env, |machine, items| {
                Ok(match items.members() {
                    Some(Members::Listed(members)) => {
                        let bind = |machine: &mut Machine, member| self.target.bind_copy(machine, member);
                        self.repeat((members, bind), inner, machine, env, body)
                    }
                    Some(Members::Set(mut rest)) => {
                        self.repeat((from_fn(|| rest.pop_first()), bind), inner, machine, env, body)
                    }
                    Some(Members::Row(row)) => self.repeat((row.map(Value::Int), bind), inner, machine, env, body),
                    _ => self.each(items, inner, machine, env, body),
                })
            })?,
            Source::Count(start, operator, end) => {
                let (start, end) = (start.run(machine, env)?, end.run(machine, env)?);
                if let (&Value::Int(first), &Value::Int(last)) = (&start, &end)
                    && last < i64::MAX
                {
                    start.discard();
                    end.discard();
                    let range = first..last + i64::from(*operator == Operator::Through);
                    self.repeat((range.map(Value::Int), bind), inner, machine, env, body)
                } else {
                    let range = ops::binary(machine, *operator, &start, &end).map_err(|error| machine.park(error));
                    range.and_then(|range| self.each(&range, inner, machine, env, body))
                }
            }
            Source::Enumerated(items, enumerate) => {
                let items = items.run(machine, env)?;
                if let (Some(members), Target::Tuple(parts, _)) = (items.members(), &self.target) {
                    let bind = |machine: &mut Machine, (index, member)| {
                        parts[0].bind(machine, Value::Int(index))?;
                        parts[1].bind(machine, member)
                    };
                    self.repeat(((0..).zip(members), bind), inner, machine, env, body)
                } else {
                    let pairs = enumerate.call(machine, [items]).map_err(|error| machine.park(error))?;
                    self.each(&pairs, inner, machine, env, body)
                }
            }
        };
        flow.map_err(|failed| machine.change_error(failed, |error| error.at(&self.span)))
    }

    /// `bind` gives the names of the pattern their values for one member.
    #[inline(always)]
    fn repeat<T>(
        &self,
        (members, bind): (impl Iterator<Item = T>, impl Fn(&mut Machine, T) -> Run<()>),
        inner: &[Self],
        machine: &mut Machine,
        env: &Env,
        body: &mut impl Body,
    ) -> Run<Flow> {
        for member in members {
            bind(machine, member)?;
            machine.step()?;
            match proceed(&self.steps, inner, machine, env, body)? {
                Round::Next => {}
                Round::Stop => return Ok(Flow::Stop),
                Round::Last => break,
            }
        }
        Ok(Flow::Next)
    }

    /// The loop over a collection of any kind.
    #[inline(never)]
    fn each(&self, items: &Value, inner: &[Self], machine: &mut Machine, env: &Env, body: &mut impl Body) -> Run<Flow> {
        let mut latest = Round::Next;
        let visit = |machine: &mut Machine, member| {
            let round =
                self.target.bind(machine, member).and_then(|()| proceed(&self.steps, inner, machine, env, body));
            latest = round.map_err(|failed| machine.unpark(failed))?;
            Ok(Flow::until(latest != Round::Next))
        };
        // A family takes much stack for each loop.
        deeper(|| machine.each(items, visit)).map_err(|error| machine.park(error))?;
        Ok(Flow::until(latest == Round::Stop))
    }
}
