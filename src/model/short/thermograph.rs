//! Thermographs: the stops of a game when every move is taxed, for all taxes from 0 up.

use std::borrow::Cow;

use super::node::Node;
use super::{Dyadic, ShortGame};
use crate::budget::{checkpoint, deeper};
use crate::model::Side;

/// A point at which a wall starts, ends or bends.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Corner {
    pub tax: Dyadic,
    pub stop: Dyadic,
}

/// A function of the tax, by its corners from the tax 0 on. Each piece has the slope 0 or -1.
#[derive(Clone)]
struct Wall {
    corners: Vec<Corner>,
    /// Whether it falls after the last corner.
    falls: bool,
}

#[derive(Clone)]
pub struct Thermograph {
    /// Each as its side sees it, up to the tax at which they meet. Above that, they are the mast.
    walls: [Wall; 2],
}

impl Wall {
    fn level() -> Self {
        Self { corners: vec![Corner::default()], falls: false }
    }

    fn last(&self) -> &Corner {
        self.corners.last().expect("a wall starts somewhere")
    }

    /// Its height at a tax, and whether it falls from there.
    fn at(&self, tax: &Dyadic) -> (Dyadic, bool) {
        let next = self.corners.partition_point(|corner| corner.tax <= *tax);
        let start = &self.corners[next - 1];
        let falls = self.corners.get(next).map_or(self.falls, |end| end.stop != start.stop);
        (if falls { &start.stop - &(tax - &start.tax) } else { start.stop.clone() }, falls)
    }

    /// What a side gets by paying the tax and moving to an option, in which this is the wall of his opponent.
    fn before_a_move(&self, shift: &Dyadic) -> Self {
        let moved = |Corner { tax, stop }: &Corner| Corner { tax: tax.clone(), stop: &(shift - stop) - tax };
        Self { corners: self.corners.iter().map(moved).collect(), falls: !self.falls }
    }

    /// The greater of two walls at each tax.
    fn upper_envelope(&self, other: &Self) -> Self {
        let mut taxes = taxes_of([self, other]);
        // Where one falls and the other is level, it comes down to the other after the difference of their heights.
        for tax in taxes.clone() {
            let mut heights = [self.at(&tax), other.at(&tax)];
            heights.sort();
            if let [(level, false), (falling, true)] = heights {
                taxes.push(&tax + &(&falling - &level));
            }
        }
        taxes.sort();
        taxes.dedup();
        let mut envelope = Self { corners: Vec::new(), falls: false };
        for tax in taxes {
            let upper = |(stop, falls): &(Dyadic, bool)| (stop.clone(), !falls);
            let (stop, falls) = std::cmp::max_by_key(self.at(&tax), other.at(&tax), upper);
            if envelope.corners.is_empty() || falls != envelope.falls {
                envelope.corners.push(Corner { tax, stop });
                envelope.falls = falls;
            }
        }
        envelope
    }

    fn frozen_at(mut self, tax: &Dyadic) -> Self {
        let (stop, _) = self.at(tax);
        self.corners.retain(|corner| corner.tax < *tax);
        self.corners.push(Corner { tax: tax.clone(), stop });
        Self { falls: false, ..self }
    }
}

/// Those of all the corners, in order.
fn taxes_of(walls: [&Wall; 2]) -> Vec<Dyadic> {
    let mut taxes: Vec<Dyadic> = walls.iter().flat_map(|wall| &wall.corners).map(|corner| corner.tax.clone()).collect();
    checkpoint(64 * taxes.len());
    taxes.sort();
    taxes
}

/// The least tax at which two scaffolds meet. Each is seen by its own side, so the gap is their sum.
fn meeting_point([left, right]: &[Wall; 2]) -> Dyadic {
    let taxes = taxes_of([left, right]);
    for (index, tax) in taxes.iter().enumerate() {
        let ((left_stop, left_falls), (right_stop, right_falls)) = (left.at(tax), right.at(tax));
        let gap = &left_stop + &right_stop;
        let meeting = match (left_falls, right_falls) {
            _ if gap == Dyadic::ZERO => tax.clone(),
            (false, false) => continue,
            (true, true) => tax + &gap.half(),
            _ => tax + &gap,
        };
        if taxes.get(index + 1).is_none_or(|next| meeting <= *next) {
            return meeting;
        }
    }
    unreachable!("both scaffolds fall once all the options are frozen")
}

impl Node {
    fn thermograph(&self) -> &Thermograph {
        if let Some(known) = self.thermograph.get() {
            return known;
        }
        let scaffolds = Side::BOTH.map(|side| deeper(|| self.scaffold(side)));
        let temperature = meeting_point(&scaffolds);
        let walls = scaffolds.map(|scaffold| scaffold.frozen_at(&temperature));
        self.thermograph.get_or_init(|| Box::new(Thermograph { walls }))
    }

    /// The wall of a side if he had to move at every tax.
    fn scaffold(&self, side: Side) -> Wall {
        let after = |option: &ShortGame| {
            option.thermograph_of_its_shape().walls[!side].before_a_move(&option.left_stop.seen_by(side))
        };
        // The envelope of a wall with itself has no corner at which it does not bend.
        let options = &self.options[side];
        options.iter().fold(after(&options[0]), |best, option| best.upper_envelope(&after(option)))
    }
}

impl ShortGame {
    /// An infinitesimal is frozen from the start.
    fn thermograph_of_its_shape(&self) -> Cow<'_, Thermograph> {
        match self.shape.as_node().filter(|node| node.right_stop != Dyadic::ZERO) {
            Some(node) => Cow::Borrowed(node.thermograph()),
            None => Cow::Owned(Thermograph { walls: [Wall::level(), Wall::level()] }),
        }
    }

    /// The corners of one side's wall, from the tax 0 to the foot of the mast.
    pub fn wall(&self, side: Side) -> Vec<Corner> {
        let placed =
            |Corner { tax, stop }: &Corner| Corner { tax: tax.clone(), stop: &stop.seen_by(side) + &self.left_stop };
        self.thermograph_of_its_shape().walls[side].corners.iter().map(placed).collect()
    }

    pub fn mean(&self) -> Dyadic {
        &self.thermograph_of_its_shape().walls[Side::One].last().stop + &self.left_stop
    }

    /// That of a number is negative: one over its denominator.
    pub fn temperature(&self) -> Dyadic {
        match self.as_number() {
            Some(number) => -&number.unit(),
            None => self.thermograph_of_its_shape().walls[Side::One].last().tax.clone(),
        }
    }
}
