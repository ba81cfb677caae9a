//! The numbers among the short games: fractions whose denominator is a power of two.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Bound, Neg, Sub};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use crate::budget::checkpoint;
use crate::model::{Side, Value, big};

/// The binary places of a number in one word.
const PLACES: u64 = 32;
/// Those of a number that [`Dyadic::to_small`] takes.
const SMALL_PLACES: u64 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Dyadic {
    /// The number times `2^PLACES`. It is never `i64::MIN`, so it can be negated.
    Word(i64),
    /// Never fits in `Word`.
    Wide(Arc<Wide>),
}

/// `numerator / 2^places`, in lowest terms.
#[derive(PartialEq, Eq, Hash)]
pub struct Wide {
    numerator: BigInt,
    places: u64,
}

impl Dyadic {
    pub const ZERO: Self = Self::Word(0);

    /// `numerator / 2^places`.
    pub fn new(numerator: BigInt, places: u64) -> Self {
        checkpoint(16 + (numerator.bits() / 64) as usize);
        let spare = numerator.trailing_zeros().unwrap_or(places).min(places);
        let (numerator, places) = (numerator >> spare, places - spare);
        let scaled =
            numerator.to_i64().zip(PLACES.checked_sub(places)).and_then(|(n, shift)| n.checked_mul(1 << shift));
        match scaled {
            Some(word) if word != i64::MIN => Self::Word(word),
            _ => Self::Wide(Arc::new(Wide { numerator, places })),
        }
    }

    /// The number that a value is, if that is dyadic.
    pub fn of(value: &Value) -> Option<Self> {
        if let Some(small) = value.as_int().and_then(|n| i16::try_from(n).ok()) {
            return Some(small.into());
        }
        let (numerator, denominator) = value.to_ratio()?.into_raw();
        let places = denominator.bits() - 1;
        (denominator.trailing_zeros() == Some(places)).then(|| Self::new(numerator, places))
    }

    /// The number of 256ths, if that is a small integer.
    #[inline]
    pub fn to_small(&self) -> Option<i64> {
        let Self::Word(word) = *self else { return None };
        (u64::from(word.trailing_zeros()) >= PLACES - SMALL_PLACES).then_some(word >> (PLACES - SMALL_PLACES))
    }

    #[inline]
    pub fn from_small(small: i32) -> Self {
        Self::Word(i64::from(small) << (PLACES - SMALL_PLACES))
    }

    /// The logarithm of its denominator.
    pub fn places(&self) -> u64 {
        match self {
            Self::Word(word) => PLACES.saturating_sub(word.trailing_zeros().into()),
            Self::Wide(wide) => wide.places,
        }
    }

    /// The number times `2^places`, where that is an integer.
    fn scaled(&self, places: u64) -> BigInt {
        checkpoint(16 + ((self.bits() + places) / 64) as usize);
        match self {
            Self::Word(word) => BigInt::from(word >> (PLACES - self.places())) << (places - self.places()),
            Self::Wide(wide) => &wide.numerator << (places - wide.places),
        }
    }

    pub fn bits(&self) -> u64 {
        if let Self::Wide(wide) = self { wide.numerator.bits().max(wide.places) } else { 64 }
    }

    /// One over its denominator.
    pub fn unit(&self) -> Self {
        Self::new(BigInt::one(), self.places())
    }

    pub fn times(&self, factor: &BigUint) -> Self {
        Self::new(big::product(&self.scaled(self.places()), &factor.clone().into()), self.places())
    }

    pub fn half(&self) -> Self {
        Self::new(self.scaled(self.places()), self.places() + 1)
    }

    /// The number as one side sees it, for whom more is then better.
    #[inline]
    pub fn seen_by(&self, side: Side) -> Self {
        if side == Side::One { self.clone() } else { -self }
    }

    /// It is infinite if the number is too large.
    pub fn approximate(&self) -> f64 {
        match self {
            Self::Word(word) => *word as f64 / (1_u64 << PLACES) as f64,
            Self::Wide(_) => self.to_ratio().to_f64().unwrap_or(f64::INFINITY),
        }
    }

    /// About how much of another number it is; 0 if that is 0.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let places = self.places().max(whole.places());
        let share = || BigRational::new_raw(self.scaled(places), whole.scaled(places)).to_f64();
        if *whole == Self::ZERO { 0.0 } else { share().unwrap_or_default() }
    }

    fn to_ratio(&self) -> BigRational {
        BigRational::new_raw(self.scaled(self.places()), BigInt::one() << self.places())
    }

    /// The option of one side in the canonical form. An integer has one only for the side that it favours.
    pub fn option(&self, side: Side) -> Option<Self> {
        (self.places() > 0 || self.seen_by(side) > Self::ZERO).then(|| self - &self.unit().seen_by(side))
    }

    /// An integer takes a day for each step from 0, and a fraction another for each halving.
    pub fn birthday(&self) -> BigInt {
        let whole = self.scaled(self.places()).magnitude() >> self.places();
        BigInt::from(whole) + self.places() + u8::from(self.places() > 0)
    }

    /// The number with the earliest birthday within some bounds, if there is any.
    pub fn simplest_between(low: Bound<&Self>, high: Bound<&Self>) -> Option<Self> {
        let places_of = |bound: Bound<&Self>| match bound {
            Bound::Included(number) | Bound::Excluded(number) => number.places(),
            Bound::Unbounded => 0,
        };
        // Between two different numbers there is one with a single place more.
        let places = places_of(low).max(places_of(high)) + 1;
        let inner = |bound: Bound<&Self>, step: i8| match bound {
            Bound::Included(number) => Some(number.scaled(places)),
            Bound::Excluded(number) => Some(number.scaled(places) + step),
            Bound::Unbounded => None,
        };
        let numerator = match (inner(low, 1), inner(high, -1)) {
            (Some(least), Some(most)) if least > most => return None,
            (Some(least), most) if least > BigInt::ZERO => simplest_positive(&least, most, places),
            (least, Some(most)) if most < BigInt::ZERO => -simplest_positive(&-most, least.map(Neg::neg), places),
            _ => BigInt::ZERO,
        };
        Some(Self::new(numerator, places))
    }

    #[cold]
    fn wide_sum(&self, other: &Self) -> Self {
        let places = self.places().max(other.places());
        Self::new(self.scaled(places) + other.scaled(places), places)
    }

    #[cold]
    fn wide_order(&self, other: &Self) -> Ordering {
        let places = self.places().max(other.places());
        self.scaled(places).cmp(&other.scaled(places))
    }
}

/// Of the numerators from `least` to `most`, that of the least integer, or else the one that ends in the most zeros.
fn simplest_positive(least: &BigInt, most: Option<BigInt>, places: u64) -> BigInt {
    let below: BigInt = least - 1;
    let integer: BigInt = ((&below >> places) + 1) << places;
    match most {
        Some(most) if most < integer => {
            let zeros = (&below ^ &most).bits() - 1;
            most >> zeros << zeros
        }
        _ => integer,
    }
}

impl Default for Dyadic {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i16> for Dyadic {
    fn from(integer: i16) -> Self {
        Self::Word(i64::from(integer) << PLACES)
    }
}

impl From<Dyadic> for Value {
    fn from(number: Dyadic) -> Self {
        match number {
            Dyadic::Word(word) if number.places() == 0 => Self::Int(word >> PLACES),
            _ => number.to_ratio().into(),
        }
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Value::from(self.clone()).fmt(f)
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn add(self, other: Self) -> Dyadic {
        if let (Dyadic::Word(a), Dyadic::Word(b)) = (self, other)
            && let Some(sum) = a.checked_add(*b).filter(|&sum| sum != i64::MIN)
        {
            return Dyadic::Word(sum);
        }
        self.wide_sum(other)
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn sub(self, other: Self) -> Dyadic {
        self.add(&other.neg())
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    #[inline]
    fn neg(self) -> Dyadic {
        match self {
            Dyadic::Word(word) => Dyadic::Word(-word),
            Dyadic::Wide(wide) => Dyadic::new(-&wide.numerator, wide.places),
        }
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Self::Word(a), Self::Word(b)) = (self, other) { a.cmp(b) } else { self.wide_order(other) }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
