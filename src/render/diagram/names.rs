//! What the vertices of a diagram are called. Long labels would overlap, so then all vertices are numbered.

use crate::model::{Label, Value};
use crate::render::scene::{Anchor, SMALL_TEXT, Scene, text_width};

/// The most room that a name takes.
const MAX_WIDTH: f64 = 3.6;
/// A key lists the labels, if they have at most so many bytes and are at most so many.
const MAX_KEY_BYTES: usize = 120;
const MAX_KEY_ROWS: usize = 200;

pub struct Names {
    pub shown: Vec<Label>,
    /// The labels that the numbers stand for, if they are listed.
    key: Vec<Label>,
}

impl Names {
    pub fn of(labels: &[Value]) -> Self {
        let all: Vec<Label> = labels.iter().map(|label| Label::shortened(label, MAX_KEY_BYTES)).collect();
        if all.iter().all(|label| text_width(label, SMALL_TEXT) <= MAX_WIDTH) {
            return Self { shown: all, key: Vec::new() };
        }
        let is_whole = all.len() <= MAX_KEY_ROWS && all.iter().all(|label| !label.text.ends_with('…'));
        let shown = (0..all.len()).map(|index| index.to_string().into()).collect();
        Self { shown, key: if is_whole { all } else { Vec::new() } }
    }

    pub fn widths(&self) -> Vec<f64> {
        self.shown.iter().map(|name| text_width(name, SMALL_TEXT)).collect()
    }

    /// How far apart two vertices must be for their names to fit.
    pub fn spacing(&self) -> f64 {
        self.widths().into_iter().fold(0.7, f64::max) + 0.3
    }

    /// Puts the key below a picture.
    pub fn explain(&self, scene: &mut Scene) {
        let [[left, _], [_, bottom]] = scene.bounds();
        for (index, (number, label)) in self.shown.iter().zip(&self.key).enumerate() {
            let y = bottom + 0.4 + 0.5 * index as f64;
            scene.text([left + 0.9, y], format!("{}:", number.text), Anchor::End);
            scene.text([left + 1.1, y], label.clone(), Anchor::Start);
        }
    }
}
