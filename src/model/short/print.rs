//! Values as the field writes them.

use std::fmt::{self, Display, Formatter, Write};

use super::shape::Shape;
use super::{Dyadic, ShortGame};
use crate::budget::{checkpoint, deeper};
use crate::model::Side;

impl Display for ShortGame {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Shape::Closed { ups, star } = self.shape {
            return write_closed(f, &self.left_stop, ups, star);
        }
        checkpoint(64);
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

impl ShortGame {
    /// A notation that a short game printed, as a formula of LaTeX.
    pub fn notation_in_tex(notation: &str) -> String {
        const SIGNS: [(&str, &str); 8] = [
            ("{", r"\{"),
            ("}", r"\}"),
            ("|", r"\mid "),
            ("*", r"{\ast}"),
            ("^^", r"{\Uparrow}"),
            ("vv", r"{\Downarrow}"),
            ("^", r"{\uparrow}"),
            ("v", r"{\downarrow}"),
        ];
        SIGNS.iter().fold(format!("${notation}$"), |text, (sign, command)| text.replace(sign, command))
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
