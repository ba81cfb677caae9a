//! Plots, as scenes and as text.

mod axis;
mod curves;
mod shades;
mod terminal;
mod thinning;
mod tiles;

use super::scene::{Anchor, At, BLACK, SMALL_TEXT, Scene, Shape};
use crate::model::plot::{Content, Plot};
use crate::model::{Invalid, Matrix, counted};

const TITLE: f64 = 0.46;

pub fn scene(plot: &Plot) -> Result<Scene, Invalid> {
    let (mut scene, size) = match &plot.content {
        Content::Curves(data) => curves::draw(data),
        Content::Cells(matrix) => tiles::draw(matrix)?,
    };
    add_titles(&mut scene, plot, size);
    if let Some(remark) = remark(plot) {
        let [_, [_, bottom]] = scene.bounds();
        scene.text([0.0, bottom + 0.2], remark, Anchor::Start);
    }
    Ok(scene)
}

pub fn scene_of_matrix(matrix: &Matrix) -> Result<Scene, Invalid> {
    Ok(tiles::draw(matrix)?.0)
}

pub fn text(plot: &Plot) -> String {
    terminal::draw(plot)
}

/// The data fill the box from the origin to `size`.
fn add_titles(scene: &mut Scene, plot: &Plot, [width, height]: At) {
    let [[left, top], [_, bottom]] = scene.bounds();
    if let Some(label) = &plot.x_label {
        scene.text([width / 2.0, bottom + 0.2], label.clone(), Anchor::Middle);
    }
    if let Some(label) = plot.y_label.clone() {
        let (at, anchor) = ([left - 0.2, height / 2.0], Anchor::Middle);
        scene.0.push(Shape::Text { at, label, size: SMALL_TEXT, color: BLACK, anchor, runs_upwards: true });
    }
    if let Some(title) = &plot.title {
        scene.styled_text([width / 2.0, top - 0.25], title.clone(), Anchor::Middle, TITLE, BLACK);
    }
}

/// A gap must not pass for a value that does not exist.
fn remark(plot: &Plot) -> Option<String> {
    match &plot.content {
        Content::Curves(data) if data.unknown > 0 => {
            Some(format!("left out: {}", counted(data.unknown, "unknown value")))
        }
        _ => None,
    }
}
