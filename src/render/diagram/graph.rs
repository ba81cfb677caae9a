//! Graphs, and games on their edges.

use super::names::Names;
use super::{name, points};
use crate::budget::checkpoint;
use crate::model::unlisted::{Definition, Subgraph};
use crate::model::{Hypergraph, Invalid, Side, invalid};
use crate::render::figure::{Cells, Mark};
use crate::render::layout::geometry::{distance, distance_to_segment};
use crate::render::layout::{self, Edge};
use crate::render::scene::{
    Anchor, At, BLACK, BLUE, GREY, ORANGE, Paint, Scene, Shape, THIN, VERMILION, WHITE, between, square,
};

const MAX_VERTICES: usize = 500;
const MAX_EDGES: usize = 5_000;
/// The length of an edge of a grid, and the size of a mark on an edge beside that of one in a cell.
const GRID_STEP: f64 = 1.4;
const MARK_SCALE: f64 = 0.7;

fn edges_of(graph: &Hypergraph) -> Vec<Edge> {
    graph.edges().iter().map(|edge| [edge[0] as usize, edge[1] as usize]).collect()
}

fn lay_out(graph: &Hypergraph, spacing: f64) -> Result<Vec<At>, Invalid> {
    if graph.size() > MAX_VERTICES || graph.edges().len() > MAX_EDGES {
        return Err(invalid!(
            "a graph that is no grid is drawn for up to {MAX_VERTICES} vertices and {MAX_EDGES} edges"
        )
        .hint(".dot has no limit"));
    }
    Ok(layout::graph(graph.size(), &edges_of(graph), spacing))
}

fn segments(graph: &Hypergraph, places: &[At]) -> Vec<[At; 2]> {
    edges_of(graph).into_iter().map(|edge| edge.map(|end| places[end])).collect()
}

pub fn draw(cells: &Cells) -> Result<Scene, Invalid> {
    let (names, mut scene) = (Names::of(cells.board.labels()), Scene::default());
    let for_stones = if cells.is_unmarked() { 0.0 } else { 0.4 };
    let places = lay_out(&cells.board, names.spacing() + for_stones)?;
    let lines = segments(&cells.board, &places);
    lines.iter().for_each(|&[from, to]| scene.line(from, to, Paint::line(BLUE, 0.05)));
    points(&mut scene, cells, &names, &places, &lines);
    names.explain(&mut scene);
    Ok(scene)
}

fn paint_of(mark: Mark) -> Paint {
    match mark {
        Mark::Owned(Side::One, _) => Paint::line(BLUE, 0.12),
        Mark::Owned(Side::Two, _) => Paint::dashed(VERMILION, 0.07),
        Mark::Singled => Paint::line(ORANGE, 0.05),
        Mark::Free | Mark::Offered | Mark::Piece(..) | Mark::Leads(..) => Paint::line(GREY, THIN),
    }
}

/// A graph whose edges are the vertices of a board: side one's thick, side two's dashed, and the free ones thin.
pub fn claimed_edges(graph: &Hypergraph, cells: &Cells) -> Result<Scene, Invalid> {
    let (names, mut scene) = (Names::of(graph.labels()), Scene::default());
    let grid = Cells::of_board(graph).grid().filter(|grid| grid.dimension == 2);
    let places = match &grid {
        Some(grid) => {
            let at = |place: &[i64; 3]| [2, 1].map(|axis| GRID_STEP * (place[axis] - grid.low[axis]) as f64);
            grid.places.iter().map(at).collect()
        }
        None => lay_out(graph, names.spacing().max(GRID_STEP))?,
    };
    let lines = segments(graph, &places);
    let mut marked: Vec<([At; 2], Mark)> = lines.iter().copied().zip(cells.marks.iter().copied()).collect();
    marked.sort_by_key(|&(_, mark)| matches!(mark, Mark::Owned(..)));
    marked.iter().for_each(|&([from, to], mark)| scene.line(from, to, paint_of(mark)));
    places.iter().for_each(|&at| scene.disc(at, 0.12, Paint::outlined(WHITE, BLACK)));
    if let Some(Definition::Subgraphs { kind: Subgraph::Paths(ends), .. }) = cells.board.definition() {
        let terminal = |&end: &u32| Shape::Polygon(square(places[end as usize], 0.34), Paint::solid(BLACK));
        scene.0.extend(ends.iter().map(terminal));
    }
    mark_edges(&mut scene, &marked, grid.is_some());
    if grid.is_none() {
        name(&mut scene, &names, &places, &lines, 0.26);
        names.explain(&mut scene);
    }
    explain_owners(&mut scene, cells);
    Ok(scene)
}

/// Puts the number of each move, or another mark, where its edge is farthest from the other edges and marks.
fn mark_edges(scene: &mut Scene, marked: &[([At; 2], Mark)], is_grid: bool) {
    let mut taken: Vec<At> = Vec::new();
    for &(line, mark) in marked.iter().filter(|(_, mark)| !matches!(mark, Mark::Free | Mark::Owned(_, None))) {
        let room = |&at: &At| {
            checkpoint(16 * marked.len());
            let from_lines =
                marked.iter().filter(|(other, _)| *other != line).map(|&(other, _)| distance_to_segment(at, other));
            let from_marks = taken.iter().map(|&other| distance(at, other) - 0.4);
            (from_lines.chain(from_marks).fold(0.3, f64::min) * 1e3).round() as i64
        };
        // The last of several good places wins.
        let places = [0.2, 0.8, 0.28, 0.72, 0.35, 0.65, 0.42, 0.58, 0.5].map(|share| between(line[0], line[1], share));
        let middle = between(line[0], line[1], 0.5);
        let at = if is_grid { middle } else { places.into_iter().max_by_key(room).unwrap_or(middle) };
        taken.push(at);
        let mut small = Scene::default();
        small.mark([0.0; 2], mark, true);
        scene.insert(small, MARK_SCALE, at);
    }
}

fn explain_owners(scene: &mut Scene, cells: &Cells) {
    let Some(players) = cells.players.filter(|_| cells.marks.iter().any(|mark| matches!(mark, Mark::Owned(..)))) else {
        return;
    };
    let [[left, _], [_, bottom]] = scene.bounds();
    for side in Side::BOTH {
        let y = bottom + [0.3, 0.85][side];
        scene.line([left + 0.3, y], [left + 1.1, y], paint_of(Mark::Owned(side, None)));
        scene.text([left + 1.35, y], players[side].name(), Anchor::Start);
    }
}
