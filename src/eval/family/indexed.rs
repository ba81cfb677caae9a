//! Families that can start at any index, by unranking. Each is in lexicographic order.
//!
//! A pool is the sorted members of a set.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use super::{Family, Visit, family};
use crate::budget::sort_by;
use crate::eval::convert::FromValue;
use crate::eval::ops::{binary, binomial, check_bits, factorial};
use crate::eval::{Flow, Machine, Result};
use crate::model::{Seq, Value, big};
use crate::syntax::ast::Operator;

/// The subsets of one size, or all of them.
pub fn subsets(pool: Seq, size: Option<usize>) -> Value {
    match size {
        Some(size) => family(Indexed(Choices { span: pool.len(), pool, size, repeats: false })),
        None => family(Indexed(AllSubsets(pool))),
    }
}

pub fn multisets(pool: Seq, size: usize) -> Value {
    family(Indexed(Choices { span: (pool.len() + size).saturating_sub(1), pool, size, repeats: true }))
}

pub fn product(pools: Vec<Seq>) -> Value {
    family(Indexed(Product(pools)))
}

pub fn orderings(mut members: Vec<Value>) -> Value {
    sort_by(&mut members, Value::cmp);
    family(Indexed(Orderings(members)))
}

/// A family whose members are told by runs of small numbers, such as indices into sorted pools.
pub(super) trait Odometer: Send + Sync + 'static {
    fn recipe(&self) -> Value;

    fn size(&self, machine: &mut Machine) -> Result<BigUint>;
    fn first(&self) -> Option<Vec<usize>>;
    /// The member with an index below the size.
    fn unrank(&self, machine: &mut Machine, index: BigUint) -> Result<Vec<usize>>;
    fn advance(&self, places: &mut Vec<usize>) -> bool;
    fn member(&self, places: &[usize]) -> Value;

    /// Whether the size and a start at any index take only a moment.
    fn is_quick(&self) -> bool {
        true
    }
}

pub(super) struct Indexed<T>(pub T);

impl<T: Odometer> Family for Indexed<T> {
    fn recipe(&self) -> Value {
        self.0.recipe()
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        self.walk_from(machine, &BigUint::ZERO, visit)
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        self.0.size(machine)
    }

    fn is_indexed(&self) -> bool {
        self.0.is_quick()
    }

    fn walk_from(&self, machine: &mut Machine, start: &BigUint, visit: &mut Visit<'_>) -> Result<Flow> {
        let first = match start.to_u8() {
            Some(0) => self.0.first(),
            _ if *start < self.0.size(machine)? => Some(self.0.unrank(machine, start.clone())?),
            _ => None,
        };
        let Some(mut places) = first else { return Ok(Flow::Next) };
        loop {
            machine.meter.spend(1 + places.len() / 8)?;
            let flow = visit(machine, self.0.member(&places))?;
            if flow == Flow::Stop || !self.0.advance(&mut places) {
                return Ok(flow);
            }
        }
    }
}

fn choose(machine: &mut Machine, n: usize, k: usize) -> Result<BigUint> {
    Ok(binomial(machine, n.into(), k.into())?.into_parts().1)
}

/// The `size`-subsets of `0..span`. A multiset is one of them with `i` taken off its `i`th index.
struct Choices {
    pool: Seq,
    size: usize,
    span: usize,
    repeats: bool,
}

impl Odometer for Choices {
    fn recipe(&self) -> Value {
        Value::tuple([
            if self.repeats { "multisets" } else { "subsets" }.into(),
            Value::Set(self.pool.clone()),
            self.size.into(),
        ])
    }

    fn size(&self, machine: &mut Machine) -> Result<BigUint> {
        choose(machine, self.span, self.size)
    }

    fn first(&self) -> Option<Vec<usize>> {
        (self.size <= self.span).then(|| (0..self.size).collect())
    }

    fn unrank(&self, machine: &mut Machine, index: BigUint) -> Result<Vec<usize>> {
        // Counted from the end, the index is a sum of binomials: the combinatorial number system.
        let mut rest = self.size(machine)? - 1_u8 - index;
        let (mut places, mut high) = (Vec::new(), self.span);
        for k in (1..=self.size).rev() {
            let mut low = k - 1;
            while high - low > 1 {
                let middle = low.midpoint(high);
                if choose(machine, middle, k)? <= rest { low = middle } else { high = middle }
            }
            rest -= choose(machine, low, k)?;
            places.push(self.span - 1 - low);
            high = low;
        }
        Ok(places)
    }

    fn advance(&self, places: &mut Vec<usize>) -> bool {
        let Some(at) = (0..self.size).rfind(|&at| places[at] < self.span - self.size + at) else { return false };
        let next = places[at] + 1;
        places[at..].iter_mut().zip(next..).for_each(|(place, value)| *place = value);
        true
    }

    fn member(&self, places: &[usize]) -> Value {
        if !self.repeats {
            return Value::sorted_set(places.iter().map(|&place| self.pool[place].clone()).collect());
        }
        let (mut entries, mut before) = (Vec::with_capacity(2 * self.size.min(self.pool.len())), 0);
        for run in places.chunk_by(|a, b| a + 1 == *b) {
            entries.extend([self.pool[run[0] - before].clone(), run.len().into()]);
            before += run.len();
        }
        Value::Multiset(entries.into())
    }
}

struct AllSubsets(Seq);

impl Odometer for AllSubsets {
    fn recipe(&self) -> Value {
        Value::pair("subsets", Value::Set(self.0.clone()))
    }

    fn size(&self, _: &mut Machine) -> Result<BigUint> {
        check_bits(self.0.len() as f64).map(|()| BigUint::one() << self.0.len())
    }

    fn first(&self) -> Option<Vec<usize>> {
        Some(Vec::new())
    }

    fn unrank(&self, machine: &mut Machine, mut index: BigUint) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        for place in 0..self.0.len() {
            machine.meter.spend(self.0.len() / 64 + 1)?;
            let starting_here = BigUint::one() << (self.0.len() - 1 - place);
            if index > starting_here {
                index -= starting_here;
            } else if index > BigUint::ZERO {
                index -= 1_u8;
                places.push(place);
            }
        }
        Ok(places)
    }

    fn advance(&self, places: &mut Vec<usize>) -> bool {
        let next = places.last().map_or(0, |last| last + 1);
        if next < self.0.len() {
            places.push(next);
            return true;
        }
        places.pop();
        places.last_mut().map(|last| *last += 1).is_some()
    }

    fn member(&self, places: &[usize]) -> Value {
        Value::sorted_set(places.iter().map(|&place| self.0[place].clone()).collect())
    }
}

struct Product(Vec<Seq>);

impl Odometer for Product {
    fn recipe(&self) -> Value {
        Value::pair("cartesian", Value::list(self.0.iter().cloned().map(Value::Set)))
    }

    fn size(&self, machine: &mut Machine) -> Result<BigUint> {
        let bits: f64 = self.0.iter().map(|pool| (pool.len().max(1) as f64).log2()).sum();
        check_bits(bits)?;
        machine.meter.spend(self.0.len())?;
        let runs = self.0.chunk_by(|a, b| a.len() == b.len());
        let powers = runs.map(|run| big::power(&run[0].len().into(), run.len() as u64));
        Ok(powers.fold(BigUint::one(), |size, power| big::multiply(&size, &power)))
    }

    fn first(&self) -> Option<Vec<usize>> {
        self.0.iter().map(|pool| (!pool.is_empty()).then_some(0)).collect()
    }

    fn unrank(&self, machine: &mut Machine, mut index: BigUint) -> Result<Vec<usize>> {
        let mut places = vec![0; self.0.len()];
        for (place, pool) in places.iter_mut().zip(&self.0).rev() {
            machine.meter.spend(index.bits() as usize / 64 + 1)?;
            let (rest, digit) = index.div_rem(&pool.len().into());
            (index, *place) = (rest, digit.to_usize().unwrap_or_default());
        }
        Ok(places)
    }

    fn advance(&self, places: &mut Vec<usize>) -> bool {
        places.iter_mut().zip(&self.0).rev().any(|(place, pool)| {
            *place = (*place + 1) % pool.len();
            *place > 0
        })
    }

    fn member(&self, places: &[usize]) -> Value {
        Value::tuple(places.iter().zip(&self.0).map(|(&place, pool)| pool[place].clone()))
    }
}

/// The distinct orderings of sorted members, some of which may be equal.
struct Orderings(Vec<Value>);

impl Orderings {
    /// Each run of equal members: its first index and its length.
    fn runs(&self) -> Vec<(usize, usize)> {
        let lengths = self.0.chunk_by(|a, b| a == b).map(<[Value]>::len);
        lengths.scan(0, |start, length| Some((std::mem::replace(start, *start + length), length))).collect()
    }
}

impl Odometer for Orderings {
    fn recipe(&self) -> Value {
        Value::pair("permutations", self.0.clone())
    }

    fn size(&self, machine: &mut Machine) -> Result<BigUint> {
        let mut size = factorial(machine, &self.0.len().into())?;
        for (_, length) in self.runs().into_iter().filter(|&(_, length)| length > 1) {
            let repeats = factorial(machine, &length.into())?;
            size = binary(machine, Operator::FloorDivide, &size, &repeats)?;
        }
        BigUint::from_value(machine, size)
    }

    fn first(&self) -> Option<Vec<usize>> {
        Some(self.runs().into_iter().flat_map(|(start, length)| std::iter::repeat_n(start, length)).collect())
    }

    fn unrank(&self, machine: &mut Machine, mut index: BigUint) -> Result<Vec<usize>> {
        let (mut runs, mut size, mut places) = (self.runs(), self.size(machine)?, Vec::new());
        for left in (1..=self.0.len()).rev() {
            for (start, length) in runs.iter_mut().filter(|(_, length)| *length > 0) {
                machine.meter.spend(size.bits() as usize / 64 + 1)?;
                let starting_so = &size * *length / left;
                if index < starting_so {
                    (size, *length) = (starting_so, *length - 1);
                    places.push(*start);
                    break;
                }
                index -= starting_so;
            }
        }
        Ok(places)
    }

    fn advance(&self, places: &mut Vec<usize>) -> bool {
        let Some(pivot) = places.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
        let successor = places.iter().rposition(|&place| place > places[pivot]).unwrap_or(pivot);
        places.swap(pivot, successor);
        places[pivot + 1..].reverse();
        true
    }

    fn member(&self, places: &[usize]) -> Value {
        Value::tuple(places.iter().map(|&place| self.0[place].clone()))
    }
}
