//! Calls. Where the function is known, its arguments go straight to their slots.

use super::Compiler;
use super::expression::sequence;
use crate::eval::convert::describe;
use crate::eval::function::{Closure, Env};
use crate::eval::node::{Node, Run};
use crate::eval::profile::Row;
use crate::eval::resolve::{KnownCall, Place, Reference, Variable};
use crate::eval::{Error, Machine};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Operator};

/// Where a call of a known function and its arguments are in the text.
pub(super) struct Places {
    call: Span,
    /// Each with its parameter's slot.
    arguments: Vec<(usize, Span)>,
}

impl Places {
    pub fn of(known: &KnownCall, given: &[Argument], call: &Span) -> Self {
        let spans = given.iter().map(|argument| argument.value.span.clone());
        Self { call: call.clone(), arguments: known.plan.slots.iter().copied().zip(spans).collect() }
    }

    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        let culprit = self.arguments.iter().find(|(slot, _)| Some(*slot) == error.0.parameter);
        let Some((_, argument)) = culprit else { return error.called_at(&self.call) };
        let inside = error.0.culprit.clone().and_then(|bytes| argument.inside_its_quotes(bytes));
        error.called_at(inside.as_ref().unwrap_or(argument))
    }
}

/// An argument.
struct Passed {
    /// That of its parameter.
    slot: usize,
    value: Node,
    /// If it is a local variable plus a number, as in most recursions: the variable's slot, and the number.
    offset: Option<(usize, i64)>,
}

impl Passed {
    fn new(slot: usize, value: Node) -> Self {
        Self { slot, value, offset: None }
    }

    #[inline(always)]
    fn push(&self, machine: &mut Machine, env: &Env) -> Run<()> {
        if let Some((slot, step)) = self.offset
            && let Some(sum) = machine.local(slot).as_int().and_then(|number| number.checked_add(step))
        {
            machine.push(Value::Int(sum));
            return Ok(());
        }
        self.value.push(machine, env)
    }
}

/// A call of a known function.
struct Site {
    /// In the order written.
    arguments: Vec<Passed>,
    in_order: bool,
    parameters: usize,
    defaulted: u64,
    index: usize,
    places: Places,
}

impl Site {
    #[inline(always)]
    fn run(&self, machine: &mut Machine, caller: &Env, callee: &Env) -> Run<Value> {
        let base = self.push_arguments(machine, caller)?;
        self.invoke(machine, callee, base)
    }

    /// The same, with the time of the function, but not that of its arguments, in a row of the profile.
    #[inline(always)]
    fn run_charging(&self, row: Row, machine: &mut Machine, caller: &Env, callee: &Env) -> Run<Value> {
        let base = self.push_arguments(machine, caller)?;
        machine.charging(
            row,
            #[inline(always)]
            |machine| self.invoke(machine, callee, base),
        )
    }

    /// Returns where they start.
    #[inline(always)]
    fn push_arguments(&self, machine: &mut Machine, caller: &Env) -> Run<usize> {
        let base = machine.stack.len();
        if self.in_order {
            for argument in &self.arguments {
                argument.push(machine, caller)?;
            }
        } else {
            self.push_out_of_order(machine, caller)?;
        }
        Ok(base)
    }

    #[inline(always)]
    fn invoke(&self, machine: &mut Machine, callee: &Env, base: usize) -> Run<Value> {
        let result = machine.invoke(callee, self.index, base, self.defaulted);
        result.map_err(|failed| machine.change_error(failed, |error| self.places.locate(error)))
    }

    #[inline(never)]
    fn push_out_of_order(&self, machine: &mut Machine, caller: &Env) -> Run<()> {
        let base = machine.stack.len();
        machine.stack.resize(base + self.parameters, Value::None);
        for Passed { slot, value, .. } in &self.arguments {
            machine.stack[base + slot] = value.run(machine, caller)?;
        }
        Ok(())
    }

    /// Passes the defaults that are constants as arguments, which keeps the call on its quick path.
    fn pass_constants(&mut self, defaults: &[Option<Node>]) {
        for (slot, default) in defaults.iter().enumerate() {
            if let Some(Node::Constant(value)) = default
                && self.defaulted >> slot & 1 == 1
            {
                self.in_order &= slot == self.arguments.len();
                self.arguments.push(Passed::new(slot, Node::Constant(value.clone())));
                self.defaulted &= !(1 << slot);
            }
        }
    }
}

impl Compiler<'_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Node {
        if let Some(&consumer) = self.resolution.consumers.get(&span)
            && let ExprKind::Comprehension(_, item, clauses) = &arguments[0].value.kind
        {
            return self.fused(consumer, &item.head, clauses, span);
        }
        if let Some(shortcut) = self.shortcut(callee, arguments, &span) {
            return shortcut;
        }
        let known = self.resolution.calls.get(&span);
        if let Some(known) = known
            && let Some(Reference::Variable(Variable { place: Place::Adjacent(index), definition })) =
                self.resolution.references.get(&callee.span)
        {
            let row = self.row_of_function(&definition.span, &known.signature);
            let (row, site) = (self.row_to_enter(row, &span), self.site(known, *index, arguments, span));
            return match row {
                None => Node::running(move |machine, env| site.run(machine, env, env)),
                Some(row) => Node::running(move |machine, env| site.run_charging(row, machine, env, env)),
            };
        }
        let function = self.expr(callee);
        if let Some(known) = known
            && let Node::Constant(value) = &function
            && let Some(closure) = value.downcast::<Closure>().cloned()
        {
            let row = self.row_of_known_call(&closure, &span);
            let mut site = self.site(known, closure.index, arguments, span);
            site.pass_constants(&closure.env.group[closure.index].defaults);
            return match row {
                None => Node::running(move |machine, env| site.run(machine, env, &closure.env)),
                Some(row) => Node::running(move |machine, env| site.run_charging(row, machine, env, &closure.env)),
            };
        }
        self.dynamic_call(function, callee.span.clone(), arguments, span)
    }

    /// A call whose arguments are matched with the parameters each time that it runs.
    fn dynamic_call(&mut self, function: Node, callee_span: Span, arguments: &[Argument], span: Span) -> Node {
        let names = Argument::names(arguments);
        let arguments = self.exprs(arguments.iter().map(|argument| &argument.value));
        Node::running(move |machine, env| {
            function.with(machine, env, |machine, function| {
                let closure = function.downcast().ok_or_else(|| machine.park(not_callable(function, &callee_span)))?;
                let base = machine.stack.len();
                for argument in &arguments {
                    argument.push(machine, env)?;
                }
                let result = machine.apply(closure, base, &names);
                result.map_err(|failed| machine.change_error(failed, |error| error.called_at(&span)))
            })
        })
    }

    fn offset(&self, argument: &Expr) -> Option<(usize, i64)> {
        let ExprKind::Binary(operator, variable, step) = &argument.kind else {
            return self.slot_of(argument).zip(Some(0));
        };
        match (operator, &step.kind) {
            (Operator::Add, ExprKind::Literal(step)) => self.slot_of(variable).zip(step.as_int()),
            (Operator::Subtract, ExprKind::Literal(step)) => self.slot_of(variable).zip(step.as_int()?.checked_neg()),
            _ => None,
        }
    }

    fn site(&mut self, known: &KnownCall, index: usize, given: &[Argument], span: Span) -> Site {
        let KnownCall { signature, plan } = known;
        let (mut arguments, mut rest) = (Vec::new(), Vec::new());
        for (&slot, argument) in plan.slots.iter().zip(given) {
            let (value, offset) = (self.expr(&argument.value), self.offset(&argument.value));
            if signature.rest == Some(slot) { rest.push(value) } else { arguments.push(Passed { slot, value, offset }) }
        }
        if let Some(slot) = signature.rest {
            arguments.insert(slot.min(arguments.len()), Passed::new(slot, sequence(rest, Value::List)));
        }
        let in_order = arguments.iter().enumerate().all(|(position, passed)| position == passed.slot);
        let (parameters, places) = (signature.parameters.len(), Places::of(known, given, &span));
        Site { arguments, in_order, parameters, defaulted: plan.defaulted, index, places }
    }
}

pub(super) fn not_callable(value: &Value, span: &Span) -> Error {
    let hint = if value.is_number() { "write products with `*`" } else { "index with brackets, as in `xs[0]`" };
    Error::new(format!("this is {}, not a function", describe(value)))
        .hint((value.is_number() || value.is_collection()).then(|| hint.to_owned()))
        .at(span)
}
