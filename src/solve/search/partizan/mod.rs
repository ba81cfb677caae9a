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

#[inline]
fn copies_of(calculator: &mut Calculator, value: ShortGame, copies: &Value) -> ShortGame {
    if copies.as_int() == Some(1) {
        return value;
    }
    let copies: Option<BigUint> = copies.to_bigint().and_then(|copies| copies.to_biguint());
    calculator.multiple(&value, &copies.expect("a part has a number of copies"))
}
