//! `match`: finding the first arm that fits. Each arm becomes a condition, as in a chain of `if`.

use std::collections::BTreeSet;

use super::Compiler;
use super::fitting::{Test, takes};
use super::operator::Condition;
use crate::eval::convert::describe;
use crate::eval::function::Env;
use crate::eval::node::{Failed, Node, Run};
use crate::eval::resolve::Layout;
use crate::eval::{Error, Machine};
use crate::model::{Members, Player, Value};
use crate::syntax::Span;
use crate::syntax::ast::{self, Expr, ExprKind, Match, Pattern};

/// A `match` whose arms end in a `Body`.
pub struct Choice<Body> {
    /// The parts of the subject that are not in their slots already.
    loads: Vec<(usize, Node)>,
    /// The slot of the whole subject, if it has one.
    whole: Option<usize>,
    columns: Option<Vec<usize>>,
    arms: Vec<Arm<Body>>,
    /// For each arm with brackets, whether they are square.
    brackets: Vec<bool>,
    /// That of the subject.
    span: Span,
}

struct Arm<Body> {
    is_on_columns: bool,
    /// Absent if every value fits.
    condition: Option<Condition>,
    body: Body,
}

impl Compiler<'_> {
    pub(super) fn choice<Body>(
        &mut self,
        written: &Match,
        span: &Span,
        compile: fn(&mut Self, &Expr) -> Body,
    ) -> Choice<Body> {
        let layout = &self.resolution.layouts[span];
        let parts: Vec<(usize, &Expr)> = match (layout.whole, &written.subject.kind) {
            (None, ExprKind::Tuple(members)) => layout.columns.iter().flatten().copied().zip(members).collect(),
            (whole, _) => whole.map(|slot| (slot, &written.subject)).into_iter().collect(),
        };
        let players = only_players(&written.arms);
        let computed = parts.into_iter().filter(|(slot, _)| *slot >= layout.first_own_slot);
        let is_square =
            |arm: &ast::Arm| if let Pattern::Sequence(sequence) = &arm.pattern { Some(sequence.is_list) } else { None };
        Choice {
            loads: computed.map(|(slot, part)| (slot, self.expr(part))).collect(),
            whole: layout.whole,
            columns: layout.columns.clone(),
            arms: written.arms.iter().map(|arm| self.arm(arm, layout, &players, compile)).collect(),
            brackets: written.arms.iter().filter_map(is_square).collect(),
            span: written.subject.span.clone(),
        }
    }

    fn arm<Body>(
        &mut self,
        arm: &ast::Arm,
        layout: &Layout,
        players: &[Player],
        compile: fn(&mut Self, &Expr) -> Body,
    ) -> Arm<Body> {
        let (mut tests, outer_aliases) = (Vec::new(), self.aliased_slots.len());
        for (slot, pattern) in layout.tests_of(&arm.pattern) {
            if matches!(pattern, Pattern::Name(_)) && !players.is_empty() {
                tests.push((slot, Test::OtherPlayer(players.to_vec(), pattern.span().clone())));
            }
            match pattern {
                Pattern::Name(name) if &*name.text != "_" && slot < layout.first_own_slot => {
                    self.aliased_slots.push(slot)
                }
                Pattern::Name(_) => {}
                _ => tests.push((slot, self.test(pattern))),
            }
        }
        let guard = arm.guard.as_ref().map(|guard| self.truth(guard, "true or false for a guard"));
        let body = compile(self, &arm.body);
        self.aliased_slots.truncate(outer_aliases);
        Arm { is_on_columns: layout.is_on_columns(&arm.pattern), condition: condition(tests, guard), body }
    }
}

/// The players that the arms name, unless some arm tests for anything else.
fn only_players(arms: &[ast::Arm]) -> Vec<Player> {
    let tested = arms.iter().filter(|arm| !matches!(arm.pattern, Pattern::Name(_)));
    let players: Option<BTreeSet<Player>> = tested.map(|arm| arm.pattern.as_player()).collect();
    players.into_iter().flatten().collect()
}

fn condition(tests: Vec<(usize, Test)>, guard: Option<Condition>) -> Option<Condition> {
    let equation = match (&tests[..], &guard) {
        ([], _) => return guard,
        ([(slot, Test::Literal(Value::Int(number), _))], None) => Some((*slot, *number)),
        _ => None,
    };
    let holds = move |machine: &mut Machine, env: &Env| {
        for (slot, test) in &tests {
            if !test.fits_slot(machine, *slot)? {
                return Ok(false);
            }
        }
        guard.as_ref().map_or(Ok(true), |guard| guard.holds(machine, env))
    };
    Some(Condition::new(Box::new(holds), equation))
}

impl Choice<Node> {
    pub(super) fn into_node(self) -> Node {
        Node::running(move |machine, env| self.body(machine, env)?.run(machine, env))
    }

    /// Removes the first arm, if it can be tried before anything else is done.
    pub(super) fn take_base_case(&mut self) -> Option<(Condition, Node)> {
        if !self.loads.is_empty() || (self.whole.is_some() && self.arms[0].is_on_columns) {
            return None;
        }
        let condition = self.arms[0].condition.take()?;
        Some((condition, self.arms.remove(0).body))
    }
}

impl<Body> Choice<Body> {
    /// The body of the first arm that fits, with its names bound.
    #[inline(always)]
    pub(super) fn body(&self, machine: &mut Machine, env: &Env) -> Run<&Body> {
        for (slot, part) in &self.loads {
            let part = part.run(machine, env)?;
            machine.set_local(*slot, part);
        }
        let has_columns = match (self.whole, &self.columns) {
            (Some(whole), Some(columns)) => fill(columns, machine, whole),
            _ => true,
        };
        for Arm { is_on_columns, condition, body } in &self.arms {
            if (has_columns || !is_on_columns)
                && condition.as_ref().map_or(Ok(true), |test| test.holds(machine, env))?
            {
                return Ok(body);
            }
        }
        Err(self.no_arm_fits(machine))
    }

    #[cold]
    fn no_arm_fits(&self, machine: &mut Machine) -> Failed {
        let subject = match self.whole {
            Some(slot) => machine.local(slot).clone(),
            None => Value::tuple(self.columns.iter().flatten().map(|&slot| machine.local(slot).clone())),
        };
        let hint = match !self.brackets.is_empty() && self.brackets.iter().all(|&is_square| !takes(is_square, &subject))
        {
            true => "a list needs a pattern in square brackets, and a tuple one in round brackets",
            false => "a last arm `_ -> ...` takes every other value",
        };
        machine
            .park(Error::new(format!("no arm of this `match` fits {}", describe(&subject))).advise(hint).at(&self.span))
    }
}

/// Puts the members of the subject into the columns, if a tuple pattern of that length would take it.
#[inline(always)]
fn fill(columns: &[usize], machine: &mut Machine, whole: usize) -> bool {
    let &Value::SmallTuple(tuple) = machine.local(whole) else { return fill_from_any(columns, machine, whole) };
    if tuple.len() != columns.len() {
        return false;
    }
    for (&slot, member) in columns.iter().zip(Members::Tuple(tuple)) {
        machine.set_local(slot, member);
    }
    true
}

#[inline(never)]
fn fill_from_any(columns: &[usize], machine: &mut Machine, whole: usize) -> bool {
    let subject = match machine.local(whole) {
        multiset if multiset.is_multiset() => leading_members(multiset, columns.len() + 1),
        subject if subject.length() == Some(columns.len()) && takes(false, subject) => subject.clone(),
        _ => return false,
    };
    let Some(members) = subject.members().filter(|members| members.len() == columns.len()) else { return false };
    for (&slot, member) in columns.iter().zip(members) {
        machine.set_local(slot, member);
    }
    true
}

fn leading_members(multiset: &Value, most: usize) -> Value {
    let multiset = multiset.written_out();
    let entries = multiset.seq().map_or(&[][..], |entries| entries.entries());
    let repeats = |[member, weight]: &[Value; 2]| {
        std::iter::repeat_n(member.clone(), weight.as_int().map_or(usize::MAX, |times| times as usize))
    };
    Value::tuple(entries.iter().flat_map(repeats).take(most))
}
