//! Layers of cells as one word each, row after row from the lowest bit up.

use smallvec::SmallVec;

use super::{Layers, Symmetries, Symmetry};
use crate::model::{SmallSet, Value};

pub(super) struct Bitboard<'a> {
    layers: &'a Layers,
    /// Its frame holds every layer.
    union: SmallSet,
    /// The columns of that frame.
    stride: u32,
}

/// For each stride, the cells of the first column.
const FIRST_COLUMN: [u64; 31] = {
    let (mut columns, mut index) = ([0; 31], 0);
    while index < 30 * 64 {
        let (stride, bit) = (1 + index / 64, index % 64);
        columns[stride] |= ((bit % stride == 0) as u64) << bit;
        index += 1;
    }
    columns
};

impl<'a> Bitboard<'a> {
    /// `None` unless one frame of rows and columns holds all the layers.
    #[inline]
    pub fn of(layers: &'a Layers) -> Option<Self> {
        let (first, others) = layers.sets().split_first()?;
        let union = others.iter().try_fold(first.as_mask()?, |union, set| union.union(set.as_mask()?))?;
        Some(Self { layers, union, stride: union.columns()? })
    }

    #[inline]
    fn words(&self) -> impl Iterator<Item = u64> {
        self.layers.sets().iter().filter_map(Value::as_mask).map(|set| self.union.intersection(set).parts().1)
    }

    #[inline]
    pub fn connected_parts(&self, diagonal: bool) -> SmallVec<[Value; 4]> {
        let ((frame, mut rest), mut parts) = (self.union.parts(), SmallVec::new());
        while rest != 0 {
            let part = self.reached(rest & rest.wrapping_neg(), rest, diagonal);
            rest ^= part;
            parts.push(self.layers.with_sets(self.words().map(|word| SmallSet::from_parts(frame, word & part).into())));
        }
        parts
    }

    /// The cells to which some path leads from a seed.
    #[inline]
    fn reached(&self, mut seed: u64, cells: u64, diagonal: bool) -> u64 {
        let inner = !FIRST_COLUMN[self.stride as usize];
        loop {
            let in_rows = seed | (seed << 1) & inner | (seed & inner) >> 1;
            let spreading = if diagonal { in_rows } else { in_rows & cells };
            let grown = (in_rows | spreading << self.stride | spreading >> self.stride) & cells;
            if grown == seed || grown == cells {
                return grown;
            }
            seed = grown;
        }
    }

    /// The image whose words are least, layer by layer.
    #[inline]
    pub fn normal_form(&self, symmetries: Symmetries) -> Value {
        if self.union.len() == 0 {
            return self.layers.0.clone();
        }
        let (corner, sides @ [height, width]) = self.bounds();
        let mut best: SmallVec<[Symmetry; 8]> = symmetries.laying_flat(sides.map(u64::from)).collect();
        let flat = if best[0].transposes { [width, height] } else { sides };
        let frame = SmallSet::for_a_box(flat).expect("each frame has one like it with the axes swapped");
        let to = Placed { sides: flat, stride: frame.columns().expect("it is a frame of rows and columns") };
        let from = Placed { sides, stride: self.stride };
        self.layers.with_sets(self.words().map(|word| {
            let upright = [best[0].transposes, best[best.len() - 1].transposes];
            let upright = [false, true].map(|transposes| match upright.contains(&transposes) {
                true => from.moved(word >> corner, to.stride, transposes),
                false => 0,
            });
            let images: SmallVec<[u64; 8]> = best
                .iter()
                .map(|symmetry| to.flipped(upright[usize::from(symmetry.transposes)], symmetry.flips))
                .collect();
            let least = images.iter().copied().min().unwrap_or_default();
            let mut images = images.iter();
            best.retain(|_| images.next() == Some(&least));
            SmallSet::from_parts(frame.parts().0, least).into()
        }))
    }

    /// The bit at the top left corner of the least box round the cells, and the sides of that box.
    #[inline]
    fn bounds(&self) -> (u32, [u32; 2]) {
        let (cells, stride) = (self.union.parts().1, self.stride);
        let top = cells.trailing_zeros() / stride * stride;
        let (mut rows, mut columns, mut height) = (cells >> top, 0, 0);
        while rows != 0 {
            columns |= rows & ((1 << stride) - 1);
            rows >>= stride;
            height += 1;
        }
        let left = columns.trailing_zeros();
        (top + left, [height, columns.ilog2() + 1 - left])
    }
}

/// A box at the top left corner of a frame.
struct Placed {
    sides: [u32; 2],
    stride: u32,
}

impl Placed {
    #[inline]
    fn row(&self, cells: u64, row: u32) -> u64 {
        cells >> (row * self.stride) & ((1 << self.stride) - 1)
    }

    /// The same cells in a frame with another stride, perhaps with the rows as columns.
    #[inline]
    fn moved(&self, cells: u64, stride: u32, transposes: bool) -> u64 {
        if !transposes && stride == self.stride {
            return cells;
        }
        let mut moved = 0;
        for row in 0..self.sides[0] {
            let mut rest = self.row(cells, row);
            if !transposes {
                moved |= rest << (row * stride);
            }
            while transposes && rest != 0 {
                moved |= 1 << (rest.trailing_zeros() * stride + row);
                rest &= rest - 1;
            }
        }
        moved
    }

    /// Reversing the bits reverses both axes.
    #[inline]
    fn flipped(&self, mut cells: u64, [flips_rows, flips_columns]: [bool; 2]) -> u64 {
        let [height, width] = self.sides;
        if flips_columns {
            cells = cells.reverse_bits() >> (u64::BITS - (height - 1) * self.stride - width);
        }
        match (flips_rows != flips_columns, self.stride) {
            (false, _) => cells,
            (true, u8::BITS) => cells.swap_bytes() >> (u64::BITS - height * u8::BITS),
            (true, _) => (0..height).fold(0, |flipped, row| flipped << self.stride | self.row(cells, row)),
        }
    }
}
