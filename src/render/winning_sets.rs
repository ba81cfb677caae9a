//! The winning sets of a board of cells: which need to be shown, and how they are spread over copies of the board.

use hashbrown::{HashMap, HashSet};

use super::figure::{Cells, Grid};
use crate::budget::checkpoint;
use crate::model::unlisted::Effort;
use crate::model::{Hypergraph, Point, Vertex, counted, minus, normal_form, plus};

/// The edges of a larger board are not looked at.
const MAX_ENTRIES: usize = 200_000;
const MAX_WORK: u64 = 10_000_000;
/// All copies of a board together have at most so many cells.
const MAX_CELLS: usize = 3_000;
/// A board that needs more copies for all its sets shows one of each shape, if that says as much.
const FEW_PANELS: usize = 6;
const SMALL_SOLID: usize = 27;

/// Copies of a board, each with disjoint winning sets.
pub struct Panels<'a> {
    pub sets: Vec<Vec<&'a [Vertex]>>,
    /// What they leave out.
    pub remark: Option<String>,
}

impl<'a> Panels<'a> {
    /// At most so many panels. There are none for a position, for a graph, or where the sets are just k in a row.
    pub fn of(cells: &'a Cells, grid: &Grid, most: usize) -> Option<Self> {
        let board = &cells.board;
        if !cells.is_bare() || !board.lists_within(MAX_ENTRIES, &mut Effort(MAX_WORK)) || is_flat_graph(board, grid) {
            return None;
        }
        let (shapes, most) = (Shapes::of(board), most.min(MAX_CELLS / board.size()).max(1));
        if shapes.has_all_translates && shapes.are_rows {
            return None;
        }
        let all = Self::packed(board.size(), board.edges().iter().map(|edge| vec![&edge[..]]).collect(), most);
        if !shapes.has_all_translates || all.sets.len() <= FEW_PANELS && all.remark.is_none() {
            return Some(all);
        }
        let some = Self::packed(board.size(), shapes.translates, most);
        let translates = "with all translates that fit";
        Some(Self {
            remark: Some(some.remark.map_or(translates.to_owned(), |more| format!("{more}, {translates}"))),
            ..some
        })
    }

    /// Puts one set of each choice into the first panel that has room for one.
    fn packed(size: usize, choices: Vec<Vec<&'a [Vertex]>>, most: usize) -> Self {
        let (mut panels, mut used, mut left_out) = (vec![Vec::new(); most], vec![vec![false; size]; most], 0);
        for choice in choices {
            let has_room = |&(panel, set): &(usize, &[Vertex])| {
                checkpoint(4 + set.len());
                !set.is_empty() && set.iter().all(|&cell| !used[panel][cell as usize])
            };
            match (0..most).flat_map(|panel| choice.iter().map(move |&set| (panel, set))).find(has_room) {
                Some((panel, set)) => {
                    set.iter().for_each(|&cell| used[panel][cell as usize] = true);
                    panels[panel].push(set);
                }
                None => left_out += 1,
            }
        }
        panels.truncate(panels.iter().filter(|panel| !panel.is_empty()).count().max(1));
        let remark = (left_out > 0).then(|| format!("and {}", counted(left_out, "more winning set")));
        Self { sets: panels, remark }
    }
}

/// Whether the edges are pairs in one layer, which can all be drawn as lines.
pub fn is_flat_graph(board: &Hypergraph, grid: &Grid) -> bool {
    let layer = |vertex: Vertex| grid.places[vertex as usize][0];
    !board.edges().is_empty() && board.edges().iter().all(|edge| edge.len() == 2 && layer(edge[0]) == layer(edge[1]))
}

/// Whether a board is a graph such as that of a cube, which is seen better without its layers.
pub fn is_small_solid_graph(cells: &Cells, grid: &Grid) -> bool {
    let is_graph = || cells.board.check_graph().is_ok() && !cells.board.edges().is_empty();
    grid.dimension == 3 && cells.board.size() <= SMALL_SOLID && cells.cakes.is_empty() && is_graph()
}

/// The edges of a board up to translation.
struct Shapes<'a> {
    /// The edges of each shape.
    translates: Vec<Vec<&'a [Vertex]>>,
    /// Whether every translate of an edge that lies on the board is an edge.
    has_all_translates: bool,
    /// Whether all are runs of one length of neighbouring cells.
    are_rows: bool,
}

impl<'a> Shapes<'a> {
    fn of(board: &'a Hypergraph) -> Self {
        let points: Vec<Point> = board.labels().iter().filter_map(|cell| cell.to_point()).collect();
        let (mut indices, mut translates) = (HashMap::<Vec<Point>, usize>::new(), Vec::new());
        for edge in board.edges() {
            checkpoint(64 * edge.len());
            let shape = if edge.is_empty() { Vec::new() } else { normal_form(points_of(edge, &points)) };
            let index = *indices.entry(shape).or_insert(translates.len());
            translates.resize(translates.len().max(index + 1), Vec::new());
            translates[index].push(&edge[..]);
        }
        let on_board: HashSet<&Point> = points.iter().collect();
        let has_all_translates = indices.iter().all(|(shape, &index)| {
            checkpoint(32 * points.len() * shape.len());
            let fits =
                |start: &&Point| shape.iter().all(|cell| on_board.contains(&plus(start, &minus(cell, &shape[0]))));
            !shape.is_empty() && points.iter().filter(fits).count() == translates[index].len()
        });
        let are_rows = indices.keys().all(|shape| shape.len() == board.edges()[0].len() && is_row(shape));
        Self { translates, has_all_translates, are_rows }
    }
}

fn points_of(edge: &[Vertex], points: &[Point]) -> Vec<Point> {
    edge.iter().map(|&vertex| points[vertex as usize].clone()).collect()
}

fn is_row(shape: &[Point]) -> bool {
    let steps: Vec<Point> = shape.windows(2).map(|pair| minus(&pair[1], &pair[0])).collect();
    steps.iter().all(|step| *step == steps[0] && step.iter().all(|length| length.abs() <= 1))
}

/// Whether hexagons must touch along (1, 1), and not along (1, -1), for all these sets to be connected.
pub fn need_other_diagonal(sets: impl Iterator<Item = Vec<Point>>) -> bool {
    let mut is_needed = false;
    for set in sets {
        if !is_connected(&set, &[1]) {
            return false;
        }
        is_needed |= !is_connected(&set, &[-1]);
    }
    is_needed
}

/// Whether a set in the plane is connected by steps along the axes and along (1, slope) for some slopes.
pub fn is_connected(set: &[Point], slopes: &[i64]) -> bool {
    checkpoint(256 * set.len());
    let (mut apart, mut reached): (HashSet<&Point>, Vec<&Point>) =
        (set.iter().skip(1).collect(), set.iter().take(1).collect());
    while let Some(cell) = reached.pop() {
        for step in [[1, 0], [0, 1]].into_iter().chain(slopes.iter().map(|&slope| [1, slope])) {
            reached.extend([plus(cell, &step), minus(cell, &step)].iter().filter_map(|next| apart.take(next)));
        }
    }
    apart.is_empty()
}
