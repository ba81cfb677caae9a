//! The syntax tree.

use std::sync::Arc;

use super::{Doc, Span};
use crate::model::{Player, Value};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Pattern {
    /// `_` binds nothing.
    Name(Name),
    /// Only in `match`.
    Literal(Value, Span),
    Sequence(Sequence),
    /// Some fields of a record, which may have others too.
    Record(Vec<(Name, Pattern)>, Span),
}

/// A pattern in round or square brackets.
#[derive(Debug)]
pub struct Sequence {
    pub is_list: bool,
    pub parts: Vec<Pattern>,
    /// The place in `parts` of the name that follows `...`.
    pub rest: Option<usize>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement {
    Let {
        pattern: Pattern,
        value: Expr,
        doc: Doc,
    },
    /// Adjacent functions, which may call each other.
    Functions(Vec<Function>),
    For {
        clauses: Vec<Clause>,
        body: Vec<Statement>,
        span: Span,
    },
    Assert {
        condition: Expr,
        message: Option<Expr>,
        span: Span,
    },
    Use(Import),
    Test {
        name: Name,
        body: Vec<Statement>,
        span: Span,
    },
    Expr(Expr),
}

#[derive(Debug)]
pub struct Import {
    /// A path, or names with dots between them.
    pub library: Name,
    pub is_path: bool,
    pub taken: Taken,
    /// `pub use` passes the names on.
    pub is_public: bool,
    pub span: Span,
}

/// What a `use` takes from its library.
#[derive(Debug)]
pub enum Taken {
    Everything,
    /// The library itself, under this name.
    Alias(Name),
    Only(Vec<Selected>),
}

#[derive(Debug)]
pub struct Selected {
    pub name: Name,
    /// What it is called here: the same, unless `as` follows it.
    pub alias: Name,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Absent where the function is written in Rust.
    pub body: Option<Expr>,
    pub memo: bool,
    pub doc: Doc,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub default: Option<Expr>,
    /// `...name` takes all positional arguments from here on.
    pub is_rest: bool,
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
    While(Expr),
    Let(Pattern, Expr),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Value),
    /// A string with expressions in it.
    Text(Vec<Expr>),
    Name(Arc<str>),
    Parens(Box<Expr>),
    Tuple(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    Collection(Bracket, Vec<Item>),
    Comprehension(Bracket, Box<Item>, Vec<Clause>),
    /// A literal with `...` in it.
    Spliced(Enclosure, Vec<Piece>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Factorial(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Lambda(Vec<Pattern>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
    /// A call with `...` among its arguments.
    SplicedCall(Box<Expr>, Vec<Piece>),
    Index(Box<Expr>, Box<Expr>),
    /// The collection, and the one bound that is written.
    OpenSlice(Box<Expr>, Bound, Box<Expr>),
    Field(Box<Expr>, Name),
    Block(Vec<Statement>),
    Match(Box<Match>),
    /// What is tried, and what follows `else`.
    Try(Box<Expr>, Option<Box<Expr>>),
}

/// Round brackets make a tuple or a record, and braces a set or a map. The pieces say which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosure {
    Round,
    Square,
    Braces,
    Multiset,
}

/// `...value`, or a literal of the items that stand between two of those.
#[derive(Debug)]
pub struct Piece {
    pub value: Expr,
    pub is_spread: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// `xs[i..]`
    From,
    /// `xs[..i]`
    Through,
    /// `xs[..<i]`
    Until,
}

#[derive(Debug)]
pub struct Match {
    pub subject: Expr,
    pub arms: Vec<Arm>,
}

#[derive(Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    List,
    Set,
    Multiset,
    Map,
    /// A comprehension that is a call's argument.
    Lazy,
}

/// A member, with its weight in a multiset or its value in a map.
#[derive(Debug)]
pub struct Item {
    pub head: Expr,
    pub tail: Option<Expr>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Join,
    Union,
    Intersect,
    Through,
    Until,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "^", "++", "|", "&", "..", "..<"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "in", "not in"][self as usize]
    }
}

impl Name {
    /// The name `_`, which no use can refer to.
    pub fn blank(span: &Span) -> Self {
        Self { text: "_".into(), span: span.clone() }
    }
}

impl Expr {
    pub fn is_a_negative_literal(&self) -> bool {
        matches!(&self.kind, ExprKind::Negate(inner) if matches!(inner.kind, ExprKind::Literal(_)))
    }
}

impl Statement {
    /// All of its text.
    pub fn span(&self) -> Span {
        match self {
            Self::Let { doc: Doc(span), .. }
            | Self::For { span, .. }
            | Self::Assert { span, .. }
            | Self::Use(Import { span, .. })
            | Self::Test { span, .. }
            | Self::Expr(Expr { span, .. }) => span.clone(),
            Self::Functions(functions) => functions[0].doc.0.to(&functions[functions.len() - 1].doc.0),
        }
    }

    /// All of the statement that is code to run. For a test, that is none of its body.
    pub fn extent(&self) -> Span {
        match self {
            Self::Assert { condition, message, .. } => condition.span.to(&message.as_ref().unwrap_or(condition).span),
            Self::Test { name, .. } => name.span.clone(),
            _ => self.span(),
        }
    }
}

impl Argument {
    /// The names of the named ones, which come last.
    pub fn names(arguments: &[Self]) -> Vec<Arc<str>> {
        arguments.iter().filter_map(|argument| Some(argument.name.as_ref()?.text.clone())).collect()
    }
}

impl Pattern {
    pub fn span(&self) -> &Span {
        match self {
            Self::Name(Name { span, .. })
            | Self::Literal(_, span)
            | Self::Record(_, span)
            | Self::Sequence(Sequence { span, .. }) => span,
        }
    }

    /// The names that it binds, in order.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) if &*name.text != "_" => vec![name],
            Self::Name(_) | Self::Literal(..) => Vec::new(),
            Self::Record(fields, _) => fields.iter().flat_map(|(_, part)| part.names()).collect(),
            Self::Sequence(sequence) => sequence.parts.iter().flat_map(Self::names).collect(),
        }
    }

    pub fn as_player(&self) -> Option<Player> {
        if let Self::Literal(Value::Player(player), _) = self { Some(*player) } else { None }
    }

    /// Whether it has round brackets and a `...`. A function with this pattern takes any number of arguments.
    pub fn is_open_tuple(&self) -> bool {
        matches!(self, Self::Sequence(Sequence { is_list: false, rest: Some(_), .. }))
    }

    /// Its parts, if it has round brackets and no `...`.
    pub fn as_tuple(&self) -> Option<&[Self]> {
        match self {
            Self::Sequence(Sequence { is_list: false, parts, rest: None, .. }) => Some(parts),
            _ => None,
        }
    }
}
