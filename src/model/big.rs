//! Arithmetic on large integers that the budget in force can end.
//!
//! One operation of num-bigint can take minutes and cannot be stopped. Here large operands are split until each
//! piece takes the library a moment, with a checkpoint before every piece.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::budget::checkpoint;

/// The size of the largest integer, in bits: about 20 million digits.
pub const MAX_BITS: u64 = 1 << 26;
/// The library multiplies or divides numbers of this many bits within a tenth of a second. The unit tests use
/// small pieces, so that small numbers take every path.
const PIECE: u64 = if cfg!(test) { 512 } else { 1 << 20 };
/// With one operand this short, the time is linear in the other.
const SHORT: u64 = if cfg!(test) { 128 } else { 1 << 12 };
/// The same as [`PIECE`], for the methods that take quadratic time.
const QUADRATIC_PIECE: u64 = PIECE / 32;

/// A checkpoint for an operation on numbers of these sizes in bits.
#[inline]
fn spend(a: u64, b: u64) {
    checkpoint(usize::try_from((a / 64 + 1).saturating_mul(b / 256 + 1)).unwrap_or(usize::MAX));
}

/// The bits from `at` on, and those below.
fn split(n: &BigUint, at: u64) -> (BigUint, BigUint) {
    let high = n >> at;
    let low = n - (&high << at);
    (high, low)
}

/// Karatsuba's method above the library's own.
pub fn multiply(a: &BigUint, b: &BigUint) -> BigUint {
    let (short, long) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
    spend(long.bits(), short.bits());
    if long.bits() <= PIECE || short.bits() <= SHORT {
        return a * b;
    }
    // Powers of two are common, and cost only a shift.
    let zeros = [a, b].map(|factor| factor.trailing_zeros().unwrap_or(0));
    if zeros[0] + zeros[1] > SHORT {
        return multiply(&(a >> zeros[0]), &(b >> zeros[1])) << (zeros[0] + zeros[1]);
    }
    let half = long.bits() / 2;
    let (long_high, long_low) = split(long, half);
    if short.bits() <= half {
        return (multiply(&long_high, short) << half) + multiply(&long_low, short);
    }
    let (short_high, short_low) = split(short, half);
    let (high, low) = (multiply(&long_high, &short_high), multiply(&long_low, &short_low));
    let middle = multiply(&(long_high + long_low), &(short_high + short_low)) - &high - &low;
    (((high << half) + middle) << half) + low
}

/// The quotient and the remainder, with the quotient found half by half.
pub fn divide(a: &BigUint, b: &BigUint) -> (BigUint, BigUint) {
    let quotient_bits = a.bits().saturating_sub(b.bits());
    spend(a.bits(), b.bits().min(quotient_bits));
    if a < b || a.bits() <= PIECE || b.bits() <= SHORT {
        return a.div_rem(b);
    }
    if b.bits() > quotient_bits + 64 {
        // The leading bits give a quotient that is at most one too large.
        let dropped = b.bits() - quotient_bits - 64;
        let (mut quotient, _) = divide(&(a >> dropped), &(b >> dropped));
        let mut multiple = multiply(&quotient, b);
        while multiple > *a {
            quotient -= 1_u8;
            multiple -= b;
        }
        return (quotient, a - multiple);
    }
    let half = quotient_bits / 2;
    let (high, low) = split(a, half);
    let (high_quotient, carried) = divide(&high, b);
    let (low_quotient, remainder) = divide(&((carried << half) + low), b);
    ((high_quotient << half) + low_quotient, remainder)
}

pub fn product(a: &BigInt, b: &BigInt) -> BigInt {
    BigInt::from_biguint(a.sign() * b.sign(), multiply(a.magnitude(), b.magnitude()))
}

/// The quotient rounded down, and the remainder with the divisor's sign.
pub fn divide_floor(a: &BigInt, b: &BigInt) -> (BigInt, BigInt) {
    let (quotient, remainder) = divide(a.magnitude(), b.magnitude());
    let quotient = BigInt::from_biguint(a.sign() * b.sign(), quotient);
    let remainder = BigInt::from_biguint(a.sign(), remainder);
    if remainder.sign() * b.sign() == Sign::Minus { (quotient - 1_u8, remainder + b) } else { (quotient, remainder) }
}

pub fn power(base: &BigUint, exponent: u64) -> BigUint {
    let mut result = BigUint::one();
    for place in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = multiply(&result, &result);
        if exponent >> place & 1 == 1 {
            result = multiply(&result, base);
        }
    }
    result
}

/// The product of `count` consecutive integers from `first`, by halves so that the factors stay balanced.
pub fn product_of_range(first: &BigUint, count: u64) -> BigUint {
    match count {
        0 => BigUint::one(),
        1 => first.clone(),
        _ => multiply(&product_of_range(first, count / 2), &product_of_range(&(first + count / 2), count - count / 2)),
    }
}

/// The binary method, with a division wherever the sizes differ.
pub fn gcd(a: &BigUint, b: &BigUint) -> BigUint {
    let (Some(a_twos), Some(b_twos)) = (a.trailing_zeros(), b.trailing_zeros()) else { return a + b };
    let (mut small, mut large) = (a >> a_twos, b >> b_twos);
    loop {
        if small > large {
            std::mem::swap(&mut small, &mut large);
        }
        spend(large.bits(), 0);
        if large.bits() > small.bits() + 32 {
            large = divide(&large, &small).1;
        } else {
            large -= &small;
        }
        match large.trailing_zeros() {
            Some(twos) => large >>= twos,
            None => return small << a_twos.min(b_twos),
        }
    }
}

pub fn lcm(a: &BigUint, b: &BigUint) -> BigUint {
    if a.is_zero() {
        return BigUint::ZERO;
    }
    multiply(&divide(a, &gcd(a, b)).0, b)
}

/// A fraction in lowest terms. The denominator is not zero.
pub fn fraction(numerator: &BigInt, denominator: &BigInt) -> BigRational {
    let common = gcd(numerator.magnitude(), denominator.magnitude());
    let above = BigInt::from_biguint(numerator.sign() * denominator.sign(), divide(numerator.magnitude(), &common).0);
    BigRational::new_raw(above, divide(denominator.magnitude(), &common).0.into())
}

/// The square root rounded down: Newton's method, from the root of the leading half.
pub fn square_root(n: &BigUint) -> BigUint {
    spend(n.bits(), n.bits());
    if n.bits() <= QUADRATIC_PIECE {
        return n.sqrt();
    }
    let quarter = n.bits() / 4;
    let mut root = (square_root(&(n >> (2 * quarter))) + 1_u8) << quarter;
    root = (divide(n, &root).0 + &root) >> 1_u8;
    while multiply(&root, &root) > *n {
        root -= 1_u8;
    }
    root
}

/// The digits in a base from 2 to 256, the most significant first.
pub fn digits(n: &BigUint, base: u32) -> Vec<u8> {
    spend(n.bits(), n.bits());
    if n.bits() <= PIECE || base.is_power_of_two() {
        return n.to_radix_be(base);
    }
    let low_count = (n.bits() as f64 / f64::from(base).log2() / 2.0) as usize;
    let (high, low) = divide(n, &power(&base.into(), low_count as u64));
    let (mut all, low) = (digits(&high, base), digits(&low, base));
    all.resize(all.len() + low_count - low.len(), 0);
    all.extend(low);
    all
}

pub fn to_decimal(n: &BigInt) -> String {
    let digits = digits(n.magnitude(), 10).into_iter().map(|digit| char::from(b'0' + digit));
    n.is_negative().then_some('-').into_iter().chain(digits).collect()
}

/// Reads decimal digits after an optional minus sign.
pub fn from_decimal(text: &str) -> Option<BigInt> {
    fn read(digits: &[u8]) -> Option<BigUint> {
        spend(4 * digits.len() as u64, 4 * digits.len() as u64);
        if digits.len() as u64 <= QUADRATIC_PIECE {
            return BigUint::parse_bytes(digits, 10);
        }
        let (high, low) = digits.split_at(digits.len() / 2);
        Some(multiply(&read(high)?, &power(&10_u8.into(), low.len() as u64)) + read(low)?)
    }
    let (sign, digits) = text.strip_prefix('-').map_or((Sign::Plus, text), |digits| (Sign::Minus, digits));
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(BigInt::from_biguint(sign, read(digits.as_bytes())?))
}

/// How often `base` divides `n`, and what is left. Neither is zero, and the base is not 1.
pub fn remove_factor(n: &BigUint, base: &BigUint) -> (u64, BigUint) {
    let (once, remainder) = divide(n, base);
    if !remainder.is_zero() {
        return (0, n.clone());
    }
    let (pairs, rest) = remove_factor(&once, &multiply(base, base));
    match divide(&rest, base) {
        (less, remainder) if remainder.is_zero() => (2 * pairs + 2, less),
        _ => (2 * pairs + 1, rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Long runs of equal bits are where carries and estimates go wrong.
    fn random(rng: &mut fastrand::Rng) -> BigInt {
        let word = |rng: &mut fastrand::Rng, kind| {
            [0, u32::MAX, rng.u32(..)][if kind < 2 && rng.u8(..) > 9 { kind } else { 2 }]
        };
        let kind = rng.usize(..4);
        let words = (0..rng.usize(..120)).map(|_| word(rng, kind)).collect();
        BigInt::new(if rng.bool() { Sign::Plus } else { Sign::Minus }, words)
    }

    #[test]
    fn every_operation_agrees_with_the_library() {
        for mut rng in (0..1_500).map(fastrand::Rng::with_seed) {
            let (a, b) = (random(&mut rng), random(&mut rng));
            let (x, y) = (a.magnitude(), b.magnitude());
            assert_eq!(product(&a, &b), &a * &b);
            assert_eq!(gcd(x, y), x.gcd(y));
            assert_eq!(square_root(x), x.sqrt());
            assert_eq!(square_root(&(x * x)), *x);
            assert_eq!(power(x, 3), x.pow(3));
            assert_eq!(to_decimal(&a), a.to_string());
            assert_eq!(from_decimal(&a.to_string()).as_ref(), Some(&a));
            let base = rng.u32(2..=256);
            assert_eq!(digits(x, base), x.to_radix_be(base));
            if !b.is_zero() {
                assert_eq!(divide_floor(&a, &b), a.div_mod_floor(&b));
                assert_eq!(divide_floor(&(&a * &b), &b), (a.clone(), BigInt::ZERO));
                assert_eq!(fraction(&a, &b).into_raw(), BigRational::new(a.clone(), b.clone()).into_raw());
                let (times, rest) = (rng.u32(..40), y * base + 1_u8);
                let whole = &rest * BigUint::from(base).pow(times);
                assert_eq!(remove_factor(&whole, &base.into()), (times.into(), rest));
            }
        }
    }
}
