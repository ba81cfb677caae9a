//! The partial order of games.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::shape::Shape;
use super::{Calculator, Dyadic, ShortGame};
use crate::budget::{checkpoint, deeper};
use crate::model::Side;

impl Calculator {
    /// `None` if the two are confused.
    pub fn compare(&mut self, a: &ShortGame, b: &ShortGame) -> Option<Ordering> {
        if a == b {
            Some(Ordering::Equal)
        } else if self.is_at_most(a, b) {
            Some(Ordering::Less)
        } else {
            self.is_at_most(b, a).then_some(Ordering::Greater)
        }
    }

    /// Whether a side wins a game if he starts.
    pub fn wins_first(&mut self, side: Side, game: &ShortGame) -> bool {
        !self.is_as_good(side, &ShortGame::default(), game)
    }

    /// Whether `a` is at least as good as `b` for a side.
    #[inline]
    pub fn is_as_good(&mut self, side: Side, a: &ShortGame, b: &ShortGame) -> bool {
        if side == Side::One { self.is_at_most(b, a) } else { self.is_at_most(a, b) }
    }

    #[inline]
    fn is_at_most(&mut self, a: &ShortGame, b: &ShortGame) -> bool {
        self.is_below(&a.shape, &b.shape, &b.left_stop - &a.left_stop)
    }

    /// Whether `low <= high + lead`. A game exceeds every number below its right stop.
    #[inline]
    fn is_below(&mut self, low: &Shape, high: &Shape, lead: Dyadic) -> bool {
        if !stops_allow(low, high, &lead) {
            return false;
        }
        if &lead + high.right_stop() > Dyadic::ZERO || low == high {
            return true;
        }
        if let (Shape::Closed { ups, star }, Shape::Closed { ups: high_ups, star: high_star }) = (low, high) {
            return is_at_least_zero(i64::from(*high_ups) - i64::from(*ups), star ^ high_star);
        }
        self.recall_or_play(low, high, lead)
    }

    fn recall_or_play(&mut self, low: &Shape, high: &Shape, lead: Dyadic) -> bool {
        let (low, high) = (&*nearest_remote_star(low, high), &*nearest_remote_star(high, low));
        let key = (low.identity(), high.identity(), lead);
        if let Some(known) = self.comparisons.get(&key) {
            return known;
        }
        self.step();
        let is_below = !deeper(|| self.right_has_a_win(low, high, &key.2));
        self.comparisons.insert(key, is_below);
        is_below
    }

    /// Whether Right wins `high + lead - low` if he starts. By number avoidance, he need not move in a number.
    fn right_has_a_win(&mut self, low: &Shape, high: &Shape, lead: &Dyadic) -> bool {
        // The options of a nimber have its own stops, so one look can rule them all out.
        let are_hopeless = |shape: &Shape| shape.is_a_nimber() && !stops_allow(high, low, &-lead);
        let (high_may_move, low_may_move) = (!are_hopeless(high), !are_hopeless(low));
        for option in high.options(Side::Two).take_while(|_| high_may_move) {
            checkpoint(2);
            if self.is_below(&option.shape, low, -&(&option.left_stop + lead)) {
                return true;
            }
        }
        for option in low.options(Side::One).take_while(|_| low_may_move) {
            checkpoint(2);
            if self.is_below(high, &option.shape, &option.left_stop - lead) {
                return true;
            }
        }
        false
    }
}

/// Whether the stops leave it possible that `low <= high + lead`. They grow with a game.
#[inline]
fn stops_allow(low: &Shape, high: &Shape, lead: &Dyadic) -> bool {
    *lead >= Dyadic::ZERO && lead + high.right_stop() >= *low.right_stop()
}

/// Of the positive multiples of up plus a nimber, only `^*` is not positive.
fn is_at_least_zero(ups: i64, star: u32) -> bool {
    ups >= 2 || (ups == 1 && star != 1) || (ups == 0 && star == 0)
}

/// A nimber is remote for a game if it is greater than all in it. All remote nimbers compare with it alike.
fn nearest_remote_star<'a>(shape: &'a Shape, other: &Shape) -> Cow<'a, Shape> {
    match *shape {
        Shape::Closed { ups: 0, star } if star > other.greatest_star() => {
            Cow::Owned(Shape::closed(0, other.greatest_star() + 1))
        }
        _ => Cow::Borrowed(shape),
    }
}
