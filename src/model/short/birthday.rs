//! The birthday of a value: the height of its canonical form.

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::ShortGame;
use super::shape::Shape;
use crate::budget::{before_growth, checkpoint, deeper};
use crate::model::Side;

impl ShortGame {
    pub fn birthday(&self) -> BigInt {
        self.birthday_with(&mut HashMap::new())
    }

    /// The translates of a shape are born on different days, so each is looked at.
    fn birthday_with(&self, known: &mut HashMap<Self, BigInt>) -> BigInt {
        if let Shape::Closed { ups, star } = self.shape {
            return self.left_stop.birthday() + closed_birthday(ups.unsigned_abs(), star);
        }
        if let Some(birthday) = known.get(self) {
            return birthday.clone();
        }
        let mut latest = BigInt::ZERO;
        for option in Side::BOTH.into_iter().flat_map(|side| self.options(side)) {
            checkpoint(32);
            latest = latest.max(deeper(|| option.birthday_with(known)));
        }
        latest += 1;
        before_growth(known.len(), known.capacity(), 2 * size_of::<(Self, BigInt)>());
        known.insert(self.clone(), latest.clone());
        latest
    }
}

/// Each move against the ups takes one away and adds a star, until a nimber is left. `^*` has the option `*` too.
fn closed_birthday(ups: u32, star: u32) -> u64 {
    if ups == 0 { star.into() } else { u64::from(ups) + u64::from((star ^ (ups % 2)).max(1)) }
}
