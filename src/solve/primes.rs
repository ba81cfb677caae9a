//! Primes and factors of large integers, in steps that the budget in force can end.
//!
//! num-prime does the small cases. It cannot be stopped, so it gets nothing that takes it more than a moment.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_modular::ModularSymbols;
use num_prime::{PrimalityTestConfig, nt_funcs};
use num_traits::{One, ToPrimitive, Zero};

use super::modular::times;
use crate::budget::checkpoint;
use crate::model::big;

const QUICK_BITS: u64 = 1_024;
const TRIAL_BOUND: u64 = 1 << 14;
/// The steps of the rho method between two greatest common divisors.
const BATCH: u64 = 256;

/// Certain below 2^64; above, the Baillie-PSW test.
pub fn is_prime(n: &BigUint) -> bool {
    if let Some(small) = n.to_u64() {
        return nt_funcs::is_prime64(small);
    }
    if n.bits() <= QUICK_BITS {
        checkpoint(1 << 12);
        return nt_funcs::is_prime(n, Some(PrimalityTestConfig::bpsw())).probably();
    }
    let has_small_factor = (2..256_u32).any(|divisor| big::divide(n, &divisor.into()).1.is_zero());
    !has_small_factor && is_strong_probable_prime(n) && is_strong_lucas_probable_prime(n)
}

/// Miller and Rabin's test to the base 2, for an odd number above 2.
fn is_strong_probable_prime(n: &BigUint) -> bool {
    let minus_one = n - 1_u8;
    let twos = minus_one.trailing_zeros().unwrap_or(0);
    let mut power = BigUint::one();
    for place in (1..minus_one.bits()).rev() {
        power = times(&power, &(&power << u8::from(minus_one.bit(place))), n);
        if (place == twos && power.is_one()) || (place <= twos && power == minus_one) {
            return true;
        }
    }
    false
}

/// The strong Lucas test with Selfridge's parameters P = 1 and Q = (1 - D) / 4, for an odd number above 2.
fn is_strong_lucas_probable_prime(n: &BigUint) -> bool {
    let Some(q) = selfridge_q(n) else { return false };
    let minus = |a: BigUint, b: BigUint| (a + n - b % n) % n;
    let plus_one = n + 1_u8;
    let twos = plus_one.trailing_zeros().unwrap_or(0);
    // V(k), V(k + 1) and Q^k, where k is the part of n + 1 that has been read.
    let (mut v, mut next, mut q_power) = (BigUint::from(2_u8), BigUint::one(), BigUint::one());
    for place in (1..plus_one.bits()).rev() {
        let between = minus(times(&v, &next, n), q_power.clone());
        if plus_one.bit(place) {
            let higher = times(&q_power, &q, n);
            (v, next) = (between, minus(times(&next, &next, n), &higher << 1_u8));
            q_power = times(&q_power, &higher, n);
        } else {
            (v, next) = (minus(times(&v, &v, n), &q_power << 1_u8), between);
            q_power = times(&q_power, &q_power, n);
        }
        // D U(k) = 2 V(k + 1) - V(k), and D is prime to n.
        if (place == twos && (&next << 1_u8) % n == v) || (place <= twos && v.is_zero()) {
            return true;
        }
    }
    false
}

/// Q modulo n for the first D of 5, -7, 9, ... with Jacobi symbol -1; `None` if n is a square or shares a
/// factor with a D. For these D, reciprocity makes the symbol that of n modulo |D|.
fn selfridge_q(n: &BigUint) -> Option<BigUint> {
    let root = big::square_root(n);
    if big::multiply(&root, &root) == *n {
        return None;
    }
    for size in (5_u64..).step_by(2) {
        match (n % size).to_u64()?.jacobi(&size) {
            0 => return None,
            -1 if size % 4 == 1 => return Some(n - (size - 1) / 4),
            -1 => return Some(((size + 1) / 4).into()),
            _ => {}
        }
    }
    None
}

/// The prime factors of a positive integer, with their powers.
pub fn factors(n: &BigUint) -> BTreeMap<BigUint, u64> {
    let (mut found, mut rest) = (BTreeMap::new(), n.clone());
    for prime in (2..TRIAL_BOUND).filter(|&number| nt_funcs::is_prime64(number)) {
        if rest.bits() <= 64 {
            break;
        }
        let power;
        (power, rest) = big::remove_factor(&rest, &prime.into());
        if power > 0 {
            found.insert(prime.into(), power);
        }
    }
    let mut pending = vec![(rest, 1)];
    while let Some((number, power)) = pending.pop() {
        if let Some(small) = number.to_u64() {
            for (prime, own) in nt_funcs::factorize64(small) {
                *found.entry(prime.into()).or_default() += power * own as u64;
            }
        } else if let Some((root, exponent)) = as_power(&number) {
            pending.push((root, power * exponent));
        } else if is_prime(&number) {
            *found.entry(number).or_default() += power;
        } else if let Some(divisor) = (1..).find_map(|constant| rho(&number, constant)) {
            let (times, rest) = big::remove_factor(&number, &divisor);
            pending.extend([(divisor, power * times), (rest, power)]);
        }
    }
    found
}

/// A root and its exponent, for a number without small factors. The rho method cannot split a prime's power
/// sooner than it finds that prime.
fn as_power(n: &BigUint) -> Option<(BigUint, u64)> {
    let exponents = (2..=n.bits() / u64::from(TRIAL_BOUND.ilog2())).filter(|&number| nt_funcs::is_prime64(number));
    for exponent in exponents {
        let root = root_of(n, exponent);
        if big::power(&root, exponent) == *n {
            return Some((root, exponent));
        }
    }
    None
}

/// A root rounded down: Newton's method, from above. The root of the leading bits is a close start.
fn root_of(n: &BigUint, exponent: u64) -> BigUint {
    let half = n.bits() / exponent / 2;
    let mut root = match half {
        0 => BigUint::from(4_u8),
        _ => (root_of(&(n >> (half * exponent)), exponent) + 1_u8) << half,
    };
    loop {
        let lower = (big::divide(n, &big::power(&root, exponent - 1)).0 + &root * (exponent - 1)) / exponent;
        if lower >= root {
            return root;
        }
        root = lower;
    }
}

/// Residues modulo an odd number, as words, under Montgomery's product `a b / 2^(64 words)`. The rho method only
/// asks for common factors with the modulus, which that power of two does not change.
struct Residues {
    modulus: Vec<u64>,
    /// Minus the inverse of the modulus, modulo 2^64.
    inverse: u64,
    scratch: Vec<u64>,
}

impl Residues {
    fn new(n: &BigUint) -> Self {
        // The spare bits keep sums of a few residues within the words.
        let mut modulus = n.to_u64_digits();
        modulus.resize((n.bits() + 4).div_ceil(64) as usize, 0);
        let refine = |inverse: u64, _| inverse.wrapping_mul(2_u64.wrapping_sub(modulus[0].wrapping_mul(inverse)));
        Self { inverse: (0..6).fold(1, refine).wrapping_neg(), scratch: modulus.clone(), modulus }
    }

    /// Factors below four times the modulus give a product below twice the modulus.
    fn multiply(&mut self, a: &[u64], b: &[u64]) -> &[u64] {
        let (sum, size) = (&mut self.scratch, self.modulus.len());
        sum.fill(0);
        for &word in a {
            checkpoint(size);
            let multiple = word.wrapping_mul(b[0]).wrapping_add(sum[0]).wrapping_mul(self.inverse);
            let (mut carry, mut other_carry) = (0, 0);
            for place in 0..size {
                let mut low;
                (low, carry) = word.carrying_mul_add(b[place], sum[place], carry);
                (low, other_carry) = multiple.carrying_mul_add(self.modulus[place], low, other_carry);
                sum[place.saturating_sub(1)] = low;
            }
            sum[size - 1] = carry + other_carry;
        }
        sum
    }

    /// Replaces x by its square plus a constant.
    fn step(&mut self, x: &mut [u64], constant: u64) {
        let mut carry = constant;
        let square = self.multiply(x, x);
        for (word, own) in x.iter_mut().zip(square) {
            let overflows;
            (*word, overflows) = own.overflowing_add(carry);
            carry = overflows.into();
        }
    }
}

fn distance(a: &[u64], b: &[u64], result: &mut [u64]) {
    let (high, low) = if a.iter().rev().lt(b.iter().rev()) { (b, a) } else { (a, b) };
    let mut borrow = false;
    for ((word, high), low) in result.iter_mut().zip(high).zip(low) {
        (*word, borrow) = high.borrowing_sub(*low, borrow);
    }
}

fn common_factor(words: &[u64], n: &BigUint) -> BigUint {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    big::gcd(&BigUint::from_bytes_le(&bytes), n)
}

/// A proper divisor of an odd composite by Pollard's rho method in Brent's form, unless this constant is unlucky.
fn rho(n: &BigUint, constant: u64) -> Option<BigUint> {
    let mut residues = Residues::new(n);
    let mut hare = vec![0; residues.modulus.len()];
    hare[0] = 1;
    let (mut gap, mut gaps) = (hare.clone(), hare.clone());
    for doublings in 0..48 {
        let tortoise = hare.clone();
        (0..BATCH << doublings).for_each(|_| residues.step(&mut hare, constant));
        for _ in 0..1_u64 << doublings {
            let mut retraced = hare.clone();
            for _ in 0..BATCH {
                residues.step(&mut hare, constant);
                distance(&hare, &tortoise, &mut gap);
                let product = residues.multiply(&gaps, &gap);
                gaps.copy_from_slice(product);
            }
            if common_factor(&gaps, n).is_one() {
                continue;
            }
            // The batch may have caught every factor at once, so its steps are tried one by one.
            loop {
                residues.step(&mut retraced, constant);
                distance(&retraced, &tortoise, &mut gap);
                let divisor = common_factor(&gap, n);
                if !divisor.is_one() {
                    return (divisor != *n).then_some(divisor);
                }
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::testing::seeds;

    #[test]
    fn each_half_of_the_test_is_fooled_only_by_its_known_pseudoprimes() {
        let fooled = |test: fn(&BigUint) -> bool| {
            let odd = (101..20_000_u64).step_by(2);
            odd.filter(|&n| test(&n.into()) != nt_funcs::is_prime64(n)).collect::<Vec<_>>()
        };
        assert_eq!(fooled(is_strong_probable_prime), [2047, 3277, 4033, 4681, 8321, 15841]);
        assert_eq!(fooled(is_strong_lucas_probable_prime), [5459, 5777, 10877, 16109, 18971]);
    }

    #[test]
    fn large_mersenne_numbers_are_told_apart() {
        assert_eq!([1_277_u32, 1_279].map(|exponent| is_prime(&((BigUint::one() << exponent) - 1_u8))), [false, true]);
    }

    #[test]
    fn products_of_primes_are_taken_apart() {
        for mut rng in seeds(150) {
            let mut expected = BTreeMap::<BigUint, u64>::new();
            for _ in 0..rng.usize(..7) {
                let bits = rng.u32(2..28);
                let prime = (rng.u64(1..1 << bits)..).find(|&number| nt_funcs::is_prime64(number)).unwrap();
                *expected.entry(prime.into()).or_default() += rng.u64(1..4);
            }
            if rng.bool() {
                expected.insert((BigUint::one() << [61, 89, 127][rng.usize(..3)]) - 1_u8, rng.u64(1..4));
            }
            let n: BigUint = expected.iter().map(|(prime, &power)| big::power(prime, power)).product();
            assert_eq!(factors(&n), expected);
        }
    }
}
