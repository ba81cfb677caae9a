//! Operators and conditions.

use super::Compiler;
use super::operands::{General, inlined_operation, operation};
use crate::eval::Machine;
use crate::eval::convert::expected;
use crate::eval::function::Env;
use crate::eval::node::{Code, Node, Run};
use crate::eval::ops::{self, quick};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Operator};

/// A compiled condition.
pub struct Condition {
    /// The commonest kind of condition is decided without a call, as long as it compares integers.
    on_integers: Option<IntegerTest>,
    code: Code<bool>,
}

/// A comparison of a local variable with another, or with a number.
struct IntegerTest {
    left: usize,
    right: Side,
    /// Whether it holds if the left side is less, equal or greater.
    accepted: [bool; 3],
}

enum Side {
    Slot(usize),
    Number(i64),
}

impl Condition {
    /// `equation` is a slot and a number, if all that the code does with an integer in that slot is to compare them.
    pub(super) fn new(code: Code<bool>, equation: Option<(usize, i64)>) -> Self {
        let test = |(left, number)| IntegerTest { left, right: Side::Number(number), accepted: [false, true, false] };
        Self { on_integers: equation.map(test), code }
    }

    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine, env: &Env) -> Run<bool> {
        if let Some(IntegerTest { left, right, accepted }) = &self.on_integers
            && let Value::Int(left) = machine.local(*left)
            && let Some(right) = match right {
                Side::Slot(slot) => machine.local(*slot).as_int(),
                Side::Number(number) => Some(*number),
            }
        {
            return Ok(accepted[usize::from(*left >= right) + usize::from(*left > right)]);
        }
        (self.code)(machine, env)
    }
}

impl Compiler<'_> {
    pub(super) fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, span: Span) -> Node {
        let nodes = (self.expr(left), self.expr(right));
        if let Some(mistake) = self.not_bits.get(&span.bytes) {
            return mistake.refusing_numbers(operator, nodes.0, nodes.1, span);
        }
        let (spent, (left, right)) = (self.spent_slots(&span, [(left, &nodes.0), (right, &nodes.1)]), nodes);
        let general: General<Value> = Box::new(move |machine, a, b| {
            machine.clear_locals(&spent);
            ops::binary_of_owned(machine, operator, a, b).map_err(|error| error.at(&span))
        });
        Node::Code(match operator {
            Operator::Add => inlined_operation!(left, right, quick::add, general),
            Operator::Subtract => inlined_operation!(left, right, quick::subtract, general),
            Operator::Multiply => inlined_operation!(left, right, quick::multiply, general),
            Operator::FloorDivide => inlined_operation!(left, right, quick::floor_divide, general),
            Operator::Remainder => inlined_operation!(left, right, quick::remainder, general),
            Operator::Power => inlined_operation!(left, right, quick::power, general),
            Operator::Union => inlined_operation!(left, right, quick::union, general),
            Operator::Intersect => inlined_operation!(left, right, quick::intersection, general),
            Operator::Join => inlined_operation!(left, right, quick::join, general),
            Operator::Divide | Operator::Through | Operator::Until => operation(left, right, |_, _| None, general),
        })
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Condition {
        self.truth(expr, "true or false for a condition")
    }

    /// `wanted` is for the error, if the value is no Boolean.
    pub(super) fn truth(&mut self, expr: &Expr, wanted: &'static str) -> Condition {
        Condition { on_integers: self.integer_test(expr), code: self.truth_code(expr, wanted) }
    }

    fn integer_test(&self, expr: &Expr) -> Option<IntegerTest> {
        let ExprKind::Compare(left, links) = &expr.kind else { return None };
        let [(comparison, right)] = &links[..] else { return None };
        let accepted = match comparison {
            Comparison::Less => [true, false, false],
            Comparison::AtMost => [true, true, false],
            Comparison::Equal => [false, true, false],
            Comparison::NotEqual => [true, false, true],
            Comparison::AtLeast => [false, true, true],
            Comparison::Greater => [false, false, true],
            Comparison::In | Comparison::NotIn => return None,
        };
        let right = match right.kind {
            ExprKind::Literal(Value::Int(number)) => Side::Number(number),
            _ => Side::Slot(self.slot_of(right)?),
        };
        Some(IntegerTest { left: self.slot_of(left)?, right, accepted })
    }

    fn truth_code(&mut self, expr: &Expr, wanted: &'static str) -> Code<bool> {
        let span = expr.span.clone();
        match &expr.kind {
            ExprKind::Parens(inner) => self.truth_code(inner, wanted),
            ExprKind::Not(inner) => {
                let inner = self.condition(inner);
                Box::new(move |machine, env| Ok(!inner.holds(machine, env)?))
            }
            ExprKind::And(left, right) => {
                let (left, right) = (self.condition(left), self.condition(right));
                Box::new(
                    move |machine, env| if left.holds(machine, env)? { right.holds(machine, env) } else { Ok(false) },
                )
            }
            ExprKind::Or(left, right) => {
                let (left, right) = (self.condition(left), self.condition(right));
                Box::new(
                    move |machine, env| if left.holds(machine, env)? { Ok(true) } else { right.holds(machine, env) },
                )
            }
            ExprKind::Compare(first, links) => match &links[..] {
                [(comparison, second)] => single_comparison(*comparison, self.expr(first), self.expr(second), span),
                _ => {
                    let chain = self.chain(first, links, span);
                    Box::new(move |machine, env| chain.holds(machine, env, |_, _, _| {}))
                }
            },
            _ => {
                let value = self.expr(expr);
                Box::new(move |machine, env| {
                    let value = value.run(machine, env)?;
                    let truth = value.as_bool().ok_or_else(|| machine.park(expected(wanted, &value).at(&span)));
                    value.discard();
                    truth
                })
            }
        }
    }

    pub(super) fn chain(&mut self, first: &Expr, links: &[(Comparison, Expr)], span: Span) -> Chain {
        self.note_joined_conditions(links);
        let first = self.expr(first);
        let links = links.iter().map(|(comparison, next)| (*comparison, self.expr(next))).collect();
        Chain { first, links, span }
    }
}

/// Comparisons such as `0 <= a < n`, in which each operand is computed at most once.
pub(super) struct Chain {
    first: Node,
    links: Vec<(Comparison, Node)>,
    span: Span,
}

impl Chain {
    /// `broken` is told of the first comparison that fails, with its two sides.
    #[inline]
    pub fn holds(
        &self,
        machine: &mut Machine,
        env: &Env,
        broken: impl FnOnce(&Value, Comparison, &Value),
    ) -> Run<bool> {
        let mut left = self.first.run(machine, env)?;
        for (comparison, next) in &self.links {
            let right = next.run(machine, env)?;
            let holds = match (comparison, &left, &right) {
                (Comparison::Less, Value::Int(a), Value::Int(b)) => a < b,
                (Comparison::AtMost, Value::Int(a), Value::Int(b)) => a <= b,
                _ => ops::compare(machine, *comparison, &left, &right)
                    .map_err(|error| machine.park(error.at(&self.span)))?,
            };
            if !holds {
                broken(&left, *comparison, &right);
                return Ok(false);
            }
            std::mem::replace(&mut left, right).discard();
        }
        left.discard();
        Ok(true)
    }
}

fn single_comparison(comparison: Comparison, left: Node, right: Node, span: Span) -> Code<bool> {
    let general: General<bool> =
        Box::new(move |machine, a, b| ops::compare(machine, comparison, &a, &b).map_err(|error| error.at(&span)));
    match comparison {
        Comparison::Equal => inlined_operation!(left, right, quick::equal, general),
        Comparison::NotEqual => inlined_operation!(left, right, quick::unequal, general),
        Comparison::Less => inlined_operation!(left, right, quick::less, general),
        Comparison::AtMost => inlined_operation!(left, right, quick::at_most, general),
        Comparison::Greater => inlined_operation!(left, right, quick::greater, general),
        Comparison::AtLeast => inlined_operation!(left, right, quick::at_least, general),
        Comparison::In => inlined_operation!(left, right, quick::is_in, general),
        Comparison::NotIn => inlined_operation!(left, right, quick::is_not_in, general),
    }
}
