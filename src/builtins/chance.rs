//! Random choices that are functions of a seed. The manual states each method, and none may ever change.

use num_bigint::BigUint;
use num_traits::{One, Signed, ToPrimitive};

use crate::budget::sort;
use crate::eval::collect::{check_length, check_size};
use crate::eval::convert::{Collection, Data, FromValue, Number, expected};
use crate::eval::family::as_family;
use crate::eval::native::{Natives, natives};
use crate::eval::ops::{self, binomial, to_text};
use crate::eval::{Error, Flow, Machine, Result};
use crate::model::{Hypergraph, Seq, Value, counted};
use crate::solve::chance::{self, Generator};

pub fn register(table: &mut Natives) {
    natives!(table, shuffled, sample, random_hypergraph, random_graph);
}

impl FromValue for Generator {
    fn from_value(machine: &mut Machine, seed: Value) -> Result<Self> {
        let seed = Data::from_value(machine, seed).and_then(|Data(seed)| plainest(machine, &seed))?;
        Ok(Self::new(&to_text(machine, &seed)?))
    }
}

/// Equal values are one seed, so ranges become lists and the fields of records are sorted.
fn plainest(machine: &mut Machine, value: &Value) -> Result<Value> {
    let mut inside = |members: &Seq| -> Result<Seq> {
        machine.meter.spend(members.len())?;
        machine.nested(|machine| members.iter().map(|member| plainest(machine, member)).collect())
    };
    Ok(match value {
        Value::Tuple(members) => Value::Tuple(inside(members)?),
        Value::List(members) => Value::List(inside(members)?),
        Value::Set(members) => Value::Set(inside(members)?),
        Value::Multiset(entries) => Value::Multiset(inside(entries)?),
        Value::Map(entries) => Value::Map(inside(entries)?),
        Value::Record(fields) => {
            let mut fields = inside(fields)?.entries().to_vec();
            fields.sort();
            Value::Record(fields.into_flattened().into())
        }
        Value::Range(_) => Value::List(machine.items(value)?),
        Value::Object(_) if value.downcast::<Hypergraph>().is_some() => {
            Value::Tuple(inside(&["vertices", "edges"].map(|name| value.field(name).unwrap_or_default()).into())?)
        }
        // A recipe never changes, but a description may.
        Value::Object(object) => Value::Tuple(inside(&[object.kind().into(), object.recipe()].into())?),
        _ => value.clone(),
    })
}

fn shuffled(_: &mut Machine, items: Seq, mut generator: Generator) -> Result<Vec<Value>> {
    crate::budget::make_room(items.len(), size_of::<Value>());
    let mut members = items.to_vec();
    generator.shuffle(&mut members);
    Ok(members)
}

fn sample(
    machine: &mut Machine,
    Collection(items): Collection,
    size: usize,
    mut generator: Generator,
) -> Result<Vec<Value>> {
    let count = machine.count(&items).and_then(|count| BigUint::from_value(machine, count))?;
    if count < size.into() {
        let count = Value::from(count).brief();
        return Err(Error::new(format!("a sample of {size} cannot be taken from {}", counted(count, "member")))
            .advise("a sample takes no member twice; for repeats take one sample of 1 for each seed"));
    }
    check_size(machine, &size.into())?;
    let indices = generator.distinct_below(&count, size);
    let starts_anywhere = match as_family(&items) {
        Some(family) => family.is_indexed(),
        None => !matches!(items, Value::Str(_) | Value::Map(_)),
    };
    // Where a good share of the members is wanted, one walk is quicker than finding each.
    if starts_anywhere && count > BigUint::from(size) * 16_u8 {
        return indices.into_iter().map(|index| ops::index(machine, &items, index.into())).collect();
    }
    picked_in_one_walk(machine, &items, &indices)
}

fn picked_in_one_walk(machine: &mut Machine, items: &Value, indices: &[BigUint]) -> Result<Vec<Value>> {
    let mut wanted: Vec<(u64, usize)> =
        indices.iter().map(|index| index.to_u64().unwrap_or(u64::MAX)).zip(0..).collect();
    sort(&mut wanted);
    let (mut picked, mut wanted, mut index) = (vec![Value::None; indices.len()], wanted.into_iter().peekable(), 0);
    machine.each(items, |_, member| {
        if let Some((_, place)) = wanted.next_if(|(next, _)| *next == index) {
            picked[place] = member;
        }
        index += 1;
        Ok(Flow::until(wanted.peek().is_none()))
    })?;
    match wanted.next() {
        None => Ok(picked),
        Some(_) => {
            Err(Error::new("this family had fewer members when it was gone through again").advise("`list` it first"))
        }
    }
}

fn vertex_count(machine: &Machine, n: usize) -> Result<u32> {
    Ok(check_size(machine, &n.into())? as u32)
}

fn random_hypergraph(
    machine: &mut Machine,
    n: usize,
    edges: usize,
    size: usize,
    mut generator: Generator,
) -> Result<Value> {
    let vertices = vertex_count(machine, n)?;
    check_length(edges.saturating_mul(size.max(1)))?;
    // Towards the middle, binomials only grow, and one with 32 on its shorter side is past any number of edges.
    let shorter = n.checked_sub(size).map_or(size, |others| others.min(size).min(32));
    let available = binomial(machine, n.into(), shorter.into())?;
    if available < edges.into() {
        let sets = counted(available, "set");
        return Err(Error::new(format!(
            "{n} vertices have only {sets} of size {size}, so there cannot be {edges} edges"
        )));
    }
    Ok(Value::object(Hypergraph::new(vertices, chance::subsets(&mut generator, vertices, edges, size))?))
}

fn random_graph(machine: &mut Machine, n: usize, Number(p): Number, mut generator: Generator) -> Result<Value> {
    let vertices = vertex_count(machine, n)?;
    let chance = p.to_ratio().filter(|p| !p.is_negative() && *p <= One::one());
    let chance = chance.ok_or_else(|| expected("a probability from 0 to 1", &p))?;
    let pairs = n as f64 * (n as f64 - 1.0) / 2.0;
    check_size(machine, &((pairs * chance.to_f64().unwrap_or(1.0)) as u64).into())?;
    Ok(Value::object(Hypergraph::new(vertices, chance::pairs(&mut generator, vertices, &chance))?))
}
