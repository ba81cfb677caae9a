//! A plot in characters.

use unicode_width::UnicodeWidthStr;

use super::axis::{Axis, base_of_bars, least_step, shares};
use super::shades::Shades;
use super::thinning;
use crate::budget::checkpoint;
use crate::model::plot::{Content, Curves, Kind, MAX_SERIES, Plot};
use crate::model::{Label, Matrix, Value};
use crate::render::escape::printable;
use crate::render::scene::At;

const COLUMNS: usize = 64;
/// The rows are at most about so many, and each tick has one of its own.
const ROWS: usize = 16;
const MAX_BAR_WIDTH: usize = 5;
const MAX_GRID_ROWS: usize = 50;
const MAX_HEADING: usize = 20;
const SYMBOLS: [char; MAX_SERIES] = ['*', 'o', '+', 'x', '#', '@'];

pub fn draw(plot: &Plot) -> String {
    let words = |label: &Option<Label>| label.as_ref().map(|label| printable(&label.text));
    let mut lines: Vec<String> = words(&plot.title).into_iter().chain(words(&plot.y_label)).collect();
    let (picture, legend) = match &plot.content {
        Content::Curves(data) => curves(data),
        Content::Cells(matrix) => cells(matrix),
    };
    let width = picture.iter().map(|line| line.width()).max().unwrap_or(0);
    lines.extend(picture);
    lines.extend(words(&plot.x_label).map(|label| format!("{label:^width$}")));
    lines.extend(legend.into_iter().chain(super::remark(plot)));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn right_aligned(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

/// A line with each label centred on its column, but for those that would touch the one before.
fn label_line(labels: impl Iterator<Item = (usize, String)>) -> String {
    let mut line = String::new();
    for (column, label) in labels {
        let start = column.saturating_sub(label.width().saturating_sub(1) / 2);
        if line.is_empty() || start > line.width() {
            line += &(" ".repeat(start - line.width()) + &label);
        }
    }
    line
}

/// Characters by row, from the bottom up.
struct Canvas(Vec<[char; COLUMNS]>);

impl Canvas {
    fn column(share: f64) -> usize {
        thinning::cell(share, COLUMNS)
    }

    fn row(&self, share: f64) -> usize {
        ((share * (self.0.len() - 1) as f64).round() as usize).min(self.0.len() - 1)
    }

    fn stroke(&mut self, from: At, to: At, symbol: char) {
        let [(x, y), (other_x, other_y)] = [from, to].map(|at| (Self::column(at[0]) as f64, self.row(at[1]) as f64));
        let steps = (other_x - x).abs().max((other_y - y).abs()).max(1.0);
        for share in (0..=steps as usize).map(|step| step as f64 / steps) {
            self.0[(y + share * (other_y - y)).round() as usize][(x + share * (other_x - x)).round() as usize] = symbol;
        }
    }

    fn add(&mut self, data: &Curves, series: usize, [x, y]: [&Axis; 2]) {
        let points = shares(data, series, [x, y]);
        let symbol = SYMBOLS[series];
        match data.kind {
            Kind::Points => {
                let points = points.inspect(|_| checkpoint(32)).filter(|at| !at[1].is_nan());
                points.for_each(|at| self.stroke(at, at, symbol));
            }
            Kind::Line => {
                for piece in thinning::pieces(points, COLUMNS) {
                    self.stroke(piece[0], piece[0], symbol);
                    piece.windows(2).for_each(|step| self.stroke(step[0], step[1], symbol));
                }
            }
            Kind::Bars => {
                let room = 0.7 * COLUMNS as f64 * least_step(&data.xs) / (x.high - x.low);
                let width = (room as usize / data.series.len()).clamp(1, MAX_BAR_WIDTH);
                let symbol = if data.series.len() == 1 { '#' } else { symbol };
                for (x, [low, high]) in thinning::spans(points, base_of_bars(data, y), COLUMNS) {
                    for column in series * width..(series + 1) * width {
                        let x = x + (column as f64 - (width * data.series.len() / 2) as f64) / COLUMNS as f64;
                        self.stroke([x, low], [x, high], if low == high { '_' } else { symbol });
                    }
                }
            }
        }
    }
}

/// The picture and its legend.
fn curves(data: &Curves) -> (Vec<String>, Vec<String>) {
    let (x, y) = (Axis::horizontal(data, COLUMNS), Axis::vertical(data, 5));
    let steps = y.ticks.len().max(2) - 1;
    let mut canvas = Canvas(vec![[' '; COLUMNS]; 1 + steps * (ROWS / steps).max(1)]);
    (0..data.series.len()).for_each(|series| canvas.add(data, series, [&x, &y]));
    let margin = y.ticks.iter().map(|(_, label)| label.text.width()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for (row, characters) in canvas.0.iter().enumerate().rev() {
        let tick = y.ticks.iter().find(|(height, _)| canvas.row(y.share(*height)) == row);
        let (label, rule) = tick.map_or(("", '│'), |(_, label)| (&label.text, '┤'));
        lines.push(format!("{} {rule}{}", right_aligned(label, margin), String::from_iter(characters)));
    }
    let ticks: Vec<(usize, &Label)> = x.ticks.iter().map(|(at, label)| (Canvas::column(x.share(*at)), label)).collect();
    let rule = (0..COLUMNS).map(|column| if ticks.iter().any(|&(at, _)| at == column) { '┬' } else { '─' });
    lines.push(format!("{:margin$} └{}", "", rule.collect::<String>()));
    lines.push(label_line(ticks.iter().map(|(column, label)| (margin + 2 + column, printable(&label.text)))));
    let mut legend = Vec::new();
    let names: Vec<String> = data.names.iter().flatten().map(|name| printable(&name.text)).collect();
    if names.iter().any(|name| name.width() >= COLUMNS / names.len()) {
        lines.pop();
        legend.push(format!("from left to right: {}", names.join(", ")));
    }
    if data.series.len() > 1 {
        let named = data.series.iter().zip(SYMBOLS);
        legend.extend(named.map(|(series, symbol)| format!("{symbol}: {}", printable(&series.name.text))));
    }
    (lines, legend)
}

/// A character for each cell, or for each block of a large table. One with too many values is written out.
fn cells(matrix: &Matrix) -> (Vec<String>, Vec<String>) {
    let Ok(shades) = Shades::of(matrix) else { return (vec![matrix.to_text()], Vec::new()) };
    let side = matrix.rows.len().div_ceil(MAX_GRID_ROWS).max(matrix.columns.len().div_ceil(COLUMNS));
    let (blocks, symbols) = (shades.coarse(side), shades.symbols());
    let heading = |value: &Value| printable(&Label::shortened(value, MAX_HEADING).text);
    let rows: Vec<String> = matrix.rows.iter().step_by(side).map(heading).collect();
    let columns: Vec<String> = matrix.columns.iter().step_by(side).map(heading).collect();
    let [margin, widest] =
        [&rows, &columns].map(|headings| headings.iter().map(|text| text.width()).max().unwrap_or(0));
    let pitch = (widest + 1).min(COLUMNS / columns.len());
    let mut lines = Vec::new();
    for (heading, classes) in rows.iter().zip(blocks) {
        let symbol = |class: Option<u8>| format!("{:>pitch$}", class.map_or(' ', |class| symbols[usize::from(class)]));
        lines.push(format!(
            "{} │{}",
            right_aligned(heading, margin),
            classes.into_iter().map(symbol).collect::<String>()
        ));
    }
    lines.push(format!("{:margin$} └{}", "", "─".repeat(pitch * columns.len())));
    let stride = if pitch > widest { 1 } else { 5 * (widest + 1).div_ceil(5 * pitch) };
    let labels = columns.into_iter().enumerate().step_by(stride);
    lines.push(label_line(
        labels.map(|(column, label)| (margin + 1 + pitch * (column + 1) - label.width().min(pitch) / 2, label)),
    ));
    let explained =
        symbols.iter().zip(&shades.classes).map(|(symbol, class)| (symbol.to_string(), printable(&class.name().text)));
    let legend = explained.filter(|(symbol, name)| symbol != name).map(|(symbol, name)| format!("{symbol}: {name}"));
    (lines, legend.chain((side > 1).then(|| shades.coarseness(side))).collect())
}
