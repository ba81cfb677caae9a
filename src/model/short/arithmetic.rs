//! Sums, negatives and multiples.

use std::sync::Arc;

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::node::Node;
use super::shape::Shape;
use super::{Calculator, Dyadic, ShortGame};
use crate::budget::{before_growth, checkpoint, deeper};
use crate::model::Side;

const UNLIMITED: u64 = u64::MAX;

impl Calculator {
    pub fn sum(&mut self, a: &ShortGame, b: &ShortGame) -> ShortGame {
        self.sum_by(a, b, UNLIMITED).expect("the steps cannot run out")
    }

    /// The sum, unless [`Self::steps`] passes a deadline first. The work is not lost then, since it is cached.
    #[inline]
    pub fn sum_by(&mut self, a: &ShortGame, b: &ShortGame, deadline: u64) -> Option<ShortGame> {
        let mut sum = self.sum_of_shapes(&a.shape, &b.shape, deadline)?;
        sum.left_stop = &(&sum.left_stop + &a.left_stop) + &b.left_stop;
        Some(sum)
    }

    #[inline]
    fn sum_of_shapes(&mut self, a: &Shape, b: &Shape, deadline: u64) -> Option<ShortGame> {
        let shape = match (a, b) {
            _ if a.is_zero() => b.clone(),
            _ if b.is_zero() => a.clone(),
            (Shape::Closed { ups, star }, Shape::Closed { ups: more_ups, star: other_star }) => {
                Shape::closed(i64::from(*ups) + i64::from(*more_ups), star ^ other_star)
            }
            _ => return self.recall_or_add(a, b, deadline),
        };
        Some(ShortGame { left_stop: Dyadic::ZERO, shape })
    }

    fn recall_or_add(&mut self, a: &Shape, b: &Shape, deadline: u64) -> Option<ShortGame> {
        let key = (a.identity().min(b.identity()), a.identity().max(b.identity()));
        if let Some(known) = self.sums.get(&key) {
            return Some(known);
        }
        // The moves in a node tend to dominate the many in a nimber, and so come first.
        let summands = if a.as_node().is_some() { [a, b] } else { [b, a] };
        let sum = deeper(|| {
            let left = self.options_of_a_sum(Side::One, summands, deadline)?;
            let right = self.options_of_a_sum(Side::Two, summands, deadline)?;
            Some(self.simplify([&left, &right]))
        })?;
        self.sums.insert(key, sum.clone());
        Some(sum)
    }

    fn options_of_a_sum(&mut self, side: Side, [a, b]: [&Shape; 2], deadline: u64) -> Option<SmallVec<[ShortGame; 4]>> {
        let mut options = SmallVec::new();
        let movable = if b.as_node().is_none() && has_an_urgent_move(a, side) { 1 } else { 2 };
        for (moved, other) in [(a, b), (b, a)].into_iter().take(movable) {
            for option in moved.options(side) {
                self.step();
                if self.steps() > deadline {
                    return None;
                }
                let mut sum = self.sum_of_shapes(&option.shape, other, deadline)?;
                sum.left_stop = &sum.left_stop + &option.left_stop;
                before_growth(options.len(), options.capacity(), size_of::<ShortGame>());
                options.push(sum);
            }
        }
        Some(options)
    }

    /// The sum of so many copies.
    pub fn multiple(&mut self, game: &ShortGame, copies: &BigUint) -> ShortGame {
        let mut total = ShortGame::default();
        let shape = ShortGame { left_stop: Dyadic::ZERO, shape: game.shape.clone() };
        for bit in (0..copies.bits()).rev().take_while(|_| !game.shape.is_zero()) {
            self.step();
            total = self.sum(&total, &total);
            if copies.bit(bit) {
                total = self.sum(&total, &shape);
            }
        }
        total.translated(&game.left_stop.times(copies))
    }

    pub fn negative(&mut self, game: &ShortGame) -> ShortGame {
        let of_the_shape = match &game.shape {
            Shape::Closed { ups, star } => ShortGame::closed(Dyadic::ZERO, -i64::from(*ups), *star),
            Shape::Node(node) => self.negative_of_a_node(node),
        };
        of_the_shape.translated(&-&game.left_stop)
    }

    /// The mirror image of a canonical form is canonical.
    fn negative_of_a_node(&mut self, node: &Node) -> ShortGame {
        if let Some(known) = self.negatives.get(&node.serial) {
            return known;
        }
        self.step();
        let options = Side::BOTH.map(|side| {
            let mirrored = |option| deeper(|| self.negative(option)).translated(&node.right_stop);
            node.options[!side].iter().map(mirrored).collect()
        });
        let shape = Shape::Node(Arc::new(Node::new(options)).intern());
        let negative = ShortGame { left_stop: -&node.right_stop, shape };
        self.negatives.insert(node.serial, negative.clone());
        negative
    }
}

/// Whether a side is seen to have a move in a game that dominates all his moves in any closed form beside it. This
/// keeps a hot game plus `*1000000` from needing its sum with each smaller nimber.
///
/// Let the move go from G to A, and the other from H to B. It dominates if he wins `A + H - G - B` going second. If his
/// opponent moves from -G to -A, that leaves `H - B`, which he wins by moving to 0. Any other move leaves a difference
/// of two games plus closed forms, which are infinitesimal. He wins that if the first of the two has some better stop
/// for him.
fn has_an_urgent_move(shape: &Shape, side: Side) -> bool {
    let Some(node) = shape.as_node().filter(|node| node.right_stop != Dyadic::ZERO) else { return false };
    let has_a_better_stop = |a: &ShortGame, b: &ShortGame| {
        checkpoint(8);
        Side::BOTH.into_iter().any(|first| a.stop(first).seen_by(side) > b.stop(first).seen_by(side))
    };
    let (game, options) = (ShortGame { left_stop: Dyadic::ZERO, shape: shape.clone() }, &node.options[side]);
    options.iter().any(|chosen| {
        // The replies in a closed form have its own stops.
        let mut replies = chosen.options(!side).take_while(|_| chosen.shape.as_node().is_some());
        has_a_better_stop(chosen, &game)
            && options.iter().all(|other| other == chosen || has_a_better_stop(chosen, other))
            && replies.all(|reply| has_a_better_stop(&reply, &game))
    })
}
