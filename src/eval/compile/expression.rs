//! Expressions in general, and those that need no file of their own.

use super::Compiler;
use super::bits::Mistake;
use super::operands::inlined_operation;
use crate::eval::function::Closure;
use crate::eval::node::Node;
use crate::eval::resolve::{Place, Reference, Variable};
use crate::eval::{Machine, Result, ops};
use crate::model::{Seq, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Bound, Expr, ExprKind, Name, Operator};

impl Compiler<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Node {
        let span = expr.span.clone();
        match &expr.kind {
            ExprKind::Literal(value) => Node::Constant(value.clone()),
            ExprKind::Name(_) => reference(&self.resolution.references[&span]),
            ExprKind::Parens(inner) => self.expr(inner),
            ExprKind::Text(pieces) => {
                pieces.iter().for_each(|piece| self.note_bare_unions(piece, Mistake::InAString));
                let pieces = self.exprs(pieces);
                Node::code(move |machine, env| {
                    let pieces = pieces.iter().map(|piece| piece.eval(machine, env)).collect::<Result<Vec<_>>>()?;
                    ops::join_text(machine, &pieces, "").map(Value::from).map_err(|error| error.at(&span))
                })
            }
            ExprKind::Tuple(items) => tuple(self.exprs(items)),
            ExprKind::Record(fields) => {
                let mut nodes = Vec::new();
                for (name, value) in fields {
                    nodes.extend([Node::Constant((*name.text).into()), self.expr(value)]);
                }
                sequence(nodes, Value::Record)
            }
            ExprKind::Collection(bracket, items) => self.collection(*bracket, items, span),
            ExprKind::Comprehension(bracket, item, clauses) => self.comprehension(*bracket, item, clauses, span),
            ExprKind::Negate(inner) => match self.expr(inner) {
                Node::Constant(Value::Int(n)) if n != i64::MIN => Node::Constant(Value::Int(-n)),
                inner => unary(inner, span, ops::negate),
            },
            ExprKind::Factorial(inner) => unary(self.expr(inner), span, ops::factorial),
            ExprKind::Binary(..) if let Some(exchange) = self.exchange(expr) => exchange,
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..) => {
                let test = self.condition(expr);
                Node::running(move |machine, env| test.holds(machine, env).map(Value::from))
            }
            ExprKind::If(condition, yes, no) => {
                let (test, yes, no) = (self.condition(condition), self.expr(yes), self.expr(no));
                Node::running(
                    move |machine, env| {
                        if test.holds(machine, env)? { yes.run(machine, env) } else { no.run(machine, env) }
                    },
                )
            }
            ExprKind::Lambda(parameters, body) => self.lambda(parameters, body, &span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Index(items, index) => self.index(items, index, span),
            ExprKind::OpenSlice(items, bound, written) => self.open_slice(items, *bound, written, span),
            ExprKind::Spliced(enclosure, pieces) => self.spliced(*enclosure, pieces),
            ExprKind::SplicedCall(callee, pieces) => self.spliced_call(callee, pieces, span),
            ExprKind::Match(choice) => self.choice(choice, &span, Self::expr).into_node(),
            ExprKind::Try(tried, other) => attempt(self.expr(tried), other.as_ref().map(|other| self.expr(other))),
            ExprKind::Field(owner, name) => self.field(owner, name),
            ExprKind::Block(statements) => self.block(statements, false),
        }
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Node> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// The slot of the local variable that an expression names.
    pub(super) fn slot_of(&self, expr: &Expr) -> Option<usize> {
        match (&expr.kind, self.resolution.references.get(&expr.span)?) {
            (ExprKind::Name(_), Reference::Variable(Variable { place: Place::Local(slot), .. })) => Some(*slot),
            _ => None,
        }
    }

    fn index(&mut self, items: &Expr, index: &Expr, span: Span) -> Node {
        if let ExprKind::Binary(operator @ (Operator::Through | Operator::Until), start, end) = &index.kind {
            return slice(self.exprs([items, start, end]), *operator, [index.span.clone(), span]);
        }
        let counts_back = matches!(index.kind, ExprKind::Negate(_));
        let general = move |machine: &mut Machine, items: Value, index| {
            ops::index(machine, &items, index).map_err(|error| match items {
                Value::Map(_) => error.at(&span),
                _ if counts_back => error.with_corrected_line(&span).at(&span),
                _ => error.at(&span),
            })
        };
        Node::Code(inlined_operation!(self.expr(items), self.expr(index), ops::quick::index, Box::new(general)))
    }

    fn open_slice(&mut self, items: &Expr, bound: Bound, written: &Expr, span: Span) -> Node {
        let (items, written) = (self.expr(items), self.expr(written));
        Node::code(move |machine, env| {
            let (items, written) = (items.eval(machine, env)?, written.eval(machine, env)?);
            ops::open_slice(machine, &items, bound, &written).map_err(|error| error.at(&span))
        })
    }

    fn field(&mut self, owner: &Expr, name: &Name) -> Node {
        if let Some(member) = self.resolution.references.get(&name.span) {
            return reference(member);
        }
        let (owner, name) = (self.expr(owner), name.clone());
        Node::running(move |machine, env| {
            if let Value::Record(fields) = owner.peek(machine, env)
                && let Some(field) = fields.named(&name.text)
            {
                return Ok(field.clone());
            }
            owner.with(machine, env, |machine, owner| {
                ops::field(machine, owner, &name.text).map_err(|error| machine.park(error.at(&name.span)))
            })
        })
    }
}

fn reference(reference: &Reference) -> Node {
    match reference {
        Reference::Variable(found) => variable(found),
        Reference::Global(cell) => match cell.value.get() {
            Some(value) => Node::Constant(value.clone()),
            None => Node::Global(cell.clone()),
        },
        Reference::Player(player) => Node::Constant((*player).into()),
    }
}

pub(super) fn variable(variable: &Variable) -> Node {
    match variable.place {
        Place::Local(slot) => Node::Local(slot),
        Place::Captured(index) => Node::Captured(index),
        Place::Adjacent(index) => Node::code(move |_, env| Ok(Value::object(Closure { env: env.clone(), index }))),
    }
}

fn attempt(tried: Node, other: Option<Node>) -> Node {
    Node::code(move |machine, env| match (machine.attempt(|machine| tried.eval(machine, env))?, &other) {
        (Ok(value), Some(_)) => Ok(value),
        (Err(_), Some(other)) => other.eval(machine, env),
        (Ok(value), None) => Ok(Value::record([("value", value), ("error", Value::None)])),
        (Err(error), None) => Ok(Value::record([("value", Value::None), ("error", error.to_string().into())])),
    })
}

fn unary(operand: Node, span: Span, operation: fn(&mut Machine, &Value) -> Result<Value>) -> Node {
    Node::code(move |machine, env| {
        let operand = operand.eval(machine, env)?;
        operation(machine, &operand).map_err(|error| error.at(&span))
    })
}

/// `items[start..end]`, for which the range is seldom built. The spans are those of the range and of the whole.
fn slice(operands: Vec<Node>, operator: Operator, [range_span, span]: [Span; 2]) -> Node {
    Node::code(move |machine, env| {
        let (items, start, end) =
            (operands[0].eval(machine, env)?, operands[1].eval(machine, env)?, operands[2].eval(machine, env)?);
        let stop = end.as_int().and_then(|end| end.checked_add((operator == Operator::Through).into()));
        if let Some(slice) = start.as_int().zip(stop).and_then(|(start, stop)| ops::quick::slice(&items, start, stop)) {
            return Ok(slice);
        }
        let range = ops::binary(machine, operator, &start, &end).map_err(|error| error.at(&range_span))?;
        ops::index(machine, &items, range).map_err(|error| error.at(&span))
    })
}

fn tuple(items: Vec<Node>) -> Node {
    if let Some(constants) = constants(&items) {
        return Node::Constant(Value::tuple_of(constants));
    }
    match <[Node; 2]>::try_from(items) {
        Ok([a, b]) => Node::running(move |machine, env| Ok(Value::pair(a.run(machine, env)?, b.run(machine, env)?))),
        Err(items) => built_on_the_stack(items, Value::tuple_split_off),
    }
}

pub(super) fn list(items: Vec<Node>) -> Node {
    match constants(&items) {
        Some(constants) => Node::Constant(Value::list_split_off(&mut constants.to_vec(), 0)),
        None => built_on_the_stack(items, Value::list_split_off),
    }
}

/// A list or record of a fixed length, which is written out.
pub(super) fn sequence(items: Vec<Node>, wrap: impl Fn(Seq) -> Value + Send + Sync + 'static) -> Node {
    if let Some(constants) = constants(&items) {
        return Node::Constant(wrap(constants));
    }
    built_on_the_stack(items, move |stack, base| wrap(Seq::split_off(stack, base)))
}

fn constants(items: &[Node]) -> Option<Seq> {
    items.iter().map(|item| if let Node::Constant(value) = item { Some(value.clone()) } else { None }).collect()
}

fn built_on_the_stack(
    items: Vec<Node>,
    split_off: impl Fn(&mut Vec<Value>, usize) -> Value + Send + Sync + 'static,
) -> Node {
    Node::running(move |machine, env| {
        let base = machine.stack.len();
        for item in &items {
            item.push(machine, env)?;
        }
        Ok(split_off(&mut machine.stack, base))
    })
}
