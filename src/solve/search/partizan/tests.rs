//! Values and winners of seeded random games of parts, against plain search of the whole positions.

use std::sync::Arc;

use fastrand::Rng;
use hashbrown::HashMap;

use super::{Summand, Sums, ValueSearch};
use crate::budget::{Budget, Stop};
use crate::model::short::{Calculator, ShortGame};
use crate::model::{Side, Value};
use crate::solve::rules::Halt;
use crate::solve::search::{LazyRules, Table, Visit};
use crate::solve::testing::seeds;

/// For each part and each side, the lists of parts that it can become.
type Options = Vec<[Vec<Vec<usize>>; 2]>;

struct OneSide<'a>(&'a Options, Side);

#[derive(Debug, PartialEq)]
enum Failure {
    Cycle(Vec<Value>),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl LazyRules for OneSide<'_> {
    type Runner = Budget;
    type Error = Failure;

    fn budget(budget: &Budget) -> &Budget {
        budget
    }

    fn each_move(
        &self,
        budget: &mut Budget,
        part: &Value,
        mut visit: impl Visit<Self>,
    ) -> Result<Option<Value>, Failure> {
        for option in &self.0[part.as_int().unwrap() as usize][self.1] {
            if visit(budget, Value::list(option.iter().copied()))?.is_break() {
                break;
            }
        }
        Ok(None)
    }

    fn each_member(&self, _: &mut Budget, _: &Value, _: &Value, _: impl Visit<Self>) -> Result<(), Failure> {
        unreachable!("these rules give no family")
    }

    fn representative(&self, _: &mut Budget, _: &Value) -> Result<Option<Value>, Failure> {
        Ok(None)
    }

    fn may_share(&self, _: &Budget) -> bool {
        true
    }

    fn stop_of(_: &Failure) -> Option<Stop> {
        None
    }

    fn halted(&self, halt: Halt) -> Failure {
        match halt {
            Halt::Cycle(parts) => Failure::Cycle(parts),
            Halt::Stopped { stop, .. } => stop.into(),
        }
    }
}

/// A move leaves one smaller part, or two whose sizes add up to less.
fn random_options(rng: &mut Rng, parts: usize) -> Options {
    let mut options_of = |part: usize| -> Vec<Vec<usize>> {
        let count = rng.usize(..=part.min(3));
        let option = |_| {
            let rest = rng.usize(part.saturating_sub(4)..part);
            let cut = rng.usize(..=rest);
            if rng.bool() { vec![rest] } else { vec![cut, rest - cut] }
        };
        (0..count).map(option).collect()
    };
    (0..parts).map(|part| [options_of(part), options_of(part)]).collect()
}

fn search(options: &Options, table: Table) -> ValueSearch<OneSide<'_>> {
    ValueSearch::new(Side::BOTH.map(|side| OneSide(options, side)), true, Arc::new(table))
}

/// Sorted parts, each with whether it is negated.
type Whole = Vec<(usize, bool)>;

fn next_positions(options: &Options, whole: &Whole, mover: Side) -> Vec<Whole> {
    let mut positions = Vec::new();
    for (place, &(part, is_negated)) in whole.iter().enumerate() {
        for option in &options[part][if is_negated { !mover } else { mover }] {
            let mut next = whole.clone();
            next.splice(place..=place, option.iter().filter(|&&part| part > 0).map(|&part| (part, is_negated)));
            next.sort_unstable();
            positions.push(next);
        }
    }
    positions
}

fn wins(options: &Options, whole: &Whole, mover: Side, known: &mut HashMap<(Whole, Side), bool>) -> bool {
    if let Some(&wins) = known.get(&(whole.clone(), mover)) {
        return wins;
    }
    let wins = next_positions(options, whole, mover).iter().any(|next| !wins(options, next, !mover, known));
    known.insert((whole.clone(), mover), wins);
    wins
}

/// It never adds two values.
fn value_of_the_whole(options: &Options, whole: &Whole, known: &mut HashMap<Whole, ShortGame>) -> ShortGame {
    if let Some(value) = known.get(whole) {
        return value.clone();
    }
    let [left, right]: [Vec<ShortGame>; 2] = Side::BOTH.map(|side| {
        next_positions(options, whole, side).iter().map(|next| value_of_the_whole(options, next, known)).collect()
    });
    let value = Calculator::lend(|calculator| calculator.simplify([&left, &right]));
    known.insert(whole.clone(), value.clone());
    value
}

#[test]
fn values_by_parts_are_those_of_the_whole() {
    for mut rng in seeds(300) {
        let (options, parts) = (random_options(&mut rng, 12), [rng.usize(..12), rng.usize(..6)]);
        let wanted = value_of_the_whole(&options, &parts.map(|part| (part, false)).into(), &mut HashMap::new());
        for table in [Table::default(), Table::of_at_most(1)] {
            let value = search(&options, table).value(&mut Budget::default(), &Value::list(parts)).unwrap();
            assert!(value == wanted, "{value} is not {wanted}");
        }
    }
}

#[test]
fn winners_are_those_of_plain_search_however_the_rounds_fall() {
    for mut rng in seeds(600) {
        let options = random_options(&mut rng, 11);
        let whole: Whole = (0..rng.usize(1..=3)).map(|_| (rng.usize(..11), rng.bool())).collect();
        let given: Vec<usize> = (0..rng.usize(..=2)).map(|_| rng.usize(..8)).collect();
        let summands = [false, true].map(|is_negated| {
            let mut summand = Summand::new(search(&options, Table::default()), is_negated);
            summand.starts.push(Value::list(whole.iter().filter(|part| part.1 == is_negated).map(|part| part.0)));
            summand
        });
        let values = given.iter().map(|&part| value_of_the_whole(&options, &vec![(part, false)], &mut HashMap::new()));
        let sums = Sums::new(summands.into(), values.collect(), Arc::default());
        let whole = whole.iter().copied().chain(given.iter().map(|&part| (part, false))).collect();
        for first in Side::BOTH {
            let winner = sums.winner_from(&mut Budget::default(), first, rng.u64(1..40)).unwrap();
            assert_eq!(winner == first, wins(&options, &whole, first, &mut HashMap::new()));
        }
    }
}

#[test]
fn a_cycle_is_shown_even_if_one_side_makes_all_its_moves() {
    let options: Options = [[vec![vec![1]], vec![]], [vec![vec![2]], vec![]], [vec![vec![1]], vec![]]].into();
    let cycle = || Failure::Cycle([1, 2, 1].map(Value::Int).into());
    let start = Value::list([0_i64]);
    assert_eq!(search(&options, Table::default()).value(&mut Budget::default(), &start).err(), Some(cycle()));
    let mut summand = Summand::new(search(&options, Table::default()), false);
    summand.starts.push(start);
    let sums = Sums::new(vec![summand], Vec::new(), Arc::default());
    assert_eq!(sums.winner(&mut Budget::default(), Side::One), Err(cycle()));
}
