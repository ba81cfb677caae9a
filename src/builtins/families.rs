//! The general families.

use crate::eval::collect::{check_length, check_size, to_set};
use crate::eval::convert::{Collection, Data};
use crate::eval::family::{self, indexed};
use crate::eval::native::{Natives, natives};
use crate::eval::{Function, Machine, Result};
use crate::model::{Seq, Value};

pub fn register(table: &mut Natives) {
    natives!(table, subsets, multisets, tuples, cartesian, permutations, integer_partitions, compositions, iterate);
}

fn pool(machine: &mut Machine, Collection(items): Collection) -> Result<Seq> {
    let members = to_set(machine, items)?;
    machine.items(&members)
}

fn subsets(machine: &mut Machine, items: Collection, size: Option<usize>) -> Result<Value> {
    Ok(indexed::subsets(pool(machine, items)?, size))
}

fn multisets(machine: &mut Machine, items: Collection, size: usize) -> Result<Value> {
    let pool = pool(machine, items)?;
    Ok(indexed::multisets(pool, check_size(machine, &size.into())?))
}

fn tuples(machine: &mut Machine, items: Collection, size: usize) -> Result<Value> {
    Ok(indexed::product(vec![pool(machine, items)?; check_size(machine, &size.into())?]))
}

fn cartesian(machine: &mut Machine, factors: Vec<Collection>) -> Result<Value> {
    Ok(indexed::product(factors.into_iter().map(|items| pool(machine, items)).collect::<Result<_>>()?))
}

fn permutations(_: &mut Machine, items: Vec<Data>) -> Result<Value> {
    Ok(indexed::orderings(items.into_iter().map(|item| item.0).collect()))
}

fn integer_partitions(_: &mut Machine, total: usize) -> Result<Value> {
    check_length(total).map(|()| family::integer_partitions(total))
}

fn compositions(_: &mut Machine, total: usize) -> Result<Value> {
    check_length(total).map(|()| family::compositions(total))
}

fn iterate(_: &mut Machine, start: Value, step: Function) -> Result<Value> {
    Ok(family::iterated(start, step))
}
