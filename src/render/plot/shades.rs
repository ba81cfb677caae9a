//! The values of a two-way table in a few classes, each of which gets a shade.

use hashbrown::HashSet;

use crate::budget::{checkpoint, sort};
use crate::model::matrix::UNKNOWN;
use crate::model::plot::MAX_LABEL;
use crate::model::{Invalid, Label, Matrix, Value, invalid};

/// More numbers than this are put into so many ranges.
const MAX_RANGES: usize = 8;
const MAX_CLASSES: usize = 26;

pub struct Class {
    least: Value,
    greatest: Value,
}

impl Class {
    pub fn is_unknown(&self) -> bool {
        self.least.as_str() == Some(UNKNOWN)
    }

    pub fn name(&self) -> Label {
        let [least, greatest] = [&self.least, &self.greatest].map(|value| Label::shortened(value, MAX_LABEL / 2));
        if self.least == self.greatest { least } else { format!("{} to {}", least.text, greatest.text).into() }
    }
}

pub struct Shades {
    /// In the order of their values, but with the unknown last.
    pub classes: Vec<Class>,
    /// The class of each cell that has a value, by row and column.
    pub cells: Vec<Vec<Option<u8>>>,
}

impl Shades {
    pub fn of(matrix: &Matrix) -> Result<Self, Invalid> {
        let distinct: HashSet<&Value> = matrix.cells.iter().flatten().flatten().inspect(|_| checkpoint(16)).collect();
        let mut distinct: Vec<&Value> = distinct.into_iter().collect();
        sort(&mut distinct);
        let (numbers, mut others): (Vec<&Value>, Vec<&Value>) =
            distinct.into_iter().partition(|value| value.is_number());
        others.sort_by_key(|value| value.as_str() == Some(UNKNOWN));
        // Each range has as many different numbers, so that neither a few large ones nor their size matter.
        let ranges = numbers.chunks(numbers.len().div_ceil(MAX_RANGES).max(1)).chain(others.chunks(1));
        let class = |range: &[&Value]| Class { least: range[0].clone(), greatest: range[range.len() - 1].clone() };
        let classes: Vec<Class> = ranges.map(class).collect();
        if classes.len() > MAX_CLASSES {
            return Err(invalid!("this table has too many different values to give each a shade")
                .hint("`grid` writes them out"));
        }
        let class_of = |cell: &Option<Value>| {
            checkpoint(8 * classes.len());
            let value = cell.as_ref()?;
            classes.iter().position(|class| (&class.least..=&class.greatest).contains(&value)).map(|class| class as u8)
        };
        let cells = matrix.cells.iter().map(|row| row.iter().map(class_of).collect()).collect();
        Ok(Self { classes, cells })
    }

    /// One character for each class: its name or its initial where those differ, and else a letter.
    pub fn symbols(&self) -> Vec<char> {
        let initial = |class: &Class| {
            let name = class.name().text;
            let is_telling = !class.least.is_number() || name.len() == 1;
            if class.is_unknown() {
                Some('?')
            } else {
                name.chars().next().filter(|first| is_telling && first.is_ascii_alphanumeric())
            }
        };
        let initials: Option<Vec<char>> = self.classes.iter().map(initial).collect();
        let letters = || {
            self.classes
                .iter()
                .zip('a'..)
                .map(|(class, letter)| if class.is_unknown() { '?' } else { letter })
                .collect()
        };
        initials
            .filter(|initials| initials.iter().collect::<HashSet<_>>().len() == initials.len())
            .unwrap_or_else(letters)
    }

    fn unknown(&self) -> Option<usize> {
        self.classes.iter().position(Class::is_unknown)
    }

    /// For each square block of cells with this side, the class that most of them have. One unknown cell makes its
    /// block unknown, so that it cannot pass for a result.
    pub fn coarse(&self, side: usize) -> Vec<Vec<Option<u8>>> {
        let unknown = self.unknown();
        let commonest = |rows: &[Vec<Option<u8>>], first: usize| {
            checkpoint(side * side + self.classes.len());
            let mut counts = vec![0; self.classes.len()];
            for class in rows.iter().flat_map(|row| row[first..].iter().take(side)).flatten() {
                counts[usize::from(*class)] += 1;
            }
            (0..counts.len())
                .filter(|&class| counts[class] > 0)
                .max_by_key(|&class| (Some(class) == unknown, counts[class]))
                .map(|class| class as u8)
        };
        self.cells
            .chunks(side)
            .map(|rows| (0..rows[0].len()).step_by(side).map(|first| commonest(rows, first)).collect())
            .collect()
    }

    pub fn coarseness(&self, side: usize) -> String {
        let exception = if self.unknown().is_some() { ", or unknown if any of them is" } else { "" };
        format!("each square shows the commonest class of {side} by {side} cells{exception}")
    }
}
