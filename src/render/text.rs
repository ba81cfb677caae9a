//! Figures as text.

use super::figure::{Cells, Figure, Grid, Mark, piece_name};
use super::marks::{initial, meaning};
use super::winning_sets::Panels;
use super::{plot, thermograph};
use crate::model::{Layout, Pairs, Side, Table, Value, letters};

/// A longer table or list is no picture any more.
const MAX_ROWS: usize = 200;
/// Layers, and copies of a board, stand side by side as far as this column.
const WIDTH: usize = 100;
const MAX_PANELS: usize = 12;
const GAP: &str = "   ";

/// A figure as text, unless it is too tangled for that.
pub fn draw(figure: &Figure<'_>) -> Option<String> {
    match figure {
        Figure::Cells(cells) => Some(of_cells(cells)),
        Figure::Chords(pairs) => Some(pair_table(pairs)),
        Figure::Digraph(_) => None,
        Figure::Outline(outline) => Some(outline.abridged()),
        Figure::Thermograph(game) => Some(thermograph::text(game)),
        Figure::Plot(plot) => Some(plot::text(plot)),
        Figure::Matrix(matrix) => Some(matrix.to_text()),
    }
}

pub fn of_cells(cells: &Cells) -> String {
    let picture = cells.grid().map_or_else(|| listing(cells), |grid| of_grid(cells, &grid));
    let legend = cells.winners().into_iter().map(|(winner, _)| format!("\n{}: {}", initial(winner), meaning(winner)));
    picture + &legend.collect::<String>()
}

fn of_grid(cells: &Cells, grid: &Grid) -> String {
    if let Some(panels) = Panels::of(cells, grid, MAX_PANELS) {
        return winning_sets(cells, grid, panels);
    }
    let are_pairs = cells.are_pairs();
    let symbols = || cells.marks.iter().map(|&mark| symbol(mark, are_pairs)).collect();
    dominoes(cells, grid).unwrap_or_else(|| labelled_grid(cells, grid, symbols()))
}

/// Copies of the board, on which the cells of a winning set share a letter.
fn winning_sets(cells: &Cells, grid: &Grid, panels: Panels<'_>) -> String {
    let mut copies = Vec::new();
    for sets in panels.sets {
        let mut symbols = vec![".".to_owned(); cells.marks.len()];
        for (index, set) in sets.into_iter().enumerate() {
            set.iter().for_each(|&cell| symbols[cell as usize] = letters(index).to_lowercase());
        }
        copies.push(labelled_grid(cells, grid, symbols));
    }
    let width = copies.iter().flat_map(|copy| copy.lines()).map(str::len).max().unwrap_or(0);
    let mut bands = Vec::new();
    for band in copies.chunks((WIDTH / (width + GAP.len())).max(1)) {
        let line = |row: usize| {
            band.iter()
                .map(|copy| format!("{:width$}{GAP}", copy.lines().nth(row).unwrap_or_default()))
                .collect::<String>()
        };
        bands.push(
            (0..band[0].lines().count()).map(|row| line(row).trim_end().to_owned()).collect::<Vec<_>>().join("\n"),
        );
    }
    bands.join("\n\n") + &panels.remark.map_or(String::new(), |remark| format!("\n{remark}"))
}

fn pair_table(pairs: &Pairs) -> String {
    let rows = pairs
        .pairs()
        .iter()
        .zip(pairs.problem.values())
        .map(|(pair, difference)| vec![pair.clone(), difference.clone()]);
    Table { columns: vec!["pair".to_owned(), "difference".to_owned()], rows: rows.collect(), unnamed: 0 }
        .to_text(MAX_ROWS)
}

fn symbol(mark: Mark, are_pairs: bool) -> String {
    match mark {
        Mark::Free => ".".to_owned(),
        Mark::Owned(side, _) => ["X", "O"][side].to_owned(),
        Mark::Leads(winner, _) => initial(winner),
        Mark::Singled | Mark::Offered => "*".to_owned(),
        Mark::Piece(index, _) if are_pairs => (index + 1).to_string(),
        Mark::Piece(index, part) => piece_name(index, part),
    }
}

/// Rows and columns with their numbers. The layers of a solid stand side by side, in as many bands as they need.
fn labelled_grid(cells: &Cells, grid: &Grid, symbols: Vec<String>) -> String {
    let Grid { dimension, places, low, sides } = grid;
    let [layers, rows, columns] = sides.map(|side| side as usize);
    let mut table = vec![vec![vec![String::new(); columns]; layers]; rows + 1];
    for layer in &mut table[0] {
        *layer = (0..columns as i64).map(|column| (low[2] + column).to_string()).collect();
    }
    for (place, symbol) in places.iter().zip(symbols) {
        let [layer, row, column] = [0, 1, 2].map(|axis| (place[axis] - low[axis]) as usize);
        table[row + 1][layer][column] = symbol;
    }
    let slant = cells.slant(grid);
    let width = table.iter().flatten().flatten().map(String::len).max().unwrap_or(1) | usize::from(slant != 0.0);
    let numbers: Vec<String> =
        (0..rows as i64).map(|row| if *dimension == 1 { String::new() } else { (low[1] + row).to_string() }).collect();
    let margin = numbers.iter().map(String::len).max().unwrap_or(0);
    let line = |row: usize, layers: &[Vec<String>]| {
        let layer = |layer: &Vec<String>| layer.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>();
        let shifts = if slant > 0.0 {
            row
        } else if slant < 0.0 {
            rows - row
        } else {
            0
        };
        let (indent, number) =
            (" ".repeat(shifts * width.div_ceil(2)), row.checked_sub(1).map_or("", |row| &numbers[row]));
        format!("{indent}{number:>margin$}{}", layers.iter().map(layer).collect::<Vec<_>>().join(GAP))
            .trim_end()
            .to_owned()
    };
    let in_a_band = (WIDTH / (columns * (width + 1) + GAP.len())).max(1);
    let band = |first: usize| {
        let lines = table.iter().enumerate().map(|(row, all)| line(row, &all[first..layers.min(first + in_a_band)]));
        lines.collect::<Vec<_>>().join("\n")
    };
    (0..layers).step_by(in_a_band).map(band).collect::<Vec<_>>().join("\n\n")
}

/// A periodic pairing of neighbouring cells in the plane, with a stroke for each pair.
fn dominoes(cells: &Cells, grid: &Grid) -> Option<String> {
    if cells.period.is_none()
        || cells.cakes.is_empty()
        || !cells.are_pairs()
        || grid.dimension == 3
        || cells.board.layout == Layout::Hex
    {
        return None;
    }
    let [_, rows, columns] = grid.sides.map(|side| 2 * side as usize + 1);
    let mut canvas = vec![vec![' '; columns]; rows];
    for (place, &mark) in grid.places.iter().zip(&cells.marks) {
        canvas[2 * place[1] as usize + 1][2 * place[2] as usize + 1] = if mark == Mark::Free { '.' } else { 'o' };
    }
    for pair in &cells.cakes {
        let [[_, row, column], [_, other_row, other_column]] =
            pair.parts().map(|part| Grid::place(&part[0].to_point().unwrap_or_default()));
        let stroke = match (other_row - row, other_column - column) {
            (0, 1) => '-',
            (1, 0) => '|',
            (1, 1) => '\\',
            (1, -1) => '/',
            _ => return None,
        };
        let middle = &mut canvas[(row + other_row + 1) as usize][(column + other_column + 1) as usize];
        *middle = if *middle == ' ' { stroke } else { 'X' };
    }
    let lines: Vec<String> = canvas.into_iter().map(|line| String::from_iter(line).trim_end().to_owned()).collect();
    Some(lines.join("\n").trim_matches('\n').to_owned())
}

/// For boards that are no grids: the pairs, the owners, or the edges of a board that is shown for its own sake.
fn listing(cells: &Cells) -> String {
    let mut lines: Vec<String> = if cells.is_unmarked() {
        // Printing a board that has a definition lists nothing.
        let edges = if cells.board.definition().is_some() || !cells.is_bare() { &[] } else { cells.board.edges() };
        edges.iter().take(MAX_ROWS + 1).map(|edge| cells.board.label_set(edge).shortened(200)).collect()
    } else if cells.cakes.is_empty() {
        let owners = Side::BOTH.map(|side| Mark::Owned(side, None));
        let winners = cells.winners().into_iter().map(|(winner, side)| Mark::Leads(winner, side));
        let line = |mark: Mark| {
            let name = symbol(mark, false);
            let with_it = cells.board.labels().iter().zip(&cells.marks).filter(|(_, own)| symbol(**own, false) == name);
            let set = Value::set(with_it.map(|(cell, _)| cell.clone()));
            (set.length() != Some(0)).then(|| format!("{name} {}", set.shortened(1000)))
        };
        owners.into_iter().chain(winners).chain([Mark::Singled, Mark::Free]).filter_map(line).collect()
    } else {
        let shown = |cake: &crate::model::Cake| {
            if cake.cells().count() == 2 { Value::set(cake.cells().cloned()) } else { cake.to_value() }
        };
        cells.cakes.iter().take(MAX_ROWS + 1).map(|cake| shown(cake).shortened(200)).collect()
    };
    if let Some(last) = lines.get_mut(MAX_ROWS) {
        "…".clone_into(last);
    }
    lines.join("\n")
}
