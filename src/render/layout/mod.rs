//! Where the vertices of a diagram go. Nothing here draws.

pub mod geometry;
mod labels;
pub mod layers;
pub mod lines;
pub mod stress;
mod tree;

pub use labels::label_places;

use super::scene::{At, around};
use crate::budget::checkpoint;
use geometry::{crosses, distance, distance_to_segment};

/// A graph with more vertices is not put on a circle.
const MAX_ON_A_CIRCLE: usize = 100;
/// A complete graph, or one with more edges for each vertex, looks best on a circle.
const DENSE: usize = 4;
/// A forest may be so many times as wide as it is high.
const FLATTEST: f64 = 25.0;
/// An edge must keep so far from the vertices that it passes.
const CLEARANCE: f64 = 0.2;

pub type Edge = [usize; 2];

/// Evenly spaced points, clockwise from the top.
pub fn circle(points: usize, radius: f64) -> Vec<At> {
    (0..points).map(|index| around([0.0; 2], radius, index as f64 / points as f64)).collect()
}

pub fn circle_radius(points: usize) -> f64 {
    (0.16 * points.min(MAX_ON_A_CIRCLE) as f64).max(2.5)
}

/// A forest hangs from its roots, unless it is too flat, and a complete bipartite graph has two rows. Another graph is
/// put on a circle, unless two rings or a free layout have fewer crossings. `spacing` is the room that a vertex needs.
pub fn graph(size: usize, edges: &[Edge], spacing: f64) -> Vec<At> {
    let forest = tree::forest(size, edges, spacing).filter(|places| !is_a_strip(places));
    if let Some(places) = forest.or_else(|| two_rows(size, edges, spacing)) {
        return places;
    } else if size > MAX_ON_A_CIRCLE {
        return stress::layout(size, edges, spacing);
    }
    let round = circle(size, circle_radius(size));
    if edges.len() > DENSE * size || 2 * edges.len() == size * (size - 1) {
        return round;
    }
    let others = two_rings(size).into_iter().chain([stress::layout(size, edges, spacing)]);
    let candidates = [round].into_iter().chain(others.filter(|places| is_clear(places, edges)));
    candidates.min_by_key(|places| crossings(places, edges)).expect("there is always the circle")
}

/// The first half of the vertices round the second, as Petersen's graph and the prisms are numbered.
fn two_rings(size: usize) -> Option<Vec<At>> {
    let ring = |scale: f64| circle(size / 2, scale * circle_radius(size));
    (size >= 6 && size.is_multiple_of(2)).then(|| [ring(1.3), ring(0.65)].concat())
}

/// The sides of a complete bipartite graph, one above the other, if both have three vertices or more.
fn two_rows(size: usize, edges: &[Edge], spacing: f64) -> Option<Vec<At>> {
    let lower = neighbors(size, edges).into_iter().next()?;
    let counts = [size - lower.len(), lower.len()];
    if counts[0].min(counts[1]) < 3 || edges.len() != counts[0] * counts[1] {
        return None;
    }
    let rows: Vec<usize> = (0..size).map(|vertex| usize::from(lower.contains(&vertex))).collect();
    let (step, mut placed) = (1.5 * spacing, [0.0; 2]);
    let height = (step * size as f64 / 4.0).max(2.5);
    let place = |&row: &usize| {
        placed[row] += 1.0;
        [step * (placed[row] - counts[row] as f64 / 2.0), height * row as f64]
    };
    edges.iter().all(|&[a, b]| rows[a] != rows[b]).then(|| rows.iter().map(place).collect())
}

fn is_a_strip(places: &[At]) -> bool {
    let [width, height] = [0, 1].map(|axis| places.iter().map(|at| at[axis]).fold(0.0, f64::max));
    width > FLATTEST * (height + 1.0)
}

fn neighbors(size: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let mut neighbors = vec![Vec::new(); size];
    for &[a, b] in edges {
        neighbors[a].push(b);
        neighbors[b].push(a);
    }
    neighbors
}

/// The number of edges on a shortest path from a vertex to each other, if there is one.
fn distances(neighbors: &[Vec<usize>], start: usize) -> Vec<Option<usize>> {
    let (mut distances, mut queue) = (vec![None; neighbors.len()], std::collections::VecDeque::from([(start, 0)]));
    distances[start] = Some(0);
    while let Some((vertex, steps)) = queue.pop_front() {
        checkpoint(4 + neighbors[vertex].len());
        for &next in &neighbors[vertex] {
            if distances[next].is_none() {
                distances[next] = Some(steps + 1);
                queue.push_back((next, steps + 1));
            }
        }
    }
    distances
}

fn crossings(places: &[At], edges: &[Edge]) -> usize {
    let mut count = 0;
    for (index, edge) in edges.iter().enumerate() {
        checkpoint(8 * index);
        let apart = edges[..index].iter().filter(|other| other.iter().all(|end| !edge.contains(end)));
        count += apart.filter(|other| crosses(edge.map(|end| places[end]), other.map(|end| places[end]))).count();
    }
    count
}

/// Whether no edge seems to end at a vertex that it only passes.
fn is_clear(places: &[At], edges: &[Edge]) -> bool {
    edges.iter().all(|edge| {
        checkpoint(8 * places.len());
        let mut others = (0..places.len()).filter(|vertex| !edge.contains(vertex));
        others.all(|vertex| distance_to_segment(places[vertex], edge.map(|end| places[end])) >= CLEARANCE)
    })
}

/// The least distance between two of some places.
pub fn least_gap(places: &[At]) -> f64 {
    checkpoint(places.len() * places.len());
    let gaps = places.iter().enumerate().flat_map(|(index, &a)| places[..index].iter().map(move |&b| distance(a, b)));
    gaps.fold(f64::INFINITY, f64::min)
}
