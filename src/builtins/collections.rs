//! Functions that make one collection from another.

use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::budget::{before_growth, make_room, sort_by};
use crate::eval::collect::{check_size, push, to_multiset, to_set};
use crate::eval::convert::{Collection, Data, FromValue, expected};
use crate::eval::family::{Family, Visit, as_family, family, is_endless, stays_lazy, without_first};
use crate::eval::native::{Natives, natives};
use crate::eval::ops::{self, Operator};
use crate::eval::{Error, Flow, Function, Machine, Result};
use crate::model::{Digraph, Keys, Seq, Value};

pub fn register(table: &mut Natives) {
    natives!(
        table, list, tuple, set, multiset, sorted, reverse, take, map, filter, zip, enumerate, flatten, tally, replace,
        get
    );
    natives!(table, drop, group_by, transpose);
}

fn list(_: &mut Machine, items: Seq) -> Result<Value> {
    Ok(Value::List(items))
}

fn tuple(_: &mut Machine, items: Seq) -> Result<Value> {
    Ok(Value::tuple_of(items))
}

fn set(machine: &mut Machine, Collection(items): Collection) -> Result<Value> {
    to_set(machine, items)
}

fn multiset(machine: &mut Machine, Collection(items): Collection) -> Result<Value> {
    to_multiset(machine, items)
}

fn tally(machine: &mut Machine, items: Collection) -> Result<Value> {
    Ok(multiset(machine, items)?.seq().cloned().map(Value::Map).into())
}

fn sorted(machine: &mut Machine, items: Seq, by: Option<Function>) -> Result<Value> {
    make_room(items.len(), 2 * size_of::<Value>());
    let Some(by) = by else {
        let mut members = items.to_vec();
        for member in members.iter_mut().filter(|_| !items.is_data()) {
            *member = machine.data(std::mem::take(member))?;
        }
        sort_by(&mut members, Value::cmp);
        return Ok(members.into());
    };
    let key =
        |member: &Value| Ok((machine.call(&by, [member.clone()]).and_then(|key| machine.data(key))?, member.clone()));
    let mut keyed = items.iter().map(key).collect::<Result<Vec<_>>>()?;
    sort_by(&mut keyed, |a, b| a.0.cmp(&b.0));
    Ok(Value::list(keyed.into_iter().map(|(_, member)| member)))
}

fn reverse(machine: &mut Machine, items: Value) -> Result<Value> {
    if let Some(graph) = items.downcast::<Digraph>() {
        return Ok(Value::object(graph.reversed()));
    }
    let reversed = machine.items(&items)?.iter().rev().cloned().collect::<Seq>();
    Ok(match items {
        _ if items.is_tuple() => Value::tuple_of(reversed),
        Value::Str(_) => reversed.iter().filter_map(Value::as_str).collect::<String>().into(),
        _ => Value::List(reversed),
    })
}

fn take(machine: &mut Machine, Collection(items): Collection, count: BigUint) -> Result<Vec<Value>> {
    if let Some(size) = machine.known_count(&items)? {
        check_size(machine, &size.min(count.clone().into()))?;
    } else if is_endless(&items) {
        check_size(machine, &count.clone().into())?;
    }
    machine.leading(&items, count.try_into().unwrap_or(usize::MAX))
}

fn drop(machine: &mut Machine, Collection(items): Collection, count: BigUint) -> Result<Value> {
    without_first(machine, &items, count)
}

fn group_by(machine: &mut Machine, items: Seq, function: Function) -> Result<Value> {
    let mut groups: HashMap<Value, Vec<Value>> = HashMap::new();
    for member in items.iter() {
        let key = machine.call(&function, [member.clone()])?;
        before_growth(groups.len(), groups.capacity(), 8 * size_of::<Value>());
        push(groups.entry(machine.data(key)?).or_default(), member.clone())?;
    }
    Ok(Value::map(groups.into_iter().map(|(key, members)| (key, members.into()))))
}

fn transpose(machine: &mut Machine, rows: Seq) -> Result<Value> {
    let rows = super::matrices::rows_of(machine, &rows)?;
    let column = |place: usize| Value::list(rows.iter().map(|row| row[place].clone()));
    Ok(Value::list((0..rows.first().map_or(0, |row| row.len())).map(column)))
}

enum Change {
    Map(Function),
    Filter(Function),
    Enumerate,
    Flatten,
}

/// A collection seen through a change.
struct Changed(Value, Change);

impl Changed {
    /// Stays lazy if its source is; otherwise becomes a list at once.
    fn finish(self, machine: &mut Machine) -> Result<Value> {
        if stays_lazy(&self.0) {
            return Ok(family(self));
        }
        let mut members = Vec::new();
        self.walk(machine, &mut |_, member| push(&mut members, member).map(|()| Flow::Next))?;
        Ok(members.into())
    }
}

impl Family for Changed {
    fn recipe(&self) -> Value {
        let change = match &self.1 {
            Change::Map(function) => Value::pair("map", function.clone()),
            Change::Filter(test) => Value::pair("filter", test.clone()),
            Change::Enumerate => "enumerate".into(),
            Change::Flatten => "flatten".into(),
        };
        Value::pair(change, self.0.clone())
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        match &self.1 {
            Change::Filter(test) => machine.each(&self.0, |machine, member| {
                if holds(machine, test, member.clone())? { visit(machine, member) } else { Ok(Flow::Next) }
            }),
            Change::Flatten => machine.each(&self.0, |machine, inner| machine.each(&inner, &mut *visit)),
            _ => self.walk_from(machine, &BigUint::ZERO, visit),
        }
    }

    fn is_indexed(&self) -> bool {
        let source_is_indexed = || crate::budget::deeper(|| as_family(&self.0).is_none_or(Family::is_indexed));
        matches!(self.1, Change::Map(_) | Change::Enumerate) && source_is_indexed()
    }

    fn is_endless(&self) -> bool {
        is_endless(&self.0)
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        match self.1 {
            Change::Map(_) | Change::Enumerate => {
                machine.count(&self.0).and_then(|count| BigUint::from_value(machine, count))
            }
            _ => crate::eval::family::count_by_walking(self, machine),
        }
    }

    fn walk_from(&self, machine: &mut Machine, start: &BigUint, visit: &mut Visit<'_>) -> Result<Flow> {
        let mut index = Value::from(start.clone());
        match &self.1 {
            Change::Map(function) => machine.each_from(&self.0, start, &mut |machine, member| {
                machine.call(function, [member]).and_then(|image| visit(machine, image))
            }),
            Change::Enumerate => machine.each_from(&self.0, start, &mut |machine, member| {
                let next = index.integer_sum(&Value::Int(1));
                visit(machine, Value::pair(std::mem::replace(&mut index, next), member))
            }),
            _ => crate::eval::family::skip_by_walking(self, machine, start, visit),
        }
    }
}

pub(super) fn holds(machine: &mut Machine, test: &Function, member: Value) -> Result<bool> {
    let result = machine.call(test, [member])?;
    result.as_bool().ok_or_else(|| expected("the test to give true or false", &result))
}

fn map(machine: &mut Machine, Collection(items): Collection, function: Function) -> Result<Value> {
    Changed(items, Change::Map(function)).finish(machine)
}

fn filter(machine: &mut Machine, Collection(items): Collection, test: Function) -> Result<Value> {
    Changed(items, Change::Filter(test)).finish(machine)
}

fn enumerate(machine: &mut Machine, Collection(items): Collection) -> Result<Value> {
    Changed(items, Change::Enumerate).finish(machine)
}

fn flatten(machine: &mut Machine, Collection(items): Collection) -> Result<Value> {
    Changed(items, Change::Flatten).finish(machine)
}

fn zip(machine: &mut Machine, collections: Vec<Collection>) -> Result<Value> {
    let mut shortest: Option<Value> = None;
    for Collection(items) in &collections {
        shortest = [shortest, machine.known_count(items)?].into_iter().flatten().min();
    }
    // An endless family is read last, when the length is known.
    let mut order: Vec<usize> = (0..collections.len()).collect();
    order.sort_by_key(|&index| is_endless(&collections[index].0));
    let mut columns = vec![Vec::new(); collections.len()];
    for index in order {
        let items = &collections[index].0;
        columns[index] = match shortest {
            Some(length) => BigUint::from_value(machine, length)
                .and_then(|length| take(machine, Collection(items.clone()), length))?,
            None => machine.items(items)?.to_vec(),
        };
        shortest = Some(columns[index].len().into());
    }
    let rows = 0..columns.iter().map(Vec::len).min().unwrap_or(0);
    Ok(Value::list(rows.map(|row| Value::tuple(columns.iter().map(|column| column[row].clone())))))
}

fn replace(machine: &mut Machine, items: Value, Data(index): Data, value: Value) -> Result<Value> {
    match &items {
        Value::Map(_) => ops::binary_of_owned(machine, Operator::Union, items, Value::Map([index, value].into())),
        Value::Record(fields) => {
            ops::field(machine, &items, &index.to_bare_string())?;
            let field =
                |[key, old]: &[Value; 2]| [key.clone(), if *key == index { value.clone() } else { old.clone() }];
            Ok(Value::Record(fields.entries().iter().flat_map(field).collect()))
        }
        _ if items.is_set() || items.is_multiset() || matches!(items, Value::Str(_)) => {
            Err(expected("a list, a tuple, a map or a record", &items))
        }
        _ => replace_member(machine, items, &index, value),
    }
}

fn replace_member(machine: &mut Machine, items: Value, index: &Value, value: Value) -> Result<Value> {
    let (members, is_tuple) = (machine.items(&items)?, items.is_tuple());
    let place = index.as_int().and_then(|place| usize::try_from(place).ok()).filter(|&place| place < members.size());
    let place = place.ok_or_else(|| {
        Error::new(format!("index {} is out of range for {} of length {}", index.brief(), items.kind(), members.size()))
    })?;
    std::mem::drop(items);
    // Edits cannot tell whether a list that loses a function has another.
    if ops::is_worth_editing(&members, 1) && (members.is_data() || members.at(place).is_some_and(Value::is_data)) {
        let edited = members.edited(Keys::Places, |edits| edits.replace(place, value));
        return Ok(if is_tuple { Value::Tuple(edited) } else { Value::List(edited) });
    }
    machine.meter.spend(members.len() / 8)?;
    let mut changed = members.to_vec();
    changed[place] = value;
    Ok(if is_tuple { Value::tuple_split_off(&mut changed, 0) } else { Value::list_split_off(&mut changed, 0) })
}

fn get(_: &mut Machine, map: Value, key: Data, default: Value) -> Result<Value> {
    if !map.is_tuple() && !map.is_list() && !matches!(map, Value::Map(_)) {
        return Err(expected("a map, a list or a tuple", &map));
    }
    Ok(ops::quick::index(&map, &key.0).unwrap_or(default))
}
