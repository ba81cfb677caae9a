//! From any options to the canonical form: dominated options are removed, and reversible ones bypassed.

use std::borrow::Cow;
use std::ops::Bound;
use std::sync::Arc;

use hashbrown::HashSet;

use super::node::Node;
use super::shape::Shape;
use super::{Calculator, Dyadic, ShortGame};
use crate::budget::{before_growth, checkpoint};
use crate::model::{Side, mex};

impl Calculator {
    /// The value of the game with these options for Left and for Right.
    pub fn simplify(&mut self, options: [&[ShortGame]; 2]) -> ShortGame {
        self.step();
        if let Some(nimber) = by_the_mex_rule(options) {
            return nimber;
        }
        let mut options = Side::BOTH.map(|side| self.undominated(side, options[side]));
        if let Some(number) = self.simplest_fit(&options) {
            return number.into();
        }
        let stops = options[Side::One].iter().map(|option| option.stop(Side::Two));
        let left_stop = stops.max().expect("only a number lacks an option");
        for option in options.iter_mut().flatten() {
            option.left_stop = &option.left_stop - &left_stop;
        }
        ShortGame { left_stop, shape: self.canonical_shape(Node::new(options)) }
    }

    fn undominated(&mut self, side: Side, options: &[ShortGame]) -> Vec<ShortGame> {
        let mut best = Vec::new();
        for option in options {
            if !self.is_dominated(side, option, &best) {
                self.admit(side, option.clone(), &mut best);
            }
        }
        best
    }

    fn is_dominated(&mut self, side: Side, option: &ShortGame, best: &[ShortGame]) -> bool {
        checkpoint(4 * best.len());
        best.iter().any(|rival| self.is_as_good(side, rival, option))
    }

    /// Adds an option that is not dominated, and removes those that it dominates.
    fn admit(&mut self, side: Side, option: ShortGame, best: &mut Vec<ShortGame>) {
        best.retain(|rival| !self.is_as_good(side, &option, rival));
        best.push(option);
    }

    /// By the simplicity theorem, a game is the simplest number that no option is as good as, if there is one.
    fn simplest_fit(&mut self, options: &[Vec<ShortGame>; 2]) -> Option<Dyadic> {
        let low = options[Side::One].iter().map(|option| option.stop(Side::Two)).max();
        let high = options[Side::Two].iter().map(|option| option.stop(Side::One)).min();
        if high.is_some() && low > high {
            return None;
        }
        let [low, high] = [(Side::One, low), (Side::Two, high)].map(|(side, stop)| match stop {
            None => Bound::Unbounded,
            Some(stop) if self.is_dominated(side, &stop.clone().into(), &options[side]) => Bound::Excluded(stop),
            Some(stop) => Bound::Included(stop),
        });
        Dyadic::simplest_between(low.as_ref(), high.as_ref())
    }

    /// The draft has no dominated options, and is no number.
    fn canonical_shape(&mut self, draft: Node) -> Shape {
        if let Some(known) = closed_form(&draft).or_else(|| draft.find().map(Shape::Node)) {
            return known;
        }
        let draft = Arc::new(draft);
        let game = ShortGame { left_stop: Dyadic::ZERO, shape: Shape::Node(draft.clone()) };
        let options = Side::BOTH.map(|side| self.irreversible(side, &game));
        if Side::BOTH.into_iter().all(|side| options[side] == *draft.options[side]) {
            return Shape::Node(draft.intern());
        }
        let node = Node::new(options);
        closed_form(&node).unwrap_or_else(|| Shape::Node(Arc::new(node).intern()))
    }

    /// The canonical options of one side.
    ///
    /// No move in a number is looked at. The game is no number, so some option has the stop of the game as its other
    /// stop, and dominates every worse number. That includes a number that would be reversible, and the option of a
    /// number through which a move is reversed.
    fn irreversible(&mut self, side: Side, game: &ShortGame) -> Vec<ShortGame> {
        let mut pending: Vec<ShortGame> = game.options(side).collect();
        pending.reverse();
        let (mut best, mut bypassed) = (Vec::new(), HashSet::new());
        while let Some(option) = pending.pop() {
            // The options of the draft do not dominate one another.
            if !bypassed.is_empty() && self.is_dominated(side, &option, &best) {
                continue;
            }
            match self.reversing_reply(side, &option, game) {
                None if bypassed.is_empty() => best.push(option),
                None => self.admit(side, option, &mut best),
                Some(reply) if bypassed.insert(reply.clone()) => {
                    for replacement in reply.shape.options(side) {
                        self.step();
                        before_growth(pending.len(), pending.capacity(), size_of::<ShortGame>());
                        pending.push(replacement.translated(&reply.left_stop));
                    }
                }
                Some(_) => {}
            }
        }
        best
    }

    /// A reply to an option that leaves the other side at least as well off as he was in the game.
    fn reversing_reply(&mut self, side: Side, option: &ShortGame, game: &ShortGame) -> Option<ShortGame> {
        // All the replies to a nimber have its stops, and these must be as good as the game's.
        if option.shape.is_a_nimber() && option.left_stop.seen_by(side) > game.stop(!side).seen_by(side) {
            return None;
        }
        for reply in option.shape.options(!side) {
            checkpoint(4);
            let reply = reply.translated(&option.left_stop);
            if self.is_as_good(!side, &reply, game) {
                return Some(reply);
            }
        }
        None
    }
}

/// If all options are one number plus nimbers, and both sides lack the same least nimber, the game is that nimber plus
/// the number. The greater nimbers are reversible. The nimber must not be 0, or the game could be a simpler number.
fn by_the_mex_rule(options: [&[ShortGame]; 2]) -> Option<ShortGame> {
    let number = &options[Side::One].first()?.left_stop;
    let star_of = |option: &ShortGame| match option.shape {
        Shape::Closed { ups: 0, star } if option.left_stop == *number => Some(star as usize),
        _ => None,
    };
    if !options.iter().copied().flatten().all(|option| star_of(option).is_some()) {
        return None;
    }
    let [left, right] = options.map(|options| mex(options.iter().filter_map(star_of)));
    (left == right && left > 0).then(|| ShortGame::closed(number.clone(), 0, left as u32))
}

/// The nimber or the multiple of up that has just these options.
fn closed_form(node: &Node) -> Option<Shape> {
    if node.right_stop != Dyadic::ZERO {
        return None;
    }
    if let Some(nimber) = by_the_mex_rule([&node.options[0], &node.options[1]]) {
        return Some(nimber.shape);
    }
    Side::BOTH.into_iter().find_map(|side| {
        let [ShortGame { shape: Shape::Closed { ups, star }, .. }] = *node.options[!side] else { return None };
        let candidate = Shape::closed(i64::from(ups) + [1, -1][side], star ^ 1);
        let has_its_options = |side: Side| candidate.options(side).eq(node.options[side].iter().map(Cow::Borrowed));
        Side::BOTH.into_iter().all(has_its_options).then_some(candidate)
    })
}
