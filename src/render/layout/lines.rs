//! A hypergraph as points and straight lines, with circles for the few edges that cannot be straight.
//!
//! Three or four vertices are tried as the corners. Each other vertex then goes where two of its lines meet, or else in
//! the widest gap of one. The tidiest picture in which every line has exactly its own points is kept.

use super::geometry::{circumcentre, distance, distance_to_line, meeting, share_along};
use super::least_gap;
use crate::budget::checkpoint;
use crate::model::Vertex;
use crate::render::scene::{At, around, between};

const MAX_POINTS: usize = 13;
const MAX_CIRCLES: usize = 2;
/// How far the corners are from the middle. Nothing may be much farther.
const RADIUS: f64 = 3.4;
const LEAST_GAP: f64 = 0.8;
/// A line or circle must keep so far from the points that are not its own.
const CLEARANCE: f64 = 0.3;

pub enum Stroke {
    Line([At; 2]),
    Circle(At, f64),
}

pub struct Configuration {
    pub points: Vec<At>,
    /// One for each edge.
    pub strokes: Vec<Stroke>,
}

pub fn layout(size: usize, edges: &[Vec<Vertex>]) -> Option<Configuration> {
    if size > MAX_POINTS || edges.len() > 2 * MAX_POINTS || edges.iter().any(|edge| edge.len() < 2) {
        return None;
    }
    let drawings = corner_choices(size).filter_map(|corners| checked(construct(size, edges, &corners)?, edges));
    let fault = |drawing: &Configuration| (drawing.circles(), -(least_gap(&drawing.points) * 1e3).round() as i64);
    drawings.filter(|drawing| drawing.circles() <= MAX_CIRCLES).min_by_key(fault)
}

impl Configuration {
    fn circles(&self) -> usize {
        self.strokes.iter().filter(|stroke| matches!(stroke, Stroke::Circle(..))).count()
    }
}

/// All triangles, and then all quadrilaterals.
fn corner_choices(size: usize) -> impl Iterator<Item = Vec<usize>> {
    let triples =
        move || (0..size).flat_map(move |a| (a + 1..size).flat_map(move |b| (b + 1..size).map(move |c| [a, b, c])));
    let with_a_fourth = move |[a, b, c]: [usize; 3]| {
        (c + 1..size).flat_map(move |d| [vec![a, b, c, d], vec![a, b, d, c], vec![a, c, b, d]])
    };
    triples().map(Vec::from).chain(triples().flat_map(with_a_fourth))
}

/// The points as far as they are placed, each with the step at which that happened.
struct Construction<'a> {
    edges: &'a [Vec<Vertex>],
    placed: Vec<Option<(usize, At)>>,
}

fn construct(size: usize, edges: &[Vec<Vertex>], corners: &[usize]) -> Option<Vec<At>> {
    let mut construction = Construction { edges, placed: vec![None; size] };
    let first_turn = if corners.len() == 4 { -0.125 } else { 0.0 };
    for (index, &corner) in corners.iter().enumerate() {
        let at = around([0.0; 2], RADIUS, first_turn + index as f64 / corners.len() as f64);
        construction.placed[corner] = Some((0, at));
    }
    for step in 1..=size - corners.len() {
        checkpoint(64 * size * edges.len());
        let (vertex, at) = construction.next_point()?;
        construction.placed[vertex] = Some((step, at));
    }
    construction.placed.into_iter().map(|placed| Some(placed?.1)).collect()
}

impl Construction<'_> {
    /// The placed points of each line through a vertex that has two, with the step of the second. The oldest come first.
    fn lines_through(&self, vertex: usize) -> Vec<(usize, Vec<At>)> {
        let mut lines = Vec::new();
        for edge in self.edges.iter().filter(|edge| edge.contains(&(vertex as Vertex))) {
            let mut known: Vec<(usize, At)> = edge.iter().filter_map(|&other| self.placed[other as usize]).collect();
            known.sort_by_key(|&(step, _)| step);
            if known.len() >= 2 {
                lines.push((known[1].0, known.into_iter().map(|(_, at)| at).collect::<Vec<_>>()));
            }
        }
        lines.sort_by_key(|&(step, _)| step);
        lines
    }

    fn next_point(&self) -> Option<(usize, At)> {
        let open = (0..self.placed.len()).filter(|&vertex| self.placed[vertex].is_none());
        let open: Vec<_> = open.map(|vertex| (vertex, self.lines_through(vertex))).collect();
        for (vertex, lines) in &open {
            let Some(((_, oldest), others)) = lines.split_first() else { continue };
            let mut meetings =
                others.iter().filter_map(|(_, other)| meeting([oldest[0], oldest[1]], [other[0], other[1]]));
            if let Some(at) = meetings.find(|&at| distance(at, [0.0; 2]) <= 1.5 * RADIUS) {
                return Some((*vertex, at));
            }
        }
        let on_a_line = open.iter().filter_map(|(vertex, lines)| Some((*vertex, lines.first()?)));
        let (vertex, (_, points)) = on_a_line.min_by_key(|(_, (step, _))| *step)?;
        let points = in_a_row(points.clone());
        let gap = points.windows(2).max_by_key(|gap| (distance(gap[0], gap[1]) * 1e3).round() as i64)?;
        Some((vertex, between(gap[0], gap[1], 0.5)))
    }
}

/// At least two points, in their order along the line through the first two.
fn in_a_row(mut points: Vec<At>) -> Vec<At> {
    let line = [points[0], points[1]];
    points.sort_by(|&a, &b| share_along(a, line).total_cmp(&share_along(b, line)));
    points
}

/// The picture, if each edge has a stroke that meets its own points and no others.
fn checked(points: Vec<At>, edges: &[Vec<Vertex>]) -> Option<Configuration> {
    if least_gap(&points) < LEAST_GAP {
        return None;
    }
    let mut strokes = Vec::new();
    for edge in edges {
        let stroke = stroke_through(in_a_row(edge.iter().map(|&vertex| points[vertex as usize]).collect()))?;
        // A whole line is kept clear, or else two edges could look like one.
        let gap = |at: At| match stroke {
            Stroke::Line(ends) => distance_to_line(at, ends),
            Stroke::Circle(centre, radius) => (distance(at, centre) - radius).abs(),
        };
        let is_true =
            |(&at, vertex): (&At, Vertex)| if edge.contains(&vertex) { gap(at) < 1e-6 } else { gap(at) >= CLEARANCE };
        if !points.iter().zip(0..).all(is_true) {
            return None;
        }
        strokes.push(stroke);
    }
    Some(Configuration { points, strokes })
}

fn stroke_through(row: Vec<At>) -> Option<Stroke> {
    let ends = [row[0], row[row.len() - 1]];
    if row.iter().all(|&at| distance_to_line(at, ends) < 1e-6) {
        return Some(Stroke::Line(ends));
    }
    let centre = circumcentre([row[0], row[1], row[2]])?;
    let radius = distance(centre, row[0]);
    (radius <= RADIUS + 1e-6).then_some(Stroke::Circle(centre, radius))
}
