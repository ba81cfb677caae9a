//! Literals and calls with `...` in them.

use std::sync::Arc;

use super::Compiler;
use super::call::not_callable;
use crate::eval::function::Env;
use crate::eval::node::Node;
use crate::eval::ops::splice::Kind;
use crate::eval::{Machine, Result};
use crate::model::Value;
use crate::syntax::Span;
use crate::syntax::ast::{Bracket, Enclosure, Expr, ExprKind, Piece};

impl Compiler<'_> {
    fn pieces(&mut self, pieces: &[Piece]) -> Vec<(Node, Span)> {
        pieces.iter().map(|Piece { value, .. }| (self.expr(value), value.span.clone())).collect()
    }

    pub(super) fn spliced(&mut self, enclosure: Enclosure, pieces: &[Piece]) -> Node {
        let written = pieces.iter().find(|piece| !piece.is_spread);
        let has_keys = written
            .map(|piece| matches!(piece.value.kind, ExprKind::Record(_) | ExprKind::Collection(Bracket::Map, _)));
        let pieces = self.pieces(pieces);
        Node::code(move |machine, env| {
            let (first, first_span) = &pieces[0];
            let first = first.eval(machine, env)?;
            let kind = Kind::of(enclosure, has_keys, &first);
            let mut whole = kind.convert(machine, first).map_err(|error| error.at(first_span))?;
            for (piece, span) in &pieces[1..] {
                let piece = piece.eval(machine, env)?;
                whole = kind.join(machine, whole, piece).map_err(|error| error.at(span))?;
            }
            Ok(whole)
        })
    }

    pub(super) fn spliced_call(&mut self, callee: &Expr, pieces: &[Piece], span: Span) -> Node {
        let (function, callee, pieces) = (self.expr(callee), callee.span.clone(), self.pieces(pieces));
        Node::code(move |machine, env| {
            let function = function.eval(machine, env)?;
            let closure = function.downcast().ok_or_else(|| not_callable(&function, &callee))?;
            let base = machine.stack.len();
            let names = push_arguments(machine, env, &pieces)?;
            machine.apply(closure, base, &names).map_err(|failed| machine.unpark(failed).called_at(&span))
        })
    }
}

/// The fields of a record are arguments with names, which come last. Returns those names.
fn push_arguments(machine: &mut Machine, env: &Env, pieces: &[(Node, Span)]) -> Result<Vec<Arc<str>>> {
    let (mut arguments, mut named) = (Vec::new(), Value::Record([].into()));
    for (piece, span) in pieces {
        match piece.eval(machine, env)? {
            record @ Value::Record(_) => named = Kind::Record.join(machine, named, record)?,
            items => {
                let items = Kind::List.convert(machine, items).map_err(|error| error.at(span))?;
                machine.extend(&mut arguments, &items).map_err(|error| error.at(span))?;
            }
        }
    }
    let fields = named.seq().map_or(&[][..], |fields| fields.entries());
    machine.stack.extend(arguments.into_iter().chain(fields.iter().map(|[_, value]| value.clone())));
    Ok(fields.iter().map(|[name, _]| name.to_bare_string().into()).collect())
}
