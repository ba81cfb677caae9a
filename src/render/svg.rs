//! A scene as SVG.

use svg::node::element::{Circle, Element, Polygon, Polyline, Rectangle, Text};
use svg::{Document, Node};

use super::escape::printable;
use super::scene::{At, Color, Paint, Scene, Shape, WHITE, rounded};

/// Pixels to a cell.
const SCALE: f64 = 32.0;

fn scaled(length: f64) -> f64 {
    rounded(SCALE * length)
}

fn hex(color: Color) -> String {
    format!("#{:06x}", color.0)
}

fn painted(shape: impl Into<Element>, paint: &Paint) -> Element {
    let mut element = shape.into();
    element.assign("fill", paint.fill.map_or("none".to_owned(), hex));
    if let Some((color, width)) = paint.stroke {
        element.assign("stroke", hex(color));
        element.assign("stroke-width", scaled(width));
    }
    if paint.is_dashed {
        element.assign("stroke-dasharray", format!("{} {}", scaled(0.3), scaled(0.2)));
    }
    element
}

fn points(corners: &[At]) -> String {
    corners.iter().map(|&[x, y]| format!("{},{}", scaled(x), scaled(y))).collect::<Vec<_>>().join(" ")
}

fn element(shape: &Shape) -> Element {
    crate::budget::checkpoint(256);
    match shape {
        Shape::Line(corners, paint) => painted(Polyline::new().set("points", points(corners)), paint),
        Shape::Polygon(corners, paint) => painted(Polygon::new().set("points", points(corners)), paint),
        Shape::Disc([x, y], radius, paint) => {
            painted(Circle::new().set("cx", scaled(*x)).set("cy", scaled(*y)).set("r", scaled(*radius)), paint)
        }
        // The baseline is moved by hand, because not every viewer knows `dominant-baseline`.
        Shape::Text { at: [x, y], label, size, color, anchor, runs_upwards } => {
            let mut text = Text::new(printable(&label.text))
                .set("x", scaled(*x))
                .set("y", scaled(y + 0.35 * size))
                .set("font-size", scaled(*size))
                .set("fill", hex(*color))
                .set("text-anchor", ["start", "middle", "end"][*anchor as usize]);
            if *runs_upwards {
                text.assign("transform", format!("rotate(-90 {} {})", scaled(*x), scaled(*y)));
            }
            text.into()
        }
    }
}

pub fn write(scene: &Scene) -> String {
    let [[left, top], [right, bottom]] = scene.bounds();
    let [x, y, width, height] = [left, top, right - left, bottom - top].map(scaled);
    let paper =
        Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("fill", hex(WHITE));
    let document = Document::new().set("viewBox", (x, y, width, height)).set("width", width).set("height", height);
    let document =
        document.set("font-family", "sans-serif").set("stroke-linecap", "round").set("stroke-linejoin", "round");
    format!("{}\n", scene.0.iter().map(element).fold(document.add(paper), Document::add))
}
