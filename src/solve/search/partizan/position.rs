//! A position in the search for a winner: a sum in which the small parts are replaced by their values.
//!
//! A part may be replaced by any equal game without changing who wins a sum, since that is what equal means.

use std::fmt;

use smallvec::SmallVec;

use crate::model::short::{Calculator, Dyadic, ShortGame};
use crate::model::{Object, Side, Value};

/// A part whose value is not known.
#[derive(Clone)]
pub struct OpenPart {
    /// Whose rules it has.
    pub summand: usize,
    pub part: Value,
    pub key: Value,
}

#[derive(Clone)]
pub struct Position {
    pub mover: Side,
    pub number: Dyadic,
    /// Values that are no numbers, with the left stop 0. There are several only where their sum would be costly.
    pub values: SmallVec<[ShortGame; 1]>,
    pub parts: SmallVec<[OpenPart; 2]>,
}

impl Position {
    /// The game 0, which the mover loses.
    pub fn zero(mover: Side) -> Self {
        Self { mover, number: Dyadic::ZERO, values: SmallVec::new(), parts: SmallVec::new() }
    }

    /// Adds a value, as a summand of its own if adding it to the last would take more than so many steps.
    pub fn add(&mut self, mut value: ShortGame, steps: u64) {
        if value.as_number().is_none()
            && let Some(last) = self.values.last()
            && let Some(sum) =
                Calculator::lend(|calculator| calculator.sum_by(last, &value, calculator.steps().saturating_add(steps)))
        {
            self.values.pop();
            value = sum;
        }
        let stop = value.stop(Side::One);
        self.number = &self.number + &stop;
        if value.as_number().is_none() {
            self.values.push(value.translated(&-&stop));
        }
    }

    fn summands(&self) -> usize {
        self.parts.len() + self.values.len() + usize::from(self.number != Dyadic::ZERO)
    }

    pub fn is_zero(&self) -> bool {
        self.summands() == 0
    }

    pub fn is_a_sum(&self) -> bool {
        self.summands() > 1
    }

    /// That of its values.
    pub fn mean(&self) -> Dyadic {
        self.values.iter().fold(self.number.clone(), |total, value| &total + &value.mean())
    }

    /// Whether the mover wins, if that shows without a search.
    ///
    /// Means add up, and a sum is no hotter than its hottest summand. The mover's stop lies between the mean and the
    /// mean plus the temperature, and its sign says who wins unless it is 0.
    pub fn verdict(&self, calculator: &mut Calculator) -> Option<bool> {
        match &self.values[..] {
            _ if !self.parts.is_empty() => None,
            [] => Some(self.number.seen_by(self.mover) > Dyadic::ZERO),
            [value] => Some(calculator.wins_first(self.mover, &value.translated(&self.number))),
            [one, other] => {
                let (one, minus_other) = (one.translated(&self.number), calculator.negative(other));
                Some(!calculator.is_as_good(self.mover, &minus_other, &one))
            }
            values => {
                let (mean, temperature) =
                    (self.mean().seen_by(self.mover), values.iter().map(ShortGame::temperature).max()?);
                if mean > Dyadic::ZERO { Some(true) } else { (&mean + &temperature < Dyadic::ZERO).then_some(false) }
            }
        }
    }

    /// Its form in the table, which does not depend on the order of the summands.
    pub fn key(&self) -> Value {
        let mut values: SmallVec<[&ShortGame; 2]> = self.values.iter().collect();
        let mut parts: SmallVec<[&OpenPart; 4]> = self.parts.iter().collect();
        values.sort_unstable();
        parts.sort_unstable_by(|a, b| (a.summand, &a.key).cmp(&(b.summand, &b.key)));
        self.written(values, parts.into_iter().map(|part| (part.summand, &part.key)))
    }

    fn written<'a>(
        &self,
        values: impl IntoIterator<Item = &'a ShortGame>,
        parts: impl Iterator<Item = (usize, &'a Value)>,
    ) -> Value {
        let number = self.number.to_small().map_or_else(|| self.number.to_string().into(), Value::from);
        let mut members: SmallVec<[Value; 12]> = SmallVec::new();
        members.extend([(2 * self.values.len() + self.mover as usize).into(), number]);
        members.extend(values.into_iter().map(|value| value.shape_identity().into()));
        members.extend(parts.flat_map(|(summand, part)| [summand.into(), part.clone()]));
        Value::Tuple(members.into_iter().collect())
    }
}

impl Object for Position {
    fn kind(&self) -> &'static str {
        "a position of a sum"
    }

    /// The messages about cycles show it, and those arise in the open parts.
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.parts.iter().map(|open| open.part.brief()).collect();
        f.write_str(&parts.join(" + "))
    }

    fn is_data(&self) -> bool {
        true
    }

    /// It has the true parts, because a play can pass through several with one key.
    fn recipe(&self) -> Value {
        self.written(&self.values, self.parts.iter().map(|open| (open.summand, &open.part)))
    }
}
