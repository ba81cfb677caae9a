//! What is left of a value when its left stop is taken away.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::node::Node;
use super::{Dyadic, ShortGame};
use crate::budget::{Limit, deeper};
use crate::model::Side;

pub static UPS: Limit = Limit::new(1_000_000_000, "ups or downs in a multiple");

#[derive(Clone)]
pub enum Shape {
    /// A multiple of up, plus a nimber.
    Closed { ups: i32, star: u32 },
    /// Any other form. There is one node for each.
    Node(Arc<Node>),
}

impl Shape {
    pub const ZERO: Self = Self::Closed { ups: 0, star: 0 };

    pub fn closed(ups: i64, star: u32) -> Self {
        UPS.insist(ups.unsigned_abs());
        Self::Closed { ups: ups as i32, star }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Closed { ups: 0, star: 0 })
    }

    #[inline]
    pub fn is_a_nimber(&self) -> bool {
        matches!(self, Self::Closed { ups: 0, .. })
    }

    #[inline]
    pub fn as_node(&self) -> Option<&Arc<Node>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    /// It is never positive.
    #[inline]
    pub fn right_stop(&self) -> &Dyadic {
        self.as_node().map_or(&Dyadic::ZERO, |node| &node.right_stop)
    }

    /// No position of the game is a number plus a greater nimber.
    pub fn greatest_star(&self) -> u32 {
        match self {
            Self::Closed { ups, star } => star | u32::from(*ups != 0),
            Self::Node(node) => node.greatest_star,
        }
    }

    /// A number that no other shape has, now or later in this process.
    #[inline]
    pub fn identity(&self) -> i64 {
        match self {
            Self::Closed { ups, star } => {
                let folded = 2 * i64::from(ups.unsigned_abs()) + i64::from(*ups < 0);
                folded << u32::BITS | i64::from(*star)
            }
            Self::Node(node) => -node.serial,
        }
    }

    /// The canonical options of one side. Zero has none, so no move is ever made in a number.
    #[inline]
    pub fn options(&self, side: Side) -> impl Iterator<Item = Cow<'_, ShortGame>> {
        (0..).map_while(move |index| match self {
            Self::Node(node) => node.options[side].get(index).map(Cow::Borrowed),
            Self::Closed { ups, star } => closed_option(*ups, *star, side, index).map(Cow::Owned),
        })
    }
}

/// `*m` has the smaller nimbers, `^*` is `{0,*|0}`, and any other positive `G` is `{0|G+v*}`.
fn closed_option(ups: i32, star: u32, side: Side, index: usize) -> Option<ShortGame> {
    if ups == 0 {
        return (index < star as usize).then(|| ShortGame::nimber(index as u32));
    }
    if side == Side::one_if(ups > 0) {
        let count = if (ups.abs(), star) == (1, 1) { 2 } else { 1 };
        return (index < count).then(|| ShortGame::nimber(index as u32));
    }
    (index == 0).then(|| ShortGame::closed(Dyadic::ZERO, (ups - ups.signum()).into(), star ^ 1))
}

impl Default for Shape {
    fn default() -> Self {
        Self::ZERO
    }
}

impl PartialEq for Shape {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Closed { ups, star }, Self::Closed { ups: other_ups, star: other_star }) => {
                (ups, star) == (other_ups, other_star)
            }
            (Self::Node(a), Self::Node(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for Shape {}

/// The hash is the same in every process.
impl Hash for Shape {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.as_node().map_or_else(|| self.identity().cast_unsigned(), |node| node.hash));
    }
}

/// Equal options are seen to be so at once, so a comparison follows a single path down the two forms.
impl Ord for Shape {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            _ if self == other => Ordering::Equal,
            (Self::Closed { .. }, Self::Closed { .. }) => self.identity().cmp(&other.identity()),
            (Self::Closed { .. }, Self::Node(_)) => Ordering::Less,
            (Self::Node(_), Self::Closed { .. }) => Ordering::Greater,
            (Self::Node(a), Self::Node(b)) => {
                a.right_stop.cmp(&b.right_stop).then_with(|| deeper(|| a.options.cmp(&b.options)))
            }
        }
    }
}

impl PartialOrd for Shape {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
