//! The outline of a strategy as a tree that grows to the right, with a box for each line.

use crate::model::outline::Outline;
use crate::model::{Invalid, Label, invalid};
use crate::render::scene::{Anchor, BLUE, GREY, PALE, Paint, SMALL_TEXT, Scene, Shape, WHITE, rectangle, text_width};

const MAX_LINES: usize = 500;
const ROW: f64 = 0.48;
const PADDING: f64 = 0.15;
/// Between two boxes of a column, and between two columns.
const GAP: f64 = 0.2;
const COLUMN_GAP: f64 = 0.8;

pub fn draw(outline: &Outline) -> Result<Scene, Invalid> {
    let lines = &outline.lines;
    if lines.len() > MAX_LINES {
        return Err(
            invalid!("an outline is drawn for up to {MAX_LINES} lines").hint(".md, .tex and .dot have no limit")
        );
    }
    let texts: Vec<Vec<Label>> = lines.iter().map(|line| line.rows().into_iter().map(Label::from).collect()).collect();
    let mut widths = vec![0.0_f64; 1 + lines.iter().map(|line| line.depth).max().unwrap_or(0)];
    for (line, rows) in lines.iter().zip(&texts) {
        rows.iter()
            .for_each(|row| widths[line.depth] = widths[line.depth].max(text_width(row, SMALL_TEXT) + 2.0 * PADDING));
    }
    let left = |depth: usize| widths[..depth].iter().map(|width| width + COLUMN_GAP).sum::<f64>();
    let (mut scene, mut tops, mut bottoms) = (Scene::default(), Vec::<f64>::new(), vec![0.0_f64; widths.len()]);
    scene.text([0.0, -0.5], outline.claim.clone(), Anchor::Start);
    for (index, (line, rows)) in lines.iter().zip(texts).enumerate() {
        // A first case stands level with its parent, and any other line below all that is in its way.
        let is_first_case = index > 0 && line.parent == Some(index - 1);
        let top =
            if is_first_case { tops[index - 1] } else { bottoms[line.depth..].iter().copied().fold(0.0, f64::max) };
        let (x, width, height) = (left(line.depth), widths[line.depth], ROW * rows.len() as f64 + PADDING);
        tops.push(top);
        bottoms[line.depth] = top + height + GAP;
        if let Some(parent) = line.parent {
            let [from, to] = [tops[parent], top].map(|top| top + (ROW + PADDING) / 2.0);
            let path = vec![[x - COLUMN_GAP, from], [x - COLUMN_GAP / 2.0, from], [x - COLUMN_GAP / 2.0, to], [x, to]];
            scene.0.push(Shape::Line(path, Paint::line(BLUE, 0.04)));
        }
        let paint = Paint::outlined(if line.text.ends_with(':') { PALE } else { WHITE }, GREY);
        scene.0.push(Shape::Polygon(rectangle([x + width / 2.0, top + height / 2.0], width, height), paint));
        for (row, text) in rows.into_iter().enumerate() {
            scene.text([x + PADDING, top + PADDING / 2.0 + ROW * (row as f64 + 0.5)], text, Anchor::Start);
        }
    }
    Ok(scene)
}
