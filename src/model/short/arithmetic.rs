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
/// With more ups or a greater nimber than this, it pays to ask whether a closed form needs its moves in a sum.
const FEW: u32 = 4;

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
        let movable = if self.outbids(side, a, b, deadline)? { 1 } else { 2 };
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

    /// Whether some move in a node is seen to gain as much as any in a large closed form, which it then dominates in
    /// their sum. This keeps a hot game plus `*1000000` from needing its sum with each smaller nimber.
    fn outbids(&mut self, side: Side, node: &Shape, closed: &Shape, deadline: u64) -> Option<bool> {
        let Shape::Closed { ups, star } = *closed else { return Some(false) };
        if ups.unsigned_abs().max(star) <= FEW || *node.right_stop() == Dyadic::ZERO {
            return Some(false);
        }
        let [node, closed] = [node, closed].map(|shape| ShortGame { left_stop: Dyadic::ZERO, shape: shape.clone() });
        let [minus_node, minus_closed] = [&node, &closed].map(|game| self.negative(game));
        for option in node.options(side) {
            let gain = self.sum_by(&option, &minus_node, deadline)?;
            let is_enough = if ups == 0 {
                // A move in a nimber gains some nimber, and the remote ones are all alike.
                let remote = gain.shape.greatest_star().saturating_add(1);
                (1..=remote)
                    .inspect(|_| checkpoint(8))
                    .all(|size| self.is_as_good(side, &gain, &ShortGame::nimber(size)))
            } else {
                closed.options(side).all(|rival| {
                    let rival_gain = self.sum(&rival, &minus_closed);
                    self.is_as_good(side, &gain, &rival_gain)
                })
            };
            if is_enough {
                return Some(true);
            }
        }
        Some(false)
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
