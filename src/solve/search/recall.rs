//! One search's use of a table: from positions to keys, and from scores to the numbers of an entry.

use std::sync::Arc;

use super::heaps::Heap;
use super::table::{Entry, UNKNOWN};
use super::{Goal, LazyJudged, LazyRules, Mover, Table};
use crate::budget::{Budget, lock};
use crate::model::short::{Dyadic, ShortGame};
use crate::model::{Side, Value};
use crate::solve::rules::Packer;

/// Integers below this size are stored as themselves, doubled. An odd number names another score.
const SMALL_SCORE: u64 = 1 << 30;

/// Marks the entry of a short game that is a small number.
const IS_A_NUMBER: i32 = -1;

pub struct Recall {
    table: Arc<Table>,
    is_shared: bool,
    /// Its bytes are the latest key.
    packer: Packer,
}

impl Recall {
    pub fn new(table: Arc<Table>) -> Self {
        Self { table, is_shared: true, packer: Packer::default() }
    }

    #[inline]
    fn make_key(&mut self, position: &Value, budget: &Budget) {
        self.packer.bytes.clear();
        self.packer.pack(position, &mut |whole: &Value| self.table.number_of(whole, budget));
    }

    /// The entry of a position that stands for itself.
    pub fn get(&mut self, position: &Value, budget: &Budget) -> Option<Entry> {
        self.make_key(position, budget);
        self.table.get(&self.packer.bytes)
    }

    pub fn put(&mut self, position: &Value, entry: Entry, work: u64, budget: &Budget) {
        self.make_key(position, budget);
        self.table.put(&self.packer.bytes, entry, work, budget);
    }

    /// Call this before making a key to write under. What rests on a time limit, a witness or a file stays with this
    /// search.
    #[inline]
    pub(super) fn leave_if_unreliable<R: LazyRules>(&mut self, rules: &R, runner: &R::Runner) {
        if self.is_shared && !rules.may_share(runner) {
            *self = Self { is_shared: false, ..Self::new(Arc::default()) };
        }
    }

    #[inline]
    pub(super) fn grundy_value<R: LazyRules>(
        &mut self,
        rules: &R,
        runner: &mut R::Runner,
        part: &Value,
    ) -> Result<Option<u32>, R::Error> {
        let representative = rules.representative(runner, part)?;
        let part = representative.as_ref().unwrap_or(part);
        Ok(match Heap::of(part) {
            Some(heap) => self.table.heaps.get(heap),
            None => self.get(part, R::budget(runner)).map(|[value, _]| value.cast_unsigned()),
        })
    }

    pub(super) fn keep_grundy_value<R: LazyRules>(
        &mut self,
        rules: &R,
        runner: &mut R::Runner,
        part: &Value,
        value: u32,
        work: u64,
    ) -> Result<(), R::Error> {
        let representative = rules.representative(runner, part)?;
        let part = representative.as_ref().unwrap_or(part);
        self.leave_if_unreliable(rules, runner);
        match Heap::of(part) {
            Some(heap) => self.table.put_heap(heap, value),
            None => self.put(part, [value.cast_signed(), UNKNOWN], work, R::budget(runner)),
        }
        Ok(())
    }

    /// The value of a part of a partizan game. Its entry is a small number, or the two halves of the number under which
    /// the table keeps the value whole.
    #[inline]
    pub(super) fn short_game(&mut self, key: &Value, budget: &Budget) -> Option<ShortGame> {
        match self.get(key, budget)? {
            [small, IS_A_NUMBER] => Some(Dyadic::from_small(small).into()),
            [low, high] => {
                self.table.short_game(u64::from(high.cast_unsigned()) << 31 | u64::from(low.cast_unsigned()))
            }
        }
    }

    pub(super) fn keep_short_game(&mut self, key: &Value, value: &ShortGame, work: u64, budget: &Budget) {
        let entry = match value.as_number().and_then(Dyadic::to_small) {
            Some(small) if small.unsigned_abs() < SMALL_SCORE => [small as i32, IS_A_NUMBER],
            _ => {
                let number = self.table.number_of(&value.clone().into(), budget);
                [number as i32 & i32::MAX, (number >> 31) as i32]
            }
        };
        self.put(key, entry, work, budget);
    }

    /// A bound that settles the goal at a position, where `alternating` is to move if turns alternate.
    #[inline]
    pub(super) fn bound<R: LazyJudged>(
        &mut self,
        rules: &R,
        runner: &mut R::Runner,
        (position, alternating): (&Value, Side),
        goal: &Goal,
    ) -> Result<Option<Value>, R::Error> {
        let representative = rules.representative(runner, position)?;
        self.make_key(representative.as_ref().unwrap_or(position), R::budget(runner));
        let is_negated = self.add_mover(rules.mover(), alternating);
        let Some(entry) = self.table.get(&self.packer.bytes) else { return Ok(None) };
        // The lower bound can show that side one succeeds, and the upper bound that side two does.
        for (side, code) in Side::BOTH.into_iter().zip(if is_negated { negated(entry) } else { entry }) {
            if code != UNKNOWN {
                let bound = self.decoded(code);
                if goal.favours(&bound) == side {
                    return Ok(Some(bound));
                }
                bound.discard();
            }
        }
        Ok(None)
    }

    /// Records a bound that `holder` can make sure of, or an exact score if there is no holder.
    pub(super) fn keep_bound<R: LazyJudged>(
        &mut self,
        rules: &R,
        runner: &mut R::Runner,
        (position, mover): (&Value, Side),
        (bound, holder): (&Value, Option<Side>),
        work: u64,
    ) -> Result<(), R::Error> {
        let representative = rules.representative(runner, position)?;
        self.leave_if_unreliable(rules, runner);
        self.make_key(representative.as_ref().unwrap_or(position), R::budget(runner));
        let (is_negated, code) = (self.add_mover(rules.mover(), mover), self.encoded(bound));
        let entry = Side::BOTH.map(|side| if holder == Some(!side) { UNKNOWN } else { code });
        self.table.put(&self.packer.bytes, if is_negated { negated(entry) } else { entry }, work, R::budget(runner));
        Ok(())
    }

    /// Completes the key, and returns whether the entry has the opposite scores.
    #[inline]
    fn add_mover(&mut self, role: Mover, mover: Side) -> bool {
        if role == Mover::Matters {
            self.packer.bytes.push(mover as u8);
        }
        role == Mover::Negates && mover == Side::Two
    }

    #[inline]
    fn encoded(&self, score: &Value) -> i32 {
        match score {
            Value::Int(small) if small.unsigned_abs() < SMALL_SCORE => 2 * *small as i32,
            _ => i32::try_from(2 * lock(&self.table.scores).number(score) + 1).unwrap_or(UNKNOWN),
        }
    }

    #[inline]
    fn decoded(&self, code: i32) -> Value {
        if code % 2 == 0 {
            Value::Int((code / 2).into())
        } else {
            lock(&self.table.scores).get(code as u64 / 2).clone()
        }
    }
}

/// Only games without scores are negated, so both numbers are small or [`UNKNOWN`], which stays as it is.
#[inline]
fn negated([low, high]: Entry) -> Entry {
    [high.wrapping_neg(), low.wrapping_neg()]
}
