//! Values that cross between a front end and the language as they are, and never as code.

use std::sync::Arc;

use super::{Handle, Interpreter, define, require_name};
use crate::budget::deeper;
use crate::builtins::{Shown, shown};
use crate::eval::convert::expected;
use crate::eval::module::Role;
use crate::eval::scope::Binding;
use crate::eval::{Error, Flow, Function, Machine, Result, ops};
use crate::model::Value;
use crate::syntax::{Source, parse};

impl Interpreter {
    /// Runs code statement by statement, and returns the value of the last one in place of showing it. That is
    /// `none` unless it is an expression.
    ///
    /// # Errors
    /// As for [`Self::run`]. The statements before the error keep their definitions.
    pub fn value_of(&mut self, name: &str, code: &str) -> Result<Handle> {
        self.working(|interpreter| deeper(|| interpreter.run_up_to_a_value(Source::new(name, code))))
    }

    fn run_up_to_a_value(&mut self, source: Source) -> Result<Handle> {
        let mut machine = self.machine();
        let mut statements = parse(&Arc::new(source))?.into_iter().peekable();
        while let Some(statement) = statements.next() {
            let step = self.loader.compile_statement(statement, &self.scope)?;
            self.show_warnings();
            if statements.peek().is_none() && matches!(step.role, Role::Shown) {
                return step.run(&mut machine).map(Handle);
            }
            self.run_step(&step, &mut machine)?;
            self.loaded.note(&step);
        }
        Ok(Handle(Value::None))
    }

    /// Gives a value a name, as `let` does.
    ///
    /// # Errors
    /// The language has no such name.
    pub fn define(&mut self, name: &str, value: Handle) -> Result<()> {
        require_name(name)?;
        define(&mut self.scope, name, value.0.clone());
        define(&mut self.loaded.typed, name, value.0);
        Ok(())
    }

    /// The value of a name, or of `library.name`.
    ///
    /// # Errors
    /// It is not defined.
    pub fn get(&self, name: &str) -> Result<Handle> {
        let found = self.look_up(name).and_then(|(_, binding)| binding.value());
        let missing = || Error::new(format!("`{name}` is not defined")).suggest(name, self.scope.names());
        found.cloned().map(Handle).ok_or_else(missing)
    }

    /// The value that a name has in the shipped library, whatever the user's code has called so.
    pub fn get_shipped(&self, name: &str) -> Option<Handle> {
        self.loader.prelude.get(name).and_then(Binding::value).cloned().map(Handle)
    }

    /// Calls a function with some arguments in order, and some by name.
    ///
    /// # Errors
    /// As for [`Self::run`], or the arguments do not fit.
    pub fn call(&self, function: &Handle, arguments: Vec<Handle>, named: Vec<(String, Handle)>) -> Result<Handle> {
        let function = Function::of(&function.0).ok_or_else(|| expected("a function", &function.0))?;
        let (names, last): (Vec<Arc<str>>, Vec<Handle>) =
            named.into_iter().map(|(name, value)| (name.into(), value)).unzip();
        let values = arguments.into_iter().chain(last).map(|argument| argument.0);
        self.computing(|machine| machine.call_with_names(&function, values, &names)).map(Handle)
    }

    /// Reads a field, which for some answers takes a second search.
    ///
    /// # Errors
    /// There is no such field, or it is a verdict that is unknown.
    pub fn field(&self, owner: &Handle, name: &str) -> Result<Handle> {
        self.computing(|machine| ops::field(machine, &owner.0, name)).map(Handle)
    }

    /// Gives `visit` the members of a collection or a family from the place `start` on, while it returns true.
    ///
    /// # Errors
    /// As for [`Self::run`], or the value has no members.
    pub fn each_member(&self, collection: &Handle, start: u64, mut visit: impl FnMut(Handle) -> bool) -> Result<()> {
        let mut visit = |_: &mut Machine, member| Ok(Flow::until(!visit(Handle(member))));
        self.computing(|machine| machine.each_from(&collection.0, &start.into(), &mut visit)).map(drop)
    }

    /// A value as a notebook shows it.
    ///
    /// # Errors
    /// As for [`Self::run`].
    pub fn show(&self, value: &Handle) -> Result<Shown> {
        self.computing(|machine| shown(machine, value.0.clone()))
    }

    /// Does work on values as one run.
    fn computing<T>(&self, work: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        let result = self.context.reporting(|| deeper(|| self.machine().enforcing(work)));
        self.context.budget.progress().clear();
        result
    }
}
