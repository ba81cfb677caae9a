//! Partizan games from their rules: [`ValueSearch`] finds canonical forms, and [`Sums`] finds winners without them.

mod moves;
mod position;
mod summand;
mod sums;
#[cfg(test)]
mod tests;
mod values;

pub use summand::Summand;
pub use sums::Sums;
pub use values::ValueSearch;

use num_bigint::BigUint;

use crate::model::Value;
use crate::model::short::{Calculator, ShortGame};

/// Visits the parts of a position, each with its number of copies. Unless the game `splits`, it is its only part.
#[inline(always)]
fn each_part<E>(
    position: &Value,
    splits: bool,
    mut visit: impl FnMut(&Value, &Value) -> Result<(), E>,
) -> Result<(), E> {
    const ONE: &Value = &Value::Int(1);
    match position {
        _ if !splits => visit(position, ONE),
        Value::List(parts) => parts.iter().try_for_each(|part| visit(part, ONE)),
        Value::Multiset(parts) => parts.entries().iter().try_for_each(|[part, copies]| visit(part, copies)),
        Value::ListRow(parts) | Value::MultisetRow(parts) => {
            parts.integers().try_for_each(|part| visit(&Value::Int(part), ONE))
        }
        _ => unreachable!("parts come as a list or a multiset"),
    }
}

#[inline]
fn copies_of(calculator: &mut Calculator, value: ShortGame, copies: &Value) -> ShortGame {
    if copies.as_int() == Some(1) {
        return value;
    }
    let copies: Option<BigUint> = copies.to_bigint().and_then(|copies| copies.to_biguint());
    calculator.multiple(&value, &copies.expect("a part has a number of copies"))
}
