//! Functions: their signatures, their code and what they capture.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::compile::{Condition, ListCode};
use super::memo::Memo;
use super::node::{Node, Run};
use super::origin::Listing;
use super::profile::Row;
use super::{Error, Machine, Result, nearest};
use crate::model::{Object, Seq, Value};
use crate::syntax::Span;

pub struct Parameter {
    pub name: Arc<str>,
    /// Where that name is written.
    pub place: Span,
    /// The source text of the default.
    pub default: Option<String>,
}

pub struct Signature {
    /// Absent for `x -> e`.
    pub name: Option<Arc<str>>,
    pub parameters: Vec<Parameter>,
    /// The parameter that collects positional arguments in a list.
    pub rest: Option<usize>,
}

/// The parameter that each argument of a call goes to, and the parameters left to their defaults.
pub(super) struct Plan {
    pub slots: Vec<usize>,
    pub defaulted: u64,
}

impl Signature {
    #[inline]
    pub(super) fn takes_exactly(&self, count: usize) -> bool {
        self.rest.is_none() && self.parameters.len() == count
    }

    /// Whether it can search, and so takes a time limit.
    pub(super) fn is_a_question(&self) -> bool {
        self.parameters.iter().any(|parameter| &*parameter.name == "timeout")
    }

    fn required(&self) -> usize {
        let is_required =
            |(slot, parameter): &(usize, &Parameter)| parameter.default.is_none() && self.rest != Some(*slot);
        self.parameters.iter().enumerate().filter(is_required).count()
    }

    /// Whether a lone argument must be a tuple of all the arguments.
    pub(super) fn unpacks_tuple(&self, positional: usize, names: &[Arc<str>]) -> bool {
        positional == 1 && names.is_empty() && self.required() > 1
    }

    pub(super) fn title(&self) -> String {
        self.name.as_ref().map_or_else(|| "this function".to_owned(), |name| format!("`{name}`"))
    }

    fn misuse(&self, complaint: &str) -> Error {
        Error::new(format!("{} {complaint}", self.title())).hint(format!("it is called as `{self}`"))
    }

    pub(super) fn plan(&self, positional: usize, names: &[Arc<str>]) -> Result<Plan> {
        let count = self.parameters.len();
        if self.rest.is_none() && positional > count {
            let plural = if count == 1 { "" } else { "s" };
            return Err(self.misuse(&format!("takes {count} argument{plural}, but was given {positional}")));
        }
        let mut slots: Vec<usize> = (0..positional).map(|slot| slot.min(self.rest.unwrap_or(slot))).collect();
        for name in names {
            let Some(slot) = self.parameters.iter().position(|parameter| parameter.name == *name) else {
                let known = self.parameters.iter().map(|parameter| &*parameter.name);
                return Err(self.misuse(&format!("has no argument `{name}`")).hint(nearest(name, known)));
            };
            if slots.contains(&slot) {
                return Err(self.misuse(&format!("is given `{name}` twice")));
            }
            slots.push(slot);
        }
        let mut defaulted = 0;
        for (slot, parameter) in self.parameters.iter().enumerate() {
            if !slots.contains(&slot) && self.rest != Some(slot) {
                if parameter.default.is_none() {
                    return Err(self.misuse(&format!("needs a value for `{}`", parameter.name)));
                }
                defaulted |= 1 << slot;
            }
        }
        Ok(Plan { slots, defaulted })
    }

    /// Puts the arguments at `stack[base..]` in the parameters' order; returns the defaulted ones.
    pub(super) fn arrange(&self, stack: &mut Vec<Value>, base: usize, names: &[Arc<str>]) -> Result<u64> {
        if self.unpacks_tuple(stack.len() - base - names.len(), names)
            && let Some(tuple) = stack.pop_if(|only| only.is_tuple())
        {
            stack.extend(tuple.members().into_iter().flatten());
            if self.takes_exactly(stack.len() - base) {
                return Ok(0);
            }
        }
        let given = stack.len() - base;
        if names.is_empty()
            && self.rest.is_none()
            && self.parameters.get(given..).is_some_and(|left| left.iter().all(|parameter| parameter.default.is_some()))
        {
            return Ok((given..self.parameters.len()).fold(0, |defaulted, slot| defaulted | 1 << slot));
        }
        let arguments = stack.split_off(base);
        let plan = self.plan(arguments.len() - names.len(), names).map_err(|error| match &arguments[..] {
            [only] if self.name.is_none() && only.length() == Some(self.parameters.len()) => {
                error.advise("only a tuple is taken for several arguments; `[a, b] -> ...` takes a list or a set apart")
            }
            _ => error,
        })?;
        stack.resize(base + self.parameters.len(), Value::None);
        let mut rest = Vec::new();
        for (slot, argument) in plan.slots.into_iter().zip(arguments) {
            if self.rest == Some(slot) { rest.push(argument) } else { stack[base + slot] = argument }
        }
        if let Some(slot) = self.rest {
            stack[base + slot] = Value::List(Seq::from(rest));
        }
        Ok(plan.defaulted)
    }
}

impl Signature {
    /// Its text, and the bytes of each parameter in that.
    pub fn with_places(&self) -> (String, Vec<Range<usize>>) {
        let (mut text, mut places) = (format!("{}(", self.name.as_deref().unwrap_or("f")), Vec::new());
        for (slot, Parameter { name, default, .. }) in self.parameters.iter().enumerate() {
            text += if slot == 0 { "" } else { ", " };
            let start = text.len();
            match default {
                Some(default) => text.extend([name, ": ", default]),
                None if self.rest == Some(slot) && self.name.is_some() => text.extend(["...", name]),
                None => text.push_str(name),
            }
            places.push(start..text.len());
        }
        (text + ")", places)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_places().0)
    }
}

pub(super) struct Compiled {
    pub signature: Arc<Signature>,
    /// One entry for each parameter.
    pub defaults: Vec<Option<Node>>,
    /// If the body is an `if` or a `match`: its first condition and branch. `body` is then the rest.
    pub base_case: Option<(Condition, Node)>,
    pub body: Node,
    /// The body again, if it can hand out the members of a list as it makes them.
    pub list: Option<Arc<ListCode>>,
    /// Whether every result is seen to be a player.
    pub gives_a_player: bool,
    pub slots: usize,
    pub memo: bool,
    pub listing: Listing,
    /// The first bare range in one of its literals.
    pub spread: Option<Span>,
    /// Where its time goes in a profile. Without one, it stays with the caller.
    pub row: Option<Row>,
}

impl Compiled {
    /// Runs the body in the current frame. Many calls of a recursion end at its base case, and so need no other code.
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, env: &Env) -> Run<Value> {
        if let Some((test, result)) = &self.base_case
            && test.holds(machine, env)?
        {
            return result.run(machine, env);
        }
        self.body.run(machine, env)
    }
}

/// Adjacent functions share what they capture, so they call each other without a reference cycle.
#[derive(Default)]
pub(super) struct Environment {
    pub group: Arc<[Compiled]>,
    pub captured: Vec<Value>,
    /// One table for each function, if any of them is a memo function.
    pub memos: Vec<Memo>,
}

pub(super) type Env = Arc<Environment>;

impl Environment {
    pub fn new(group: Arc<[Compiled]>, captured: Vec<Value>) -> Env {
        let tables = if group.iter().any(|function| function.memo) { group.len() } else { 0 };
        Arc::new(Self { group, captured, memos: (0..tables).map(|_| Memo::default()).collect() })
    }
}

#[derive(Clone)]
pub(super) struct Closure {
    pub env: Env,
    pub index: usize,
}

impl Closure {
    #[inline]
    pub fn signature(&self) -> &Arc<Signature> {
        &self.env.group[self.index].signature
    }
}

impl Object for Closure {
    fn kind(&self) -> &'static str {
        "a function"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<fn {}>", self.signature())
    }

    fn recipe(&self) -> Value {
        let (own, captured) = (&self.env.group[self.index], Value::from(self.env.captured.clone()));
        // A shipped function keeps its name and its meaning in later releases, but not its text.
        if own.listing.span.source.is_shipped
            && let Some(name) = own.signature.name.as_deref()
        {
            return Value::pair(name, captured);
        }
        let group = Value::list(self.env.group.iter().map(|function| function.listing.recipe()));
        Value::tuple([group, self.index.into(), captured])
    }
}

/// A value that is known to be a function.
#[derive(Clone)]
pub struct Function(pub(super) Closure);

impl Function {
    pub fn of(value: &Value) -> Option<Self> {
        value.downcast::<Closure>().cloned().map(Self)
    }

    pub fn signature(&self) -> &Signature {
        self.0.signature()
    }

    /// Whether its code shows that every result is a player.
    pub fn gives_a_player(&self) -> bool {
        self.0.env.group[self.0.index].gives_a_player
    }

    /// The text of a bare range that it spreads, if there is one.
    pub fn spread_range(&self) -> Option<&str> {
        self.0.env.group[self.0.index].spread.as_ref().map(Span::text)
    }
}

impl From<Function> for Value {
    fn from(function: Function) -> Self {
        Self::object(function.0)
    }
}
