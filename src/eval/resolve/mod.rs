//! Name resolution: what each name refers to, where each variable is kept, and which calls can be checked now.
//!
//! The pass runs none of the user's code, and goes on after an error. It meets names in the order of their scopes,
//! so a comprehension's clauses come before its item. That order decides which error is the first. It is also the
//! order of captures and globals in a function's recipe, by which state folders know the function again.

mod call;
mod choice;
mod diagnostics;
mod expression;
mod frames;
mod function;
mod import;
mod links;
mod names;
mod reach;
mod resolution;
mod statement;
#[cfg(test)]
mod tests;
mod unused;

pub(super) use diagnostics::Diagnostics;
pub use links::{Links, Meaning, Sort};
pub(super) use resolution::{Consumer, KnownCall, Layout, Place, Reference, Resolution, ResolvedStatement, Variable};

use super::loader::Loader;
use super::origin::{Cell, Origin};
use super::scope::Scope;
use crate::syntax::ast::Statement;
use frames::Frames;
use unused::Lets;

struct Resolver<'a> {
    scope: &'a Scope,
    loader: &'a mut Loader,
    diagnostics: &'a mut Diagnostics,
    frames: Frames,
    lets: Lets,
    /// The user's top-level names that the statement has used so far.
    globals: Vec<Cell>,
    resolution: Resolution,
}

/// Resolves a top-level statement. After an error the result cannot be compiled, but it still has the definitions.
pub(super) fn resolve(
    statement: &Statement,
    scope: &Scope,
    loader: &mut Loader,
    diagnostics: &mut Diagnostics,
) -> ResolvedStatement {
    let mut resolver = Resolver {
        scope,
        loader,
        diagnostics,
        frames: Frames::default(),
        lets: Lets::default(),
        globals: Vec::new(),
        resolution: Resolution::default(),
    };
    resolver.top_level(statement);
    resolver.warn_of_unused_names();
    let origin = Origin::mentioning(statement.extent(), &resolver.globals);
    let defines = resolver.definitions(statement, &origin);
    resolver.link_top_level(statement, &defines);
    ResolvedStatement { origin, defines, slots: resolver.frames.slots(), resolution: resolver.resolution }
}
