//! The scenes of what is no grid.

pub mod chords;
pub mod digraph;
mod graph;
mod hypergraph;
mod names;
pub mod outline;

use super::figure::Cells;
use super::layout::label_places;
use super::scene::{Anchor, At, BLACK, Paint, Scene};
use crate::model::Invalid;
use names::Names;

const MAX_LABEL: usize = 60;

/// A board that is no grid.
pub fn board(cells: &Cells) -> Result<Scene, Invalid> {
    match cells.graph_of_edges() {
        Some(graph) if cells.cakes.is_empty() => graph::claimed_edges(&graph, cells),
        _ if cells.board.check_graph().is_ok() => graph::draw(cells),
        _ => hypergraph::draw(cells),
    }
}

/// The vertices of a board with their marks, and their names clear of some lines.
fn points(scene: &mut Scene, cells: &Cells, names: &Names, places: &[At], lines: &[[At; 2]]) {
    let are_pairs = cells.are_pairs();
    for (&at, &mark) in places.iter().zip(&cells.marks) {
        scene.disc(at, 0.1, Paint::solid(BLACK));
        scene.mark(at, mark, are_pairs);
    }
    let gap = if cells.is_unmarked() { 0.2 } else { 0.42 };
    name(scene, names, places, lines, gap);
}

fn name(scene: &mut Scene, names: &Names, places: &[At], lines: &[[At; 2]], gap: f64) {
    for (at, name) in label_places(places, lines, &names.widths(), gap).into_iter().zip(&names.shown) {
        scene.text(at, name.clone(), Anchor::Middle);
    }
}
