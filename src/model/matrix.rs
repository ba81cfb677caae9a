//! Two-way tables.

use std::fmt;

use hashbrown::HashMap;

use super::{Invalid, Object, Table, Value, counted, invalid};
use crate::budget::{checkpoint, make_room, sort};

const MAX_CELLS: usize = 10_000_000;

/// What stands for a value that a search left unknown.
pub const UNKNOWN: &str = "unknown";

/// A table with a heading for each row and each column.
#[derive(Clone)]
pub struct Matrix {
    /// The heading of the column that holds the headings of the rows.
    pub corner: Value,
    pub rows: Vec<Value>,
    pub columns: Vec<Value>,
    /// By row and column. A pair that the table lacks has no value.
    pub cells: Vec<Vec<Option<Value>>>,
}

/// The row, the column and the value in a row of a table: a pair with a value, or a record of three fields.
fn entry(row: &[Value]) -> Option<[Value; 3]> {
    checkpoint(16);
    match row {
        [key, value] if key.is_tuple() && key.length() == Some(2) => {
            Some([key.member(0)?, key.member(1)?, value.clone()])
        }
        [row, column, value] => Some([row.clone(), column.clone(), value.clone()]),
        _ => None,
    }
}

/// Numbers in increasing order, and other headings as they first occur, with the place of each.
fn headings<'a>(all: impl Iterator<Item = &'a Value>) -> (Vec<Value>, HashMap<Value, usize>) {
    let mut seen = hashbrown::HashSet::new();
    let mut distinct: Vec<Value> = all.inspect(|_| checkpoint(16)).filter(|&key| seen.insert(key)).cloned().collect();
    if distinct.iter().all(Value::is_number) {
        sort(&mut distinct);
    }
    let places = distinct.iter().cloned().zip(0..).collect();
    (distinct, places)
}

impl Matrix {
    /// Whether a table gives one value for each of some pairs.
    pub fn fits(table: &Table) -> bool {
        table.columns.len() == 2 && table.rows.first().is_some_and(|row| entry(row).is_some())
    }

    pub fn of(table: &Table, corner: Value) -> Result<Self, Invalid> {
        // A key with a record of two fields has three columns too, but they are no row, column and value.
        let is_spread = table.columns.len() == 3 && table.unnamed == 1;
        let entries = table.rows.iter().map(|row| entry(row)).collect::<Option<Vec<_>>>();
        let Some(entries) = entries.filter(|entries| !entries.is_empty() && !is_spread) else {
            return Err(invalid!("expected a table with one value for each pair (row, column)")
                .hint("`tabulate(cartesian(rows, columns), (r, c) -> ...)` makes one"));
        };
        let [(rows, row_of), (columns, column_of)] =
            [0, 1].map(|axis| headings(entries.iter().map(|entry| &entry[axis])));
        if rows.len().saturating_mul(columns.len()) > MAX_CELLS {
            return Err(invalid!("a two-way table has at most {MAX_CELLS} cells"));
        }
        make_room(rows.len() * columns.len(), size_of::<Option<Value>>());
        let mut cells = vec![vec![None; columns.len()]; rows.len()];
        for [row, column, value] in entries {
            checkpoint(32);
            let cell = &mut cells[row_of[&row]][column_of[&column]];
            if cell.replace(value.clone()).is_some_and(|earlier| earlier != value) {
                return Err(invalid!("the table has two values for {}", Value::pair(row, column).brief()));
            }
        }
        Ok(Self { corner, rows, columns, cells })
    }

    pub fn header(&self) -> Vec<Value> {
        [&self.corner].into_iter().chain(&self.columns).cloned().collect()
    }

    /// Each row with its heading first, and with an empty string where it has no value.
    pub fn body(&self) -> Vec<Vec<Value>> {
        let (blank, mut body) = (Value::from(""), Vec::new());
        make_room(self.rows.len() * self.columns.len(), size_of::<Value>());
        for (heading, cells) in self.rows.iter().zip(&self.cells) {
            checkpoint(4 * cells.len());
            let cells = cells.iter().map(|cell| cell.as_ref().unwrap_or(&blank));
            body.push([heading].into_iter().chain(cells).cloned().collect());
        }
        body
    }
}

impl Object for Matrix {
    fn kind(&self) -> &'static str {
        "a two-way table"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<a table with {} and {}>", counted(self.rows.len(), "row"), counted(self.columns.len(), "column"))
    }

    fn recipe(&self) -> Value {
        Value::pair(self.header(), Value::list(self.body()))
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["rows", "columns", "cells"]
    }

    fn field(&self, name: &str) -> Option<Value> {
        match name {
            "rows" => Some(self.rows.clone().into()),
            "columns" => Some(self.columns.clone().into()),
            "cells" => Some(Value::list(self.cells.iter().map(|row| Value::list(row.iter().cloned())))),
            _ => None,
        }
    }
}
