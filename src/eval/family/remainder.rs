//! A collection without its first members.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::{Family, Visit, as_family, family, family_of, is_endless, stays_lazy};
use crate::eval::collect::{check_size, push};
use crate::eval::convert::FromValue;
use crate::eval::{Flow, Machine, Result};
use crate::model::{Range, Value};

/// A list, unless the collection stays lazy.
pub fn without_first(machine: &mut Machine, items: &Value, skipped: BigUint) -> Result<Value> {
    if let Some(length) = items.length() {
        return Ok(items.part(usize::try_from(skipped).map_or(length, |start| start.min(length))..length, false));
    }
    match items {
        _ if !stays_lazy(items) => listed_from(machine, items, &skipped),
        Value::Range(range) => {
            let start = (&range.start + BigInt::from(skipped)).min(range.stop());
            Ok(Value::Range(Arc::new(Range { start, end: range.end.clone(), inclusive: range.inclusive })))
        }
        _ => Ok(family(match family_of::<Remainder>(items) {
            Some(earlier) => Remainder { whole: earlier.whole.clone(), skipped: &earlier.skipped + skipped },
            None => Remainder { whole: items.clone(), skipped },
        })),
    }
}

fn listed_from(machine: &mut Machine, items: &Value, start: &BigUint) -> Result<Value> {
    let left = members_after(machine, items, start)?;
    let mut members = Vec::with_capacity(check_size(machine, &left.into())?);
    machine.each_from(items, start, &mut |_, member| push(&mut members, member).map(|()| Flow::Next))?;
    Ok(members.into())
}

fn members_after(machine: &mut Machine, items: &Value, skipped: &BigUint) -> Result<BigUint> {
    let count = machine.count(items).and_then(|count| BigUint::from_value(machine, count))?;
    Ok(if count > *skipped { count - skipped } else { BigUint::ZERO })
}

struct Remainder {
    /// A family.
    whole: Value,
    skipped: BigUint,
}

impl Family for Remainder {
    fn recipe(&self) -> Value {
        Value::tuple(["drop".into(), self.whole.clone(), self.skipped.clone().into()])
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        machine.each_from(&self.whole, &self.skipped, visit)
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        members_after(machine, &self.whole, &self.skipped)
    }

    fn is_indexed(&self) -> bool {
        as_family(&self.whole).is_some_and(Family::is_indexed)
    }

    fn is_endless(&self) -> bool {
        is_endless(&self.whole)
    }

    fn walk_from(&self, machine: &mut Machine, start: &BigUint, visit: &mut Visit<'_>) -> Result<Flow> {
        machine.each_from(&self.whole, &(&self.skipped + start), visit)
    }
}
