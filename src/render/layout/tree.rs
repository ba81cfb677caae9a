//! Forests, with each tree hanging from its centre.

use super::{Edge, distances, neighbors};
use crate::budget::deeper;
use crate::render::scene::At;

const LEVEL: f64 = 1.4;

/// The trees stand side by side, with their leaves `spacing` apart. `None` if the graph has a cycle.
pub fn forest(size: usize, edges: &[Edge], spacing: f64) -> Option<Vec<At>> {
    let mut forest = Forest { neighbors: neighbors(size, edges), places: vec![None; size], next: 0.0, spacing };
    let mut trees = 0;
    let mut components = petgraph::unionfind::UnionFind::<usize>::new(size);
    if !edges.iter().all(|&[a, b]| components.union(a, b)) {
        return None;
    }
    for vertex in 0..size {
        if forest.places[vertex].is_none() {
            forest.next += if trees == 0 { 0.0 } else { spacing / 2.0 };
            forest.add_tree(vertex);
            trees += 1;
        }
    }
    forest.places.into_iter().collect()
}

struct Forest {
    neighbors: Vec<Vec<usize>>,
    places: Vec<Option<At>>,
    /// Where the next leaf goes.
    next: f64,
    spacing: f64,
}

impl Forest {
    /// The least of the vertices that are farthest from one, and the distances from that one.
    fn farthest(&self, start: usize) -> (usize, Vec<Option<usize>>) {
        let steps = distances(&self.neighbors, start);
        ((0..steps.len()).rev().max_by_key(|&vertex| steps[vertex]).unwrap_or(start), steps)
    }

    fn add_tree(&mut self, member: usize) {
        let (end, _) = self.farthest(member);
        let (other_end, from_end) = self.farthest(end);
        let (_, from_other_end) = self.farthest(other_end);
        let tree: Vec<usize> = (0..from_end.len()).filter(|&vertex| from_end[vertex].is_some()).collect();
        if tree.iter().all(|&vertex| self.neighbors[vertex].len() <= 2) {
            return self.add_path(&tree, if end < other_end { &from_end } else { &from_other_end });
        }
        let centre = tree.into_iter().min_by_key(|&vertex| from_end[vertex].max(from_other_end[vertex]));
        self.hang(centre.unwrap_or(member), None, 0.0);
    }

    /// A path lies flat.
    fn add_path(&mut self, path: &[usize], steps: &[Option<usize>]) {
        for &vertex in path {
            self.places[vertex] = steps[vertex].map(|steps| [self.next + self.spacing * steps as f64, 0.0]);
        }
        self.next += self.spacing * path.len() as f64;
    }

    /// Places a vertex above the middle of its children, and returns how far to the right that is.
    fn hang(&mut self, vertex: usize, parent: Option<usize>, y: f64) -> f64 {
        let children: Vec<usize> =
            self.neighbors[vertex].iter().copied().filter(|&next| Some(next) != parent).collect();
        let xs: Vec<f64> =
            children.into_iter().map(|child| deeper(|| self.hang(child, Some(vertex), y + LEVEL))).collect();
        let x = match xs[..] {
            [] => {
                self.next += self.spacing;
                self.next - self.spacing
            }
            [only] => only,
            [first, .., last] => f64::midpoint(first, last),
        };
        self.places[vertex] = Some([x, y]);
        x
    }
}
