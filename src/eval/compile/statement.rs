//! Statements inside a block.

use super::Compiler;
use crate::eval::function::{Closure, Env};
use crate::eval::node::{Code, Node, code};
use crate::eval::{Error, Flow, Machine, ops};
use crate::model::Value;
use crate::syntax::ast::{Expr, ExprKind, Statement};

impl Compiler<'_> {
    /// A block, whose value is its last expression. In a `for`, which `shows` them, they print instead.
    pub(super) fn block(&mut self, statements: &[Statement], shows: bool) -> Node {
        let (leading, last) = match statements {
            [leading @ .., Statement::Expr(last)] if !shows => (leading, Some(last)),
            _ => (statements, None),
        };
        let leading: Vec<_> = leading.iter().map(|statement| self.statement(statement, shows)).collect();
        let last = last.map_or(Node::Constant(Value::None), |last| self.expr(last));
        after(leading, last)
    }

    pub(super) fn statement(&mut self, statement: &Statement, shows: bool) -> Code<()> {
        match statement {
            Statement::Let { pattern, value, .. } => {
                let value = self.expr(value);
                let target = self.target(pattern);
                Box::new(move |machine, env| {
                    let value = value.run(machine, env)?;
                    target.bind(machine, value)
                })
            }
            Statement::Functions(functions) => {
                let group = self.group(functions);
                let slots: Vec<_> =
                    functions.iter().map(|function| self.resolution.slots[&function.name.span]).collect();
                code(move |machine, env| {
                    let env = group.instantiate(machine, env)?;
                    for (index, slot) in slots.iter().enumerate() {
                        machine.set_local(*slot, Value::object(Closure { env: env.clone(), index }));
                    }
                    Ok(())
                })
            }
            Statement::For { clauses, body, .. } => {
                let (clauses, body) = (self.clauses(clauses), self.block(body, true));
                Box::new(move |machine, env| {
                    clauses.run(machine, env, |machine| body.run(machine, env).map(|_| Flow::Next)).map(drop)
                })
            }
            Statement::Assert { condition, message, .. } => self.assertion(condition, message.as_ref()),
            Statement::Expr(expr) => {
                let (value, span) = (self.expr(expr), expr.span.clone());
                code(move |machine, env| {
                    let value = value.eval(machine, env)?;
                    if shows { machine.show(value).map_err(|error| error.at(&span)) } else { Ok(()) }
                })
            }
            Statement::Use(_) | Statement::Test { .. } => unreachable!("the resolver refuses these in a block"),
        }
    }

    fn assertion(&mut self, condition: &Expr, message: Option<&Expr>) -> Code<()> {
        let span = condition.span.clone();
        let test: Code<Option<Option<String>>> = if let ExprKind::Compare(first, links) = &condition.kind {
            let chain = self.chain(first, links, span.clone());
            Box::new(move |machine, env| {
                let mut broken = None;
                chain.holds(machine, env, |left, comparison, right| {
                    broken = Some((left.clone(), comparison, right.clone()))
                })?;
                let Some((left, comparison, right)) = broken else { return Ok(None) };
                let (left, right) = (side(machine, left), side(machine, right));
                Ok(Some(Some(format!("it compared {left} {} {right}", comparison.symbol()))))
            })
        } else {
            let test = self.condition(condition);
            Box::new(move |machine, env| Ok((!test.holds(machine, env)?).then_some(None)))
        };
        let message = message.map(|message| self.expr(message));
        code(move |machine: &mut Machine, env: &Env| {
            let Some(sides) = test(machine, env).map_err(|failed| machine.unpark(failed))? else { return Ok(()) };
            let why = message.as_ref().map(|message| message.eval(machine, env)).transpose()?;
            let why = why.map(|why| ops::join_text(machine, &[why], "")).transpose()?;
            // The shipped library asserts what its arguments must be, which is no failed claim of the user's.
            let error = match why {
                Some(why) if span.source.is_shipped => Error::new(why),
                Some(why) => Error::new(format!("assertion failed: {why}")).hint(sides),
                None => Error::new("assertion failed").hint(sides),
            };
            Err(error.at(&span))
        })
    }
}

/// Code that runs some statements first.
pub(super) fn after(statements: Vec<Code<()>>, last: Node) -> Node {
    if statements.is_empty() {
        return last;
    }
    Node::running(move |machine, env| {
        statements.iter().try_for_each(|statement| statement(machine, env))?;
        last.run(machine, env)
    })
}

fn side(machine: &mut Machine, value: Value) -> String {
    machine.settle(value.clone()).unwrap_or(value).shortened(400)
}
