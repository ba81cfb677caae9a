//! Gaussian elimination modulo a prime that fits in a word.
//!
//! Rows are taken one at a time, and each entry is found as one scalar product. So there is one reduction for each
//! entry, and not one for each multiplication.

use num_bigint::{BigInt, BigUint};
use num_modular::ModularUnaryOps;
use num_traits::Signed;

use crate::budget::{checkpoint, make_room};

/// The residues modulo this prime.
#[derive(Clone, Copy)]
pub struct Field(pub u64);

impl Field {
    fn reduced(self, number: u128) -> u64 {
        (number % u128::from(self.0)) as u64
    }

    pub fn of_size(self, number: &BigUint) -> u64 {
        number.iter_u64_digits().rev().fold(0, |high, word| self.reduced(u128::from(high) << 64 | u128::from(word)))
    }

    fn of(self, number: &BigInt) -> u64 {
        let size = self.of_size(number.magnitude());
        if number.is_negative() { self.minus(0, size) } else { size }
    }

    pub fn minus(self, a: u64, b: u64) -> u64 {
        if a >= b { a - b } else { self.0 - (b - a) }
    }

    pub fn times(self, a: u64, b: u64) -> u64 {
        self.reduced(u128::from(a) * u128::from(b))
    }

    pub fn inverse(self, unit: u64) -> u64 {
        unit.invm(&self.0).expect("a residue other than 0 has an inverse")
    }

    /// How many products can be added to a residue without overflow.
    fn batch(self) -> usize {
        1 << (2 * self.0.leading_zeros()).min(16)
    }

    fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        let mut total = 0;
        for (a, b) in a.chunks(self.batch()).zip(b.chunks(self.batch())) {
            let products = a.iter().zip(b).map(|(&a, &b)| u128::from(a) * u128::from(b));
            total = self.reduced(u128::from(total) + products.sum::<u128>());
        }
        total
    }
}

/// A basis of the rows so far. Each of its rows has a 1 in its pivot column, and 0 in the earlier ones.
pub struct Echelon {
    field: Field,
    /// The pivot columns in their order, and then the others.
    columns: Vec<Column>,
    rank: usize,
    /// The product of the pivots, with the sign of the order of the columns.
    product: u64,
}

struct Column {
    place: usize,
    /// Its entries in the rows of the basis, up to the one whose pivot it is.
    entries: Vec<u64>,
}

impl Echelon {
    pub fn of(rows: &[Vec<BigInt>], field: Field) -> Self {
        let width = rows.first().map_or(0, Vec::len);
        let height = rows.len().min(width);
        make_room(width, size_of::<Column>() + height * size_of::<u64>());
        let columns = (0..width).map(|place| Column { place, entries: Vec::with_capacity(height) }).collect();
        let mut echelon = Self { field, columns, rank: 0, product: 1 };
        for row in rows {
            if echelon.rank < width {
                echelon.add(row);
            }
        }
        echelon
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The matrix was square.
    pub fn determinant(&self) -> u64 {
        if self.rank == self.columns.len() { self.product } else { 0 }
    }

    fn add(&mut self, row: &[BigInt]) {
        let (field, rank) = (self.field, self.rank);
        // In a pivot column, what is left of the row is the multiple of that basis row to take off.
        let mut left: Vec<u64> = Vec::with_capacity(row.len());
        for Column { place, entries } in &self.columns {
            checkpoint(4 + entries.len() / 4 + row[*place].bits() as usize / 16);
            left.push(field.minus(field.of(&row[*place]), field.dot(&left[..entries.len()], entries)));
        }
        let Some(pivot) = (rank..left.len()).find(|&index| left[index] != 0) else { return };
        if pivot != rank {
            self.columns.swap(rank, pivot);
            left.swap(rank, pivot);
            self.product = field.minus(0, self.product);
        }
        self.product = field.times(self.product, left[rank]);
        let inverse = field.inverse(left[rank]);
        self.rank += 1;
        for (column, &entry) in self.columns.iter_mut().zip(&left).skip(self.rank) {
            column.entries.push(field.times(entry, inverse));
        }
    }
}
