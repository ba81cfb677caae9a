//! Who wins a sum of partizan games, by alpha-beta search on positions in which the small parts have their values.
//!
//! A part is small if it has few moves, and its value is found in a few steps. Some sums are far easier by their
//! values than by any search of the whole, and others the reverse. So the two take turns, with an allowance that grows
//! from round to round. Each keeps its results in a table, and loses little when it is broken off.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;

use super::moves::Moves;
use super::position::{OpenPart, Position};
use super::{Summand, copies_of};
use crate::budget::{Budget, Stop, before_growth};
use crate::model::short::{Calculator, ShortGame};
use crate::model::{Side, Value};
use crate::solve::rules::Halt;
use crate::solve::search::parts::each_part;
use crate::solve::search::{AlphaBeta, Goal, LazyJudged, LazyRules, Mover, Table, Visit};

/// The steps for the values of the starting parts in the first round, and the factor for each later one.
const FIRST_ALLOWANCE: u64 = 1 << 13;
const GROWTH: u64 = 4;
/// With one large part the search is usually far ahead, and its steps are the quicker ones.
const SHARE_WITH_ONE_PART: u64 = 32;
/// The search earns one step for the values of small parts by so many of its own.
const PRICE_OF_A_STEP: u64 = 2;
/// A part with at most so many moves, of both sides together, gets so many steps for its value.
const FEW_MOVES: u16 = 16;
const STEPS_FOR_A_PART: u64 = 1 << 11;
/// Those for the sum of two values.
pub(super) const STEPS_FOR_A_SUM: u64 = 1 << 7;
/// A part with more copies than this is valued, whatever that costs.
const MANY_COPIES: i64 = 64;
/// In the order of the moves, each move that is left counts as 1 for its side. These are the weights of a unit of
/// value, and of the work that each move of either side will make.
const WORTH_OF_A_UNIT: f32 = 2.0;
const COST_OF_A_MOVE: f32 = 0.2;

pub struct Sums<R> {
    summands: RefCell<Vec<Summand<R>>>,
    /// The summands whose values are given.
    values: Vec<ShortGame>,
    table: Arc<Table>,
    /// What is left of the search's steps in this round.
    allowance: Cell<u64>,
    /// The steps of the search that have not yet paid for values.
    credit: Cell<u64>,
}

/// Why a round has ended early.
pub enum Break<E> {
    AllowanceSpent,
    Failed(E),
}

impl<E: From<Stop>> From<Stop> for Break<E> {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}

impl<R: LazyRules> Sums<R> {
    pub fn new(summands: Vec<Summand<R>>, values: Vec<ShortGame>, table: Arc<Table>) -> Self {
        Self { summands: RefCell::new(summands), values, table, allowance: Cell::new(0), credit: Cell::new(0) }
    }

    pub fn winner(&self, runner: &mut R::Runner, first: Side) -> Result<Side, R::Error> {
        self.winner_from(runner, first, FIRST_ALLOWANCE)
    }

    pub(super) fn winner_from(&self, runner: &mut R::Runner, first: Side, mut steps: u64) -> Result<Side, R::Error> {
        loop {
            let start = self.start(runner, first, steps)?;
            if let Some(wins) = Calculator::lend(|calculator| start.verdict(calculator)) {
                return Ok(if wins { first } else { !first });
            }
            self.allowance.set(steps.saturating_mul(self.share_of_the_search(&start)));
            let goal = Goal::winning(Side::One);
            match AlphaBeta::new(self, self.table.clone()).bound(runner, &Value::object(start), first, goal.clone()) {
                Ok(bound) => return Ok(goal.favours(&bound)),
                Err(Break::Failed(error)) => return Err(error),
                Err(Break::AllowanceSpent) => steps = steps.saturating_mul(GROWTH),
            }
        }
    }

    /// How many steps the search gets for each that goes into the values of the starting parts.
    fn share_of_the_search(&self, start: &Position) -> u64 {
        match &start.parts[..] {
            // The value of a lone part that never splits needs every position that the search could come to.
            [lone] if !start.is_a_sum() && !self.splits(lone.summand) => u64::MAX,
            [_] => SHARE_WITH_ONE_PART,
            // The positions of several parts multiply in the search, and only add up for their values.
            _ => 1,
        }
    }

    pub(super) fn splits(&self, summand: usize) -> bool {
        self.summands.borrow()[summand].search.splits
    }

    /// The start, with the values that about so many steps find.
    fn start(&self, runner: &mut R::Runner, first: Side, steps: u64) -> Result<Position, R::Error> {
        let mut parts = Vec::new();
        for (index, Summand { search, starts, .. }) in self.summands.borrow().iter().enumerate() {
            for start in starts {
                each_part(start, search.splits, |part, copies| {
                    parts.push((index, part.clone(), copies.clone()));
                    Ok::<_, R::Error>(())
                })?;
            }
        }
        let (mut start, share) = (Position::zero(first), steps / (parts.len() + self.values.len()).max(1) as u64);
        for (index, part, copies) in &parts {
            self.value_within(runner, *index, part, share)?;
            self.add_part(runner, &mut start, (*index, part, copies))?;
        }
        // The values are added up afresh, since this round may afford sums that a move could not.
        for value in std::mem::take(&mut start.values).into_iter().chain(self.values.iter().cloned()) {
            start.add(value, share);
        }
        start.parts.sort_by(|a, b| (a.summand, &a.key).cmp(&(b.summand, &b.key)));
        Ok(start)
    }

    /// The value of a summand's part with its sign, if so many steps find it.
    fn value_within(
        &self,
        runner: &mut R::Runner,
        summand: usize,
        part: &Value,
        steps: u64,
    ) -> Result<Option<ShortGame>, R::Error> {
        let summand = &mut self.summands.borrow_mut()[summand];
        Calculator::lend(|calculator| {
            let before = calculator.steps();
            let value = summand.search.value_within(runner, calculator, part, steps)?;
            self.credit.set(self.credit.get().saturating_sub(PRICE_OF_A_STEP * (calculator.steps() - before)));
            Ok(value.map(|value| summand.with_its_sign(calculator, value)))
        })
    }

    /// Adds the copies of a summand's part to a position, as their value if that is known.
    pub(super) fn add_part(
        &self,
        runner: &mut R::Runner,
        position: &mut Position,
        (index, part, copies): (usize, &Value, &Value),
    ) -> Result<(), R::Error> {
        let Some(few_copies) = copies.as_int().filter(|&copies| copies <= MANY_COPIES) else {
            let value = self.value_within(runner, index, part, u64::MAX)?.expect("the steps cannot run out");
            position.add(Calculator::lend(|calculator| copies_of(calculator, value, copies)), STEPS_FOR_A_SUM);
            return Ok(());
        };
        let summand = &mut self.summands.borrow_mut()[index];
        let key = summand.search.key(runner, part)?;
        if let Some(value) = summand.search.recall.short_game(&key, R::budget(runner)) {
            let value = Calculator::lend(|calculator| summand.with_its_sign(calculator, value));
            (0..few_copies).for_each(|_| position.add(value.clone(), STEPS_FOR_A_SUM));
        } else {
            let open = OpenPart { summand: index, part: part.clone(), key };
            position.parts.extend(std::iter::repeat_n(open, few_copies as usize));
        }
        Ok(())
    }

    /// The same position with the values of its small parts. A part that stands alone is quicker to search.
    fn with_small_values(&self, runner: &mut R::Runner, position: &Position) -> Result<Position, R::Error> {
        if !position.is_a_sum() {
            return Ok(position.clone());
        }
        let mut valued = position.clone();
        for open in std::mem::take(&mut valued.parts) {
            let [left, right] = self.mobility(runner, &open)?;
            let is_worth_a_try = left + right <= FEW_MOVES && self.credit.get() >= STEPS_FOR_A_PART;
            if is_worth_a_try
                && let Some(value) = self.value_within(runner, open.summand, &open.part, STEPS_FOR_A_PART)?
            {
                valued.add(value, STEPS_FOR_A_SUM);
            } else {
                valued.parts.push(open);
            }
        }
        Ok(valued)
    }

    fn mobility(&self, runner: &mut R::Runner, open: &OpenPart) -> Result<[u16; 2], R::Error> {
        let (counts, steps) = self.summands.borrow_mut()[open.summand].mobility(runner, &open.part, &open.key)?;
        self.spend(steps);
        Ok(counts)
    }

    /// Counts steps of the search, and returns whether the round goes on.
    pub(super) fn spend(&self, steps: u64) -> bool {
        self.credit.set(self.credit.get() + steps);
        self.allowance.set(self.allowance.get().saturating_sub(steps));
        self.allowance.get() > 0
    }

    /// What the mover can turn an open part into. The list is cut short only if the round is over.
    pub(super) fn options_of(
        &self,
        runner: &mut R::Runner,
        open: &OpenPart,
        mover: Side,
    ) -> Result<Vec<Value>, R::Error> {
        let (summand, mut options) = (&self.summands.borrow()[open.summand], Vec::new());
        summand.rules_of(mover).every_move(runner, &open.part, |_: &mut R::Runner, option| {
            before_growth(options.len(), options.capacity(), size_of::<Value>());
            options.push(option);
            Ok(if self.spend(1) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(options)
    }
}

fn position_of(value: &Value) -> &Position {
    value.downcast().expect("the search has no other positions")
}

impl<R: LazyRules> LazyRules for Sums<R> {
    type Runner = R::Runner;
    type Error = Break<R::Error>;

    fn budget(runner: &R::Runner) -> &Budget {
        R::budget(runner)
    }

    fn each_move(
        &self,
        runner: &mut R::Runner,
        position: &Value,
        visit: impl Visit<Self>,
    ) -> Result<Option<Value>, Self::Error> {
        let from = self.with_small_values(runner, position_of(position)).map_err(Break::Failed)?;
        Moves { sums: self, from, visit }.visit_all(runner).map(|()| None)
    }

    fn each_member(&self, _: &mut R::Runner, _: &Value, _: &Value, _: impl Visit<Self>) -> Result<(), Self::Error> {
        unreachable!("`each_move` leaves no family unread")
    }

    fn representative(&self, _: &mut R::Runner, position: &Value) -> Result<Option<Value>, Self::Error> {
        Ok(Some(position_of(position).key()))
    }

    fn may_share(&self, runner: &R::Runner) -> bool {
        self.summands.borrow().iter().all(|summand| summand.rules_of(Side::One).may_share(runner))
    }

    fn stop_of(error: &Self::Error) -> Option<Stop> {
        if let Break::Failed(error) = error { R::stop_of(error) } else { None }
    }

    fn halted(&self, halt: Halt) -> Self::Error {
        match (self.summands.borrow().first(), halt) {
            (Some(summand), halt) => Break::Failed(summand.rules_of(Side::One).halted(halt)),
            (None, Halt::Stopped { stop, .. }) => stop.into(),
            (None, Halt::Cycle(_)) => unreachable!("a value has no cycle"),
        }
    }
}

impl<R: LazyRules> LazyJudged for Sums<R> {
    fn mover(&self) -> Mover {
        Mover::IsFixed
    }

    fn turn(&self, _: &mut R::Runner, position: &Value, _: Side) -> Result<Side, Self::Error> {
        Ok(position_of(position).mover)
    }

    fn score(&self, _: &mut R::Runner, _: &Value, to_move: Side) -> Result<Value, Self::Error> {
        Ok(Value::Int([-1, 1][to_move]))
    }

    /// The last move wins, so a side does well to keep more moves than the other.
    fn promise(&self, runner: &mut R::Runner, next: &Value) -> Result<Option<f32>, Self::Error> {
        let next = position_of(next);
        if next.is_zero() {
            return Ok(Some(f32::INFINITY));
        }
        let mut promise = WORTH_OF_A_UNIT * next.mean().seen_by(!next.mover).approximate() as f32;
        for open in &next.parts {
            let moves = self.mobility(runner, open).map_err(Break::Failed)?.map(f32::from);
            promise += moves[!next.mover] - moves[next.mover] - COST_OF_A_MOVE * (moves[0] + moves[1]);
        }
        Ok(Some(promise))
    }
}
