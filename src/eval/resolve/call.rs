//! Calls. Where the function is known, its arguments are matched with its parameters before the run.

use std::sync::Arc;

use super::{Consumer, KnownCall, Place, Reference, Resolver, Variable};
use crate::eval::function::Signature;
use crate::syntax::Span;
use crate::syntax::ast::{Argument, Bracket, Expr, ExprKind, Name, Statement};

impl Resolver<'_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: &Span) {
        self.expr(callee);
        self.link_arguments(callee, arguments);
        if let [Argument { name: None, value }] = arguments
            && let ExprKind::Comprehension(Bracket::Lazy, item, clauses) = &value.kind
            && let Some(consumer) =
                self.resolution.shipped(callee).and_then(|cell| Consumer::named(cell.definition.text()))
        {
            self.resolution.consumers.insert(span, consumer);
            return self.comprehension(item, clauses);
        }
        if let Some(signature) = self.adjacent_function(callee).or_else(|| self.constant_function(callee)) {
            self.match_arguments(signature.clone(), arguments, span);
        }
        self.exprs(arguments.iter().map(|argument| &argument.value));
    }

    /// The signature of a callee that names a function of the running group.
    fn adjacent_function(&self, callee: &Expr) -> Option<&Arc<Signature>> {
        match self.resolution.references.get(&callee.span)? {
            Reference::Variable(Variable { definition, place: Place::Adjacent(_) }) => {
                self.resolution.signatures.get(&definition.span)
            }
            _ => None,
        }
    }

    /// The signature of a callee that compiles to a constant function.
    fn constant_function(&self, callee: &Expr) -> Option<&Arc<Signature>> {
        match &callee.kind {
            ExprKind::Name(_) => self.global_function(&callee.span),
            ExprKind::Field(_, member) => self.global_function(&member.span),
            ExprKind::Lambda(..) if self.resolution.captures[&callee.span].is_empty() => {
                self.resolution.signatures.get(&callee.span)
            }
            ExprKind::Parens(inner) => self.constant_function(inner),
            ExprKind::Block(statements) if let [Statement::Expr(only)] = &statements[..] => {
                self.constant_function(only)
            }
            _ => None,
        }
    }

    fn global_function(&self, name: &Span) -> Option<&Arc<Signature>> {
        match self.resolution.references.get(name)? {
            Reference::Global(cell) => cell.signature(),
            Reference::Variable(_) | Reference::Player(_) => None,
        }
    }

    fn match_arguments(&mut self, signature: Arc<Signature>, arguments: &[Argument], span: &Span) {
        let names = Argument::names(arguments);
        let positional = arguments.len() - names.len();
        // Only the run can tell how many arguments a tuple holds, and a literal is none.
        let is_literal = matches!(arguments, [only] if matches!(only.value.kind, ExprKind::Literal(_)));
        if signature.unpacks_tuple(positional, &names) && !is_literal {
            return;
        }
        match signature.plan(positional, &names) {
            Ok(plan) => self.resolution.calls.insert(span, KnownCall { signature, plan }),
            Err(error) => {
                let culprit = unknown_name(&signature, arguments).map_or(span, |name| &name.span);
                self.diagnostics.report(error.at(culprit));
            }
        }
    }
}

/// The first name of an argument that no parameter has.
fn unknown_name<'a>(signature: &Signature, arguments: &'a [Argument]) -> Option<&'a Name> {
    let mut names = arguments.iter().filter_map(|argument| argument.name.as_ref());
    names.find(|name| signature.parameters.iter().all(|parameter| parameter.name != name.text))
}
