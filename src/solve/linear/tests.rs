use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::{determinant, primes, rank, rank_modulo};

type Matrix = Vec<Vec<BigInt>>;

fn random_matrix(rng: &mut Rng, height: usize, width: usize) -> Matrix {
    let (bound, zeros) = (1_i128 << rng.choice([1, 4, 62, 100]).unwrap(), rng.u8(..4));
    let mut entry = || BigInt::from(if rng.u8(..4) < zeros { 0 } else { rng.i128(-bound..=bound) });
    (0..height).map(|_| (0..width).map(|_| entry()).collect()).collect()
}

/// A product of two matrices, so that its rank is often low.
fn low_rank_matrix(rng: &mut Rng, height: usize, width: usize) -> Matrix {
    let inner = rng.usize(..=height + 1);
    let (rows, columns) = (random_matrix(rng, height, inner), random_matrix(rng, width, inner));
    let dot = |a: &[BigInt], b: &[BigInt]| a.iter().zip(b).map(|(a, b)| a * b).sum();
    rows.iter().map(|row| columns.iter().map(|column| dot(row, column)).collect()).collect()
}

/// By expansion along the first row.
fn expanded(rows: &[Vec<BigInt>], columns: &[usize]) -> BigInt {
    let Some((first, rest)) = rows.split_first() else { return BigInt::one() };
    let term = |index: usize| {
        let minor = expanded(rest, &[&columns[..index], &columns[index + 1..]].concat());
        &first[columns[index]] * if index.is_multiple_of(2) { minor } else { -minor }
    };
    (0..columns.len()).map(term).sum()
}

/// By elimination as it is taught, with fractions. Under a modulus, a fraction is 0 if its numerator is.
fn plain_rank(rows: &Matrix, modulus: Option<&BigInt>) -> usize {
    let is_zero =
        |entry: &BigRational| modulus.map_or(entry.is_zero(), |modulus| entry.numer().is_multiple_of(modulus));
    let mut rows: Vec<Vec<BigRational>> =
        rows.iter().map(|row| row.iter().cloned().map(Into::into).collect()).collect();
    let mut rank = 0;
    while let Some(pivot_row) = rows.pop() {
        let Some(column) = pivot_row.iter().position(|entry| !is_zero(entry)) else { continue };
        rank += 1;
        for row in &mut rows {
            let factor = &row[column] / &pivot_row[column];
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= &factor * above);
        }
    }
    rank
}

#[test]
fn determinants_agree_with_the_expansion() {
    for mut rng in (0..150).map(Rng::with_seed) {
        let size = rng.usize(..=8);
        let rows = if rng.bool() { random_matrix(&mut rng, size, size) } else { low_rank_matrix(&mut rng, size, size) };
        assert_eq!(determinant(&rows), expanded(&rows, &(0..size).collect::<Vec<_>>()), "{rows:?}");
    }
}

#[test]
fn ranks_agree_with_plain_elimination() {
    let moduli = [2, 3, (1 << 61) - 1, u128::from(u64::MAX) - 58, (1 << 89) - 1].map(BigUint::from);
    for mut rng in (0..120).map(Rng::with_seed) {
        let (height, width) = (rng.usize(..=10), rng.usize(..=10));
        let rows = low_rank_matrix(&mut rng, height, width);
        assert_eq!(rank(&rows), plain_rank(&rows, None), "{rows:?}");
        let prime = rng.choice(&moduli).unwrap();
        assert_eq!(rank_modulo(&rows, prime), plain_rank(&rows, Some(&prime.clone().into())), "{prime} {rows:?}");
    }
}

#[test]
fn a_multiple_of_the_first_primes_is_not_taken_for_zero() {
    let unlucky: BigInt = primes().take(3).map(BigInt::from).product();
    let entry = |row, column| match (row, column) {
        (0, 0) => unlucky.clone(),
        _ => u8::from(row == column).into(),
    };
    let rows: Matrix = (0..9).map(|row| (0..9).map(|column| entry(row, column)).collect()).collect();
    assert_eq!((rank(&rows), determinant(&rows)), (9, unlucky));
}

#[test]
fn long_sums_of_large_residues_do_not_overflow() {
    // J - I has the determinant (-1)^(n-1) (n - 1), and its elimination is full of residues near the prime.
    let rows: Matrix = (0..300).map(|row| (0..300).map(|column| u8::from(row != column).into()).collect()).collect();
    assert_eq!(determinant(&rows), BigInt::from(-299));
    assert_eq!(rank_modulo(&rows, &(u64::MAX - 58).into()), 300);
    assert_eq!(rank_modulo(&rows, &13_u8.into()), 299);
}
