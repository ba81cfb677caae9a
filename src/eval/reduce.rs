//! Reducing the members of a collection to one value, a member at a time.

use std::cmp::Ordering;
use std::mem::take;

use super::collect::push;
use super::convert::expected;
use super::ops::{self, Operator};
use super::{Error, Machine, Result};
use crate::model::Value;
use crate::model::polynomial::Polynomial;
use crate::model::short::ShortGame;

/// A sum or a product.
pub struct Total {
    operator: Operator,
    so_far: Option<Value>,
}

impl Total {
    pub fn new(operator: Operator) -> Self {
        Self { operator, so_far: None }
    }

    #[inline]
    pub fn add(&mut self, machine: &mut Machine, member: Value) -> Result<()> {
        if let (Operator::Add, Some(Value::Int(total)), Value::Int(term)) = (self.operator, &mut self.so_far, &member)
            && let Some(sum) = total.checked_add(*term)
        {
            *total = sum;
            member.discard();
            return Ok(());
        }
        self.combine(machine, member)
    }

    fn combine(&mut self, machine: &mut Machine, member: Value) -> Result<()> {
        let operator = self.operator;
        self.so_far = Some(match take(&mut self.so_far) {
            Some(total) => ops::binary_of_owned(machine, operator, total, member)?,
            // A lone member must be something that could have been combined.
            None if member.is_number() || member.downcast::<Polynomial>().is_some() => member,
            None if member.downcast::<ShortGame>().is_some() => member,
            None if operator == Operator::Add && ops::binary(machine, operator, &member, &member).is_ok() => member,
            None => return Err(expected("numbers", &member)),
        });
        Ok(())
    }

    pub fn finish(self) -> Value {
        self.so_far.unwrap_or(Value::Int((self.operator == Operator::Multiply).into()))
    }
}

/// The first member with the least key, or with the greatest.
pub struct Extreme {
    wanted: Ordering,
    key_and_member: Option<(Value, Value)>,
    /// The keys that were confused with the best so far, as short games can be. A later key may yet beat them.
    rivals: Vec<Value>,
}

impl Extreme {
    pub fn new(wanted: Ordering) -> Self {
        Self { wanted, key_and_member: None, rivals: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, machine: &mut Machine, key: Value, member: Value) -> Result<()> {
        let key = machine.data(key)?;
        match self.key_and_member.as_ref().map_or(Ok(Some(self.wanted)), |(best, _)| ops::order(&key, best))? {
            Some(order) if order == self.wanted => self.key_and_member = Some((key, member)),
            Some(_) => {}
            None => push(&mut self.rivals, key)?,
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Value> {
        let which = if self.wanted.is_lt() { "least" } else { "greatest" };
        if let Some((best, _)) = &self.key_and_member {
            for rival in &self.rivals {
                if ops::order(rival, best)?.is_none() {
                    let [best, rival] = [best, rival].map(Value::brief);
                    return Err(Error::new(format!(
                        "no member is the {which}, because {best} is confused with {rival}"
                    )));
                }
            }
        }
        let member = self.key_and_member.map(|(_, member)| member);
        member.ok_or_else(|| Error::new(format!("an empty collection has no {which} member")))
    }
}
