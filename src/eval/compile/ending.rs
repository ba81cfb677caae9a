//! What the code of a function ends in, and what follows from that.

use super::Compiler;
use super::choice::Choice;
use super::operator::Condition;
use super::shortcut::Comprehension;
use crate::eval::collect::push;
use crate::eval::function::{Closure, Env};
use crate::eval::node::{Code, Node, Run};
use crate::eval::resolve::Reference;
use crate::eval::{Flow, Machine};
use crate::model::Value;
use crate::syntax::ast::{Bracket, Expr, ExprKind, Operator, Statement};

/// The expressions whose value can be that of `body`.
pub(super) fn endings(body: &Expr) -> Vec<&Expr> {
    let (mut found, mut pending) = (Vec::new(), vec![body]);
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Parens(inner) => pending.push(inner),
            ExprKind::If(_, yes, no) => pending.extend([&**yes, no]),
            ExprKind::Match(choice) => pending.extend(choice.arms.iter().map(|arm| &arm.body)),
            ExprKind::Block(statements) if let [.., Statement::Expr(last)] = &statements[..] => pending.push(last),
            _ => found.push(expr),
        }
    }
    found
}

/// Whether this is a list whose members are written out: one by one, by a comprehension, or by `++` of those.
pub(super) fn is_written_list(mut expr: &Expr) -> bool {
    loop {
        match &expr.kind {
            ExprKind::Comprehension(Bracket::List, ..) => return true,
            ExprKind::Collection(Bracket::List, items) => return !items.iter().any(super::collection::is_spread),
            ExprKind::Binary(Operator::Join, left, right) if is_written_list(right) => expr = left,
            _ => return false,
        }
    }
}

/// The body of a function that may end in a written list, and can then hand out the members as it makes them.
pub enum ListCode {
    Members(Vec<Node>),
    Comprehension(Comprehension),
    Joined(Box<[Self; 2]>),
    If(Condition, Box<[Self; 2]>),
    Match(Box<Choice<Self>>),
    After(Vec<Code<()>>, Box<Self>),
    Other(Node),
}

pub enum Listed {
    Visited(Flow),
    /// The code ended in something else, with this value.
    Other(Value),
}

type Visit<'a> = dyn FnMut(&mut Machine, Value) -> Run<Flow> + 'a;

impl Compiler<'_> {
    pub(super) fn list_code(&mut self, expr: &Expr) -> ListCode {
        match &expr.kind {
            ExprKind::Parens(inner) => self.list_code(inner),
            ExprKind::If(condition, yes, no) => {
                ListCode::If(self.condition(condition), Box::new([self.list_code(yes), self.list_code(no)]))
            }
            ExprKind::Match(choice) => ListCode::Match(Box::new(self.choice(choice, &expr.span, Self::list_code))),
            ExprKind::Block(statements) if let [leading @ .., Statement::Expr(last)] = &statements[..] => {
                let leading = leading.iter().map(|statement| self.statement(statement, false)).collect();
                ListCode::After(leading, Box::new(self.list_code(last)))
            }
            _ if is_written_list(expr) => self.written_list(expr),
            _ => ListCode::Other(self.expr(expr)),
        }
    }

    fn written_list(&mut self, expr: &Expr) -> ListCode {
        match &expr.kind {
            ExprKind::Comprehension(_, item, clauses) => {
                ListCode::Comprehension(Comprehension { clauses: self.clauses(clauses), head: self.expr(&item.head) })
            }
            ExprKind::Collection(_, items) => ListCode::Members(self.exprs(items.iter().map(|item| &item.head))),
            ExprKind::Binary(_, left, right) => {
                ListCode::Joined(Box::new([self.written_list(left), self.written_list(right)]))
            }
            _ => unreachable!("a written list has one of those forms"),
        }
    }

    /// Whether an ending is seen to be a player, by its name or as the result of such a function.
    pub(super) fn is_player(&self, ending: &Expr) -> bool {
        let reference = |name: &Expr| self.resolution.references.get(&name.span);
        match &ending.kind {
            ExprKind::Name(_) => matches!(reference(ending), Some(Reference::Player(_))),
            ExprKind::Call(callee, _) if let Some(Reference::Global(cell)) = reference(callee) => {
                let function = cell.value.get().and_then(Value::downcast::<Closure>);
                function.is_some_and(|function| function.env.group[function.index].gives_a_player)
            }
            _ => false,
        }
    }
}

impl ListCode {
    pub fn visit(&self, machine: &mut Machine, env: &Env, visit: &mut Visit<'_>) -> Run<Listed> {
        let flow = match self.ending(machine, env)? {
            Self::Members(members) => visit_members(members, machine, env, visit)?,
            Self::Comprehension(Comprehension { clauses, head }) => clauses.run(machine, env, |machine| {
                let member = head.run(machine, env)?;
                visit(machine, member)
            })?,
            Self::Joined(sides) => match sides[0].visit(machine, env, visit)? {
                Listed::Visited(Flow::Next) => return sides[1].visit(machine, env, visit),
                _ => Flow::Stop,
            },
            Self::Other(other) => return other.run(machine, env).map(Listed::Other),
            Self::If(..) | Self::Match(..) | Self::After(..) => unreachable!("these lead to an ending"),
        };
        Ok(Listed::Visited(flow))
    }

    /// The value of the whole body.
    pub fn value(&self, machine: &mut Machine, env: &Env) -> Run<Value> {
        match self.ending(machine, env)? {
            Self::Other(other) => other.run(machine, env),
            Self::Comprehension(members) => members.gathered(machine, env, Value::list_split_off),
            list => machine.with_buffer(|machine, members| {
                list.visit(machine, env, &mut |machine, member| {
                    push(members, member).map(|()| Flow::Next).map_err(|error| machine.park(error))
                })?;
                Ok(Value::list_split_off(members, 0))
            }),
        }
    }

    /// Runs the conditions and statements that lead to an ending.
    #[inline(always)]
    fn ending(&self, machine: &mut Machine, env: &Env) -> Run<&Self> {
        let mut code = self;
        loop {
            code = match code {
                Self::If(test, branches) => &branches[usize::from(!test.holds(machine, env)?)],
                Self::Match(choice) => choice.body(machine, env)?,
                Self::After(statements, rest) => {
                    statements.iter().try_for_each(|statement| statement(machine, env))?;
                    rest
                }
                ending => return Ok(ending),
            };
        }
    }
}

fn visit_members(members: &[Node], machine: &mut Machine, env: &Env, visit: &mut Visit<'_>) -> Run<Flow> {
    for member in members {
        let member = member.run(machine, env)?;
        if visit(machine, member)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
    }
    Ok(Flow::Next)
}
