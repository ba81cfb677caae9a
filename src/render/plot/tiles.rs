//! The scene of a two-way table as shaded squares.

use super::shades::Shades;
use crate::model::plot::MAX_LABEL;
use crate::model::{Invalid, Label, Matrix, Value};
use crate::render::scene::{
    Anchor, At, BLACK, Color, GREY, Paint, SAND, SMALL_TEXT, Scene, Shape, THIN, WHITE, rectangle, square, text_width,
};

/// The longer side of the table is at most so long, and a cell at most so large.
const MAX_EXTENT: f64 = 16.0;
const MAX_CELL: f64 = 0.9;
/// A cell of this size has room for a few characters.
const ROOMY: f64 = 0.45;
/// More runs of equal cells would make too large a file.
const MAX_RUNS: usize = 12_000;
const LIGHTEST: [f64; 3] = [234.0, 243.0, 250.0];
const DARKEST: [f64; 3] = [0.0, 72.0, 125.0];

struct Drawing<'a> {
    scene: Scene,
    matrix: &'a Matrix,
    shades: Shades,
    cell: f64,
    size: At,
}

/// The scene, and the size of its cells together.
pub fn draw(matrix: &Matrix) -> Result<(Scene, At), Invalid> {
    let counts = [matrix.columns.len(), matrix.rows.len()];
    let cell = MAX_CELL.min(MAX_EXTENT / counts[0].max(counts[1]) as f64);
    let size = counts.map(|count| cell * count as f64);
    let mut drawing = Drawing { scene: Scene::default(), matrix, shades: Shades::of(matrix)?, cell, size };
    let side = drawing.fill();
    let has_symbols = cell >= ROOMY && drawing.inscribe();
    let frame = rectangle(size.map(|length| length / 2.0), size[0], size[1]);
    drawing.scene.0.push(Shape::Polygon(frame, Paint::line(BLACK, THIN)));
    drawing.headings();
    drawing.legend(has_symbols);
    if side > 1 {
        let [_, [_, bottom]] = drawing.scene.bounds();
        drawing.scene.text([0.0, bottom + 0.2], drawing.shades.coarseness(side), Anchor::Start);
    }
    Ok((drawing.scene, size))
}

/// The least of 1, 2, 5, 10, 20, ... cells that is at least so long.
fn stride(length: f64, cell: f64) -> usize {
    let mut strides = (0..).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10_usize.pow(zeros)));
    strides.find(|&stride| stride as f64 * cell >= length).unwrap_or(1)
}

/// Every so many headings, at round numbers where the headings count up.
fn thinned(headings: &[Value], stride: usize) -> impl Iterator<Item = (usize, Label)> {
    let is_round = |heading: &Value| heading.as_int().is_some_and(|number| number % stride as i64 == 0);
    let first = headings.iter().take(stride).position(is_round).unwrap_or(0);
    headings
        .iter()
        .enumerate()
        .skip(first)
        .step_by(stride)
        .map(|(index, heading)| (index, Label::shortened(heading, MAX_LABEL)))
}

impl Drawing<'_> {
    /// The paper and the ink of a class. The shades darken from the first to the last, and the unknown has its own.
    fn colors(&self, class: usize) -> (Color, Color) {
        let classes = &self.shades.classes;
        if classes[class].is_unknown() {
            return (SAND, BLACK);
        }
        let share = class as f64 / (classes.iter().filter(|class| !class.is_unknown()).count() - 1).max(1) as f64;
        let [red, green, blue] =
            [0, 1, 2].map(|part| (LIGHTEST[part] + share * (DARKEST[part] - LIGHTEST[part])) as u8);
        (Color(u32::from_be_bytes([0, red, green, blue])), if share > 0.5 { WHITE } else { BLACK })
    }

    /// Shades the cells, and returns the side of the blocks that it had to merge them into.
    fn fill(&mut self) -> usize {
        let (mut side, mut blocks) = (1_usize, self.shades.cells.clone());
        while blocks.iter().map(|row| row.chunk_by(|a, b| a == b).count()).sum::<usize>() > MAX_RUNS {
            side += side.div_ceil(2);
            blocks = self.shades.coarse(side);
        }
        let block = self.cell * side as f64;
        for (row, classes) in blocks.iter().enumerate() {
            let [top, bottom] = [row, row + 1].map(|row| (block * row as f64).min(self.size[1]));
            let mut left = 0.0;
            for run in classes.chunk_by(|a, b| a == b) {
                let right = (left + block * run.len() as f64).min(self.size[0]);
                if let Some(class) = run[0] {
                    // An outline in the same shade hides the seams that viewers leave between neighbours.
                    let (fill, _) = self.colors(class.into());
                    let corners = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
                    self.scene.0.push(Shape::Polygon(corners, Paint { fill: Some(fill), ..Paint::line(fill, 0.015) }));
                }
                left = right;
            }
        }
        side
    }

    /// Rules the cells and writes in each its value or, if some do not fit, its symbol. Returns whether it used those.
    fn inscribe(&mut self) -> bool {
        let (cell, [width, height], symbols) = (self.cell, self.size, self.shades.symbols());
        let text_size = SMALL_TEXT.min(0.55 * cell);
        let fits = |value: &Value| text_width(&Label::shortened(value, MAX_LABEL), text_size) <= cell;
        let has_symbols = !self.matrix.cells.iter().flatten().flatten().all(fits);
        for (row, values) in self.matrix.cells.iter().enumerate() {
            self.scene.line([0.0, cell * row as f64], [width, cell * row as f64], Paint::line(WHITE, 0.02));
            for (column, value) in values.iter().enumerate() {
                let (Some(value), Some(class)) = (value, self.shades.cells[row][column]) else { continue };
                let label = if has_symbols { symbols[usize::from(class)].to_string().into() } else { Label::of(value) };
                let at = [column, row].map(|index| cell * (index as f64 + 0.5));
                self.scene.styled_text(at, label, Anchor::Middle, text_size, self.colors(class.into()).1);
            }
        }
        for column in 0..self.matrix.columns.len() {
            self.scene.line([cell * column as f64, 0.0], [cell * column as f64, height], Paint::line(WHITE, 0.02));
        }
        has_symbols
    }

    fn headings(&mut self) {
        let (cell, bottom, ink) = (self.cell, self.size[1], Paint::line(BLACK, THIN));
        for (row, label) in thinned(&self.matrix.rows, stride(if cell >= ROOMY { 0.0 } else { 0.9 }, cell)) {
            let y = cell * (row as f64 + 0.5);
            self.scene.line([-0.1, y], [0.0, y], ink);
            self.scene.text([-0.2, y], label, Anchor::End);
        }
        let columns = &self.matrix.columns;
        let widest = columns
            .iter()
            .map(|heading| text_width(&Label::shortened(heading, MAX_LABEL), SMALL_TEXT))
            .fold(0.0, f64::max);
        let runs_upwards = widest > cell && !columns.iter().all(Value::is_number);
        let room = if runs_upwards {
            ROOMY
        } else if widest <= cell && cell >= ROOMY {
            0.0
        } else {
            widest + 0.4
        };
        for (column, label) in thinned(columns, stride(room, cell)) {
            let x = cell * (column as f64 + 0.5);
            self.scene.line([x, bottom], [x, bottom + 0.1], ink);
            let (y, anchor) = if runs_upwards { (bottom + 0.2, Anchor::End) } else { (bottom + 0.4, Anchor::Middle) };
            self.scene.0.push(Shape::Text { at: [x, y], label, size: SMALL_TEXT, color: BLACK, anchor, runs_upwards });
        }
    }

    fn legend(&mut self, has_symbols: bool) {
        for (class, symbol) in self.shades.symbols().into_iter().enumerate() {
            let (at, (fill, ink)) = ([self.size[0] + 0.7, 0.25 + 0.6 * class as f64], self.colors(class));
            self.scene.0.push(Shape::Polygon(square(at, 0.48), Paint::outlined(fill, GREY)));
            if has_symbols {
                self.scene.styled_text(at, symbol.to_string().into(), Anchor::Middle, SMALL_TEXT, ink);
            }
            self.scene.text([at[0] + 0.45, at[1]], self.shades.classes[class].name(), Anchor::Start);
        }
    }
}
