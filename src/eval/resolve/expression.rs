//! The walk over expressions and clauses.

use super::Resolver;
use crate::syntax::Span;
use crate::syntax::ast::{Bracket, Clause, Expr, ExprKind, Item, Operator};

impl Resolver<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Parens(inner) | ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Factorial(inner) => {
                self.expr(inner);
            }
            ExprKind::Binary(_, left, right)
            | ExprKind::And(left, right)
            | ExprKind::Or(left, right)
            | ExprKind::OpenSlice(left, _, right) => self.exprs([&**left, right]),
            ExprKind::Index(items, index) => {
                self.exprs([&**items, index]);
                self.warn_of_a_negative_end(index);
            }
            ExprKind::If(condition, yes, no) => self.exprs([&**condition, yes, no]),
            ExprKind::Text(items) | ExprKind::Tuple(items) => self.exprs(items),
            ExprKind::Record(fields) => {
                self.link_fields(fields);
                self.exprs(fields.iter().map(|(_, value)| value));
            }
            ExprKind::Compare(first, links) => {
                self.expr(first);
                self.exprs(links.iter().map(|(_, next)| next));
            }
            ExprKind::Collection(_, items) => items.iter().for_each(|item| self.item(item)),
            ExprKind::Comprehension(Bracket::Lazy, item, clauses) => self.lazy_comprehension(item, clauses, span),
            ExprKind::Comprehension(_, item, clauses) => self.comprehension(item, clauses),
            ExprKind::Lambda(patterns, body) => self.lambda(patterns, body, span),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Spliced(_, pieces) => self.exprs(pieces.iter().map(|piece| &piece.value)),
            ExprKind::SplicedCall(callee, pieces) => {
                self.expr(callee);
                self.link_spread(callee);
                self.exprs(pieces.iter().map(|piece| &piece.value));
            }
            ExprKind::Match(choice) => self.choice(choice, span),
            ExprKind::Try(tried, other) => {
                self.expr(tried);
                self.exprs(other.as_deref());
            }
            ExprKind::Field(owner, name) => self.field(owner, name),
            ExprKind::Block(statements) => self.block(statements),
        }
    }

    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn warn_of_a_negative_end(&mut self, index: &Expr) {
        if let ExprKind::Binary(Operator::Through | Operator::Until, _, end) = &index.kind
            && end.is_a_negative_literal()
        {
            let hint = "a slice cannot count from the end; write `count(xs) - 1`".to_owned();
            self.diagnostics.warn(&end.span, "a slice with a negative end has no members".to_owned(), hint);
        }
    }

    fn item(&mut self, item: &Item) {
        self.expr(&item.head);
        self.exprs(&item.tail);
    }

    pub(super) fn comprehension(&mut self, item: &Item, clauses: &[Clause]) {
        self.scoped(|resolver| {
            resolver.clauses(clauses);
            resolver.item(item);
        });
    }

    /// It may outlive the code around it, so it captures as a function does.
    fn lazy_comprehension(&mut self, item: &Item, clauses: &[Clause], span: &Span) {
        self.capturing(span, Vec::new(), |resolver| {
            resolver.body(span, |resolver| resolver.comprehension(item, clauses));
        });
    }

    /// Leaves the clauses' names in scope.
    pub(super) fn clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            match clause {
                Clause::For(pattern, items) => {
                    self.expr(items);
                    self.pattern(pattern);
                }
                Clause::Let(pattern, value) => self.binding(pattern, value),
                Clause::If(condition) | Clause::While(condition) => self.expr(condition),
            }
        }
    }
}
