//! A hypergraph that is no grid and no graph: by lines, by regions, or by its incidences.

use super::names::Names;
use super::{MAX_LABEL, points};
use crate::model::{Invalid, Label, Vertex, invalid};
use crate::render::figure::Cells;
use crate::render::layout::geometry::{distance_to_hull, hull};
use crate::render::layout::lines::{self, Configuration, Stroke};
use crate::render::layout::{self, stress};
use crate::render::scene::{Anchor, At, BLACK, BLUE, GREY, Paint, Scene, Shape, THIN, VERMILION, WHITE, polygon};

/// Longer sides would pass the largest length that TeX has.
const MAX_SIDE: usize = 500;
/// Regions are drawn for at most so many vertices and edges, on at most so many copies of the vertices.
const MAX_ENCLOSED: usize = 24;
const MAX_PANELS: usize = 6;
/// Regions that share a vertex in one copy differ in their distance from it, and in their paint.
const MARGINS: [f64; 3] = [0.72, 0.87, 1.02];
/// The least distance between two vertices in regions.
const SPACING: f64 = 1.7;

pub fn draw(cells: &Cells) -> Result<Scene, Invalid> {
    let (size, edges) = (cells.board.size(), cells.board.edges());
    if size.max(edges.len()) > MAX_SIDE {
        return Err(invalid!(
            "a board that is no grid is drawn for up to {MAX_SIDE} vertices and edges; .dot has no limit"
        ));
    }
    let by_lines = lines::layout(size, edges).map(|configuration| by_lines(cells, &configuration));
    Ok(by_lines.or_else(|| by_regions(cells)).unwrap_or_else(|| incidences(cells)))
}

fn by_lines(cells: &Cells, Configuration { points: places, strokes }: &Configuration) -> Scene {
    let (mut scene, mut segments, paint) = (Scene::default(), Vec::new(), Paint::line(BLUE, 0.05));
    for stroke in strokes {
        match *stroke {
            Stroke::Line(ends) => {
                scene.line(ends[0], ends[1], paint);
                segments.push(ends);
            }
            Stroke::Circle(centre, radius) => {
                scene.disc(centre, radius, paint);
                let corners = polygon(centre, radius, 36);
                segments.extend((0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]]));
            }
        }
    }
    let names = Names::of(cells.board.labels());
    points(&mut scene, cells, &names, places, &segments);
    names.explain(&mut scene);
    scene
}

fn region(edge: &[Vertex], places: &[At], margin: f64) -> Vec<At> {
    hull(edge.iter().flat_map(|&vertex| polygon(places[vertex as usize], margin, 32)).collect())
}

/// Gives each edge a copy of the vertices, and there a margin that no edge has with which it shares one.
fn panels(edges: &[Vec<Vertex>]) -> Vec<Vec<(&[Vertex], usize)>> {
    let mut panels: Vec<Vec<(&[Vertex], usize)>> = Vec::new();
    for edge in edges {
        let is_free = |panel: &[(&[Vertex], usize)], level: usize| {
            panel.iter().all(|&(other, own)| own != level || !other.iter().any(|vertex| edge.contains(vertex)))
        };
        let slots = (0..panels.len()).flat_map(|panel| (0..MARGINS.len()).map(move |level| (panel, level)));
        match slots.into_iter().find(|&(panel, level)| is_free(&panels[panel], level)) {
            Some((panel, level)) => panels[panel].push((edge, level)),
            None => panels.push(vec![(edge, 0)]),
        }
    }
    panels
}

/// Places at which no region comes near a vertex that is not its own. There are none if no layout has them.
fn enclosable_places(size: usize, edges: &[Vec<Vertex>]) -> Vec<At> {
    let is_clear = |places: &Vec<At>| {
        edges.iter().all(|edge| {
            let outline = region(edge, places, MARGINS[MARGINS.len() - 1]);
            let mut others = places.iter().zip(0..).filter(|(_, vertex)| !edge.contains(vertex));
            others.all(|(&at, _)| distance_to_hull(at, &outline) >= 0.4)
        })
    };
    let pairs = |edge: &Vec<Vertex>| {
        let ends: Vec<usize> = edge.iter().map(|&vertex| vertex as usize).collect();
        (0..ends.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| [ends[a], ends[b]]).collect::<Vec<_>>()
    };
    let free = stress::layout(size, &edges.iter().flat_map(pairs).collect::<Vec<_>>(), SPACING);
    let scaled = [1.0, 1.4].map(|scale| free.iter().map(|at| at.map(|length| scale * length)).collect());
    let circles = (3..=5).map(|radius| layout::circle(size, f64::from(radius)));
    scaled.into_iter().chain(circles).find(is_clear).unwrap_or_default()
}

fn by_regions(cells: &Cells) -> Option<Scene> {
    let (size, edges) = (cells.board.size(), cells.board.edges());
    if size.max(edges.len()) > MAX_ENCLOSED || edges.iter().any(Vec::is_empty) {
        return None;
    }
    let panels = Some(panels(edges)).filter(|panels| (1..=MAX_PANELS).contains(&panels.len()))?;
    let places = Some(enclosable_places(size, edges)).filter(|places| !places.is_empty())?;
    let names = Names::of(cells.board.labels());
    let paints = [Paint::line(BLUE, 0.06), Paint::dashed(VERMILION, 0.05), Paint::line(BLACK, THIN)];
    let draw = |panel: &Vec<(&[Vertex], usize)>| {
        let mut scene = Scene::default();
        for &(edge, level) in panel {
            scene.0.push(Shape::Polygon(region(edge, &places, MARGINS[level]), paints[level]));
        }
        points(&mut scene, cells, &names, &places, &[]);
        scene
    };
    let mut scene = Scene::side_by_side(panels.iter().map(draw).collect());
    names.explain(&mut scene);
    Some(scene)
}

/// A row for each vertex, and for each edge an upright line with a dot in the rows of its vertices.
fn incidences(cells: &Cells) -> Scene {
    let (mut scene, edges, are_pairs) = (Scene::default(), cells.board.edges(), cells.are_pairs());
    let at = |column: usize, row: u32| [0.6 * column as f64, 0.75 * f64::from(row)];
    let left = if cells.is_unmarked() { 0.0 } else { -0.55 };
    for ((label, &mark), row) in cells.board.labels().iter().zip(&cells.marks).zip(0..) {
        let [_, y] = at(0, row);
        scene.line([0.2, y], [at(edges.len(), row)[0] + 0.4, y], Paint::line(GREY, THIN));
        scene.mark([-0.1, y], mark, are_pairs);
        scene.text([left, y], Label::shortened(label, MAX_LABEL), Anchor::End);
    }
    for (edge, column) in edges.iter().zip(1..) {
        match edge[..] {
            [] => scene.disc([at(column, 0)[0], -0.5], 0.14, Paint::outlined(WHITE, BLUE)),
            [first, .., last] => scene.line(at(column, first), at(column, last), Paint::line(BLUE, 0.07)),
            [_] => {}
        }
        edge.iter().for_each(|&row| scene.disc(at(column, row), 0.16, Paint::solid(BLUE)));
    }
    scene
}
