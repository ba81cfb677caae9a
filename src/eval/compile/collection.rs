//! Collection literals and comprehensions.

use std::mem;
use std::sync::Arc;

use super::Compiler;
use super::bits::Mistake;
use super::expression::list;
use super::function::Group;
use super::loops::Loop;
use super::shortcut::Comprehension;
use crate::eval::collect::{self, MapBuilder, MultisetBuilder, SetBuilder};
use crate::eval::family::{Family, Visit, family};
use crate::eval::function::Env;
use crate::eval::node::Node;
use crate::eval::origin::Listing;
use crate::eval::{Flow, Machine, Result};
use crate::model::{SmallSet, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Bracket, Clause, ExprKind, Item, Operator};

struct Member {
    head: Node,
    /// A weight, or a map's value.
    tail: Node,
    is_spread: bool,
}

enum Builder {
    List(Vec<Value>),
    Set(SetBuilder),
    Multiset(MultisetBuilder),
    Map(MapBuilder),
}

impl Builder {
    fn new(bracket: Bracket) -> Self {
        match bracket {
            Bracket::List | Bracket::Lazy => Self::List(Vec::new()),
            Bracket::Set => Self::Set(SetBuilder::default()),
            Bracket::Multiset => Self::Multiset(MultisetBuilder::default()),
            Bracket::Map => Self::Map(MapBuilder::default()),
        }
    }

    #[inline]
    fn add(&mut self, machine: &mut Machine, env: &Env, head: Value, tail: &Node) -> Result<()> {
        match self {
            Self::List(list) => collect::push(list, head),
            Self::Set(set) => set.add(machine, head),
            Self::Multiset(multiset) => tail.eval(machine, env).and_then(|weight| multiset.add(machine, head, weight)),
            Self::Map(map) => tail.eval(machine, env).and_then(|value| map.add(machine, head, value)),
        }
    }

    fn finish(self, machine: &mut Machine) -> Result<Value> {
        match self {
            Self::List(list) => Ok(list.into()),
            Self::Set(set) => set.finish(machine),
            Self::Multiset(multiset) => multiset.finish(machine),
            Self::Map(map) => map.finish(machine),
        }
    }
}

/// Whether an item of a literal is a bare range, which stands for its members.
pub(super) fn is_spread(Item { head, tail }: &Item) -> bool {
    tail.is_none() && matches!(head.kind, ExprKind::Binary(Operator::Through | Operator::Until, ..))
}

fn set_literal(members: Vec<Node>, span: Span) -> Node {
    Node::running(move |machine, env| {
        let mut small = SmallSet::default();
        for (index, member) in members.iter().enumerate() {
            let member = member.run(machine, env)?;
            let Some(grown) = small.with(&member) else {
                let set = large_set(machine, env, small, member, &members[index + 1..]);
                return set.map_err(|error| machine.park(error.at(&span)));
            };
            small = grown;
            member.discard();
        }
        Ok(small.into())
    })
}

/// Goes on with a set literal from the first member that no mask holds.
#[inline(never)]
fn large_set(machine: &mut Machine, env: &Env, small: SmallSet, member: Value, rest: &[Node]) -> Result<Value> {
    if small.len() == 0 && rest.is_empty() {
        return Ok(Value::Set([machine.data(member)?].into()));
    }
    let mut builder = SetBuilder::starting_with(small);
    builder.add(machine, member)?;
    for member in rest {
        let member = member.eval(machine, env)?;
        builder.add(machine, member)?;
    }
    builder.finish(machine)
}

impl Compiler<'_> {
    fn member(&mut self, item: &Item) -> Member {
        let (Item { head, tail }, is_spread) = (item, is_spread(item));
        if is_spread {
            self.spread.get_or_insert_with(|| head.span.clone());
        }
        let head = self.expr(head);
        let tail = tail.as_ref().map_or(Node::Constant(Value::Int(1)), |tail| self.expr(tail));
        Member { head, tail, is_spread }
    }

    pub(super) fn collection(&mut self, bracket: Bracket, items: &[Item], span: Span) -> Node {
        if bracket == Bracket::Set {
            items.iter().for_each(|item| self.note_bare_unions(&item.head, Mistake::InASet));
        }
        let members: Vec<_> = items.iter().map(|item| self.member(item)).collect();
        if bracket == Bracket::List && members.iter().all(|member| !member.is_spread) {
            return list(members.into_iter().map(|member| member.head).collect());
        }
        if bracket == Bracket::Set && members.iter().all(|member| !member.is_spread) {
            return set_literal(members.into_iter().map(|member| member.head).collect(), span);
        }
        if let [Member { tail: Node::Constant(Value::Int(1)), is_spread: false, .. }] = members[..]
            && bracket == Bracket::Multiset
        {
            return Node::code(move |machine, env| {
                let member = members[0].head.eval(machine, env).and_then(|member| machine.data(member));
                Ok(Value::Multiset([member.map_err(|error| error.at(&span))?, Value::Int(1)].into()))
            });
        }
        let build = move |machine: &mut Machine, env: &Env| {
            let mut builder = Builder::new(bracket);
            for Member { head, tail, is_spread } in &members {
                let head = head.eval(machine, env)?;
                if *is_spread {
                    let count = machine.count(&head)?;
                    collect::check_size(machine, &count)?;
                    machine.for_all(&head, |machine, member| builder.add(machine, env, member, tail))?;
                } else {
                    builder.add(machine, env, head, tail)?;
                }
            }
            builder.finish(machine)
        };
        Node::code(move |machine, env| build(machine, env).map_err(|error| error.at(&span)))
    }

    pub(super) fn comprehension(&mut self, bracket: Bracket, item: &Item, clauses: &[Clause], span: Span) -> Node {
        if bracket == Bracket::Lazy {
            return self.lazy_comprehension(item, clauses, &span);
        }
        let (clauses, Member { head, tail, .. }) = (self.clauses(clauses), self.member(item));
        if bracket == Bracket::List {
            let members = Comprehension { clauses, head };
            return Node::running(move |machine, env| members.gathered(machine, env, Value::list_split_off));
        }
        if bracket == Bracket::Set {
            let members = Comprehension { clauses, head };
            return Node::running(move |machine, env| members.set(machine, env, &span));
        }
        Node::running(move |machine, env| {
            let mut builder = Builder::new(bracket);
            clauses.run(machine, env, |machine| {
                let head = head.run(machine, env)?;
                builder.add(machine, env, head, &tail).map_err(|error| machine.park(error.at(&span)))?;
                Ok(Flow::Next)
            })?;
            builder.finish(machine).map_err(|error| machine.park(error.at(&span)))
        })
    }

    fn lazy_comprehension(&mut self, item: &Item, clauses: &[Clause], span: &Span) -> Node {
        let resolved = &self.resolution.bodies[span];
        // It runs in the row of whoever reads it.
        let outer_row = self.row.take();
        let code = Arc::new(LazyCode {
            clauses: self.clauses(clauses),
            head: self.expr(&item.head),
            slots: resolved.slots,
            listing: Listing { span: span.clone(), globals: resolved.globals.clone() },
        });
        self.row = outer_row;
        let group = Group { functions: Arc::new([]), captures: self.captures(span) };
        Node::code(move |machine, env| {
            Ok(family(LazyComprehension { code: code.clone(), env: group.instantiate(machine, env)? }))
        })
    }
}

struct LazyCode {
    clauses: Loop,
    head: Node,
    slots: usize,
    listing: Listing,
}

struct LazyComprehension {
    code: Arc<LazyCode>,
    env: Env,
}

impl Family for LazyComprehension {
    fn recipe(&self) -> Value {
        Value::pair(self.code.listing.recipe(), self.env.captured.clone())
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        let (visitor_base, base) = (machine.base, machine.stack.len());
        machine.in_frame(base, self.code.slots, |machine| {
            let flow = self.code.clauses.run(machine, &self.env, |machine| {
                let member = self.code.head.run(machine, &self.env)?;
                // The visitor reads its own locals.
                let own_base = mem::replace(&mut machine.base, visitor_base);
                let flow = visit(machine, member);
                machine.base = own_base;
                flow.map_err(|error| machine.park(error))
            });
            flow.map_err(|failed| machine.unpark(failed))
        })
    }
}
