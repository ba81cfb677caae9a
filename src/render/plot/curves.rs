//! The scene of lines, points or bars between two axes.

use super::axis::{Axis, base_of_bars, least_step, shares};
use super::thinning;
use crate::model::plot::{Curves, Kind, MAX_SERIES};
use crate::render::scene::{
    Anchor, At, BLACK, BLUE, Color, GREY, ORANGE, Paint, SAND, SMALL_TEXT, Scene, Shape, THIN, VERMILION, WHITE,
    polygon, rectangle, square, text_width,
};

const SIZE: At = [12.0, 7.5];
const TICK: f64 = 0.12;
const FAINT: Color = Color(0xE4_E4E4);
/// A line with at most so many points shows each of them.
const FEW_POINTS: usize = 40;
/// With more points in all, they are merged on a raster of at most so many cells.
const MANY_POINTS: usize = 3_000;
const RASTER: [usize; 2] = [240, 150];
/// Lines and bars are drawn in so many columns.
const COLUMNS: usize = 600;

/// Series differ in their markers and dashes, and bars in their lightness, so none needs its colour.
const COLORS: [Color; MAX_SERIES] = [BLUE, VERMILION, BLACK, Color(0x00_9E73), Color(0xCC_79A7), ORANGE];
const FILLS: [Color; MAX_SERIES] = [BLUE, SAND, BLACK, WHITE, ORANGE, Color(0x50_5050)];

struct Drawing<'a> {
    scene: Scene,
    data: &'a Curves,
    x: Axis,
    y: Axis,
}

fn place([x, y]: At) -> At {
    [x * SIZE[0], (1.0 - y) * SIZE[1]]
}

/// The scene, and the size of the box between its axes.
pub fn draw(data: &Curves) -> (Scene, At) {
    let mut drawing =
        Drawing { scene: Scene::default(), data, x: Axis::horizontal(data, 64), y: Axis::vertical(data, 7) };
    drawing.ticks();
    for series in 0..data.series.len() {
        match data.kind {
            Kind::Line => drawing.line(series),
            Kind::Points => drawing.points(series),
            Kind::Bars => drawing.bars(series),
        }
    }
    drawing.scene.0.push(Shape::Line(vec![[0.0; 2], [0.0, SIZE[1]], SIZE], Paint::line(BLACK, THIN)));
    if data.series.len() > 1 {
        drawing.legend();
    }
    (drawing.scene, SIZE)
}

fn stroke(series: usize) -> Paint {
    Paint { is_dashed: series % 2 == 1, ..Paint::line(COLORS[series], [0.045, 0.025, 0.08][series / 2]) }
}

impl Drawing<'_> {
    fn shares(&self, series: usize) -> Vec<At> {
        shares(self.data, series, [&self.x, &self.y]).collect()
    }

    fn ticks(&mut self) {
        let (scene, ink) = (&mut self.scene, Paint::line(BLACK, THIN));
        for (y, label) in &self.y.ticks {
            let [_, y] = place([0.0, self.y.share(*y)]);
            scene.line([0.0, y], [SIZE[0], y], Paint::line(FAINT, 0.02));
            scene.line([-TICK, y], [0.0, y], ink);
            scene.text([-2.0 * TICK, y], label.clone(), Anchor::End);
        }
        let room = SIZE[0] / self.x.ticks.len().max(1) as f64;
        let is_crowded = self.data.names.is_some()
            && self.x.ticks.iter().any(|(_, label)| text_width(label, SMALL_TEXT) > room - 0.1);
        for (x, label) in &self.x.ticks {
            let [x, y] = place([self.x.share(*x), 0.0]);
            scene.line([x, y], [x, y + TICK], ink);
            if is_crowded {
                let (at, label, size) = ([x, y + 2.0 * TICK], label.clone(), SMALL_TEXT.min(0.9 * room));
                scene.0.push(Shape::Text { at, label, size, color: BLACK, anchor: Anchor::End, runs_upwards: true });
            } else {
                scene.text([x, y + 0.42], label.clone(), Anchor::Middle);
            }
        }
    }

    fn marker(&mut self, at: At, series: usize, radius: f64) {
        let color = COLORS[series];
        let paint = if series.is_multiple_of(2) { Paint::solid(color) } else { Paint::outlined(WHITE, color) };
        self.scene.0.push(match series {
            0 | 3 => Shape::Disc(at, radius, paint),
            1 | 4 => Shape::Polygon(square(at, 1.8 * radius), paint),
            _ => Shape::Polygon(polygon(at, 1.35 * radius, 3), paint),
        });
    }

    fn line(&mut self, series: usize) {
        for piece in thinning::pieces(self.shares(series).into_iter(), COLUMNS) {
            let piece: Vec<At> = piece.into_iter().map(place).collect();
            let marked = if self.data.xs.len() <= FEW_POINTS || piece.len() == 1 { piece.clone() } else { Vec::new() };
            self.scene.0.push(Shape::Line(piece, stroke(series)));
            let radius = if self.data.xs.len() <= FEW_POINTS { 0.08 } else { 0.04 };
            marked.into_iter().for_each(|at| self.marker(at, series, radius));
        }
    }

    fn points(&mut self, series: usize) {
        let (shares, count) = (self.shares(series), self.data.xs.len() * self.data.series.len());
        if count <= MANY_POINTS {
            let radius = if self.data.xs.len() <= 2 * FEW_POINTS { 0.08 } else { 0.045 };
            return shares
                .into_iter()
                .filter(|at| !at[1].is_nan())
                .for_each(|at| self.marker(place(at), series, radius));
        }
        // Several series share the number of strokes that a file has room for.
        let raster = RASTER.map(|cells| (cells as f64 / (self.data.series.len() as f64).sqrt()) as usize);
        let paint = Paint::line(COLORS[series], 1.2 * SIZE[0] / raster[0] as f64);
        for [from, to] in thinning::strokes(shares.into_iter(), raster) {
            // Some viewers leave out a line without length.
            self.scene.line(place(from), [place(to)[0], place(to)[1] - 0.002], paint);
        }
    }

    fn bars(&mut self, series: usize) {
        let (shares, count) = (self.shares(series), self.data.series.len() as f64);
        let base = base_of_bars(self.data, &self.y);
        let width = 0.8 * least_step(&self.data.xs) / (self.x.high - self.x.low) / count;
        let (spans, width, paint) = if width * (COLUMNS as f64) < 1.0 || shares.len() > COLUMNS {
            (
                thinning::spans(shares.into_iter(), base, COLUMNS),
                1.0 / COLUMNS as f64,
                Paint::outlined(COLORS[series], COLORS[series]),
            )
        } else {
            let shift = width * (series as f64 - (count - 1.0) / 2.0);
            let spans = shares.iter().filter(|at| !at[1].is_nan()).map(|&[x, y]| (x + shift, [base, y])).collect();
            let outline = if count > 1.0 { BLACK } else { FILLS[series] };
            (spans, width, Paint { fill: Some(FILLS[series]), ..Paint::line(outline, 0.015) })
        };
        for (x, [from, to]) in spans {
            let middle = place([x, f64::midpoint(from, to)]);
            self.scene.0.push(Shape::Polygon(rectangle(middle, width * SIZE[0], (to - from).abs() * SIZE[1]), paint));
        }
    }

    fn legend(&mut self) {
        for (series, data) in self.data.series.iter().enumerate() {
            let [x, y] = [SIZE[0] + 0.9, 0.3 + 0.6 * series as f64];
            if self.data.kind == Kind::Line {
                self.scene.line([x - 0.45, y], [x + 0.45, y], stroke(series));
            }
            match self.data.kind {
                Kind::Bars => {
                    self.scene.0.push(Shape::Polygon(square([x, y], 0.35), Paint::outlined(FILLS[series], GREY)))
                }
                Kind::Line if self.data.xs.len() > FEW_POINTS => {}
                Kind::Line | Kind::Points => self.marker([x, y], series, 0.08),
            }
            self.scene.text([x + 0.65, y], data.name.clone(), Anchor::Start);
        }
    }
}
