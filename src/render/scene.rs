//! A picture as plain shapes. The unit is the side of a cell, and y grows downwards.
//!
//! Shape and lightness carry all meaning, so a scene survives printing in grey. Its colours are from Okabe and
//! Ito's palette for colour-blind readers.

use unicode_width::UnicodeWidthStr;

use super::figure::Figure;
use super::layout::geometry::distance;
use super::winning_sets::is_small_solid_graph;
use super::{board_scene, diagram, plot, thermograph};
use crate::budget::checkpoint;
use crate::model::{Invalid, Label};

pub type At = [f64; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Color(pub u32);

pub const BLACK: Color = Color(0x00_0000);
pub const WHITE: Color = Color(0xFF_FFFF);
pub const GREY: Color = Color(0xB0_B0B0);
pub const PALE: Color = Color(0xF4_F4F4);
pub const BLUE: Color = Color(0x00_72B2);
pub const ORANGE: Color = Color(0xE6_9F00);
pub const SAND: Color = Color(0xFA_DFA5);
pub const VERMILION: Color = Color(0xD5_5E00);

pub const THIN: f64 = 0.03;
pub const SMALL_TEXT: f64 = 0.36;
/// The width of a digit, as a share of the text's size; a generous guess.
const ADVANCE: f64 = 0.64;
const MARGIN: f64 = 0.2;
const ARROWHEAD: f64 = 0.2;

#[derive(Clone, Copy, Default)]
pub struct Paint {
    pub fill: Option<Color>,
    /// Colour and width.
    pub stroke: Option<(Color, f64)>,
    pub is_dashed: bool,
}

impl Paint {
    pub fn line(color: Color, width: f64) -> Self {
        Self { stroke: Some((color, width)), ..Self::default() }
    }

    pub fn dashed(color: Color, width: f64) -> Self {
        Self { is_dashed: true, ..Self::line(color, width) }
    }

    pub fn solid(color: Color) -> Self {
        Self { fill: Some(color), ..Self::default() }
    }

    pub fn outlined(fill: Color, outline: Color) -> Self {
        Self { fill: Some(fill), ..Self::line(outline, THIN) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub enum Shape {
    /// An open path through these corners.
    Line(Vec<At>, Paint),
    Polygon(Vec<At>, Paint),
    Disc(At, f64, Paint),
    Text {
        at: At,
        label: Label,
        size: f64,
        color: Color,
        anchor: Anchor,
        runs_upwards: bool,
    },
}

/// Shapes from back to front.
#[derive(Default)]
pub struct Scene(pub Vec<Shape>);

/// About how wide a label is. Narrow characters count less, or else the boxes round lists would be half empty.
pub fn text_width(label: &Label, size: f64) -> f64 {
    let narrow = label.text.matches([' ', ',', '.', ':', ';', '(', ')', 'i', 'l', 't', 'f', 'r', 'j']).count() as f64;
    let wide =
        label.text.matches(|letter: char| letter.is_uppercase() || "mw^<>=+&#%@".contains(letter)).count() as f64;
    ADVANCE * size * (label.text.width() as f64 - 0.42 * narrow + 0.3 * wide)
}

pub fn between(from: At, to: At, share: f64) -> At {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// The point at a distance from `centre`, a share of a full turn clockwise from the top.
pub fn around([x, y]: At, radius: f64, turn: f64) -> At {
    let (sine, cosine) = (turn * std::f64::consts::TAU).sin_cos();
    [x + radius * sine, y - radius * cosine]
}

pub fn polygon(centre: At, radius: f64, corners: u32) -> Vec<At> {
    (0..corners).map(|corner| around(centre, radius, f64::from(corner) / f64::from(corners))).collect()
}

pub fn rectangle([x, y]: At, width: f64, height: f64) -> Vec<At> {
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|(right, down)| [x + right * width, y + down * height])
        .to_vec()
}

pub fn square(centre: At, side: f64) -> Vec<At> {
    rectangle(centre, side, side)
}

/// A length with three decimals at most, so that files do not depend on the last bits of a sine.
pub fn rounded(length: f64) -> f64 {
    (length * 1000.0).round() / 1000.0 + 0.0
}

impl Scene {
    pub fn of(figure: &Figure<'_>) -> Result<Self, Invalid> {
        match figure {
            Figure::Cells(cells) => {
                let mut scene = match cells.grid().filter(|grid| !is_small_solid_graph(cells, grid)) {
                    Some(grid) => board_scene::draw(cells, &grid),
                    None => diagram::board(cells)?,
                };
                scene.explain_winners(cells);
                Ok(scene)
            }
            Figure::Chords(pairs) => diagram::chords::draw(pairs),
            Figure::Digraph(graph) => diagram::digraph::draw(graph),
            Figure::Outline(outline) => diagram::outline::draw(outline),
            Figure::Thermograph(game) => Ok(thermograph::scene(game)),
            Figure::Plot(plot) => plot::scene(plot),
            Figure::Matrix(matrix) => plot::scene_of_matrix(matrix),
        }
    }

    pub(super) fn line(&mut self, from: At, to: At, paint: Paint) {
        self.0.push(Shape::Line(vec![from, to], paint));
    }

    /// A path of at least two corners, with a head at its end.
    pub(super) fn arrow(&mut self, mut path: Vec<At>, color: Color) {
        let tip = path[path.len() - 1];
        while path.len() > 1 && distance(path[path.len() - 1], tip) < ARROWHEAD {
            path.pop();
        }
        let last = path[path.len() - 1];
        let base = between(tip, last, ARROWHEAD / distance(tip, last));
        let wing = |side: f64| [base[0] + side * (tip[1] - base[1]), base[1] - side * (tip[0] - base[0])];
        path.push(base);
        self.0.push(Shape::Line(path, Paint::line(color, THIN)));
        self.0.push(Shape::Polygon(vec![tip, wing(0.35), wing(-0.35)], Paint::solid(color)));
    }

    pub(super) fn disc(&mut self, at: At, radius: f64, paint: Paint) {
        self.0.push(Shape::Disc(at, radius, paint));
    }

    pub(super) fn text(&mut self, at: At, label: impl Into<Label>, anchor: Anchor) {
        self.styled_text(at, label.into(), anchor, SMALL_TEXT, BLACK);
    }

    pub(super) fn styled_text(&mut self, at: At, label: Label, anchor: Anchor, size: f64, color: Color) {
        self.0.push(Shape::Text { at, label, size, color, anchor, runs_upwards: false });
    }

    /// Adds another scene, scaled and then moved. Its lines keep their widths.
    pub(super) fn insert(&mut self, other: Self, scale: f64, shift: At) {
        let moved = |at: &mut At| *at = [0, 1].map(|axis| scale * at[axis] + shift[axis]);
        for mut shape in other.0 {
            checkpoint(16);
            match &mut shape {
                Shape::Line(corners, _) | Shape::Polygon(corners, _) => corners.iter_mut().for_each(moved),
                Shape::Disc(at, size, _) | Shape::Text { at, size, .. } => {
                    moved(at);
                    *size *= scale;
                }
            }
            self.0.push(shape);
        }
    }

    /// Scenes with one origin, in rows that together are somewhat wider than high.
    pub(super) fn side_by_side(scenes: Vec<Self>) -> Self {
        let corners: Vec<[At; 2]> = scenes.iter().map(Self::bounds).collect();
        let [width, height] = [0, 1].map(|axis| {
            let low = corners.iter().map(|corners| corners[0][axis]).fold(f64::MAX, f64::min);
            corners.iter().map(|corners| corners[1][axis] - low + 2.0 * MARGIN).fold(0.0, f64::max)
        });
        let (columns, mut all) = (columns_for(scenes.len(), width, height), Self::default());
        for (index, scene) in scenes.into_iter().enumerate() {
            all.insert(scene, 1.0, [(index % columns) as f64 * width, (index / columns) as f64 * height]);
        }
        all
    }

    /// The top left and the bottom right corner.
    pub(super) fn bounds(&self) -> [At; 2] {
        let extent = |shape: &Shape| match *shape {
            Shape::Line(ref corners, _) | Shape::Polygon(ref corners, _) => corners.clone(),
            Shape::Disc([x, y], radius, _) => vec![[x - radius, y - radius], [x + radius, y + radius]],
            Shape::Text { at: [x, y], ref label, size, anchor, runs_upwards, .. } => {
                let width = text_width(label, size);
                let before = width * f64::from(anchor as u8) / 2.0;
                match runs_upwards {
                    false => vec![[x - before, y - size / 2.0], [x - before + width, y + size / 2.0]],
                    true => vec![[x - size / 2.0, y + before], [x + size / 2.0, y + before - width]],
                }
            }
        };
        let corners: Vec<At> = self.0.iter().flat_map(extent).collect();
        let extreme = |pick: fn(f64, f64) -> f64, margin: f64| {
            [0, 1].map(|axis| corners.iter().map(|at| at[axis]).reduce(pick).unwrap_or(0.0) + margin)
        };
        [extreme(f64::min, -MARGIN), extreme(f64::max, MARGIN)]
    }
}

/// How many of so many boxes go into a row, for the whole to be about half as wide again as it is high.
pub fn columns_for(count: usize, width: f64, height: f64) -> usize {
    let misfit = |&columns: &usize| {
        let rows = count.div_ceil(columns);
        let shape = (columns as f64 * width) / (rows as f64 * height) / 1.5;
        (1e3 * (shape.max(shape.recip()) + 3.0 * (rows * columns - count) as f64 / count as f64)) as i64
    };
    (1..=count).rev().min_by_key(misfit).unwrap_or(1)
}
