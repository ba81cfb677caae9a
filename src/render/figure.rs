//! What a picture shows, apart from how it is drawn.

use std::collections::BTreeSet;

use super::winning_sets::need_other_diagonal;
use crate::model::extension::{FramedPairing, as_cake, pair_of};
use crate::model::outline::Outline;
use crate::model::plot::Plot;
use crate::model::short::ShortGame;
use crate::model::unlisted::Definition;
use crate::model::{
    Blocks, Board, Cake, Coloring, Digraph, History, Hypergraph, Lattice, LatticeGame, Layout, Matrix, Pairs, Period,
    Placement, Player, Point, Positional, Side, Value, Vertex, box_cells, letters, plus,
};

/// A periodic picture covers about this many cells along each axis.
const SPAN: i64 = 12;
const MAX_SPAN: i64 = 48;
/// So many free cells are shown on each side of the stones on a lattice.
const MARGIN: i64 = 2;
/// Boards that spread over more cells are not drawn as grids.
const MAX_GRID: i64 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Free,
    /// With the number of the move that took it, if it was played.
    Owned(Side, Option<usize>),
    /// A move after which this player wins, who is this side.
    Leads(Player, Option<Side>),
    /// A best move.
    Singled,
    Offered,
    /// A cell of a pair or cake, by the number of the cake's class and the part.
    Piece(usize, Side),
}

pub enum Figure<'a> {
    Cells(Cells),
    Chords(&'a Pairs),
    Digraph(&'a Digraph),
    Thermograph(&'a ShortGame),
    Outline(&'a Outline),
    Plot(&'a Plot),
    Matrix(&'a Matrix),
}

/// Marked cells of a board.
pub struct Cells {
    /// The cells, with the winning sets among them where those are to be shown.
    pub board: Hypergraph,
    pub marks: Vec<Mark>,
    /// The cells of each pair or cake in view, by part. They may reach outside the picture.
    pub cakes: Vec<Cake>,
    pub period: Option<Period>,
    /// The names of the sides, if this is a position.
    pub players: Option<[Player; 2]>,
    /// The lattice that the cells were cut from, if the board lacks its winning sets.
    lattice: Option<Lattice>,
}

impl Cells {
    pub fn of_board(board: &Hypergraph) -> Self {
        // The graph shows which vertices dominate which, and the dominating sets would not.
        let board = if let Some(Definition::DominatingSets(graph)) = board.definition() { graph } else { board };
        let marks = vec![Mark::Free; board.size()];
        Self { board: board.clone(), marks, cakes: Vec::new(), period: None, players: None, lattice: None }
    }

    /// These cells as a part of a lattice.
    fn cut_from(mut self, lattice: &Lattice) -> Self {
        self.board.layout = lattice.layout();
        Self { lattice: Some(lattice.clone()), ..self }
    }

    pub fn of_position(game: &Positional, singled: &[Vertex]) -> Self {
        let mut marks: Vec<Mark> =
            game.state.owners.iter().map(|owner| owner.map_or(Mark::Free, |side| Mark::Owned(side, None))).collect();
        if singled.is_empty() {
            game.state.offered().for_each(|vertex| marks[vertex as usize] = Mark::Offered);
        }
        singled.iter().for_each(|&vertex| marks[vertex as usize] = Mark::Singled);
        Self { marks, players: Some(game.convention.players()), ..Self::of_board(&game.board) }
    }

    /// Numbers the stones by the moves that put them down.
    pub fn numbered(mut self, history: &History) -> Self {
        for (cell, number) in history.numbers() {
            if let Some(Mark::Owned(_, own)) = self.board.find(cell).map(|vertex| &mut self.marks[vertex as usize]) {
                *own = Some(number);
            }
        }
        self
    }

    /// The cells of a position with the winner after each move, if the moves are vertices.
    pub fn with_move_values(self, game: &Positional, values: &[[Value; 2]]) -> Option<Self> {
        let mut cells = Some(self).filter(|_| game.set_sizes(&game.state).is_none())?;
        for [chosen, winner] in values {
            let Value::Player(winner) = *winner else { return None };
            let side = Side::BOTH.into_iter().find(|&side| game.name(Some(side)) == winner);
            cells.marks[game.board.find(chosen)? as usize] = Mark::Leads(winner, side);
        }
        Some(cells)
    }

    /// The winners that some marked move leads to.
    pub fn winners(&self) -> BTreeSet<(Player, Option<Side>)> {
        let winner = |mark: &Mark| if let Mark::Leads(winner, side) = *mark { Some((winner, side)) } else { None };
        self.marks.iter().filter_map(winner).collect()
    }

    pub fn is_unmarked(&self) -> bool {
        self.marks.iter().all(|&mark| mark == Mark::Free)
    }

    /// Whether this is a board for its own sake, with nothing on it.
    pub fn is_bare(&self) -> bool {
        self.players.is_none() && self.period.is_none() && self.is_unmarked()
    }

    /// The graph whose edges are the vertices of the board, in their order, if the board is best shown by that.
    pub fn graph_of_edges(&self) -> Option<Hypergraph> {
        if let Some(Definition::Subgraphs { graph, .. }) = self.board.definition() {
            return Some(graph.clone());
        }
        // That graph would hide the edges of a bare board, and of one that is a graph itself, such as Petersen's.
        if self.is_bare() || self.board.check_graph().is_ok() {
            return None;
        }
        let ends = |label: &Value| Some(label.to_slice().filter(|ends| label.is_set() && ends.len() == 2)?[..].into());
        let edges: Vec<_> = self.board.labels().iter().map(ends).collect::<Option<_>>()?;
        let graph = Hypergraph::from_labels(&edges, None).ok()?;
        let is_in_order =
            graph.edges().iter().map(|edge| graph.label_set(edge)).eq(self.board.labels().iter().cloned());
        (is_in_order && !edges.is_empty()).then_some(graph)
    }

    /// How far each row of hexagons lies to the right of the one before, in cells. It is 0 for squares.
    pub fn slant(&self, grid: &Grid) -> f64 {
        if self.board.layout != Layout::Hex || grid.dimension != 2 {
            return 0.0;
        }
        let points =
            |edge: &Vec<Vertex>| edge.iter().map(|&vertex| grid.places[vertex as usize][1..].to_vec()).collect();
        let leans_left = match &self.lattice {
            Some(lattice) => need_other_diagonal(lattice.shapes().iter().cloned()),
            None => self.board.definition().is_none() && need_other_diagonal(self.board.edges().iter().map(points)),
        };
        if leans_left { -0.5 } else { 0.5 }
    }

    /// The stones on a lattice with a margin round them, if there are some and they lie close together.
    pub fn of_stones(game: &LatticeGame) -> Option<Self> {
        let Grid { dimension, low, sides, .. } = Self::of_board(&game.stones.board).grid()?;
        let axes = &[&[2][..], &[1, 2], &[1, 2, 0]][dimension - 1];
        let corner: Point = axes.iter().map(|&axis| low[axis] - MARGIN).collect();
        let sides: Point = axes.iter().map(|&axis| sides[axis] + 2 * MARGIN).collect();
        let board = Hypergraph::from_sorted(
            box_cells(&sides).map(|cell| Value::point(&plus(&corner, &cell))).collect(),
            Vec::new(),
        );
        Some(Self::of_position(&game.on(&board), &[]).cut_from(&game.lattice))
    }

    /// The whole of a finite board, or at least `periods` periods each way of a lattice of up to three dimensions.
    fn view(board: &Board, period: Option<&Period>, periods: i64) -> Option<Self> {
        let (lattice, period) = match (board, period) {
            (Board::Finite(board), _) => return Some(Self::of_board(board)),
            (Board::Lattice(lattice), period) => (lattice, period.filter(|period| period.dimension() <= 3)?),
        };
        let span = if period.dimension() == 3 { SPAN / 3 } else { SPAN };
        let side = |side: i64| (((span + side - 1) / side).max(periods) * side).min(MAX_SPAN * span / SPAN);
        let cells = box_cells(&period.sides().into_iter().map(side).collect::<Vec<_>>())
            .map(|cell| Value::point(&cell))
            .collect();
        let view = Self::of_board(&Hypergraph::from_sorted(cells, Vec::new())).cut_from(lattice);
        Some(Self { period: Some(period.clone()), ..view })
    }

    pub fn of_placement(placement: &Placement, periods: i64) -> Option<Self> {
        let mut view = Self::view(&placement.board, placement.period.as_deref(), periods)?;
        let class_of = |cell: &Value| match &view.period {
            Some(period) => Value::point(&period.reduce(&cell.to_point().unwrap_or_default())),
            None => cell.clone(),
        };
        let mut holders = hashbrown::HashMap::new();
        for (index, cake) in placement.cakes.iter().enumerate() {
            for (part, cells) in Side::BOTH.into_iter().zip(cake.parts()) {
                holders.extend(cells.iter().map(|cell| (class_of(cell), (index, part, cell))));
            }
        }
        for (mark, cell) in view.marks.iter_mut().zip(view.board.labels()) {
            let Some(&(index, part, original)) = holders.get(&class_of(cell)) else { continue };
            let cake = &placement.cakes[index];
            view.cakes.push(match (&view.period, cell.to_point(), original.to_point()) {
                (Some(_), Some(to), Some(from)) => cake.moved(&crate::model::minus(&to, &from)),
                _ => cake.clone(),
            });
            *mark = Mark::Piece(index, part);
        }
        view.cakes.sort_unstable();
        view.cakes.dedup();
        Some(view)
    }

    /// The frame of a pairing, and one step beyond it.
    pub fn of_framed(FramedPairing { lattice, framed }: &FramedPairing) -> Option<Self> {
        let (cells, partners): (Vec<Point>, _) =
            (framed.frame.cells(framed.frame.step).ok()?.collect(), framed.partners());
        let pairs: BTreeSet<_> = cells.iter().filter_map(|cell| Some(pair_of(partners(cell)?, cell.clone()))).collect();
        let view = Hypergraph::from_sorted(cells.iter().map(|cell| Value::point(cell)).collect(), Vec::new());
        let placement = Placement::new(Board::Finite(view), None, pairs.iter().map(as_cake).collect(), true);
        Some(Self::of_placement(&placement, 1)?.cut_from(lattice))
    }

    /// The points with the number of the shape that lies on each. Integers are drawn as one row.
    pub fn of_blocks(Blocks { problem, blocks }: &Blocks) -> Option<Self> {
        let cells = (0..problem.size() as u32).map(|point| Value::point(problem.coordinates_of(point)));
        let mut view = Self::of_board(&Hypergraph::from_sorted(cells.collect(), Vec::new()));
        for (index, block) in blocks.iter().enumerate() {
            block.iter().for_each(|&point| view.marks[point as usize] = Mark::Piece(index, Side::One));
        }
        view.grid().map(|_| view)
    }

    pub fn of_coloring(coloring: &Coloring, periods: i64) -> Option<Self> {
        let mut view = Self::view(&coloring.board, coloring.period.as_deref(), periods)?;
        for (index, (mark, cell)) in view.marks.iter_mut().zip(view.board.labels()).enumerate() {
            let class = view.period.as_ref().zip(cell.to_point()).map_or(index, |(period, cell)| period.class(&cell));
            *mark = Mark::Owned(Side::one_if(coloring.colors[class]), None);
        }
        Some(view)
    }

    pub fn are_pairs(&self) -> bool {
        self.cakes.iter().all(|cake| cake.cells().count() == 2)
    }

    /// The cells as a grid, if they are points of one to three dimensions that lie close together.
    pub fn grid(&self) -> Option<Grid> {
        let points: Vec<Point> = self.board.labels().iter().map(Value::to_point).collect::<Option<_>>()?;
        let dimension = points.first()?.len();
        if !(1..=3).contains(&dimension) || points.iter().any(|point| point.len() != dimension) {
            return None;
        }
        let places: Vec<[i64; 3]> = points.iter().map(|point| Grid::place(point)).collect();
        let low = [0, 1, 2].map(|axis| places.iter().map(|place| place[axis]).min().unwrap_or(0));
        let sides = [0, 1, 2].map(|axis| {
            places.iter().map(|place| place[axis].saturating_sub(low[axis]).saturating_add(1)).max().unwrap_or(0)
        });
        let area = sides.iter().fold(1_i64, |area, &side| area.saturating_mul(side));
        (area <= MAX_GRID.min(16 * places.len() as i64 + 64)).then_some(Grid { dimension, places, low, sides })
    }
}

/// Cells by layer, row and column.
pub struct Grid {
    pub dimension: usize,
    pub places: Vec<[i64; 3]>,
    pub low: [i64; 3],
    pub sides: [i64; 3],
}

impl Grid {
    /// The first coordinate is the row. A third is the layer, and a lone one is the column.
    pub fn place(point: &[i64]) -> [i64; 3] {
        match *point {
            [column] => [0, 0, column],
            [row, column] => [0, row, column],
            [row, column, layer, ..] => [layer, row, column],
            [] => [0; 3],
        }
    }
}

/// A, B, ..., Z, AA, AB, ... for the first part of a cake, and small letters for the second.
pub fn piece_name(index: usize, part: Side) -> String {
    if part == Side::One { letters(index) } else { letters(index).to_lowercase() }
}
