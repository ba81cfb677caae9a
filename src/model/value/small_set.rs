//! A set of small integers, or of the cells of a small board, as a bit mask.
//!
//! A *frame* is a box of cells, which numbers them in increasing order. A set keeps its frame for as long as it
//! fits, so equal sets may have different frames. [`SmallSet::normalised`] gives each set one form.

use std::cmp::Ordering;

use super::{SmallTuple, Value};

/// The sides of each frame. A third side of 1 is for pairs, and the last frame is for integers.
const SIDES: [[u64; 3]; 13] = [
    [8, 8, 1],
    [6, 10, 1],
    [5, 12, 1],
    [4, 15, 1],
    [3, 20, 1],
    [2, 30, 1],
    [10, 6, 1],
    [12, 5, 1],
    [15, 4, 1],
    [20, 3, 1],
    [30, 2, 1],
    [3, 4, 5],
    [60, 1, 1],
];
const FRAMES: usize = SIDES.len();
/// This frame needs all 64 bits, so it has a variant of `Value` to itself. The others keep their number above
/// `MASK_BITS`.
const CHESSBOARD: usize = 0;
const INTEGERS: usize = FRAMES - 1;
/// The frames for pairs come first.
const FLAT_FRAMES: usize = FRAMES - 2;
const MASK_BITS: u32 = 60;

const fn origin(frame: usize) -> u64 {
    SmallTuple::origin(if SIDES[frame][2] == 1 { 2 } else { 3 }).0
}

/// The bit of a cell in a frame of cells. A negative coordinate or a wrong length leaves a lane far too large.
#[inline(always)]
const fn bit_of_cell(frame: usize, cell: u64) -> Option<u64> {
    let ([rows, columns, layers], offset) = (SIDES[frame], cell.wrapping_sub(origin(frame)));
    let (row, column, layer) = (offset >> 48, offset >> 32 & 0xFFFF, (offset as u32).rotate_left(16) as u64);
    if row < rows && column < columns && layer < layers {
        Some((row * columns + column) * layers + layer)
    } else {
        None
    }
}

/// A quick test that most large cells fail.
#[inline]
fn may_be_in_a_frame(cell: SmallTuple) -> bool {
    let [row, column] = [0, 1].map(|axis| cell.get(axis).unwrap_or(0));
    row >= 0 && column >= 0 && (row + 1) * (column + 1) <= u64::BITS.into()
}

/// The cell of each bit in each frame of cells.
static CELLS: [[u64; 64]; INTEGERS] = {
    let (mut cells, mut index) = ([[0; 64]; INTEGERS], 0);
    while index < 64 * INTEGERS {
        let (frame, bit) = (index / 64, index as u64 % 64);
        let [_, columns, layers] = SIDES[frame];
        let offset = (bit / layers / columns) << 48 | (bit / layers % columns) << 32 | (bit % layers) << 16;
        cells[frame][bit as usize] = origin(frame) + offset;
        index += 1;
    }
    cells
};

/// For two frames, the bits of the first whose members the second has too.
static SHARED: [[u64; FRAMES]; FRAMES] = {
    let (mut shared, mut index) = ([[0; FRAMES]; FRAMES], 0);
    shared[INTEGERS][INTEGERS] = u64::MAX;
    while index < 64 * INTEGERS * INTEGERS {
        let (from, to, bit) = (index / 64 / INTEGERS, index / 64 % INTEGERS, index % 64);
        if bit_of_cell(to, CELLS[from][bit]).is_some() {
            shared[from][to] |= 1 << bit;
        }
        index += 1;
    }
    shared
};

#[derive(Clone, Copy, Default)]
pub struct SmallSet {
    frame: usize,
    bits: u64,
}

impl SmallSet {
    pub fn of(members: &[Value]) -> Option<Self> {
        if members.len() > u64::BITS as usize {
            return None;
        }
        members.iter().try_fold(Self::default(), Self::with)
    }

    /// The frame and the bits, which [`Self::from_parts`] takes again.
    pub fn parts(self) -> (u8, u64) {
        (self.frame as u8, self.bits)
    }

    pub fn from_parts(frame: u8, bits: u64) -> Self {
        Self { frame: frame.into(), bits }
    }

    /// The empty set in the first frame that holds so many rows and columns.
    #[inline]
    pub fn for_a_box([rows, columns]: [u32; 2]) -> Option<Self> {
        let holds = |sides: &[u64; 3]| sides[0] >= rows.into() && sides[1] >= columns.into();
        Some(Self { frame: SIDES[..FLAT_FRAMES].iter().position(holds)?, bits: 0 })
    }

    /// The columns of its frame, if that is one of rows and columns.
    #[inline]
    pub fn columns(self) -> Option<u32> {
        (self.frame < FLAT_FRAMES).then(|| SIDES[self.frame][1] as u32)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// How deeply collections nest in it, itself included.
    #[inline]
    pub(super) fn depth(self) -> u32 {
        if self.frame == INTEGERS || self.bits == 0 { 1 } else { 2 }
    }

    #[inline(always)]
    fn bit_of(self, member: &Value) -> Option<u64> {
        match *member {
            Value::SmallTuple(cell) if self.frame == CHESSBOARD => bit_of_cell(CHESSBOARD, cell.0),
            Value::Int(number) if self.frame == INTEGERS => {
                u64::try_from(number).ok().filter(|&bit| bit < SIDES[INTEGERS][0])
            }
            _ => self.bit_of_other(member),
        }
    }

    fn bit_of_other(self, member: &Value) -> Option<u64> {
        if self.frame == INTEGERS { None } else { bit_of_cell(self.frame, member.as_small_tuple()?.0) }
    }

    #[inline(always)]
    pub fn contains(self, member: &Value) -> bool {
        self.bit_of(member).is_some_and(|bit| self.bits >> bit & 1 == 1)
    }

    /// This set with one more member, if some frame holds them all.
    #[inline(always)]
    pub fn with(self, member: &Value) -> Option<Self> {
        match self.bit_of(member) {
            Some(bit) => Some(Self { bits: self.bits | 1 << bit, ..self }),
            None => self.reframed_with(member),
        }
    }

    #[inline]
    pub fn without(self, member: &Value) -> Self {
        Self { bits: self.bits & !self.bit_of(member).map_or(0, |bit| 1 << bit), ..self }
    }

    fn reframed_with(self, member: &Value) -> Option<Self> {
        let frames = match member.as_small_tuple() {
            Some(cell) if may_be_in_a_frame(cell) => 0..INTEGERS,
            _ => INTEGERS..FRAMES,
        };
        for frame in frames {
            if self.fits(frame)
                && let Some(bit) = (Self { frame, bits: 0 }).bit_of(member)
            {
                return Some(Self { frame, bits: self.bits_in(frame) | 1 << bit });
            }
        }
        None
    }

    /// The least member, which is then gone.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<Value> {
        if self.bits == 0 {
            return None;
        }
        let bit = self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some(match CELLS.get(self.frame) {
            Some(cells) => Value::SmallTuple(SmallTuple(cells[bit as usize])),
            None => Value::Int(bit.into()),
        })
    }

    #[inline]
    fn fits(self, frame: usize) -> bool {
        self.bits & !SHARED[self.frame][frame] == 0
    }

    /// The bits that another frame has for those of the members that it holds.
    #[inline(always)]
    fn bits_in(self, frame: usize) -> u64 {
        if frame == self.frame { self.bits } else { self.moved_bits(frame) }
    }

    fn moved_bits(self, frame: usize) -> u64 {
        let (mut left, mut moved) = (self.bits & SHARED[self.frame][frame], 0);
        while left != 0 {
            let cell = CELLS[self.frame][left.trailing_zeros() as usize];
            moved |= bit_of_cell(frame, cell).map_or(0, |bit| 1 << bit);
            left &= left - 1;
        }
        moved
    }

    /// This set in the first frame that holds it.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        if self.frame == CHESSBOARD || (self.frame == INTEGERS && self.bits != 0) {
            return self;
        }
        let frame = (0..self.frame).find(|&frame| self.fits(frame)).unwrap_or(self.frame);
        Self { frame, bits: self.bits_in(frame) }
    }

    /// The union, if some frame holds it.
    #[inline(always)]
    pub fn union(self, other: Self) -> Option<Self> {
        let frame = if self.frame == other.frame { self.frame } else { self.common_frame(other)? };
        Some(Self { frame, bits: self.bits_in(frame) | other.bits_in(frame) })
    }

    fn common_frame(self, other: Self) -> Option<usize> {
        [self.frame, other.frame].into_iter().chain(0..FRAMES).find(|&frame| self.fits(frame) && other.fits(frame))
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self { bits: self.bits & other.bits_in(self.frame), ..self }
    }

    #[inline(always)]
    pub fn difference(self, other: Self) -> Self {
        Self { bits: self.bits & !other.bits_in(self.frame), ..self }
    }

    /// The number of members that only one of the two has.
    #[inline(always)]
    pub fn distance(self, other: Self) -> usize {
        let shared = other.bits_in(self.frame);
        let outside = if self.frame == other.frame { 0 } else { other.len() - shared.count_ones() as usize };
        (self.bits ^ shared).count_ones() as usize + outside
    }

    #[inline(always)]
    pub fn is_subset(self, other: Self) -> bool {
        (self.frame == other.frame || self.fits(other.frame)) && self.bits_in(other.frame) & !other.bits == 0
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> bool {
        (self.frame == other.frame || other.fits(self.frame)) && self.bits == other.bits_in(self.frame)
    }

    /// Compares as the sorted lists would, if the frames agree.
    pub(super) fn compare_in_frame(self, other: Self) -> Option<Ordering> {
        let differing = self.bits ^ other.bits;
        if self.frame != other.frame || differing == 0 {
            return (self.frame == other.frame).then_some(Ordering::Equal);
        }
        // The set with the first member that differs is the lesser, unless the other has ended before it.
        let first = differing.trailing_zeros();
        let is_less = if self.bits >> first & 1 == 1 { other.bits >> first != 0 } else { self.bits >> first == 0 };
        Some(if is_less { Ordering::Less } else { Ordering::Greater })
    }
}

impl From<SmallSet> for Value {
    #[inline(always)]
    fn from(SmallSet { frame, bits }: SmallSet) -> Self {
        if frame == CHESSBOARD { Self::Chessboard(bits) } else { Self::Mask((frame as u64) << MASK_BITS | bits) }
    }
}

impl Value {
    /// The set, if it is held as a mask.
    #[inline(always)]
    pub fn as_mask(&self) -> Option<SmallSet> {
        match *self {
            Self::Chessboard(bits) => Some(SmallSet { frame: CHESSBOARD, bits }),
            Self::Mask(word) => {
                Some(SmallSet { frame: (word >> MASK_BITS) as usize, bits: word & ((1 << MASK_BITS) - 1) })
            }
            _ => None,
        }
    }
}
