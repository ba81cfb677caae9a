//! Compiled files.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::function::Env;
use super::node::Node;
use super::origin::Origin;
use super::profile::Row;
use super::scope::{Binding, Definition, Scope};
use super::{Machine, Result};
use crate::model::Value;
use crate::syntax::ast::Name;
use crate::syntax::{Source, Span};

pub enum Role {
    /// Runs on import too.
    Definition,
    Import {
        is_public: bool,
        /// The library as the statement names it.
        name: Span,
        file: Arc<Source>,
    },
    /// An expression, whose value is printed.
    Shown,
    Effect,
    Test(Name),
}

/// One top-level statement.
pub struct Step {
    pub role: Role,
    pub defines: Vec<Definition>,
    /// Where an error that has no other place is shown.
    pub span: Span,
    /// All of its text.
    pub whole: Span,
    pub row: Row,
    pub origin: Arc<Origin>,
    pub(super) code: Node,
    pub(super) slots: usize,
}

impl Step {
    /// Whether it defines nothing and has none of the usual ways to fail, so that it is needless once nobody reads.
    pub fn only_prints(&self) -> bool {
        let tokens = self.origin.tokens();
        let is_name = |token: &str| token.starts_with(char::is_alphabetic) && !matches!(token, "for" | "in");
        let can_fail = |end: usize| match tokens[..=end] {
            [.., "assert" | "if" | "while" | "match" | "/" | "%" | "[" | "|"] | [.., ".", ".", "."] => true,
            [.., callee, "("] => is_name(callee) && callee != "print",
            [.., before, ".", field] => before != "." && is_name(field),
            _ => false,
        };
        matches!(self.role, Role::Shown | Role::Effect) && !(0..tokens.len()).any(can_fail)
    }

    pub fn run(&self, machine: &mut Machine) -> Result<Value> {
        let base = machine.stack.len();
        let run = |machine: &mut Machine| {
            machine.in_frame(base, self.slots, |machine| self.code.eval(machine, &Env::default()))
        };
        machine
            .charging(self.row, |machine| machine.in_statement(&self.origin, run))
            .map_err(|error| error.at(&self.span))
    }
}

pub struct Module {
    pub source: Arc<Source>,
    pub steps: Vec<Step>,
    /// The names in force at its end.
    pub scope: Scope,
    is_defined: AtomicBool,
}

impl Module {
    pub(super) fn new(source: Arc<Source>, steps: Vec<Step>, scope: Scope) -> Self {
        Self { source, steps, scope, is_defined: AtomicBool::new(false) }
    }

    /// Runs the definitions, once.
    pub fn define(&self, machine: &mut Machine) -> Result<()> {
        if !self.is_defined.load(Relaxed) {
            for step in self.steps.iter().filter(|step| matches!(step.role, Role::Definition | Role::Import { .. })) {
                step.run(machine)?;
            }
            self.is_defined.store(true, Relaxed);
        }
        Ok(())
    }

    /// Its own definitions and those that it passes on with `pub use`, in order.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = &Definition> {
        let steps = self
            .steps
            .iter()
            .filter(|step| matches!(step.role, Role::Definition | Role::Import { is_public: true, .. }));
        steps.flat_map(|step| &step.defines).filter(|(_, binding)| !matches!(binding, Binding::Private(_)))
    }

    pub fn exports(&self) -> Vec<Definition> {
        let export = |(name, binding): &Definition| {
            (
                name.clone(),
                if name.starts_with('_') { Binding::Private(self.source.name.clone()) } else { binding.clone() },
            )
        };
        self.definitions().map(export).collect()
    }
}
