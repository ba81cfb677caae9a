//! Statements, in a block and at the top level, where their definitions outlive them.

use std::sync::Arc;

use super::{Resolver, Sort};
use crate::eval::Error;
use crate::eval::function::Signature;
use crate::eval::origin::{Global, Origin};
use crate::eval::scope::{Binding, Definition};
use crate::syntax::Doc;
use crate::syntax::ast::{Function, Name, Statement};

impl Resolver<'_> {
    pub(super) fn top_level(&mut self, statement: &Statement) {
        match statement {
            Statement::Functions(functions) => self.group(functions),
            Statement::Use(import) => self.import(import),
            Statement::Test { body, .. } => self.block(body),
            Statement::Let { .. } | Statement::For { .. } | Statement::Assert { .. } | Statement::Expr(_) => {
                self.statement(statement);
            }
        }
    }

    pub(super) fn block(&mut self, statements: &[Statement]) {
        self.scoped(|resolver| {
            for statement in statements {
                resolver.statement(statement);
            }
        });
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Let { pattern, value, doc } => {
                for name in pattern.names() {
                    self.link_definition(name, || Sort::Value(Some(doc.clone())));
                }
                self.binding(pattern, value);
            }
            Statement::Functions(functions) => {
                self.group(functions);
                for function in functions {
                    self.declare(&function.name);
                }
            }
            Statement::For { clauses, body, .. } => self.scoped(|resolver| {
                resolver.clauses(clauses);
                resolver.block(body);
            }),
            Statement::Assert { condition, message, .. } => {
                self.expr(condition);
                self.exprs(message);
            }
            Statement::Expr(expr) => self.expr(expr),
            Statement::Use(import) => {
                self.failed_import(Error::new("`use` belongs at the top level of a file"), import)
            }
            Statement::Test { name, body, .. } => {
                self.diagnostics.report(Error::new("`test` belongs at the top level of a file").at(&name.span));
                self.block(body);
            }
        }
    }

    /// What a top-level statement defines, once it is resolved.
    pub(super) fn definitions(&mut self, statement: &Statement, origin: &Arc<Origin>) -> Vec<Definition> {
        let define = |name: &Name, signature: Option<Arc<Signature>>, doc: &Doc| {
            let cell = Global::declared(&name.span, signature, origin);
            (name.text.clone(), Binding::own(cell, doc.clone()))
        };
        let define_function = |Function { name, doc, .. }: &Function| {
            define(name, Some(self.resolution.signatures[&name.span].clone()), doc)
        };
        match statement {
            Statement::Let { pattern, doc, .. } => {
                pattern.names().into_iter().map(|name| define(name, None, doc)).collect()
            }
            Statement::Functions(functions) => functions.iter().map(define_function).collect(),
            Statement::Use(import) => self.imported(import, origin),
            Statement::For { .. } | Statement::Assert { .. } | Statement::Test { .. } | Statement::Expr(_) => {
                Vec::new()
            }
        }
    }
}
