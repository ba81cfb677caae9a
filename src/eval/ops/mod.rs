//! What the operators do.

mod access;
mod arithmetic;
mod combine;
mod comparison;
mod edit;
pub mod quick;
mod quick_sequence;
pub mod splice;
mod text;

pub use crate::syntax::ast::Operator;
pub use access::{field, field_names, index, open_slice};
pub use arithmetic::{binomial, check_bits, factorial};
pub use combine::{binary, negate};
pub use comparison::{compare, order, text_to_find};
pub use edit::{binary_of_owned, is_worth_editing};
pub use text::{join_text, to_text};
