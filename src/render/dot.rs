//! Graphs in Graphviz's DOT language.

use super::escape;
use crate::model::{Digraph, Hypergraph, Label, Value};

/// Where a label is longer, all vertices show their numbers, and have their labels as tooltips.
const MAX_LABEL: usize = 120;
const MAX_TOOLTIP: usize = 2_000;

fn vertices(labels: &[Value]) -> String {
    let texts: Vec<String> = labels.iter().map(|label| Label::shortened(label, MAX_TOOLTIP).text).collect();
    let attribute = if texts.iter().all(|text| text.len() <= MAX_LABEL) { "label" } else { "tooltip" };
    texts
        .iter()
        .enumerate()
        .map(|(vertex, text)| format!("  {vertex} [{attribute}={}];\n", escape::dot(text)))
        .collect()
}

pub fn of_digraph(graph: &Digraph) -> String {
    let arcs: String = graph.arcs.iter().map(|(from, to)| format!("  {from} -> {to};\n")).collect();
    format!("digraph {{\n  node [shape=box, style=rounded];\n{}{arcs}}}\n", vertices(&graph.vertices))
}

/// An edge that has not two vertices is a point joined to each of them.
pub fn of_hypergraph(board: &Hypergraph) -> String {
    let edge = |(index, edge): (usize, &Vec<u32>)| match edge[..] {
        [a, b] => format!("  {a} -- {b};\n"),
        _ => {
            format!("  e{index} [shape=point];\n")
                + &edge.iter().map(|vertex| format!("  e{index} -- {vertex};\n")).collect::<String>()
        }
    };
    format!(
        "graph {{\n{}{}}}\n",
        vertices(board.labels()),
        board.edges().iter().enumerate().map(edge).collect::<String>()
    )
}
