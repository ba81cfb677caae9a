//! Exact determinants and ranks of integer matrices, whose rows all have one length.
//!
//! The work is done modulo primes that fit in a word, with as many primes as Hadamard's bound asks for. So each
//! result is proved, and none rests on luck.

mod echelon;
#[cfg(test)]
mod tests;

use num_bigint::{BigInt, BigUint};
use num_prime::nt_funcs::is_prime64;
use num_traits::{One, ToPrimitive, Zero};

use crate::budget::checkpoint;
use crate::model::big;
use echelon::{Echelon, Field};

/// Each prime has more bits than this.
const PRIME_BITS: u64 = 59;
/// Up to here it is quicker to eliminate with the integers themselves, however large they are.
const FEW_ROWS: usize = 6;

/// Below 2^60, so that 256 products can be added up before one is reduced.
fn primes() -> impl Iterator<Item = u64> {
    (1..1_u64 << PRIME_BITS).rev().map(|half| 2 * half + 1).filter(|&odd| is_prime64(odd))
}

/// Every minor with so many rows is below 2 to this power in size, since it is at most the product of their lengths.
pub fn bits_of_minors(rows: &[Vec<BigInt>], size: usize) -> u64 {
    let squared_length = |row: &Vec<BigInt>| {
        row.iter().map(|entry| big::multiply(entry.magnitude(), entry.magnitude())).sum::<BigUint>()
    };
    let mut bits: Vec<u64> = rows.iter().map(|row| squared_length(row).bits()).collect();
    bits.sort_unstable();
    bits.iter().rev().take(size).sum::<u64>().div_ceil(2)
}

/// The matrix is square.
pub fn determinant(rows: &[Vec<BigInt>]) -> BigInt {
    if rows.len() <= FEW_ROWS {
        let (rank, last_pivot) = eliminate(rows.to_vec(), None);
        return if rank == rows.len() { last_pivot } else { BigInt::ZERO };
    }
    let (mut residue, mut modulus) = (BigUint::ZERO, BigUint::one());
    // One more bit tells the sign.
    for prime in primes().take((bits_of_minors(rows, rows.len()) + 1).div_ceil(PRIME_BITS) as usize) {
        checkpoint(modulus.bits() as usize / 8);
        let field = Field(prime);
        let missing = field.minus(Echelon::of(rows, field).determinant(), field.of_size(&residue));
        residue += &modulus * field.times(missing, field.inverse(field.of_size(&modulus)));
        modulus *= prime;
    }
    if &residue * 2_u8 > modulus { -BigInt::from(modulus - residue) } else { residue.into() }
}

/// The rank over the rationals.
///
/// A prime can only lower it. If it is at most r modulo primes whose product passes the bound on the minors with
/// r + 1 rows, then that product divides all of those, and so they are zero.
pub fn rank(rows: &[Vec<BigInt>]) -> usize {
    let most = rows.len().min(rows.first().map_or(0, Vec::len));
    if most <= FEW_ROWS {
        return eliminate(rows.to_vec(), None).0;
    }
    let (mut rank, mut needed_bits) = (0, None);
    for (used, prime) in (1..).zip(primes()) {
        let found = Echelon::of(rows, Field(prime)).rank();
        if found > rank {
            (rank, needed_bits) = (found, None);
        }
        if rank == most || used * PRIME_BITS >= *needed_bits.get_or_insert_with(|| bits_of_minors(rows, rank + 1)) {
            break;
        }
    }
    rank
}

pub fn rank_modulo(rows: &[Vec<BigInt>], prime: &BigUint) -> usize {
    if let Some(small) = prime.to_u64() {
        return Echelon::of(rows, Field(small)).rank();
    }
    let prime = BigInt::from(prime.clone());
    let residues = |row: &Vec<BigInt>| row.iter().map(|entry| big::divide_floor(entry, &prime).1).collect();
    eliminate(rows.iter().map(residues).collect(), Some(&prime)).0
}

/// Elimination without fractions, after Bareiss (1968). It gives the rank, and the last pivot with the sign of the
/// exchanges. Over the integers each step divides exactly by the pivot before, so the last one is a minor.
fn eliminate(mut rows: Vec<Vec<BigInt>>, modulus: Option<&BigInt>) -> (usize, BigInt) {
    let (mut rank, mut previous, mut is_negated) = (0, BigInt::one(), false);
    for column in 0..rows.first().map_or(0, Vec::len) {
        checkpoint(rows.len());
        let Some(found) = (rank..rows.len()).find(|&row| !rows[row][column].is_zero()) else { continue };
        rows.swap(rank, found);
        is_negated ^= found != rank;
        rank += 1;
        let (done, below) = rows.split_at_mut(rank);
        let pivot_row = &done[rank - 1];
        for row in below {
            for place in column + 1..row.len() {
                let crossed =
                    big::product(&row[place], &pivot_row[column]) - big::product(&row[column], &pivot_row[place]);
                row[place] = match modulus {
                    Some(modulus) => big::divide_floor(&crossed, modulus).1,
                    None => big::divide_floor(&crossed, &previous).0,
                };
            }
        }
        previous = pivot_row[column].clone();
    }
    (rank, if is_negated { -previous } else { previous })
}
