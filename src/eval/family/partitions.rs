//! The ways to write a number as a sum of positive integers, in lexicographic order.

use std::sync::OnceLock;

use num_bigint::BigUint;
use num_traits::One;

use super::family;
use super::indexed::{Indexed, Odometer};
use crate::budget::make_room;
use crate::eval::ops::check_bits;
use crate::eval::{Machine, Result};
use crate::model::Value;

/// Up to here the table of partition numbers takes a few milliseconds.
const QUICK_TOTAL: usize = 2_000;

pub fn integer_partitions(total: usize) -> Value {
    family(Indexed(Partitions { total, numbers: OnceLock::new() }))
}

pub fn compositions(total: usize) -> Value {
    family(Indexed(Compositions(total)))
}

/// A partition is told by each of its parts, rising, followed by how often it occurs.
struct Partitions {
    total: usize,
    numbers: OnceLock<Vec<BigUint>>,
}

impl Partitions {
    /// p(0) to p(total), by Euler's pentagonal number theorem.
    fn numbers(&self, machine: &mut Machine) -> Result<&[BigUint]> {
        if let Some(numbers) = self.numbers.get() {
            return Ok(numbers);
        }
        // p(n) has under 4 sqrt(n) bits.
        make_room(self.total, size_of::<BigUint>() + self.total.isqrt() / 3);
        let mut numbers = vec![BigUint::one()];
        for n in 1..=self.total {
            let mut sums = [BigUint::ZERO, BigUint::ZERO];
            for k in (1..).take_while(|k| k * (3 * k - 1) / 2 <= n) {
                machine.meter.spend(1 + (numbers[n - 1].bits() / 512) as usize)?;
                for pentagonal in [k * (3 * k - 1) / 2, k * (3 * k + 1) / 2].into_iter().filter(|&step| step <= n) {
                    sums[k % 2] += &numbers[n - pentagonal];
                }
            }
            let [taken, added] = sums;
            numbers.push(added - taken);
        }
        Ok(self.numbers.get_or_init(|| numbers))
    }
}

fn add_parts(places: &mut Vec<usize>, part: usize, times: usize) {
    match places.as_mut_slice() {
        _ if times == 0 => {}
        [.., last, earlier] if *last == part => *earlier += times,
        _ => places.extend([part, times]),
    }
}

fn remove_last_part(places: &mut Vec<usize>) -> Option<usize> {
    let [.., part, times] = places.as_mut_slice() else { return None };
    let part = *part;
    *times -= 1;
    if *times == 0 {
        places.truncate(places.len() - 2);
    }
    Some(part)
}

impl Odometer for Partitions {
    fn recipe(&self) -> Value {
        Value::pair("integer_partitions", self.total)
    }

    fn size(&self, machine: &mut Machine) -> Result<BigUint> {
        Ok(self.numbers(machine)?[self.total].clone())
    }

    fn is_quick(&self) -> bool {
        self.total <= QUICK_TOTAL
    }

    fn first(&self) -> Option<Vec<usize>> {
        Some(if self.total == 0 { Vec::new() } else { vec![1, self.total] })
    }

    fn unrank(&self, machine: &mut Machine, mut index: BigUint) -> Result<Vec<usize>> {
        // `ways[m]` counts the partitions of m with no part below `least`.
        let mut ways = self.numbers(machine)?.to_vec();
        let (mut places, mut left, mut least) = (Vec::new(), self.total, 1);
        while left > 0 {
            if index < ways[left - least] {
                add_parts(&mut places, least, 1);
                left -= least;
                continue;
            }
            index -= &ways[left - least];
            machine.meter.spend(left)?;
            for sum in (least..=left).rev() {
                let (below, from_here) = ways.split_at_mut(sum);
                from_here[0] -= &below[sum - least];
            }
            least += 1;
        }
        Ok(places)
    }

    /// The last part but one grows by 1, and is repeated as often as leaves room for a last part no smaller.
    fn advance(&self, places: &mut Vec<usize>) -> bool {
        let (Some(last), Some(before)) = (remove_last_part(places), remove_last_part(places)) else { return false };
        let (part, left) = (before + 1, before + last);
        let times = left / part - 1;
        add_parts(places, part, times);
        add_parts(places, left - part * times, 1);
        true
    }

    fn member(&self, places: &[usize]) -> Value {
        Value::Multiset(places.iter().map(|&number| number.into()).collect())
    }
}

/// A composition is told by its parts.
struct Compositions(usize);

impl Odometer for Compositions {
    fn recipe(&self) -> Value {
        Value::pair("compositions", self.0)
    }

    fn size(&self, _: &mut Machine) -> Result<BigUint> {
        check_bits(self.0 as f64).map(|()| BigUint::one() << self.0.saturating_sub(1))
    }

    fn first(&self) -> Option<Vec<usize>> {
        make_room(self.0, size_of::<usize>());
        Some(vec![1; self.0])
    }

    /// The bits of the index stand for the gaps in a row of ones, from the left. A 1 joins, and a 0 parts.
    fn unrank(&self, machine: &mut Machine, index: BigUint) -> Result<Vec<usize>> {
        let mut parts = Vec::new();
        for gap in (0..self.0 as u64).rev() {
            machine.tick()?;
            match parts.last_mut() {
                Some(part) if index.bit(gap) => *part += 1,
                _ => parts.push(1),
            }
        }
        Ok(parts)
    }

    fn advance(&self, parts: &mut Vec<usize>) -> bool {
        let [.., before, last] = parts.as_mut_slice() else { return false };
        *before += 1;
        let ones = *last - 1;
        parts.pop();
        parts.resize(parts.len() + ones, 1);
        true
    }

    fn member(&self, parts: &[usize]) -> Value {
        Value::tuple(parts.iter().copied())
    }
}
