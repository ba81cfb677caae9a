//! Powers and inverses modulo an integer of any size, in steps that the budget in force can end.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use crate::budget::checkpoint;
use crate::model::big;

/// The library cannot be stopped, so it gets nothing that takes it more than a moment.
const QUICK_BITS: u64 = 2_048;

pub fn times(a: &BigUint, b: &BigUint, modulus: &BigUint) -> BigUint {
    big::divide(&big::multiply(a, b), modulus).1
}

/// The modulus is positive.
pub fn power(base: &BigUint, exponent: &BigUint, modulus: &BigUint) -> BigUint {
    if [base, exponent, modulus].iter().all(|number| number.bits() <= QUICK_BITS) {
        checkpoint((exponent.bits() * modulus.bits() / 8) as usize);
        return base.modpow(exponent, modulus);
    }
    let mut result = BigUint::one() % modulus;
    for place in (0..exponent.bits()).rev() {
        result = times(&result, &result, modulus);
        if exponent.bit(place) {
            result = times(&result, base, modulus);
        }
    }
    result
}

/// By Euclid's algorithm. The modulus is positive.
pub fn inverse(residue: &BigUint, modulus: &BigUint) -> Option<BigUint> {
    // Each remainder is its factor times the residue.
    let mut earlier = (modulus.clone(), BigInt::ZERO);
    let mut later = (big::divide(residue, modulus).1, BigInt::one());
    while !later.0.is_zero() {
        let (quotient, remainder) = big::divide(&earlier.0, &later.0);
        let factor = &earlier.1 - big::product(&quotient.into(), &later.1);
        earlier = std::mem::replace(&mut later, (remainder, factor));
    }
    earlier.0.is_one().then(|| big::divide_floor(&earlier.1, &modulus.clone().into()).1.into_parts().1)
}
