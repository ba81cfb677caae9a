//! Which row of a profile gets the time of a call. Without a profile no code has a row, and no call pays for one.
//!
//! The user's functions and questions have rows. The time of any other shipped function stays with its caller.

use super::Compiler;
use crate::eval::function::{Closure, Signature};
use crate::eval::profile::{Part, Row};
use crate::syntax::Span;

impl Compiler<'_> {
    pub(super) fn row_of_function(&self, name: &Span, signature: &Signature) -> Option<Row> {
        match name.source.is_shipped {
            false => Some(self.profile?.row(Part::Function, name)),
            true if signature.is_a_question() => Some(self.profile?.row(Part::Question, name)),
            true => None,
        }
    }

    pub(super) fn row_of_lambda(&self, lambda: &Span) -> Option<Row> {
        if lambda.source.is_shipped { None } else { Some(self.profile?.row(Part::Function, lambda)) }
    }

    /// Each place in the user's code that asks a question has a row of its own.
    pub(super) fn row_of_known_call(&self, callee: &Closure, call: &Span) -> Option<Row> {
        let function = &callee.env.group[callee.index];
        let row = self.row_to_enter(function.row, call)?;
        if function.listing.span.source.is_shipped { Some(self.profile?.row(Part::Question, call)) } else { Some(row) }
    }

    /// A function that calls itself stays in its row, and so does a question that asks another.
    pub(super) fn row_to_enter(&self, row: Option<Row>, call: &Span) -> Option<Row> {
        if call.source.is_shipped || row == self.row { None } else { row }
    }
}
