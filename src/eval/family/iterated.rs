//! The endless family `start, f(start), f(f(start)), ...`.

use super::{Family, Visit, family};
use crate::eval::{Flow, Function, Machine, Result};
use crate::model::Value;

pub fn iterated(start: Value, step: Function) -> Value {
    family(Iterated { start, step })
}

struct Iterated {
    start: Value,
    step: Function,
}

impl Family for Iterated {
    fn recipe(&self) -> Value {
        Value::tuple(["iterate".into(), self.start.clone(), self.step.clone().into()])
    }

    /// The step is taken only when its result is wanted, since it may fail after the last member that is.
    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        let mut member = self.start.clone();
        while visit(machine, member.clone())? == Flow::Next {
            member = machine.call(&self.step, [member])?;
        }
        Ok(Flow::Stop)
    }

    fn is_endless(&self) -> bool {
        true
    }
}
