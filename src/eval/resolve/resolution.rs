//! What the resolver finds out, in tables beside the syntax tree.

use std::ops::{Index, Range};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::eval::function::{Plan, Signature};
use crate::eval::module::Module;
use crate::eval::origin::{Cell, Origin};
use crate::eval::scope::Definition;
use crate::model::Player;
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Pattern};

pub struct ResolvedStatement {
    pub origin: Arc<Origin>,
    /// The cells of its own names are still empty.
    pub defines: Vec<Definition>,
    /// The size of its frame.
    pub slots: usize,
    pub resolution: Resolution,
}

/// A named function is listed under its name, and a group of them under the name of the first.
#[derive(Default)]
pub struct Resolution {
    /// For each use of a name. `library.member` is listed under the member.
    pub references: Table<Reference>,
    /// For each name that a pattern binds to a slot of its own, and each function in a block.
    pub slots: Table<usize>,
    /// For each function and lambda.
    pub signatures: Table<Arc<Signature>>,
    /// For each function, lambda and lazy comprehension.
    pub bodies: Table<Body>,
    /// For each group, lambda and lazy comprehension: what it captures, and where the code around it has that.
    pub captures: Table<Vec<Variable>>,
    /// For the calls whose function is known before the run.
    pub calls: Table<KnownCall>,
    /// For the calls that run as one loop with the comprehension that is their argument.
    pub consumers: Table<Consumer>,
    /// For each `match`.
    pub layouts: Table<Layout>,
    /// For the library that a `use` names.
    pub libraries: Table<Arc<Module>>,
}

impl Resolution {
    /// The shipped definition that an expression names.
    pub fn shipped(&self, expr: &Expr) -> Option<&Cell> {
        match (&expr.kind, self.references.get(&expr.span)?) {
            (ExprKind::Name(_), Reference::Global(cell)) if cell.is_shipped() => Some(cell),
            _ => None,
        }
    }
}

/// A shipped function that goes through its argument once and keeps no hold of it. A lazy comprehension that is
/// given to it cannot outlive the call, and so needs no frame of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consumer {
    Any,
    All,
    Count,
    Sum,
    Min,
    Max,
    List,
    Tuple,
    Set,
}

impl Consumer {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "any" => Self::Any,
            "all" => Self::All,
            "count" => Self::Count,
            "sum" => Self::Sum,
            "min" => Self::Min,
            "max" => Self::Max,
            "list" => Self::List,
            "tuple" => Self::Tuple,
            "set" => Self::Set,
            _ => return None,
        })
    }
}

/// What a use of a name refers to.
pub enum Reference {
    Variable(Variable),
    Global(Cell),
    Player(Player),
}

/// A name that is defined inside the statement, as one function sees it.
#[derive(Clone)]
pub struct Variable {
    pub definition: Name,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Local(usize),
    Captured(usize),
    /// A function of the group that is running.
    Adjacent(usize),
}

/// Code that runs in a frame of its own.
pub struct Body {
    /// The size of the frame.
    pub slots: usize,
    /// Each use in it of one of the user's top-level names.
    pub globals: Vec<Cell>,
}

/// The slots that the arms of a `match` test. A name that stands for all of one is only another name for that slot.
pub struct Layout {
    /// A tuple that is written out needs none, unless some arm wants it in one piece.
    pub whole: Option<usize>,
    /// The subject is taken apart once for all the tuple patterns as long as the first, with a slot for each member.
    pub columns: Option<Vec<usize>>,
    /// Any earlier slot is that of a variable in the subject.
    pub first_own_slot: usize,
}

impl Layout {
    pub fn is_on_columns(&self, pattern: &Pattern) -> bool {
        pattern.as_tuple().zip(self.columns.as_ref()).is_some_and(|(parts, columns)| parts.len() == columns.len())
    }

    /// The parts of an arm's pattern, each with the slot that it must fit.
    pub fn tests_of<'p>(&self, pattern: &'p Pattern) -> Vec<(usize, &'p Pattern)> {
        match pattern.as_tuple().filter(|_| self.is_on_columns(pattern)) {
            Some(parts) => self.columns.iter().flatten().copied().zip(parts).collect(),
            None => self.whole.map(|slot| (slot, pattern)).into_iter().collect(),
        }
    }
}

/// A call whose arguments fit its function.
pub struct KnownCall {
    pub signature: Arc<Signature>,
    pub plan: Plan,
}

/// Facts about nodes of the tree, by their place in the text. No two nodes in one table have the same span.
pub struct Table<T>(HashMap<Range<usize>, T>);

impl<T> Table<T> {
    pub(super) fn insert(&mut self, node: &Span, fact: T) {
        let earlier = self.0.insert(node.bytes.clone(), fact);
        debug_assert!(earlier.is_none(), "two nodes have the span of `{}`", node.text());
    }

    pub fn get(&self, node: &Span) -> Option<&T> {
        self.0.get(&node.bytes)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Index<&Span> for Table<T> {
    type Output = T;

    fn index(&self, node: &Span) -> &T {
        self.get(node).expect("a statement without errors is resolved in full")
    }
}
