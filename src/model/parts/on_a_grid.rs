//! Sets of cells `(row, column)`. Those on a small board go to a [`Bitboard`], which gives the same results sooner.

use petgraph::unionfind::UnionFind;

use super::bitboard::Bitboard;
use super::{Layers, Symmetries, Symmetry, numbered_classes};
use crate::budget::{checkpoint, make_room, sort};
use crate::model::{Invalid, SmallSet, Value, invalid};

/// So that no sum or difference of two coordinates overflows.
const COORDINATES: std::ops::Range<i64> = -(1 << 61)..1 << 61;

type Cell = [i64; 2];

fn cell_of(member: &Value) -> Result<Cell, Invalid> {
    checkpoint(8);
    if let Some(pair) = member.as_small_tuple()
        && let [Some(row), Some(column), None] = [0, 1, 2].map(|axis| pair.get(axis))
    {
        return Ok([row, column]);
    }
    match member.to_point().as_deref() {
        Some(&[row, column]) if COORDINATES.contains(&row) && COORDINATES.contains(&column) => Ok([row, column]),
        _ => Err(invalid!("expected cells such as (2, 3), but got {}", member.brief())),
    }
}

/// Each layer's are sorted.
fn cells_of(layers: &Layers) -> Result<Vec<Vec<Cell>>, Invalid> {
    let of_a_set = |set: &Value| {
        make_room(set.length().unwrap_or(0), 4 * size_of::<Cell>());
        set.members().into_iter().flatten().map(|member| cell_of(&member)).collect()
    };
    layers.sets().iter().map(of_a_set).collect()
}

/// The list of the parts, in the order of their least cells.
#[inline]
pub fn connected_parts(layers: &Layers, diagonal: bool) -> Result<Value, Invalid> {
    match Bitboard::of(layers) {
        Some(board) => Ok(Value::list(board.connected_parts(diagonal))),
        None => parts_of_any_size(layers, diagonal).map(Value::from),
    }
}

pub(super) fn parts_of_any_size(layers: &Layers, diagonal: bool) -> Result<Vec<Value>, Invalid> {
    let cells = cells_of(layers)?;
    let mut all = cells.concat();
    sort(&mut all);
    all.dedup();
    let steps = &[[0, 1], [1, 0], [1, 1], [1, -1]][..if diagonal { 4 } else { 2 }];
    let mut classes = UnionFind::<u32>::new(all.len());
    for [down, right] in steps {
        // The neighbours in one direction come in the same order as the cells.
        let mut candidates = all.iter().zip(0..).peekable();
        for ([row, column], place) in all.iter().zip(0..) {
            checkpoint(8);
            let neighbour = [row + down, column + right];
            while candidates.next_if(|(cell, _)| **cell < neighbour).is_some() {}
            if let Some((_, other)) = candidates.next_if(|(cell, _)| **cell == neighbour) {
                classes.union(place, other);
            }
        }
    }
    let (numbers, count) = numbered_classes(classes);
    if count == 1 {
        return Ok(vec![layers.0.clone()]);
    }
    Ok(layers.split(count, |layer, place| numbers[all.partition_point(|cell| *cell < cells[layer][place])]))
}

/// One image for all the positions that these symmetries and a shift turn into one another. Its least row and its
/// least column are 0.
#[inline]
pub fn normal_form(layers: &Layers, symmetries: Symmetries) -> Result<Value, Invalid> {
    match Bitboard::of(layers) {
        Some(board) => Ok(board.normal_form(symmetries)),
        None => match near_the_origin(layers).as_ref().and_then(Bitboard::of) {
            Some(board) => Ok(board.normal_form(symmetries)),
            None => form_of_any_size(layers, symmetries),
        },
    }
}

/// The same cells shifted to the corner of a small board, if they are few and fit on one.
fn near_the_origin(layers: &Layers) -> Option<Layers> {
    if layers.sets().iter().any(|set| set.length() > Some(u64::BITS as usize)) {
        return None;
    }
    let cells = cells_of(layers).ok()?;
    let [least, most] = corners(&cells);
    let [height, width] = [0, 1].map(|axis| u32::try_from(most[axis] - least[axis] + 1).ok());
    let empty = SmallSet::for_a_box([height?, width?])?;
    let stride = i64::from(empty.columns()?);
    let shifted = |layer: &Vec<Cell>| {
        let bits = layer.iter().map(|[row, column]| 1 << ((row - least[0]) * stride + column - least[1])).sum();
        SmallSet::from_parts(empty.parts().0, bits).into()
    };
    Some(Layers(layers.with_sets(cells.iter().map(shifted))))
}

/// Those of the least box round the cells.
fn corners(cells: &[Vec<Cell>]) -> [Cell; 2] {
    let along = |axis: usize| cells.iter().flatten().map(move |cell| cell[axis]);
    [Iterator::min, Iterator::max].map(|pick| [0, 1].map(|axis| pick(along(axis)).unwrap_or(0)))
}

pub(super) fn form_of_any_size(layers: &Layers, symmetries: Symmetries) -> Result<Value, Invalid> {
    let cells = cells_of(layers)?;
    let [least, most] = corners(&cells);
    let image = |cell: &Cell, Symmetry { transposes, flips }: Symmetry| {
        [0, 1].map(|axis| {
            let from = axis ^ usize::from(transposes);
            if flips[axis] { most[from] - cell[from] } else { cell[from] - least[from] }
        })
    };
    // From the last cell down, lists compare as the words of a bitboard do.
    let descending = |layer: &Vec<Cell>, symmetry: Symmetry| {
        checkpoint(8 * layer.len());
        let mut images: Vec<Cell> = layer.iter().map(|cell| image(cell, symmetry)).collect();
        sort(&mut images);
        images.reverse();
        images
    };
    let sides = [0, 1].map(|axis| most[axis].abs_diff(least[axis]) + 1);
    let images =
        symmetries.laying_flat(sides).map(|symmetry| cells.iter().map(|layer| descending(layer, symmetry)).collect());
    let best: Vec<Vec<Cell>> = images.min().expect("some symmetry lays a box flat");
    let set_of = |layer: &Vec<Cell>| Value::sorted_set(layer.iter().rev().map(|cell| Value::point(cell)).collect());
    Ok(layers.with_sets(best.iter().map(set_of)))
}
