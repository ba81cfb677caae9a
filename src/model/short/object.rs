//! Short games as values of the language, where a game that is a number is that number.

use std::cmp::Ordering;
use std::fmt;
use std::hash::BuildHasher;

use num_traits::Signed;

use super::shape::Shape;
use super::{Calculator, Dyadic, ShortGame};
use crate::budget::{checkpoint, make_room};
use crate::model::big::MAX_BITS;
use crate::model::{Invalid, Object, Operation, Side, Value, invalid, same_type};

pub(super) fn not_dyadic(number: &Value) -> Invalid {
    invalid!("{} is not the value of a short game, because it is not dyadic", number.brief())
        .hint("the denominator of a dyadic number is a power of 2")
}

impl From<ShortGame> for Value {
    fn from(game: ShortGame) -> Self {
        if game.shape.is_zero() { game.left_stop.into() } else { Self::object(game) }
    }
}

impl ShortGame {
    /// The short game that a value is. It is an error if that is a number and no game, and `None` if it is neither.
    pub fn of(value: &Value) -> Option<Result<Self, Invalid>> {
        if value.is_number() {
            return Some(Dyadic::of(value).map(Self::from).ok_or_else(|| not_dyadic(value)));
        }
        value.downcast().cloned().map(Ok)
    }

    /// Both values as short games, if one is a short game that is no number, and the other is one too, or a number.
    pub fn both(a: &Value, b: &Value) -> Option<Result<[Self; 2], Invalid>> {
        a.downcast::<Self>().or(b.downcast())?;
        let (a, b) = (Self::of(a)?, Self::of(b)?);
        Some(a.and_then(|a| Ok([a, b?])))
    }

    fn times(&self, factor: &Value) -> Result<Self, Invalid> {
        let Some(factor) = factor.to_bigint() else {
            return Err(invalid!("a short game can be multiplied only by an integer, not by {}", factor.brief()));
        };
        if self.left_stop.bits() + factor.bits() > MAX_BITS {
            return Err(invalid!("this multiple is too large: the limit is {MAX_BITS} bits"));
        }
        Ok(Calculator::lend(|calculator| {
            let multiple = calculator.multiple(self, factor.magnitude());
            if factor.is_negative() { calculator.negative(&multiple) } else { multiple }
        }))
    }

    pub fn set_of_options(&self, side: Side) -> Value {
        if let Shape::Closed { ups: 0, star } = self.shape {
            make_room(star as usize, 6 * size_of::<Value>());
        }
        Value::set(self.options(side).inspect(|_| checkpoint(32)))
    }
}

impl Object for ShortGame {
    fn kind(&self) -> &'static str {
        "a short game"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }

    fn is_data(&self) -> bool {
        true
    }

    fn recipe(&self) -> Value {
        self.to_data()
    }

    fn compare(&self, other: &dyn Object) -> Ordering {
        same_type(self, other, Self::cmp)
    }

    fn content_hash(&self) -> u64 {
        foldhash::fast::FixedState::default().hash_one(self)
    }

    fn arithmetic(&self, operation: Operation, left: &Value, right: &Value) -> Option<Result<Value, Invalid>> {
        let result = match operation {
            Operation::Add => {
                Self::both(left, right)?.map(|[a, b]| Calculator::lend(|calculator| calculator.sum(&a, &b)))
            }
            Operation::Subtract => Self::both(left, right)?.map(|[a, b]| {
                Calculator::lend(|calculator| {
                    let negative = calculator.negative(&b);
                    calculator.sum(&a, &negative)
                })
            }),
            Operation::Multiply => self.times([left, right].into_iter().find(|operand| operand.is_number())?),
            Operation::Divide | Operation::Power => return None,
        };
        Some(result.map(Value::from))
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["left", "right"]
    }

    fn field(&self, name: &str) -> Option<Value> {
        match name {
            "left" => Some(self.set_of_options(Side::One)),
            "right" => Some(self.set_of_options(Side::Two)),
            _ => None,
        }
    }
}

/// What `thermograph` gives.
pub struct ThermographFigure(pub ShortGame);

impl Object for ThermographFigure {
    fn kind(&self) -> &'static str {
        "a thermograph"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<a thermograph with the mean {} and the temperature {}>", self.0.mean(), self.0.temperature())
    }

    fn recipe(&self) -> Value {
        self.0.clone().into()
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["left", "right", "mean", "temperature"]
    }

    fn field(&self, name: &str) -> Option<Value> {
        let corners =
            |side| Value::list(self.0.wall(side).into_iter().map(|corner| Value::pair(corner.tax, corner.stop)));
        match name {
            "left" => Some(corners(Side::One)),
            "right" => Some(corners(Side::Two)),
            "mean" => Some(self.0.mean().into()),
            "temperature" => Some(self.0.temperature().into()),
            _ => None,
        }
    }
}
