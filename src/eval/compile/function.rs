//! Function definitions and `x -> e`.

use std::mem::replace;
use std::sync::Arc;

use super::Compiler;
use super::ending::{ListCode, endings, is_written_list};
use super::expression::variable;
use super::operator::Condition;
use super::statement::after;
use crate::eval::function::{Closure, Compiled, Env, Environment};
use crate::eval::node::{Code, Node};
use crate::eval::origin::Listing;
use crate::eval::{Machine, Result};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind, Function, Pattern};

/// Compiled functions, with the code that fetches what they capture.
pub(super) struct Group {
    pub functions: Arc<[Compiled]>,
    pub captures: Vec<Node>,
}

impl Group {
    pub fn instantiate(&self, machine: &mut Machine, env: &Env) -> Result<Env> {
        let captured = self.captures.iter().map(|capture| capture.eval(machine, env)).collect::<Result<_>>()?;
        Ok(Environment::new(self.functions.clone(), captured))
    }
}

impl Compiler<'_> {
    pub(super) fn captures(&self, node: &Span) -> Vec<Node> {
        self.resolution.captures[node].iter().map(variable).collect()
    }

    pub(super) fn group(&mut self, functions: &[Function]) -> Group {
        Group {
            functions: functions.iter().map(|function| self.function(function)).collect(),
            captures: self.captures(&functions[0].name.span),
        }
    }

    fn function(&mut self, function: &Function) -> Compiled {
        let name = &function.name.span;
        let (signature, resolved) = (self.resolution.signatures[name].clone(), &self.resolution.bodies[name]);
        let row = self.row_of_function(name, &signature);
        let (outer_spread, outer_row) = (self.spread.take(), replace(&mut self.row, row));
        let mut defaults = Vec::new();
        for parameter in &function.parameters {
            defaults.push(parameter.default.as_ref().map(|default| self.expr(default)));
        }
        let body = match &function.body {
            // The arguments of a memo function are read after its body, so no operation may clear them.
            Some(body) if function.memo => self.plain_body(body),
            Some(body) => self.body(Vec::new(), body),
            None => Body::of(self.natives.bind(&signature).expect("the resolver has found the builtin")),
        };
        Compiled {
            signature,
            defaults,
            base_case: body.base_case,
            body: body.node,
            list: body.list,
            gives_a_player: body.gives_a_player,
            slots: resolved.slots,
            memo: function.memo,
            listing: Listing { span: function.doc.0.clone(), globals: resolved.globals.clone() },
            spread: replace(&mut self.spread, outer_spread),
            row: replace(&mut self.row, outer_row),
        }
    }

    pub(super) fn lambda(&mut self, patterns: &[Pattern], body: &Expr, span: &Span) -> Node {
        let resolved = &self.resolution.bodies[span];
        let row = self.row_of_lambda(span);
        let (outer_spread, outer_row) = (self.spread.take(), replace(&mut self.row, row));
        let body = self.body(self.unpackings(patterns), body);
        let compiled = Compiled {
            signature: self.resolution.signatures[span].clone(),
            defaults: patterns.iter().map(|_| None).collect(),
            base_case: body.base_case,
            body: body.node,
            list: body.list,
            gives_a_player: body.gives_a_player,
            slots: resolved.slots,
            memo: false,
            listing: Listing { span: span.clone(), globals: resolved.globals.clone() },
            spread: replace(&mut self.spread, outer_spread),
            row: replace(&mut self.row, outer_row),
        };
        let group = Group { functions: Arc::new([compiled]), captures: self.captures(span) };
        if group.captures.is_empty() {
            let env = Environment::new(group.functions, Vec::new());
            return Node::Constant(Value::object(Closure { env, index: 0 }));
        }
        Node::code(move |machine, env| Ok(Value::object(Closure { env: group.instantiate(machine, env)?, index: 0 })))
    }

    /// Code that takes apart the arguments that have patterns.
    fn unpackings(&self, patterns: &[Pattern]) -> Vec<Code<()>> {
        if let [only] = patterns
            && only.is_open_tuple()
        {
            let target = self.target(only);
            return vec![Box::new(move |machine, _| {
                let arguments = machine.take_local(0);
                target.bind(machine, lone_collection_or_all(arguments))
            })];
        }
        let mut unpackings: Vec<Code<()>> = Vec::new();
        for (slot, pattern) in patterns.iter().enumerate() {
            if !matches!(pattern, Pattern::Name(_)) {
                let target = self.target(pattern);
                unpackings.push(Box::new(move |machine, _| {
                    let argument = machine.take_local(slot);
                    target.bind(machine, argument)
                }));
            }
        }
        unpackings
    }

    fn plain_body(&mut self, body: &Expr) -> Body {
        match &body.kind {
            ExprKind::If(condition, yes, no) => {
                Body { base_case: Some((self.condition(condition), self.expr(yes))), ..Body::of(self.expr(no)) }
            }
            ExprKind::Match(choice) => {
                let mut choice = self.choice(choice, &body.span, Self::expr);
                Body { base_case: choice.take_base_case(), ..Body::of(choice.into_node()) }
            }
            _ => Body::of(self.expr(body)),
        }
    }

    fn body(&mut self, unpackings: Vec<Code<()>>, body: &Expr) -> Body {
        let endings = endings(body);
        endings.iter().for_each(|ending| self.note_last_operations(ending));
        let gives_a_player = endings.iter().all(|ending| self.is_player(ending));
        if !endings.iter().any(|ending| is_written_list(ending)) {
            let plain = if unpackings.is_empty() {
                self.plain_body(body)
            } else {
                Body::of(after(unpackings, self.expr(body)))
            };
            return Body { gives_a_player, ..plain };
        }
        let list = Arc::new(ListCode::After(unpackings, Box::new(self.list_code(body))));
        Body {
            base_case: None,
            list: Some(list.clone()),
            node: Node::running(move |machine, env| list.value(machine, env)),
            gives_a_player,
        }
    }
}

/// What `(a, ...rest) -> e` takes apart.
fn lone_collection_or_all(arguments: Value) -> Value {
    match arguments.to_slice().as_deref() {
        Some([only]) if only.is_collection() && !matches!(only, Value::Str(_) | Value::Map(_)) => only.clone(),
        _ => arguments,
    }
}

/// These become the fields of [`Compiled`].
struct Body {
    base_case: Option<(Condition, Node)>,
    node: Node,
    list: Option<Arc<ListCode>>,
    gives_a_player: bool,
}

impl Body {
    fn of(node: Node) -> Self {
        Self { base_case: None, node, list: None, gives_a_player: false }
    }
}
