//! One kind of summand in the search for a winner, and what is cheap to find out about its parts.

use std::ops::ControlFlow;

use super::ValueSearch;
use crate::model::short::{Calculator, ShortGame};
use crate::model::{Side, Value};
use crate::solve::search::LazyRules;

/// A side's moves are counted up to this number.
const MANY_MOVES: u16 = 256;
/// The counts have room for so many parts at first, and for at most so many.
const SLOTS: [usize; 2] = [1 << 6, 1 << 19];

/// Rules, and the positions that are played by them.
pub struct Summand<R> {
    pub(super) search: ValueSearch<R>,
    /// Whether Left makes the moves of Right, and the other way round.
    is_negated: bool,
    pub starts: Vec<Value>,
    /// The latest counts, by the hash of a key. They only guide the search, so two keys with one hash do no harm.
    mobilities: Vec<(u32, [u16; 2])>,
    /// The parts that were counted since that list last grew.
    counted: usize,
}

impl<R: LazyRules> Summand<R> {
    pub fn new(search: ValueSearch<R>, is_negated: bool) -> Self {
        Self { search, is_negated, starts: Vec::new(), mobilities: vec![Default::default(); SLOTS[0]], counted: 0 }
    }

    pub(super) fn rules_of(&self, side: Side) -> &R {
        &self.search.sides[if self.is_negated { !side } else { side }]
    }

    pub(super) fn with_its_sign(&self, calculator: &mut Calculator, value: ShortGame) -> ShortGame {
        if self.is_negated { calculator.negative(&value) } else { value }
    }

    /// How many moves each side has in a part, and how many moves were made to find that out.
    pub(super) fn mobility(
        &mut self,
        runner: &mut R::Runner,
        part: &Value,
        key: &Value,
    ) -> Result<([u16; 2], u64), R::Error> {
        if self.counted > self.mobilities.len() && self.mobilities.len() < SLOTS[1] {
            self.mobilities.extend_from_within(..);
            self.counted = 0;
        }
        let hash = key.hash_code();
        let (slot, mark) = (hash as usize & (self.mobilities.len() - 1), (hash >> 32) as u32 | 1);
        if self.mobilities[slot].0 == mark {
            return Ok((self.mobilities[slot].1, 0));
        }
        let mut counts = [0; 2];
        for side in Side::BOTH {
            self.rules_of(side).every_move(runner, part, |_: &mut R::Runner, _| {
                counts[side] += 1;
                Ok(if counts[side] < MANY_MOVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            })?;
        }
        self.counted += 1;
        self.mobilities[slot] = (mark, counts);
        Ok((counts, u64::from(counts[0] + counts[1])))
    }
}
