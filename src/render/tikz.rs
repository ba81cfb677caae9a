//! A scene as a standalone LaTeX document with one TikZ picture.

use super::escape;
use super::scene::{At, Color, Paint, Scene, Shape, rounded};

/// Points to a cell.
const SCALE: f64 = 20.0;
/// TeX has no lengths above 16,383 points.
const MAX_POINTS: f64 = 12_000.0;

fn color(Color(rgb): Color) -> String {
    let [_, red, green, blue] = rgb.to_be_bytes();
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn point([x, y]: At) -> String {
    format!("({},{})", rounded(x), rounded(y))
}

fn options(paint: &Paint, scale: f64) -> String {
    let fill = paint.fill.map(|fill| format!("fill={}", color(fill)));
    let stroke =
        paint.stroke.map(|(stroke, width)| format!("draw={},line width={}pt", color(stroke), rounded(scale * width)));
    let dashes =
        paint.is_dashed.then(|| format!("dash pattern=on {}pt off {}pt", rounded(0.3 * scale), rounded(0.2 * scale)));
    [fill, stroke, dashes].into_iter().flatten().collect::<Vec<_>>().join(",")
}

/// TeX reads lines of a limited length only.
fn path(corners: &[At]) -> String {
    let rows = corners.chunks(40).map(|row| row.iter().copied().map(point).collect::<Vec<_>>().join(" -- "));
    rows.collect::<Vec<_>>().join("\n  -- ")
}

fn command(shape: &Shape, scale: f64) -> String {
    crate::budget::checkpoint(256);
    match shape {
        Shape::Line(corners, paint) => format!("\\path[{}] {};\n", options(paint, scale), path(corners)),
        Shape::Polygon(corners, paint) => format!("\\path[{}] {} -- cycle;\n", options(paint, scale), path(corners)),
        Shape::Disc(at, radius, paint) => {
            format!("\\path[{}] {} circle[radius={}pt];\n", options(paint, scale), point(*at), rounded(scale * radius))
        }
        Shape::Text { at, label, size, color: ink, anchor, runs_upwards } => {
            let (anchor, factor) = (["west", "center", "east"][*anchor as usize], rounded(scale * size / 9.0));
            let turn = if *runs_upwards { "rotate=90," } else { "" };
            format!(
                "\\node[{turn}anchor={anchor},scale={factor},text={}] at {} {{{}}};\n",
                color(*ink),
                point(*at),
                escape::label(label)
            )
        }
    }
}

pub fn write(scene: &Scene) -> String {
    let [[left, top], [right, bottom]] = scene.bounds();
    let scale = rounded(SCALE.min(MAX_POINTS / (right - left).max(bottom - top)));
    let commands: String = scene.0.iter().map(|shape| command(shape, scale)).collect();
    let style = format!(
        "x={scale}pt,y=-{scale}pt,line cap=round,line join=round,inner sep=0pt,text height=1.55ex,text depth=0.05ex"
    );
    format!(
        "\\documentclass[tikz,border=2pt]{{standalone}}\n\\begin{{document}}\n\\begin{{tikzpicture}}[{style}]\n{commands}\\end{{tikzpicture}}\n\\end{{document}}\n"
    )
}
