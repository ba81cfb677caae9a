//! The values of short partizan games, as canonical forms. Left is [`Side::One`].
//!
//! The theory is Conway's. A value is held as its left stop plus a [`Shape`], whose left stop is 0. This is exact by
//! the number translation theorem: adding a number to a game that is no number adds it to each option, and keeps the
//! form canonical. So all the translates of a game share one shape, and adding a number costs nothing.
//!
//! A [`Calculator`] compares, adds and simplifies values.

mod arithmetic;
mod birthday;
mod calculator;
mod comparison;
mod dyadic;
mod node;
mod notation;
mod object;
mod print;
mod shape;
mod simplify;
mod stored;
#[cfg(test)]
mod tests;
mod thermograph;

use std::borrow::Cow;

pub use calculator::Calculator;
pub use dyadic::Dyadic;
pub use object::ThermographFigure;
pub use thermograph::Corner;

use super::Side;
use shape::Shape;

/// Equal games are equal here. `Ord` is a fixed total order, and not the order of games.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShortGame {
    left_stop: Dyadic,
    shape: Shape,
}

impl From<Dyadic> for ShortGame {
    fn from(number: Dyadic) -> Self {
        Self { left_stop: number, shape: Shape::ZERO }
    }
}

impl ShortGame {
    pub fn nimber(size: u32) -> Self {
        Self::closed(Dyadic::ZERO, 0, size)
    }

    /// A number, plus a multiple of up, plus a nimber.
    fn closed(number: Dyadic, ups: i64, star: u32) -> Self {
        Self { left_stop: number, shape: Shape::closed(ups, star) }
    }

    #[inline]
    pub fn as_number(&self) -> Option<&Dyadic> {
        self.shape.is_zero().then_some(&self.left_stop)
    }

    /// The number that is reached if this side starts, and both play as well as they can until there is one.
    #[inline]
    pub fn stop(&self, side: Side) -> Dyadic {
        match side {
            Side::One => self.left_stop.clone(),
            Side::Two => &self.left_stop + self.shape.right_stop(),
        }
    }

    #[inline]
    pub fn translated(&self, shift: &Dyadic) -> Self {
        Self { left_stop: &self.left_stop + shift, shape: self.shape.clone() }
    }

    /// The canonical options of one side.
    pub fn options(&self, side: Side) -> impl Iterator<Item = Self> {
        let of_a_number = self.as_number().and_then(|number| number.option(side)).map(Self::from);
        let shifted = |option: Cow<'_, Self>| option.translated(&self.left_stop);
        of_a_number.into_iter().chain(self.shape.options(side).map(shifted))
    }

    /// A number that only its translates share, now or later in this process.
    pub fn shape_identity(&self) -> i64 {
        self.shape.identity()
    }

    /// About how much memory it holds beside that of its options.
    pub fn bytes(&self) -> usize {
        self.shape.as_node().map_or(0, |node| node.bytes()) + self.left_stop.bits() as usize / 8
    }
}
