//! The scene of a board whose cells form a grid: square, hexagonal, or in layers.

use super::figure::{Cells, Grid, Mark};
use super::scene::{
    Anchor, At, BLACK, BLUE, GREY, PALE, Paint, Scene, Shape, THIN, VERMILION, between, columns_for, polygon,
};
use super::winning_sets::{Panels, is_connected, is_flat_graph};
use crate::budget::checkpoint;
use crate::model::{Cake, Period, Side, Value, Vertex};

/// Layer, row and column.
type Place = [i64; 3];

/// Between two layers of a row, and between two rows of layers.
const LAYER_GAPS: At = [1.0, 2.0];
const MAX_PANELS: usize = 36;
/// The size of a copy of the board that shows some winning sets.
const PANEL_SCALE: f64 = 0.7;

struct Drawing<'a> {
    scene: Scene,
    grid: &'a Grid,
    /// As for [`Cells::slant`].
    slant: f64,
    layers_in_a_row: usize,
}

fn place_of(cell: &Value) -> Place {
    Grid::place(&cell.to_point().unwrap_or_default())
}

fn distance(a: Place, b: Place) -> u64 {
    (0..3).map(|axis| a[axis].abs_diff(b[axis])).max().unwrap_or(0)
}

pub fn draw(cells: &Cells, grid: &Grid) -> Scene {
    match Panels::of(cells, grid, MAX_PANELS) {
        Some(panels) => with_winning_sets(cells, grid, &panels),
        None => with_marks(cells, grid),
    }
}

fn with_winning_sets(cells: &Cells, grid: &Grid, panels: &Panels<'_>) -> Scene {
    let is_joinable = |set: &&[Vertex]| {
        let points: Vec<_> = set.iter().map(|&vertex| grid.places[vertex as usize][1..].to_vec()).collect();
        grid.dimension < 3 && is_connected(&points, &[1, -1])
    };
    let are_joined = panels.sets.iter().flatten().all(is_joinable);
    let draw = |sets: &Vec<&[Vertex]>| {
        let (mut drawing, mut small) = (Drawing::of_empty_board(cells, grid), Scene::default());
        sets.iter().enumerate().for_each(|(index, set)| drawing.winning_set(set, (!are_joined).then_some(index)));
        small.insert(drawing.scene, if panels.sets.len() > 1 { PANEL_SCALE } else { 1.0 }, [0.0; 2]);
        small
    };
    let mut scene = Scene::side_by_side(panels.sets.iter().map(draw).collect());
    if let Some(remark) = &panels.remark {
        let [[left, _], [_, bottom]] = scene.bounds();
        scene.text([left + 0.2, bottom + 0.2], remark.as_str(), Anchor::Start);
    }
    scene
}

fn with_marks(cells: &Cells, grid: &Grid) -> Scene {
    let mut drawing = Drawing::of_empty_board(cells, grid);
    cells.period.iter().for_each(|period| drawing.period(period));
    let is_domino = |cake: &Cake| {
        let [a, b] = cake.parts().map(|part| place_of(&part[0]));
        a[0] == b[0] && distance(a, b) == 1
    };
    let are_pairs = cells.are_pairs();
    let are_dominoes = are_pairs && !cells.cakes.is_empty() && cells.cakes.iter().all(is_domino);
    let is_graph = cells.cakes.is_empty() && is_flat_graph(&cells.board, grid);
    if is_graph {
        for edge in cells.board.edges() {
            drawing.link(grid.places[edge[0] as usize], grid.places[edge[1] as usize], Paint::line(BLACK, 0.05));
        }
    }
    let link = Paint::line(BLUE, if are_dominoes { 0.15 } else { 0.06 });
    cells.cakes.iter().for_each(|cake| drawing.join(cake.cells().map(place_of).collect(), link));
    for (&place, &mark) in grid.places.iter().zip(&cells.marks) {
        let at = drawing.centre(place);
        match mark {
            Mark::Piece(..) if are_dominoes => drawing.scene.disc(at, 0.16, Paint::solid(BLUE)),
            Mark::Free if is_graph => drawing.scene.disc(at, 0.12, Paint::solid(BLACK)),
            _ => drawing.scene.mark(at, mark, are_pairs),
        }
    }
    drawing.scene
}

impl<'a> Drawing<'a> {
    fn of_empty_board(cells: &Cells, grid: &'a Grid) -> Self {
        let [layers, rows, columns] = grid.sides;
        let layers_in_a_row = match layers {
            ..=3 if layers * columns <= 12 => layers as usize,
            _ => columns_for(layers as usize, columns as f64 + LAYER_GAPS[0], rows as f64 + LAYER_GAPS[1]),
        };
        let mut drawing = Self { scene: Scene::default(), grid, slant: cells.slant(grid), layers_in_a_row };
        drawing.cells();
        drawing.axes();
        drawing
    }

    /// Joined dots or, where lines would tangle or leave the layer, discs with the number of the set.
    fn winning_set(&mut self, set: &[Vertex], index: Option<usize>) {
        let places: Vec<Place> = set.iter().map(|&vertex| self.grid.places[vertex as usize]).collect();
        if let Some(index) = index {
            return places
                .into_iter()
                .for_each(|at| self.scene.mark(self.centre(at), Mark::Piece(index, Side::One), true));
        }
        self.join(places.clone(), Paint::line(BLUE, 0.08));
        places.into_iter().for_each(|at| self.scene.disc(self.centre(at), 0.2, Paint::solid(BLUE)));
    }

    fn offsets(&self, place: Place) -> [f64; 3] {
        [0, 1, 2].map(|axis| place[axis].saturating_sub(self.grid.low[axis]) as f64)
    }

    fn position(&self, [layer, row, column]: [f64; 3]) -> At {
        if self.slant != 0.0 {
            return [column + self.slant * row, row * 0.75_f64.sqrt()];
        }
        let (right, down) = (layer as usize % self.layers_in_a_row, layer as usize / self.layers_in_a_row);
        let [width, height] = [2, 1].map(|axis| self.grid.sides[axis] as f64 + LAYER_GAPS[2 - axis]);
        [right as f64 * width + column, down as f64 * height + row]
    }

    fn centre(&self, place: Place) -> At {
        self.position(self.offsets(place))
    }

    /// The outline of a box of cells with this top left cell.
    fn frame(&self, [layer, row, column]: [f64; 3], rows: f64, columns: f64) -> Vec<At> {
        let corners = [(0.0, 0.0), (0.0, columns), (rows, columns), (rows, 0.0)];
        corners.map(|(down, right)| self.position([layer, row + down - 0.5, column + right - 0.5])).to_vec()
    }

    fn cells(&mut self) {
        for &place in &self.grid.places {
            let outline = if self.slant != 0.0 {
                polygon(self.centre(place), 3.0_f64.sqrt().recip(), 6)
            } else {
                self.frame(self.offsets(place), 1.0, 1.0)
            };
            self.scene.0.push(Shape::Polygon(outline, Paint::outlined(PALE, GREY)));
        }
    }

    fn axes(&mut self) {
        let &Grid { dimension, low, sides: [layers, rows, columns], .. } = self.grid;
        let layers_in_a_row = self.layers_in_a_row;
        let mut label = |at: [f64; 3], text: String, anchor: Anchor| {
            let at = self.position(at);
            self.scene.text(at, text, anchor);
        };
        let above = if dimension == 2 { -0.95 } else { -0.85 };
        for layer in 0..layers {
            (0..columns).for_each(|column| {
                label([layer as f64, above, column as f64], (low[2] + column).to_string(), Anchor::Middle)
            });
            if dimension == 3 {
                label(
                    [layer as f64, rows as f64, (columns - 1) as f64 / 2.0],
                    format!("layer {}", low[0] + layer),
                    Anchor::Middle,
                );
            }
        }
        if dimension > 1 {
            for layer in (0..layers).step_by(layers_in_a_row) {
                (0..rows)
                    .for_each(|row| label([layer as f64, row as f64, -0.7], (low[1] + row).to_string(), Anchor::End));
            }
        }
    }

    /// Outlines one cell of each class, and names the period below the picture.
    fn period(&mut self, period: &Period) {
        let sides = Grid::place(&period.sides());
        let [layers, rows, columns] = [0, 1, 2].map(|axis| sides[axis].clamp(1, self.grid.sides[axis]));
        for layer in 0..layers {
            let outline = self.frame([layer as f64, 0.0, 0.0], rows as f64, columns as f64);
            self.scene.0.push(Shape::Polygon(outline, Paint::dashed(VERMILION, 3.0 * THIN)));
        }
        let [_, [_, bottom]] = self.scene.bounds();
        self.scene.text([-0.5, bottom + 0.3], format!("period {period}"), Anchor::Start);
    }

    /// A line within one layer, as far as it stays in the picture. One from end to end outside is left out.
    fn link(&mut self, a: Place, b: Place, paint: Paint) {
        let is_inside =
            |place: Place| (0..3).all(|axis| (0.0..self.grid.sides[axis] as f64).contains(&self.offsets(place)[axis]));
        let (inner, outer) = if is_inside(a) { (a, b) } else { (b, a) };
        if a[0] != b[0] || !is_inside(inner) {
            return;
        }
        let (from, to) = (self.offsets(inner), self.offsets(outer));
        let share = |axis: usize| {
            let cut = to[axis].clamp(-0.5, self.grid.sides[axis] as f64 - 0.5);
            if inner[axis] == outer[axis] { 1.0 } else { (cut - from[axis]) / (to[axis] - from[axis]) }
        };
        let (start, end) = (self.position(from), self.position(to));
        let end = between(start, end, share(1).min(share(2)));
        if distance(a, b) < 2 {
            return self.scene.line(start, end, paint);
        }
        // A long link bows, so that it does not seem to touch the cells that it passes.
        let length = (end[0] - start[0]).hypot(end[1] - start[1]);
        let bowed = |step: u8| {
            let share = f64::from(step) / 8.0;
            let ([x, y], bow) = (between(start, end, share), 1.8 * share * (1.0 - share) / length);
            [x + bow * (end[1] - start[1]), y - bow * (end[0] - start[0])]
        };
        self.scene.0.push(Shape::Line((0..=8).map(bowed).collect(), paint));
    }

    /// Links some cells by a shortest tree.
    fn join(&mut self, mut apart: Vec<Place>, paint: Paint) {
        let mut joined = apart.split_off(apart.len().saturating_sub(1));
        // On hexagons, only one of the two diagonals joins neighbours.
        let skew = (-2.0 * self.slant) as i64;
        let length = |a: Place, b: Place| {
            let is_touching = skew != 0 && a[1].saturating_sub(b[1]).saturating_mul(skew) == a[2].saturating_sub(b[2]);
            let steps = a[1].abs_diff(b[1]).saturating_add(a[2].abs_diff(b[2]));
            (distance(a, b), if is_touching { steps / 2 } else { steps })
        };
        while let Some((index, near)) = (0..apart.len())
            .flat_map(|index| joined.iter().map(move |&near| (index, near)))
            .min_by_key(|&(index, near)| length(apart[index], near))
        {
            checkpoint(apart.len() * joined.len());
            self.link(apart[index], near, paint);
            joined.push(apart.swap_remove(index));
        }
    }
}
