//! Positions that are sets of cells or of vertices: their connected parts, and forms that are equal if they are alike.

mod bitboard;
pub mod on_a_graph;
pub mod on_a_grid;
#[cfg(test)]
mod tests;

use super::Value;

/// A set, or a tuple or list of sets that lie on one board, such as the stones of each colour.
pub struct Layers(Value);

impl Layers {
    /// Any other value is given back.
    #[inline]
    pub fn of(value: Value) -> Result<Self, Value> {
        let is_layered = match &value {
            Value::Tuple(sets) | Value::List(sets) => sets.iter().all(Value::is_set),
            other => other.is_set(),
        };
        if is_layered { Ok(Self(value)) } else { Err(value) }
    }

    #[inline]
    fn sets(&self) -> &[Value] {
        match &self.0 {
            Value::Tuple(sets) | Value::List(sets) => sets,
            set => std::slice::from_ref(set),
        }
    }

    /// A value like this one, with other sets.
    #[inline]
    fn with_sets(&self, mut sets: impl Iterator<Item = Value>) -> Value {
        match &self.0 {
            Value::Tuple(_) => Value::Tuple(sets.collect()),
            Value::List(_) => Value::List(sets.collect()),
            _ => sets.next().unwrap_or_default(),
        }
    }

    /// The parts, given the number of each member's part, layer by layer. There are `count` of them.
    fn split(&self, count: usize, part_of: impl Fn(usize, usize) -> usize) -> Vec<Value> {
        crate::budget::make_room(count.saturating_mul(self.sets().len()), 4 * size_of::<Value>());
        let mut parts = vec![vec![Vec::new(); self.sets().len()]; count];
        for (layer, set) in self.sets().iter().enumerate() {
            for (place, member) in set.members().into_iter().flatten().enumerate() {
                crate::budget::checkpoint(8);
                parts[part_of(layer, place)][layer].push(member);
            }
        }
        parts
            .into_iter()
            .map(|sets| self.with_sets(sets.into_iter().map(|set| Value::sorted_set(set.into()))))
            .collect()
    }
}

/// One of the eight symmetries of the grid: first the axes may change places, and then each may be reversed.
#[derive(Clone, Copy)]
struct Symmetry {
    transposes: bool,
    flips: [bool; 2],
}

/// A group of symmetries of the grid.
#[derive(Clone, Copy)]
pub struct Symmetries(Symmetry);

impl Symmetries {
    /// With the transposition, one flip gives the other.
    #[inline]
    pub fn generated_by(flips: [bool; 2], transposes: bool) -> Self {
        Self(Symmetry { transposes, flips: if transposes { [flips[0] || flips[1]; 2] } else { flips } })
    }

    /// Those after which a box with these sides is no higher than it is wide, if the group can make it so.
    #[inline]
    fn laying_flat(self, [height, width]: [u64; 2]) -> impl Iterator<Item = Symmetry> {
        let Symmetry { transposes, flips } = self.0;
        let all = (0..8).map(|bits| Symmetry { transposes: bits & 4 != 0, flips: [bits & 2 != 0, bits & 1 != 0] });
        all.filter(move |symmetry| {
            let lies_flat =
                if symmetry.transposes { transposes && height >= width } else { !transposes || height <= width };
            lies_flat && (flips[0] || !symmetry.flips[0]) && (flips[1] || !symmetry.flips[1])
        })
    }
}

/// Numbers the classes of some elements from 0, in the order of their first members. Returns their count too.
fn numbered_classes(classes: petgraph::unionfind::UnionFind<u32>) -> (Vec<usize>, usize) {
    let roots = classes.into_labeling();
    let (mut numbers, mut count) = (vec![None; roots.len()], 0);
    let number = |&root: &u32| {
        *numbers[root as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        })
    };
    (roots.iter().map(number).collect(), count)
}
