//! The numbers of a plot. They are approximate, since they only place ink.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::matrix::UNKNOWN;
use super::{Invalid, Label, Matrix, Object, Table, Value, counted, invalid};
use crate::budget::{checkpoint, make_room, sort_by};

/// More series could not be told apart, and more names would not fit beside an axis.
pub const MAX_SERIES: usize = 6;
const MAX_NAMES: usize = 100;
pub const MAX_LABEL: usize = 80;
/// The difference of two numbers must still be finite.
const MAX_MAGNITUDE: f64 = 1e300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Line,
    Points,
    Bars,
}

pub struct Series {
    pub name: Label,
    /// A missing value is NaN.
    pub ys: Vec<f64>,
}

pub struct Curves {
    pub kind: Kind,
    /// In increasing order.
    pub xs: Vec<f64>,
    /// If the first column is not of numbers, what each of the places 0, 1, ... stands for.
    pub names: Option<Vec<Label>>,
    pub series: Vec<Series>,
    /// Whether each y is the decimal logarithm of its value.
    pub is_logarithmic: bool,
    /// How many values are missing because a search left them unknown.
    pub unknown: usize,
}

pub enum Content {
    Curves(Curves),
    Cells(Matrix),
}

pub struct Plot {
    pub content: Content,
    pub title: Option<Label>,
    pub x_label: Option<Label>,
    pub y_label: Option<Label>,
    /// The arguments that made it.
    pub recipe: Value,
}

fn approximate(number: &Value) -> Result<f64, Invalid> {
    checkpoint(8);
    let rough = number.as_int().map(|integer| integer as f64).or_else(|| number.to_ratio()?.to_f64());
    rough
        .filter(|rough| rough.abs() <= MAX_MAGNITUDE)
        .ok_or_else(|| invalid!("{} is too large to plot", number.brief()).hint("`log: true` plots values of any size"))
}

fn logarithm(number: &Value) -> Result<f64, Invalid> {
    checkpoint(64);
    let of_integer = |integer: &BigInt| {
        let dropped = integer.bits().saturating_sub(64);
        (integer >> dropped).to_f64().unwrap_or_default().log10() + dropped as f64 * 2.0_f64.log10()
    };
    match number.to_ratio().filter(Signed::is_positive) {
        Some(ratio) => Ok(of_integer(ratio.numer()) - of_integer(ratio.denom())),
        None => Err(invalid!("a logarithmic axis has no place for {}", number.brief())),
    }
}

impl Curves {
    /// The first column is x, and each other one is a series. A lone column is plotted against 0, 1, ...
    pub fn of(table: &Table, kind: Option<Kind>, is_logarithmic: bool) -> Result<Self, Invalid> {
        let first_series = usize::from(table.columns.len() > 1);
        if table.columns.len() - first_series > MAX_SERIES {
            return Err(invalid!("a plot has at most {MAX_SERIES} series"));
        }
        make_room(table.rows.len() * (3 + table.columns.len()), size_of::<f64>());
        let has_names = first_series == 1 && !table.rows.iter().all(|row| row[0].is_number());
        if has_names && table.rows.len() > MAX_NAMES {
            return Err(invalid!("a plot has at most {MAX_NAMES} places that are not numbers"));
        }
        let mut rows = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            rows.push((if has_names || first_series == 0 { index as f64 } else { approximate(&row[0])? }, row));
        }
        sort_by(&mut rows, |a, b| a.0.total_cmp(&b.0));
        let mut curves = Self {
            kind: kind.unwrap_or(if has_names { Kind::Bars } else { Kind::Line }),
            xs: rows.iter().map(|(x, _)| *x).collect(),
            names: has_names.then(|| rows.iter().map(|(_, row)| Label::shortened(&row[0], MAX_LABEL)).collect()),
            series: Vec::new(),
            is_logarithmic,
            unknown: 0,
        };
        for (column, name) in table.columns.iter().enumerate().skip(first_series) {
            let ys = rows.iter().map(|(_, row)| curves.height(&row[column])).collect::<Result<_, _>>()?;
            curves.series.push(Series { name: name.as_str().into(), ys });
        }
        if curves.heights().next().is_none() {
            return Err(invalid!("this table has no numbers to plot"));
        }
        Ok(curves)
    }

    fn height(&mut self, value: &Value) -> Result<f64, Invalid> {
        match value {
            _ if value.is_number() && self.is_logarithmic => logarithm(value),
            _ if value.is_number() => approximate(value),
            Value::None => Ok(f64::NAN),
            _ if value.as_str() == Some(UNKNOWN) => {
                self.unknown += 1;
                Ok(f64::NAN)
            }
            _ => Err(invalid!("a plot needs numbers, but the table has {}", value.brief())
                .hint("a record of numbers gives several series, and `kind: \"grid\"` takes any values over pairs")),
        }
    }

    /// The ys of all series, without the missing ones.
    pub fn heights(&self) -> impl Iterator<Item = f64> + Clone {
        self.series.iter().flat_map(|series| &series.ys).copied().filter(|y| !y.is_nan())
    }
}

impl Object for Plot {
    fn kind(&self) -> &'static str {
        "a plot"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Curves(curves) => write!(f, "<a plot of {}>", counted(curves.heights().count(), "point")),
            Content::Cells(matrix) => write!(f, "<a plot of {} by {} cells>", matrix.rows.len(), matrix.columns.len()),
        }
    }

    fn recipe(&self) -> Value {
        self.recipe.clone()
    }
}
