//! Games whose positions are independent parts: each distinct part is solved once.
//!
//! The graph has two kinds of node. A part leads to its options. An option, which is a multiset,
//! leads to the parts in it, with their multiplicities as weights.

use hashbrown::HashMap;
use num_bigint::BigUint;

use super::plays::{Lengths, one_move_longer};
use crate::budget::{Budget, Limit, Limited, Meter, Stop};
use crate::model::{Value, mex};
use crate::solve::rules::Graph;

/// Whole rows of Pascal's triangle are kept up to here.
const MAX_ROW: usize = 2_500;

const MAX_COPIES: Limit = Limit::new(i64::MAX as u64, "copies of one part");

fn is_option(graph: &Graph, node: u32) -> bool {
    graph.position(node).is_multiset()
}

/// Whether there is an odd number of copies.
pub fn is_odd(copies: &Value) -> bool {
    copies.as_int().map_or_else(|| copies.to_bigint().is_some_and(|copies| copies.bit(0)), |copies| copies % 2 == 1)
}

/// By Sprague and Grundy, the value of a sum is the exclusive or of its parts' values, given here with their copies.
fn nim_sum<'a>(parts: impl Iterator<Item = (usize, &'a Value)>) -> usize {
    parts.filter(|(_, copies)| is_odd(copies)).fold(0, |sum, (value, _)| sum ^ value)
}

/// The Grundy value of every node.
pub fn grundy_values(graph: &Graph, budget: &Budget) -> Limited<Vec<usize>> {
    let mut values = vec![0; graph.size()];
    graph.fold(budget, |node, moves: &[(&usize, &Value)], _| {
        values[node as usize] = match is_option(graph, node) {
            true => nim_sum(moves.iter().map(|(value, copies)| (**value, *copies))),
            false => mex(moves.iter().map(|(value, _)| **value)),
        };
        Ok::<_, Stop>(values[node as usize])
    })?;
    Ok(values)
}

/// Plays of lengths a and b in two parts interleave in C(a + b, a) ways.
pub fn lengths_by_parts(graph: &Graph, budget: &Budget) -> Limited<Lengths> {
    let mut binomials = Binomials::default();
    graph.fold(budget, |node, moves: &[(&Lengths, &Value)], meter| {
        if !is_option(graph, node) {
            return Ok(one_move_longer(moves));
        }
        let mut together = one_move_longer(&[]);
        for (part, copies) in moves.iter().filter(|(part, _)| !part.contains_key(&0)) {
            for _ in 0..copies.as_int().ok_or(Stop::Beyond(&MAX_COPIES))? {
                together = binomials.shuffle(&together, part, meter)?;
            }
        }
        Ok(together)
    })
}

#[derive(Default)]
struct Binomials(HashMap<usize, Vec<BigUint>>);

impl Binomials {
    fn shuffle(&mut self, left: &Lengths, right: &Lengths, meter: &mut Meter) -> Limited<Lengths> {
        let mut together = Lengths::new();
        for (a, left_count) in left {
            for (b, right_count) in right {
                meter.spend(1 + (left_count.bits() + right_count.bits()) as usize / 128)?;
                *together.entry(a + b).or_default() += self.get(a + b, *a.min(b), meter)? * left_count * right_count;
            }
        }
        Ok(together)
    }

    fn get(&mut self, n: usize, k: usize, meter: &mut Meter) -> Limited<BigUint> {
        let next = |before: &BigUint, k: usize| before * (n - k) / (k + 1);
        if n > MAX_ROW {
            return (0..k)
                .try_fold(BigUint::from(1_u8), |before, k| meter.spend(1 + k / 512).map(|()| next(&before, k)));
        }
        let row = self.0.entry(n).or_insert_with(|| vec![1_u8.into()]);
        while row.len() <= k {
            row.push(next(&row[row.len() - 1], row.len() - 1));
        }
        Ok(row[k].clone())
    }
}
