//! Dropping the points that would add no ink, so that a file stays small however many there are. Every extreme value
//! stays in the picture. Places here are shares of the width and the height, from 0 to 1.

use crate::budget::checkpoint;
use crate::render::scene::At;

pub fn cell(share: f64, cells: usize) -> usize {
    ((share * cells as f64) as usize).min(cells - 1)
}

/// The pieces of a line between its gaps. Of the points in one of so many columns, a piece keeps the first, the least,
/// the greatest and the last. A gap that lies inside a column is not seen, and so does not end a piece.
pub fn pieces(points: impl Iterator<Item = At>, columns: usize) -> Vec<Vec<At>> {
    let (mut pieces, mut has_gap) = (Vec::<Vec<Vec<At>>>::new(), true);
    for point in points {
        checkpoint(8);
        if point[1].is_nan() {
            has_gap = true;
            continue;
        }
        let column = pieces.last_mut().and_then(|piece| piece.last_mut());
        match column.filter(|column| cell(column[0][0], columns) == cell(point[0], columns)) {
            Some(column) => column.push(point),
            None if has_gap => pieces.push(vec![vec![point]]),
            None => pieces.last_mut().expect("a piece has begun").push(vec![point]),
        }
        has_gap = false;
    }
    pieces.into_iter().map(|piece| piece.iter().flat_map(|column| extremes(column)).collect()).collect()
}

fn extremes(column: &[At]) -> Vec<At> {
    let by_height = |&a: &usize, &b: &usize| column[a][1].total_cmp(&column[b][1]);
    let inner = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
    let mut kept: Vec<usize> = inner.into_iter().flatten().chain([0, column.len() - 1]).collect();
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|index| column[index]).collect()
}

/// Upright strokes through the cells of a raster that hold a point.
pub fn strokes(points: impl Iterator<Item = At>, [columns, rows]: [usize; 2]) -> Vec<[At; 2]> {
    // For each cell, the least and the greatest height in it.
    let mut raster = vec![vec![None::<[f64; 2]>; rows]; columns];
    for [x, y] in points.filter(|point| !point[1].is_nan()) {
        checkpoint(8);
        let range = raster[cell(x, columns)][cell(y, rows)].get_or_insert([y, y]);
        *range = [range[0].min(y), range[1].max(y)];
    }
    let mut strokes = Vec::new();
    for (index, column) in raster.iter().enumerate() {
        let x = (index as f64 + 0.5) / columns as f64;
        for run in column.split(Option::is_none) {
            if let (Some(Some([low, _])), Some(Some([_, high]))) = (run.first(), run.last()) {
                strokes.push([[x, *low], [x, *high]]);
            }
        }
    }
    strokes
}

/// For each of so many columns that holds a point, its middle and the range from a base to the farthest points.
pub fn spans(points: impl Iterator<Item = At>, base: f64, columns: usize) -> Vec<(f64, [f64; 2])> {
    let mut ranges = vec![None; columns];
    for [x, y] in points.filter(|point| !point[1].is_nan()) {
        checkpoint(8);
        let [low, high] = ranges[cell(x, columns)].get_or_insert([base, base]);
        (*low, *high) = (y.min(*low), y.max(*high));
    }
    let middle = |index: usize| (index as f64 + 0.5) / columns as f64;
    ranges.into_iter().enumerate().filter_map(|(index, range)| Some((middle(index), range?))).collect()
}
