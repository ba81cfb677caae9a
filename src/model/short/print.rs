//! Values as the field writes them.

use std::fmt::{self, Display, Formatter, Write};

use super::shape::Shape;
use super::{Dyadic, ShortGame};
use crate::budget::deeper;
use crate::model::Side;

impl Display for ShortGame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Shape::Closed { ups, star } = self.shape {
            return write_closed(f, &self.left_stop, ups, star);
        }
        for (side, opening) in [(Side::One, '{'), (Side::Two, '|')] {
            f.write_char(opening)?;
            for (index, option) in self.options(side).enumerate() {
                f.write_str(if index == 0 { "" } else { "," })?;
                deeper(|| option.fmt(f))?;
            }
        }
        f.write_char('}')
    }
}

fn write_closed(f: &mut Formatter<'_>, number: &Dyadic, ups: i32, star: u32) -> fmt::Result {
    if *number != Dyadic::ZERO || (ups, star) == (0, 0) {
        number.fmt(f)?;
    }
    let arrow = if ups > 0 { '^' } else { 'v' };
    match ups.unsigned_abs() {
        0 => {}
        1 => write!(f, "{arrow}")?,
        2 => write!(f, "{arrow}{arrow}")?,
        many => write!(f, "{arrow}{many}")?,
    }
    match star {
        0 => Ok(()),
        1 => f.write_char('*'),
        _ => write!(f, "*{star}"),
    }
}
