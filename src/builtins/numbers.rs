//! Number theory.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::reductions::spread;
use crate::budget::{checkpoint, sort};
use crate::eval::collect::check_size;
use crate::eval::convert::{Collection, FromValue, Number, Positive, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::ops::{self, binomial, check_bits};
use crate::eval::{Error, Machine, Result};
use crate::model::{Seq, Value, big};
use crate::solve::{modular, primes};
use crate::syntax::ast::Operator;

pub fn register(table: &mut Natives) {
    natives!(
        table, abs, floor, ceil, isqrt, gcd, lcm, xor, binomial, is_prime, factor, divisors, valuation, units, digits,
        dot, mex
    );
    natives!(table, sign, round, numerator, denominator, count_ones, power_mod);
}

fn abs(machine: &mut Machine, Number(x): Number) -> Result<Value> {
    if x < Value::Int(0) { ops::negate(machine, &x) } else { Ok(x) }
}

fn floor(machine: &mut Machine, Number(x): Number) -> Result<Value> {
    ops::binary(machine, Operator::FloorDivide, &x, &Value::Int(1))
}

fn ceil(machine: &mut Machine, Number(x): Number) -> Result<Value> {
    Ok(if x.is_integer() { x } else { floor(machine, Number(x))?.integer_sum(&Value::Int(1)) })
}

fn sign(_: &mut Machine, Number(x): Number) -> Result<i64> {
    Ok(x.cmp(&Value::Int(0)) as i64)
}

pub(super) fn round(_: &mut Machine, Number(x): Number) -> Result<BigInt> {
    let (above, below) = x.to_ratio().unwrap_or_default().into_raw();
    let (whole, left) = big::divide(above.magnitude(), below.magnitude());
    Ok(BigInt::from_biguint(above.sign(), whole + u8::from(left * 2_u8 >= *below.magnitude())))
}

fn numerator(_: &mut Machine, Number(x): Number) -> Result<BigInt> {
    Ok(x.to_ratio().unwrap_or_default().into_raw().0)
}

fn denominator(_: &mut Machine, Number(x): Number) -> Result<BigInt> {
    Ok(x.to_ratio().unwrap_or_default().into_raw().1)
}

fn count_ones(_: &mut Machine, n: BigUint) -> Result<u64> {
    Ok(n.count_ones())
}

pub(super) fn check_modulus(modulus: &BigInt) -> Result<()> {
    if modulus.is_positive() { Ok(()) } else { Err(expected("a positive modulus", &modulus.clone().into())) }
}

fn power_mod(_: &mut Machine, base: BigInt, exponent: BigInt, modulus: BigInt) -> Result<BigUint> {
    check_modulus(&modulus)?;
    let mut residue = big::divide_floor(&base, &modulus).1.into_parts().1;
    if exponent.is_negative() {
        residue = modular::inverse(&residue, modulus.magnitude()).ok_or_else(|| {
            let [base, modulus] = [&base, &modulus].map(|number| Value::from(number.clone()).brief());
            Error::new(format!("{base} has no inverse modulo {modulus}")).advise("the two have a common factor")
        })?;
    }
    Ok(modular::power(&residue, exponent.magnitude(), modulus.magnitude()))
}

fn isqrt(_: &mut Machine, n: BigUint) -> Result<BigUint> {
    Ok(big::square_root(&n))
}

/// Folds integers with `small` while they fit in a word, and with `large` from then on.
fn fold_integers(
    machine: &mut Machine,
    arguments: Seq,
    start: i64,
    small: fn(i64, i64) -> Option<i64>,
    large: fn(&BigInt, &BigInt) -> BigInt,
) -> Result<Value> {
    let mut total = Value::Int(start);
    machine.for_all(&spread(arguments), |machine, member| {
        total = match total.as_int().zip(member.as_int()).and_then(|(a, b)| small(a, b)) {
            Some(result) => Value::Int(result),
            None => {
                let (a, b) = (total.to_bigint().unwrap_or_default(), BigInt::from_value(machine, member)?);
                machine.meter.spend(((a.bits() + b.bits()) / 512) as usize)?;
                let result = large(&a, &b);
                check_bits(result.bits() as f64)?;
                result.into()
            }
        };
        Ok(())
    })?;
    Ok(total)
}

fn small_gcd(a: i64, b: i64) -> Option<i64> {
    a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok()
}

fn large_gcd(a: &BigInt, b: &BigInt) -> BigInt {
    big::gcd(a.magnitude(), b.magnitude()).into()
}

fn large_lcm(a: &BigInt, b: &BigInt) -> BigInt {
    big::lcm(a.magnitude(), b.magnitude()).into()
}

fn gcd(machine: &mut Machine, numbers: Seq) -> Result<Value> {
    fold_integers(machine, numbers, 0, small_gcd, large_gcd)
}

fn lcm(machine: &mut Machine, numbers: Seq) -> Result<Value> {
    let small = |a: i64, b| a.checked_div(small_gcd(a, b)?)?.checked_mul(b)?.checked_abs();
    fold_integers(machine, numbers, 1, small, large_lcm)
}

fn xor(machine: &mut Machine, numbers: Seq) -> Result<Value> {
    fold_integers(machine, numbers, 0, |a, b| Some(a ^ b), |a, b| a ^ b)
}

fn is_prime(_: &mut Machine, n: BigInt) -> Result<bool> {
    Ok(n.is_positive() && primes::is_prime(n.magnitude()))
}

fn require_positive(n: &BigInt) -> Result<()> {
    if n.is_positive() { Ok(()) } else { Err(Error::new("only a positive integer has a factorisation")) }
}

fn factor(_: &mut Machine, n: BigInt) -> Result<Value> {
    require_positive(&n)?;

    Ok(Value::multiset(primes::factors(n.magnitude()).into_iter().map(|(prime, power)| (prime.into(), power.into()))))
}

fn divisors(machine: &mut Machine, n: BigInt) -> Result<Value> {
    require_positive(&n)?;
    let factors: Vec<_> = primes::factors(n.magnitude()).into_iter().collect();
    let count: BigUint = factors.iter().map(|(_, power)| BigUint::from(*power) + 1_u8).product();
    let mut found = Vec::with_capacity(check_size(machine, &count.into())?);
    found.push(Value::Int(1));
    for (prime, power) in factors {
        // Each block is the one before it, times the prime.
        let (prime, block) = (Value::from(prime), found.len());
        for index in 0..block * power as usize {
            checkpoint(8);
            found.push(ops::binary(machine, Operator::Multiply, &found[index], &prime)?);
        }
    }
    sort(&mut found);
    Ok(found.into())
}

fn valuation(_: &mut Machine, n: BigInt, p: BigInt) -> Result<u64> {
    if n.is_zero() || p < BigInt::from(2) {
        return Err(Error::new("a valuation needs a number that is not zero, and a base of at least 2"));
    }
    Ok(big::remove_factor(n.magnitude(), p.magnitude()).0)
}

fn units(machine: &mut Machine, Positive(modulus): Positive) -> Result<Value> {
    let mut is_unit = vec![true; check_size(machine, &modulus.into())?];
    for prime in num_prime::nt_funcs::factorize64(modulus as u64).into_keys() {
        is_unit.iter_mut().step_by(prime as usize).for_each(|unit| *unit = false);
    }
    Ok(Value::list((0..modulus).filter(|&residue| is_unit[residue])))
}

fn digits(machine: &mut Machine, n: BigInt, base: i64) -> Result<Value> {
    let base = u32::try_from(base).ok().filter(|base| (2..=256).contains(base));
    let base = base.ok_or_else(|| Error::new("the base must be from 2 to 256"))?;
    let digits = big::digits(n.magnitude(), base);
    check_size(machine, &digits.len().into())?;
    Ok(Value::list(digits.into_iter().map(u32::from)))
}

fn dot(machine: &mut Machine, a: Vec<Number>, b: Vec<Number>) -> Result<Value> {
    if a.len() != b.len() {
        return Err(Error::new(format!("these vectors differ in length: {} and {}", a.len(), b.len())));
    }
    a.iter().zip(&b).try_fold(Value::Int(0), |total, (x, y)| {
        let term = ops::binary(machine, Operator::Multiply, &x.0, &y.0)?;
        ops::binary(machine, Operator::Add, &total, &term)
    })
}

fn mex(machine: &mut Machine, Collection(items): Collection) -> Result<usize> {
    let numbers = Vec::<BigInt>::from_value(machine, items)?;
    Ok(crate::model::mex(numbers.iter().filter_map(ToPrimitive::to_usize)))
}
