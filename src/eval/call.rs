//! How a machine calls a function.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::compile::Listed;
use super::family::Visit;
use super::function::{Closure, Compiled, Env, Function};
use super::memo::Address;
use super::node::Run;
use super::profile::Row;
use super::{Error, MAX_CALL_DEPTH, Machine, Result};
use crate::budget::deeper;
use crate::model::Value;

/// The room on the stack is checked once in so many nested calls.
const STACK_CHECK: usize = 16;

impl Machine {
    /// Runs one level of a recursion that a program can make as deep as it likes.
    #[inline(always)]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let result = if self.depth.is_multiple_of(STACK_CHECK) { self.with_room(work) } else { work(self) };
        self.depth -= 1;
        result
    }

    #[inline(never)]
    fn with_room<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > MAX_CALL_DEPTH {
            let mut error = Error::new(format!("recursion is more than {MAX_CALL_DEPTH} calls deep"));
            error.0.depends_on_depth = true;
            return Err(error.advise("check that every path reaches a base case; `fold` loops without recursion"));
        }
        deeper(|| work(self))
    }

    /// Runs `work` in a frame of `slots` locals, of which the first are on the stack from `base`.
    #[inline(always)]
    pub(super) fn in_frame<T>(
        &mut self,
        base: usize,
        slots: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.enter(base, slots);
        let result = self.tick().and_then(|()| self.nested(work));
        self.leave(base, outer);
        result
    }

    #[inline(always)]
    fn enter(&mut self, base: usize, slots: usize) -> usize {
        while self.stack.len() < base + slots {
            self.push(Value::None);
        }
        mem::replace(&mut self.base, base)
    }

    #[inline(always)]
    fn leave(&mut self, base: usize, outer: usize) {
        while self.stack.len() > base
            && let Some(local) = self.stack.pop()
        {
            local.discard();
        }
        self.base = outer;
    }

    /// Calls a function whose arguments are on the stack from `base`, but for the `defaulted` ones.
    #[inline(always)]
    pub(super) fn invoke(&mut self, env: &Env, index: usize, base: usize, defaulted: u64) -> Run<Value> {
        let function = &env.group[index];
        // The full path also looks at the stack and at the budget.
        if defaulted != 0 || (self.depth + 1).is_multiple_of(STACK_CHECK) || !self.meter.tick_unless_due() {
            return self.invoke_in_full(env, index, base, defaulted);
        }
        let outer = self.enter(base, function.slots);
        self.depth += 1;
        let result = if function.memo { self.remembered(env, index) } else { function.run(self, env) };
        self.depth -= 1;
        self.leave(base, outer);
        result
    }

    #[inline(never)]
    fn invoke_in_full(&mut self, env: &Env, index: usize, base: usize, defaulted: u64) -> Run<Value> {
        let function @ Compiled { defaults, slots, memo, .. } = &env.group[index];
        let result = self.in_frame(base, *slots, |machine| {
            for (slot, default) in defaults.iter().enumerate() {
                if defaulted >> slot & 1 == 1
                    && let Some(default) = default
                {
                    let value = default.eval(machine, env)?;
                    machine.set_local(slot, value);
                }
            }
            let result = if *memo { machine.remembered(env, index) } else { function.run(machine, env) };
            result.map_err(|failed| machine.unpark(failed))
        });
        result.map_err(|error| self.park(error))
    }

    /// The result of the memo function whose frame this is.
    #[inline(never)]
    fn remembered(&mut self, env: &Env, index: usize) -> Run<Value> {
        let (function, table) = (&env.group[index], &env.memos[index]);
        let arguments = self.base..self.base + function.defaults.len();
        let address = Address::of(&self.stack[arguments.clone()]);
        if let Some(known) = table.get(address, &self.stack[arguments.clone()]) {
            self.variations += u64::from(table.varies.load(Relaxed));
            return Ok(known);
        }
        let (unknowns, variations) = (self.unknowns, self.variations);
        let value = self.purely("a memo function", |machine| function.run(machine, env))?;
        if self.unknowns == unknowns {
            if self.variations != variations {
                table.varies.store(true, Relaxed);
            }
            table.insert(address, &self.stack[arguments], &value);
        }
        Ok(value)
    }

    /// Calls a function with the arguments on the stack from `base`, of which the last have `names`.
    #[inline(always)]
    pub(super) fn apply(&mut self, closure: &Closure, base: usize, names: &[Arc<str>]) -> Run<Value> {
        match closure.env.group[closure.index].row {
            None => self.apply_uncharged(closure, base, names),
            Some(row) => self.apply_charging(row, closure, base, names),
        }
    }

    #[inline(never)]
    pub(super) fn apply_charging(
        &mut self,
        row: Row,
        closure: &Closure,
        base: usize,
        names: &[Arc<str>],
    ) -> Run<Value> {
        self.charging(row, |machine| machine.apply_uncharged(closure, base, names))
    }

    fn apply_uncharged(&mut self, closure: &Closure, base: usize, names: &[Arc<str>]) -> Run<Value> {
        let signature = closure.signature();
        let mut defaulted = 0;
        if !names.is_empty() || !signature.takes_exactly(self.stack.len() - base) {
            defaulted = signature.arrange(&mut self.stack, base, names).map_err(|error| self.park(error))?;
        }
        self.invoke(&closure.env, closure.index, base, defaulted)
    }

    #[inline]
    pub fn call<const N: usize>(&mut self, function: &Function, arguments: [Value; N]) -> Result<Value> {
        let base = self.stack.len();
        for argument in arguments {
            self.push(argument);
        }
        self.apply(&function.0, base, &[]).map_err(|failed| self.unpark(failed).of_no_argument())
    }

    /// Calls a function with arguments of which the last have `names`.
    pub fn call_with_names(
        &mut self,
        function: &Function,
        arguments: impl IntoIterator<Item = Value>,
        names: &[Arc<str>],
    ) -> Result<Value> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        self.apply(&function.0, base, names).map_err(|failed| self.unpark(failed).of_no_argument())
    }

    /// Calls a function with one argument. If its code ends in a list that it writes out, such as a comprehension,
    /// each member goes to `visit` as it is made, and there is no result.
    pub fn call_visiting(
        &mut self,
        function: &Function,
        argument: &Value,
        visit: &mut Visit<'_>,
    ) -> Result<Option<Value>> {
        let Closure { env, index } = &function.0;
        let (compiled, base) = (&env.group[*index], self.stack.len());
        let Some(list) = compiled.list.as_ref().filter(|_| self.push_exactly(compiled, argument)) else {
            return self.call(function, [argument.clone()]).map(Some);
        };
        let run = |machine: &mut Self, visit: &mut Visit<'_>| {
            let mut visit = |machine: &mut Self, member| visit(machine, member).map_err(|error| machine.park(error));
            match list.visit(machine, env, &mut visit) {
                Ok(Listed::Visited(_)) => Ok(None),
                Ok(Listed::Other(result)) => Ok(Some(result)),
                Err(failed) => Err(machine.unpark(failed).of_no_argument()),
            }
        };
        self.in_frame(base, compiled.slots, |machine| {
            let Some(row) = compiled.row else { return run(machine, visit) };
            let caller = machine.gauge.row();
            let mut visit = |machine: &mut Self, member| machine.charging(caller, |machine| visit(machine, member));
            machine.charging(row, |machine| run(machine, &mut visit))
        })
    }

    /// Pushes one argument, or the members of a tuple, if they are just what the function takes.
    #[inline]
    fn push_exactly(&mut self, function: &Compiled, argument: &Value) -> bool {
        if function.signature.takes_exactly(1) {
            self.push(argument.clone());
            return true;
        }
        let Some(members) = argument.members().filter(|_| argument.is_tuple()) else { return false };
        let fits = members.len() > 1
            && function.signature.takes_exactly(members.len())
            && function.defaults.iter().all(Option::is_none);
        if fits {
            members.for_each(|member| self.push(member));
        }
        fits
    }
}
