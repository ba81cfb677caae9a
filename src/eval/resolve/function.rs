//! Function definitions and `x -> e`.

use std::sync::Arc;

use super::resolution::Body;
use super::{Resolver, Sort};
use crate::eval::Error;
use crate::eval::function::{Parameter, Signature};
use crate::syntax::Span;
use crate::syntax::ast::{self, Expr, Function, Name, Pattern};

impl Resolver<'_> {
    /// Resolves code in a new frame, and lists what it captures under `node`.
    pub(super) fn capturing(&mut self, node: &Span, adjacent: Vec<Name>, resolve: impl FnOnce(&mut Self)) {
        self.frames.enter(adjacent);
        resolve(self);
        self.resolution.captures.insert(node, self.frames.leave());
    }

    /// Resolves code that has the frame's slots to itself, and lists what it needs under `node`.
    pub(super) fn body(&mut self, node: &Span, resolve: impl FnOnce(&mut Self)) {
        let since = self.globals.len();
        self.frames.reset_slots();
        resolve(self);
        let body = Body { slots: self.frames.slots(), globals: self.globals[since..].to_vec() };
        self.resolution.bodies.insert(node, body);
    }

    pub(super) fn group(&mut self, functions: &[Function]) {
        // A function may call those after it.
        for function in functions {
            let signature = signature(function);
            self.link_definition(&function.name, || Sort::Function(function.doc.clone(), signature.clone()));
            for parameter in &function.parameters {
                self.link_definition(&parameter.name, || Sort::Parameter(signature.clone()));
            }
            self.resolution.signatures.insert(&function.name.span, signature);
        }
        let names = functions.iter().map(|function| function.name.clone()).collect();
        self.capturing(&functions[0].name.span, names, |resolver| {
            for function in functions {
                resolver.body(&function.name.span, |resolver| resolver.function(function));
            }
        });
    }

    fn function(&mut self, function: &Function) {
        self.parameters(&function.parameters);
        match &function.body {
            Some(body) => self.function_body(body),
            None => self.builtin(&function.name),
        }
    }

    /// All parameters have their slots first, but a default sees only those before it.
    fn parameters(&mut self, parameters: &[ast::Parameter]) {
        for parameter in parameters {
            self.frames.declare(Name::blank(&parameter.name.span));
        }
        for (slot, parameter) in parameters.iter().enumerate() {
            self.exprs(&parameter.default);
            self.frames.rename(slot, parameter.name.clone());
        }
    }

    fn builtin(&mut self, name: &Name) {
        let signature = &self.resolution.signatures[&name.span];
        if self.loader.natives.bind(signature).is_none() {
            let error = Error::new(format!("no builtin fits the declaration `{signature}`"));
            self.diagnostics.report(error.at(&name.span));
        }
    }

    pub(super) fn lambda(&mut self, patterns: &[Pattern], body: &Expr, span: &Span) {
        if patterns.len() > u64::BITS as usize {
            self.diagnostics.report(Error::new("a function has at most 64 parameters").at(&body.span));
        }
        let signature = lambda_signature(patterns);
        for pattern in patterns {
            if let Pattern::Name(name) = pattern {
                self.link_definition(name, || Sort::Parameter(signature.clone()));
            }
        }
        self.resolution.signatures.insert(span, signature);
        self.capturing(span, Vec::new(), |resolver| {
            resolver.body(span, |resolver| {
                resolver.lambda_parameters(patterns);
                resolver.function_body(body);
            });
        });
    }

    /// Each argument arrives whole in a slot. The names inside patterns come after all of those.
    fn lambda_parameters(&mut self, patterns: &[Pattern]) {
        for pattern in patterns {
            self.frames.declare(Name { text: pattern.span().text().into(), span: pattern.span().clone() });
        }
        for pattern in patterns {
            if !matches!(pattern, Pattern::Name(_)) {
                self.pattern(pattern);
            }
        }
    }
}

fn signature(function: &Function) -> Arc<Signature> {
    let parameter = |parameter: &ast::Parameter| Parameter {
        name: parameter.name.text.clone(),
        place: parameter.name.span.clone(),
        default: parameter.default.as_ref().map(|default| default.span.text().to_owned()),
    };
    Arc::new(Signature {
        name: Some(function.name.text.clone()),
        parameters: function.parameters.iter().map(parameter).collect(),
        rest: function.parameters.iter().position(|parameter| parameter.is_rest),
    })
}

fn lambda_signature(patterns: &[Pattern]) -> Arc<Signature> {
    let parameter = |pattern: &Pattern| Parameter {
        name: pattern.span().text().into(),
        place: pattern.span().clone(),
        default: None,
    };
    let rest = matches!(patterns, [only] if only.is_open_tuple()).then_some(0);
    Arc::new(Signature { name: None, parameters: patterns.iter().map(parameter).collect(), rest })
}
