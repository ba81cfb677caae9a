//! Calls of a few shipped functions, whose common cases cost less than the call would.

use std::cmp::Ordering;

use super::Compiler;
use super::call::Places;
use super::loops::Loop;
use super::operands::{General, inlined_operation};
use crate::eval::collect::{SetBuilder, push};
use crate::eval::function::{Closure, Env};
use crate::eval::node::{Node, Run};
use crate::eval::ops::{Operator, quick};
use crate::eval::profile::Row;
use crate::eval::reduce::{Extreme, Total};
use crate::eval::resolve::Consumer;
use crate::eval::{Flow, Machine, Result};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Argument, Clause, Expr};

/// A call of a shipped function, for the cases that a shortcut leaves to it.
pub(super) struct Shipped {
    function: Closure,
    places: Places,
    row: Option<Row>,
}

impl Shipped {
    #[inline(never)]
    pub fn call<const N: usize>(&self, machine: &mut Machine, arguments: [Value; N]) -> Result<Value> {
        let base = machine.stack.len();
        machine.stack.extend(arguments);
        let result = match self.row {
            Some(row) => machine.apply_charging(row, &self.function, base, &[]),
            None => machine.apply(&self.function, base, &[]),
        };
        result.map_err(|failed| self.places.locate(machine.unpark(failed)))
    }
}

impl<'a> Compiler<'a> {
    /// The name of the shipped function that a call gives some arguments without names.
    pub(super) fn shipped(&self, callee: &Expr, arguments: &[Argument], span: &Span) -> Option<(&'a str, Shipped)> {
        let (cell, known) = (self.resolution.shipped(callee)?, self.resolution.calls.get(span)?);
        let function = cell.value.get()?.downcast::<Closure>()?.clone();
        let is_positional = arguments.iter().all(|argument| argument.name.is_none());
        let (row, places) = (self.row_of_known_call(&function, span), Places::of(known, arguments, span));
        is_positional.then(|| (cell.definition.text(), Shipped { function, places, row }))
    }

    pub(super) fn shortcut(&mut self, callee: &Expr, arguments: &[Argument], span: &Span) -> Option<Node> {
        let (name, shipped) = self.shipped(callee, arguments, span)?;
        let general =
            |shipped: Shipped| -> General<Value> { Box::new(move |machine, a, b| shipped.call(machine, [a, b])) };
        Some(match (name, arguments) {
            ("min", [a, b]) => {
                Node::Code(inlined_operation!(self.expr(&a.value), self.expr(&b.value), quick::min, general(shipped)))
            }
            ("max", [a, b]) => {
                Node::Code(inlined_operation!(self.expr(&a.value), self.expr(&b.value), quick::max, general(shipped)))
            }
            ("abs", [x]) => unary(self.expr(&x.value), shipped, quick::abs),
            ("count", [items]) => unary(self.expr(&items.value), shipped, quick::count),
            ("sum", [items]) => unary(self.expr(&items.value), shipped, quick::sum),
            ("sorted", [items]) => unary(self.expr(&items.value), shipped, quick::sorted),
            ("list", [items]) => unary(self.expr(&items.value), shipped, quick::to_list),
            ("tuple", [items]) => unary(self.expr(&items.value), shipped, quick::to_tuple),
            ("replace", [items, index, value]) => {
                let nodes = [items, index, value].map(|argument| self.expr(&argument.value));
                let spent = self.spent_slots(span, [(&items.value, &nodes[0])]);
                Node::code(move |machine, env| {
                    let [items, index, value] = &nodes;
                    let (items, index, value) =
                        (items.eval(machine, env)?, index.eval(machine, env)?, value.eval(machine, env)?);
                    if let Some(replaced) = quick::replace(&items, &index, &value) {
                        return Ok(replaced);
                    }
                    machine.clear_locals(&spent);
                    shipped.call(machine, [items, index, value])
                })
            }
            _ => return None,
        })
    }

    /// A function that reads a comprehension once, as one loop with it.
    pub(super) fn fused(&mut self, consumer: Consumer, head: &Expr, clauses: &[Clause], span: Span) -> Node {
        let clauses = self.clauses(clauses);
        if let Consumer::Any | Consumer::All = consumer {
            let (test, decisive) = (self.truth(head, "true or false"), consumer == Consumer::Any);
            return located(span, move |machine, env| {
                let flow =
                    clauses.run(machine, env, |machine| Ok(Flow::until(test.holds(machine, env)? == decisive)))?;
                Ok(((flow == Flow::Stop) == decisive).into())
            });
        }
        let members = Comprehension { clauses, head: self.expr(head) };
        match consumer {
            Consumer::Count => located(span, move |machine, env| members.count(machine, env)),
            Consumer::Sum => located(span, move |machine, env| members.sum(machine, env)),
            Consumer::Min => located(span, move |machine, env| members.extreme(machine, env, Ordering::Less)),
            Consumer::Max => located(span, move |machine, env| members.extreme(machine, env, Ordering::Greater)),
            Consumer::List => located(span, move |machine, env| members.gathered(machine, env, Value::list_split_off)),
            Consumer::Tuple => {
                located(span, move |machine, env| members.gathered(machine, env, Value::tuple_split_off))
            }
            Consumer::Set => located(span.clone(), move |machine, env| members.set(machine, env, &span)),
            Consumer::Any | Consumer::All => unreachable!("these have no use for the members"),
        }
    }
}

fn unary(operand: Node, shipped: Shipped, quick: impl Fn(&Value) -> Option<Value> + Send + Sync + 'static) -> Node {
    Node::running(move |machine, env| {
        let computed = if let Node::Code(code) = &operand { Some(code(machine, env)?) } else { None };
        if let Some(result) = quick(computed.as_ref().unwrap_or_else(|| operand.peek(machine, env))) {
            return Ok(result);
        }
        let value = computed.map_or_else(|| operand.run(machine, env), Ok)?;
        shipped.call(machine, [value]).map_err(|error| machine.park(error))
    })
}

/// Code whose errors come out of the call at `span`.
fn located(span: Span, work: impl Fn(&mut Machine, &Env) -> Run<Value> + Send + Sync + 'static) -> Node {
    Node::running(move |machine, env| {
        work(machine, env).map_err(|failed| machine.change_error(failed, |error| error.called_at(&span)))
    })
}

/// The loop and the member of a comprehension.
pub struct Comprehension {
    pub(super) clauses: Loop,
    pub(super) head: Node,
}

impl Comprehension {
    #[inline(always)]
    fn for_all(
        &self,
        machine: &mut Machine,
        env: &Env,
        mut take: impl FnMut(&mut Machine, Value) -> Result<()>,
    ) -> Run<()> {
        let body = |machine: &mut Machine| {
            let member = self.head.run(machine, env)?;
            take(machine, member).map(|()| Flow::Next).map_err(|error| machine.park(error))
        };
        self.clauses.run(machine, env, body).map(drop)
    }

    fn count(&self, machine: &mut Machine, env: &Env) -> Run<Value> {
        let mut count = 0;
        self.for_all(machine, env, |_, member| {
            member.discard();
            count += 1;
            Ok(())
        })?;
        Ok(Value::Int(count))
    }

    fn sum(&self, machine: &mut Machine, env: &Env) -> Run<Value> {
        let mut total = Total::new(Operator::Add);
        self.for_all(machine, env, |machine, member| total.add(machine, member))?;
        Ok(total.finish())
    }

    fn extreme(&self, machine: &mut Machine, env: &Env, wanted: Ordering) -> Run<Value> {
        let mut extreme = Extreme::new(wanted);
        self.for_all(machine, env, |machine, member| extreme.add(machine, member.clone(), member))?;
        extreme.finish().map_err(|error| machine.park(error))
    }

    /// An error about a member is located at `span`.
    pub(super) fn set(&self, machine: &mut Machine, env: &Env, span: &Span) -> Run<Value> {
        let mut builder = SetBuilder::default();
        self.for_all(machine, env, |machine, member| builder.add(machine, member).map_err(|error| error.at(span)))?;
        builder.finish(machine).map_err(|error| machine.park(error.at(span)))
    }

    /// The list or tuple of the members.
    pub(super) fn gathered(
        &self,
        machine: &mut Machine,
        env: &Env,
        finish: impl Fn(&mut Vec<Value>, usize) -> Value,
    ) -> Run<Value> {
        machine.with_buffer(|machine, members| {
            self.for_all(machine, env, |_, member| push(members, member))?;
            Ok(finish(members, 0))
        })
    }
}
