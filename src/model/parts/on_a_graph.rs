//! Sets of vertices of a graph.

use std::hash::BuildHasher;

use petgraph::unionfind::UnionFind;

use super::{Layers, numbered_classes};
use crate::budget::{before_growth, checkpoint, sort};
use crate::model::{Hypergraph, Invalid, Value, Vertex};

/// A colour depends on the vertices up to this distance.
const MOST_ROUNDS: usize = 8;

/// The graph on the members of some layers, which are numbered from 0 in their order.
struct Subgraph {
    /// The members of each layer.
    layers: Vec<Vec<u32>>,
    /// The neighbours of each vertex in turn, and where those of each start. A last start marks the end.
    neighbours: Vec<u32>,
    starts: Vec<usize>,
}

impl Subgraph {
    fn of(sets: &Layers, graph: &Hypergraph) -> Result<Self, Invalid> {
        let vertices_of = |set: &Value| -> Result<Vec<Vertex>, Invalid> {
            set.members().into_iter().flatten().inspect(|_| checkpoint(16)).map(|label| graph.vertex(&label)).collect()
        };
        let mut layers = sets.sets().iter().map(vertices_of).collect::<Result<Vec<_>, _>>()?;
        let mut all = layers.concat();
        sort(&mut all);
        all.dedup();
        for vertex in layers.iter_mut().flatten() {
            *vertex = all.partition_point(|other| other < vertex) as u32;
        }
        let (mut neighbours, mut starts, edges) = (Vec::with_capacity(4 * all.len()), vec![0], graph.edges());
        for &vertex in &all {
            for &edge in graph.edges_at(vertex) {
                checkpoint(4);
                let [one, other] = edges[edge as usize][..] else {
                    return Err(graph.check_graph().expect_err("this edge is no pair"));
                };
                before_growth(neighbours.len(), neighbours.capacity(), size_of::<u32>());
                neighbours.extend(all.binary_search(&(one ^ other ^ vertex)).ok().map(|place| place as u32));
            }
            starts.push(neighbours.len());
        }
        Ok(Self { layers, neighbours, starts })
    }

    fn size(&self) -> usize {
        self.starts.len() - 1
    }

    fn neighbours_of(&self, vertex: u32) -> &[u32] {
        checkpoint(4 + self.starts[vertex as usize + 1] - self.starts[vertex as usize]);
        &self.neighbours[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// A number for each vertex that no renaming changes, from its layers and from those around it.
    fn colours(&self) -> Vec<u64> {
        let mixed = |number: u64| foldhash::fast::FixedState::default().hash_one(number);
        let mut colours = vec![0_u64; self.size()];
        for (layer, number) in self.layers.iter().zip(1..) {
            layer.iter().for_each(|&vertex| colours[vertex as usize] ^= mixed(number));
        }
        let mut earlier = colours.clone();
        for _ in 0..MOST_ROUNDS.min(self.size() / 2) {
            std::mem::swap(&mut colours, &mut earlier);
            for (colour, vertex) in colours.iter_mut().zip(0..) {
                let around = self.neighbours_of(vertex).iter().map(|&other| earlier[other as usize]);
                *colour = mixed(around.fold(mixed(earlier[vertex as usize]), u64::wrapping_add));
            }
        }
        colours
    }

    /// The vertices in the order of a breadth-first search that starts at the rarest colour, and goes by colours.
    fn likely_canonical_order(&self) -> Vec<u32> {
        let colours = self.colours();
        let mut by_colour: Vec<(u64, u32)> = colours.iter().copied().zip(0..).collect();
        sort(&mut by_colour);
        let mut classes: Vec<&[(u64, u32)]> = by_colour.chunk_by(|a, b| a.0 == b.0).collect();
        classes.sort_by_key(|class| class.len());
        let (mut order, mut is_seen, mut next) = (Vec::with_capacity(self.size()), vec![false; self.size()], 0);
        for &(_, root) in classes.into_iter().flatten() {
            let mut visit = |vertex: u32| !std::mem::replace(&mut is_seen[vertex as usize], true);
            order.extend(visit(root).then_some(root));
            while let Some(&vertex) = order.get(next) {
                let first = order.len();
                order.extend(self.neighbours_of(vertex).iter().copied().filter(|&other| visit(other)));
                order[first..].sort_by_key(|&other| colours[other as usize]);
                next += 1;
            }
        }
        order
    }
}

/// The list of the parts, in the order of their least vertices.
pub fn connected_parts(layers: &Layers, graph: &Hypergraph) -> Result<Value, Invalid> {
    let subgraph = Subgraph::of(layers, graph)?;
    let mut classes = UnionFind::<u32>::new(subgraph.size());
    for vertex in 0..subgraph.size() as u32 {
        for &other in subgraph.neighbours_of(vertex).iter().filter(|&&other| other < vertex) {
            classes.union(vertex, other);
        }
    }
    let (numbers, count) = numbered_classes(classes);
    Ok(layers.split(count, |layer, place| numbers[subgraph.layers[layer][place] as usize]).into())
}

/// The subgraph and its layers, written out under new names. So equal keys show an isomorphism, whatever the names.
/// These are chosen in linear time, and isomorphic positions usually get the same.
pub fn shape_key(layers: &Layers, graph: &Hypergraph) -> Result<String, Invalid> {
    let subgraph = Subgraph::of(layers, graph)?;
    let order = subgraph.likely_canonical_order();
    let mut names = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&vertex, name)| names[vertex as usize] = name);
    let (mut key, mut renamed) = (String::with_capacity(6 * order.len()), Vec::new());
    let mut write = |vertices: &[u32], below: u32, end: char| {
        renamed.extend(vertices.iter().map(|&vertex| names[vertex as usize]).filter(|&name| name < below));
        sort(&mut renamed);
        renamed.drain(..).for_each(|name| write_number(&mut key, name));
        key.push(end);
    };
    order.iter().zip(0..).for_each(|(&vertex, name)| write(subgraph.neighbours_of(vertex), name, ','));
    subgraph.layers.iter().for_each(|layer| write(layer, u32::MAX, ';'));
    Ok(key)
}

/// In base 26, from the lowest digit. The last is a small letter, and the others are capitals.
fn write_number(key: &mut String, mut number: u32) {
    before_growth(key.len(), key.capacity(), 1);
    while number >= 26 {
        key.push(char::from(b'A' + (number % 26) as u8));
        number /= 26;
    }
    key.push(char::from(b'a' + number as u8));
}
