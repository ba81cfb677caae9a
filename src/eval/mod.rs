//! Name resolution, the compiled evaluator, and libraries.

pub mod answer;
mod attempt;
mod call;
pub mod collect;
mod compile;
pub mod convert;
mod diagnostic;
mod error;
pub mod export;
pub mod family;
mod function;
mod function_key;
mod iterate;
pub mod loader;
mod machine;
mod memo;
pub mod module;
pub mod native;
mod node;
pub mod ops;
pub mod origin;
pub mod profile;
pub mod reduce;
mod resolve;
pub mod scope;

pub use crate::model::big::MAX_BITS;
pub use diagnostic::{Diagnostic, Place};
pub use error::{Error, ErrorKind, Result, nearest};
pub use function::{Function, Signature};
pub use function_key::FunctionKey;
pub use iterate::Flow;
pub use machine::{Host, Machine};
pub use resolve::{Links, Meaning, Sort};

/// How deeply calls may nest.
pub const MAX_CALL_DEPTH: usize = 250_000;
/// The most members that a collection, or bytes that a string, may hold.
pub const MAX_ITEMS: usize = 100_000_000;
