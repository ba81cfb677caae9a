//! Exact arithmetic. A result's size is estimated before it is computed.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};

use crate::eval::convert::expected;
use crate::eval::{Error, MAX_BITS, Machine, Result};
use crate::model::{Value, big};
use crate::syntax::ast::Operator;

pub fn check_bits(bits: f64) -> Result<()> {
    if bits > MAX_BITS as f64 {
        return Err(Error::new(format!(
            "this number is too large: the limit is {MAX_BITS} bits, about 20 million digits"
        )));
    }
    Ok(())
}

/// An arithmetic operator on two numbers.
pub(super) fn arithmetic(machine: &mut Machine, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    if let (Value::Int(x), Value::Int(y)) = (a, b)
        && let Some(result) = on_machine_integers(operator, *x, *y)
    {
        return Ok(Value::Int(result));
    }
    let integers = a.is_integer() && b.is_integer();
    match operator {
        Operator::Power => return power(a, b),
        Operator::Divide | Operator::FloorDivide | Operator::Remainder if *b == Value::Int(0) => {
            return Err(Error::new("division by zero"));
        }

        _ if operator == Operator::Multiply || !integers => check_bits((a.bits() + b.bits()) as f64)?,
        _ => {}
    }
    machine.meter.spend((a.bits().max(b.bits()) / 512) as usize)?;
    if operator != Operator::Divide && integers {
        return Ok(with_bigint(a, |a| with_bigint(b, |b| on_integers(operator, a, b))).into());
    }
    Ok(on_fractions(operator, &a.to_ratio().unwrap_or_default(), &b.to_ratio().unwrap_or_default()).into())
}

fn on_machine_integers(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
        Operator::FloorDivide => a.checked_div(b).map(|_| Integer::div_floor(&a, &b)),
        Operator::Remainder => a.checked_rem(b).map(|_| a.mod_floor(&b)),
        Operator::Union => Some(a | b),
        Operator::Intersect => Some(a & b),
        _ => None,
    }
}

fn on_integers(operator: Operator, a: &BigInt, b: &BigInt) -> BigInt {
    match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => big::product(a, b),
        Operator::Union => a | b,
        Operator::Intersect => a & b,
        Operator::FloorDivide => big::divide_floor(a, b).0,
        _ => big::divide_floor(a, b).1,
    }
}

fn on_fractions(operator: Operator, a: &BigRational, b: &BigRational) -> BigRational {
    let denominator = || big::product(a.denom(), b.denom());
    if operator == Operator::Multiply {
        return big::fraction(&big::product(a.numer(), b.numer()), &denominator());
    }
    // The numerators over the common denominator.
    let (left, right) = (big::product(a.numer(), b.denom()), big::product(b.numer(), a.denom()));
    match operator {
        Operator::Divide => big::fraction(&left, &right),
        Operator::FloorDivide => on_integers(operator, &left, &right).into(),
        _ => big::fraction(&on_integers(operator, &left, &right), &denominator()),
    }
}

fn with_bigint<T>(integer: &Value, work: impl FnOnce(&BigInt) -> T) -> T {
    if let Value::Big(big) = integer { work(big) } else { work(&integer.to_bigint().unwrap_or_default()) }
}

fn power(base: &Value, exponent: &Value) -> Result<Value> {
    let Some(exponent) = exponent.to_bigint() else {
        return Err(
            expected("an integer exponent", exponent).advise("numbers are exact, so there are no roots; see `isqrt`")
        );
    };
    match base {
        Value::Int(0) if exponent.is_negative() => return Err(Error::new("division by zero")),
        Value::Int(-1..=1) if exponent == BigInt::ZERO => return Ok(Value::Int(1)),
        Value::Int(-1) if exponent.is_even() => return Ok(Value::Int(1)),
        Value::Int(-1..=1) => return Ok(base.clone()),
        _ => {}
    }
    let base_bits = base.as_int().map_or(base.bits() as f64, |base| (base.unsigned_abs() as f64).log2());
    let bits = base_bits * exponent.abs().to_f64().unwrap_or(f64::INFINITY);
    check_bits(bits)?;
    let (base, times) = (base.to_ratio().unwrap_or_default(), exponent.magnitude().to_u64().unwrap_or(u64::MAX));
    let base = if exponent.is_negative() { base.recip() } else { base };
    let [above, below] = [base.numer(), base.denom()].map(|part| BigInt::from(big::power(part.magnitude(), times)));
    let above = if base.is_negative() && times % 2 == 1 { -above } else { above };
    Ok(BigRational::new_raw(above, below).into())
}

pub fn factorial(_: &mut Machine, n: &Value) -> Result<Value> {
    if !n.is_integer() || *n < Value::Int(0) {
        return Err(expected("an integer that is not negative for a factorial", n));
    }
    let n = n.as_int().unwrap_or(i64::MAX);
    let bits = n as f64 * ((n.max(4) as f64).log2() - 1.4);
    check_bits(bits)?;
    Ok(big::product_of_range(&BigUint::one(), n.cast_unsigned()).into())
}

pub fn binomial(machine: &mut Machine, n: BigInt, k: BigInt) -> Result<BigInt> {
    if k.is_negative() || (!n.is_negative() && k > n) {
        return Ok(BigInt::ZERO);
    }
    if n.is_negative() {
        let value = binomial(machine, &k - n - 1, k.clone())?;
        return Ok(if k.is_odd() { -value } else { value });
    }
    let k = (&n - &k).min(k).to_u64().unwrap_or(u64::MAX);
    let bits = k as f64 * n.bits() as f64;
    check_bits(bits)?;
    machine.tick()?;
    let falling = big::product_of_range(&(n.magnitude() - k + 1_u8), k);
    Ok(big::divide(&falling, &big::product_of_range(&BigUint::one(), k)).0.into())
}
