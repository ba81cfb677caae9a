//! The generator behind the seeded functions. A published seed must always give the same result, so nothing here
//! may change what is drawn. `docs/chance.md` states every step.

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use sha2::{Digest, Sha256};

use crate::budget::{before_growth, checkpoint, make_room, sort};
use crate::model::big;

const WORDS_IN_A_BLOCK: usize = 4;

/// SHA-256 in counter mode.
pub struct Generator {
    key: [u8; 32],
    block: [u8; 32],
    words_taken: u64,
}

impl Generator {
    pub fn new(seed: &str) -> Self {
        Self { key: Sha256::digest(seed).into(), block: [0; 32], words_taken: 0 }
    }

    fn word(&mut self) -> u64 {
        let (counter, place) =
            (self.words_taken / WORDS_IN_A_BLOCK as u64, self.words_taken as usize % WORDS_IN_A_BLOCK);
        if place == 0 {
            checkpoint(64);
            self.block = Sha256::new().chain_update(self.key).chain_update(counter.to_be_bytes()).finalize().into();
        }
        self.words_taken += 1;
        u64::from_be_bytes(self.block.as_chunks().0[place])
    }

    /// Each number below a positive bound is as likely.
    fn below(&mut self, bound: u64) -> u64 {
        let Some(mask) = u64::MAX.checked_shr((bound - 1).leading_zeros()) else { return 0 };
        loop {
            let drawn = self.word() & mask;
            if drawn < bound {
                return drawn;
            }
        }
    }

    /// The same for a bound of any size. The first word is the most significant.
    fn below_any(&mut self, bound: &BigUint) -> BigUint {
        if let Some(small) = bound.to_u64() {
            return self.below(small).into();
        }
        let bits = (bound - 1_u8).bits();
        let mask = (BigUint::from(1_u8) << bits) - 1_u8;
        loop {
            let bytes: Vec<u8> = (0..bits.div_ceil(64)).flat_map(|_| self.word().to_be_bytes()).collect();
            let drawn = BigUint::from_bytes_be(&bytes) & &mask;
            if drawn < *bound {
                return drawn;
            }
        }
    }

    /// The shuffle of Fisher and Yates, from the front.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len() {
            let offset = self.below((items.len() - place) as u64);
            items.swap(place, place + offset as usize);
        }
    }

    /// The first `count` numbers of the shuffled `0..bound`. Only the places that change are stored.
    pub fn distinct_below(&mut self, bound: &BigUint, count: usize) -> Vec<BigUint> {
        make_room(count, 6 * (size_of::<BigUint>() + (bound.bits() / 8) as usize));
        let (mut moved, mut drawn) = (HashMap::<BigUint, BigUint>::new(), Vec::with_capacity(count));
        for place in (0..count).map(BigUint::from) {
            let other = &place + self.below_any(&(bound - &place));
            let own = moved.remove(&place).unwrap_or_else(|| place.clone());
            drawn.push(if other == place { own } else { moved.insert(other.clone(), own).unwrap_or(other) });
        }
        drawn
    }
}

/// So many different subsets of `0..vertices` of one size. There must be enough.
pub fn subsets(generator: &mut Generator, vertices: u32, count: usize, size: usize) -> Vec<Vec<u32>> {
    make_room(count, 2 * size_of::<Vec<u32>>() + size * size_of::<u32>());
    let mut found = HashSet::new();
    while found.len() < count {
        checkpoint(16);
        let drawn = generator.distinct_below(&vertices.into(), size);
        let mut subset: Vec<u32> = drawn.iter().filter_map(ToPrimitive::to_u32).collect();
        sort(&mut subset);
        found.insert(subset);
    }
    found.into_iter().collect()
}

/// Each pair of vertices, with some chance. The gaps between the chosen pairs are drawn, as Batagelj and Brandes
/// (2005) proposed, so the time follows the number of edges and not that of pairs.
pub fn pairs(generator: &mut Generator, vertices: u32, chance: &BigRational) -> Vec<Vec<u32>> {
    let mut edges = Vec::new();
    if chance.is_zero() || vertices < 2 {
        return edges;
    }
    let (powers, vertices) = (powers_of_a_miss(chance), u64::from(vertices));
    let (mut low, mut high) = (0, 0_u64);
    loop {
        high = high.saturating_add(gap(generator.word(), &powers)).saturating_add(1);
        while high >= vertices {
            checkpoint(1);
            low += 1;
            if low + 1 == vertices {
                return edges;
            }
            high = high - vertices + low + 1;
        }
        before_growth(edges.len(), edges.capacity(), 2 * size_of::<Vec<u32>>());
        edges.push(vec![low as u32, high as u32]);
    }
}

/// The product of two fractions with 64 binary places, rounded down.
fn times(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}

/// q, q^2, q^4 and so on to 64 binary places, for q = 1 - chance, until one is 0.
fn powers_of_a_miss(chance: &BigRational) -> Vec<u64> {
    let (above, below) = (chance.numer().magnitude(), chance.denom().magnitude());
    let miss = big::divide(&((below - above) << 64), below).0.to_u64().unwrap_or(u64::MAX);
    let powers = std::iter::successors(Some(miss), |&power| Some(times(power, power)));
    powers.take_while(|&power| power > 0).take(u64::BITS as usize).collect()
}

/// The greatest g for which q^g is above the word, bit by bit. It is at least g with the chance q^g.
fn gap(word: u64, powers: &[u64]) -> u64 {
    let (mut gap, mut reached) = (0, u64::MAX);
    for (bit, &power) in powers.iter().enumerate().rev() {
        if times(reached, power) > word {
            reached = times(reached, power);
            gap |= 1 << bit;
        }
    }
    gap
}
