//! A directed graph in layers, by the method of Sugiyama, Tagawa and Toda. Arcs point down, unless they close a cycle.

use super::Edge;
use crate::budget::{checkpoint, deeper};

/// The vertices, and the places at which arcs pass a layer, are at most so many.
pub const MAX_NODES: usize = 20_000;
const SWEEPS: usize = 12;
const VERTEX_GAP: f64 = 0.3;
const PASSAGE: f64 = 0.2;

/// The first nodes are the vertices. Each other one is where an arc passes a layer.
pub struct Layers {
    pub layer: Vec<usize>,
    pub x: Vec<f64>,
    /// For each arc, its nodes from top to bottom.
    pub routes: Vec<Vec<usize>>,
}

/// No arc may be a loop. `None` if there would be too many nodes.
pub fn layout(widths: &[f64], arcs: &[Edge]) -> Option<Layers> {
    let mut layer = layers(widths.len(), arcs);
    let mut routes = Vec::new();
    for &[from, to] in arcs {
        let [top, bottom] = if layer[from] < layer[to] { [from, to] } else { [to, from] };
        let first = layer.len();
        layer.extend(layer[top] + 1..layer[bottom]);
        routes.push([top].into_iter().chain(first..layer.len()).chain([bottom]).collect::<Vec<_>>());
        if layer.len() > MAX_NODES {
            return None;
        }
    }
    let mut rows = Rows::new(&layer, &routes, widths);
    rows.untangle();
    rows.straighten();
    Some(Layers { layer, x: rows.x, routes })
}

/// The layer of each vertex: the length of the longest path to it, without the arcs that close a cycle.
fn layers(size: usize, arcs: &[Edge]) -> Vec<usize> {
    let (mut targets, mut is_source) = (vec![Vec::new(); size], vec![true; size]);
    for &[from, to] in arcs {
        targets[from].push(to);
        is_source[to] = false;
    }
    let (mut is_seen, mut finished) = (vec![false; size], Vec::new());
    for start in (0..size).filter(|&vertex| is_source[vertex]).chain(0..size) {
        visit(start, &targets, &mut is_seen, &mut finished);
    }
    let (mut layer, mut is_placed) = (vec![0; size], vec![false; size]);
    for &vertex in finished.iter().rev() {
        is_placed[vertex] = true;
        for &next in targets[vertex].iter().filter(|&&next| !is_placed[next]) {
            layer[next] = layer[next].max(layer[vertex] + 1);
        }
    }
    layer
}

fn visit(vertex: usize, targets: &[Vec<usize>], is_seen: &mut [bool], finished: &mut Vec<usize>) {
    checkpoint(4);
    if !std::mem::replace(&mut is_seen[vertex], true) {
        targets[vertex].iter().for_each(|&next| deeper(|| visit(next, targets, is_seen, finished)));
        finished.push(vertex);
    }
}

struct Rows {
    /// The nodes of each layer, from left to right.
    rows: Vec<Vec<usize>>,
    /// For each node, its neighbours above and below.
    neighbors: [Vec<Vec<usize>>; 2],
    /// The room that each takes.
    widths: Vec<f64>,
    x: Vec<f64>,
}

impl Rows {
    fn new(layer: &[usize], routes: &[Vec<usize>], widths: &[f64]) -> Self {
        let mut rows = vec![Vec::new(); layer.iter().max().map_or(0, |last| last + 1)];
        layer.iter().enumerate().for_each(|(node, &layer)| rows[layer].push(node));
        let mut neighbors = [vec![Vec::new(); layer.len()], vec![Vec::new(); layer.len()]];
        for step in routes.iter().flat_map(|route| route.windows(2)) {
            neighbors[0][step[1]].push(step[0]);
            neighbors[1][step[0]].push(step[1]);
        }
        let widths =
            (0..layer.len()).map(|node| widths.get(node).map_or(PASSAGE, |width| width + VERTEX_GAP)).collect();
        Self { rows, neighbors, widths, x: vec![0.0; layer.len()] }
    }

    /// The mean place of some nodes, or else that of this one.
    fn pull<'a>(&self, node: usize, others: impl Iterator<Item = &'a usize>) -> f64 {
        let (sum, count) = others.fold((0.0, 0), |(sum, count), &other| (sum + self.x[other], count + 1));
        checkpoint(8 + 2 * count);
        if count == 0 { self.x[node] } else { sum / count as f64 }
    }

    /// Sorts each layer by its neighbours in the one before, going down and up in turn and ending downwards.
    fn untangle(&mut self) {
        for sweep in 0..=SWEEPS {
            let side = sweep % 2;
            for step in 0..self.rows.len() {
                let row = if side == 0 { step } else { self.rows.len() - 1 - step };
                let wish = |&node: &usize| (self.pull(node, self.neighbors[side][node].iter()), node);
                let mut wishes: Vec<(f64, usize)> = self.rows[row].iter().map(wish).collect();
                wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
                self.rows[row] = wishes.iter().map(|&(_, node)| node).collect();
                self.settle(row, &vec![0.0; wishes.len()]);
            }
        }
    }

    /// Moves each node towards its neighbours, and keeps the order.
    fn straighten(&mut self) {
        for _ in 0..2 * SWEEPS {
            for row in (0..self.rows.len()).chain((0..self.rows.len()).rev()) {
                let wish =
                    |&node: &usize| self.pull(node, self.neighbors[0][node].iter().chain(&self.neighbors[1][node]));
                let wishes: Vec<f64> = self.rows[row].iter().map(wish).collect();
                self.settle(row, &wishes);
            }
        }
    }

    /// Puts the nodes of a layer as near to their wishes as they can be without overlap, by pooling those that collide.
    fn settle(&mut self, row: usize, wishes: &[f64]) {
        let (mut offsets, mut used) = (Vec::new(), 0.0);
        // Each pool is a run of touching nodes: the sum of the shifts that they want, and their number.
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for (&node, wish) in self.rows[row].iter().zip(wishes) {
            let offset = used + self.widths[node] / 2.0;
            used += self.widths[node];
            offsets.push(offset);
            let mut pool = (wish - offset, 1);
            while let Some((sum, count)) = pools.pop_if(|(sum, count)| *sum / *count as f64 >= pool.0 / pool.1 as f64) {
                pool = (pool.0 + sum, pool.1 + count);
            }
            pools.push(pool);
        }
        let shifts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for ((&node, offset), shift) in self.rows[row].iter().zip(offsets).zip(shifts) {
            self.x[node] = offset + shift;
        }
    }
}
